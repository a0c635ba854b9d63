"""The `parsed_query` of a pack, and of an overview, which is a pack that is planned from an open question."""

from itertools import count
from typing import Literal

from iris_wot.documents import Record, optional
from iris_wot.jobs.parts import MultipartQuery
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import Number

MAX_MESSAGES = 6

Status = Literal["within", "watch", "breach", "unknown"]


class Item(Record):
    heading: str
    """With none, what its chart shows."""
    part: int
    show: Literal["level", "change"] = "level"
    metric: str = optional("")
    """The only one of its part's that it is about."""


class Limit(Record):
    """On a part's total. With a breakdown: on the share of the `top` groups or of one `group`, else on each group."""

    name: str
    part: int
    side: Literal["max", "min"]
    value: Number
    watch: Number | None = None
    top: int | None = None
    group: str | None = None

    @property
    def on_share(self) -> bool:
        return self.top is not None or self.group is not None


class Withheld(Record):
    """A section or a limit that the requester may not see. Nothing is read for it."""

    name: str
    number: int
    """Its place in the file, from 1."""
    reason: str


class Overview(Record):
    """Part 0 has its headline measures. The data decides which of the other parts become sections."""

    topic: str = ""
    about: tuple[tuple[str, ...], ...] = ()
    """The things that the question named, such as loans."""
    whole: int | None = None
    """The headline measures without the filters."""
    trend: int | None = None
    breakdowns: tuple[int, ...] = ()


class Agenda(MultipartQuery):
    job: Literal["pack"] = "pack"
    period: Period
    queries: tuple[Query, ...]
    """One for each part. Sections and limits that ask the same share one."""
    sections: tuple[Item, ...]
    limits: tuple[Limit, ...] = ()
    withheld_sections: tuple[Withheld, ...] = optional(())
    withheld_limits: tuple[Withheld, ...] = optional(())
    overview: Overview | None = optional(None)
    query: Query | None = optional(None)
    """Of an overview: what a follow-up or a note builds on."""

    def numbered(self) -> dict[int, Item]:
        """A pack's sections by their number in its file, without those that are withheld."""
        closed = {each.number for each in self.withheld_sections}
        return dict(zip((number for number in count(1) if number not in closed), self.sections, strict=False))
