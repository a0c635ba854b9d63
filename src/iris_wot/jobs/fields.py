"""The fields whose schema is their job's."""

from typing import Any

from pydantic import RootModel, model_validator

from iris_wot.jobs.registry import job_class, job_of


class ParsedQuery(RootModel[dict[str, Any]]):
    @model_validator(mode="before")
    @classmethod
    def _as_its_job_has_it(cls, value: Any) -> Any:
        return job_class(job_of(value)).query_schema.model_validate(value).model_dump(mode="json")


class Content(RootModel[dict[str, Any]]):
    @model_validator(mode="before")
    @classmethod
    def _as_its_job_has_it(cls, value: Any) -> Any:
        schema = job_class(job_of(value)).content_schema
        return schema.model_validate(value).model_dump(mode="json")
