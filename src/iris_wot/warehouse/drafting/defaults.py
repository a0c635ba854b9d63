"""The ways in which a tape can say that a loan is in default."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from iris_wot.warehouse.catalog import Text
from iris_wot.warehouse.drafting.interview import both
from iris_wot.warehouse.drafting.lending import Lending
from iris_wot.warehouse.drafting.studied import StudiedColumn
from iris_wot.warehouse.drafting.words import YES

DAYS = 90


@dataclass(frozen=True)
class Default:
    column: StudiedColumn
    values: tuple[str, ...] = ()
    """Those of the column that mean default."""
    days: int = 0
    """Or the days past due from which a loan is in default."""

    def test(self, column: str) -> str:
        """As a catalog's expression. It is unknown for an empty cell."""
        if self.days:
            return f"{column} >= {self.days}"
        if self.column.meaning in ("default", "npl"):
            return is_yes(self.column, column)
        return is_among(self.column, column, self.values)

    @property
    def words(self) -> Text:
        if self.days:
            return both(f"{{}} is {self.days} or more", f"{{}} vaut {self.days} ou plus", self.column.heading)
        if not self.values:
            return both("{} says so", "{} l'indique", self.column.heading)
        gaps = ["{}"] * len(self.values)
        return both(f"{{}} is {' or '.join(gaps)}", f"{{}} vaut {' ou '.join(gaps)}", self.column.heading, *self.values)


def definitions(columns: Iterable[StudiedColumn], lending: Lending) -> dict[str, Default]:
    """By the answer that picks each, the likeliest first. A flag of the bank's own leaves no other."""
    flags: dict[str, Default] = {}
    found: dict[str, Default] = {}
    for each in sorted(columns, key=lambda each: (each.meaning != "stage", each.meaning != "npl")):
        values = each.values or ()
        if each.meaning in ("default", "npl"):
            own = Default(each, tuple(value for value in values if value.casefold() in YES))
            (flags if each.meaning == "default" else found)[each.name] = own
        elif each.meaning == "stage" and values and all(re.fullmatch(r"\D*[123]\D*|(?i:poci)", v) for v in values):
            third = tuple(value for value in values if "3" in value) or (re.sub("[12]", "3", values[0]),)
            found[each.name] = Default(each, third)
        elif each.meaning == "status":
            bad = tuple(value for value in values if lending.is_value(value, "default"))
            troubled = tuple(value for value in values if not lending.is_value(value, "sound"))
            if bad:
                found[each.name] = Default(each, bad)
            if bad and troubled != bad and len(troubled) <= 8:
                found[f"{each.name}_troubled"] = Default(each, troubled)
        elif each.meaning == "arrears":
            found[each.name] = Default(each, days=DAYS)
            found[f"{each.name}_over"] = Default(each, days=DAYS + 1)
    # A stage or a flag is the bank's own judgement, which days past due only feed.
    judged = {name: each for name, each in found.items() if not each.days}
    return flags or (judged if any(each.column.meaning != "status" for each in judged.values()) else found)


def is_yes(column: StudiedColumn, sql: str) -> str:
    return f"{sql} = 1" if column.type == "integer" else f"lower({sql}) IN ({', '.join(map(literal, YES))})"


def is_among(column: StudiedColumn, sql: str, values: Iterable[str]) -> str:
    return f"{sql} IN ({', '.join(value if column.type == 'integer' else literal(value) for value in sorted(values))})"


def literal(text: str) -> str:
    return "'{}'".format(text.replace("'", "''"))
