"""The periods of measures that take two dates: a change, a movement, an average over time."""

from datetime import date
from typing import Literal, NamedTuple

from iris_wot.language.periods import DAY
from iris_wot.questions.context import Context
from iris_wot.questions.formulas import parts, term_of
from iris_wot.questions.request import Request, Span
from iris_wot.questions.windows import coverage_of, windows_of
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import MONTHS, Grain, Period, add_months, between, containing
from iris_wot.warehouse.terms import Average, Change, Moved, RollForward, Running


class Timing(NamedTuple):
    periods: tuple[Period, ...]
    grain: Grain | None
    against: Literal["year"] | Period | None = None
    """What the words set each change against."""


def timing_of(request: Request, metrics: list[str], context: Context) -> Timing:
    def having(kind: type) -> list[str]:
        return [name for name in metrics if any(parts(term_of(name), kind))]

    if changes := having(Change):
        return _of_a_change(request, [*changes, *metrics], context)
    if moving := having(Moved) + having(RollForward):
        request = _of_a_movement(request, coverage_of(moving[0], context).snapshots)
    elif having(Average):
        covered = coverage_of(metrics[0], context)
        if covered.snapshots and not (request.spans or request.grain or request.signs & {"over", "ever", "trend"}):
            context.choose(
                "An average over time needs a period. Name one, or take all the data.",
                "Une moyenne dans le temps demande une période. Nommez-en une, ou prenez toutes les données.",
                {context.say("all the data", "toutes les données"): True},
            )
        request = request._replace(signs=request.signs - ({"ever"} if request.grain else {"ever", "trend"}))
    elif having(Running) and "running" in request.signs and not request.axes and len(request.spans) == 1:
        (span,) = request.spans
        if (
            span.start
            and span.months > 1
            and not span.note.startswith(("asof", "end"))
            and "total" not in request.signs
        ):
            request = request._replace(signs=request.signs | {"trend"})
    elif len(request.spans) == 1 and not (request.axes or request.ranking or request.signs & {"total", "end"}):
        (span,) = request.spans  # a window shorter than the period rolls through it
        windows = [each.months for name in metrics for each in parts(term_of(name), Running) if each.months]
        if windows and span.start and span.end and max(windows) < span.months and span.note not in ("asof", "end"):
            request = request._replace(axes=(PERIOD,), grain="month")
    return Timing(*windows_of(request, metrics, context))


def _of_a_movement(request: Request, snapshots: tuple[date, ...]) -> Request:
    """It starts after its opening snapshot, so `between June and September` is July to September."""

    def moved(span: Span) -> Span:
        first = span.ends[0] if span.ends and not request.grain else None
        if first and first.start and first.end and any(first.start <= day < first.end for day in snapshots):
            return Span(first.end, span.end)
        return span._replace(note="", ends=()) if span.note in ("asof", "end", "middle") or span.ends else span

    signs = request.signs - {"change", "delta", "end", *(() if "versus" in request.signs else ("now",))}
    return request._replace(spans=tuple(map(moved, request.spans)), signs=signs)


def _of_a_change(request: Request, metrics: list[str], context: Context) -> Timing:
    catalog, signs, spans, grain = context.catalog, request.signs - {"change", "delta"}, request.spans, request.grain
    stock, year_start = all(map(catalog.is_stock, metrics)), catalog.fiscal_year_start
    in_points = "absolute" in signs and catalog.metrics[metrics[0]].unit == "points"
    if ("relative" in signs or in_points) and (len(spans) > 1 or any(span.ends for span in spans)):
        signs -= {"trend"}  # `l'évolution en %` between two dates is one figure
    grouped = bool(set(request.axes) - {PERIOD})
    if grain and not spans and grouped and ("stepped" in signs or request.ranking) and PERIOD not in request.within:
        start = containing(catalog.as_of + DAY, grain, year_start).start
        spans = (Span(add_months(start, -MONTHS[grain]), start),)
    if grain and len(spans) == 1 and spans[0].months == MONTHS[grain]:
        grain = None
    if len(spans) < 2 and (yearly := "yearly" in signs or {"earlier", "versus"} <= signs):
        signs -= {"yearly", "earlier", "versus"}
        if not grain and ((spans and spans[0].months > 12) or not (spans or stock or grouped)):
            grain = "year"
        elif not (grain or spans or stock):
            year = containing(catalog.as_of, "year", year_start)
            spans = (Span(year.start, year.end),)
    else:
        yearly = False
    ends = len(spans) == 1 and bool(spans[0].ends) and not (grain or yearly or "trend" in signs)
    if ends:
        spans, signs = spans[0].ends, signs | {"versus"}
    elif len(spans) > 1 and not signs & {"versus", "compare"}:
        signs |= {"periods apart"}
    periods, grain = windows_of(request._replace(spans=spans, signs=signs, grain=grain), metrics, context)
    if yearly:
        return Timing(periods, grain, "year")
    if len(periods) == 2 and signs & {"versus", "compare"}:
        then, now = periods
        unfinished = not stock and now.last_day > catalog.as_of and add_months(then.start, 12) == now.start
        return Timing((now,), None, "year" if unfinished else then)
    if len(periods) == len(spans) == 1 and not grain and (".." in periods[0].label or not spans[0].end):
        return _since(periods[0], spans[0], metrics[0], stock, context)
    return Timing(periods, grain)


def _since(period: Period, span: Span, metric: str, stock: bool, context: Context) -> Timing:
    """A stock's change over any stretch is from where it stood at the start."""
    days, year_start = coverage_of(metric, context).snapshots, context.catalog.fiscal_year_start
    if span.start and span.end and not stock:
        return Timing((period,), None)
    before = [day for day in days if span.start and day < span.start]
    inside = [day for day in days if span.start and span.start <= day < add_months(span.start, 12)]
    first = span.since
    from_its_start = first and first.start and first.note == "start" and first.start - DAY in days
    if stock and span.start and (span.end or span.note == "after" or from_its_start):
        opening = before[-1:]
    elif first and first.end and first.months < 12 and first.note != "start":  # `since Q3` is against Q3's figure
        opening = [day for day in inside if day < first.end][-1:] or [day for day in before if day + DAY == first.start]
    else:  # `since 2025` may be since its first day or its last, unless it has one snapshot
        opening = inside if len(inside) == 1 else []
    if not opening or opening[0] == days[-1]:
        context.refuse(
            "A change needs two ends that the data has. Name both, as in “from 2024 to 2025”.",
            "Une variation demande deux bornes présentes dans les données. Nommez-les : « de 2024 à 2025 ».",
        )
    return Timing((between(opening[0] + DAY, period.end, year_start),), None, containing(opening[0], "month"))
