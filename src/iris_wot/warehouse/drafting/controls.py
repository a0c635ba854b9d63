"""Holding a file against the totals that its sender knows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

import numpy as np

from iris_wot.errors import Invalid
from iris_wot.warehouse.catalog import Text
from iris_wot.warehouse.drafting.days import Days
from iris_wot.warehouse.drafting.fields import Field
from iris_wot.warehouse.drafting.interview import Interview, both
from iris_wot.warehouse.drafting.lending import Lending
from iris_wot.warehouse.drafting.studied import CURRENCY, SUMMED
from iris_wot.warehouse.drafting.survey import Mask
from iris_wot.warehouse.files import numbers

_NONE = "none"


def controlled(fields: Sequence[Field], days: Days, lending: Lending, interview: Interview) -> Iterator[Text]:
    """A control total is that of the whole file or of its last date, in the file's own scale or in base units."""
    scopes = [np.ones(len(days), bool), *([days == days.max()] if days.min() < days.max() else [])]
    if given := _given("control.rows", interview):
        _hold("control.rows", "number of rows", given, [("", Decimal(int(scope.sum()))) for scope in scopes], interview)
        yield both(
            "The number of rows agrees with the count given by the importer.",
            "Le nombre de lignes concorde avec celui donné à l'import.",
        )
    summed = [each for each in fields if each.role in SUMMED]
    main = min(summed, key=lambda each: (each.meaning != "balance", each.role != "amount"), default=None)
    for each in summed:
        for key in (f"control.{each.name}", *["control"] * (each is main)):
            if given := _given(key, interview):
                parts = _parts(each, fields, lending, interview).items()
                sums = [(part, _sum(each, scope & rows, interview)) for scope in scopes[::-1] for part, rows in parts]
                scaled = [(part, total * each.declared.get("times", 1)) for part, total in sums]
                part = _hold(key, f"total of {each.heading!r}", given, [*scaled, *sums], interview)
                yield both(
                    "{} agrees with the control total given by the importer" + ", for {} alone" * bool(part) + ".",
                    "{} concorde avec le total de contrôle donné à l'import" + ", pour {} seul" * bool(part) + ".",
                    each.heading,
                    part,
                )


def _parts(amount: Field, fields: Sequence[Field], lending: Lending, interview: Interview) -> dict[str, Mask]:
    """By their labels, the rows that may be added together: those of one currency, and of actual or of budget."""
    parts = {"": np.ones(len(amount.tally.codes), bool)}
    for each in fields:
        if each.role != "dimension" or each.distinct < 2:
            continue
        if each.meaning == CURRENCY:
            converted = (interview.answer("currencies") or "").casefold() == "converted"
            apart = amount.found.get("priced") and not (amount.found.get("currency") or converted)
        elif told := interview.answer(f"apart.{each.name}", ("yes", "no")):
            apart = told == "yes"
        else:
            apart = not each.meaning and (each.says("measure") or len(lending.scenarios(each.values() or ())) > 1)
        if apart:
            spellings = defaultdict(list)
            for value in each.tally.seen:
                spellings[each.declared.get("respell", {}).get(value, value)].append(value)
            own = {value: each.tally.holding(alike) for value, alike in spellings.items()}
            crossed = ((f"{a} {b}".strip(), rows & more) for a, rows in parts.items() for b, more in own.items())
            parts = {name: rows for name, rows in crossed if rows.any()}
    return parts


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


def _hold(
    key: str, what: str, given: tuple[list[Decimal], str], sums: list[tuple[str, Decimal]], interview: Interview
) -> str:
    """Each sum comes with the part of the file that it is of. Gives the part that agrees."""
    readings, text = given
    # A total that is written without cents may have been rounded to the unit.
    slack = Decimal("0.005") if any(mark in text[-3:] for mark in ".,") else Decimal("0.5")
    part, total, control = min(((*a, b) for a in sums for b in readings), key=lambda each: abs(each[1] - each[2]))
    what += f" for {part!r}" * bool(part)
    if abs(total - control) > slack:
        told = (
            f"The {what} is {total:,f}, and your control total is {control:,f}: a difference of {total - control:+,f}."
        )
        told += " Its rows are never all added up, so the total must be of one such part." * bool(part)
        interview.block(key, f"{told} Correct the file or the total.", {_NONE: "Go on without this control total"})
    interview.assume(f"The {what} is {total:,f}, which agrees with your control total.")
    return part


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
