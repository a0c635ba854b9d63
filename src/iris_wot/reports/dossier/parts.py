"""The fields of a dossier's bag."""

from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from iris_wot.documents import Record
from iris_wot.reports.content import ReportContent
from iris_wot.reports.recipes import Figure
from iris_wot.warehouse.catalog import Language
from iris_wot.warehouse.fetching import fetch_alone
from iris_wot.warehouse.fetching.statements import Select
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataResult, DataSummary, Statement
from iris_wot.warehouse.source import Source

Aspect = Literal["contribution", "rate", "mix", "portion", "limit"]


class Ask(Record):
    """What every dossier's `parsed_query` has."""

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
    async def read(cls, query: Query, source: Source, select: Select, against: Period | None = None) -> "Part":
        """One withheld part does not cost a pack the others. An explanation, with its `against`, has no use for it."""
        result, summary = await fetch_alone(query, source, select, against, even_withheld=against is None)
        return cls(query=query, result=result, summary=summary, withheld=summary.withholds())

    @property
    def keys(self) -> list[str]:
        """Every name of a group that a text about it may hold."""
        slices = filter(None, (self.summary.current, self.summary.prior))
        groups = [key for each in slices for group in each.groups for key in group.keys.values()]
        return [*groups, *(value for each in self.query.filters for value in each.values)]


class Dossier(Record):
    """`data_summary`."""

    format: Literal[1] = 1
    version: str
    parts: tuple[Part, ...] = Field(min_length=1)
    statements: tuple[Statement, ...] = ()
    levels: int = 0
    """In an explanation, how many parts, from the first, each drill into the one before."""

    @classmethod
    def of(cls, parts: Iterable[Part], levels: int = 0) -> "Dossier":
        parts = tuple(parts)
        statements = {each.model_dump_json(): each for part in parts for each in part.summary.statements}
        return cls(version=parts[0].summary.version, parts=parts, statements=tuple(statements.values()), levels=levels)


class PartFigure(Figure):
    aspect: Aspect | None = None
    """Set on a figure that only its job defines. For a `limit`, `count` is its place among the pack's limits."""


class Content(ReportContent):
    job: str
    figures: tuple[PartFigure, ...] = ()
