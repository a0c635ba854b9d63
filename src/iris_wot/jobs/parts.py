"""The bag of a document that rests on several queries: an explanation or a pack."""

from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from iris_wot.documents import Record
from iris_wot.reports.answer import Answer
from iris_wot.warehouse.catalog import Language
from iris_wot.warehouse.fetching import fetch_alone
from iris_wot.warehouse.fetching.statements import Select
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataResult, DataSummary, Statement
from iris_wot.warehouse.source import Source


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


class MultipartSummary(Record):
    """`data_summary`."""

    format: Literal[1] = 1
    version: str
    parts: tuple[Part, ...] = Field(min_length=1)
    statements: tuple[Statement, ...] = ()
    levels: int = 0
    """In an explanation, how many parts, from the first, each drill into the one before."""

    @classmethod
    def of(cls, parts: Iterable[Part], levels: int = 0) -> "MultipartSummary":
        parts = tuple(parts)
        statements = {each.model_dump_json(): each for part in parts for each in part.summary.statements}
        return cls(version=parts[0].summary.version, parts=parts, statements=tuple(statements.values()), levels=levels)

    @property
    def of_one_version(self) -> bool:
        return all(part.summary.version == self.version for part in self.parts)

    def answers(self) -> list[Answer]:
        return [Answer(part.query, part.result, part.summary, at) for at, part in enumerate(self.parts)]
