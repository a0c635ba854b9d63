"""What an import has understood of its files. It is kept, so that a later file is read as the earlier ones were."""

import datetime
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal

from pydantic import Field

from iris_wot.documents import Record
from iris_wot.warehouse.catalog import Table, Text
from iris_wot.warehouse.drafting.words import term

Role = Literal["dimension", "identifier", "amount", "count", "average", "percent", "date", "skip"]
#: A loan or an account, once; the same at each of several dates; something that happened; a sum for some group.
Row = Literal["record", "snapshot", "event", "total"]

ROLES: tuple[Role, ...] = ("dimension", "identifier", "amount", "count", "average", "percent", "date", "skip")
ROWS: tuple[Row, ...] = ("record", "snapshot", "event", "total")
SUMMED = ("amount", "count")
MEASURES = (*SUMMED, "average", "percent")
#: The meaning of a column that says which currency each row is in.
CURRENCY = "currency"
#: A column with more values than this does not keep them.
FEW_VALUES = 400


class Doubt(Record):
    """A question that can wait until a figure depends on it."""

    text: Text
    choices: dict[str, Text]
    columns: tuple[str, ...] = ()
    """Those of the table that are read by a guess meanwhile."""
    when: Literal["always", "over_time"] = "always"


class StudiedColumn(Record):
    name: str
    heading: str
    role: Role
    type: Literal["text", "integer", "decimal", "date", "boolean"]
    why: str = ""
    """Why it is left out, or is not summed."""
    told: bool = False
    """The user gave its role."""
    meaning: str = ""
    """In the vocabulary of lending."""
    distinct: int
    empty: int
    samples: tuple[str, ...] = ()
    values: tuple[str, ...] | None = None
    """For a group or a whole number with few values, all of them."""
    unique: bool = False
    """Each row of a file has a value of its own."""
    priced: bool = False
    """Its amounts are money."""
    currency: str | None = None
    """The one that its heading or its cells give."""
    points: bool | None = None
    """For a percentage, whether 4.5 is 4.5%. None where its cells say."""
    mixed: bool = False
    """Its percentages are in points from 1 up, and fractions below."""
    dusty: bool = False
    """It shows what floats left in the file."""
    repeats: bool = False
    """It holds the same cells as another column of its meaning."""
    steady: bool = False
    """A record keeps its value from one date to the next."""
    decimals: tuple[str, ...] = ()
    """What follows its whole numbers where files write them as `3.0`."""
    codes: tuple[str, ...] = ()
    """The numbers that stand for no value in it."""
    usual: float | None = None
    """About the middle one of its values in the latest file, in base units."""


class KeptFile(Record):
    name: str
    """What its sender called it, or the ClickHouse table."""
    digest: str = ""
    """Names its bytes in the warehouse. A ClickHouse table has none."""
    answers: dict[str, str] = Field(default_factory=dict)
    """Those that are about this file alone."""
    rows: int
    days: tuple[datetime.date, ...]
    """Those that its rows are dated at."""
    dated: Literal["column", "answer", "name", "nothing"]
    stated: tuple[str, ...] = ()
    """The dates in its name and title, and the one that its sender gave."""
    as_of: datetime.date | None = None
    """The one that its sender gave."""
    brought: datetime.date
    replaced: tuple[datetime.date, ...] = ()
    """Those of its days that a later file has taken over."""
    currency: str | None = None
    currencies: tuple[str, ...] = ()
    """Those in its column of currencies."""
    keys: tuple[str, ...] = ()
    """Some of its loans' identifiers."""
    declared: Table
    """How a load reads it."""
    notes: tuple[str, ...] = ()
    reconciled: tuple[Text, ...] = ()

    @property
    def kept_days(self) -> set[datetime.date]:
        return set(self.days) - set(self.replaced)


class StudiedTable(Record):
    """Files with the same columns."""

    name: str
    row: Row
    unsure: bool = False
    """Its rows may be the same book at each date, or may each stand once."""
    own: str | None = None
    """The column that says which record a row is."""
    keyed: bool = False
    """That column is never empty, and never repeats within a date."""
    clock: tuple[str, ...]
    """The columns that date the rows. It is one that no file has, where each file is dated as a whole."""
    date: str
    """The expression over them."""
    customer: str | None = None
    """The column that tells customers apart."""
    namesakes: bool = False
    """Borrowers' names and identifiers do not go one to one."""
    agreed: bool = True
    """Every way to tell default from its columns picks the same rows."""
    rates: tuple[tuple[str, datetime.date], ...] = ()
    """For a table of exchange rates, the currency and the day of each."""
    base: str | None = None
    """The currency whose rate is always 1."""
    answers: dict[str, str] = Field(default_factory=dict)
    """Those that hold for each of its files."""
    columns: dict[str, StudiedColumn]
    doubts: dict[str, Doubt] = Field(default_factory=dict)
    files: tuple[KeptFile, ...]

    @property
    def days(self) -> list[datetime.date]:
        return sorted({day for file in self.files for day in file.kept_days})

    @property
    def headings(self) -> dict[str, str]:
        return {name: each.heading for name, each in self.columns.items()}

    @property
    def is_dated(self) -> bool:
        return all(file.dated != "nothing" for file in self.files)

    @property
    def day(self) -> str:
        """Its date, for use inside an expression."""
        return term(self.date) if self.date in self.clock else self.date

    @property
    def doubts_about_time(self) -> list[str]:
        return [key for key, each in self.doubts.items() if not each.columns or set(each.columns) & set(self.clock)]

    def without(self, days: Collection[datetime.date]) -> str:
        """The test for its rows at other days than those. It stays the same as later days come."""
        runs = [list(run) for gone, run in groupby(self.days, days.__contains__) if gone]
        return outside(self.day, runs)

    def of(self, *roles: str) -> Iterator[StudiedColumn]:
        return (each for each in self.columns.values() if each.role in roles)


class Imported(Record):
    format: Literal[1] = 1
    tables: tuple[StudiedTable, ...] = ()
    answers: dict[str, str] = Field(default_factory=dict)
    """Those that hold for every table."""

    @property
    def files(self) -> list[KeptFile]:
        return [file for table in self.tables for file in table.files]


def outside(day: str, runs: Iterable[Sequence[datetime.date]]) -> str:
    return " AND ".join(f"NOT ({day} BETWEEN DATE '{run[0]}' AND DATE '{run[-1]}')" for run in runs)
