"""Clauses that set one thing against another: `A trails B by 5m`, `twice as much as B`, `the gap between A and B`."""

from dataclasses import replace

from iris_wot.reports.claims.claim import NARROW, WIDE, Amount, Claim, Key, Kind, Subject, Unverifiable, whole
from iris_wot.reports.claims.frame import Frame, Reading, during, singles, time
from iris_wot.reports.claims.terms import Term, matches
from iris_wot.reports.claims.values import mean_of, state
from iris_wot.warehouse.catalog import PERIOD

_TIMES = "period | span | before | later"


def read_comparison(frame: Frame) -> list[Reading]:
    clause = frame.clause
    words = clause.take("compare", "lead", "as", "regain", "ratio")
    if len({(word.kind, word.value) for word in words if word.kind in ("compare", "lead")}) > 1:
        raise Unverifiable("It compares in two directions at once.")
    clause.take("multiple")
    left, right = _sides(frame, words)
    subject, rival = _parties(frame, left, right, words)
    way = next((word.value for word in words if word.kind in ("compare", "lead")), None)
    if words and clause.after(
        words[0],
        "(size | many | facet | much | only)* by (the | a | of | thing)* (entity | period | quantifier | other | none)",
    ):
        way = {"high": "low", "low": "high", "good": "bad", "bad": "good"}.get(way or "", way)  # the passive
    sign = 1 if way in (None, "same") or frame.end(way) == "high" else -1
    base = Claim("gap", frame.metric, whole(0, ">"), subject, rival, sign=1 if sign > 0 else -1)
    if clause.has("share"):
        clause.take("share")
        base = replace(base, kind="share_gap") if frame.definition.additive else base
    if way == "same" or (way is None and not clause.has("not") and clause.has("as")):
        base = replace(base, amount=whole(0))
    elif way is None:
        base = replace(base, amount=whole(0, ">="))
    readings, sized = [], False
    for term in clause.take("amount"):
        if len(term.value) > 1:
            raise Unverifiable("Its lists do not pair off.")
        amount = term.value[0]
        if owner := _owner(frame, term, right, words):
            own = state(frame, subject if owner == "subject" else rival, amount)
            readings += [replace(reading, aside=True) for reading in own]
        elif sized or way == "same":
            raise Unverifiable("It has several numbers, and does not say what each is.")
        else:
            readings += _each_pair(frame, sized_by(frame, base, amount, multiple=way is None))
            sized = True
    for score in clause.take("score"):
        for side, term in zip((subject, rival), score.value, strict=True):
            readings += state(frame, side, term.value[0])
    if not sized:
        readings += _each_pair(frame, base) + degree(frame, base)
    if not clause.has("not") and any(word.value == "level" for word in words):  # `back to` is not far past it
        readings.append(Reading(replace(base, kind="growth", amount=NARROW, sign=0), firm=False))
    clause.take("much", "little")
    frame.context.subject, frame.context.rival = subject, rival
    return readings


def read_tie(frame: Frame) -> list[Reading]:
    """`A and B are level, at 138 each`."""
    frame.clause.take("tie")
    subject = frame.context.subject = frame.subject()
    first, *others = singles(subject)
    if not others:
        raise Unverifiable("It does not say what it compares with.")
    readings = [Reading(Claim("gap", frame.metric, whole(0), first, other)) for other in others]
    for amount in (amount for term in frame.clause.take("amount") for amount in term.value):
        readings += [replace(reading, aside=True) for reading in state(frame, first, amount)]
    return readings


def read_gap(frame: Frame) -> list[Reading]:
    """A difference with no direction."""
    clause = frame.clause
    clause.take("gap")
    ends, entities = clause.find("order"), clause.find("entity")
    if ends:
        ways = [place.way for term in clause.take("order") for place in term.value if place.number == 1]
        subject = frame.subject()
        groups = clause.find("group")
        along = frame.dimension(groups[0].value if groups else None, subject, free=True)
        pair = [replace(subject, along=along, top=1, end=frame.end(way)) for way in ways]
    elif len(entities) == 2 and entities[0].value.dimension == entities[1].value.dimension:
        clause.taken.update(entities)
        subject = frame.subject()
        pair = [subject.at(term.value.dimension, *term.value.values) for term in entities]
    elif spans := clause.take("span"):
        subject = frame.subject()
        pair = [during(subject, frame.when([days])) for days in spans[0].value]
    elif frame.context.subject and frame.context.rival and not clause.has("entity | period"):
        pair = [frame.context.subject, frame.context.rival]
    else:
        pair = singles(frame.subject(), 2)
    terms = clause.take("amount")
    if len(pair) != 2 or len(terms) != 1 or len(terms[0].value) != 1:
        raise Unverifiable("It does not give one gap between two things.")
    amount = terms[0].value[0]
    if amount.unit in ("percent", "times") and frame.definition.unit != "percent":
        raise Unverifiable("A relative gap needs to say which of the two is its base.")
    clause.take("share")
    claim = sized_by(frame, Claim("gap", frame.metric, amount, pair[0], pair[1], sign=0), amount)
    return [Reading(replace(claim, kind="gap") if claim.kind == "growth" else claim)]


def sized_by(frame: Frame, claim: Claim, amount: Amount, multiple: bool = False) -> Claim:
    """The unit of an amount says which kind of difference it is."""
    if amount.unit == "times" or multiple:
        if amount.unit not in ("times", "percent", "plain") or (
            amount.unit == "plain" and not frame.clause.has("ratio")
        ):
            raise Unverifiable("It does not say which way the difference goes.")
        ratio = replace(claim, kind="ratio", amount=replace(amount, unit="times"), sign=1)
        return ratio if claim.sign == 1 or claim.against is None else replace(ratio, of=claim.against, against=claim.of)
    rate = frame.definition.unit == "percent"
    kinds: dict[str, Kind] = {"percent": "growth", "points": "gap" if rate else "share_gap"}
    return replace(claim, kind=kinds.get(amount.unit, "gap"), amount=amount)


def degree(frame: Frame, claim: Claim) -> list[Reading]:
    """With no number, `far` and `slightly` are claims of their own."""
    limits = [WIDE if term.kind == "much" else NARROW for term in frame.clause.take("much", "little")]
    if limits and frame.clause.has("not | quantifier"):
        raise Unverifiable("It does not say how large a difference it means.")
    return [Reading(replace(claim, kind="growth", amount=limit, sign=0), firm=False) for limit in limits]


def _sides(frame: Frame, words: list[Term]) -> tuple[list[Term], list[Term]]:
    clause, terms = frame.clause, frame.clause.terms
    multiples = [t for t in clause.find("amount") if t.value[0].unit == "times"]
    pivots = clause.take("than", "versus") or words or multiples
    at = terms.index(pivots[-1] if pivots[0].kind in ("than", "versus", "as") else pivots[0])
    stop = next((i for i in range(at, len(terms)) if terms[i].kind == "comma"), len(terms))
    return terms[:at] + terms[stop:], terms[at:stop]


def _parties(frame: Frame, left: list[Term], right: list[Term], words: list[Term]) -> tuple[Subject, Subject]:
    clause, context = frame.clause, frame.context
    grouped = matches(right, "entity | best | other | quantifier | average | total | house | all | any | order")
    grouped = grouped and any(
        t.kind != "entity" or t.value.dimension in frame.world.axes for t in right if t.kind in _WHO
    )
    times = [term for term in right if term.kind in ("period", "span", "before", "later")]
    if len(times) == 2 and not matches(left, _TIMES):
        times = [term for term in times if not clause.before(term, "in")][:1] or times[:1]
    elif not matches(left, _TIMES) and (grouped or not matches(right, "than | versus | it | own | noun | the")):
        # A lone period dates the whole comparison, unless it is the very thing compared with.
        times = [t for t in times if (not clause.before(t, "in") and not grouped) or t.kind == "before"]
    own = [*left, *(term for term in right if term.kind in ("period", "span") and term not in times)]
    subject = mean_of(frame, frame.subject(own), left)
    if matches(left, "^ the order") and not (subject.keys or subject.along) and matches(right, "the order"):
        subject = _extreme_named(frame, subject, left)  # `the best year had twice as many as the worst`
    if (
        grouped
        and not matches(right, "than | versus")
        and matches(right, "^ compare (size | many)? (at | in | for) entity")
    ):
        raise Unverifiable("It does not say what it compares with.")  # `is higher in A`
    if not grouped and not times:
        if context.rival is None:
            raise Unverifiable("It does not say what it compares with.")
        return subject, context.rival
    undated = frame.world.calendar.steps and not subject.key(PERIOD) and subject.along != PERIOD
    if times and not grouped and undated and not clause.has("never | quantifier"):
        subject = during(subject, frame.world.calendar.at(-1))
    context.subject = subject
    when = frame.mentions(times) if times else time(subject)
    if not grouped:
        frame.mentions(right)
        return subject, during(subject, when or Subject())
    return subject, during(_rival(frame, subject, right), when or Subject())


_WHO = ("entity", "best", "other", "quantifier", "average", "total", "house", "all", "any", "order")


def _rival(frame: Frame, subject: Subject, right: list[Term]) -> Subject:
    clause = frame.clause
    if matches(right, "other | quantifier | any"):
        quantifiers = [term for term in right if term.kind == "quantifier"]
        if any(term.value.tally not in (None, whole(1, ">=")) for term in quantifiers) or clause.has("not"):
            raise Unverifiable("It does not say with which groups it compares.")
        clause.taken.update(term for term in right if term.kind in ("other", "quantifier", "any"))
        named = [t.value.dimension for t in quantifiers] + [t.value for t in right if t.kind == "group"]
        along = frame.dimension(next(iter(named), None), subject)
        if not (key := subject.key(along)):
            raise Unverifiable("It does not say which groups are the others.")
        others = replace(subject, keys=(*subject.without(along).keys, Key(along, key.values, exclude=True)))
        if matches(right, "together | total"):
            return others
        if not quantifiers and not matches(right, "any | all | average | ^ (compare | lead) the other"):
            raise Unverifiable("It does not say whether the others are taken together or one by one.")
        if matches(right, "average"):
            return replace(others, along=along, mean=True)
        low = any(
            t.kind in ("compare", "lead") and t.value != "same" and frame.end(t.value) == "low" for t in clause.terms
        )
        return replace(others, along=along, top=1, end="low" if low else "high")
    named_rival = frame.subject(right, inherit=False)
    named_rival = _extreme_named(frame, named_rival, right, subject)
    if not named_rival.keys and not named_rival.along:
        rate = frame.world.binder.is_average(frame.metric)
        if matches(right, "average") and not rate:
            return Subject(along=frame.dimension(None, subject), mean=True)
        return Subject()
    shared = [key for key in subject.keys if key.dimension != PERIOD and not named_rival.key(key.dimension)]
    if len(shared) == len([key for key in subject.keys if key.dimension != PERIOD]) and not named_rival.along:
        if not shared and not subject.along and not clause.has("quantifier | total | house | average"):
            raise Unverifiable("It does not say what is compared.")
        shared = []
    return replace(named_rival, keys=(*named_rival.keys, *(() if named_rival.along else shared)))


def _extreme_named(frame: Frame, side: Subject, terms: list[Term], beside: Subject | None = None) -> Subject:
    """`the largest`, as one side of a comparison."""
    for term in (term for term in terms if term.kind == "order" and term.value[0].number == 1):
        frame.clause.taken.add(term)
        along = frame.dimension(None, beside or side, free=beside is None)
        side = replace(side, along=along, top=1, end=frame.end(term.value[0].way))
    return side


def _owner(frame: Frame, term: Term, right: list[Term], words: list[Term]) -> str | None:
    """Whose value an amount is. None for the size of the difference."""
    clause = frame.clause
    if (
        term.value[0].unit in ("times", "points")
        or clause.before(term, "entity of")
        or clause.before(term, "by")
        or clause.has("ratio")
    ):
        return None
    if clause.has("(own | it | a) quality? lead") and not clause.before(term, "at | with | own"):
        return None  # `A's lead over B is 5m`
    if term in right and term is not right[0]:
        if clause.before(
            term, "own | the | total | average | at | (entity | period | metric | facet | noun) (of | to)?"
        ):
            return "rival"
        if clause.before(term, "(compare | lead) (size | many)? of") or clause.after(
            term, "(thing | facet)? (than | to)"
        ):
            return None
        raise Unverifiable("It does not say whose number that is.")
    follows = clause.after(term, "(thing | facet | topic | metric | much | entity | of){0,3} (compare | as | lead)")
    if follows and not clause.before(term, "at | with"):
        return None
    if not follows and not clause.before(term, "at | with | to | verb | of | own | topic"):
        raise Unverifiable("It does not say whose number that is.")
    return "subject"


def _each_pair(frame: Frame, claim: Claim) -> list[Reading]:
    """Lists are compared one by one, unless the clause says `combined`."""
    assert claim.against is not None
    if frame.clause.has("quantifier") and frame.clause.find("quantifier"):
        return [Reading(claim)]
    sides = []
    marks = [at for at, term in enumerate(frame.clause.terms) if term.kind == "together"]
    lists = [at for at, term in enumerate(frame.clause.terms) if term.kind == "entity" and len(term.value.values) > 1]
    for side in (claim.of, claim.against):
        joined = side.mean or side.top or (marks and len(lists) <= 1) or len(marks) > 1
        if marks and not joined:
            raise Unverifiable("It does not say which groups are taken together.")
        spread = [key for key in side.keys if len(key.values) > 1 and (key.dimension != PERIOD or _listed(frame))]
        sides.append(singles(side) if spread and not joined else [side])
    return [Reading(replace(claim, of=one, against=other)) for one in sides[0] for other in sides[1]]


def _listed(frame: Frame) -> bool:
    return any(term.kind == "period" and len(term.value) > 1 for term in frame.clause.terms)
