"""The members that read a pack: `outline` splits it, `section` reads each part, and `gather` puts them together."""

from typing import Any

from pydantic import RootModel

from iris_wot.documents import Record
from iris_wot.jobs.carrying import carries_data
from iris_wot.jobs.fetch import Nothing
from iris_wot.jobs.multipart import put_data
from iris_wot.jobs.pack.agenda import Agenda
from iris_wot.jobs.pack.appetite import table_of
from iris_wot.jobs.pack.since import Earlier, since
from iris_wot.jobs.parts import MultipartSummary, Part, Since
from iris_wot.jobs.sources import open_source
from iris_wot.warehouse.query import Query
from iris_wot.wot.agent.desk import Desk, Stop


class Order(Record):
    query: Query
    version: str


class Orders(RootModel[list[Order]]):
    """`orders`."""


async def outline(desk: Desk) -> None:
    version = desk.previous["data_summary"]["version"] if carries_data(desk) else (await open_source(desk)).version
    orders = [{"query": query, "version": version} for query in desk.bag["parsed_query"]["queries"]]
    await desk.call("produce", field="orders", result=orders)


async def read_section(desk: Desk, args: Nothing) -> dict[str, Any]:
    """Answer this part's query from the pack's version of the data, within the requester's scope. Produces parts."""
    order = Order.model_validate(desk.part)
    if carries_data(desk):
        part = Part.model_validate(desk.previous["data_summary"]["parts"][desk.bag["orders"].index(desk.part)])
    else:
        source = await open_source(desk)
        try:
            part = await Part.read(order.query, source, desk.service("warehouse").select)
        except Stop as stop:
            raise Stop(stop.outcome, f"{order.query.reading} {stop.reason}") from stop
    desk.put("parts", part)
    return {"columns": list(part.result.columns), "rows": len(part.result.rows), "version": order.version}


async def section(desk: Desk) -> None:
    await desk.call("read_section")


async def assess_limits(desk: Desk, args: Nothing) -> str:
    """Put the parts together and hold each limit against them. Produces data_result and data_summary."""
    agenda = Agenda.model_validate(desk.bag["parsed_query"])
    summary = MultipartSummary.of(map(Part.model_validate, desk.bag["parts"]))
    if "earlier" in desk.inputs:
        summary = summary.model_copy(update={"since": await _since(desk, agenda, summary)})
    await put_data(desk, summary, lambda: table_of(agenda, summary.answers()))
    return ", ".join(row["status"] for row in desk.produced["data_result"]["rows"]) or "The pack has no limits."


async def _since(desk: Desk, agenda: Agenda, summary: MultipartSummary) -> Since:
    if carries_data(desk) and (kept := desk.previous["data_summary"].get("since")):
        return Since.model_validate(kept)
    earlier = Earlier.model_validate(desk.inputs["earlier"])
    return await since(earlier, agenda, summary, await open_source(desk), desk.service("warehouse").select)


async def gather(desk: Desk) -> None:
    await desk.call("assess_limits")
