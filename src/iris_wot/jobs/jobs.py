"""One banking web does several jobs. `parsed_query.job` says which, and this says where each job's code is."""

import functools
from collections.abc import Awaitable, Callable, Mapping
from importlib import import_module
from typing import Any, ClassVar, TypeVar, cast

from pydantic import RootModel, model_validator

from iris_wot.errors import Invalid, Refusal, unknown
from iris_wot.wot.agent.desk import Desk

REPORT = "report"

#: Each package has the modules `fields`, `interpret`, `generate`, `charts`, `compliance` and `evidence`.
JOBS = {
    REPORT: "iris_wot.jobs",
    "memo": "iris_wot.jobs.memo",
    "pack": "iris_wot.jobs.pack",
    "explanation": "iris_wot.jobs.explanation",
}

F = TypeVar("F", bound=Callable[..., Awaitable[Any]])


def job_of(value: Any) -> str:
    job = value.get("job", REPORT) if isinstance(value, Mapping) else getattr(value, "job", REPORT)
    if not isinstance(job, str) or job not in JOBS:
        raise Invalid(unknown("job", str(job), JOBS))
    return job


def part(job: str, module: str) -> Any:
    """Imported on first use, so that an actor loads only the jobs that it meets."""
    return import_module(f"{JOBS[job]}.{module}")


def evidence_of(bag: Mapping[str, Any]) -> Any:
    return part(job_of(bag.get("parsed_query")), "evidence").Evidence(bag)


def by_job(function: F) -> F:
    """Marks a report's rules, briefing or tool. For another job, its namesake in that job's package runs instead."""

    @functools.wraps(function)
    async def dispatch(desk: Desk, *arguments: Any) -> Any:
        job = job_of(desk.bag.get("parsed_query"))
        module = function.__module__.rpartition(".")[2]
        own = function if job == REPORT else getattr(part(job, module), function.__name__, None)
        if own is None:
            raise Refusal(f"{function.__name__} is of no use for this {job}.")
        return await own(desk, *arguments)

    return cast(F, dispatch)


async def recognise(desk: Desk) -> None:
    """The routine of `interpret`: a deal, a pack or a "why" is read by code, and needs no model."""
    from iris_wot.jobs.carrying import carried_reading

    if (parsed := await carried_reading(desk)) is not None:
        desk.put("parsed_query", parsed)
        return
    for job in (job for job in JOBS if job != REPORT):
        if (parsed := await part(job, "interpret").recognise(desk)) is not None:
            desk.put("parsed_query", parsed)
            return


class _ByJob(RootModel[dict[str, Any]]):
    """A field whose schema is its job's."""

    schema_name: ClassVar[str]

    @model_validator(mode="before")
    @classmethod
    def _as_its_job_has_it(cls, value: Any) -> Any:
        return getattr(part(job_of(value), "fields"), cls.schema_name).model_validate(value).model_dump(mode="json")


class ParsedQuery(_ByJob):
    schema_name = "ParsedQuery"


class Content(_ByJob):
    schema_name = "Content"
