"""Which table joins which. A join goes to a table whose key is unique, so it never multiplies a row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from iris_wot.warehouse.drafting.interview import Interview
from iris_wot.warehouse.drafting.spellings import plain
from iris_wot.warehouse.drafting.studied import CURRENCY, SUMMED, StudiedColumn, StudiedTable
from iris_wot.warehouse.drafting.words import names, says, subject

_KEYS = ("dimension", "identifier")


@dataclass(frozen=True)
class Link:
    source: str
    target: str
    by: str
    key: str
    """These two are the column in each."""
    dated: bool
    """The date is part of the key."""
    one_to_one: bool
    """Only then can the target's amounts be added over the source's rows."""


def is_budget(table: StudiedTable) -> bool:
    summed = list(table.of(*SUMMED))
    return bool(summed) and (says(table.name, "budget") or all(says(each.heading, "budget") for each in summed))


def rates_among(tables: Sequence[StudiedTable]) -> StudiedTable | None:
    """Alone, a table with a number for each currency is a table like any other."""
    priced = [table for table in tables if not table.rates and any(c.meaning == CURRENCY for c in table.of(*_KEYS))]
    others = [table for table in tables if not table.rates]
    return next((table for table in tables if table.rates and (priced or (others and table.base))), None)


def find_links(tables: Sequence[StudiedTable], interview: Interview) -> list[Link]:
    """Between files alone: a sample of a ClickHouse table cannot show that a key is unique."""
    files = [table for table in tables if table.files[0].digest]
    found: list[Link] = []
    # Where each could be joined to the other, the book is the one that keeps all its rows.
    for source in sorted(files, key=lambda table: not _has_balance(table)):
        for target in files:
            circular = source.name in _reached(target.name, found)
            if target is not source and not circular and not is_budget(target):
                interview.hear(target.answers, target.headings)
                if link := _link(source, target, interview):
                    found.append(link)
    return found


def are_related(one: StudiedTable, other: StudiedTable) -> bool:
    return any(_is_same(a, b) for a in one.of(*_KEYS) for b in other.of(*_KEYS)) or is_budget(one) or bool(one.rates)


def _reached(name: str, links: Sequence[Link]) -> set[str]:
    return {each for link in links if link.source == name for each in (link.target, *_reached(link.target, links))}


def _link(source: StudiedTable, target: StudiedTable, interview: Interview) -> Link | None:
    own = {each.name: each for each in source.of(*_KEYS)}
    for key in _keys(target):
        told = interview.answer(f"join.{key.name}")
        alike = (
            each
            for each in own.values()
            if (plain(told) in (plain(each.heading), each.name) if told else _is_same(each, key))
        )
        if not (by := min(alike, key=lambda each: each.name != key.name, default=None)):
            continue
        one_to_one = _is_one_to_one(source, by, target, key)
        several = len(target.days) > 1 and target.row != "event"
        dated = several or (one_to_one and target.is_dated and target.row != "event" and len(source.days) > 1)
        by_day = all(table.date == table.clock[0] for table in (source, target))
        if dated and not (by_day and source.row != "event" and set(target.days) <= set(source.days)):
            continue
        return Link(source.name, target.name, by.name, key.name, dated, one_to_one)
    return None


def _is_one_to_one(source: StudiedTable, by: StudiedColumn, target: StudiedTable, key: StudiedColumn) -> bool:
    """Whether the target's rows are the source's, so that its amounts need no table of their own."""
    is_own = source.keyed and by.name == source.own and source.row != "event"
    if not (is_own or (by.unique and len(source.files) == 1)):
        return False
    at_one_date = all(each.is_dated and each.row != "event" and len(each.days) == 1 for each in (source, target))
    if at_one_date and source.days != target.days:
        return False
    if is_own and _has_balance(source) and by.meaning != "borrower":
        return True
    # Each payment may happen to be of another loan. The loans that made none still count.
    if by.values and key.values:
        return set(map(plain, key.values)) <= set(map(plain, by.values))
    return by.name == source.own and by.distinct >= key.distinct


def _has_balance(table: StudiedTable) -> bool:
    return any(each.meaning in ("balance", "exposure") for each in table.of("amount"))


def _keys(table: StudiedTable) -> Iterator[StudiedColumn]:
    if table.own:
        if table.keyed and (table.row != "event" or len(table.files) == 1):
            yield table.columns[table.own]
    elif len(table.files) == 1 and len(table.days) == 1:
        yield from (each for each in table.of(*_KEYS) if each.unique and not each.empty)


def _is_same(one: StudiedColumn, other: StudiedColumn) -> bool:
    """By heading, unless their values have nothing in common; or by values that are no mere numbers."""
    ours, theirs = (set(map(plain, each.values)) if each.values else None for each in (one, other))
    subjects = {names(subject(each.heading)).en for each in (one, other)}
    if ours is None or theirs is None:
        kin = says(one.heading, "identifier") == says(other.heading, "identifier")
        return one.name == other.name or (len(subjects) == 1 and subjects != {""} and kin)
    if one.name == other.name or (len(subjects) == 1 and subjects != {""}):
        return bool(ours & theirs) or one.name == other.name
    worded = sum(len(value) > 2 and not value.isdigit() for value in ours & theirs)
    return worded >= max(3, 0.8 * min(len(ours), len(theirs)))
