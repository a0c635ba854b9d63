"""One banking web does several jobs. `parsed_query.job` says which, and this says where each job's code is."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from iris_wot.errors import Invalid, unknown

#: Each package has the modules `generate`, `charts`, `compliance` and `evidence`, which offer the same names.
JOBS = {"report": "iris_wot.specialists"}


def job_of(value: Any) -> str:
    job = value.get("job", "report") if isinstance(value, Mapping) else getattr(value, "job", "report")
    if not isinstance(job, str) or job not in JOBS:
        raise Invalid(unknown("job", str(job), JOBS))
    return job


def part(bag: Mapping[str, Any], module: str) -> Any:
    """Imported on first use, so that an actor loads only the jobs that it meets."""
    return import_module(f"{JOBS[job_of(bag.get('parsed_query'))]}.{module}")


def evidence_of(bag: Mapping[str, Any]) -> Any:
    return part(bag, "evidence").Evidence(bag)
