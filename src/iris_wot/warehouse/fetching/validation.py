"""The shapes that a query may have, whatever its catalog."""

from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.query import Query
from iris_wot.wot.agent.desk import Stop

MAX_DIMENSIONS = 3
MAX_PERIODS = 36


def asked_metrics(query: Query) -> tuple[str, ...]:
    """A metric that ranks or selects the rows is part of the answer."""
    ranked = [query.rank.metric] if query.rank else []
    return tuple(dict.fromkeys([*query.metrics, *ranked, *(threshold.metric for threshold in query.thresholds)]))


def check_shape(query: Query) -> None:
    over_time = PERIOD in query.dimensions
    faults = {
        "A dimension is named twice.": len(set(query.dimensions)) < len(query.dimensions),
        f"A report is broken down by at most {MAX_DIMENSIONS} dimensions, and time. Filter on the others.": (
            len(query.dimensions) - over_time > MAX_DIMENSIONS
        ),
        f"At most {MAX_PERIODS} periods can be compared. Ask for a trend.": len(query.periods) > MAX_PERIODS,
        "A period must end after it starts.": any(period.end <= period.start for period in query.periods),
        "A breakdown over time needs a grain or periods to compare.": over_time and not (query.grain or query.periods),
        "A trend or a comparison of periods needs the dimension `period`.": (
            not over_time and (query.grain is not None or len(query.periods) > 1)
        ),
        "A ranking or a threshold needs a breakdown to pick from.": (
            not query.dimensions and bool(query.rank or query.thresholds)
        ),
        "A ranking is within some of the breakdowns, and among the others.": (
            bool(query.rank and query.rank.within and not set(query.rank.within) < set(query.dimensions))
        ),
    }
    if found := [message for message, holds in faults.items() if holds]:
        raise Stop("unsupported", " ".join(found))
