"""Stocks and flows. Values cannot tell them apart, so where rows recur from date to date the user is asked:

month   branch   amount
Nov     Lyon         10      as a stock, Q4 is 12
Dec     Lyon         12      as a flow, Q4 is 22
"""

from collections.abc import Sequence
from datetime import date
from typing import Literal, cast

import numpy as np

from iris_wot.warehouse.drafting.fields import Field
from iris_wot.warehouse.drafting.interview import Interview, listed
from iris_wot.warehouse.drafting.survey import Codes, combined, distinct
from iris_wot.warehouse.drafting.timeline import Timeline
from iris_wot.warehouse.drafting.words import says, subject

Kind = Literal["stock", "flow", "undecided"]

_CHOICES = {
    "stock": "A balance at each date: a period shows its closing value",
    "flow": "What happened in each period: a period shows the sum",
}


def read_kinds(
    fields: Sequence[Field], timeline: Timeline, sampled: bool, interview: Interview
) -> tuple[Kind, dict[Field, Kind]]:
    """The kind of the rows themselves, and that of each column that is summed."""
    summed = [each for each in fields if each.role in ("amount", "count")]
    once = distinct(timeline.days) == 1
    recurring = not once and (sampled or _recurs(fields, timeline))
    everything = interview.answer("kind", _CHOICES)
    kinds: dict[Field, Kind] = {}
    guessed: dict[Kind, list[str]] = {"stock": [], "flow": [], "undecided": []}
    for each in summed:
        told = cast(Kind | None, interview.answer(f"kind.{each.name}", _CHOICES) or everything)
        balance = each.says("stock") and not each.says("change")
        if told or once:
            kinds[each] = told or "stock"
            continue
        if recurring:
            kinds[each] = "stock" if balance else "undecided"
        else:
            kinds[each] = "undecided" if balance and not _is_register(fields, timeline) else "flow"
        guessed[kinds[each]].append(each.heading)
        if kinds[each] == "undecided":
            interview.ask(f"kind.{each.name}", f"Is {each.heading!r} a stock or a flow?", _CHOICES)
    if guessed["flow"]:
        interview.assume(f"Each row stands once, so these add up over time, as flows: {listed(guessed['flow'])}.")
    if guessed["stock"]:
        interview.assume(f"These are stocks by their names, read at a period's last date: {listed(guessed['stock'])}.")
    if guessed["undecided"]:
        interview.assume(
            f"These could be stocks or flows: {listed(guessed['undecided'])}. "
            "Until you say which, they are read one date at a time, and never summed over time."
        )
    flowing = set(kinds.values()) == {"flow"} or everything == "flow"
    return "flow" if flowing or not (once or recurring or everything) else "stock", kinds


def drop_repeated(fields: Sequence[Field], timeline: Timeline) -> None:
    """A customer's total that is repeated on each of their loans would be counted once for each."""
    for owner in (each for each in fields if each.role == "identifier"):
        group = combined(owner.tally.codes, timeline.days)
        groups = distinct(group)
        if len(group) - groups < max(10, 0.3 * len(group)):
            continue
        for each in fields:
            varied = each.role in ("amount", "count") and not each.told and each.distinct >= max(5, groups / 20)
            if varied and distinct(group, each.tally.codes) == groups:
                each.leave_out(f"the same on each row of a {owner.heading!r}, so a sum would count it again")


def _own_identifiers(fields: Sequence[Field], rows: int) -> list[Field]:
    """Those that stand once each. A bare `id` does not count, since it may only number the rows."""
    named = (each for each in fields if each.role == "identifier" and subject(each.heading))
    return [each for each in named if each.distinct == rows and not says(subject(each.heading), "counter")]


def _is_register(fields: Sequence[Field], timeline: Timeline) -> bool:
    """A list of loans or accounts, whose balances add up. Those beside each of an account's payments do not."""
    rows = len(timeline.days)
    holders = [each for each in fields if each.role == "identifier" and says(subject(each.heading), "holding")]
    return bool(holders) and max(each.distinct for each in holders) == rows


def _recurs(fields: Sequence[Field], timeline: Timeline) -> bool:
    ordinals, steps = np.unique(timeline.days, return_inverse=True)
    days = [date.fromordinal(day) for day in ordinals.tolist() if day]
    numbers = {day.day for day in days}
    monthly = len({(day.year, day.month) for day in days}) == len(days)
    regular = monthly and (len(numbers) == 1 or min(numbers) > 25 or max(numbers) < 5)
    named = any(each.says("snapshot") for each in timeline.fields)
    if _own_identifiers(fields, len(steps)) and not named:
        return False
    crowded = len(steps) >= 1.5 * len(days)
    if named or (regular and crowded):
        return True
    even = regular or (len(days) > 4 and np.diff(ordinals).max() <= 2 * np.diff(ordinals).min() + 3)
    groups = combined(np.zeros(len(steps)), *(each.tally.codes for each in fields if each.role == "dimension"))
    keys = [groups, *(each.tally.codes for each in fields if each.role == "identifier")]
    return bool(crowded or even) and any(_is_panel(key, steps) for key in keys)


def _is_panel(key: Codes, steps: Codes) -> bool:
    """Each stands about once at a date, and most stand again at the next."""
    pairs = combined(key, steps)
    early = steps < steps.max()
    return distinct(pairs) >= 0.8 * len(pairs) and bool(np.isin(combined(key, steps + 1)[early], pairs).mean() >= 0.5)
