"""The body: one section to a chart, each saying what the chart alone does not."""

from collections.abc import Iterator

from iris_wot.jobs.dossier.worded import changes, standings
from iris_wot.jobs.dossier.worded.outline import Outline, field_of, pairs_of
from iris_wot.jobs.dossier.worded.pen import Pen
from iris_wot.jobs.dossier.worded.standings import Field
from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.content import Section
from iris_wot.reports.document.charts.fit import best_chart
from iris_wot.reports.document.charts.marks import MAX_BARS
from iris_wot.reports.nouns import capital
from iris_wot.warehouse.catalog import PERIOD

MAX_SECTIONS = 8


def sections(pen: Pen, plan: Outline) -> tuple[Section, ...]:
    written = [section for section in _candidates(pen, plan) if section.content][:MAX_SECTIONS]
    return tuple(written) or (_totals(pen, plan),)


def _candidates(pen: Pen, plan: Outline) -> Iterator[Section]:
    if plan.timed:
        for metric in plan.metrics:
            yield _trend(pen, plan, metric)
            # Unasked, only the first measure of risk is broken down, and only over groups few enough to be sizeable.
            notable = metric in plan.risks[:1] and len(field_of(pen, metric, plan.axes).peers) <= MAX_BARS
            if plan.axes and (metric in plan.asked or notable):
                yield _over_time(pen, plan, metric)
    elif plan.axes:
        # A cut applies to the full breakdown, so that is the one which answers the question.
        main = plan.axes if pen.cells.cut else plan.axes[:1]
        others = [(name,) for name in plan.axes] + [plan.axes]
        for axes in dict.fromkeys([main, *others]):
            yield _breakdown(pen, plan, plan.lead, axes)
        yield _movers(pen, plan.lead, main)
        for metric in plan.metrics[1:]:
            yield _breakdown(pen, plan, metric, main)


def _section(
    pen: Pen, title: str, lines: list[str], metrics: tuple[str, ...], dimensions: tuple[str, ...], prior: bool = False
) -> Section:
    section = Section(
        title=capital(title),
        content=" ".join(dict.fromkeys(lines)),
        chart_type="table",
        chart_columns=metrics,
        chart_dimensions=dimensions,
        chart_prior=prior,
    )
    return section.model_copy(update={"chart_type": best_chart(section, pen.cells)})


def _totals(pen: Pen, plan: Outline) -> Section:
    """With no breakdown: each change in its own unit, and the companion metrics."""
    metrics, lines = pen.cells.summary.metrics, []
    for metric in metrics:
        if metric not in plan.metrics:
            lines.append(changes.state(pen, metric, TOTAL, before(TOTAL)))
        elif pen.names.unit(metric) != "percent":
            lines += changes.moved(pen, metric, TOTAL, before(TOTAL))
    prior = pen.cells.comparable(plan.lead)
    title = pen.phrase("title_change", m=pen.names.metric(plan.lead), by="") if prior else pen.phrase("title_detail")
    return _section(pen, title, lines or [changes.state(pen, plan.lead, TOTAL)], metrics, (), prior)


def _breakdown(pen: Pen, plan: Outline, metric: str, axes: tuple[str, ...]) -> Section:
    field, worse = field_of(pen, metric, axes), pen.catalog.metrics[metric].worse
    lowest = plan.lowest if metric == plan.lead and (pen.cells.cut or not worse) else worse == "low"
    order = pen.cells.ranked(field.pool, metric, lowest)
    if worse and order:
        lines = standings.standing(pen, metric, field, lowest, "gap")
        lines += _exposure(pen, metric, field, lowest)
        worsening = [] if metric == plan.lead else [1 if worse == "high" else -1]
        moves = changes.movers(pen, metric, pairs_of(pen, metric, axes), field.pool, worsening)
        lines += moves
        if not moves and len(order) > 3 and order[0][1] != order[1][1] != order[-1][1]:
            lines.append(standings.placed(pen, metric, order[1][0], field))
    else:
        lines = standings.standing(pen, metric, field, lowest, "rival")
        if len(axes) == 1 and not lowest and (metric, axes) != (plan.lead, plan.axes[:1]) and not pen.cells.cut:
            lines += standings.concentration(pen, metric, axes[0])
    if len(order) > (1 if worse else 2) and order[0][1] != order[-1][1]:
        lines += standings.standing(pen, metric, field, not lowest, "other_end")
    m = pen.names.metric(metric)
    title = m.bare + pen.names.by(axes)
    if len(axes) == 1 and (cell := standings.first(pen, metric, field, lowest)):
        neutral = worse or not pen.catalog.metrics[metric].additive
        key = "title_lowest" if lowest else "title_highest" if neutral else "title_leads"
        title = pen.phrase(key, who=pen.names.who(cell), m=m)
    return _section(pen, title, lines, (metric,), axes)


def _exposure(pen: Pen, risk: str, field: Field, lowest: bool) -> list[str]:
    """How much of the business the riskiest group is: a high rate on a sliver is a different matter."""
    metrics = pen.catalog.metrics
    sizes = [name for name in pen.cells.summary.metrics if metrics[name].additive and not metrics[name].worse]
    cell = pen.cells.ranked(field.pool, risk, lowest)[0][0]
    return standings.weight(pen, sizes[0], cell, field) if sizes and len(field.peers) > 1 else []


def _movers(pen: Pen, metric: str, axes: tuple[str, ...]) -> Section:
    lines = changes.movers(pen, metric, pairs_of(pen, metric, axes), field_of(pen, metric, axes).pool)
    title = pen.phrase("title_change", m=pen.names.metric(metric), by=pen.names.by(axes))
    return _section(pen, title, lines, (metric,), axes, prior=True)


def _trend(pen: Pen, plan: Outline, metric: str) -> Section:
    steps, m = pen.cells.whole_steps(metric), pen.names.metric(metric)
    if (
        pen.cells.cut
        and metric == plan.lead
        and not plan.axes
        and (ends := changes.turning_point(pen, metric, plan.lowest))
    ):
        return _section(pen, m.bare + pen.names.by((PERIOD,)), ends, (metric,), (PERIOD,))
    lines = changes.moved(pen, metric, steps[-1], steps[0]) if len(steps) > 1 else []
    for lowest in (False, True):
        # The ends of the series have just been given.
        if changes.extreme(pen, metric, lowest) not in (steps[:1] + steps[-1:] if lines else []):
            lines += changes.turning_point(pen, metric, lowest)
    earlier = changes.year_before(pen, steps[-1]) if steps else None
    if earlier in steps[1:-2] and earlier:
        lines += changes.moved(pen, metric, steps[-1], earlier)
    elif len(steps) > 2 and pen.names.unit(metric) != "percent":
        lines += changes.moved(pen, metric, steps[-1], steps[-2])
    title = m.bare + pen.names.by((PERIOD,))
    if peak := changes.extreme(pen, metric):
        title = pen.phrase("title_peak", m=m, when=pen.when(metric, peak))
    return _section(pen, title, lines or changes.latest(pen, metric), (metric,), (PERIOD,))


def _over_time(pen: Pen, plan: Outline, metric: str) -> Section:
    field = field_of(pen, metric, plan.axes)
    lowest = plan.lowest if metric == plan.lead else pen.catalog.metrics[metric].worse == "low"
    lines = standings.standing(pen, metric, field, lowest, "gap" if metric in plan.risks else "rival")
    lines += changes.movers(pen, metric, pairs_of(pen, metric, plan.axes), field.pool)
    dimensions = pen.cells.summary.dimensions
    return _section(pen, pen.names.metric(metric).bare + pen.names.by(dimensions), lines, (metric,), dimensions)
