"""Holding a file against the totals that its sender knows."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

import numpy as np

from iris_wot.errors import Invalid
from iris_wot.warehouse.catalog import Text
from iris_wot.warehouse.drafting.days import Days
from iris_wot.warehouse.drafting.fields import Field
from iris_wot.warehouse.drafting.interview import Interview, both
from iris_wot.warehouse.drafting.studied import SUMMED
from iris_wot.warehouse.drafting.survey import Mask
from iris_wot.warehouse.files import numbers

_NONE = "none"


def controlled(fields: Sequence[Field], days: Days, interview: Interview) -> Iterator[Text]:
    """A control total is that of the whole file or of its last date, in the file's own scale or in base units."""
    scopes = [np.ones(len(days), bool), *([days == days.max()] if days.min() < days.max() else [])]
    if given := _given("control.rows", interview):
        _hold("control.rows", "number of rows", given, [Decimal(int(scope.sum())) for scope in scopes], interview)
        yield both(
            "The number of rows agrees with the count given by the importer.",
            "Le nombre de lignes concorde avec celui donné à l'import.",
        )
    summed = [each for each in fields if each.role in SUMMED]
    main = min(summed, key=lambda each: (each.meaning != "balance", each.role != "amount"), default=None)
    for each in summed:
        for key in (f"control.{each.name}", *["control"] * (each is main)):
            if given := _given(key, interview):
                sums = [_sum(each, scope, interview) for scope in reversed(scopes)]
                scaled = [total * each.declared.get("times", 1) for total in sums]
                _hold(key, f"total of {each.heading!r}", given, [*scaled, *sums], interview)
                yield both(
                    "{} agrees with the control total given by the importer.",
                    "{} concorde avec le total de contrôle donné à l'import.",
                    each.heading,
                )


def _given(key: str, interview: Interview) -> tuple[list[Decimal], str] | None:
    """Its readings, and its text."""
    if (text := interview.answer(key)) in (None, _NONE):
        return None
    try:
        readings = list(map(Decimal, numbers.readings(text or "").values()))
    except ValueError:
        readings = []
    if not readings:
        raise Invalid(f"{key} cannot be {(text or '')[:40]!r}. Give a number, such as 1234567.89.")
    return readings, text or ""


def _hold(key: str, what: str, given: tuple[list[Decimal], str], sums: list[Decimal], interview: Interview) -> None:
    readings, text = given
    # A total that is written without cents may have been rounded to the unit.
    slack = Decimal("0.005") if any(mark in text[-3:] for mark in ".,") else Decimal("0.5")
    total, control = min(((a, b) for a in sums for b in readings), key=lambda pair: abs(pair[0] - pair[1]))
    if abs(total - control) > slack:
        told = (
            f"The {what} is {total:,f}, and your control total is {control:,f}: a difference of {total - control:+,f}."
        )
        interview.block(key, f"{told} Correct the file or the total.", {_NONE: "Go on without this control total"})
    interview.assume(f"The {what} is {total:,f}, which agrees with your control total.")


def _sum(each: Field, rows: Mask, interview: Interview) -> Decimal:
    counts = np.bincount(each.tally.codes[rows], minlength=len(each.tally.values)).tolist()
    read = [(_readings(value), count) for value, count in zip(each.tally.values.to_pylist(), counts, strict=True)]
    shown = next((next(iter(options)) for options, _ in read if len(options) == 1), None)
    mark = shown or ("," if interview.answer("decimal") == "comma" else ".")
    return sum((Decimal(options[mark]) * count for options, count in read if mark in options), Decimal(0))


def _readings(cell: str) -> dict[str, str]:
    try:
        return numbers.readings(cell)
    except ValueError:  # the load names its line
        return {}
