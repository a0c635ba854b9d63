"""A pack's `parsed_query`."""

from typing import Literal

from iris_wot.documents import Record
from iris_wot.reports.dossier.parts import Ask
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import Number

Status = Literal["within", "watch", "breach", "unknown"]


class Item(Record):
    heading: str
    part: int
    show: Literal["level", "change"] = "level"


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


class Agenda(Ask):
    job: Literal["pack"] = "pack"
    period: Period
    queries: tuple[Query, ...]
    """One for each part. Sections and limits that ask the same share one."""
    sections: tuple[Item, ...]
    limits: tuple[Limit, ...] = ()
