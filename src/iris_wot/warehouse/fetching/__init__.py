"""From a query to `data_result` and `data_summary`: validate, plan, read, suppress, assemble."""

from iris_wot.warehouse.fetching.assembly import assemble
from iris_wot.warehouse.fetching.plan import make_plan
from iris_wot.warehouse.fetching.reading import Select, read
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataResult, DataSummary
from iris_wot.warehouse.source import Source


async def fetch(query: Query, source: Source, select: Select) -> tuple[DataResult, DataSummary]:
    """Answer a query from one version of a catalog, within the source's scope, or raise `Stop` with the reason."""
    plan = make_plan(query, source)
    return assemble(plan, await read(plan, select))
