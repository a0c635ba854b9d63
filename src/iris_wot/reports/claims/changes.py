"""Clauses about movement: `rose by 5% on 1996`, `from 18m in 1996 to 30m in 1997`, `doubled`."""

from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import pairwise

from iris_wot.reports.claims.claim import STEADY, Claim, Subject, Unverifiable, whole
from iris_wot.reports.claims.comparisons import degree, sized_by
from iris_wot.reports.claims.frame import Frame, Reading, during, singles, time
from iris_wot.reports.claims.terms import Term
from iris_wot.reports.claims.values import state
from iris_wot.warehouse.catalog import PERIOD

#: Months differ in length.
_SLACK = timedelta(days=3)
_NEAR = "(the | a | it | noun | metric | topic | thing | facet | of | in | at | on | to | for | total)"


@dataclass
class Move:
    """A clause's terms by their part in the change."""

    sizes: list[Term] = field(default_factory=list)
    amounts: dict[str, Term] = field(default_factory=dict)
    ends: dict[str, Term] = field(default_factory=dict)
    """What stands at the `from` and `to` ends: a period, or an entity."""
    span: Term | None = None


def read_change(frame: Frame) -> list[Reading]:
    clause = frame.clause
    if clause.has("except (in | for)? (period | span)"):
        raise Unverifiable("It does not say between which periods the change is.")
    if clause.has("move .* (periodic group (?! move | topic | metric | facet) | (a | average | by) group $)"):
        raise Unverifiable("It gives a change for each period, which may be an average. Give the periods.")
    if clause.has("move verb* order timed"):
        raise Unverifiable("It ranks a change or a level, and does not say which.")
    way = _way(frame)
    clause.take("multiple", "by_factor")
    if clause.has("with the? group") and not clause.has("amount"):
        return _in_step(frame, way)
    move = _parts(frame)
    subject, start, firm = _ends(frame, move)
    base = Claim("gap", frame.metric, whole(0, ">"), subject, start, over_time=_timed(move))
    if way in ("high", "low", "good", "bad"):
        base = replace(base, sign=1 if frame.end(way) == "high" else -1)
    elif way in ("same", "flat"):
        base = replace(base, amount=whole(0)) if way == "same" else replace(base, kind="growth", amount=STEADY, sign=0)
    elif not move.sizes and len(move.amounts) < 2:
        raise Unverifiable("It speaks of a change, and does not say which way.")
    if clause.has("share"):
        raise Unverifiable("A change in a share cannot be read. State the two shares.")
    if clause.has("average") and not frame.world.binder.is_average(frame.metric):
        raise Unverifiable("An average change cannot be read.")
    readings = _levels(frame, move, base)
    turns = _turns(frame, move)
    if turns and not firm:
        readings = [replace(each, firm=False) for each in readings]
    if clause.take("again"):
        readings.append(_step_before(frame, base))
    if ranks := clause.take("order"):
        readings += _largest(frame, ranks, base)
    for term in move.sizes:
        subjects = singles(subject, len(term.value)) if len(term.value) > 1 else singles(subject)
        amounts = list(term.value) * (len(subjects) // len(term.value))
        for one, amount in zip(subjects, amounts, strict=True):
            if way == "times":
                amount = replace(amount, unit="times")
            claim = sized_by(frame, replace(base, of=one), amount)
            if ((claim.kind == "ratio" or amount.value < 0) and claim.sign == -1) or claim.of != one:
                raise Unverifiable("It gives a fall a sign or a multiple, which can be read either way.")
            unsigned = way == "any" and amount.value >= 0 and claim.kind != "ratio"
            readings.append(Reading(claim, firm=not (unsigned or turns)))
    if not move.sizes and way not in ("any", "by", "times"):
        whole_list = clause.find("quantifier") or not _listed(clause.terms)
        claims = [base] if whole_list else [replace(base, of=one) for one in singles(subject)]
        readings += [Reading(claim, firm=firm and way != "flat") for claim in claims]
        readings += [reading for claim in claims for reading in degree(frame, claim)]
        if not firm:
            readings += [Reading(replace(claim, against=None), firm=False) for claim in claims]
    clause.take("much", "little")
    frame.context.subject = subject
    frame.context.rival = during(subject, start) if start and base.over_time else start
    return readings


def _in_step(frame: Frame, way: str) -> list[Reading]:
    """`rises with duration`: from each value of a numbered dimension to the next."""
    along = frame.clause.find("group")[-1].value
    if along not in frame.world.vocabulary.numbered or way not in ("high", "low") or frame.clause.has("not"):
        raise Unverifiable("Those groups have no order to move along.")
    known, subject = frame.world.vocabulary.numbered[along], frame.subject()
    steps = [subject.at(along, known[number]) for number in sorted(known, key=int)]
    frame.clause.take("quantifier")
    sign = whole(0, ">" if way == "high" else "<")
    return [Reading(Claim("gap", frame.metric, sign, later, earlier)) for earlier, later in pairwise(steps)]


def _step_before(frame: Frame, claim: Claim) -> Reading:
    """`fell again` says that the step before was a fall too, or only that some earlier one was."""
    key = claim.of.key(PERIOD)
    if not key or len(key.values) > 1 or claim.against or frame.clause.has("not | quantifier"):
        raise Unverifiable("It does not say which earlier movement was repeated.")
    return Reading(replace(claim, of=frame.world.cells.before(claim.of)), firm=False, aside=True)


def _way(frame: Frame) -> str:
    ways = {term.value for term in frame.clause.take("move")}
    ways = ways - {"any"} or ways
    if len(ways) != 1:
        raise Unverifiable("It speaks of two movements at once.")
    return str(ways.pop())


def _listed(terms: list[Term]) -> bool:
    return any(
        len(t.value.values if t.kind == "entity" else t.value) > 1 for t in terms if t.kind in ("entity", "period")
    )


def _timed(move: Move) -> bool:
    return not any(term.kind == "entity" for term in move.ends.values())


def _parts(frame: Frame) -> Move:
    clause, move = frame.clause, Move()
    amounts = clause.take("amount")
    for term in amounts:
        later = [other for other in amounts[amounts.index(term) + 1 :][:1] if clause.before(other, "to")]
        paired = clause.before(term, "of") and any(other.value[0].unit == term.value[0].unit for other in later)
        if clause.before(term, "(from | versus) (the | a)?") or paired:
            role = "from"
        elif _is_growth(frame, term):
            move.sizes.append(term)
            continue
        elif clause.before(term, "(to | at | reach) (the | a | verb | order? timed)*") and not clause.has(
            "^ (?! .* verb move) .* move .* verb (at | to) amount"
        ):
            role = "to"
        else:
            move.sizes.append(term)
            continue
        if role in move.amounts or len(term.value) > 1:
            raise Unverifiable("It has several numbers, and does not say what each is.")
        move.amounts[role] = term
    entities = [
        t
        for t in clause.find("entity")
        if clause.before(t, "(from | of | to) (amount (at | for | in | to))? (a | the | thing)*")
    ]
    if len(entities) == 2 and entities[0].value.dimension == entities[1].value.dimension:
        move.ends = dict(zip(("from", "to"), entities, strict=True))
        clause.taken.update(entities)
        return move
    for term in clause.take("period", "span", "before", "later"):
        owner = next((role for role, amount in move.amounts.items() if _dates(frame, amount, term)), None)
        if term.kind == "span" and not owner and not _is_window(frame, term):
            move.span = term
            continue
        marked = term.kind == "before" or clause.before(term, f"(from | versus | since | than | on) {_NEAR}{{0,3}}")
        role = "from" if term.kind == "before" else owner or ("from" if marked and not _on_day(frame, term) else "to")
        if role in move.ends and move.ends[role].value != term.value:
            raise Unverifiable("It names several periods, and does not say how they relate.")
        move.ends[role] = term
    if "from" in move.ends or "from" in move.amounts:
        clause.take("versus", "since", "than")
    return move


def _is_growth(frame: Frame, term: Term) -> bool:
    """In `growth reached 9%` the percentage is the change, unless the metric is a rate."""
    rate = frame.definition.unit == "percent"
    return not rate and term.value[0].unit == "percent" and frame.clause.before(term, "move reach")


def _dates(frame: Frame, amount: Term, period: Term) -> bool:
    terms = frame.clause.terms
    between = terms[terms.index(amount) + 1 : terms.index(period)]
    fits = all(term.kind in ("in", "at", "on", "to", "for", "the", "of", "thing", "facet") for term in between)
    return amount.start < period.start and len(between) <= 3 and fits


def _on_day(frame: Frame, term: Term) -> bool:
    return (
        term.kind == "period" and term.value[0].months == 0 and frame.clause.before(term, "(?<! move) (?<! amount) on")
    )


def _is_window(frame: Frame, term: Term) -> bool:
    """`from January to March` may be the run's own window, and no change between the two."""
    window = frame.world.calendar.window
    return not frame.world.calendar.steps and (term.value[0].start, term.value[1].end) == (window.start, window.end)


def _ends(frame: Frame, move: Move) -> tuple[Subject, Subject | None, bool]:
    """Where it moved to and from, and whether the words leave no doubt of that."""
    clause, calendar, context = frame.clause, frame.world.calendar, frame.context
    subject = frame.subject()
    if not _timed(move):
        start, end = (subject.at(term.value.dimension, *term.value.values) for term in move.ends.values())
        return end, start, True
    stepwise = any(t.kind == "quantifier" and t.value.dimension == PERIOD for t in clause.terms)
    if move.span:
        if move.ends:
            raise Unverifiable("It names several periods, and does not say how they relate.")
        if stepwise:
            steps = frame.time_of(move.span).key(PERIOD)
            return subject.at(PERIOD, *(steps.values[1:] if steps else ())), None, True
        start, end = (frame.when([days]) for days in move.span.value)
        return during(subject, end), start, True
    if stepwise and calendar.steps and "to" not in move.ends:
        first = frame.time_of(move.ends["from"]).keys[0].values[0] if "from" in move.ends else calendar.labels[0]
        return subject.at(PERIOD, *calendar.labels[calendar.labels.index(first) + 1 :]), None, True
    if [term.kind for term in move.ends.values()] == ["period", "later"] and "from" in move.ends:
        context.subject = during(subject, frame.time_of(move.ends["from"]))  # what `a year later` counts from
    if "to" in move.ends and move.ends["to"].kind != "before":
        subject = during(subject, frame.time_of(move.ends["to"]))
    if stepwise and (key := subject.key(PERIOD)) and len(key.values) == 1 and "from" not in move.ends:
        raise Unverifiable("It speaks of a run of movements, and names only one period.")
    dated = not calendar.steps or subject.key(PERIOD) is not None
    if _turns(frame, move):
        # A number pins `then fell 5%` to the next step. Without one, it may be any later fall.
        if clause.opens_with("after") or move.ends or not (move.sizes or move.amounts):
            raise Unverifiable("It does not say when the later movement was.")
        return during(subject, frame.time_of(Term("later"))), None, False
    if not dated:
        subject = during(subject, calendar.at(-1))
    if term := move.ends.get("from"):
        if term.kind == "before":
            return (
                subject,
                None
                if int(term.value) == 0 or (_listed(clause.terms) and calendar.has_grain("year"))
                else calendar.earlier(subject, int(term.value)),
                True,
            )
        return subject, frame.when(term.value) if term.kind == "period" else frame.time_of(term), True
    if (term := move.ends.get("to")) and term.kind == "period":
        _check_start(frame, term)
    rival = context.rival if "to" not in move.ends else None
    if rival and time(rival) != time(subject) and during(rival, subject) == subject:
        return subject, time(rival), True
    if dated:
        if (key := subject.key(PERIOD)) and len(key.values) > 1 and not _listed(clause.terms):
            raise Unverifiable("It does not say from when the change is measured.")
        return subject, None, True
    return subject, calendar.at(0), clause.has("window") or len(calendar.steps) == 2


def _check_start(frame: Frame, term: Term) -> None:
    """A stock's change `in 2026` starts from the last snapshot of the period before, which the run may not have."""
    summary, steps, days = frame.world.cells.summary, frame.world.calendar.steps, term.value[0]
    if not (frame.is_stock and days.months):
        return
    earlier = [summary.closings.get(step.label) for step in steps if step.end <= days.start]
    start = (earlier[-1] if earlier else None) if steps else summary.prior and summary.prior.closing
    if start and not days.start - (days.end - days.start) - _SLACK <= start < days.start:
        raise Unverifiable(f"The data has the change since {start}, and not the change over {days}.")


def _turns(frame: Frame, move: Move) -> bool:
    """`then fell`, with no word of when."""
    undated = "to" not in move.ends and not move.span and _timed(move)
    return undated and frame.clause.opens_with("then", "before", "after")


def _levels(frame: Frame, move: Move, base: Claim) -> list[Reading]:
    readings = []
    for role, term in move.amounts.items():
        subject = base.of
        if role == "from" and not base.over_time and base.against:
            subject = base.against
        elif role == "from":
            subject = during(subject, base.against) if base.against else frame.world.cells.before(subject)
        readings += state(frame, subject, term.value[0])
    return readings


def _largest(frame: Frame, ranks: list[Term], base: Claim) -> list[Reading]:
    """`the largest increase`, or `rose to its peak`."""
    clause, (place, *more) = frame.clause, ranks[0].value
    if more or len(ranks) > 1:
        raise Unverifiable("It gives several places, and does not say whose each is.")
    keyed = [name for name in frame.world.axes if base.of.key(name)]
    if clause.take("timed"):
        if clause.before(ranks[0], "from (the | a | it | period)*"):
            if base.against is None or not clause.has("from (the | a | it)? (period order | order timed in period)"):
                raise Unverifiable("It does not name the period that it moved from.")
            base = replace(base, of=during(base.of, base.against))
        return [
            Reading(Claim("rank", frame.metric, whole(place.number), base.of, along=PERIOD, end=frame.end(place.way)))
        ]
    if not clause.has(
        "order (size | fast | group | metric | topic)* move | move (verb | the | metric | topic | of)* order"
    ):
        raise Unverifiable("It does not say what is ranked.")
    along, across = (keyed[0], next(iter(keyed[1:]), None)) if keyed else (PERIOD, None)
    end = frame.end("high" if (place.way in ("high", "good")) == (base.sign == 1) else "low")
    claim = replace(base, kind="rank", amount=whole(place.number), along=along, across=across, end=end, sign=1)
    if along == PERIOD:
        claim = replace(claim, against=None)
    relative = (
        clause.take("fast")
        or place.way == "good"
        or any(t.kind == "amount" and t.value[0].unit == "percent" for t in clause.terms)
    )
    rate = frame.definition.unit == "percent"
    return [Reading(replace(claim, by="growth" if relative and not rate else "gap"))]
