"""A backup is a zip: `manifest.json`, `ledger.sqlite`, `clickhouse/TABLE.native`, and the home's files in `home/`."""

from iris_wot.documents import Record

FORMAT = 1
MANIFEST = "manifest.json"
LEDGER = "ledger.sqlite"
HOME = "home/"


class Table(Record):
    name: str
    create: str
    """What follows the name in its CREATE TABLE."""

    @property
    def member(self) -> str:
        return f"clickhouse/{self.name}.native"


class Manifest(Record):
    format: int = FORMAT
    made: str
    ledger: dict[str, int]
    """The rows of each table."""
    tables: tuple[Table, ...]
