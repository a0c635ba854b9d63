"""The body: one section to a chart, each saying what the chart alone does not."""

from collections.abc import Iterator

from iris_wot.jobs.report import changes, standings
from iris_wot.jobs.report.claims import first_place
from iris_wot.jobs.report.outline import Outline, field_of, pairs_of
from iris_wot.jobs.report.standings import Field
from iris_wot.reports.answer import Answer
from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.claims.claim import Claim
from iris_wot.reports.claims.wording.headings import of_chart
from iris_wot.reports.document.charts.fit import best_chart
from iris_wot.reports.document.charts.marks import MAX_BARS
from iris_wot.reports.draft import DraftSection, Point
from iris_wot.warehouse.catalog import PERIOD

MAX_SECTIONS = 8


def sections(answer: Answer, plan: Outline) -> tuple[DraftSection, ...]:
    written = [section for section in _candidates(answer, plan) if section.content][:MAX_SECTIONS]
    return tuple(written) or (_totals(answer, plan),)


def _candidates(answer: Answer, plan: Outline) -> Iterator[DraftSection]:
    if plan.timed:
        for metric in plan.metrics:
            yield _trend(answer, plan, metric)
            # Unasked, only the first measure of risk is broken down, and only over groups few enough to be sizeable.
            notable = metric in plan.risks[:1] and len(field_of(answer, metric, plan.axes).peers) <= MAX_BARS
            if plan.axes and (metric in plan.asked or notable):
                yield _over_time(answer, plan, metric)
    elif plan.axes:
        # A cut applies to the full breakdown, so that is the one which answers the question.
        main = plan.axes if answer.cells.cut else plan.axes[:1]
        others = [(name,) for name in plan.axes] + [plan.axes]
        for axes in dict.fromkeys([main, *others]):
            yield _breakdown(answer, plan, plan.lead, axes)
        yield _movers(answer, plan.lead, main)
        for metric in plan.metrics[1:]:
            yield _breakdown(answer, plan, metric, main)


def _section(
    answer: Answer,
    finding: Claim | None,
    lines: list[Point],
    metrics: tuple[str, ...],
    dimensions: tuple[str, ...],
    prior: bool = False,
) -> DraftSection:
    """Its title is its `finding`, or else says what its chart shows."""
    title = Point(claims=(finding,)) if finding else Point(text=of_chart(answer, metrics, dimensions, prior))
    section = DraftSection(
        title=(title,), content=tuple(lines), chart_columns=metrics, chart_dimensions=dimensions, chart_prior=prior
    )
    return section.model_copy(update={"chart_type": best_chart(section.chart(), answer.cells)})


def _totals(answer: Answer, plan: Outline) -> DraftSection:
    """With no breakdown: each change in its own unit, and the companion metrics."""
    metrics, lines = tuple(dict.fromkeys([plan.lead, *answer.summary.metrics])), []
    for metric in metrics:
        if metric not in plan.metrics:
            lines += changes.level(answer, metric, TOTAL, before(TOTAL))
        elif answer.names.unit(metric) != "percent":
            lines += changes.moved(answer, metric, TOTAL, before(TOTAL))
    prior = answer.cells.comparable(plan.lead)
    return _section(answer, None, lines or changes.level(answer, plan.lead, TOTAL), metrics, (), prior)


def _breakdown(answer: Answer, plan: Outline, metric: str, axes: tuple[str, ...]) -> DraftSection:
    field, worse = field_of(answer, metric, axes), answer.catalog.metrics[metric].worse
    lowest = plan.lowest if metric == plan.lead and (answer.cells.cut or not worse) else worse == "low"
    order = answer.cells.ranked(field.pool, metric, lowest)
    if worse and order:
        lines = standings.standing(answer, metric, field, lowest, "gap")
        lines += _exposure(answer, metric, field, lowest)
        worsening = [] if metric == plan.lead else [1 if worse == "high" else -1]
        moves = changes.movers(answer, metric, pairs_of(answer, metric, axes), field.pool, worsening)
        lines += moves
        if not moves and len(order) > 3 and order[0][1] != order[1][1] != order[-1][1]:
            lines += standings.placed(answer, metric, order[1][0], field)
    else:
        lines = standings.standing(answer, metric, field, lowest, "rival")
        if len(axes) == 1 and not lowest and (metric, axes) != (plan.lead, plan.axes[:1]) and not answer.cells.cut:
            lines += standings.concentration(answer, metric, axes[0])
    if len(order) > (1 if worse else 2) and order[0][1] != order[-1][1]:
        lines += standings.standing(answer, metric, field, not lowest)
    leader = standings.first(answer, metric, field, lowest) if len(axes) == 1 else None
    return _section(answer, first_place(answer, metric, leader, lowest) if leader else None, lines, (metric,), axes)


def _exposure(answer: Answer, risk: str, field: Field, lowest: bool) -> list[Point]:
    """How much of the business the riskiest group is: a high rate on a sliver is a different matter."""
    metrics = answer.catalog.metrics
    sizes = [name for name in answer.summary.metrics if metrics[name].additive and not metrics[name].worse]
    cell = answer.cells.ranked(field.pool, risk, lowest)[0][0]
    return standings.weight(answer, sizes[0], cell) if sizes and len(field.peers) > 1 else []


def _movers(answer: Answer, metric: str, axes: tuple[str, ...]) -> DraftSection:
    lines = changes.movers(answer, metric, pairs_of(answer, metric, axes), field_of(answer, metric, axes).pool)
    return _section(answer, None, lines, (metric,), axes, prior=True)


def _trend(answer: Answer, plan: Outline, metric: str) -> DraftSection:
    steps = answer.cells.whole_steps(metric)
    if (
        answer.cells.cut
        and metric == plan.lead
        and not plan.axes
        and (ends := changes.turning_point(answer, metric, plan.lowest))
    ):
        return _section(answer, None, ends, (metric,), (PERIOD,))
    lines = changes.moved(answer, metric, steps[-1], steps[0]) if len(steps) > 1 else []
    for lowest in (False, True):
        # The ends of the series have just been given.
        if changes.extreme(answer, metric, lowest) not in (steps[:1] + steps[-1:] if lines else []):
            lines += changes.turning_point(answer, metric, lowest)
    earlier = changes.year_before(answer, steps[-1]) if steps else None
    if earlier in steps[1:-2] and earlier:
        lines += changes.moved(answer, metric, steps[-1], earlier)
    elif len(steps) > 2 and answer.names.unit(metric) != "percent":
        lines += changes.moved(answer, metric, steps[-1], steps[-2])
    peak = changes.extreme(answer, metric)
    title = first_place(answer, metric, peak, lowest=False) if peak else None
    return _section(answer, title, lines or changes.latest(answer, metric), (metric,), (PERIOD,))


def _over_time(answer: Answer, plan: Outline, metric: str) -> DraftSection:
    field = field_of(answer, metric, plan.axes)
    lowest = plan.lowest if metric == plan.lead else answer.catalog.metrics[metric].worse == "low"
    lines = standings.standing(answer, metric, field, lowest, "gap" if metric in plan.risks else "rival")
    lines += changes.movers(answer, metric, pairs_of(answer, metric, plan.axes), field.pool)
    dimensions = answer.summary.dimensions
    return _section(answer, None, lines, (metric,), dimensions)
