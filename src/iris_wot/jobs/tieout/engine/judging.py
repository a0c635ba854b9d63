"""Holding a number against the figure that it names."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from iris_wot.jobs.tieout.basis import Basis
from iris_wot.jobs.tieout.engine.answers import Answers
from iris_wot.jobs.tieout.engine.figures import Figure, Reading, Spot, Unnamed, in_words
from iris_wot.jobs.tieout.engine.naming import Naming
from iris_wot.jobs.tieout.numbers import Status
from iris_wot.language.numbers import BOUNDS, Amount
from iris_wot.reports.claims.claim import Unverifiable, Withheld
from iris_wot.reports.claims.evaluate import unit_fault
from iris_wot.reports.claims.precision import matcher
from iris_wot.reports.claims.reasons import decimal, show

#: Under words that were not all understood, a number this far off is more likely of something else than a slip.
NEAR = Fraction(1, 4)
#: A chart's point may have more digits than a figure is kept to.
_FINEST = {"percent": Decimal("1e-8"), "points": Decimal("1e-8"), "money": Decimal("0.01")}


@dataclass(frozen=True)
class Outcome:
    status: Status = "untied"
    note: str = ""
    reading: str | None = None
    basis: Basis | None = None
    value: Fraction | None = None
    unit: str = ""
    shown: str = ""
    stale: bool = False

    @property
    def written(self) -> str | None:
        return None if self.value is None else f"{decimal(self.value):f}"


class Judge:
    def __init__(self, answers: Answers, naming: Naming) -> None:
        self._answers, self._naming, self._catalog = answers, naming, naming.catalog
        self._scope = naming.lexicon.source.scope

    def first(self, reading: Reading) -> Outcome | None:
        """None where the figure is another, and `rivals` must be fetched to say more."""
        if reading.figure is None or reading.amount is None:
            return Outcome(note=reading.doubt)
        try:
            found = self.held(reading.figure, reading.amount)
        except Unverifiable as why:
            return Outcome(note=str(why))
        fault = unit_fault(_in_unit(reading.amount, found.unit), found.unit, self._catalog.currency)
        if fault and not reading.verbatim:
            return Outcome(note=fault)
        fits = reading.verbatim or _fits(reading, found)
        if fits is None:
            return Outcome(note=f"It is too rounded to confirm. {found.reading} is {found.shown}.")
        return replace(found, status="tied", note=reading.note) if fits else None

    def rivals(self, reading: Reading) -> Iterator[Figure]:
        yield from reading.others
        if earlier := self._earlier(reading):
            yield earlier

    def second(self, reading: Reading) -> Outcome:
        assert reading.figure is not None and reading.amount is not None
        found, doubt, stale = self.held(reading.figure, reading.amount), self._doubt(reading), ""
        for other in reading.others:
            try:
                rival = self.held(other, reading.amount)
            except Withheld:
                doubt = doubt or "It may mean a figure that is withheld."
                continue
            except Unverifiable:
                continue
            if _fits(reading, rival) is not False:
                note = f"{found.reading} is {found.shown}. It would fit this, which it does not name: {rival.reading}."
                return Outcome(note=note)
        with suppress(Unverifiable):
            if (figure := self._earlier(reading)) and _fits(reading, earlier := self.held(figure, reading.amount)):
                stale = f"It is last period's figure: {earlier.reading}."
        assert found.value is not None
        written, size = abs(Fraction(reading.amount.value)), abs(found.value)
        if any(matcher(reading.amount)(size * Fraction(10) ** power) for power in reading.scales):
            doubt = doubt or "It does not give its unit."
        if reading.loosely and not stale and abs(written - size) > size * NEAR and reading.figure.op == "claim":
            doubt = doubt or "It is so far off that it may be of something else."
        turned = "The direction is the other way." * bool(_fits(replace(reading, sign=0), found))
        negated = reading.amount.value < 0 < found.value and _fits(replace(reading, sign=-1), found)
        if negated and reading.figure.spot:  # Accounts show provisions and charges in brackets.
            doubt = doubt or "Only its sign differs, which may be a convention."
        if doubt:
            return Outcome(note=" ".join(filter(None, (f"{found.reading} is {found.shown}.", stale, doubt))))
        return replace(
            found, status="differs", stale=bool(stale), note=" ".join(filter(None, (stale or turned, reading.note)))
        )

    def held(self, figure: Figure, amount: Amount) -> Outcome:
        """The figure's value. Raises `Unverifiable`."""
        basis = self._answers.basis(figure)
        value, words = basis.value(self._answers.measure), in_words(figure, self._catalog, self._answers.when)
        if self._scope and any(figure.spots()):
            words += f" (within {', '.join(name for names in self._scope.values() for name in names)})"
        shown = show(value, figure.unit, self._catalog.currency, amount)
        return Outcome(reading=words, basis=basis, value=value, unit=figure.unit, shown=shown)

    def _earlier(self, reading: Reading) -> Figure | None:
        def back(spot: Spot) -> Spot:
            return replace(spot, days=self._naming.clock.earlier(spot.days, 0, spot.metric))

        with suppress(Unnamed, ValueError, OverflowError):
            return reading.figure.moved(back) if reading.figure and any(reading.figure.spots()) else None
        return None

    def _doubt(self, reading: Reading) -> str:
        naming = self._naming
        for spot in reading.figure.spots() if reading.figure and not reading.doubt else ():
            if spot.days != naming.clock.window and naming.clock.is_partial(spot.days, spot.metric):
                return "The data does not cover all of that period."
            if spot.counted or self._catalog.metrics[spot.metric].derived or (naming.query and naming.query.where):
                return "It may be counted in another way."
            if self._scope and not self._is_in_scope(spot):
                return "It may be of more than your scope."
        return reading.doubt

    def _is_in_scope(self, spot: Spot) -> bool:
        """Whether its words name only what lies within the scope, so that all of it can be seen."""
        nesting = self._naming.lexicon.source.nesting.get(self._catalog.metrics[spot.metric].fact)
        named = {key.dimension for key in spot.who.keys if not key.exclude}
        outer = {each for name in named for each in (nesting.within.get(name, ()) if nesting else ())}
        return self._scope.keys() <= named | outer


def softened(outcome: Outcome) -> Outcome:
    """Where no number of a sentence is its figure, the sentence is more likely misread than wrong throughout."""
    if outcome.status != "differs" or outcome.stale:
        return outcome
    return Outcome(note=f"{outcome.reading} is {outcome.shown}. No number of its sentence fits, so it may be misread.")


def _in_unit(amount: Amount, unit: str) -> Amount:
    """A rate may be written in basis points, and a ratio as a multiple or a percentage."""
    alike = (amount.unit, unit) in (("points", "percent"), ("times", "percent"), ("percent", "times"))
    step = max(amount.step, _FINEST.get(unit, Decimal(0))) if amount.step else amount.step
    return replace(amount, unit=unit if alike else amount.unit, step=step)  # type: ignore[arg-type]


def _fits(reading: Reading, found: Outcome) -> bool | None:
    assert reading.amount is not None and found.value is not None
    value = found.value * reading.sign if reading.sign else abs(found.value)
    amount = _in_unit(reading.amount, found.unit)
    # `Fell by less than 5%` is not true of a rise.
    is_change = reading.figure is not None and reading.figure.op in ("growth", "difference")
    if is_change and amount.relation in ("<", "<=") and value < 0 < amount.value:
        return None
    # A figure is tied at the precision that it is written to, however coarse: `€0.2m`.
    rounds = amount.relation == "=" and abs(value - Fraction(amount.value)) * 2 <= amount.step
    fits = rounds or matcher(amount)(value)
    # Almost any figure is `over 100`.
    return (
        None
        if fits and amount.relation in BOUNDS and abs(value - Fraction(amount.value)) > abs(Fraction(amount.value)) / 2
        else fits
    )
