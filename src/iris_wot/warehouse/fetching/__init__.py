"""From a query to `data_result` and `data_summary`: bind, plan, suppress, read, combine, assemble."""

from dataclasses import replace

from iris_wot.warehouse.fetching.algebra.measure import Stored
from iris_wot.warehouse.fetching.assembly import assemble
from iris_wot.warehouse.fetching.plan import Plan, make_plan
from iris_wot.warehouse.fetching.reading import Reader
from iris_wot.warehouse.fetching.shortlist import shortlisted
from iris_wot.warehouse.fetching.statements import Select, side_by_side
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataResult, DataSummary
from iris_wot.warehouse.source import Source


async def fetch(query: Query, source: Source, select: Select) -> tuple[DataResult, DataSummary]:
    """Answer a query from one version of a catalog, within the source's scope, or raise `Stop` with the reason."""
    return await _answer(await shortlisted(make_plan(query, source), select), select)


async def fetch_alone(
    query: Query, source: Source, select: Select, against: Period | None = None, *, even_withheld: bool = False
) -> tuple[DataResult, DataSummary]:
    """As `fetch`, with no companion metric, and with `against` for the prior window if it is given."""
    plan = make_plan(query, source, companions=False)
    if against:
        earlier = make_plan(query.model_copy(update={"periods": (against,)}), source, companions=False)
        plan = replace(plan, frame=replace(plan.frame, prior=earlier.frame.current))
    return await _answer(await shortlisted(plan, select), select, even_withheld)


async def _answer(plan: Plan, select: Select, even_withheld: bool = False) -> tuple[DataResult, DataSummary]:
    reader, measures = Reader(select), plan.measures
    # The catalog's own metrics go together, a statement to each fact and window.
    await reader.read(plan.frame, *(each.name for each in measures.values() if isinstance(each, Stored)))
    tables = await side_by_side(each.evaluate(plan.frame, reader) for each in measures.values())
    return assemble(plan, dict(zip(measures, tables, strict=True)), reader.statements, even_withheld=even_withheld)
