"""A paper as it was read: its passages for the engine, and enough of its shape to show it again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from iris_wot.documents import Record, optional
from iris_wot.jobs.tieout.numbers import Passage

Format = Literal["docx", "pptx", "md", "txt"]
Omitted = Literal["picture", "object", "chart", "deleted", "hidden", "comments", "contents", "template", "overflow"]


class Block(Record):
    kind: Literal["heading", "paragraph", "item", "aside", "table", "chart", "slide"]
    """An `aside` stands outside the flow: a footnote, a text box, a page's header or a speaker's note."""
    place: str = optional("")
    passage: int | None = optional(None)
    rows: tuple[tuple[int | str, ...], ...] = optional(())
    """Each cell's passage, or a text that is only a label."""
    head: int = optional(0)
    """How many of the rows are headers."""


class Unread(Record):
    """Something that may hold a number, and was not read."""

    place: str
    what: Omitted


class Paper(Record):
    format: Format
    passages: tuple[Passage, ...]
    blocks: tuple[Block, ...]
    unread: tuple[Unread, ...] = ()
    exported_from: str = optional("")
    """The run that the file says it is an export of."""


@dataclass(frozen=True)
class Comment:
    passage: int | None
    """None for one on the whole paper."""
    start: int
    end: int
    author: str
    text: str
    alone: bool = False
    """It must be seen, so it is never merged with its neighbours."""


def merged(comments: Iterable[Comment]) -> Iterator[tuple[str, list[str]]]:
    """Where several can only stand on one thing, such as a chart: each one's author and lines, the urgent first."""
    rest: dict[str, list[str]] = {}
    for each in comments:
        if each.alone:
            yield each.author, each.text.split("\n")
        else:
            rest.setdefault(each.author, []).append(each.text)
    yield from rest.items()
