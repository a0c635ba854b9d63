"""Holding a file against the earlier ones of its table, so that a change in how it is written is not read as news."""

from collections.abc import Mapping, Sequence
from datetime import date
from statistics import median

from iris_wot.errors import Invalid
from iris_wot.warehouse.drafting.cells import decimal_mark, number
from iris_wot.warehouse.drafting.fields import Field
from iris_wot.warehouse.drafting.interview import Interview, listed
from iris_wot.warehouse.drafting.studied import StudiedTable
from iris_wot.warehouse.drafting.units import SCALES
from iris_wot.warehouse.drafting.words import is_flag

#: The usual value of a column does not move by so many times from one file to the next, unless its unit does.
_LEAP = {"amount": 300, "percent": 25}
#: With fewer values than this a column has no usual one, unless every loan must have it.
_ENOUGH = 5
_OF_EVERY_LOAN = ("balance", "exposure", "lent", "rate", "ltv")
_SAMPLE = 200
_KEYS = 40


def note_sizes(fields: Sequence[Field], decimal: str | None) -> None:
    """`decimal` is the mark that the importer gave. Where nothing shows it, the load asks before this can."""
    cells = {each: _spread(each, _SAMPLE) for each in fields if each.role in _LEAP}
    shown = (decimal_mark(cell) for own in cells.values() for cell in own if "." in cell or "," in cell)
    marks = decimal or next(filter(None, shown), ".,")
    alone = [each for each in cells if each.role == "amount"]
    for each, own in cells.items():
        sizes, *others = ([abs(found) for cell in own if (found := number(cell, mark))] for mark in marks)
        needed = 1 if each.meaning in _OF_EVERY_LOAN else 2 if [each] == alone else _ENOUGH
        # Cells with a `%` say their own unit.
        plain = not each.found.get("mixed") and not any("%" in cell for cell in own)
        if plain and len(sizes) >= needed and others in ([], [sizes]):
            each.found["usual"] = median(sizes) * float(each.declared.get("times", 1))


def some_keys(key: Field | None) -> tuple[str, ...]:
    """From all over the file, so that some are sure to stand again a month later."""
    return tuple(_spread(key, _KEYS)) if key else ()


def hold_units(fields: Sequence[Field], like: StudiedTable, own: Mapping[str, str], interview: Interview) -> None:
    """`own` are the answers that were given for this very file."""
    leaps = {each: leap for each in fields if (leap := _leap(each))}
    for each, leap in leaps.items():
        stem = "scale" if each.role == "amount" else "percent"
        key = f"{stem}.{each.name}"
        if interview.is_in(key if interview.answer(key) else stem, own):
            continue
        written = each.found["usual"] / float(each.declared.get("times", 1))
        if each.role == "percent":
            choices = {"points": f"{written:g}%", "fraction": f"{written * 100:g}%"}
        else:
            choices = {scale: f"{written * int(scale):,.2f}" for scale in SCALES}
            together = all(other in leaps for other in fields if other.role == "amount" and _is_comparable(other))
            key = stem if together and not any(interview.answer(f"scale.{other.name}") for other in fields) else key
        text = (
            f"{each.heading!r} is about {max(leap, 1 / leap):,.0f} times {'larger' if leap > 1 else 'smaller'} than in "
            f"the earlier files, so it may be written in another unit. What does {written:,.6g} mean in it? "
            f"If it is the earlier files that were misread, answer {key}@{like.name} too."
        )
        interview.block(key, text, choices)
    for each in fields:
        _hold_flag(each)


def hold_book(key: Field, day: date, like: StudiedTable, interview: Interview, *, by_column: bool) -> None:
    """Two branches' files of nearly one day are one book. Taken for two dates, only the later would be shown."""
    nearest = min(like.days, key=lambda other: abs(other - day))
    known = [value for file in like.files if nearest in file.kept_days for value in file.keys]
    if nearest == day or min(len(known), key.distinct) < _ENOUGH or key.tally.holding(known).any():
        return
    text = (
        f"Its {key.heading!r} values seem to be others than those of {nearest}. Is it the whole book at a date of "
        "its own, or more of that one?"
    )
    whole, more = f"The whole book at {day}", f"More rows of the book at {nearest}"
    if not by_column:
        interview.block("as_of", text, {str(day): whole, str(nearest): more})
    if nearest.replace(day=1) == day.replace(day=1) and not interview.answer("closing"):
        interview.block("closing", text, {"day": whole, "month": f"{more}: take both at the month's end"})


def _spread(each: Field, most: int) -> list[str]:
    values = each.tally.values
    return list(filter(None, (values[at].as_py() for at in range(0, len(values), len(values) // most + 1))))


def _is_comparable(each: Field) -> bool:
    return bool(each.like and each.like.usual and each.like.role == each.role and "usual" in each.found)


def _leap(each: Field) -> float | None:
    if not (each.like and _is_comparable(each)):
        return None
    times: float = each.found["usual"] / each.like.usual
    return times if max(times, 1 / times) > _LEAP[each.role] else None


def _hold_flag(each: Field) -> None:
    """Any new word would count as a no."""
    if not (each.like and each.meaning in ("default", "npl") and is_flag(each.like.values or ())):
        return
    if odd := [value for value in each.tally.judged() if not is_flag([value])]:
        raise Invalid(
            f"{each.heading!r} says yes or no in the earlier files, and now holds {listed(odd, 3)}. Write those as yes "
            f"or no, or answer means.{each.name}=none."
        )
