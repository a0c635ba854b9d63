"""Clauses that give a place: `Utah ranks fourth`, `lending peaked in 1997`, `followed by Texas`."""

from dataclasses import replace

from iris_wot.reports.claims.claim import WIDE, Claim, Key, Subject, Unverifiable, whole
from iris_wot.reports.claims.frame import Frame, Reading
from iris_wot.reports.claims.phrases import Place
from iris_wot.reports.claims.values import state
from iris_wot.warehouse.catalog import PERIOD


def read_rank(frame: Frame) -> list[Reading]:
    clause = frame.clause
    terms = clause.take("order") or clause.take("lead")
    if len(terms) != 1:
        raise Unverifiable("It gives several places, and does not say whose each is.")
    places: tuple[Place, ...] = terms[0].value if terms[0].kind == "order" else (Place(terms[0].value),)
    if clause.has("among the? order") or (clause.before(terms[0], "a") and not clause.has("timed")):
        raise Unverifiable("`One of the highest` and `a leading` do not say how high.")
    among = _among(frame)
    subject = frame.subject()
    along, across = _along(frame, subject)
    tied, far = clause.take("joint"), clause.take("much")
    clause.take("share", "timed")
    key = subject.key(along)
    if key is None or key.exclude:
        # `the largest holds 5m`: no one is named, so the place picks the group.
        if (
            not clause.find("amount")
            or places[0].number != 1
            or len(places) > 1
            or tied
            or far
            or clause.has("size thing | many group")
        ):
            raise Unverifiable("It gives a place, and does not say whose it is.")
        frame.context.subject = replace(subject, along=along, top=1, end=frame.end(places[0].way))
        return _amounts(frame, [frame.context.subject])
    frame.context.subject = subject
    subjects = [subject.at(along, value) for value in key.values]
    claim = Claim("rank", frame.metric, whole(1), along=along, across=across, among=among)
    if len(places) == 1 and len(subjects) > 1 and not clause.has("not"):
        joint = tied or clause.has("both") or places[0].number > 1
        amounts = [whole(places[0].number) if joint else whole(len(subjects), "<=")] * len(subjects)
        if clause.has("respectively") and not joint and not clause.find("amount"):
            amounts = [whole(place + 1) for place in range(len(subjects))]
    elif len(places) in (1, len(subjects)):
        amounts = [whole(place.number) for place in places] * (len(subjects) // len(places))
    else:
        raise Unverifiable("Its lists do not pair off.")
    ways = [place.way for place in places] * (len(subjects) // len(places))
    claims = [replace(claim, of=s, amount=a, end=frame.end(w)) for s, a, w in zip(subjects, amounts, ways, strict=True)]
    readings = [Reading(each) for each in claims]
    if tied:
        readings.append(Reading(replace(claims[0], kind="ties", amount=whole(1, ">="))))
    if far:
        readings.append(Reading(replace(claims[0], kind="margin", amount=WIDE), firm=False))
    frame.context.ranked = claims[-1]
    return readings + _amounts(frame, subjects)


def read_members(frame: Frame) -> list[Reading]:
    """`A is one of the three largest`, `the podium is A, B and C`."""
    clause = frame.clause
    clause.take("member")
    leaders = clause.take("best")
    if len(leaders) != 1:
        raise Unverifiable("It does not name one set of leaders.")
    (term,) = leaders
    subject = frame.subject()
    along = frame.dimension(term.value.dimension, subject)
    key = subject.key(along)
    if key is None or key.exclude:
        raise Unverifiable("It does not say who is among the leaders.")
    frame.context.subject = subject
    end, count = frame.end(term.value.way), term.value.number
    among = clause.before(term, "(among | in | verb | portion) (the | a)?") and len(key.values) < count
    if len(key.values) != count and not among:
        raise Unverifiable(f"It lists {len(key.values)} of {count} leaders.")
    subjects = [subject.at(along, value) for value in key.values]
    claims = [Claim("rank", frame.metric, whole(count, "<="), one, along=along, end=end) for one in subjects]
    readings = [Reading(claim) for claim in claims]
    if clause.has("not") and clause.take("little"):  # `just misses`
        readings += [Reading(replace(c, amount=whole(count + 1, "<=")), firm=False, aside=True) for c in claims]
    if not among and not clause.has("not"):
        # A full list reads as being in order, though it need not be.
        firm = clause.has("respectively")
        readings += [Reading(replace(c, amount=whole(at + 1, "<=")), firm=firm) for at, c in enumerate(claims)]
    return readings + _amounts(frame, subjects if any(len(t.value) > 1 for t in clause.find("amount")) else [subject])


def read_follower(frame: Frame) -> list[Reading]:
    clause, leader, ranked = frame.clause, frame.context.subject, frame.context.ranked
    clause.take("next", "little")
    subject = frame.subject()
    along = ranked.along if ranked and ranked.along else frame.dimension(None, subject)
    key, ahead = subject.key(along), leader and leader.key(along)
    if not (leader and key and ahead) or key == ahead or key.exclude:
        raise Unverifiable("It does not say who follows whom.")
    subjects = [leader.at(along, ahead.values[-1]), *(subject.at(along, value) for value in key.values)]
    claim = Claim("follows", frame.metric, whole(1), along=along, end=ranked.end if ranked else "high")
    frame.context.subject = subject
    frame.context.ranked = ranked or claim
    pairs = zip(subjects[1:], subjects, strict=False)
    return [Reading(replace(claim, of=one, against=other)) for one, other in pairs] + _amounts(frame, subjects[1:])


def read_places(frame: Frame) -> list[Reading]:
    """`A is two places above B`, `A follows B`."""
    clause = frame.clause
    term, *more = clause.take("places")
    at = clause.terms.index(term)
    subject, rival = frame.subject(clause.terms[:at]), frame.mentions(clause.terms[at:])
    along = frame.dimension(None, subject)
    keys = [side.key(along) if side else None for side in (subject, rival)]
    if more or not rival or not all(key and len(key.values) == 1 and not key.exclude for key in keys):
        raise Unverifiable("It does not say who follows whom.")
    rival = replace(subject, keys=(*subject.without(along).keys, *rival.keys))
    later, earlier = (subject, rival) if term.value > 0 else (rival, subject)
    if frame.context.ranked and frame.context.ranked.end == "low":
        raise Unverifiable("It does not say from which end its places are counted.")
    claim = Claim("follows", frame.metric, whole(abs(term.value)), later, earlier, along=along)
    frame.context.subject, frame.context.rival = subject, rival
    return [Reading(claim)]


def _amounts(frame: Frame, subjects: list[Subject]) -> list[Reading]:
    readings: list[Reading] = []
    for term in frame.clause.take("amount"):
        if frame.clause.before(term, "by | from | between"):
            raise Unverifiable("It gives a margin, and does not say over whom.")
        if frame.clause.before(term, "house own | (among | of | in) the | lead (a | the)") or frame.clause.after(
            term, "group | book | total"
        ):
            raise Unverifiable("It does not say whose number that is.")
        if len(term.value) == 1 and len(subjects) > 1:
            pairs = [(subject, term.value[0]) for subject in subjects]
        elif len(term.value) == len(subjects):
            pairs = list(zip(subjects, term.value, strict=True))
        else:
            raise Unverifiable("Its lists do not pair off.")
        readings += [replace(reading, aside=True) for pair in pairs for reading in state(frame, *pair)]
    return readings


def _among(frame: Frame) -> Key | None:
    """`of A, B and C, ...` and `outside A, ...` narrow the field."""
    clause, entities = frame.clause, frame.clause.find("entity")
    for term in entities if len(entities) > 1 else ():
        rivals = [other for other in entities if other is not term and other.value.dimension == term.value.dimension]
        if rivals and clause.before(term, "except (for | of)?"):
            clause.take("except")
            clause.taken.add(term)
            return Key(term.value.dimension, term.value.values, exclude=True)
        if rivals and len(term.value.values) > 1 and clause.before(term, "among | of | between"):
            clause.taken.add(term)
            return Key(term.value.dimension, term.value.values)
    return None


def _along(frame: Frame, subject: Subject) -> tuple[str, str | None]:
    clause, world = frame.clause, frame.world
    if clause.has("order (size | many | topic | thing)* stranger | stranger (of | with | by)? the? order"):
        raise Unverifiable("The data has no such breakdown.")
    named = {term.value for term in clause.find("group") if term.value}
    if clause.has("timed | (at | reach) it order"):
        named = {PERIOD}
    if len(named) == 1:
        (along,) = named
        if along not in world.vocabulary.dimensions:
            raise Unverifiable("The data has no breakdown over time.")
        if along != PERIOD or not world.axes or clause.has("timed | it order | order size? group"):
            return along, None
    keyed = [name for name in world.axes if subject.key(name)]
    if len(keyed) == 2:
        return keyed[0], keyed[1]
    if not keyed and subject.key(PERIOD) and not named - {PERIOD}:
        return PERIOD, None
    return frame.dimension(None, subject, free=not keyed), None
