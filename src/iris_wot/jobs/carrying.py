"""What a revision carries over from the lap before. One that asks the same of the same version reads nothing again,
so its figures stay what they were, even once the rows are gone."""

from collections.abc import Mapping
from typing import Any

from iris_wot.jobs.fields import ParsedQuery
from iris_wot.jobs.outdated import lost_names
from iris_wot.jobs.registry import job_of
from iris_wot.jobs.sources import open_source, pin_in
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import summaries_in
from iris_wot.wot.agent.desk import Desk

#: The parts of a `parsed_query` that say how it was arrived at, and not what it asks.
_REMARKS = {"reading", "assumptions", "notes_applied"}


async def carried_reading(desk: Desk) -> Any:
    """The earlier `parsed_query`, where no note can change it."""
    if not _on_same_version(desk):
        return None
    earlier = desk.previous["parsed_query"]
    if "rewording" in desk.inputs or (job_of(earlier) == "pack" and "query" not in earlier):
        return earlier
    if "paper" in desk.inputs:
        return None  # a person may have tied a number since
    restricted = any(each.get("restricted") for each in summaries_in(desk.previous["data_summary"]))
    source = await open_source(desk, granted=False)
    if restricted and not source.records:
        return earlier  # a note may be a reviewer's, who has no right to other records
    # The version is the same, so what is lost has been hidden since.
    return earlier if lost_names(Query.model_validate(earlier.get("query", earlier)), source) else None


def carries_data(desk: Desk) -> bool:
    return _on_same_version(desk) and _asked(desk.previous["parsed_query"]) == _asked(desk.bag["parsed_query"])


def carry_data(desk: Desk) -> bool:
    """Produces the earlier `data_result` and `data_summary`, if they are the answer."""
    if carried := carries_data(desk):
        for name in ("data_result", "data_summary"):
            desk.put(name, desk.previous[name])
    return carried


def _on_same_version(desk: Desk) -> bool:
    pin, summary = pin_in(desk.inputs), desk.previous.get("data_summary", {})
    return pin is not None and summary.get("version") == pin.version


def _asked(parsed: Any) -> Any:
    def bare(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: bare(inner) for key, inner in value.items() if key not in _REMARKS}
        return [bare(inner) for inner in value] if isinstance(value, list) else value

    return bare(ParsedQuery.model_validate(parsed).root)
