"""The body: one section to a chart, each saying what the chart alone does not."""

from collections.abc import Iterator

from iris_wot.jobs.report import changes, grades, movements, standings
from iris_wot.jobs.report.claims import first_place, section
from iris_wot.jobs.report.outline import Outline, field_of, leaders_within, pairs_of
from iris_wot.jobs.report.standings import Field
from iris_wot.reports import shapes
from iris_wot.reports.answer import Answer
from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.claims.wording.phrases import phrase
from iris_wot.reports.document.charts.fit import objection
from iris_wot.reports.document.charts.grid import grid_of
from iris_wot.reports.document.charts.marks import MAX_BARS
from iris_wot.reports.draft import DraftSection, Point
from iris_wot.reports.grades import is_worth_cutting
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.nouns import capital
from iris_wot.warehouse.terms import Share

MAX_SECTIONS = 8


def sections(answer: Answer, plan: Outline) -> tuple[DraftSection, ...]:
    if told := movements.told(answer):
        return told.sections
    written = [each for each in _candidates(answer, plan) if each.content][:MAX_SECTIONS]
    return tuple(written) or (_totals(answer, plan),)


def _candidates(answer: Answer, plan: Outline) -> Iterator[DraftSection]:
    if plan.timed:
        for metric in plan.metrics:
            if answer.cells.tells(metric, (answer.cells.whole_steps(metric) or [Cell(keys={PERIOD: ""})])[-1]):
                yield _trend(answer, plan, metric)
            # Unasked, only the first measure of risk is broken down, and only over groups few enough to be sizeable.
            notable = metric in plan.risks[:1] and len(field_of(answer, metric, plan.axes).peers) <= MAX_BARS
            if plan.axes and (metric in plan.asked or (notable and is_worth_cutting(answer, metric))):
                yield _over_time(answer, plan, metric)
    elif plan.axes:
        # A cut applies to the full breakdown, so that is the one which answers the question.
        main = plan.axes if answer.cells.cut else plan.axes[:1]
        crossed = [plan.axes] if grid_of(answer.cells, plan.lead) else []
        for axes in dict.fromkeys([*crossed, main, *((name,) for name in plan.axes), plan.axes]):
            # A share within groups is one only where those groups are shown.
            if axes == plan.axes or not plan.within:
                yield _breakdown(answer, plan, plan.lead, axes)
        yield from _concentration(answer, plan)
        main = plan.axes if plan.within else main
        if not (grades.graded(answer, plan.lead, main) or plan.within):
            yield _movers(answer, plan.lead, main)
        for metric in (name for name in plan.metrics[1:] if is_worth_cutting(answer, name)):
            yield _breakdown(answer, plan, metric, plan.axes[:1] if plan.within else main)


def _totals(answer: Answer, plan: Outline) -> DraftSection:
    """With no breakdown: each change in its own unit, and the companion metrics."""
    metrics, lines = tuple(dict.fromkeys([plan.lead, *answer.summary.metrics])), []
    for metric in metrics:
        if metric not in plan.metrics:
            lines += changes.level(answer, metric, TOTAL, before(TOTAL))
        elif shapes.grows(answer.catalog, metric):
            lines += changes.moved(answer, metric, TOTAL, before(TOTAL))
    prior = answer.cells.comparable(plan.lead)
    prior = prior and answer.cells.value(plan.lead, before(TOTAL)) is not None
    return section(answer, None, lines or changes.anything(answer, plan.lead), metrics, (), prior)


def _concentration(answer: Answer, plan: Outline) -> Iterator[DraftSection]:
    """For a long ranking, and for a share, of the sum that it is a share of."""
    sums = [name for name in answer.summary.metrics if answer.catalog.metrics[name].additive]
    shared = isinstance(shapes.term_of(answer.catalog, plan.lead), Share)
    if len(plan.axes) != 1 or plan.lowest or not sums or not (shared or sums[0] == plan.lead):
        return
    metric, axis, count = sums[0], plan.axes[0], len(answer.cells.level(plan.axes))
    tops = (top for top in (10, 50, 100) if top * 2 < count)
    lines = [line for top in tops for line in standings.concentration(answer, metric, axis, top)]
    drafted = section(answer, None, lines or standings.concentration(answer, metric, axis), (metric,), plan.axes)
    if not shapes.is_ordered(answer.catalog, axis) and not objection("concentration", drafted.chart(), answer.cells):
        names = answer.names
        title = phrase(names.language, "title_concentration", m=names.metric(metric), by=names.by(plan.axes))
        yield drafted.model_copy(update={"title": (Point(text=capital(title)),), "chart_type": "concentration"})


def _breakdown(answer: Answer, plan: Outline, metric: str, axes: tuple[str, ...]) -> DraftSection:
    field, worse = field_of(answer, metric, axes), answer.catalog.metrics[metric].worse
    lowest = plan.lowest if metric == plan.lead and (answer.cells.cut or not worse) else worse == "low"
    order = answer.cells.ranked(field.pool, metric, lowest)
    if grade := grades.graded(answer, metric, axes):
        lines = grades.where_worst(answer, metric, grade, axes) if axes[1:] else grades.moves(answer, metric, grade)
        return section(answer, None, lines, (metric,), axes)
    if plan.within and (metric, axes) == (plan.lead, plan.axes):
        return section(answer, None, leaders_within(answer, plan, metric, 5), (metric,), axes)
    if not order or not answer.cells.tells(metric, order[0][0]):
        return section(answer, None, [], (metric,), axes)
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
    return section(answer, first_place(answer, metric, leader, lowest) if leader else None, lines, (metric,), axes)


def _exposure(answer: Answer, risk: str, field: Field, lowest: bool) -> list[Point]:
    """How much of the business the riskiest group is: a high rate on a sliver is a different matter."""
    metrics = answer.catalog.metrics
    sizes = [name for name in answer.summary.metrics if metrics[name].additive and not metrics[name].worse]
    cell = answer.cells.ranked(field.pool, risk, lowest)[0][0]
    return standings.weight(answer, sizes[0], cell) if sizes and len(field.peers) > 1 else []


def _movers(answer: Answer, metric: str, axes: tuple[str, ...]) -> DraftSection:
    lines = changes.movers(answer, metric, pairs_of(answer, metric, axes), field_of(answer, metric, axes).pool)
    return section(answer, None, lines, (metric,), axes, prior=True)


def _trend(answer: Answer, plan: Outline, metric: str) -> DraftSection:
    steps = answer.cells.whole_steps(metric)
    if (
        answer.cells.cut
        and metric == plan.lead
        and not plan.axes
        and (ends := changes.turning_point(answer, metric, plan.lowest))
    ):
        return section(answer, None, ends, (metric,), (PERIOD,))
    if shapes.is_cumulative(answer.catalog, metric):
        # What a running total hides is which steps added most.
        of = shapes.operand(answer.summary, metric)
        lines = [*changes.turning_point(answer, of), *changes.latest(answer, of)] if of else []
        return section(answer, None, lines or changes.latest(answer, metric), (metric,), (PERIOD,))
    lines = changes.moved(answer, metric, steps[-1], steps[0]) if len(steps) > 1 else []
    for lowest in (False, True):
        # The ends of the series have just been given.
        if changes.extreme(answer, metric, lowest) not in (steps[:1] + steps[-1:] if lines else []):
            lines += changes.turning_point(answer, metric, lowest)
    earlier = changes.year_before(answer, steps[-1]) if steps else None
    if earlier in steps[1:-2] and earlier:
        lines += changes.moved(answer, metric, steps[-1], earlier)
    elif len(steps) > 2 and shapes.grows(answer.catalog, metric):
        lines += changes.moved(answer, metric, steps[-1], steps[-2])
    peak = changes.extreme(answer, metric)
    title = first_place(answer, metric, peak, lowest=False) if peak else None
    return section(answer, title, lines or changes.latest(answer, metric), (metric,), (PERIOD,))


def _over_time(answer: Answer, plan: Outline, metric: str) -> DraftSection:
    field = field_of(answer, metric, plan.axes)
    lowest = plan.lowest if metric == plan.lead else answer.catalog.metrics[metric].worse == "low"
    lines = standings.standing(answer, metric, field, lowest, "gap" if metric in plan.risks else "rival")
    lines += changes.movers(answer, metric, pairs_of(answer, metric, plan.axes), field.pool)
    dimensions = answer.summary.dimensions
    if grade := grades.graded(answer, metric, plan.axes):
        crossed = len(plan.axes) > 1
        lines = grades.where_worst(answer, metric, grade, plan.axes) if crossed else grades.moves(answer, metric, grade)
    return section(answer, None, lines, (metric,), dimensions)
