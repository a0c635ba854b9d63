"""A table with one more file: which table it continues, which columns have changed, and which dates it takes."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date, timedelta

from iris_wot.errors import Invalid
from iris_wot.warehouse.catalog import Column
from iris_wot.warehouse.drafting.fields import EMPTY
from iris_wot.warehouse.drafting.interview import Interview, listed
from iris_wot.warehouse.drafting.links import is_budget
from iris_wot.warehouse.drafting.studied import (
    CURRENCY,
    FEW_VALUES,
    ROWS,
    SUMMED,
    KeptFile,
    StudiedColumn,
    StudiedTable,
)
from iris_wot.warehouse.drafting.words import says
from iris_wot.warehouse.files.sheets import folded

_NONE = "none"


def continued(name: str, headings: Sequence[str], tables: Sequence[StudiedTable]) -> StudiedTable | None:
    """The table that has most of a file's headings, and most of whose headings it has."""

    def likeness(table: StudiedTable) -> float:
        # A budget may have the very headings of what it is the budget of.
        by_name = is_budget(table) if says(name, "budget") else not says(table.name, "budget") or _is_planned(table)
        if not (table.files[0].digest and by_name):
            return 0
        shared = _known(table, headings).values()
        share = len(shared) / max(len(headings), len(table.columns) - sum(_is_absent(table, c) for c in table.columns))
        # Another measure of the same groups and dates is another table.
        measured = not any(table.of(*SUMMED)) or any(each.role in SUMMED for each in shared)
        alike = share >= (0.6 if measured else 0.8) or (len(headings) == len(table.columns) and share > 0.6)
        return share if alike else 0

    return max((table for table in tables if likeness(table)), key=likeness, default=None)


def known_columns(
    table: StudiedTable, name: str, headings: Sequence[str], interview: Interview
) -> dict[str, StudiedColumn]:
    """By the file's own headings. A column that has gone may only have been renamed, which is never guessed."""
    known = _known(table, headings)
    gone = [c for c in table.columns.values() if c not in known.values() and not _is_absent(table, c.name)]
    lost = []
    for column in (each for each in gone if each.role != "skip"):
        new = [heading for heading in headings if heading not in known]
        told = interview.answer(f"same.{column.name}", [*new, _NONE])
        if told in new:
            known[told] = column
            interview.assume(f"{told!r} is read as {column.heading!r}, as you said.")
        elif told or (column.name in table.clock and table.row != "event" and not new):
            lost.append(column.heading)
        else:
            text = f"{name} lacks the column {column.heading!r}, which the earlier files have."
            choices = {heading: f"It is now headed {heading!r}" for heading in new[:12]}
            without = (
                "its amounts are in the catalog's currency"
                if column.meaning == CURRENCY
                else "its rows have no value there"
            )
            choices[_NONE] = f"Go on without it: {without}"
            interview.subject = ""
            interview.block(f"same.{column.name}", f"{text} {'Has it been renamed?' if new else 'Go on?'}", choices)
    if lost := lost + [each.heading for each in gone if each.role == "skip"]:
        interview.assume(f"Columns that this file lacks: {listed(lost)}.")
    if added := [heading for heading in headings if heading not in known]:
        interview.assume(f"Columns that are new, and have no value in the earlier files: {listed(added)}.")
    return known


def merged(
    table: StudiedTable, new: StudiedTable, interview: Interview, peers: Collection[str], settled: Collection[date]
) -> StudiedTable:
    """`new` is the study of one file.

    Leave to replace does not reach the files whose digests are `peers`. Several files may have a `settled` day.
    """
    (file,) = new.files
    files = _made_room(table, file, interview, peers, settled)
    if not files:
        return new
    columns = dict(table.columns)
    for name, column in new.columns.items():
        columns[name] = _merged_column(columns[name], column) if name in columns else column
    doubts = dict(table.doubts)
    for key, doubt in new.doubts.items():
        earlier = doubts.get(key, doubt)
        doubts[key] = earlier.model_copy(update={"columns": tuple(dict.fromkeys((*earlier.columns, *doubt.columns)))})
    standing = {day for each in files for day in each.kept_days}
    rates = (*(rate for rate in table.rates if rate[1] in standing), *new.rates)
    follows = set(file.days) - set(table.days) and interview.answer("row", ROWS) != "record"
    changed = {
        "files": (*files, file),
        "columns": columns,
        "doubts": doubts,
        "keyed": table.keyed and new.keyed,
        "agreed": table.agreed and new.agreed,
        "namesakes": table.namesakes or new.namesakes,
        "rates": rates if table.rates and new.rates else (),
        "row": "snapshot" if table.row == "record" and follows else table.row,
    }
    return table.model_copy(update=changed)


def confirm_records(table: StudiedTable, new: StudiedTable, interview: Interview) -> None:
    """That each row stands once was said of one date. It does not say that the next date's rows are other loans."""
    if table.answers.get("row", "").casefold() == "record" and len(table.days) == 1 and new.days != table.days:
        text = f"{new.files[0].name} is of {new.days[-1]}, and the earlier rows are of {table.days[0]}. What is it?"
        choices = {"snapshot": "The same book at another date", "record": "Other rows of one book: add them all"}
        interview.subject = ""
        interview.block("row", text, choices)


def as_one_book(table: StudiedTable) -> StudiedTable:
    """Files of several dates whose rows each stand once, as the importer has said, are the book at the last."""
    if table.row != "record" or len(table.days) < 2:
        return table
    last = table.days[-1]
    dated = {table.clock[0]: Column(type="date", value=str(last))}
    files = (
        file.model_copy(
            update={
                "days": (last,),
                "declared": file.declared.model_copy(update={"columns": file.declared.columns | dated}),
            }
        )
        for file in table.files
    )
    return table.model_copy(update={"files": tuple(files), "date": table.clock[0]})


def _made_room(
    table: StudiedTable, file: KeptFile, interview: Interview, peers: Collection[str], settled: Collection[date]
) -> list[KeptFile]:
    if table.is_dated != (file.dated != "nothing") and table.row != "event":
        _ask_for_date(table, file, interview)
    told = interview.answer("replace", ("yes", "add", "no"))
    if not (file.kept_days & set(table.days)) - set(settled):
        return list(table.files)
    shared = sorted({day for each in table.files for day in _covered(each, file, table)})
    rivals = [each for each in table.files if each.kept_days & set(shared)]
    if told not in ("yes", "add") or (told == "yes" and any(each.digest in peers for each in rivals)):
        whose = listed(each.name for each in rivals)
        if table.is_dated:
            text = f"{file.name} has rows at {_in_words(shared)}, and so has {whose}. Which are to stand?"
        else:
            text = f"Nothing dates {file.name} or {whose}. If their dates differ, give each an as_of. If not, which?"
        choices = {
            "yes": "Replace the earlier rows of " + ("that date" if len(shared) == 1 else "those dates"),
            "add": "Keep both: they are different rows of the same date",
        }
        interview.subject = ""
        interview.block("replace", text, choices)
    if told == "add":
        if file.digest in (each.digest for each in table.files if each.declared.sheet == file.declared.sheet):
            raise Invalid(f"{file.name} is in the catalog already, and its rows would be counted twice.")
        return list(table.files)
    interview.assume(f"Its rows replace the earlier ones at {_in_words(shared)}. Other dates stay as they were.")
    files = (
        each.model_copy(update={"replaced": tuple(sorted({*each.replaced, *set(shared) & set(each.days)}))})
        for each in table.files
    )
    return [each for each in files if each.kept_days]


def _covered(earlier: KeptFile, file: KeptFile, table: StudiedTable) -> set[date]:
    """The days of an earlier file that a new one stands for.

    Events that are sent again stand for their whole span: one that was moved or struck out may leave its day empty.
    """
    shared = earlier.kept_days & file.kept_days
    first, last = file.days[0], file.days[-1]
    if file.name == earlier.name:
        first, last = first.replace(day=1), _month_end(last)
    within = {day for day in earlier.kept_days if first <= day <= last}
    return within if table.row == "event" and 2 * len(shared) >= len(within) else shared


def _is_planned(table: StudiedTable) -> bool:
    return all(says(each.heading, "budget") for each in table.of(*SUMMED))


def _ask_for_date(table: StudiedTable, file: KeptFile, interview: Interview) -> None:
    """The day of an import is no date to follow a book by."""
    if table.is_dated:
        undated, likely = file.name, _month_end(table.days[-1] + timedelta(days=15))
    else:
        undated, likely = table.files[0].name, file.days[0].replace(day=1) - timedelta(days=1)
    if not table.is_dated:
        # Of two files of one name, an answer that names it is for the new one.
        interview.about = f"@{table.name if undated == file.name else undated}"
        undated = f"the earlier {undated}" if undated == file.name else undated
    text = f"No column, title or name dates {undated}, and the other files are dated. Which day are its rows as of?"
    interview.subject = ""
    interview.block("as_of", text, {str(likely): str(likely)})


def _month_end(day: date) -> date:
    return (day.replace(day=28) + timedelta(days=4)).replace(day=1) - timedelta(days=1)


def _in_words(days: Sequence[date]) -> str:
    return ", ".join(map(str, days)) if len(days) <= 4 else f"{len(days):,} dates from {days[0]} to {days[-1]}"


def _known(table: StudiedTable, headings: Iterable[str]) -> dict[str, StudiedColumn]:
    spellings = {folded(c.header): n for file in table.files for n, c in file.declared.columns.items() if c.header}
    spellings |= {folded(column.heading): name for name, column in table.columns.items()}
    found: dict[str, StudiedColumn] = {}
    for heading in headings:
        if (column := table.columns.get(spellings.get(folded(heading), ""))) and column not in found.values():
            found[heading] = column
    return found


def _is_absent(table: StudiedTable, name: str) -> bool:
    """Some file has gone without it before."""
    return table.columns[name].role != "skip" and any(name not in file.declared.columns for file in table.files)


def _merged_column(old: StudiedColumn, new: StudiedColumn) -> StudiedColumn:
    if old.why == EMPTY or new.why == EMPTY:
        return new if old.why == EMPTY else old
    values = None if old.values is None or new.values is None else tuple(dict.fromkeys((*old.values, *new.values)))
    changed = {
        "type": old.type if old.type == new.type else "text",
        "distinct": max(old.distinct, new.distinct, len(values or ())),
        "empty": old.empty + new.empty,
        "values": values if len(values or ()) <= FEW_VALUES else None,
        "unique": old.unique and new.unique,
        "dusty": old.dusty or new.dusty,
        "mixed": old.mixed or new.mixed,
        "usual": new.usual or old.usual,
        "decimals": tuple(sorted({*old.decimals, *new.decimals})),
        "codes": tuple(dict.fromkeys((*old.codes, *new.codes))),
        "points": new.points if old.points is None else old.points,
    }
    return old.model_copy(update=changed)
