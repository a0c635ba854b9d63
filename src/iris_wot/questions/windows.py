"""The spans of a request to the periods and grain of a query. Here it matters whether a metric is a stock or a flow."""

from datetime import date
from itertools import pairwise

from iris_wot.language.periods import DAY
from iris_wot.questions.context import Context
from iris_wot.questions.request import Request, Sign, Span
from iris_wot.warehouse.periods import MONTHS, Grain, Period, add_months, between, containing
from iris_wot.warehouse.source import Coverage


def windows_of(request: Request, metrics: list[str], context: Context) -> tuple[tuple[Period, ...], Grain | None]:
    catalog, signs = context.catalog, set[Sign](request.signs)
    if request.why:
        signs.add("change")  # so a range stands for its two ends
    stock = all(catalog.is_stock(name) for name in metrics)
    covered = coverage_of(metrics[0], context)
    _check_tense(request, metrics, stock, context)
    spans, grain = [_latest(span, stock) for span in request.spans], request.grain
    if stock:  # since the end of June, a stock moves from where it stood on that day
        spans = [
            span._replace(start=span.start - DAY) if span.note == "after" and span.start else span for span in spans
        ]
    compares = bool(signs & {"versus", "compare", "change"})
    if "yearly" in signs and not grain:
        single = len(spans) == 1 and spans[0].months <= 12
        if single:
            signs.add("earlier")
        elif len(spans) < 2:
            grain = "year"
    spans = _with_comparator(spans, signs, stock, covered, context)
    if len(spans) == 1 and spans[0].ends and signs & {"compare", "change"} and not grain and "trend" not in signs:
        spans = (
            list(spans[0].ends)
            if "change" in signs or not (request.axes or any(only.pick.listed for only in request.picks))
            else spans
        )
    periods = sorted({period_of(span, stock, covered, context) for span in spans}, key=lambda period: period.start)
    if len(periods) > 1:
        periods = _as_years(periods, covered, catalog.fiscal_year_start) if stock else periods
        sizes = {Span(period.start, period.end).months for period in periods}
        if grain and sizes == {MONTHS[grain]}:
            return tuple(periods), None
        if not stock and len(sizes) > 1 and 12 in sizes and not any(span.ends for span in spans):
            context.refuse(
                "A year and a part of a year are not alike. Give each period in full, as in “Q1 1997 versus Q1 1998”.",
                "Une année et une fraction d'année ne se comparent pas. Écrivez chaque période en entier.",
            )
        if _is_one_window(periods, request, grain, stock, compares, context):
            periods = [between(periods[0].start, periods[-1].end, catalog.fiscal_year_start)]
    if grain and len(spans) == 1 and spans[0].undated and 0 < spans[0].months < MONTHS[grain]:
        context.refuse(
            "The period is shorter than one step. To compare a part of each year, name each: “Q4 1996 versus Q4 1997”.",
            "La période est plus courte qu'un pas. Nommez chaque période : « T4 1996 contre T4 1997 ».",
        )
    if len(periods) < 2 and not grain and signs & {"trend", "change"} and not request.why:
        grain = _default_grain(periods, covered, context)
        if periods and (only := Span(periods[0].start, periods[0].end)).months == MONTHS[grain]:
            # One step is no trend: "how did it change in 2023" compares it with the one before.
            context.assumptions.pop()
            return (period_of(_shifted(only, MONTHS[grain]), stock, covered, context), periods[0]), None
    return tuple(periods), grain


def coverage_of(metric: str, context: Context) -> Coverage:
    covered = context.source.coverage.get(context.catalog.metrics[metric].fact)
    if covered is None:
        label, limits = context.metric(metric), context.limits()
        context.refuse(f"There is no data for the {label}.{limits}", f"Aucune donnée pour : {label}.{limits}")
    return covered


def period_of(span: Span, stock: bool, covered: Coverage, context: Context) -> Period:
    year_start = context.catalog.fiscal_year_start
    start, end = span.start, span.end or max(context.catalog.as_of, span.start or date.min) + DAY
    if not stock and span.note == "middle":
        context.refuse(
            "“Mid-year” is no period. Name the months.", "« Mi-année » n'est pas une période. Nommez les mois."
        )
    if not stock and span.note in ("asof", "end") and not span.ends:
        start = None
        context.assume(
            f"All that happened up to {end - DAY} is counted.",
            f"Tout ce qui a eu lieu jusqu'au {end - DAY} est compté.",
        )
    if stock and start and end - start == DAY and start in covered.snapshots:
        month = containing(start, "month")
        if not any(start < other < month.end for other in covered.snapshots):
            return month
    return between(start or min(covered.first, end - DAY).replace(day=1), end, year_start)


def _as_years(periods: list[Period], covered: Coverage, year_start: int) -> list[Period]:
    """With one snapshot a year, June 2022 is 2022, and compared periods go by that name as a trend's do."""

    def held(period: Period) -> list[date]:
        return [day for day in covered.snapshots if period.start <= day < period.end]

    years = [containing(period.start, "year", year_start) for period in periods]
    same = all(len(held(year)) == 1 and held(year) == held(period) for year, period in zip(years, periods, strict=True))
    return years if same and len(set(years)) == len(years) else periods


def _check_tense(request: Request, metrics: list[str], stock: bool, context: Context) -> None:
    if not stock and not request.spans and request.signs & {"now", "end"} and "versus" not in request.signs:
        label, metric = context.metric(metrics[0]), context.catalog.metrics[metrics[0]]
        if metric.kind != "ratio":
            context.refuse(
                f"The {label} adds up over time, so it needs a period: a month, a quarter or a year.",
                f"L'indicateur « {label} » se cumule dans le temps : précisez un mois, un trimestre ou une année.",
            )
        as_of = context.catalog.as_of
        context.assume(f"All data up to {as_of} is counted.", f"Toutes les données jusqu'au {as_of} sont comptées.")


def _with_comparator(
    spans: list[Span], signs: set[Sign], stock: bool, covered: Coverage, context: Context
) -> list[Span]:
    """Beside another period, "last year" is that period a year before."""
    year_start = context.catalog.fiscal_year_start
    now = containing(covered.last if stock else context.catalog.as_of, "year", year_start)
    if stock and len(covered.snapshots) > 1 and (covered.snapshots[-1] - covered.snapshots[-2]).days < 300:
        now = containing(covered.last, "month")
    present = Span(now.start, now.end) if stock else Span(now.start, context.catalog.as_of + DAY)
    if "versus" in signs and len(spans) == 1 and "now" in signs:
        return [*spans, present]
    previous = [span for span in spans if span.note == "previous"]
    others = [span for span in spans if span.note != "previous"]
    if "earlier" in signs:
        shift = 12
        if not others and "versus" not in signs:
            return [_shifted(present, shift)]
    elif len(previous) == 1 and len(others) <= 1 and "versus" in signs:
        shift = previous[0].months
        if shift < 12 and not others:
            current = containing(context.catalog.as_of, next(g for g in MONTHS if MONTHS[g] == shift), year_start)
            present = Span(current.start, current.end)
    else:
        return spans
    base = others[-1] if others else present
    if not (base.start and base.end) or base.months > shift:
        return spans
    end = min(base.end, context.catalog.as_of + DAY) if not stock and base.start <= context.catalog.as_of else base.end
    base = base._replace(end=end, ends=())
    return [base, _shifted(base, shift)]


def _latest(span: Span, stock: bool) -> Span:
    """A flow's latest period is the last complete one, and a stock's the one under way."""
    if span.note != "latest":
        return span
    return _shifted(span, -span.months)._replace(note="") if stock else span._replace(note="previous")


def _shifted(span: Span, months: int) -> Span:
    assert span.start and span.end
    return span._replace(start=add_months(span.start, -months), end=add_months(span.end, -months))


def _is_one_window(
    periods: list[Period], request: Request, grain: Grain | None, stock: bool, compares: bool, context: Context
) -> bool:
    """Whether periods in a list are to be added up, or stepped through, and not compared."""
    together = bool(request.signs & ({"together"} if stock else {"together", "summed"})) and not compares
    together = together and not request.signs & {"apart", "periods apart"}
    if stock and "end" in request.signs and not (grain or compares or "apart" in request.signs):
        options = {context.say("each period", "chaque période"): False, context.say("the last", "la dernière"): True}
        return context.choose(
            "At the end of each period, or of the last?", "À la fin de chaque période, ou de la dernière ?", options
        )
    if not (grain or together):
        if stock or compares or request.signs & {"apart", "periods apart", "trend", "split", "yearly"}:
            return False
        options = {context.say("each period", "chaque période"): False, context.say("one total", "un seul total"): True}
        if not context.choose(
            "Should the periods be shown separately, or together as one total?",
            "Faut-il un chiffre par période, ou un seul total ?",
            options,
        ):
            return False
    if stock and not grain:
        context.refuse(
            "Balances at different dates cannot be added up. Ask for one date, or compare them.",
            "Des encours à des dates différentes ne s'additionnent pas. Demandez une date, ou comparez-les.",
        )
    if any(one.end != other.start for one, other in pairwise(periods)):
        context.refuse(
            "Periods that do not follow one another can only be compared, each as a whole.",
            "Des périodes qui ne se suivent pas ne peuvent qu'être comparées, chacune en bloc.",
        )
    return True


def _default_grain(periods: list[Period], covered: Coverage, context: Context) -> Grain:
    window = Span(periods[0].start, periods[0].end) if periods else Span(covered.first, covered.last)
    gaps = [(b - a).days for a, b in pairwise(covered.snapshots)]
    long = window.months > (36 if covered.snapshots or not periods else 23)
    grain: Grain = "year" if long or min(gaps, default=0) > 300 else "quarter" if min(gaps, default=0) > 80 else "month"
    step = {"year": "année", "quarter": "trimestre", "month": "mois"}[grain]
    context.assume(
        f"No step was given, so the trend is by {grain}.", f"Faute de pas précisé, l'évolution est par {step}."
    )
    return grain
