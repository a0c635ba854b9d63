"""What a clause says beyond its predicate: `remains` and `crossed` speak of the period before, `except` of the others.

No such claim is firm, since the words may be meant more loosely. Where one fails, the sentence is unverifiable.
"""

from contextlib import suppress
from dataclasses import replace

from iris_wot.reports.claims.claim import BOUNDS, Claim, Unverifiable, whole
from iris_wot.reports.claims.frame import Frame, Reading
from iris_wot.warehouse.catalog import PERIOD


def implied(frame: Frame, readings: list[Reading]) -> list[Reading]:
    claims = [reading.claim for reading in readings if not reading.aside]
    made = [*(each for claim in claims for each in _exceptions(frame, claim)), *_of_before(frame, claims)]
    made += [each for claim in claims for each in _all_along(frame, claim)]
    return [Reading(claim, firm=False, aside=True) for claim in made]


def _of_before(frame: Frame, claims: list[Claim]) -> list[Claim]:
    clause, made = frame.clause, []
    crossed = clause.has("crossing") and not clause.has("not | none")
    for claim in (claim for claim in claims if not (claim.over_time or claim.each)):
        # `Still` and `keeps` often only concede or hold, so they bind just a place, a comparison or a nil.
        standing = claim.kind in ("rank", "follows", "gap") or (claim.kind == "value" and not claim.amount.value)
        same = clause.has("lasting") or (clause.has("still") and standing)
        if same or (crossed and claim.amount.relation in BOUNDS):
            with suppress(Unverifiable):  # with no earlier period, the words can only be loose
                made.append(replace(_earlier(frame, claim), negated=claim.negated == same))
    return made


def _earlier(frame: Frame, claim: Claim) -> Claim:
    cells, against = frame.world.cells, claim.against
    if claim.along == PERIOD or (against and (against.key(PERIOD), against.prior) != (claim.of.key(PERIOD), False)):
        raise Unverifiable("It compares periods already.")
    earlier = replace(claim, of=cells.before(claim.of), against=against and cells.before(against))
    cells.value(claim.metric, earlier.of)
    return earlier


def _all_along(frame: Frame, claim: Claim) -> list[Claim]:
    """`has led since 2023` is of each period, and not only of their sum."""
    key = claim.of.key(PERIOD)
    several = frame.world.calendar.steps and (key is None or len(key.values) > 1) and claim.along != PERIOD
    standing = claim.kind in ("rank", "follows", "gap") and not (claim.over_time or claim.each or claim.negated)
    if not (several and standing and frame.clause.has("since | throughout | lasting")):
        return []
    return [replace(claim, each=PERIOD, against=claim.against and claim.against.without(PERIOD))]


def _exceptions(frame: Frame, claim: Claim) -> list[Claim]:
    """`everywhere except A` says that A is an exception."""
    key = claim.of.key(claim.each) if claim.each else None
    if not (key and key.exclude and claim.tally in (None, whole(0)) and frame.clause.has("except")):
        return []
    one = replace(claim, each=None, tally=None, negated=claim.negated != (claim.tally is None))
    return [replace(one, of=claim.of.at(key.dimension, value)) for value in key.values]
