"""Clauses that give a value, a share or a bound: `Prague lent 5m`, `A and B hold 3% and 4%`, `from 88 to 659`."""

from dataclasses import replace

from iris_wot.reports.claims.claim import BOUNDS, Amount, Claim, Subject, Unverifiable, whole
from iris_wot.reports.claims.frame import Frame, Reading, during, singles, time
from iris_wot.reports.claims.terms import Term
from iris_wot.warehouse.catalog import PERIOD

_OF_WHOLE = "(amount | share) of (the | it | all | total | metric | topic | thing | facet | book){0,4}"


def read_value(frame: Frame) -> list[Reading]:
    clause = frame.clause
    amounts = clause.take("amount")
    if not amounts:
        return _presence(frame)
    if clause.take("range") and not clause.has("between") and len(amounts) == 2:
        return _extremes(frame, amounts)
    clause.take("member")
    if len(amounts) != 1:
        raise Unverifiable("It has several numbers, and does not say what each is.")
    (term,) = amounts
    if clause.before(term, "between") and len(term.value) == 2:
        return _between(frame, term)
    if clause.has("from amount | by amount"):
        raise Unverifiable("It speaks of a change, and does not say which way.")
    within = _denominator(frame, term)
    if len(term.value) > 1 and (periods := [t for t in clause.find("period") if len(t.value) == len(term.value)]):
        clause.taken.add(periods[0])
        subject = frame.subject()
        subjects = [during(subject, frame.when([days])) for days in periods[0].value]
        frame.context.subject = subject
    else:
        subject = frame.context.subject = mean_of(frame, frame.subject())
        subjects = singles(subject, len(term.value)) if len(term.value) > 1 else [subject]
    readings = []
    for subject, amount in zip(subjects, term.value, strict=True):
        if within and (key := next((k for k in within.keys if subject.key(k.dimension)), None)):
            other = during(subject.at(key.dimension, *key.values), within if key.dimension == PERIOD else subject)
            readings.append(Reading(Claim("ratio", frame.metric, replace(amount, unit="times"), subject, other)))
            continue
        if within and not (subject.keys or subject.along):
            raise Unverifiable("It does not say what is a share of what.")
        if within:
            subject = replace(subject, keys=(*subject.keys, *within.keys))
        readings += state(frame, subject, amount, within and during(within, time(subject)))
    return readings


def state(frame: Frame, subject: Subject, amount: Amount, within: Subject | None = None) -> list[Reading]:
    """That a subject has an amount. A list has it each, or together."""
    clause, metric = frame.clause, frame.definition
    share = amount.unit == "percent" and metric.unit != "percent"
    claim = Claim("share" if share else "value", frame.metric, amount, subject, within)
    if share:
        clause.take("share")
        if not (subject.keys or subject.along or clause.has("quantifier")):
            raise Unverifiable("It does not say whose share that is.")
    elif metric.unit == "percent":
        clause.take("share")
    if clause.has("each thing") and metric.kind != "ratio":
        raise Unverifiable("It speaks of a quotient that the data does not have.")
    # `No region has a quarter` denies a third too.
    nobody = amount.value and any(t.kind == "quantifier" and t.value.tally == whole(0) for t in clause.terms)
    if amount.relation not in BOUNDS and (nobody or (clause.has("reach") and clause.has("not | none | quantifier"))):
        claim = replace(claim, amount=replace(amount, relation=">="))
    if _over_steps(frame, claim):
        # A bound over several periods is on each of them, or on the whole.
        stepwise = Reading(replace(claim, each=PERIOD))
        return (
            [stepwise]
            if clause.has("lasting | periodic")
            else [replace(stepwise, firm=False), Reading(claim, firm=False)]
        )
    if edge := _at_boundary(frame, claim):
        return [edge]
    each = [Reading(replace(claim, of=one)) for one in singles(subject)]
    if subject.mean or clause.has("quantifier"):
        return [Reading(claim)]
    if subject.top and clause.has("each | all (?! thing | topic | metric | of | the)"):
        return [Reading(replace(claim, each=subject.along))]
    if len(each) == 1 or clause.has("together | sums") or (clause.has("span") and not clause.has("each")):
        return [Reading(claim)]
    if clause.has("each | both | not | entity all") or frame.context.ranked:
        return each
    one_period = clause.has("period") and all(len(term.value) == 1 for term in clause.terms if term.kind == "period")
    if one_period and all(len(key.values) == 1 for key in subject.keys if key.dimension != PERIOD):
        return [Reading(claim)]
    if amount.relation in BOUNDS and not (share and clause.has("either | portion")):
        return [replace(reading, firm=False) for reading in (*each, Reading(claim))]
    return [Reading(claim)] if metric.additive else [replace(reading, firm=False) for reading in each]


def _at_boundary(frame: Frame, claim: Claim) -> Reading | None:
    """`ended the year at 5m` is of its last step, though it may be meant of the whole."""
    clause, calendar, key = frame.clause, frame.world.calendar, claim.of.key(PERIOD)
    ends = {term.value for term in clause.find("boundary")}
    stock = frame.is_stock
    if "first" in ends and stock and (not calendar.steps or clause.has("boundary verb the? period")):
        raise Unverifiable("The data has how a period closed, and not how it opened.")
    steps = list(key.values) if key else calendar.labels
    if len(ends) != 1 or len(steps) < 2 or claim.of.along == PERIOD or claim.kind != "value" or (key and key.exclude):
        return None
    return Reading(replace(claim, of=claim.of.at(PERIOD, steps[0 if "first" in ends else -1])), firm=stock)


def _over_steps(frame: Frame, claim: Claim) -> bool:
    clause, key = frame.clause, claim.of.key(PERIOD)
    several = frame.world.calendar.steps and claim.of.along != PERIOD and (key is None or len(key.values) > 1)
    if not several or claim.kind != "value" or clause.has("quantifier | never | together | total | sums | each | both"):
        return False
    if clause.has("periodic") and claim.amount.relation not in BOUNDS:
        raise Unverifiable("It gives a figure for a period, and does not say which, or that it is an average.")
    stock = frame.is_stock
    return claim.amount.relation in BOUNDS or clause.has("lasting") or (stock and clause.has("throughout"))


def mean_of(frame: Frame, subject: Subject, terms: list[Term] | None = None) -> Subject:
    """`on average` of a sum is its mean over the groups. A rate or an average is already its own."""
    terms = frame.clause.terms if terms is None else terms
    if frame.world.binder.is_average(frame.metric):
        return subject
    if not any(term.kind == "average" for term in terms):
        return subject
    groups = [term.value for term in terms if term.kind == "group"]
    lists = [key.dimension for key in subject.keys if len(key.values) > 1]
    along = subject.along or (frame.dimension(groups[0], subject, free=True) if groups else next(iter(lists), None))
    along = along or (None if subject.keys else frame.dimension(None, subject, free=True))
    if along is None or (subject.key(along) and along not in lists):
        raise Unverifiable("It does not say what the average is taken over.")
    return replace(subject, along=along, mean=True)


def _denominator(frame: Frame, term: Term) -> Subject | None:
    """In `20% of Prague's loans`, Prague is the whole."""
    clause = frame.clause
    if term.value[0].unit != "percent" or frame.definition.unit == "percent":
        return None
    at = clause.terms.index(term)
    named = [
        other
        for other in clause.terms[at:]
        if other.kind == "entity" and clause.before(other, f"{_OF_WHOLE} (noun? (in | of | for) the?)?")
    ]
    # A second period is the base too: `1993 was a tenth of 1997`.
    periods = clause.find("period")
    apart = len(periods) == 2 and periods[1].value != (frame.world.calendar.window,)
    if apart and not named and clause.before(periods[1], f"{_OF_WHOLE} | amount the"):
        named = periods[1:]
    return frame.mentions(named)


def _presence(frame: Frame) -> list[Reading]:
    """`no defaults`, `did not record a default`."""
    clause = frame.clause
    subject = frame.context.subject = frame.subject()
    for kind in ("missing", "partial"):
        if clause.take(kind):
            return [Reading(Claim("missing" if kind == "missing" else "partial", frame.metric, whole(1), subject))]
    if not clause.has("topic | thing | metric | facet") or clause.has("quality | share | average"):
        raise Unverifiable("It does not say what is absent.")
    clause.take("any")
    absent = bool(clause.take("none", "zero"))
    claim = Claim("value", frame.metric, whole(0, "=" if absent else ">"), subject)
    return [Reading(replace(claim, of=one)) for one in ([subject] if clause.has("quantifier") else singles(subject))]


def _between(frame: Frame, term: Term) -> list[Reading]:
    clause = frame.clause
    subject = frame.context.subject = frame.subject()
    low, high = sorted(term.value, key=lambda amount: amount.value)
    if clause.has("range") and not clause.has("entity | quantifier"):
        return [_extreme(frame, subject, end, amount) for end, amount in (("low", low), ("high", high))]
    if any(amount.relation not in ("=", "about") for amount in term.value):
        raise Unverifiable("A range has a hedged end.")
    if (clause.has("quantifier") and any(t.value.tally for t in clause.terms if t.kind == "quantifier")) or clause.has(
        "not"
    ):
        raise Unverifiable("A count of groups within a range cannot be read.")
    subjects = [subject] if clause.has("together | sums | quantifier") else singles(subject)
    bounds = (replace(low, relation=">="), replace(high, relation="<="))
    return [reading for one in subjects for bound in bounds for reading in state(frame, one, bound)]


def _extremes(frame: Frame, amounts: list[Term]) -> list[Reading]:
    """`ranges from 88 for gold to 659 for classic`."""
    clause = frame.clause
    first, second = (clause.terms.index(term) for term in amounts)
    if not clause.before(amounts[1], "to") or any(len(term.value) > 1 for term in amounts):
        raise Unverifiable("It has several numbers, and does not say what each is.")
    holders = [frame.mentions(clause.terms[first:second]), frame.mentions(clause.terms[second:])]
    subject = frame.subject()
    if bool(holders[0]) != bool(holders[1]):
        subject, holders = during(subject, holders[0] or holders[1] or subject), [None, None]
        if clause.has("amount .* entity"):
            raise Unverifiable("It names the group at only one end of a range.")
    rising = amounts[0].value[0].value <= amounts[1].value[0].value
    readings = []
    for term, holder, end in zip(amounts, holders, ("low", "high") if rising else ("high", "low"), strict=True):
        readings.append(_extreme(frame, subject, end, term.value[0]))
        if holder:
            readings += state(frame, replace(subject, keys=(*subject.keys, *holder.keys)), term.value[0])
    return readings


def _extreme(frame: Frame, subject: Subject, end: str, amount: Amount) -> Reading:
    groups = frame.clause.find("group")
    along = frame.dimension(groups[0].value if groups else None, subject, free=True)
    if subject.top:
        raise Unverifiable("A range among the leaders cannot be read. Give its ends with their names.")
    one = replace(subject, along=along, top=1, end=frame.end(end))
    return state(frame, one, amount)[0]
