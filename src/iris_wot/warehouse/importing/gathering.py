"""Studying an order's files, each as part of a table, and studying again those that an answer bears on."""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from iris_wot.errors import Invalid
from iris_wot.warehouse.drafting.interview import Interview
from iris_wot.warehouse.drafting.lending import Lending
from iris_wot.warehouse.drafting.links import are_related, is_budget
from iris_wot.warehouse.drafting.merging import confirm_records, continued, known_columns, merged
from iris_wot.warehouse.drafting.named_dates import named_dates, possible_days
from iris_wot.warehouse.drafting.studied import Imported, KeptFile, StudiedTable
from iris_wot.warehouse.drafting.study import Arrival, study
from iris_wot.warehouse.drafting.tidying import Tidied, tidy
from iris_wot.warehouse.drafting.words import slug, words
from iris_wot.warehouse.files.grids import Grid
from iris_wot.warehouse.files.sheets import open_grids
from iris_wot.warehouse.importing.answers import Answers, Place, carried, remembered, studied
from iris_wot.warehouse.importing.shelf import Shelf
from iris_wot.warehouse.loading.served import Sample, find_table
from iris_wot.warehouse.order import MAX_FILES, ImportRequest

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

MARKS = {"point": ".", "comma": ","}
MAX_TABLES = 20

_SEPARATE = "separate"


@dataclass(frozen=True)
class _Source:
    name: str
    digest: str
    answers: dict[str, str]
    brought: date
    assumed: date | None = None
    carried: dict[str, str] = field(default_factory=dict)
    """The answers of the file before it that hold for it too."""


class Gathering:
    def __init__(
        self, order: ImportRequest, earlier: Imported, client: "Client", shelf: Shelf, lending: Lending
    ) -> None:
        self._order, self._earlier, self._client, self._shelf, self._lending = order, earlier, client, shelf, lending
        brought = [*(each.name for each in order.files), *order.tables]
        names = {*brought, *(file.name for file in earlier.files), *(table.name for table in earlier.tables)}
        self._answers = Answers(order.answers, names | set(map(_table_name, brought)))
        self.interview = Interview(self._answers.plain)
        kept = (earlier.answers, *(each.answers for each in earlier.tables), *(each.answers for each in earlier.files))
        for key in self._answers.taken_back(key for answers in kept for key in answers):
            self.interview.answer(key)  # nothing may ask for it any more, and it is no misspelling
        self._tables = {table.name: table for table in earlier.tables}
        self._touched: list[str] = []
        self._taken: set[str] = set()
        self._grids: dict[tuple[str, tuple[str, ...]], list[Grid]] = {}
        self._progress: Callable[[float], Any] = lambda done: None

    def gather(self, progress: Callable[[float], Any]) -> Imported:
        order = self._order
        if len(self._earlier.files) + len(order.files) > MAX_FILES:
            raise Invalid(f"A catalog is made of at most {MAX_FILES} files. Put its older ones into one.")
        # The largest is the likeliest to be the book, which the others describe.
        uploads = sorted(order.files, key=lambda each: -each.path.stat().st_size if each.path.is_file() else 0)
        brought = [(each.name, self._shelf.receive(each.path, each.name)) for each in uploads]
        brought += [(find_table(self._client, name).name, "") for name in order.tables]
        if not brought:
            self._touched = sorted(self._tables, key=lambda name: -_size(self._tables[name]))
        for table in self._earlier.tables:
            self._answer(table.name)
        for place, (name, digest) in enumerate(dict.fromkeys(brought)):
            self._progress = lambda done, place=place: progress((place + done) / len(brought))  # type: ignore[misc]
            self._speak_of(name * (len(brought) > 1))
            self._take(_Source(name, digest, {}, datetime.now().astimezone().date()))
        for name in self._tables.keys() - {table.name for table in self._earlier.tables}:
            self._require_kin(self._tables[name])
        if len(self._tables) > MAX_TABLES:
            raise Invalid(f"A catalog is made of at most {MAX_TABLES} tables. Import some files under another name.")
        tables = tuple(table.model_copy(update={"files": _by_date(table.files)}) for table in self._tables.values())
        return Imported(tables=tables, answers=self._answers.of_catalog(self._earlier.answers))

    def grids(self, file: KeptFile) -> list[Grid]:
        own = file.declared
        found = self._grids.get((file.digest, own.sheet))
        return found or open_grids(self._shelf.path(file.digest), file.name, own.encoding, own.sheet)

    def _take(self, source: _Source) -> None:
        """A new file. Its answers are at most the sheet to read."""
        answers, told = self._answers, len(self.interview.assumptions)
        tidied, where = self._tidy(replace(source, answers=answers.of_new_file(source.name) | source.answers))
        if sheets := _dated_sheets(tidied.grids):
            for sheet in sheets:
                self._take(replace(source, answers={"sheet": sheet}))
            return
        name = self._table_for(source, tidied)
        if name not in self._touched:
            self._touched.append(name)
            if name in self._tables:
                self._answer(name, source.name)
        like, place = self._tables.get(name), self._place(name, served=not source.digest)
        shared = answers.of_table(like.answers if like else {}, place, [source.name])
        if like and studied(shared) != studied(like.answers):  # it was aimed at this file, and is for all its table
            like = self._studied_again(like, shared, [file.answers for file in like.files])
        beside = [like] if like else [table for table in self._tables.values() if not is_budget(table)]
        own = answers.of_new_file(source.name, place) | source.answers
        source = replace(
            source,
            answers=own,
            carried=carried(like.files[-1].answers, own) if like else {},
            assumed=max((table.days[-1] for table in beside), default=None),
        )
        new = self._study(source, tidied, where, name, like, shared, told)
        if like and not self.interview.is_in("row", answers.plain):
            confirm_records(like, new, self.interview)
        # Files that come together are all meant to stand, whatever leave was given to replace what was there.
        peers = () if answers.is_aimed("replace", source.name) else self._taken
        self._tables[name] = self._merged(like, new, peers=peers)
        self._taken.add(source.digest)

    def _table_for(self, source: _Source, tidied: Tidied) -> str:
        """The name of the table that it continues, or a new one."""
        tables = list(self._tables.values())
        use = self.interview.answer("use", [_SEPARATE, *(table.name for table in tables if table.files[0].digest)])
        if use or not source.digest:
            like = self._tables.get(use or "")
        else:
            like = continued(source.name, [each.heading for each in tidied.survey.columns], tables)
        return like.name if like else slug(_table_name(source.name), self._tables)

    def _place(self, table: str, *, served: bool = False) -> Place:
        """Each of several ClickHouse tables is a main one."""
        brings = bool(self._order.files or self._order.tables)
        growing = brings and any(each.name == table for each in self._earlier.tables)
        return Place(table, table in self._touched, served or table in self._touched[:1], growing)

    def _answer(self, name: str, *arriving: str) -> None:
        """Gives a table that is there already what has been said of it, and studies it again if that bears on it."""
        table, place, new = self._tables[name], self._place(name), {each.name for each in self._order.files}
        shared = self._answers.of_table(table.answers, place, [*arriving, *(file.name for file in table.files)])
        own = [
            self._answers.of_kept_file(
                file.answers,
                "" if file.name in new else file.name,
                place,
                last=file is table.files[-1],
                undated=file.dated == "nothing",
            )
            for file in table.files
        ]
        if studied(shared) != studied(table.answers) or own != [file.answers for file in table.files]:
            self._tables[name] = self._studied_again(table, shared, own)
            return
        for key in (*studied(shared), *(key for answers in own for key in answers)):
            self.interview.answer(key)
        self._tables[name] = table.model_copy(update={"answers": shared})

    def _studied_again(
        self, table: StudiedTable, shared: dict[str, str], own: Sequence[dict[str, str]]
    ) -> StudiedTable:
        """`own` has the answers of each of its files."""
        interview, like = self.interview, None
        said, several = (interview.subject, interview.about), bool(self._earlier.files[1:] or self._order.files)
        files_at = Counter(day for file in table.files for day in file.kept_days)
        for file, answers in zip(table.files, own, strict=True):
            self._speak_of(file.name * several)
            assumed = file.days[0] if file.dated == "nothing" else like.days[-1] if like else None
            source, told = _Source(file.name, file.digest, answers, file.brought, assumed), len(interview.assumptions)
            new = self._study(source, *self._tidy(source), table.name, like, shared, told)
            settled = [day for day in file.kept_days if files_at[day] > 1]
            like = self._merged(like, _still_replaced(new, file), settled=settled)
        assert like is not None
        interview.subject, interview.about = said
        return like

    def _speak_of(self, file: str) -> None:
        """Empty where there is only one."""
        self.interview.subject, self.interview.about = (f"{file}: ", f"@{file}") if file else ("", "")

    def _merged(
        self, like: StudiedTable | None, new: StudiedTable, peers: Collection[str] = (), settled: Collection[date] = ()
    ) -> StudiedTable:
        whole = merged(like, new, self.interview, peers, settled) if like else new
        return whole.model_copy(update={"answers": new.answers})

    def _tidy(self, source: _Source) -> tuple[Tidied, dict[str, Any]]:
        """With the keys of its `Table` that say where it lies."""
        interview = self.interview
        interview.hear(source.answers)
        if not source.digest:
            served = find_table(self._client, source.name)
            for sentence in served.left_out():
                interview.assume(sentence)
            return tidy([Sample(self._client, served)], interview, self._progress), {"clickhouse": served.name}
        encoding, decimal = _encoding(interview), MARKS.get(interview.answer("decimal", MARKS) or "")
        tidied = tidy(open_grids(self._shelf.path(source.digest), source.name, encoding), interview, self._progress)
        sheets = tuple(grid.sheet for grid in tidied.grids if grid.sheet)
        self._grids[source.digest, sheets] = tidied.grids
        return tidied, {"file": source.name, "sheet": sheets, "encoding": encoding, "decimal": decimal}

    def _study(
        self,
        source: _Source,
        tidied: Tidied,
        place: dict[str, Any],
        name: str,
        like: StudiedTable | None,
        shared: dict[str, str],
        told: int,
    ) -> StudiedTable:
        interview = self.interview
        own = source.carried | source.answers
        interview.hear(shared | own, like.headings if like else None)
        if marker := interview.answer("missing"):
            place = place | {"missing": [marker]}
        headings = [each.heading for each in tidied.survey.columns]
        known = known_columns(like, source.name, headings, interview) if like else {}
        arrival = Arrival(tidied, source.name, place, source.brought, like, known, source.assumed, source.answers)
        new = study(arrival, name, self._lending, interview)
        notes = tuple(note.removeprefix(interview.subject) for note in interview.assumptions[told:])
        file = new.files[0].model_copy(update={"digest": source.digest, "answers": remembered(own), "notes": notes})
        return new.model_copy(update={"files": (file,), "answers": shared})

    def _require_kin(self, table: StudiedTable) -> None:
        """A file that shares nothing with the others may be next month's with other headings, or the wrong file."""
        file, others = table.files[0], [each for each in self._tables.values() if each is not table]
        first = not self._earlier.tables and self._place(table.name).main
        joined = any(key.startswith("join.") for key in table.answers)
        told = joined or "use" in file.answers
        if first or told or not file.digest or any(are_related(table, each) for each in others):
            return
        self.interview.subject, self.interview.about = "", f"@{file.name}" * bool(self._order.files[1:])
        choices = {
            each.name: f"More rows of {each.name}, under other headings" for each in others if each.files[0].digest
        }
        text = (
            f"{file.name} has no column in common with the catalog's other files. What is it? "
            "To join it, answer join.ITS_KEY=THEIR_COLUMN."
        )
        self.interview.block("use", text, choices | {_SEPARATE: "A table of its own"})


def _still_replaced(new: StudiedTable, file: KeptFile) -> StudiedTable:
    """`new` is another study of that file. Rows that were replaced are told by their dates, and must not come back."""
    if not file.replaced:
        return new
    if new.files[0].days != file.days:
        raise Invalid(
            f"Some dates of {file.name} have been replaced, and this answer would date its rows otherwise. Import the "
            "files that are to stand again, in one go and with --replace."
        )
    return new.model_copy(update={"files": (new.files[0].model_copy(update={"replaced": file.replaced}),)})


def _table_name(source: str) -> str:
    """Without its date, which the next file will not share."""
    stem = PurePath(source).name
    stem = re.sub(r"(?i)(\.(csv|tsv|txt|asc|xlsx|parquet|gz|xz|bz2|zip|zst))+$", "", stem)
    stem = stem if stem != source or " " in stem else stem.rpartition(".")[2]
    kept = [word for word in words(stem).split() if not (word.isdigit() or named_dates(word))]
    return slug(" ".join(kept)[:30] or "data")


def _dated_sheets(grids: Sequence[Grid]) -> list[str]:
    """Sheets that are each named for a date are so many files."""
    days = [possible_days(named_dates(grid.sheet).values()) for grid in grids]
    dated = len(grids) > 1 and all(len(own) == 1 for own in days) and len({own[0] for own in days}) == len(days)
    return [grid.sheet for grid in grids] if dated else []


def _by_date(files: Sequence[KeptFile]) -> tuple[KeptFile, ...]:
    """The first stays first, since the others were read by it."""
    return files[0], *sorted(files[1:], key=lambda file: file.days[-1])


def _size(table: StudiedTable) -> int:
    return len(table.columns) * sum(file.rows for file in table.files)


def _encoding(interview: Interview) -> str | None:
    if (name := interview.answer("encoding")) is not None:
        try:
            "".encode(codecs.lookup(name).name)
        except (LookupError, ValueError):
            raise Invalid(f"{name[:40]!r} is no encoding. Use a name such as utf-8 or cp1252.") from None
    return name
