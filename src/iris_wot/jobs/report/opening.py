"""The title and the executive summary."""

from iris_wot.jobs.report import changes, grades, movements, standings
from iris_wot.jobs.report.claims import in_paragraphs
from iris_wot.jobs.report.outline import Outline, field_of, leaders_within, pairs_of
from iris_wot.jobs.report.standings import Field
from iris_wot.reports import shapes
from iris_wot.reports.answer import Answer
from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.claims.wording.headings import MAX_NAMED, selection, subject, thresholds
from iris_wot.reports.claims.wording.phrases import phrase
from iris_wot.reports.dates import period_name
from iris_wot.reports.draft import Point
from iris_wot.reports.grades import is_worth_cutting
from iris_wot.reports.highlights import is_matrix
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.nouns import capital, listed
from iris_wot.warehouse.periods import between
from iris_wot.warehouse.terms import Change, Difference


def title(answer: Answer, plan: Outline) -> str:
    names, rank, dimensions = answer.names, answer.query.rank, answer.summary.dimensions
    # A migration's rate goes without saying.
    others = [names.metric(name) for name in plan.asked[1:MAX_NAMED] if not shapes.is_move_rate(answer.catalog, name)]
    about = subject(names, plan.lead, dimensions)
    beside = listed([other.the if names.language == "fr" else other.bare for other in others], names.language)
    ranked = rank and not plan.timed and len(dimensions) == 1 and not answer.cells.hides(plan.lead, dimensions)
    if rank and ranked and 1 < rank.count == len(answer.summary.shown):
        groups = names.plural(dimensions[0])
        about = phrase(
            names.language, f"title_{rank.order}", count=rank.count, groups=groups, m=names.metric(plan.lead)
        )
    elif rank and rank.within and len(free := [name for name in plan.axes if name not in rank.within]) == 1:
        groups, each = names.plural(free[0]), listed([names.dimension(name) for name in rank.within], names.language)
        if rank.count > 1 and len(dimensions) == len(rank.within) + 1:
            about = phrase(
                names.language, f"title_{rank.order}", count=rank.count, groups=groups, m=names.metric(plan.lead)
            )
            about += phrase(names.language, "title_within", groups=each)
    where, date = selection(answer), _date(answer, plan)
    if answer.query.thresholds and len(dimensions) == 1 and not (rank or plan.timed):
        groups, limits = names.plural(dimensions[0]), thresholds(answer, article=True)
        about = phrase(names.language, "title_passing", groups=groups, limits=limits)
    elif answer.query.thresholds and dimensions:
        about += f" ({thresholds(answer, article=False)})"
    beside = beside and phrase(names.language, "beside", metrics=beside)
    return capital(phrase(names.language, "title", subject=about, where=where, beside=beside, date=date))


def summary(answer: Answer, plan: Outline) -> tuple[Point, ...]:
    """The totals and their change; then who leads and how concentrated the result is; then risk."""
    if told := movements.told(answer):
        return told.summary
    totals = [line for metric in plan.asked for line in headline(answer, plan, metric)]
    # With no breakdown, the one section gives the companions.
    companions = [
        name for name in answer.summary.metrics if name not in plan.metrics and answer.cells.value(name, TOTAL)
    ]
    beside = (
        changes.level(answer, companions[0], TOTAL, before(TOTAL))
        if companions and plan.axes and not plan.timed
        else []
    )
    if totals:
        totals, beside = totals + beside, []
    spread: list[Point] = []
    if len(answer.summary.dimensions) == 1 and plan.axes:
        spread += [line for limit in answer.query.thresholds for line in standings.passing(answer, limit, plan.axes[0])]
    if asked := _change_asked(answer, plan):
        spread += asked
    elif gaps := _gaps(answer, plan):
        spread += gaps
    elif plan.axes and plan.lead not in plan.risks:
        spread += _leaders(answer, plan)
    if plan.timed and plan.lead not in plan.risks:
        spread += changes.turning_point(answer, plan.lead, plan.lowest)
    risks = [risk(answer, plan, metric) for metric in plan.risks if not (asked and metric == plan.lead)]
    found = in_paragraphs(totals, spread, *risks, beside)
    said = {claim.metric for line in found for claim in line.claims}
    return (
        in_paragraphs([line for name in plan.asked if name not in said for line in changes.anything(answer, name)])
        + found
    )


def headline(answer: Answer, plan: Outline, metric: str) -> list[Point]:
    """The total and its change. Nothing where the total says nothing, as a share's 100% does."""
    groups = answer.summary.current.groups
    if len(groups) == 1 and not plan.axes and not plan.timed and metric == plan.lead:
        only = Cell(keys=groups[0].keys)
        return changes.level(answer, metric, only, before(only))
    if is_matrix(answer, metric):
        return []
    if not plan.timed:
        return changes.level(answer, metric, TOTAL, before(TOTAL))
    lines = changes.latest(answer, metric)
    # A total over steps of which some are incomplete is left to the data table, which marks them.
    several = answer.query.grain and len(answer.cells.steps) > 1 and not answer.summary.incomplete_steps
    flows = answer.catalog.metrics[metric].additive and not answer.catalog.is_stock(metric)
    if not lines or (metric == plan.lead and several and flows):
        lines += changes.level(answer, metric, TOTAL)
    return lines


def _change_asked(answer: Answer, plan: Outline) -> list[Point]:
    """The largest moves of a change that was asked for, each with the two values that it lies between."""
    term, of = shapes.term_of(answer.catalog, plan.lead), shapes.operand(answer.summary, plan.lead)
    if not (of and isinstance(term, Change) and term.op == "change" and plan.axes) or plan.timed or plan.within:
        return []
    signs = (-1 if plan.lowest else 1,) if answer.cells.cut else (1, -1)
    return changes.movers(answer, of, pairs_of(answer, of, plan.axes), field_of(answer, of, plan.axes).pool, signs)


def _gaps(answer: Answer, plan: Outline) -> list[Point]:
    """Where a figure is asked for beside its budget, the news is who fell short and who went over."""
    terms = {name: shapes.term_of(answer.catalog, name) for name in plan.asked[1:]}
    gap = next((name for name, term in terms.items() if isinstance(term, Difference) and term.of == plan.lead), None)
    if not (gap and plan.axes) or answer.cells.cut:
        return []
    field = field_of(answer, gap, plan.axes)
    return [line for lowest in (True, False) for line in standings.standing(answer, gap, field, lowest, "none")]


def _leaders(answer: Answer, plan: Outline) -> list[Point]:
    rank = answer.query.rank
    if grade := grades.graded(answer, plan.lead, plan.axes):
        if lines := grades.weights(answer, plan.lead, grade, 2):
            return lines
        return grades.where_worst(answer, plan.lead, grade, plan.axes)
    if plan.within and (lines := leaders_within(answer, plan, plan.lead, 2)):
        return lines
    axes = plan.axes if answer.cells.cut or plan.timed or plan.within else plan.axes[:1]
    if plan.timed and answer.cells.cut:
        # The cut was made over all periods at once.
        peers, kept = (groups((*axes, PERIOD)) for groups in (answer.cells.level, answer.cells.shown))
        return standings.standing(answer, plan.lead, Field(peers, kept), plan.lowest, "none")
    lines = standings.standing(answer, plan.lead, field_of(answer, plan.lead, axes), plan.lowest)
    if isinstance(shapes.term_of(answer.catalog, plan.lead), Change | Difference) and not answer.cells.cut:
        # Either end of a change or a variance may be the one that matters.
        return lines + standings.standing(answer, plan.lead, field_of(answer, plan.lead, axes), not plan.lowest, "none")
    if len(axes) == 1 and not plan.timed and not plan.lowest:
        lines += standings.concentration(answer, plan.lead, axes[0], rank.count if rank else None)
    return lines


def risk(answer: Answer, plan: Outline, metric: str) -> list[Point]:
    lines = [] if metric in plan.asked else headline(answer, plan, metric)
    best_is_high = answer.catalog.metrics[metric].worse == "low"
    if not plan.axes:
        lines += changes.since_the_turn(answer, metric) if plan.timed and metric in plan.asked else []
        return lines + (changes.turning_point(answer, metric, best_is_high) if plan.timed else [])
    if not is_worth_cutting(answer, metric):
        return lines
    field = field_of(
        answer, metric, plan.axes if plan.timed or (plan.within and metric == plan.lead) else plan.axes[:1]
    )
    if metric == plan.lead and answer.cells.cut:
        lines += standings.standing(answer, metric, field_of(answer, metric, plan.axes), plan.lowest, "none")
    # The worst group is named even when a top N leaves it out of the table.
    lines += standings.standing(answer, metric, Field(field.peers, field.peers, field.whole), best_is_high, "none")
    return lines + (
        standings.concentration(answer, metric, plan.axes[0]) if metric == plan.lead and not plan.timed else []
    )


def _date(answer: Answer, plan: Outline) -> str:
    if not plan.timed or not (steps := list(answer.cells.steps)):
        return answer.names.date(plan.lead, TOTAL)
    language = answer.names.language
    first, last = answer.cells.steps[steps[0]], answer.cells.steps[steps[-1]]
    if answer.query.grain is None and len(steps) <= MAX_NAMED:
        return listed([answer.names.key(PERIOD, label) for label in steps], language)
    span = between(first.start, last.end, answer.query.year_start)
    if ".." not in span.label:
        return period_name(span, language)
    return (" à " if language == "fr" else " to ").join(dict.fromkeys(period_name(s, language) for s in (first, last)))
