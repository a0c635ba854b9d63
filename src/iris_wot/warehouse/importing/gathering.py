"""Studying an order's files, each as part of a table, and studying again those that an answer bears on."""

import codecs
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from iris_wot.errors import Invalid
from iris_wot.warehouse.drafting.interview import Interview
from iris_wot.warehouse.drafting.lending import Lending
from iris_wot.warehouse.drafting.links import are_related, is_budget
from iris_wot.warehouse.drafting.merging import continued, known_columns, merged
from iris_wot.warehouse.drafting.named_dates import named_dates, possible_days
from iris_wot.warehouse.drafting.studied import Imported, KeptFile, StudiedTable
from iris_wot.warehouse.drafting.study import Arrival, study
from iris_wot.warehouse.drafting.tidying import Tidied, tidy
from iris_wot.warehouse.drafting.words import slug, words
from iris_wot.warehouse.files.grids import Grid
from iris_wot.warehouse.files.sheets import open_grids
from iris_wot.warehouse.importing.answers import Answers, remembered, studied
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
    answers: Mapping[str, str]
    brought: date
    assumed: date | None = None
    replaced: tuple[date, ...] = ()


class Gathering:
    def __init__(
        self, order: ImportRequest, earlier: Imported, client: "Client", shelf: Shelf, lending: Lending
    ) -> None:
        self._order, self._earlier, self._client, self._shelf, self._lending = order, earlier, client, shelf, lending
        brought = [*(each.name for each in order.files), *order.tables]
        names = {*brought, *(file.name for file in earlier.files), *(table.name for table in earlier.tables)}
        self._answers = Answers(order.answers, names | set(map(_table_name, brought)))
        self.interview = Interview(self._answers.plain)
        self._tables = {table.name: table for table in earlier.tables}
        self._touched: list[str] = []
        self._grids: dict[tuple[str, tuple[str, ...]], list[Grid]] = {}
        self._progress: Callable[[float], Any] = lambda done: None

    def gather(self, progress: Callable[[float], Any]) -> Imported:
        order, interview = self._order, self.interview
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
            interview.subject, interview.about = (f"{name}: ", f"@{name}") if brought[1:] else ("", "")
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
        """A new file."""
        interview, told = self.interview, len(self.interview.assumptions)
        own = self._answers.of_file(source.answers, source.name, touched=True, main=False) | dict(source.answers)
        tidied, place = self._tidy(replace(source, answers=own))
        if sheets := _dated_sheets(tidied.grids):
            for sheet in sheets:
                self._take(replace(source, answers={"sheet": sheet}))
            return
        tables = list(self._tables.values())
        use = interview.answer("use", [_SEPARATE, *(table.name for table in tables if table.files[0].digest)])
        headings = [each.heading for each in tidied.survey.columns]
        like = self._tables.get(use) if use else continued(source.name, headings, tables) if source.digest else None
        name = like.name if like else slug(_table_name(source.name), self._tables)
        if name not in self._touched:
            self._touched.append(name)
            if like:
                self._answer(name, source.name)
        like, main = self._tables.get(name), self._is_main(name, source)
        own = self._answers.of_file({}, source.name, touched=True, main=main) | dict(source.answers)
        shared = self._answers.of_table(like.answers if like else {}, {name, source.name}, touched=True, main=main)
        beside = [table.days[-1] for table in ([like] if like else tables) if like or not is_budget(table)]
        source = replace(source, answers=own, assumed=max(beside, default=None))
        self._tables[name] = self._study(source, tidied, place, name, like, shared, told)

    def _is_main(self, table: str, source: _Source | None = None) -> bool:
        """Each of several ClickHouse tables is."""
        return table in self._touched[:1] or bool(source and not source.digest)

    def _answer(self, name: str, *more: str) -> None:
        """Gives a table that is there already what has been said of it, and studies it again if that bears on it."""
        table, interview, edit = self._tables[name], self.interview, not (self._order.files or self._order.tables)
        names = {name, *more, *(file.name for file in table.files)}
        shared = self._answers.of_table(table.answers, names, touched=name in self._touched, main=self._is_main(name))
        arriving = {each.name for each in self._order.files}
        own = [
            self._answers.of_file(
                file.answers,
                "" if file.name in arriving else file.name,
                touched=edit and self._is_main(name) and file is table.files[-1],
                main=True,
            )
            for file in table.files
        ]
        if studied(shared) == studied(table.answers) and own == [file.answers for file in table.files]:
            for key in (*studied(shared), *(key for answers in own for key in answers)):
                interview.answer(key)
            self._tables[name] = table.model_copy(update={"answers": shared})
            return
        like, said = None, (interview.subject, interview.about)
        for file, answers in zip(table.files, own, strict=True):
            interview.subject, interview.about = (
                (f"{file.name}: ", f"@{file.name}") if self._earlier.files[1:] or not edit else ("", "")
            )
            assumed = file.days[0] if file.dated == "nothing" else like.days[-1] if like else None
            source, told = (
                _Source(file.name, file.digest, answers, file.brought, assumed, file.replaced),
                len(interview.assumptions),
            )
            like = self._study(source, *self._tidy(source), name, like, shared, told)
        assert like is not None
        self._tables[name], (interview.subject, interview.about) = like, said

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
        interview.hear({**shared, **source.answers})
        if marker := interview.answer("missing"):
            place = place | {"missing": [marker]}
        headings = [each.heading for each in tidied.survey.columns]
        known = known_columns(like, source.name, headings, interview) if like else {}
        arrival = Arrival(tidied, source.name, place, source.brought, like, known, source.assumed)
        new = study(arrival, name, self._lending, interview)
        replaced = tuple(day for day in source.replaced if day in new.files[0].days)
        kept = {"digest": source.digest, "answers": remembered(source.answers), "replaced": replaced}
        notes = tuple(note.removeprefix(interview.subject) for note in interview.assumptions[told:])
        new = new.model_copy(update={"files": (new.files[0].model_copy(update=kept | {"notes": notes}),)})
        return (merged(like, new, interview) if like else new).model_copy(update={"answers": shared})

    def _require_kin(self, table: StudiedTable) -> None:
        """A file that shares nothing with the others may be next month's with other headings, or the wrong file."""
        file, others = table.files[0], [each for each in self._tables.values() if each is not table]
        first = not self._earlier.tables and self._is_main(table.name)
        joined = any(key.startswith("join.") for key in table.answers)
        if (
            first
            or joined
            or not file.digest
            or "use" in file.answers
            or any(are_related(table, each) for each in others)
        ):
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
