"""A tie-out's inputs, and its fields in the bag."""

import base64
import zlib
from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import Any, Literal, Self, get_args

from iris_wot.documents import Record, optional
from iris_wot.jobs.parts import MultipartQuery, Part
from iris_wot.jobs.tieout.files.paper import Paper
from iris_wot.jobs.tieout.numbers import Number, Status, Tie
from iris_wot.reports.content import ReportContent
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.result import DataResult, Statement

JOB = "tieout"
STATUSES: tuple[Status, ...] = get_args(Status)

_COLUMNS = ("place", "text", "status", "reading", "value", "note")


class Bulk(Record):
    paper: Paper
    original: dict[str, Any] | None = None
    """The bag of the run that it was exported from."""

    def packed(self) -> str:
        """A run's inputs are written at every hop, and parsed for every list of runs."""
        return base64.b64encode(zlib.compress(self.model_dump_json(exclude_defaults=True).encode())).decode()

    @classmethod
    def unpacked(cls, text: str) -> Self:
        return cls.model_validate_json(zlib.decompress(base64.b64decode(text)))


class Sent(Record):
    """`inputs.paper`."""

    name: str
    sha256: str
    period: str
    bulk: str
    original: str = ""
    """The run that it is an export of, if its sender may see that."""
    alone: bool = False
    """No catalog is read: that run is a memo, or its catalog is gone or not open to the sender."""
    of_stored_deal: bool = False
    ties: tuple[Tie, ...] = ()
    """With those that the sender made in other papers, which nobody else may see."""
    requester: str = ""


class Errand(MultipartQuery):
    """`parsed_query`."""

    job: Literal["tieout"] = "tieout"
    file: str
    sha256: str
    period: Period | None = None
    """What goes without saying. An export may leave it to its run."""
    original: str = optional("")
    ties_sha256: str = optional("")
    """So that a lap with other ties asks something else."""


class Origin(Record):
    """The data, for the page's head. A paper may name no figure, and so have no part to say this."""

    owner: str
    currency: str
    as_of: date | None = None
    note: str = ""
    synthetic: bool = False
    restricted: bool = False


class TieOutSummary(Record):
    """`data_summary`."""

    format: Literal[1] = 1
    version: str
    origin: Origin
    paper: Paper
    numbers: tuple[Number, ...]
    parts: tuple[Part, ...]
    statements: tuple[Statement, ...]
    ties: tuple[Tie, ...] = optional(())
    """Those that bear on its numbers."""

    @property
    def counts(self) -> dict[Status, int]:
        found = Counter(number.status for number in self.numbers)
        return {status: found[status] for status in STATUSES}


class TieOutContent(ReportContent):
    job: Literal["tieout"] = "tieout"


def table_of(numbers: Sequence[Number]) -> DataResult:
    """`data_result`."""
    return DataResult(columns=_COLUMNS, rows=tuple(each.model_dump(include=set(_COLUMNS)) for each in numbers))


def reference(index: int) -> str:
    """How the page, the comments and a recheck name a number."""
    return f"N{index + 1}"
