"""A pack's section: a report on its question, cut to one exhibit and turned towards the pack's own period."""

from collections.abc import Collection

from iris_wot.jobs.dossier.worded import changes, opening, standings
from iris_wot.jobs.dossier.worded.outline import Outline, outline, pairs_of
from iris_wot.jobs.dossier.worded.pen import Pen, difference, value
from iris_wot.jobs.dossier.worded.sections import sections
from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.content import Section
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.catalog import PERIOD

#: Up to this many groups, each one's move is told.
FEW = 4


def headline(pen: Pen, metric: str) -> list[str]:
    """The total and its change. It names any filter, since the pack around it is about the whole book."""
    where = opening.selection(pen) if all(len(each.values) == 1 for each in pen.query.filters) else ""
    if pen.cells.steps:
        return changes.latest(pen, metric, where) or [changes.state(pen, metric, TOTAL, where=where)]
    return [changes.state(pen, metric, TOTAL, before(TOTAL), where)]


def write_section(pen: Pen, on_change: bool, taken: Collection[str]) -> Section:
    """`taken` are the titles of the sections before it."""
    plan, rank = outline(pen), pen.query.rank
    written = sections(pen, plan)
    wanted = (each for each in written if (each.chart_prior if on_change else len(each.chart_dimensions) > 1))
    chosen, paragraphs = next(wanted, written[0]), []
    for metric in plan.asked:
        lines = headline(pen, metric)
        if plan.timed and not plan.axes:
            lines += _trend(pen, metric)
        elif plan.axes and chosen.chart_prior:
            lines += _moves(pen, plan, metric)
        elif plan.axes:
            own = (each for each in (chosen, *written) if each.chart_columns == (metric,))
            lines += [each.content for each in own][:1]
            if len(plan.axes) == 1 and not (plan.timed or plan.lowest) and metric == plan.lead:
                lines += standings.concentration(pen, metric, plan.axes[0], rank.count if rank else None)
        paragraphs.append(" ".join(dict.fromkeys(lines)))
    title = _direction(pen, plan.lead) if plan.timed or chosen.chart_prior else ""
    title = title if title and title not in taken else chosen.title
    # A committee compares sizes, which bars show better than slices.
    kind = "bar" if chosen.chart_type == "pie" else chosen.chart_type
    return chosen.model_copy(update={"title": title, "chart_type": kind, "content": "\n\n".join(paragraphs)})


def _trend(pen: Pen, metric: str) -> list[str]:
    steps = pen.cells.whole_steps(metric)
    earlier = changes.year_before(pen, steps[-1]) if steps else None
    lines = changes.moved(pen, metric, steps[-1], earlier) if earlier and earlier in steps[:-2] else []
    return lines + changes.turning_point(pen, metric, pen.catalog.metrics[metric].worse == "low")


def _moves(pen: Pen, plan: Outline, metric: str) -> list[str]:
    pairs = pairs_of(pen, metric, plan.axes[:1])
    if len(pairs) <= FEW and metric == plan.lead and not pen.cells.cut:
        return [line for cell, base in pairs for line in _briefly(pen, metric, cell, base)]
    return changes.movers(pen, metric, pairs, pen.cells.shown(plan.axes[:1]))


def _briefly(pen: Pen, metric: str, cell: Cell, base: Cell) -> list[str]:
    """The sentence before has given the dates."""
    if not (gap := pen.gap(metric, cell, base)):
        return []
    slots = {"m": pen.names.metric(metric), "where": pen.phrase("for", who=pen.names.who(cell))}
    return [
        pen.say("rose_to" if gap > 0 else "fell_to", gap=difference(metric, cell, base), a=value(metric, cell), **slots)
    ]


def _direction(pen: Pen, metric: str) -> str:
    steps = pen.cells.whole_steps(metric)
    if pen.cells.steps and (len(steps) < 2 or pen.cells.hides(metric, [PERIOD])):
        return ""
    cell, base = (steps[-1], steps[-2]) if steps else (TOTAL, before(TOTAL))
    if not (gap := pen.gap(metric, cell, base)):
        return ""
    return pen.heading("title_rose" if gap > 0 else "title_fell", m=pen.names.metric(metric), when=pen.during(cell))
