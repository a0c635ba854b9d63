"""Amounts that stand on several rows of one date: a loan's beside each guarantee, or a customer's on each loan."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from iris_wot.warehouse.drafting.days import Days
from iris_wot.warehouse.drafting.fields import Field
from iris_wot.warehouse.drafting.interview import Interview, both
from iris_wot.warehouse.drafting.rows import Shape, is_record
from iris_wot.warehouse.drafting.studied import SUMMED
from iris_wot.warehouse.drafting.survey import Codes, Mask, combined
from iris_wot.warehouse.drafting.tidying import Tidied

_CHOICES = {
    "once": both("Once: leave out its later rows", "Une fois : écarter ses lignes suivantes"),
    "keep": both("On each row: add them all", "À chaque ligne : tout additionner"),
}
_SIZES = ("balance", "exposure", "lent")
_OF_A_ROW = both("Each row's own: add them all", "À chaque ligne : tout additionner")
_OF_AN_OWNER = both("It is repeated: never add it up", "Il est répété : ne jamais l'additionner")
#: Two loans of a customer may have these alike, and a few such pairs raise no doubt.
_OF_ONE_LOAN = ("balance", "lent")
#: So many repeats, with no exception, are no chance.
_ENOUGH = 10


def mark_repeated(fields: Sequence[Field], own: Field | None, shape: Shape, days: Days, interview: Interview) -> None:
    """A customer's total that is repeated on each of their loans would be counted once for each."""
    for owner in fields:
        if owner is own or owner.is_unique or not (owner.role == "identifier" or owner.meaning == "borrower"):
            continue
        _, first, group = np.unique(combined(owner.tally.codes, days), return_index=True, return_inverse=True)
        later = np.flatnonzero((first[group] != np.arange(len(group))) & ~owner.tally.holding([""]))
        earlier, many = first[group[later]], len(later) >= max(_ENOUGH, 0.3 * len(group))
        # Two payments of a day may well be alike, and a loan that stands twice is another doubt.
        if not many and (shape.row == "event" or is_record(owner)):
            continue
        other = own.tally.codes[later] != own.tally.codes[earlier] if own else np.ones(len(later), bool)
        for each in fields:
            codes = each.tally.codes
            if each.role not in SUMMED or each.told or (codes[later] != codes[earlier]).any():
                continue
            times = np.count_nonzero(np.nan_to_num(each.tally.numbers)[codes[later[other]]])
            if not each.like and (many or times >= _ENOUGH) and each.distinct >= max(5, len(first) / 20):
                each.role, each.meaning = "average", ""
                each.why = f"the same on each row of a {owner.heading!r}, so a sum would count it again"
            elif times and each.meaning not in _OF_ONE_LOAN and each.distinct > max(2, min(20, len(first) / 2)):
                text = both(
                    "{} is the same on each row of a {}. Whose is it?",
                    "{} est identique sur chaque ligne d'un même {}. À quoi se rapporte-t-il ?",
                    each.heading,
                    owner.heading,
                )
                interview.doubt(f"role.{each.name}", text, {each.role: _OF_A_ROW, "average": _OF_AN_OWNER}, [each.name])


def unwanted_repeats(
    fields: Sequence[Field], shape: Shape, days: Days, tidied: Tidied, interview: Interview
) -> Mask | None:
    """The rows to leave out, if the importer has said so. Until then, no figure counts them."""
    told = interview.answer("repeats", _CHOICES)
    loans = [each for each in fields if each.role == "identifier" and is_record(each)]
    # The finest: an account that holds several loans repeats for a good reason.
    key = max(loans, key=lambda each: each.distinct, default=None)
    if not key or key.is_unique or told == "keep" or shape.row not in ("record", "snapshot"):
        return None
    if tidied.grids[0].served or "across" in tidied.table:
        return None
    loan = combined(key.tally.codes, days)
    if not (again := _later(loan) & ~key.tally.holding([""])).any():
        return None
    if told:
        interview.assume(f"Rows that repeat a {key.heading!r} at one date are left out, as you said: {again.sum():,}.")
        return again
    copied = [each for each in fields if each.role in SUMMED and _is_copied(each, loan, again)]
    if size := next((each for each in copied if each.meaning in _SIZES), None):
        text = both(
            "Some {} values stand on several rows, with the same {}. How often does such a loan count?",
            "Certaines valeurs de {} figurent sur plusieurs lignes, avec le même {}. Combien de fois compter ce prêt ?",
            key.heading,
            size.heading,
        )
        interview.doubt("repeats", text, _CHOICES, [each.name for each in (key, *copied)])
    return None


def without(tidied: Tidied, rows: Mask) -> Tidied:
    found, earlier = tidied.survey, tidied.table.get("skip_lines", {})
    lines = {}
    for place, grid in enumerate(tidied.grids):
        own = earlier.get(grid.sheet, []) if isinstance(earlier, dict) else earlier
        lines[grid.sheet] = sorted({*own, *found.lines[rows & (found.sheets == place)].tolist()})
    kept = found.only(~rows)
    skipped = {"skip_lines": lines if len(lines) > 1 else lines.popitem()[1], "rows": kept.rows}
    return replace(tidied, survey=kept, table=tidied.table | skipped)


def _later(codes: Codes) -> Mask:
    later = np.ones(len(codes), bool)
    later[np.unique(codes, return_index=True)[1]] = False
    return later


def _is_copied(each: Field, loan: Codes, again: Mask) -> bool:
    """Parts of a loan have amounts of their own, though two may be equal by chance."""
    filled = again & (np.nan_to_num(each.tally.numbers)[each.tally.codes] != 0)
    return bool(filled.any() and _later(combined(loan, each.tally.codes))[filled].mean() >= 0.5)
