"""Everything that is worked out about one file, step by step."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Literal

import numpy as np

from iris_wot.documents import parse
from iris_wot.errors import Invalid
from iris_wot.warehouse.catalog import Table
from iris_wot.warehouse.drafting.cells import number
from iris_wot.warehouse.drafting.clocks import clocks, told_day
from iris_wot.warehouse.drafting.continuity import hold_book, hold_units, note_sizes, some_keys
from iris_wot.warehouse.drafting.controls import controlled
from iris_wot.warehouse.drafting.days import Days, in_words, pass_over_unread, read_days
from iris_wot.warehouse.drafting.defaults import definitions
from iris_wot.warehouse.drafting.fields import Field, read_fields
from iris_wot.warehouse.drafting.interview import Interview, listed
from iris_wot.warehouse.drafting.lending import Lending
from iris_wot.warehouse.drafting.named_dates import named_dates, possible_days
from iris_wot.warehouse.drafting.repeats import mark_repeated, unwanted_repeats, without
from iris_wot.warehouse.drafting.rows import (
    Shape,
    as_book,
    closing,
    is_record,
    mark_steady,
    own_key,
    read_shape,
)
from iris_wot.warehouse.drafting.studied import CURRENCY, MEASURES, KeptFile, StudiedColumn, StudiedTable
from iris_wot.warehouse.drafting.survey import Survey, distinct
from iris_wot.warehouse.drafting.tidying import Tidied
from iris_wot.warehouse.drafting.units import code_of, read_units
from iris_wot.warehouse.drafting.words import slug, subject, whom

Dated = Literal["column", "answer", "name", "nothing"]

#: Every loan has one of these, where it may well have no flag.
_JUDGEMENTS = ("stage", "status", "bucket")
_ROWS = {
    "record": "Each row stands once, so the file is the book at one date.",
    "snapshot": "Each row is a record at a date, and a period shows its last date.",
    "event": "Each row stands once at its date, and a period adds up its rows.",
    "total": "Each row is a total for some group.",
}
_ROLES = {
    "dimension": "To break down and filter by",
    "amount": "Amounts, which are summed",
    "count": "Counts, which are summed",
    "average": "Averaged, and never summed",
    "percent": "Percentages, which are averaged, and never summed",
    "identifier": "Identifiers, which are counted",
    "date": "Dates",
}


@dataclass(frozen=True)
class Arrival:
    """A tidied file, with what is known of it beforehand."""

    tidied: Tidied
    name: str
    place: Mapping[str, Any]
    """The keys of its `Table` that say where it lies, and how its bytes are read."""
    brought: date
    like: StudiedTable | None
    """The table that it continues."""
    known: Mapping[str, StudiedColumn]
    """By its own headings, the columns of that table."""
    assumed: date | None = None
    """The day of the files beside it, which is its own if nothing dates it."""
    own: Mapping[str, str] = field(default_factory=dict)
    """The answers that were given for this very file."""


def study(arrival: Arrival, called: str, lending: Lending, interview: Interview) -> StudiedTable:
    """Gives a table of this one file."""
    tidied, like, found = arrival.tidied, arrival.like, arrival.tidied.survey
    interview.doubts, told = {}, len(interview.assumptions)
    fields = read_fields(found, arrival.known, {*like.columns, *like.clock} if like else set(), lending, interview)
    days = read_days(fields, arrival.brought, interview)
    sheet = tidied.grids[0].sheet if len(tidied.grids) == 1 else ""
    named = named_dates(f"{tidied.title} ; {arrival.name if 'file' in arrival.place else ''}")
    # A sheet's own name is nearer to its rows than the name of the workbook.
    named = own if len(possible_days((own := named_dates(sheet)).values())) == 1 else named
    as_of = told_day(interview)
    shape = read_shape(fields, clocks(fields, days), like, found.sampled, interview)
    shape = shape if like else as_book(shape, fields, [as_of] if as_of else possible_days(named.values()), interview)
    shape = closing(shape, interview)
    _settle_dates(fields, days, shape, like, interview)
    if shape.clock:
        rows, dated = shape.clock.days, _tell_clock(shape, interview)
    else:
        day, dated = _whole_day(as_of, possible_days(named.values()), days, arrival, interview)
        rows = np.full(found.rows, day.toordinal())
    key, repeats = own_key(fields, shape, like)
    mark_repeated(fields, key, shape, rows, interview)
    if (unwanted := unwanted_repeats(fields, shape, rows, tidied, interview)) is not None:
        del interview.assumptions[told:-1]
        return study(replace(arrival, tidied=without(tidied, unwanted)), called, lending, interview)
    mark_steady(fields, key, shape)
    currency = read_units(fields, tidied.title, lending, interview)
    money = next((each for each in fields if each.meaning == CURRENCY), None)
    if rates := _rates(fields, money, rows):
        _as_quotes(next(each for each in fields if each.role in MEASURES), interview)
        currency = None
    note_sizes(fields, arrival.place.get("decimal"))
    loans = key if key and is_record(key) and shape.row != "event" and rows.min() == rows.max() else None
    if like:
        hold_units(fields, like, arrival.own, interview)
    if like and loans and dated in ("name", "column") and like.is_dated and interview.answer("row") != "record":
        hold_book(loans, date.fromordinal(int(rows[0])), like, interview, by_column=dated == "column")
    reconciled = (*tidied.reconciled, *controlled(fields, rows, lending, interview))
    customer = _customer(fields, key, like)
    _tell(found, fields, shape, key, repeats, lending, interview, briefly=like is not None)

    used = [each for each in fields if each.role != "skip" or each is customer]
    if all(each.role == "skip" for each in used):
        raise Invalid(f"{found.origin} has no column that can be used. Answer role.COLUMN=dimension for one.")
    # A column that has come empty is one that this file lacks. Its date has no figure for it, rather than 0.
    blank = [each for each in used if each.like and each.role in MEASURES and not each.tally.judged()]
    blank += [each for each in used if each.like and each.meaning in _JUDGEMENTS and not each.tally.judged()]
    columns = {each.name: _declared(each, tidied) for each in used if each not in blank}
    clock = like.clock if like else tuple(each.name for each in shape.clock.fields) if shape.clock else ()
    clock = clock or (slug("as of", {each.name for each in fields}),)
    if not shape.clock:
        columns[clock[0]] = {"type": "date", "value": str(date.fromordinal(int(rows[0])))}
    elif clock[0] not in columns:
        columns[clock[0]] = columns.pop(shape.clock.first.name) | {"header": shape.clock.first.tally.heading}
        fields.remove(shape.clock.first)
    studied = {each.name: each.studied() for each in fields}
    file = KeptFile(
        name=arrival.name,
        rows=found.rows,
        days=tuple(date.fromordinal(day) for day in np.unique(rows).tolist() if day),
        dated=dated,
        stated=tuple(sorted({*named, str(as_of)} if as_of else named)),
        as_of=as_of,
        brought=arrival.brought,
        currency=currency,
        currencies=(*(studied[money.name].values or ()), *[""] * bool(money.empty)) if money else (),
        keys=some_keys(loans),
        declared=parse(Table, {**arrival.place, **tidied.table, "columns": columns}, "The drafted table"),
        reconciled=reconciled,
    )
    return StudiedTable(
        name=called,
        row=shape.row,
        unsure=shape.unsure,
        own=key and key.name,
        keyed=bool(key and not (repeats or key.empty or found.sampled)),
        clock=clock,
        date=like.date if like else shape.clock.expression if shape.clock else clock[0],
        customer=customer and customer.name,
        namesakes=_has_namesakes(fields),
        agreed=_is_agreed(fields, studied, lending),
        rates=tuple(sorted(rates)),
        base=_base(fields, money) if rates and money else None,
        columns=studied,
        doubts=interview.doubts,
        files=(file,),
    )


def _settle_dates(
    fields: Sequence[Field], days: Mapping[Field, Days], shape: Shape, like: StudiedTable | None, interview: Interview
) -> None:
    clock = shape.clock.fields if shape.clock else ()
    for each in fields:
        if each.role != "date" or each in clock:
            continue
        if each in days:
            pass_over_unread(each, interview)
        else:
            each.role, each.meaning = "dimension", ""
            each.declare("integer") if each.is_whole else None
    if not shape.clock:
        return
    shape.clock.declare()
    for key, doubt in interview.doubts.items():
        # Which snapshot is the latest depends on it, and with that every figure.
        if shape.row != "event" and shape.clock.first.name in doubt.columns:
            interview.block(key, doubt.text.en, {value: label.en for value, label in doubt.choices.items()})


def _tell_clock(shape: Shape, interview: Interview) -> Dated:
    assert shape.clock is not None
    known, headings = shape.clock.dates(), " and ".join(repr(each.heading) for each in shape.clock.fields)
    if not known:
        raise Invalid(f"Column {headings} holds no date that can be read. Write them as 2024-12-31.")
    ends = ", each period taken at its last day" * (shape.clock.first.is_year or shape.clock.month_end)
    span = f"all at {known[0]}" if len(known) == 1 else f"from {known[0]} to {known[-1]}"
    interview.assume(f"Rows are dated by {headings}{ends}: {span}.")
    return "column"


def _whole_day(
    told: date | None, named: list[date], days: Mapping[Field, Days], arrival: Arrival, interview: Interview
) -> tuple[date, Dated]:
    """A book is not older than its loans, so a name's date that many of them come after is of something else."""
    begun = [own for each, own in days.items() if each.meaning == "origination"][:1]
    named = [day for day in named if not any((own > day.toordinal() + 31).mean() > 0.02 for own in begun)]
    if len(named) > 1 and not told:
        text = "The title or the file's name can be read as several dates. Which are the rows as of?"
        ask = interview.block if arrival.like else interview.ask
        ask("as_of", text, {str(day): in_words(day).en for day in named[-12:]})
    dated: Dated = "answer" if told else "name" if len(named) == 1 else "nothing"
    day = told or (named[0] if dated == "name" else arrival.assumed or arrival.brought)
    otherwise = "which is today" if day == arrival.brought else "as the other files are"
    how = {"answer": "as you said", "name": "from the title or the file's name", "nothing": otherwise}[dated]
    interview.assume(f"No column dates the rows. They are as of {day}, {how}. To change it: as_of=YYYY-MM-DD.")
    return day, dated


def _declared(each: Field, tidied: Tidied) -> dict[str, Any]:
    header = {"header": each.tally.heading} if each.tally.heading != each.name else {}
    return each.declared | header | tidied.columns.get(each.tally.heading, {})


def _customer(fields: Sequence[Field], own: Field | None, like: StudiedTable | None) -> Field | None:
    """An identifier before a name, which two customers may share and one may spell in two ways."""
    if like and like.customer:
        return next((each for each in fields if each.name == like.customer), None)
    texts = [each for each in fields if each.role in ("identifier", "dimension", "skip") and each.distinct]
    named = [each for each in texts if whom(each.heading) == "customer" and not each.holds_categories]
    named = named or [
        each for each in texts if each.meaning == "borrower" or (each.says("surname") and each.role == "skip")
    ]
    # A bare `ID` that comes back from row to row may well be a customer's, and is safer to count than rows.
    bare = [each for each in texts if each.role == "identifier" and not subject(each.heading) and each is not own]
    named = named or [each for each in bare if each.distinct < len(each.tally.codes) - each.empty]
    return max(
        named,
        key=lambda each: (2 * each.empty < len(each.tally.codes), each.says("identifier"), each.distinct),
        default=None,
    )


def _has_namesakes(fields: Sequence[Field]) -> bool:
    codes = [each.tally.codes for each in fields if each.meaning == "borrower"]
    return len(codes) > 1 and len({distinct(*codes), *map(distinct, codes)}) > 1


def _is_agreed(fields: Sequence[Field], studied: Mapping[str, StudiedColumn], lending: Lending) -> bool:
    by_name, picked = {each.name: each for each in fields}, set()
    for way in definitions(studied.values(), lending).values():
        each = by_name[way.column.name]
        spelt = each.declared.get("respell", {})
        if way.days:
            rows = each.tally.by_row(number) >= way.days
        else:
            rows = each.tally.holding(
                v for v in each.tally.seen if re.sub(r"[.,]0+$", "", spelt.get(v, v)) in way.values
            )
        picked.add(rows.tobytes())
    return len(picked) < 2


def _rates(fields: Sequence[Field], money: Field | None, days: Days) -> frozenset[tuple[str, date]]:
    """A table of exchange rates has one number for a currency and a day, and is about nothing else."""
    numbers = [each for each in fields if each.role in MEASURES]
    others = [each for each in fields if each.role in ("dimension", "identifier") and each is not money]
    if money is None or len(numbers) != 1 or numbers[0].empty or money.empty:
        return frozenset()
    if not (numbers[0].says("quoted") or (1 in numbers[0].numbers and not numbers[0].says("money"))):
        return frozenset()
    if distinct(money.tally.codes, days) < len(days) or any(each.distinct > money.distinct for each in others):
        return frozenset()
    spelt = [money.declared["respell"].get(value, value) for value in money.tally.seen]
    # A rate of 0, or `n/a`, is no rate.
    quoted = (days > 0) & (numbers[0].tally.by_row(number) > 0)
    pairs = zip(money.tally.codes[quoted], days[quoted], strict=True)
    return frozenset((spelt[code], date.fromordinal(day)) for code, day in pairs)


def _as_quotes(each: Field, interview: Interview) -> None:
    """A rate of exchange is no percentage, whatever its heading."""
    each.role, each.meaning, each.found = "average", "", {}
    each.declared.pop("times", None)
    interview.doubts.pop(f"percent.{each.name}", None)
    interview.assumptions[:] = [note for note in interview.assumptions if f"In {each.heading!r}, " not in note]


def _base(fields: Sequence[Field], money: Field) -> str | None:
    ones = next(each for each in fields if each.role in MEASURES).tally.by_row(number) == 1
    found = [value for value in money.tally.seen if ones[money.tally.holding([value])].all()]
    codes = {code_of(money.declared["respell"].get(value, value)) for value in found} - {None}
    return codes.pop() if len(codes) == 1 else None


def _tell(
    found: Survey,
    fields: Sequence[Field],
    shape: Shape,
    key: Field | None,
    repeats: int,
    lending: Lending,
    interview: Interview,
    *,
    briefly: bool,
) -> None:
    unkeyed = not (found.sampled or (key and not repeats))
    if unkeyed and (copies := found.rows - distinct(*(each.codes for each in found.columns))):
        interview.assume(f"Rows that repeat another in every column are kept and counted: {copies:,}.")
    if key and repeats:
        interview.assume(f"{key.heading!r} is nearly a key. Rows that repeat one are kept and counted: {repeats:,}.")
    for each in fields:
        if each.role in MEASURES and len(lines := found.lines[each.tally.holding(["", *each.tally.markers])]):
            # A workbook gives a cell that holds an error as an empty one.
            how = listed(sorted(each.tally.markers)) or "empty, or a spreadsheet's error"
            interview.assume(f"Rows with no {each.heading!r} ({how}): {len(lines):,}, the first at line {lines[0]}.")
    if briefly:
        return
    if shape.row == "total" and not shape.clock and not any(each.role in MEASURES for each in fields):
        interview.assume("It is a list to look things up in: it has no date, and no number to add up.")
    elif not shape.unsure:
        interview.assume(_ROWS[shape.row] + (f" {key.heading!r} tells them apart." if key else ""))
    meant = [each for each in fields if each.meaning in lending.meanings]
    if said := [f"{each.heading!r} as the {lending.meanings[each.meaning].en[0]}" for each in meant]:
        interview.assume(f"Taken: {', '.join(said)}. To change one: means.COLUMN=none.")
    grouped = defaultdict(list)
    for each in fields:
        heading = "Left out" if each.role == "skip" else _ROLES[each.role]
        grouped[heading + f" ({each.why})" * bool(each.why)].append(each.heading)
    for heading, headings in grouped.items():
        interview.assume(f"{heading}: {listed(headings)}.")
