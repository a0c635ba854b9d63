"""Some days, as a filter on one of a record's own dates."""

from collections.abc import Sequence
from datetime import date

from iris_wot.language.names import Pick
from iris_wot.language.periods import DAY
from iris_wot.questions.formulas import Cut
from iris_wot.questions.request import Only, Request, Span
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.fetching.windows import divided
from iris_wot.warehouse.periods import MONTHS, containing
from iris_wot.warehouse.source import Value
from iris_wot.warehouse.terms import FIRST_DAY, LAST_DAY, DatePart, RecordFilter

MAX_STEPS = 120
#: More than these read better as a first and a last day.
FEW_STEPS = 11


def on_days(column: str, spans: Sequence[Span], catalog: Catalog) -> Request | None:
    """Whole years, quarters or months are groups, which small cells are pooled by. Other days test each record."""
    past = any(fact.originated == column for fact in catalog.facts.values())
    edges = [day for span in spans for day in (span.start, span.end) if day]
    if any(span.note in ("asof", "end", "middle", "latest") or (span.undated and not past) for span in spans):
        return None
    if not all(FIRST_DAY <= day <= LAST_DAY for day in edges):
        return None
    ranges = [(span.start, span.end or (catalog.as_of + DAY if past else None)) for span in spans]
    closed = [(start, end) for start, end in ranges if start and end and start < end]
    to_the_day = any(span.since and not span.since.months for span in spans)
    most = MAX_STEPS if spans[1:] or any(map(catalog.guards, catalog.facts)) else FEW_STEPS
    for grain in MONTHS if len(closed) == len(spans) and not to_the_day else ():
        labels = [step.label for days in closed for step in divided(days, grain, 1)]
        if all(containing(day, grain).start == day for day in edges) and len(labels) <= most:
            values = tuple(Value(name=label) for label in dict.fromkeys(labels))
            return Request(picks=(Only(Pick(Cut.of(DatePart(of=column, grain=grain)), values)),))
    return Request(where=_between(column, spans[0].start, spans[0].end)) if len(spans) == 1 else None


def as_tests(only: Only) -> tuple[RecordFilter, ...]:
    """The same records as some steps in a row, for a measure's own filter. Empty for any other values."""
    cut, labels = only.pick.dimension, sorted(value.name for value in only.pick.values)
    if only.exclude or not (isinstance(cut, Cut) and isinstance(part := cut.grouping, DatePart)):
        return ()
    years = (date(int(labels[0][:4]), 1, 1), date(int(labels[-1][:4]) + 1, 1, 1))
    steps = [step for step in divided(years, part.grain, 1) if labels[0] <= step.label <= labels[-1]]
    storable = years[0] >= FIRST_DAY and years[1] <= LAST_DAY
    return _between(part.of, steps[0].start, steps[-1].end) if storable and len(steps) == len(labels) else ()


def _between(column: str, start: date | None, end: date | None) -> tuple[RecordFilter, ...]:
    ends = ((">=", start), ("<", end))
    return tuple(RecordFilter.model_validate({"column": column, "op": op, "day": day}) for op, day in ends if day)
