"""A book: one table's rows with every column that they have, their own and those of the tables joined to them."""

from dataclasses import dataclass, field
from datetime import date

from iris_wot.warehouse.drafting.studied import StudiedColumn, StudiedTable
from iris_wot.warehouse.drafting.words import Names, label, names, says, subject, term, words

#: Meanings that any account may have. With another, the rows are loans.
_OF_ANY_ACCOUNT = ("", "balance", "rate", "status", "borrower", "reporting", "origination", "maturity", "currency")


@dataclass(frozen=True, eq=False)
class Seen:
    column: StudiedColumn
    route: tuple[str, ...] = ()
    """The joins that lead to it."""
    called: str = ""
    """The name that the user gave it."""
    doubts: tuple[str, ...] = ()
    """The keys of the open questions that its values rest on."""
    lacking: frozenset[date] = frozenset()
    """The book's days that lack it altogether."""
    sparse: bool = False
    """Its table has fewer keys than the book, so some rows have no match."""
    only_if: str = ""
    """The rows that have it, where the join alone would give it to more."""
    field: str = ""
    """Its name in its own table, where another column of the book has that."""

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def heading(self) -> str:
        return self.column.heading

    @property
    def meaning(self) -> str:
        return self.column.meaning

    @property
    def sql(self) -> str:
        """For use inside an expression."""
        path = ".".join(map(term, (*self.route, self.field or self.name)))
        return f"if({self.only_if}, {path}, NULL)" if self.only_if else path

    @property
    def plain(self) -> str:
        """As a whole expression, where no keyword needs quotes."""
        return self.sql if self.only_if else self.sql.replace('"', "")

    @property
    def is_nil(self) -> bool:
        """Every row has 0, so it is no measure of size."""
        return self.column.values == ("0",)

    def says(self, cue: str) -> bool:
        return says(self.heading, cue)


@dataclass(eq=False)
class Book:
    table: StudiedTable
    seen: list[Seen]
    is_budget: bool = False
    qualifier: str = ""
    """Tells its metrics from those of another book."""
    cuts: dict[str, str] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)
    """These two are what its facts list."""
    originated: str | None = None

    def of(self, *roles: str) -> list[Seen]:
        return [each for each in self.seen if each.column.role in roles]

    def meaning(self, name: str) -> list[Seen]:
        """The columns that could be the one of that meaning."""
        return [each for each in self.seen if each.meaning == name and not each.column.repeats]

    def own(self, name: str | None) -> Seen | None:
        return next((each for each in self.seen if each.name == name and not each.route), None)

    @property
    def is_lending(self) -> bool:
        if self.table.row == "total":
            return False
        said = self._said_thing()
        evidence = any(each.meaning not in _OF_ANY_ACCOUNT for each in self.seen)
        return names(said).en == "loan" or (evidence and not says(said, "event"))

    @property
    def thing(self) -> Names:
        """What a row is called."""
        if said := self._said_thing():
            return names(said)
        if self.is_lending:
            return names("account" if self.meaning("limit") and not self.meaning("lent") else "loan")
        return names(f"{self.qualifier} row".strip())

    def _said_thing(self) -> str:
        own = subject(self.table.columns[self.table.own].heading) if self.table.own else ""
        known = [word for word in own.split() if says(word, "thing")]
        if own and not says(own, "counter"):
            return known[0] if known and len(own.split()) > 2 else own
        # A file named `loans` holds loans, unless its rows are sums of them.
        held = [word.removesuffix("s") for word in words(label(self.table.name)).split() if self.table.row != "total"]
        return next((word for word in held if says(word, "thing")), "")
