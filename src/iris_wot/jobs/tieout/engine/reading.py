"""From passages to their numbers, each with what it names."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from hashlib import sha256
from itertools import groupby

from iris_wot.jobs.tieout.engine.exports import Export
from iris_wot.jobs.tieout.engine.figures import Reading
from iris_wot.jobs.tieout.engine.judging import Outcome
from iris_wot.jobs.tieout.engine.limits import Limits
from iris_wot.jobs.tieout.engine.marks import Mark
from iris_wot.jobs.tieout.engine.naming import Naming, Setting
from iris_wot.jobs.tieout.engine.prose import ProseReader
from iris_wot.jobs.tieout.engine.sentence import first_of
from iris_wot.jobs.tieout.engine.subjects import Before
from iris_wot.jobs.tieout.engine.tables import Table
from iris_wot.jobs.tieout.numbers import Passage
from iris_wot.language.numbers import Amount
from iris_wot.reports.claims.prose.reader import MAX_WORDS

#: A sentence with more numbers than this is a table that has lost its shape.
MAX_FIGURES = 24
#: They change from one edition to the next, and so are no part of an anchor.
_PASSING = ("figure", "time", "moves", "up", "movement", "higher", "above", "more", "plain", "stop", "article", "label")


@dataclass(eq=False)
class Found:
    """A number on its way to a status."""

    mark: Mark
    reading: Reading
    anchor: str = ""
    exported: bool = False
    outcome: Outcome | None = None


@dataclass(eq=False)
class Said:
    """A sentence or a cell."""

    passage: int
    start: int
    text: str
    marks: Sequence[Mark]
    setting: Setting
    is_prose: bool
    numbers: list[Found] = field(default_factory=list)


class Reader:
    def __init__(self, naming: Naming, limits: Limits, export: Export | None) -> None:
        self._naming, self._marker, self._limits, self._export = naming, naming.marker, limits, export
        self._seen = Counter[str]()

    def read(self, passages: Sequence[Passage]) -> Iterator[Said]:
        def table_of(item: tuple[int, Passage]) -> object:
            at, passage = item
            return (passage.kind, passage.headings) if passage.kind in ("cell", "point") else at

        lead = last = Before()
        for _, run in groupby(enumerate(passages), table_of):
            own = list(self._with_rows(run))
            table = Table([passage for _, passage in own], self._naming, self._limits)
            for at, passage in own:
                # The items of a list go on from the line that opens it.
                goes_on = passage.kind == "prose" and passage.headings == passages[at - 1].headings
                lead = lead if goes_on else Before()
                refers = goes_on and passages[at - 1].kind == "prose" and self._refers(passage)
                found, last = self._passage(at, passage, table, last if refers else lead)
                lead = (
                    replace(last, topic=True)
                    if passage.text.endswith(":")
                    else lead
                    if len(found) < 3 and len(passage.text) < 160
                    else Before()
                )
                for said in (each for each in found if each.numbers):
                    self._anchor(said, passage)
                    yield said

    def _with_rows(self, cells: Iterable[tuple[int, Passage]]) -> Iterator[tuple[int, Passage]]:
        """Under `Stage`, a bare `2` is no figure: it heads its row."""
        column: tuple[str, ...] = ()
        row: tuple[str, ...] = ()
        for at, cell in cells:
            if cell.kind == "cell" and cell.column and not cell.row and cell.text.isdigit():
                marks = self._marker.marks(label := f"{cell.column[-1]} {cell.text}")
                if len(marks) == 1 and marks[0].has("groups"):
                    column, row = cell.column, (label,)
                    continue
            row = () if cell.column == column else row
            is_bare = all(map(str.isdigit, cell.row))
            yield at, cell.model_copy(update={"row": row}) if row and is_bare else cell

    def _refers(self, passage: Passage) -> bool:
        """Whether it opens with `it` or `this`, and so leans on the passage before."""
        opening = next((text for _, text in self._marker.sentences(passage.text)), "")
        return first_of(self._marker.marks(opening)).has("pronoun", "that")

    def _passage(self, at: int, passage: Passage, table: Table, before: Before) -> tuple[list[Said], Before]:
        in_table, found = passage.kind in ("cell", "point"), []
        setting = table.setting(passage) if in_table else self._naming.under(passage.headings)
        for start, text in self._marker.sentences(passage.text):
            # A point is written by its file's reader, with a decimal point in any language.
            marks: Sequence[Mark] = self._marker.marks(
                text, passage.kind == "heading", "en" if passage.kind == "point" else None
            )
            marks = _as_a_count(marks, passage) if in_table else marks
            figures = [mark for mark in marks if mark.is_figure]
            bare = (
                in_table
                and len(figures) == 1
                and not any(mark.words[0].isalpha() for mark in marks if not mark.is_figure)
            )
            said = Said(at, start, text, marks, setting, not bare)
            readings = self._exported(passage, marks, figures)
            exported = set(readings)
            if bare and not readings and table.is_label(passage, marks):
                continue
            if bare and not readings and (amount := figures[0].amount):
                readings[figures[0]] = table.reading(passage, _signed(amount, text, figures[0]))
            elif len(figures) > MAX_FIGURES or len(marks) > MAX_WORDS:
                readings = dict.fromkeys(figures, Reading(doubt="Its sentence is too long. Split it.")) | readings
            elif figures or not in_table:
                reader = ProseReader(marks, self._naming, setting, before, self._limits)
                readings, before = dict(reader.readings()) | readings, reader.leaves()
            for mark in figures:
                if reading := readings[mark]:
                    said.numbers.append(
                        Found(mark, replace(reading, amount=reading.amount or mark.amount), exported=mark in exported)
                    )
            found.append(said)
        return found, before

    def _exported(self, passage: Passage, marks: Sequence[Mark], figures: Sequence[Mark]) -> dict[Mark, Reading | None]:
        if self._export is None or not figures:
            return {}
        if passage.kind != "point":
            return self._export.readings(passage, marks)
        return {figures[0]: point} if (point := self._export.point(passage)) else {}

    def _anchor(self, said: Said, passage: Passage) -> None:
        labels = (*passage.headings[-1:], *passage.row, *passage.column)
        marks = [*(mark for label in labels for mark in self._marker.marks(label, heading=True)), *said.marks]
        words = " ".join(word for mark in marks if mark.has("groups") or not mark.has(*_PASSING) for word in mark.words)
        self._seen[words] += 1
        for place, number in enumerate(said.numbers):
            number.anchor = sha256(f"{words} {self._seen[words]} {place}".encode(errors="replace")).hexdigest()[:16]


def _signed(amount: Amount, text: str, mark: Mark) -> Amount:
    """Accountants write a negative number in brackets."""
    negative = text[: mark.start].strip() in ("(", "▼", "↓") and amount.value > 0
    return replace(amount, value=-amount.value) if negative else amount


def _as_a_count(marks: Sequence[Mark], cell: Passage) -> Sequence[Mark]:
    """In the body of a table, `2014` is no year."""
    if len(marks) == 1 and marks[0].has("time") and marks[0].text.isdigit() and cell.row and cell.column:
        return [replace(marks[0], senses={"figure": [Amount(Decimal(marks[0].text))]})]
    return marks
