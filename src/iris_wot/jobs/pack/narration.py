"""What the rules say in a pack: its key messages, and for each section a report cut to one exhibit."""

from collections.abc import Sequence
from dataclasses import replace

from iris_wot.jobs.pack.agenda import MAX_MESSAGES, Agenda, Item
from iris_wot.jobs.pack.appetite import Standing
from iris_wot.jobs.pack.claims import about_limit, tally
from iris_wot.jobs.pack.items import has_total, leading, worst_moves
from iris_wot.jobs.pack.whole import of_whole
from iris_wot.jobs.report import changes, grades, movements, standings
from iris_wot.jobs.report.claims import about, amount, first_place, in_paragraphs, point, section
from iris_wot.jobs.report.outline import Outline, field_of, outline, pairs_of
from iris_wot.jobs.report.sections import sections
from iris_wot.reports import shapes
from iris_wot.reports.answer import Answer
from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.claims.claim import whole
from iris_wot.reports.draft import DraftSection, Point, Submission
from iris_wot.reports.grades import worst_first
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.terms import Difference


def submission(
    agenda: Agenda, parts: Sequence[Answer], items: Sequence[Item], limits: Sequence[Standing]
) -> Submission:
    body: list[DraftSection] = []
    for item in items:
        answer = parts[item.part]
        body.append(_movement(answer) or _variance(answer) or _exposures(answer) or _section(answer, item, body))
    headlines = _scores(agenda, parts, items) if agenda.overview else _headlines(agenda, parts)
    messages = in_paragraphs(*_on_limits(agenda, limits), *headlines) or body[0].content
    return Submission(title=(Point(text=agenda.title),), executive_summary=messages, sections=tuple(body))


def _on_limits(agenda: Agenda, limits: Sequence[Standing]) -> list[list[Point]]:
    breaches, watched, unknown = (
        [_on_limit(agenda, at, own) for at, own in enumerate(limits) if own.status == status]
        for status in ("breach", "watch", "unknown")
    )
    unsure = unknown or agenda.withheld_limits
    count = [tally(agenda, "known_breaches" if unsure else "breaches"), *[tally(agenda, "limits")] * bool(breaches)]
    worth_counting = len(limits) > 1 or agenda.withheld_limits or (limits and not breaches)
    return [(point(*count) if worth_counting else []) + breaches, watched, unknown]


def _on_limit(agenda: Agenda, at: int, own: Standing) -> Point:
    claims = [about_limit(agenda, own.status, at)]
    if own.status != "unknown":
        level = "floor" if own.unseen and own.limit.top is not None else "value"
        aspects = [level, "limit", *["headroom"] * (own.status == "watch" and bool(own.headroom))]
        claims += [about_limit(agenda, aspect, at) for aspect in aspects]
        claims += [] if own.worst is None else [about_limit(agenda, "worst", at, own.worst)]
    return Point(claims=tuple(claims))


def _headlines(agenda: Agenda, parts: Sequence[Answer]) -> list[list[Point]]:
    """Of the whole book. A pack with no section on that has those of its first sections, which name their filters."""
    answers = [parts[part] for part in dict.fromkeys(item.part for item in agenda.sections)]
    firsts = [(each.part, each.query.metrics[0]) for each in answers if has_total(each, each.query.metrics[0])]
    found: dict[int, list[Point]] = {}
    places = (leading(agenda, parts) or firsts)[:MAX_MESSAGES]
    for part, metric in sorted(places, key=lambda place: not parts[place[0]].catalog.metrics[place[1]].worse):
        found.setdefault(part, []).extend(_headline(parts[part], metric))
    return list(found.values())


def _scores(agenda: Agenda, parts: Sequence[Answer], items: Sequence[Item]) -> list[list[Point]]:
    """An overview's measures, the worst move first. Each stands beside the whole, and the first says where it arose."""
    found: list[list[Point]] = []
    for metric in worst_moves(parts[0]):
        lines, whole = _headline(parts[0], metric), of_whole(agenda, metric)
        if whole and parts[whole.part].cells.value(metric, TOTAL) is not None:
            lines += point(whole)
        cut = [parts[item.part] for item in items if item.metric == metric and not parts[item.part].query.grain]
        if cut and not found and (gap := parts[0].gap(metric, TOTAL, before(TOTAL))):
            pairs, pool = pairs_of(cut[0], metric, cut[0].query.dimensions), cut[0].cells.shown(cut[0].query.dimensions)
            lines += changes.movers(cut[0], metric, pairs, pool, (1 if gap > 0 else -1,))
        found.append(lines)
    return found


def _headline(answer: Answer, metric: str) -> list[Point]:
    """The total and its change."""
    if answer.cells.steps:
        return changes.latest(answer, metric) or changes.level(answer, metric, TOTAL)
    return changes.level(answer, metric, TOTAL, before(TOTAL)) if has_total(answer, metric) else []


def _movement(answer: Answer) -> DraftSection | None:
    """A report's summary, over the one of its charts that shows the most."""
    if (told := movements.told(answer)) is None:
        return None
    chosen = told.sections[-1]
    # The chart has every other cell, so of the rest only what sets a move against the period before is kept.
    more = [line for line in chosen.content if len(line.claims) > 2 and line.claims[-1].of.prior]
    return chosen.model_copy(update={"content": (*told.summary, *in_paragraphs(more))})


def _variance(answer: Answer) -> DraftSection | None:
    """Two totals and their difference by group, as against a budget: who fell short, and who ran ahead."""
    plan, terms = outline(answer), {name: shapes.term_of(answer.catalog, name) for name in answer.query.metrics}
    gaps = [name for name, term in terms.items() if isinstance(term, Difference) and term.of == terms.get(plan.lead)]
    if not gaps or len(plan.axes) != 1 or plan.timed or answer.cells.cut:
        return None
    field = field_of(answer, gaps[0], plan.axes)
    ends = [line for lowest in (True, False) for line in standings.standing(answer, gaps[0], field, lowest, "none")]
    totals = [line for name in plan.asked if name != gaps[0] for line in changes.level(answer, name, TOTAL)]
    return section(answer, None, list(in_paragraphs(ends, totals)), (gaps[0],), plan.axes) if ends else None


def _exposures(answer: Answer) -> DraftSection | None:
    """Of the largest customers or records, what matters is how much of the book they are, and not who beat whom."""
    plan, rank = outline(answer), answer.query.rank
    if not (rank and answer.summary.restricted and len(plan.axes) == 1) or plan.timed or plan.lowest:
        return None
    together = standings.concentration(answer, plan.lead, plan.axes[0], rank.count)
    largest = standings.standing(answer, plan.lead, field_of(answer, plan.lead, plan.axes))
    lines = in_paragraphs(together + largest, *(_headline(answer, name) for name in plan.asked[1:]))
    return section(answer, None, list(lines), (plan.lead,), plan.axes) if together else None


def _grade(answer: Answer, metric: str, plan: Outline) -> str | None:
    """That stage 3 has the most provisions is no more news than that stage 1 has the most loans."""
    if answer.catalog.metrics[metric].additive and not answer.cells.cut:
        return next((name for name in plan.axes if worst_first(answer, name)), None)
    return grades.graded(answer, metric, plan.axes)


def _section(answer: Answer, item: Item, earlier: Sequence[DraftSection]) -> DraftSection:
    plan, rank, on_change = outline(answer), answer.query.rank, item.show == "change"
    if own := item.metric:
        plan = replace(plan, lead=own, asked=(own,), risks=tuple(name for name in plan.risks if name == own))
    written = sections(answer, plan)
    wanted = (each for each in written if (each.chart_prior if on_change else len(each.chart_dimensions) > 1))
    chosen, paragraphs = next(wanted, written[0]), []
    for metric in plan.asked:
        total, lines = _headline(answer, metric), list[Point]()
        if plan.timed and not plan.axes:
            paragraphs.append(total + _trend(answer, metric))
            continue
        if grade := _grade(answer, metric, plan):
            lines += grades.where_worst(answer, metric, grade, plan.axes) if plan.axes[1:] else []
            lines += grades.moves(answer, metric, grade)
        elif plan.axes and chosen.chart_prior:
            lines += _moves(answer, plan, metric)
        elif plan.axes:
            lines += next((each.content for each in (chosen, *written) if each.chart_columns == (metric,)), ())
            ordered = shapes.is_ordered(answer.catalog, plan.axes[0])
            if len(plan.axes) == 1 and not (plan.timed or plan.lowest or ordered) and metric == plan.lead:
                lines += standings.concentration(answer, metric, plan.axes[0], rank.count if rank else None)
        # Sections on one metric share its total, so each opens with what only it has to say.
        paragraphs.append(lines if lines and item.metric else lines + total)
    title = tuple(_direction(answer, plan.lead)) if plan.timed or chosen.chart_prior else ()
    if not title or _grade(answer, plan.lead, plan) or any(_alike(title, each.title) for each in earlier):
        title = chosen.title
    # A committee compares sizes, which bars show better than slices.
    kind = "bar" if chosen.chart_type == "pie" else chosen.chart_type
    content = in_paragraphs(*paragraphs) or chosen.content
    return chosen.model_copy(update={"title": title, "chart_type": kind, "content": content})


def _alike(title: Sequence[Point], other: Sequence[Point]) -> bool:
    """Both give the direction of one metric."""
    said = {(claim.kind, claim.metric) for each in other for claim in each.claims}
    return any((claim.kind, claim.metric) in said for each in title for claim in each.claims)


def _trend(answer: Answer, metric: str) -> list[Point]:
    steps = answer.cells.whole_steps(metric)
    earlier = changes.year_before(answer, steps[-1]) if steps else None
    lines = changes.moved(answer, metric, steps[-1], earlier) if earlier and earlier in steps[:-2] else []
    return lines + changes.turning_point(answer, metric, answer.catalog.metrics[metric].worse == "low")


def _moves(answer: Answer, plan: Outline, metric: str) -> list[Point]:
    pairs = pairs_of(answer, metric, plan.axes[:1])
    lines = changes.movers(answer, metric, pairs, answer.cells.shown(plan.axes[:1]))
    told = {claim.of for line in lines for claim in line.claims}
    return [
        *lines[:1],
        *(line for line in _fastest(answer, metric, pairs) if line.claims[0].of not in told),
        *lines[1:],
    ]


def _fastest(answer: Answer, metric: str, pairs: Sequence[tuple[Cell, Cell]]) -> list[Point]:
    """The largest rise in an amount tends to be that of the largest group, so a committee also asks which grew most."""
    growths = [about(answer, "growth", metric, *pair) for pair in pairs]
    rates = [rate for growth in growths if (rate := amount(answer, growth)) is not None]
    plain = answer.catalog.metrics[metric].additive and not answer.cells.cut and not answer.summary.withholds()
    if not plain or len(rates) < max(2, len(pairs)) or max(rates) <= 0 or rates.count(max(rates)) > 1:
        return []
    (cell, base), growth = pairs[at := rates.index(max(rates))], growths[at]
    rank = replace(first_place(answer, metric, cell, lowest=False), by="growth", against=growth.against)
    return point(rank, growth, *(about(answer, "value", metric, each) for each in (cell, base)))


def _direction(answer: Answer, metric: str) -> list[Point]:
    steps = answer.cells.whole_steps(metric)
    if not has_total(answer, metric) or shapes.is_cumulative(answer.catalog, metric):
        return []
    if answer.cells.steps and (len(steps) < 2 or answer.cells.hides(metric, [PERIOD])):
        return []
    cell, base = (steps[-1], steps[-2]) if steps else (TOTAL, before(TOTAL))
    if not (gap := answer.gap(metric, cell, base)):
        return []
    return point(replace(about(answer, "gap", metric, cell, base), amount=whole(0, ">" if gap > 0 else "<")))
