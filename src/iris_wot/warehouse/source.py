"""A source: a catalog, and what its data holds as far as one user may see."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from pydantic import Field

from iris_wot.documents import Record
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.layout import FORMAT


@dataclass(frozen=True, slots=True)
class Value:
    """A source may take 100,000 of them to another process, which is slow for a `Record`."""

    name: str
    key: str | None = None
    former_names: tuple[str, ...] = ()

    def __reduce__(self) -> tuple[type["Value"], tuple[str, str | None, tuple[str, ...]]]:
        return Value, (self.name, self.key, self.former_names)


class Coverage(Record):
    first: date
    last: date
    snapshots: tuple[date, ...] = ()
    """For a stock, every date that it was recorded on."""
    recurs: bool = False
    """For a stock: its records have a key, stand once at each date, and are found again at another."""
    repeats: bool = False
    """Some record has several rows: of a flow, or of one snapshot."""
    edges: dict[str, tuple[Decimal, ...]] = Field(default_factory=dict)
    """By column, round edges that suit its values."""


class Nesting(Record):
    within: dict[str, tuple[str, ...]]
    """For a dimension, those in one of whose values each of its own lies, strays aside: `branch: (region,)`."""
    part_of: dict[str, tuple[str, ...]]
    """For a summed column, those that it equals in many rows where it is not zero, and is no larger than."""

    def same(self, column: str) -> str:
        """Equal columns go by one name, so that each is counted once."""
        equals = (other for other in self.part_of.get(column, ()) if column in self.part_of.get(other, ()))
        return min([column, *equals])

    def wholes(self, column: str) -> set[str]:
        """Those that it is a part of, and not equal to."""
        return set(map(self.same, self.part_of.get(column, ()))) - {self.same(column)}


class Source(Record):
    catalog: Catalog
    version: str
    """A digest of the catalog and its data. Loading the same files again gives the same one."""
    scope: dict[str, tuple[str, ...]]
    values: dict[str, tuple[Value, ...]]
    """By dimension, within the scope."""
    coverage: dict[str, Coverage]
    """By fact; one with no rows is left out."""
    nesting: dict[str, Nesting] = Field(default_factory=dict)
    """By fact, where small cells are withheld."""
    records: bool = False
    """The user has the right to records."""
    layout: int = FORMAT
    """The format that its tables are stored in."""
