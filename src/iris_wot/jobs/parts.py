"""The bag of a document that rests on several queries: an explanation or a pack."""

from collections.abc import Iterable
from datetime import date
from typing import Literal

from pydantic import Field

from iris_wot.documents import Record, optional
from iris_wot.reports.answer import Answer
from iris_wot.reports.recipes import Figure
from iris_wot.warehouse.catalog import Language
from iris_wot.warehouse.fetching import fetch_alone
from iris_wot.warehouse.fetching.statements import Select
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataResult, DataSummary, Number, Statement
from iris_wot.warehouse.source import Source
from iris_wot.wot.agent.desk import Stop


class MultipartQuery(Record):
    """What the `parsed_query` of both has."""

    format: Literal[1] = 1
    catalog: str
    language: Language = "en"
    title: str
    reading: str = ""
    assumptions: tuple[str, ...] = ()
    notes_applied: tuple[str, ...] = ()


class Part(Record):
    """One query with its answer, after scope and suppression."""

    query: Query
    result: DataResult
    summary: DataSummary
    withheld: bool = False
    """Some group was withheld, in either window. Where none was, an absent group is really absent."""
    within: tuple[tuple[str, str], ...] = ()
    """In an explanation, the groups that were drilled into: each dimension, with its value as a report shows it."""

    @classmethod
    async def read(
        cls, query: Query, source: Source, select: Select, against: Period | None = None, even_withheld: bool = False
    ) -> "Part":
        """One withheld part does not cost a pack the others. An explanation, with its `against`, has no use for it."""
        result, summary = await fetch_alone(
            query, source, select, against, even_withheld=even_withheld or against is None
        )
        return cls(query=query, result=result, summary=summary, withheld=summary.withholds())


class Reach(Record):
    """What it takes to read a part again over the days that it covered. That later days have come is no restatement."""

    query: Query
    days: tuple[Period, ...]
    windows: tuple[tuple[Period, date | None, date | None] | None, ...]
    """This one and the prior: the days of each, its opening and its closing."""

    @classmethod
    def of(cls, part: Part) -> "Reach":
        then, apart = part.summary, len(part.query.periods) > 1 and not part.query.grain
        windows = tuple(each and (each.period, each.opening, each.closing) for each in (then.current, then.prior))
        return cls(query=part.query, days=then.steps if apart else (then.current.period,), windows=windows)

    async def read(self, source: Source, select: Select, explains: bool = False) -> Part | None:
        """A pack's part is first asked as it was, since a change or a movement may rest on days outside its own."""
        try:
            now = None if explains else await Part.read(self.query, source, select)
            if now is None or Reach.of(now).windows != self.windows:
                query, prior = self.query.model_copy(update={"periods": self.days}), self.windows[1]
                now = await Part.read(query, source, select, prior[0] if prior else None, even_withheld=not explains)
        except Stop:
            return None
        return now


class Stood(Record):
    """A limit as an earlier edition published it."""

    name: str
    side: Literal["max", "min"]
    unit: str
    limit: Number
    value: Number | None
    status: str
    group: str | None = None


class LimitChange(Record):
    change: Literal["new_breach", "cured", "unassessed", "dropped"]
    at: int | None
    """Its place among this edition's limits. None if the pack no longer has it."""
    stood: Stood | None
    """None for a limit that is new."""


class Restatement(Record):
    published: Figure
    """Its `part` is a place in `Since.parts`."""
    now: Number


class Since(Record):
    """What has changed since a pack's last published edition."""

    run: str
    report_sha256: str
    period: Period
    limits: tuple[LimitChange, ...] = ()
    restated: tuple[Restatement, ...] = ()
    parts: tuple[Part, ...] = ()
    """That edition's questions, answered from this one's data. Only those with a restated figure are kept."""
    unread: bool = False
    """Some of its figures can no longer be read."""

    def answers(self) -> list[Answer]:
        return [Answer(part.query, part.result, part.summary, at) for at, part in enumerate(self.parts)]


class MultipartSummary(Record):
    """`data_summary`."""

    format: Literal[1] = 1
    version: str
    parts: tuple[Part, ...] = Field(min_length=1)
    statements: tuple[Statement, ...] = ()
    levels: int = 0
    """In an explanation, how many parts, from the first, each drill into the one before."""
    since: Since | None = optional(None)

    @classmethod
    def of(cls, parts: Iterable[Part], levels: int = 0) -> "MultipartSummary":
        parts = tuple(parts)
        statements = {each.model_dump_json(): each for part in parts for each in part.summary.statements}
        return cls(version=parts[0].summary.version, parts=parts, statements=tuple(statements.values()), levels=levels)

    @property
    def of_one_version(self) -> bool:
        earlier = self.since.parts if self.since else ()
        return all(part.summary.version == self.version for part in (*self.parts, *earlier))

    def answers(self) -> list[Answer]:
        return [Answer(part.query, part.result, part.summary, at) for at, part in enumerate(self.parts)]
