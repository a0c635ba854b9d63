"""Whether a model's claims answer for a sentence: all that the sentence mentions, and nothing that it does not."""

from iris_wot.language.grammar import Unfit
from iris_wot.reports.claims.claim import Claim, Subject
from iris_wot.reports.claims.mentions import Mentions
from iris_wot.reports.claims.prose.locating import time_of
from iris_wot.reports.claims.prose.said import Time
from iris_wot.reports.claims.prose.world import World
from iris_wot.warehouse.catalog import PERIOD

_DIFFERENCES = ("gap", "share_gap", "growth")


def unaccounted(found: Mentions, claims: list[Claim], used: set[int], world: World) -> str | None:
    """The first thing left unanswered, in words."""
    if any(claim.metric not in world.parts[0].summary.metrics for claim in claims):
        return "a metric that was not fetched"
    if used != set(range(len(found.numbers))):
        return "every number"
    if found.causal or found.capitalised:
        return "a name or a cause that the data does not have"
    subjects = [side for claim in claims for side in (claim.of, claim.against) if side]
    tests = {
        "the groups that it names, in their order": _groups(found, subjects, world),
        "its periods": _periods(found, claims, subjects, world),
        "its metrics": _metrics(found, claims, world),
        "its denials": found.denies
        == any(claim.negated or (claim.tally and not claim.tally.value) for claim in claims),
        "its directions and places": _directions(found, claims, subjects, world),
    }
    return next((name for name, passed in tests.items() if not passed), None)


def _groups(found: Mentions, subjects: list[Subject], world: World) -> bool:
    part = world.parts[0]
    claimed = [(key.dimension, value) for subject in subjects for key in subject.keys for value in key.values]
    if any(
        name not in part.axes and part.filters.get(name) != (frozenset([value]), False) for name, value in found.names
    ):
        return False
    if any(key.exclude for subject in subjects for key in subject.keys) != found.excludes:
        return False
    return all(
        [pair for pair in found.names if pair[0] == axis] == [*dict.fromkeys(p for p in claimed if p[0] == axis)]
        for axis in part.axes
        if axis != PERIOD
    )


def _periods(found: Mentions, claims: list[Claim], subjects: list[Subject], world: World) -> bool:
    stock, calendar = claims[0].metric in world.measures.stocks, world.parts[0].calendar
    try:
        named = {calendar.of(Time("at", world.days(when)), stock) for when in found.dates}
    except Unfit:
        return False
    # Only the base of a change may go unnamed.
    bases = {time_of(claim.against) for claim in claims if claim.against and claim.kind in (*_DIFFERENCES, "ratio")}
    claimed = set(map(time_of, subjects))
    return named <= claimed <= named | bases | {Subject()}


def _metrics(found: Mentions, claims: list[Claim], world: World) -> bool:
    """Each is named, or was asked for."""
    claimed = {claim.metric for claim in claims}
    fetched = found.metrics & {*world.parts[0].summary.metrics}
    return claimed <= found.metrics | {*world.parts[0].query.metrics} and bool(found.metrics) == bool(fetched & claimed)


def _directions(found: Mentions, claims: list[Claim], subjects: list[Subject], world: World) -> bool:
    def ends(ways: frozenset[str]) -> set[bool]:
        return {world.measures.is_up(way, claims[0].metric) for way in ways}  # type: ignore[arg-type]

    signs = {claim.sign > 0 for claim in claims if claim.kind in _DIFFERENCES}
    places = {claim.end == "high" for claim in claims if claim.kind == "rank"}
    places |= {subject.end == "high" for subject in subjects if subject.top}
    return (
        ends(found.ways) <= signs | places
        and ends(found.places) <= places
        and (not found.ways or signs <= ends(found.ways))
    )
