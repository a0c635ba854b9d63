"""One banking web does several jobs. `parsed_query.job` says which."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from iris_wot.errors import Invalid, unknown

if TYPE_CHECKING:
    from iris_wot.jobs.job import Job

REPORT = "report"
#: In the order in which they may recognise a run.
JOBS = {
    "tieout": "iris_wot.jobs.tieout.job:TieOutJob",
    "memo": "iris_wot.jobs.memo.job:MemoJob",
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
