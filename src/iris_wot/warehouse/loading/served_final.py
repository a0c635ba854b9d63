"""Until it merges, a Replacing, Collapsing, Summing or Aggregating table also holds rows that others supersede."""

import re
from typing import TYPE_CHECKING, Any

from iris_wot.errors import Invalid

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

_FILTERS = "additional_table_filters"
#: A replicated engine's first arguments are texts.
_SIGN = re.compile(r"VersionedCollapsingMergeTree\((?:'(?:[^'\\]|\\.)*', )*(`(?:[^`\\]|\\.)+`|\w+),")


def final_settings(client: "Client", source: str) -> dict[str, Any]:
    """Unlike the keyword FINAL, these settings reach through views, and do nothing to other engines."""
    versioned = client.query(
        "SELECT database, name, engine_full FROM system.tables WHERE engine LIKE '%VersionedCollapsingMergeTree'"
    ).result_rows
    if not versioned:
        return {"final": 1}
    # Even as final, that engine gives a cancelling row whose other half has not come, as if it were a live one.
    ((filters,),) = client.query(f"SELECT CAST(getSetting('{_FILTERS}'), 'Map(String, String)')").result_rows
    plan = _plan(client, source, filters)
    for database, table, engine in versioned:
        name, sign = f"{database}.{table}", sign_column(engine)
        # A filter of the user's profile still holds.
        filters[name] = f"({filters.get(name, 1)}) AND {sign} = 1"
        if f"({name})" in plan:
            unfiltered, plan = plan, _plan(client, source, filters)
            if plan == unfiltered:
                _require_no_lone_cancel(client, source, database, table, sign)
    return {"final": 1, _FILTERS: filters}


def sign_column(engine: str) -> str:
    if not (found := _SIGN.search(engine)):
        raise Invalid(f"Cannot tell which column is the sign in {engine[:200]}.")
    return found[1]


def _plan(client: "Client", source: str, filters: dict[str, str]) -> str:
    explain = f"EXPLAIN actions = 1 SELECT * FROM {source}"
    return client.raw_query(explain, settings={"final": 1, _FILTERS: filters}).decode(errors="replace")


def _require_no_lone_cancel(client: "Client", source: str, database: str, table: str, sign: str) -> None:
    """The filter does not reach through a Merge table, or a view that runs with its definer's rights."""
    lone = f"SELECT 1 FROM {{database:Identifier}}.{{table:Identifier}} WHERE {sign} != 1 LIMIT 1"
    if client.query(lone, {"database": database, "table": table}, {"final": 1}).result_rows:
        raise Invalid(
            f"{database}.{table} has a cancelling row with nothing to cancel, and through {source} it would count "
            "as a live one. Name the table itself, or a view with SQL SECURITY INVOKER."
        )
