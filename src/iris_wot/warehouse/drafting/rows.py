"""What a row is, and what dates it. Keys and values decide, and headings only where those cannot.

loan   date     balance          loan   date     balance
L1     Jan 31       100          L1     Jan 31       100
L1     Feb 28        90          L2     Feb 28        90
the book twice: it is 90         the book once: it is 190
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import cast

import numpy as np

from iris_wot.errors import Invalid
from iris_wot.warehouse.catalog import Text
from iris_wot.warehouse.drafting.cells import date_readings
from iris_wot.warehouse.drafting.clocks import Clock
from iris_wot.warehouse.drafting.fields import Field
from iris_wot.warehouse.drafting.interview import Interview, both, listed
from iris_wot.warehouse.drafting.studied import ROWS, SUMMED, Row, StudiedTable
from iris_wot.warehouse.drafting.survey import Codes, combined, distinct
from iris_wot.warehouse.drafting.words import says, subject

#: Meanings that only a book at some date has: they change after a loan is granted.
_STANDING = ("balance", "exposure", "provision", "overdue", "written_off", "arrears", "stage", "bucket")
_OF_A_LOAN = ("origination", "maturity")
#: A month's last days, on any of which its books may close.
_CLOSING_FROM = 25
#: In days. A file of new loans goes back no further from the date in its name.
_QUARTER = 92


@dataclass(frozen=True)
class Shape:
    row: Row
    clock: Clock | None = None
    """None where the file is dated as a whole."""
    unsure: bool = False


def read_shape(
    fields: Sequence[Field], clocks: Sequence[Clock], like: StudiedTable | None, sampled: bool, interview: Interview
) -> Shape:
    row = cast(Row | None, interview.answer("row", ROWS))
    told = interview.answer("date", [*(each.first.heading for each in clocks), "none"])
    if like:
        return _as_before(fields, clocks, like)
    rows = len(fields[0].tally.codes)
    fit = [each for each in clocks if each.first.empty <= rows / 4 and not each.first.says("never")]
    fit = [each for each in clocks if each.first.heading == told] if told else fit
    shape = _judged(fields, fit, sampled, forced=bool(told))
    if row == "record":
        shape = Shape(row, shape.clock if shape.clock and len(shape.clock.dates()) == 1 else None)
    elif row == "snapshot" and not told:
        # A loan keeps its origination date from one snapshot to the next.
        dating = (each for each in (shape.clock, *fit) if each and each.first.meaning not in _OF_A_LOAN)
        shape = Shape(row, next(dating, None))
    elif row:
        shape = Shape(row, shape.clock or (next(iter(fit), None) if row != "total" else None))
    if shape.row == "event" and shape.clock and not told:
        _ask_which(shape.clock, fit, interview)
    if not shape.clock or shape.clock.first.is_year:
        _refuse_unread(fields, shape, bool(told or row), interview)
    if not (told or row == "record" or (shape.clock and shape.row != "event")):
        _refuse_undated(fields, interview)
    return shape


def as_book(shape: Shape, fields: Sequence[Field], named: Sequence[date], interview: Interview) -> Shape:
    """Loans dated only by origination are what was granted, or else a book whose balance has an odd heading."""
    clock = shape.clock
    if shape.row != "event" or not clock or clock.first.meaning != "origination":
        return shape
    if interview.answer("row") or interview.answer("date") or interview.answer("kind"):
        return shape
    if len(named) == 1 and (clock.days < named[0].toordinal() - _QUARTER).mean() > 0.5:
        return Shape("record")
    if odd := [each for each in fields if each.role == "amount" and not (each.meaning or each.says("granted"))]:
        text = both(
            "Is {} what each loan had when it was granted, or does it stand at the file's date?",
            "{} est-il le montant de chaque prêt à son octroi, ou à la date du fichier ?",
            odd[0].heading,
        )
        choices = {
            "event": both(
                "When it was granted: a period has the loans granted in it",
                "À l'octroi : une période a les prêts octroyés",
            ),
            "record": both(
                "At the file's date: it is the book at one date", "À la date du fichier : c'est le portefeuille"
            ),
        }
        interview.doubt("row", text, choices, [each.name for each in odd], "over_time")
    return shape


def closing(shape: Shape, interview: Interview) -> Shape:
    """With its snapshots at their months' ends, if the importer has said so."""
    by_month = interview.answer("closing", ("day", "month")) == "month"
    if by_month and shape.clock and shape.row != "event" and not shape.clock.first.is_year:
        return replace(shape, clock=shape.clock.by_month())
    return shape


def own_key(fields: Sequence[Field], shape: Shape, like: StudiedTable | None) -> tuple[Field | None, int]:
    """The identifier that says which record a row is, and the rows that repeat one."""
    rows = len(fields[0].tally.codes)
    within = [shape.clock.days] if shape.clock and shape.row != "event" else []
    keys = [each for each in fields if each.name == like.own] if like else _keys(fields)
    sizes = {each: distinct(each.tally.codes, *within) for each in keys}

    def merit(each: Field) -> tuple[bool, bool, int, bool]:
        # Among snapshots, one that never comes back only numbers the rows.
        comes_back = bool(within) and each.distinct < sizes[each]
        return sizes[each] >= 0.9 * rows, comes_back and each.meaning != "borrower", sizes[each], is_record(each)

    own = max(sizes, key=merit, default=None)
    return (own, rows - sizes[own]) if own and (like or sizes[own] >= 0.9 * rows) else (None, 0)


def mark_steady(fields: Sequence[Field], own: Field | None, shape: Shape) -> None:
    """What a loan keeps from month to month, such as its limit, is no flow of each month."""
    if own and shape.row == "snapshot" and own.distinct < 0.9 * len(own.tally.codes):
        for each in fields:
            if each.role in SUMMED and not each.meaning and each.distinct > 2 and not each.says("payment"):
                each.found["steady"] = distinct(own.tally.codes, each.tally.codes) == own.distinct


def _judged(fields: Sequence[Field], fit: Sequence[Clock], sampled: bool, forced: bool) -> Shape:
    keys = _keys(fields)
    named = [each for each in keys if each.is_unique and subject(each.heading) and not sampled]
    plain = [each for each in fit if each.is_plain or forced]
    begun = [each for each in fit if each.first.meaning == "origination"]
    headed = next((each for each in plain if each.says_snapshot), None)
    is_loans = bool(keys) or any(each.meaning not in ("", "balance", "exposure", "reporting") for each in fields)
    if fit and any(says(subject(each.heading), "event") for each in named):
        return Shape("event", (plain or fit)[0])
    if not any(map(is_record, named)):
        for clock in sorted(plain, key=lambda each: (not each.says_snapshot, len(each.dates()))):
            if panel := _panel(clock, [each.tally.codes for each in keys if not each.is_unique]):
                return Shape("snapshot", panel)
    if headed:
        if closed := _closed(headed, [each.tally.codes for each in named] or [_groups(fields)]):
            headed = closed
        once = len(headed.dates()) > 1 and any(map(is_record, named))
        return Shape("snapshot" if is_loans else "total", headed, unsure=once)
    if single := next((each for each in plain if len(each.dates()) == 1 and each.first.says("clock")), None):
        return Shape("snapshot" if is_loans else "total", single)
    standing = any(_stands(each) for each in fields)
    if not forced and (
        any(map(is_record, named)) or (begun and not any(_may_be_snapshots(each, sampled) for each in plain))
    ):
        whole = [each for each in (*begun, *plain) if each.days.all() or not each.first.meaning]
        return Shape("event", whole[0]) if whole and not standing else Shape("record")
    if not plain:
        return Shape("record" if is_loans else "total")
    clock = plain[0]
    if len(clock.dates()) == 1:
        return Shape("snapshot" if is_loans else "total", clock)
    if not (named or sampled) and (panel := _panel(clock, [_groups(fields)])):
        return Shape("total", panel)
    crowded = len(clock.days) >= 1.5 * len(clock.dates()) and _is_regular(clock)
    if sampled or (crowded and not named):
        return Shape("snapshot" if is_loans else "total", clock, unsure=standing and not sampled)
    return Shape("event", clock)


def _as_before(fields: Sequence[Field], clocks: Sequence[Clock], like: StudiedTable) -> Shape:
    clock = next((each for each in clocks if each.first.name == like.clock[0]), None)
    if clock is None and like.clock[0] in like.columns and (like.row == "event" or len(like.clock) > 1):
        heading = like.columns[like.clock[0]].heading
        raise Invalid(f"{heading!r} dates the rows of the earlier files, and this one has no date in it.")
    if clock is None and like.clock[0] not in like.columns:
        # The earlier files were dated by their names, and this one says its dates itself.
        clock = next((each for each in clocks if each.says_snapshot and not each.first.is_year), None)
    if clock and like.row != "event":
        keys = [each.tally.codes for each in fields if each.name == like.own] or [_groups(fields)]
        moved = any(file.declared.columns[like.clock[0]].month_end for file in like.files)
        clock = clock.by_month() if moved else _closed(clock, keys) or clock
    return Shape(like.row, clock, like.unsure)


def _keys(fields: Sequence[Field]) -> list[Field]:
    return [each for each in fields if each.role == "identifier" or each.meaning == "borrower"]


def is_record(key: Field) -> bool:
    """It numbers loans or accounts. A bare `id` may only number the rows, and a customer may have several loans."""
    return says(subject(key.heading), "holding") and key.meaning != "borrower"


def _stands(each: Field) -> bool:
    if each.role == "amount" and not any(each.numbers):
        return False
    by_heading = each.role == "amount" and not each.meaning and (each.says("stock") or each.says("since"))
    return each.meaning in _STANDING or (by_heading and not each.says("change")) or (by_heading and each.says("since"))


def _groups(fields: Sequence[Field]) -> Codes:
    rows = np.zeros(len(fields[0].tally.codes))
    return combined(rows, *(each.tally.codes for each in fields if each.role == "dimension"))


def _is_regular(clock: Clock) -> bool:
    days = clock.dates()
    numbers = {day.day for day in days}
    monthly = len({(day.year, day.month) for day in days}) == len(days)
    return monthly and (len(numbers) == 1 or min(numbers) >= _CLOSING_FROM or max(numbers) < 5)


def _may_be_snapshots(clock: Clock, sampled: bool) -> bool:
    """Beside an origination date, a `month` may be that of a snapshot. A sample cannot show that it is not."""
    crowded = len(clock.days) >= 10 * len(clock.dates())
    return not clock.first.is_year and (sampled or (clock.first.says("clock") and (crowded or _is_regular(clock))))


def _closed(clock: Clock, keys: Sequence[Codes]) -> Clock | None:
    """By month, where records close a month on different days and none does so twice."""
    days, monthly = clock.dates(), clock.by_month()
    ragged = len(monthly.dates()) < len(days) and min(day.day for day in days) >= _CLOSING_FROM
    return monthly if ragged and any(distinct(k, monthly.days) == distinct(k, clock.days) for k in keys) else None


def _panel(clock: Clock, keys: Sequence[Codes]) -> Clock | None:
    """The clock, if under it some key stands about once at a date, and mostly stands again at the next."""
    clock = _closed(clock, keys) or clock if keys else clock
    ordinals, steps = np.unique(clock.days, return_inverse=True)
    if len(ordinals) < 2:
        return None
    gaps, early = np.diff(ordinals), steps < steps.max()
    even = _is_regular(clock) or (len(ordinals) > 4 and gaps.max() <= 2 * gaps.min() + 3)
    if not (even or len(steps) >= 1.5 * len(ordinals)):
        return None
    for key in keys:
        pairs = combined(key, steps)
        if distinct(pairs) >= 0.9 * len(pairs) and np.isin(combined(key, steps + 1)[early], pairs).mean() >= 0.5:
            return clock
    return None


def _ask_which(chosen: Clock, fit: Sequence[Clock], interview: Interview) -> None:
    rivals = [each for each in fit if each.first.meaning == chosen.first.meaning and not each.first.is_year]
    if len(rivals) > 1 and chosen.first.name != "date" and any((each.days != chosen.days).any() for each in rivals):
        text = both("Which column dates the rows?", "Quelle colonne date les lignes ?")
        interview.doubt("date", text, {each.first.heading: Text(en=each.first.heading) for each in rivals}, [])


def _refuse_undated(fields: Sequence[Field], interview: Interview) -> None:
    """Snapshots do not become one book because the column of their dates has been given another role."""
    for each in fields if any(map(_stands, fields)) else ():
        if not each.told or each.role == "date" or each.distinct < 2:
            continue
        if not (each.says("clock") or each.says("snapshot") or each.tally.share(date_readings) >= 0.5):
            continue
        others, codes = [other for other in fields if other is not each], each.tally.codes
        keys = [key.tally.codes for key in _keys(others)]
        if any(key.is_unique and is_record(key) for key in _keys(others)):
            return
        if any(1.5 * distinct(key) <= distinct(key, codes) >= 0.9 * len(codes) for key in keys or [_groups(others)]):
            text = (
                f"The same rows stand at several values of {each.heading!r}. Unless it dates them, their balances are "
                f"added up across dates. Answer role.{each.name}=date. Or can its rows be added up?"
            )
            interview.block("date", text, {"none": "Yes: they are no snapshots"})


def _refuse_unread(fields: Sequence[Field], shape: Shape, told: bool, interview: Interview) -> None:
    """Periods that cannot be read could be snapshots, which would then be added up as if they were of one date."""
    used = shape.clock.fields if shape.clock else ()
    if told or any(each.is_unique and is_record(each) for each in _keys(fields)):
        return
    for each in fields:
        if each.says("clock") and each.distinct > 1 and not each.told and each not in used and not each.is_year:
            text = (
                f"{each.heading!r} seems to date the rows, but it has empty cells, or ones such as "
                f"{listed(each.tally.judged()[:1])} that are no whole date. Write each as 2024-12-31, or 2024-12 for a "
                "month. Or can its rows be added up?"
            )
            interview.block("date", text, {used[0].heading if used else "none": "Yes: they are no snapshots"})
