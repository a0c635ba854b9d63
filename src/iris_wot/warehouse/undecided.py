"""A column that may be a stock or a flow is answered only where both would give the same figure."""

from iris_wot.warehouse.catalog import PERIOD, Text
from iris_wot.warehouse.periods import containing
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.source import Source
from iris_wot.wot.agent.desk import Stop


def require_decided(query: Query, source: Source, fact: str, label: Text) -> None:
    """`label` is that of what is asked of the fact."""
    if not source.catalog.facts[fact].undecided or fact not in source.coverage:
        return
    days = source.coverage[fact].snapshots
    spans = [[day for day in days if period.start <= day < period.end] for period in query.periods] or [list(days)]
    for span in spans:
        steps = {containing(day, query.grain, query.year_start).label for day in span} if query.grain else {PERIOD}
        if len(span) > len(steps):
            raise Stop(
                "needs_input",
                f"Is {label.en} a stock or a flow? It is recorded at {len(span):,} dates from {span[0]} to "
                f"{span[-1]}: a stock would show the last, and a flow their sum. Say which by importing the data "
                "again with the answer kind=stock or kind=flow, or ask about one date.",
            )
