"""The fetch member: the only agent that reads the warehouse. No model has a say in it."""

from typing import Any

from iris_wot.documents import Record
from iris_wot.jobs.carrying import carry_data
from iris_wot.jobs.sources import open_source
from iris_wot.warehouse.fetching import fetch
from iris_wot.warehouse.query import Query
from iris_wot.wot.agent.desk import Desk


class Nothing(Record):
    """The query comes from the bag and the scope from the token, so a caller can change neither."""


async def fetch_warehouse(desk: Desk, args: Nothing) -> dict[str, Any]:
    """Answer parsed_query from the warehouse, within the requester's scope. Produces data_result and data_summary."""
    if not carry_data(desk):
        query = Query.model_validate(desk.bag["parsed_query"])
        result, summary = await fetch(query, await open_source(desk), desk.service("warehouse").select)
        desk.put("data_result", result)
        desk.put("data_summary", summary)
    answer, version = desk.produced["data_result"], desk.produced["data_summary"]["version"]
    return {"columns": answer["columns"], "rows": len(answer["rows"]), "version": version}


async def rules(desk: Desk) -> None:
    await desk.call("fetch_warehouse")
