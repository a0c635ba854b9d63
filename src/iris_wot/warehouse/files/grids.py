"""A grid: rows of cells as text, before anything is known of a header. Each kind of file has its own."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import islice
from math import isfinite
from typing import Any

from iris_wot.errors import Invalid
from iris_wot.warehouse.files.blocks import Block, Row, gathered

MAX_TITLE_LINES = 50
TOP_LINES = 2 * MAX_TITLE_LINES


class Doubt(Invalid):
    """A file has several readings. A catalog settles it with a key, and an import with the answer to `key`."""

    def __init__(self, message: str, key: str = "", cause: str = "", choices: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.key, self.cause, self.choices = key, cause, choices or {}


class Grid(ABC):
    #: It is a server's table, whose rows have no lines and no layout.
    served = False
    #: The name of the sheet, in a workbook.
    sheet = ""
    #: Headings of columns that are text by their own declaration, whatever they look like.
    texts: frozenset[str] = frozenset()
    #: Its cells or rows, where that is known beforehand.
    size = 0
    #: It shows only some of its rows.
    sampled = False
    #: The share of it that has been read.
    done = 0.0

    def __init__(self, origin: str) -> None:
        self.origin = origin

    @abstractmethod
    def rows(self, separator: str, skipped: int) -> Iterator[Row]:
        """All that follows the first `skipped` lines."""

    def blocks(self, separator: str, skipped: int, width: int) -> Iterator[Block]:
        """The same, many at a time."""
        return gathered(self.rows(separator, skipped), width)

    @property
    def separators(self) -> str:
        """Those that might part its cells."""
        return ","

    def merged(self, line: int) -> Mapping[int, int]:
        """For each cell of a line that is merged to the right, the last place that it covers."""
        return {}

    def hidden(self) -> frozenset[int]:
        """The lines that someone who opens it does not see."""
        return frozenset()

    def peek(self, separator: str, skipped: int) -> Iterator[Row]:
        """The same, of its top alone, and never failing."""
        return iter(self._top[skipped:])

    @cached_property
    def _top(self) -> list[Row]:
        return list(islice(self.rows(",", 0), TOP_LINES))


def spelt(value: Any) -> str:
    """A typed value, in a spelling that has one reading."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        # Fifteen digits are all that a float holds of what was typed.
        value = None if not isfinite(value) else int(value) if value.is_integer() else f"{value:.15g}"
    elif isinstance(value, Decimal):
        value = f"{value:f}"
    elif isinstance(value, date):
        return value.isoformat()[:10]
    elif isinstance(value, bool):
        return str(value).lower()
    text = "" if value is None else str(value)
    return f"{text}0" if text[-4:-3] == "." else text  # or 1.234 could be a thousand
