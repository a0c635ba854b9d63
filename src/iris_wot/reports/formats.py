"""Numbers as a report writes them: rounded half up, in the reader's language.

| value | unit | English | French |
| --- | --- | --- | --- |
| 412_460_000 | money | €412.5m | 412,5 M€ |
| 0.0342 | percent | 3.42% | 3,42 % |
| 0.0342 | share | 3.4% | 3,4 % |
| 0.004 | points | 0.40 percentage points | 0,40 point de pourcentage |
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache

from babel.numbers import get_currency_symbol, get_decimal_symbol, get_group_symbol

from iris_wot.warehouse.catalog import Language
from iris_wot.warehouse.nouns import NBSP as NBSP

MINUS = "−"

#: Wide enough for any value that the warehouse holds, and independent of the thread's own context.
EXACT = Context(prec=120, rounding=ROUND_HALF_UP)
MAX_PLACES = 24

# French has no short form for a million millions that a reader would not mistake, so it counts in milliards.
_SCALES: dict[Language, tuple[tuple[int, str], ...]] = {
    "en": ((12, "tn"), (9, "bn"), (6, "m")),
    "fr": ((9, "Md"), (6, "M")),
}
#: Units whose values are fractions. `gap` is `points`, abbreviated.
_HUNDREDTHS = ("percent", "share", "points", "gap")
_NOT_AVAILABLE = {"en": "not available", "fr": "non disponible"}


@dataclass(frozen=True)
class Formats:
    language: Language
    currency: str

    def short(self, value: Decimal | None, unit: str, extra: int = 0) -> str:
        """For prose and charts, with `extra` digits more than usual."""
        if value is None:
            return _NOT_AVAILABLE[self.language]
        power, places = self._precision(value, unit)
        return self._write(value, unit, power, places + extra)

    def full(self, value: Decimal | None, unit: str, places: int | None = None) -> str:
        """For tables: never abbreviated. `places` lines up a column."""
        if value is None:
            return _NOT_AVAILABLE[self.language]
        scaled = _scaled(value, unit, 0)
        return self._write(value, unit, 0, _visible(scaled, column_places([value], unit) if places is None else places))

    def exact(self, value: Decimal, unit: str) -> str:
        """For the list of figures: money to the cent, and a quotient to four places."""
        return self.full(
            value, "gap" if unit == "points" else unit, 4 if unit in ("percent", "points", "times") else None
        )

    def fixed(self, value: Decimal, unit: str, places: int) -> str:
        """A ratio to exactly so many places, as a credit memo has it: `3.504×`, `15.00 pp`."""
        sign = "×" if unit == "times" else ""
        return self._write(value, {"times": "number", "points": "gap"}.get(unit, unit), 0, places) + sign

    def signed(self, value: Decimal, unit: str) -> str:
        return ("+" if value > 0 else "") + self.short(value, unit)

    def count(self, number: int) -> str:
        return self.short(Decimal(number), "count")

    def apart(self, numbers: Sequence[tuple[Decimal, str]]) -> list[str]:
        """Numbers that stand in one sentence, with the digits that it takes to tell different ones apart."""
        extras = self.digits_apart(numbers)
        return [self.short(value, unit, extra) for (value, unit), extra in zip(numbers, extras, strict=True)]

    def steps(self, numbers: Sequence[tuple[Decimal, str]]) -> list[Decimal]:
        """As `apart`, the place of each one's last digit: 0.001 for `12.5%`."""
        found = []
        for (value, unit), extra in zip(numbers, self.digits_apart(numbers), strict=True):
            power, places = self._precision(value, unit)
            found.append(Decimal(1).scaleb(power - places - extra - 2 * (unit in _HUNDREDTHS)))
        return found

    def to_step(self, value: Decimal, unit: str, step: Decimal) -> str:
        """With its last digit in the place of `step`. Money is abbreviated unless that is a unit or a cent."""
        power = 0 if step <= 1 else self._precision(value, unit)[0]
        return self._write(value, unit, power, max(0, power - step.adjusted() - 2 * (unit in _HUNDREDTHS)))

    def digits_apart(self, numbers: Sequence[tuple[Decimal, str]]) -> list[int]:
        """How many more than usual each one takes."""
        extras = [0] * len(numbers)
        for _ in range(MAX_PLACES):
            shown = [self._shown(value, unit, extra) for (value, unit), extra in zip(numbers, extras, strict=True)]
            alike = [
                place
                for place, (value, unit) in enumerate(numbers)
                if any(
                    _kin(u) == _kin(unit) and v != value and s == shown[place]
                    for (v, u), s in zip(numbers, shown, strict=True)
                )
            ]
            if not alike:
                break
            for place in alike:
                extras[place] += 1
        return extras

    def ticks(self, values: Sequence[Decimal], unit: str) -> list[str]:
        """Round values along one axis, on one scale and with no idle zeros."""
        power, _ = self._precision(max(values, key=abs), unit)
        places = max(_places_of(_scaled(value, unit, power)) for value in values)
        unit = "gap" if unit == "points" else unit
        return [self._write(value, unit, power, places) if value else "0" for value in values]

    def _shown(self, value: Decimal, unit: str, extra: int) -> Decimal:
        power, places = self._precision(value, unit)
        return _round(_scaled(value, unit, power), places + extra).scaleb(power, EXACT)

    def _precision(self, value: Decimal, unit: str) -> tuple[int, int]:
        """The power of ten to count in, and the decimal places."""
        size = abs(_scaled(value, unit, 0))
        if not size or (unit in ("count", "rank") and size == int(size)):
            return 0, 0
        if unit == "money":
            for power, _ in _SCALES[self.language]:
                # What would round up to 1,000 of the scale below belongs to this one.
                if size >= Decimal("999999.5" if power == 6 else f"999.95e{power - 3}"):
                    return power, 2 if _round(size.scaleb(-power, EXACT), 2) < 10 else 1
        if unit in ("money", "number", "count"):
            return 0, 0 if size >= 1000 or size == int(size) else _visible(size, 2)
        places = _visible(size, 2 if _round(size, 2) < (1 if unit == "share" else 10) else 1)
        # Nearly all is not all, and nearly as much is not as much.
        whole = {"percent": 100, "share": 100, "times": 1}.get(unit)
        if size == whole:
            return 0, 0
        while _round(size, places) == whole and places < MAX_PLACES:
            places += 1
        return 0, places

    def _write(self, value: Decimal, unit: str, power: int, places: int) -> str:
        size = _round(abs(_scaled(value, unit, power)), places)
        digits = f"{size:,f}".translate(_separators(self.language))
        sign, french = MINUS if value < 0 else "", self.language == "fr"
        if unit == "money":
            return sign + self._money(digits, dict(_SCALES[self.language]).get(power, ""))
        plural = "s" if size >= 2 else ""
        endings = {
            "percent": f"{NBSP}%" if french else "%",
            "points": f"{NBSP}point{plural} de pourcentage" if french else f"{NBSP}percentage points",
            "gap": f"{NBSP}pt" if french else f"{NBSP}pp",
            "times": f"{NBSP}fois" if french else f"{NBSP}times",
        }
        return sign + digits + endings.get("percent" if unit == "share" else unit, "")

    def _money(self, digits: str, scale: str) -> str:
        symbol = _symbol(self.currency)
        gap = NBSP if symbol.isalpha() else ""
        if self.language == "fr":
            return f"{digits}{NBSP}{scale}{gap if scale else ''}{symbol}"
        return f"{symbol}{gap}{digits}{scale}"


def column_places(values: Sequence[Decimal | None], unit: str) -> int:
    """One number of decimal places for a column: two, unless it holds only whole amounts."""
    whole = all(value == int(value) for value in values if value is not None)
    return 0 if whole and unit not in _HUNDREDTHS else 2


def _kin(unit: str) -> str:
    return "percent" if unit == "share" else unit


def _scaled(value: Decimal, unit: str, power: int) -> Decimal:
    return value.scaleb(2 if unit in _HUNDREDTHS else -power, EXACT)


def _round(value: Decimal, places: int) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-places), context=EXACT)


def _places_of(value: Decimal) -> int:
    return max(0, -int(value.normalize(EXACT).as_tuple().exponent))


def _visible(size: Decimal, places: int) -> int:
    """At least `places`, and enough that a number which is not zero does not look it."""
    while size and not _round(size, places) and places < MAX_PLACES:
        places += 1
    return places


@cache
def _symbol(currency: str) -> str:
    return get_currency_symbol(currency, "en")


@cache
def _separators(language: Language) -> dict[int, str]:
    return {ord(","): get_group_symbol(language), ord("."): get_decimal_symbol(language)}
