"""Whether a model's claims answer for a sentence: all that the sentence names, and nothing that it does not."""

from iris_wot.reports.claims.claim import Amount, Claim, Subject, Unverifiable
from iris_wot.reports.claims.frame import World
from iris_wot.reports.claims.metrics import CUES, Need
from iris_wot.reports.claims.terms import Term, matches
from iris_wot.warehouse.catalog import PERIOD

_DIFFERENCES = ("gap", "share_gap", "growth")
_UNREADABLE = (
    "cause | cite | number | digits | date | year | month | scale | percent | currency | stranger | only | hedge"
)


def amounts_of(terms: list[Term]) -> list[Amount]:
    found: list[Amount] = []
    for term in terms:
        if term.kind in ("amount", "census"):
            found += term.value
        elif term.kind == "quantifier" and term.value.tally:
            found.append(term.value.tally)
    return found


def unaccounted(terms: list[Term], claims: list[Claim], used: set[int], world: World) -> str | None:
    """The first thing left unanswered, in words."""
    if any(claim.metric not in world.cells.summary.metrics for claim in claims):
        return "a metric that was not fetched"
    if used != set(range(len(amounts_of(terms)))):
        return "every number"
    unknown = [term.value for term in terms if term.kind == "unknown"]
    if matches(terms, _UNREADABLE) or any(not (word.isalpha() and word.islower()) for word in unknown):
        return "a name, a number or a cause that the data does not have"
    subjects = [side for claim in claims for side in (claim.of, claim.against) if side]
    tests = {
        "the groups that it names, in their order": _entities(terms, subjects, world),
        "its periods": _periods(terms, claims, subjects, world),
        "its metrics": _metrics(terms, claims, world),
        "its denials": _denials(terms, claims),
        "its directions and places": _directions(terms, claims, subjects, world),
    }
    return next((name for name, passed in tests.items() if not passed), None)


def _entities(terms: list[Term], subjects: list[Subject], world: World) -> bool:
    named = [(t.value.dimension, value) for t in terms if t.kind == "entity" for value in t.value.values]
    claimed = [(key.dimension, value) for s in subjects for key in s.keys for value in key.values]
    fixed = world.vocabulary.fixed
    if any(name not in world.axes and fixed.get(name) != frozenset([value]) for name, value in named):
        return False
    if any(key.exclude for s in subjects for key in s.keys) != matches(terms, "except | other"):
        return False
    return all(
        [*dict.fromkeys(p for p in named if p[0] == axis)] == [*dict.fromkeys(p for p in claimed if p[0] == axis)]
        for axis in world.axes
    )


def _periods(terms: list[Term], claims: list[Claim], subjects: list[Subject], world: World) -> bool:
    stock = world.cells.catalog.is_stock(claims[0].metric)
    days = [each for term in terms if term.kind in ("period", "span") for each in term.value]
    named = set().union(*(_times(world.calendar.resolve(each, stock)) for each in days))
    claimed = set().union(*map(_times, subjects))
    # Only the base of a change, or the inside of a range, may go unnamed.
    bases = set().union(*(_times(c.against) for c in claims if c.against and c.kind in (*_DIFFERENCES, "ratio")))
    return named <= claimed and (matches(terms, "span") or claimed - {False} <= named | bases)


def _times(subject: Subject) -> set[str | bool]:
    key = subject.key(PERIOD)
    return set(key.values) if key else {subject.prior}


def _metrics(terms: list[Term], claims: list[Claim], world: World) -> bool:
    claimed, binder = {claim.metric for claim in claims}, world.binder
    cues = [term for term in terms if term.kind in CUES]
    for term in cues:
        if term.kind == "metric" and term.value.label and not term.value.metrics & claimed:
            return False
        if term.kind == "topic" and not any(term.value in binder.profiles[name].wide for name in claimed):
            return False
    for metric in claimed:
        unit = world.cells.catalog.metrics[metric].unit
        try:
            fitting = binder.bind(terms if len(claimed) == 1 else [], Need(unit=unit if len(claimed) > 1 else None))
        except Unverifiable:
            fitting = []
        if metric not in fitting and not any(t.kind == "metric" and metric in t.value.metrics for t in cues):
            return False
    return True


def _denials(terms: list[Term], claims: list[Claim]) -> bool:
    return matches(terms, "not | none | zero") == any(claim.negated for claim in claims)


def _directions(terms: list[Term], claims: list[Claim], subjects: list[Subject], world: World) -> bool:
    def end(way: str) -> str:
        bad_is_high = world.cells.catalog.metrics[claims[0].metric].worse == "high"
        return way if way not in ("good", "bad") else "high" if (way == "bad") == bad_is_high else "low"

    ways = {end(t.value) for t in terms if t.kind in ("move", "compare", "lead") and t.value not in ("any", "by")}
    signs = {"high" if claim.sign > 0 else "low" for claim in claims if claim.kind in _DIFFERENCES}
    firsts = {claim.end for claim in claims if claim.kind == "rank"}
    places = {(end(place.way), place.number) for term in terms if term.kind == "order" for place in term.value}
    ranked = {(claim.end, int(claim.amount.value)) for claim in claims if claim.kind == "rank"}
    tops = {(end(term.value.way), term.value.number) for term in terms if term.kind == "best"}
    pooled = {(subject.end, subject.top) for subject in subjects if subject.top}
    quantified = matches(terms, "quantifier") == any(claim.each or claim.kind == "count" for claim in claims)
    averaged = matches(terms, "average") or not any(subject.mean for subject in subjects)
    leads = {end(term.value) for term in terms if term.kind == "lead"} & firsts
    agrees = not ways or (ways - leads <= signs <= ways)
    return agrees and places <= ranked | pooled and tops <= pooled <= tops | places and quantified and averaged
