"""The words that act on a whole clause: `not`, `every`, `no`, `three of the eight`, `only`."""

from dataclasses import replace
from decimal import Decimal

from iris_wot.reports.claims.claim import BOUNDS, Amount, Claim, Subject, Unverifiable, whole
from iris_wot.reports.claims.frame import Frame, Reading, singles
from iris_wot.warehouse.catalog import PERIOD

_ANY, _NONE = whole(1, ">="), whole(0)
_NOT_ALL = replace(whole(1, "<"), unit="percent")


def settle(frame: Frame, readings: list[Reading]) -> None:
    """Takes the words that the claims have answered for by their form."""
    clause, ratio = frame.clause, frame.world.binder.is_average(frame.metric)
    subjects = [frame.context.subject, *(side for each in readings for side in (each.claim.of, each.claim.against))]
    if clause.has("average") and not ratio and not any(subject and subject.mean for subject in subjects):
        raise Unverifiable("It does not say what the average is taken over.")
    # Beside a bound, `regional rates` may be each, some or the whole.
    some_group = any(term.value != PERIOD or clause.before(term, "a") for term in clause.find("group"))
    some_group = some_group or (ratio and clause.has("^ (metric | topic facet) verb") and bool(frame.world.axes))
    for claim in (
        each.claim for each in readings if some_group and not clause.has("together | total | sums | quantifier")
    ):
        if claim.amount.relation in BOUNDS and claim.kind == "value" and not (claim.of.keys or claim.of.along):
            raise Unverifiable("It does not say which of the groups it means.")
    several = any(s and (s.along or any(len(key.values) > 1 for key in s.keys)) for s in subjects)
    if several or ratio or clause.has("quantifier"):
        clause.take("each")
    if any(each.claim.amount.step or each.claim.amount.loose or each.claim.kind == "rank" for each in readings):
        clause.take("quality", "much", "little")  # The number says how high is high.


def negate(frame: Frame, readings: list[Reading]) -> list[Reading]:
    clause = frame.clause
    negations = clause.take("not") or (clause.take("none") if clause.has("amount | compare | move") else [])
    if not negations:
        return readings
    asides, denied = [each for each in readings if each.aside], [each for each in readings if not each.aside]
    exact = any(each.claim.amount.step and each.claim.amount.relation not in BOUNDS for each in denied)
    if len(negations) > 1 or exact or len({each.claim.kind for each in denied}) > 1:
        raise Unverifiable("It denies something, and what is true instead cannot be told.")
    tallies = [term.value.tally for term in clause.find("quantifier")]
    if tallies == [None] and clause.has("not .* quantifier") and not clause.has("never | or_total"):
        return _retally(frame, _NOT_ALL, readings)
    if clause.has("never") and tallies == [None] and clause.find("quantifier")[0].value.dimension == PERIOD:
        return _retally(frame, _NONE, readings)
    if None in tallies or _NONE in tallies or clause.has("both | all | only"):
        raise Unverifiable("It is not clear how far the denial reaches.")
    if tallies == [_ANY]:  # `not ... any` is `none`
        return _retally(frame, _NONE, readings)
    if clause.has("never") and frame.world.calendar.steps and not clause.has("quantifier"):
        if any(each.claim.over_time for each in denied):
            raise Unverifiable("It does not say over which steps there was no such change.")
        return asides + [replace(each, claim=replace(each.claim, each=PERIOD, tally=_NONE)) for each in denied]
    return asides + [replace(each, claim=replace(each.claim, negated=True)) for each in denied]


def _retally(frame: Frame, tally: Amount, readings: list[Reading]) -> list[Reading]:
    (term,) = frame.clause.find("quantifier")
    frame.clause.terms = [
        replace(t, value=replace(t.value, tally=tally)) if t is term else t for t in frame.clause.terms
    ]
    return readings


def quantify(frame: Frame, readings: list[Reading]) -> list[Reading]:
    clause, subject = frame.clause, frame.context.subject or Subject()
    terms = clause.take("quantifier")
    if not terms:
        return _each_leader(frame, readings) + _alone(frame, readings)
    if len(terms) > 1 or any(each.claim.each for each in readings):
        raise Unverifiable("It counts groups in two ways at once.")
    along, tally = frame.dimension(terms[0].value.dimension, subject, free=True), terms[0].value.tally
    clause.take("only")
    made = [each for each in readings if each.aside]
    for reading in (each for each in readings if not each.aside):
        claim, key = reading.claim, reading.claim.of.key(along)
        bounded = claim.amount.relation in BOUNDS
        if key and len(key.values) == 1 and not key.exclude and along != PERIOD:
            raise Unverifiable("It names one group and counts groups too.")
        if claim.kind == "share" and tally and tally.value > 1 and tally.unit == "plain" and not clause.has("each"):
            # `two regions make up 58%` is of the two largest, together.
            pooled = replace(claim, of=replace(claim.of, along=along, top=int(tally.value)))
            sure = not bounded or clause.has("together | portion | amount .* (in | on) (only)? quantifier")
            if sure:
                made.append(replace(reading, claim=pooled))
                continue
        made.append(replace(reading, claim=replace(claim, each=along, tally=tally)))
    if clause.take("or_total") and not any(each.claim.amount.relation == "=" for each in readings):
        # `in all regions` may be each of them, or the whole.
        made = [replace(each, firm=False) for each in (*made, *(() if clause.has("between") else readings))]
    frame.context.subject = Subject(along=along, top=0)  # Nothing after it may lean on so vague a subject.
    return made


def census(frame: Frame, subject: Subject, readings: list[Reading]) -> list[Reading]:
    """`the six years` says that there are six."""
    clause, made = frame.clause, []
    for term in clause.take("census"):
        nouns = [other for other in clause.terms if other.kind in ("group", "quantifier")]
        if not nouns:
            raise Unverifiable("It does not say what it counts.")
        noun = min(nouns, key=lambda other: abs(other.start - term.start))
        along = frame.dimension(noun.value if noun.kind == "group" else noun.value.dimension, subject, free=True)
        sides = [subject, *(each.claim.against for each in readings if each.claim.against)]
        keys = [key for side in sides if (key := side.key(along)) and key.exclude == clause.before(term, "other")]
        within = Subject(tuple(key for key in keys if key.exclude or len(key.values) > 1)[:1], subject.prior)
        amount = term.value[0]
        if along == PERIOD and any(each.claim.over_time for each in readings):
            # A change `over the two years` runs across two periods, or three.
            within, amount = Subject(), replace(amount, value=amount.value + Decimal("0.5"))
        made.append(Reading(Claim("count", frame.metric, amount, within, along=along), aside=True))
    return made


def _each_leader(frame: Frame, readings: list[Reading]) -> list[Reading]:
    """`the top three all exceed 5m` is of each, and `hold half of all loans` of the three together."""
    one_by_one = frame.clause.has("best [^ amount]* (?<! of) (all | both) | (all | both) of? the best")
    if not one_by_one or frame.clause.has("together | sums"):
        return readings
    return [replace(r, claim=replace(r.claim, each=r.claim.of.along)) if r.claim.of.top else r for r in readings]


def _alone(frame: Frame, readings: list[Reading]) -> list[Reading]:
    """`only A exceeds 5m` also says that no other does."""
    clause, claim = frame.clause, readings[0].claim
    exact = claim.amount.step and claim.amount.relation not in BOUNDS
    named = any(key.dimension != PERIOD for key in claim.of.keys) and len(readings) == 1 and claim.kind == "value"
    if not clause.take("only") or (exact and not (named and len(singles(claim.of)) == 1)):
        return []
    if claim.of.top and claim.kind == "share":
        return []
    if claim.kind == "rank":
        return [Reading(replace(claim, kind="ties", amount=_NONE, negated=False))]
    if clause.has("(entity | best | group) only") and claim.kind in ("value", "share") and clause.has("portion | best"):
        return []  # `A alone makes up half`
    along = frame.dimension(None, claim.of)
    count = whole(len({each.claim.of for each in readings}))
    of = claim.of.without(along)
    if along == PERIOD and claim.over_time:
        of = of.at(PERIOD, *frame.world.calendar.labels[1:])
    return [Reading(replace(claim, of=of, each=along, tally=count), firm=not clause.has("(entity | group) only"))]
