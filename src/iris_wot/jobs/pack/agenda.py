"""A pack's `parsed_query`."""

from typing import Literal

from iris_wot.documents import Record
from iris_wot.jobs.parts import MultipartQuery
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import Number

MAX_MESSAGES = 6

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


class Agenda(MultipartQuery):
    job: Literal["pack"] = "pack"
    period: Period
    queries: tuple[Query, ...]
    """One for each part. Sections and limits that ask the same share one."""
    sections: tuple[Item, ...]
    limits: tuple[Limit, ...] = ()


def leading(agenda: Agenda) -> list[tuple[int, int]]:
    """The metrics of the whole book that head the pack, each as its part and its place there.

    Those that lead a section come first, then those under a limit.
    """
    limited = {agenda.queries[limit.part].metrics[0] for limit in agenda.limits}
    found: dict[str, tuple[int, int]] = {}
    for item in agenda.sections:
        for at, metric in enumerate(() if (query := agenda.queries[item.part]).filters else query.metrics):
            if at < MAX_MESSAGES and (not at or metric in limited):
                found.setdefault(metric, (item.part, at))
    kept = sorted(found.values(), key=lambda place: place[1] > 0)[:MAX_MESSAGES]
    return [place for place in found.values() if place in kept]
