"""One banking web does several jobs. `parsed_query.job` says which."""

import functools
from collections.abc import Awaitable, Callable, Mapping
from importlib import import_module
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, TypeVar, cast

from iris_wot.errors import Invalid, Refusal, unknown
from iris_wot.wot.agent.desk import Desk

if TYPE_CHECKING:
    from iris_wot.jobs.job import Job

REPORT = "report"
#: In the order in which they may recognise a run.
JOBS = {
    "memo": "iris_wot.jobs.memo",
    "pack": "iris_wot.jobs.pack.job:PackJob",
    "explanation": "iris_wot.jobs.explanation.job:ExplanationJob",
    REPORT: "iris_wot.jobs.report.job:ReportJob",
}


def job_of(value: Any) -> str:
    """The name of the job that a `parsed_query` or a `report_content` belongs to."""
    job = value.get("job", REPORT) if isinstance(value, Mapping) else getattr(value, "job", REPORT)
    if not isinstance(job, str) or job not in JOBS:
        raise Invalid(unknown("job", str(job), JOBS))
    return job


def job_class(name: str) -> "type[Job[Any]]":
    """Imported on first use, so that a process loads only the jobs that it meets."""
    found: type[Job[Any]] = resolve_name(JOBS[name])
    return found


def gather(bag: Mapping[str, Any], inputs: Mapping[str, Any] | None = None) -> "Job[Any]":
    return job_class(job_of(bag.get("parsed_query"))).gather(bag, inputs or {})


# The rest serves the jobs that are registered as a package of modules, and goes with the last of them.

F = TypeVar("F", bound=Callable[..., Awaitable[Any]])


def is_package(job: str) -> bool:
    return ":" not in JOBS[job]


def part(job: str, module: str) -> Any:
    return import_module(f"{JOBS[job]}.{module}")


def acceptor(job: str) -> Any:
    return (part(job, "interpret") if is_package(job) else job_class(job)).accept


def by_job(function: F) -> F:
    """For a job that is a package, the function's namesake there runs instead."""

    @functools.wraps(function)
    async def dispatch(desk: Desk, *arguments: Any) -> Any:
        job = job_of(desk.bag.get("parsed_query"))
        module = function.__module__.rpartition(".")[2]
        own = getattr(part(job, module), function.__name__, None) if is_package(job) else function
        if own is None:
            raise Refusal(f"{function.__name__} is of no use for this {job}.")
        return await own(desk, *arguments)

    return cast(F, dispatch)
