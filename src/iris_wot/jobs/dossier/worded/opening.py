"""The title and the executive summary."""

from iris_wot.jobs.dossier.worded import changes, standings
from iris_wot.jobs.dossier.worded.outline import Outline, field_of
from iris_wot.jobs.dossier.worded.pen import Pen
from iris_wot.jobs.dossier.worded.standings import Field
from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.dates import period_name
from iris_wot.reports.nouns import listed
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import between

#: A title lists this many metrics, and this many values of a filter.
MAX_NAMED = 3


def title(pen: Pen, plan: Outline) -> str:
    names, rank, dimensions = pen.names, pen.query.rank, pen.cells.summary.dimensions
    lead, *others = (names.metric(name) for name in plan.asked[:MAX_NAMED])
    subject = lead.bare + names.by(dimensions)
    beside = listed([other.the if names.language == "fr" else other.bare for other in others], names.language)
    ranked = rank and not plan.timed and len(dimensions) == 1 and not pen.cells.hides(plan.lead, dimensions)
    if rank and ranked and 1 < rank.count == len(pen.cells.summary.shown):
        groups = names.plural(dimensions[0])
        subject = pen.phrase(f"title_{rank.order}", count=rank.count, groups=groups, m=names.metric(plan.lead))
    return pen.heading(
        "title",
        subject=subject,
        where=selection(pen),
        beside=beside and pen.phrase("beside", metrics=beside),
        date=_date(pen, plan),
    )


def summary(pen: Pen, plan: Outline) -> str:
    """The totals and their change; then who leads and how concentrated the result is; then risk."""
    totals = [line for metric in plan.asked for line in _headline(pen, plan, metric)]
    # With no breakdown, the one section gives the companions.
    companions = [
        name for name in pen.cells.summary.metrics if name not in plan.metrics and pen.cells.value(name, TOTAL)
    ]
    if companions and plan.axes and not plan.timed:
        totals.append(changes.state(pen, companions[0], TOTAL, before(TOTAL)))
    spread: list[str] = []
    if len(pen.cells.summary.dimensions) == 1 and plan.axes:
        spread += [line for limit in pen.query.thresholds for line in standings.passing(pen, limit, plan.axes[0])]
    if plan.axes and plan.lead not in plan.risks:
        spread += _leaders(pen, plan)
    if plan.timed and plan.lead not in plan.risks:
        spread += changes.turning_point(pen, plan.lead, plan.lowest)
    risks = [_risk(pen, plan, metric) for metric in plan.risks]
    return "\n\n".join(" ".join(dict.fromkeys(lines)) for lines in (totals, spread, *risks) if lines)


def _headline(pen: Pen, plan: Outline, metric: str) -> list[str]:
    where = single_filters(pen) if metric == plan.lead else ""
    groups = pen.cells.summary.current.groups
    if len(groups) == 1 and not plan.axes and not plan.timed and metric == plan.lead:
        only = Cell(keys=groups[0].keys)
        return [changes.state(pen, metric, only, before(only), pen.phrase("for", who=pen.names.who(only)))]
    if not plan.timed:
        return [changes.state(pen, metric, TOTAL, before(TOTAL), where, overall=bool(plan.axes) and not where)]
    lines = changes.latest(pen, metric, where)
    # A total over steps of which some are incomplete is left to the data table, which marks them.
    several = pen.query.grain and len(pen.cells.steps) > 1 and not pen.cells.summary.incomplete_steps
    if metric == plan.lead and several and changes.verb(pen, metric) == "flow":
        lines.append(changes.state(pen, metric, TOTAL, overall=True))
    return lines or [changes.state(pen, metric, TOTAL, where=where)]


def _leaders(pen: Pen, plan: Outline) -> list[str]:
    rank = pen.query.rank
    axes = plan.axes if pen.cells.cut or plan.timed else plan.axes[:1]
    if plan.timed and pen.cells.cut:
        # The cut was made over all periods at once.
        peers, kept = (groups((*axes, PERIOD)) for groups in (pen.cells.level, pen.cells.shown))
        return standings.standing(pen, plan.lead, Field(peers, kept), plan.lowest, "none")
    lines = standings.standing(pen, plan.lead, field_of(pen, plan.lead, axes), plan.lowest)
    if len(axes) == 1 and not plan.timed and not plan.lowest:
        lines += standings.concentration(pen, plan.lead, axes[0], rank.count if rank else None)
    return lines


def _risk(pen: Pen, plan: Outline, metric: str) -> list[str]:
    lines = [] if metric in plan.asked else _headline(pen, plan, metric)
    best_is_high = pen.catalog.metrics[metric].worse == "low"
    if not plan.axes:
        return lines + (changes.turning_point(pen, metric, best_is_high) if plan.timed else [])
    field = field_of(pen, metric, plan.axes if plan.timed else plan.axes[:1])
    if metric == plan.lead and pen.cells.cut:
        lines += standings.standing(pen, metric, field_of(pen, metric, plan.axes), plan.lowest, "none")
    # The worst group is named even when a top N leaves it out of the table.
    lines += standings.standing(pen, metric, Field(field.peers, field.peers, field.whole), best_is_high, "none")
    return lines + (
        standings.concentration(pen, metric, plan.axes[0]) if metric == plan.lead and not plan.timed else []
    )


def _date(pen: Pen, plan: Outline) -> str:
    if not plan.timed or not (steps := list(pen.cells.steps)):
        return pen.names.date(plan.lead, TOTAL)
    language = pen.names.language
    first, last = pen.cells.steps[steps[0]], pen.cells.steps[steps[-1]]
    if pen.query.grain is None and len(steps) <= MAX_NAMED:
        return listed([pen.names.key(PERIOD, label) for label in steps], language)
    span = between(first.start, last.end, pen.query.year_start)
    if ".." not in span.label:
        return period_name(span, language)
    return (" à " if language == "fr" else " to ").join(dict.fromkeys(period_name(s, language) for s in (first, last)))


def single_filters(pen: Pen) -> str:
    """The filters, where a sentence can name them all without seeming to be about one group."""
    simple = all(len(item.values) == 1 and not item.exclude for item in pen.query.filters)
    return selection(pen) if simple else ""


def selection(pen: Pen) -> str:
    names, parts = pen.names, []
    for item in pen.query.filters:
        if len(item.values) > MAX_NAMED:
            parts.append(pen.phrase("selection", groups=names.plural(item.dimension)))
        elif item.exclude:
            who = listed([names.key(item.dimension, key) for key in item.values], names.language)
            parts.append(pen.phrase("without", who=who))
        else:
            who = listed([names.entity(item.dimension, key) for key in item.values], names.language)
            parts.append(pen.phrase("for", who=who))
    return "".join(parts)
