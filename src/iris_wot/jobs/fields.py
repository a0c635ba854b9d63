"""The fields whose schema is their job's."""

from typing import Any

from pydantic import RootModel, model_validator

from iris_wot.jobs.registry import is_package, job_class, job_of, part


class ParsedQuery(RootModel[dict[str, Any]]):
    @model_validator(mode="before")
    @classmethod
    def _as_its_job_has_it(cls, value: Any) -> Any:
        job = job_of(value)
        schema = part(job, "fields").ParsedQuery if is_package(job) else job_class(job).query_schema
        return schema.model_validate(value).model_dump(mode="json")


class Content(RootModel[dict[str, Any]]):
    @model_validator(mode="before")
    @classmethod
    def _as_its_job_has_it(cls, value: Any) -> Any:
        job = job_of(value)
        schema = part(job, "fields").Content if is_package(job) else job_class(job).content_schema
        return schema.model_validate(value).model_dump(mode="json")
