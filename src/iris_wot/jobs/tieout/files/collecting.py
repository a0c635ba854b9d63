"""What every reader does with the text that it finds: it keeps the headings above it, and holds it to the limits."""

import re
from collections.abc import Sequence
from typing import Generic, Literal, TypeVar

from iris_wot.errors import Invalid
from iris_wot.jobs.tieout.files.paper import Block, Format, Omitted, Paper, Unread
from iris_wot.jobs.tieout.numbers import Passage

MAX_PASSAGES, MAX_CHARACTERS = 20_000, 1_000_000
#: Of a heading or a header, which is repeated with every passage under it.
MAX_LABEL = 300
#: Of all those repeats.
MAX_CONTEXT = 10_000_000

#: They take no room and would split a number, or they mark a note and would join one.
INVISIBLE = frozenset("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff⁰¹²³⁴⁵⁶⁷⁸⁹")
_CLEANED = {
    **dict.fromkeys([*range(10), *range(11, 32), *range(0x7F, 0xA0), 0x2028, 0x2029, 0xFFFE, 0xFFFF], " "),
    **dict.fromkeys(map(ord, INVISIBLE), ""),
}
_CAPTION = re.compile(r"(table|tableau|figure|fig\.|chart|graph|graphique|exhibit)\s+[A-Z]?[\d.]+\s*([-–—:.]|$)", re.I)

#: What a format needs to put a comment on a passage.
Anchor = TypeVar("Anchor")


def cleaned(text: str) -> str:
    return text.translate(_CLEANED).strip()


def label(text: str) -> str:
    return " ".join(cleaned(text).split())[:MAX_LABEL]


def raised(text: str) -> str:
    """A note's mark that was typed in superscript is no digit of the number before it."""
    return re.sub(r"\S", "\u200b", text) if re.fullmatch(r"[\d(), ]+", text) else text


def is_caption(text: str) -> bool:
    return bool(_CAPTION.match(text))


def is_title(text: str) -> bool:
    """A short line that is no sentence."""
    return 0 < len(text) <= 120 and "\n" not in text and text[-1] not in ".!?;,"


class Collector(Generic[Anchor]):
    def __init__(self, name: str) -> None:
        self.name = name
        self.passages: list[Passage] = []
        self.anchors: list[Anchor] = []
        self.blocks: list[Block] = []
        self._unread: dict[Unread, None] = {}
        self._headings: list[tuple[float, str]] = []
        self._characters = self._context = self._cells = 0

    def add(
        self,
        text: str,
        place: str,
        anchor: Anchor,
        kind: Literal["prose", "heading", "cell", "point"] = "prose",
        *,
        captions: Sequence[str] = (),
        row: Sequence[str] = (),
        column: Sequence[str] = (),
    ) -> int:
        above = _labels([*(heading for _, heading in self._headings), *captions])
        passage = Passage(
            text=cleaned(text), place=place, kind=kind, headings=above, row=_labels(row), column=_labels(column)
        )
        self._characters += len(passage.text)
        self._context += sum(map(len, (*above, *passage.row, *passage.column)))
        if len(self.passages) >= MAX_PASSAGES or self._characters > MAX_CHARACTERS or self._context > MAX_CONTEXT:
            raise self.too_long()
        self.passages.append(passage)
        self.anchors.append(anchor)
        return len(self.passages) - 1

    def heading(self, text: str, level: float, place: str, anchor: Anchor) -> None:
        if cleaned(text):
            self.close(level)
            self.blocks.append(Block(kind="heading", passage=self.add(text, place, anchor, "heading")))
            self._headings.append((level, label(text)))

    def subtitle(self, text: str, place: str, anchor: Anchor) -> None:
        """A date in it is the meeting's as often as the data's, so such a one leads to nothing."""
        if any(map(str.isdigit, text)):
            self.paragraph(text, place, anchor)
        else:
            self.heading(text, 0.5, place, anchor)

    def close(self, level: float) -> None:
        """What follows stands under no heading of this level, or a lower one."""
        self._headings = [each for each in self._headings if each[0] < level]

    def paragraph(
        self, text: str, place: str, anchor: Anchor, kind: Literal["paragraph", "item", "aside"] = "paragraph"
    ) -> None:
        if cleaned(text):
            shown = place if kind == "aside" else ""
            self.blocks.append(Block(kind=kind, place=shown, passage=self.add(text, place, anchor)))

    def lead_in(self) -> str:
        """The paragraph just before a table or a chart, if it is its caption or introduces it."""
        last = self.blocks[-1] if self.blocks else None
        text = (
            self.passages[last.passage].text if last and last.kind == "paragraph" and last.passage is not None else ""
        )
        return text if is_caption(text) or is_title(text) else ""

    def spend(self, cells: int) -> None:
        """Empty and merged cells are no passages, and cost as much to lay out."""
        self._cells += cells
        if self._cells > 10 * MAX_PASSAGES:
            raise self.too_long()

    def omit(self, place: str, what: Omitted) -> None:
        self.spend(1)
        self._unread[Unread(place=place, what=what)] = None

    def paper(self, form: Format, exported_from: str = "") -> Paper:
        if not self.passages:
            why = " Its pictures cannot be read." * any(each.what == "picture" for each in self._unread)
            raise Invalid(f"{self.name} has no text to tie out.{why}")
        return Paper(
            format=form,
            passages=tuple(self.passages),
            blocks=tuple(self.blocks),
            unread=tuple(self._unread),
            exported_from=exported_from,
        )

    def too_long(self) -> Invalid:
        limit = f"{MAX_PASSAGES:,} paragraphs and cells, or {MAX_CHARACTERS:,} characters"
        return Invalid(f"{self.name} is over the limit of {limit}. Split it, and tie out each part.")


def _labels(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (label(text[: 2 * MAX_LABEL]) for text in texts))))
