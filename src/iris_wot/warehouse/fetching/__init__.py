"""From a query to `data_result` and `data_summary`: validate, plan, suppress, read, assemble."""

from dataclasses import replace

from iris_wot.warehouse.fetching.assembly import assemble
from iris_wot.warehouse.fetching.plan import make_plan
from iris_wot.warehouse.fetching.reading import read
from iris_wot.warehouse.fetching.statements import Select
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataResult, DataSummary
from iris_wot.warehouse.source import Source


async def fetch(query: Query, source: Source, select: Select) -> tuple[DataResult, DataSummary]:
    """Answer a query from one version of a catalog, within the source's scope, or raise `Stop` with the reason."""
    plan = make_plan(query, source)
    return assemble(plan, await read(plan, select))


async def fetch_alone(
    query: Query, source: Source, select: Select, against: Period | None = None, *, even_withheld: bool = False
) -> tuple[DataResult, DataSummary]:
    """As `fetch`, with no companion metric, and with `against` for the prior window if it is given."""
    plan = make_plan(query, source, companions=False)
    if against:
        earlier = make_plan(query.model_copy(update={"periods": (against,)}), source, companions=False)
        plan = replace(plan, prior=earlier.current)
    return assemble(plan, await read(plan, select), even_withheld=even_withheld)
