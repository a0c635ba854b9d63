"""A file of questions with their expected answers, and whether a run gave that answer."""

import json
from collections.abc import Mapping, Sequence
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from iris_wot.documents import Record, parse
from iris_wot.errors import Invalid

MAX_FILE_BYTES = 50_000_000
#: The places that a ratio is promised to.
_FINEST = Decimal("0.5e-8")

Outcome = Literal["right", "declined", "wrong", "failed"]
Row = Mapping[str, str | int | Decimal | None]


class Expectation(Record):
    rows: tuple[Row, ...] | None = None
    declined: bool = False
    why: str = ""

    @model_validator(mode="after")
    def _one_or_the_other(self) -> "Expectation":
        if self.declined == (self.rows is not None):
            raise ValueError('give either "rows" or "declined": true')
        if self.rows and not all(row and row.keys() == self.rows[0].keys() for row in self.rows):
            raise ValueError("give every row the same columns, and at least one")
        return self


class Case(BaseModel):
    """Any other key is its author's own."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    id: str
    question: str = Field(min_length=1)
    catalog: str = "demo"
    kind: str = ""
    expect: Expectation


def read_cases(path: Path) -> list[Case]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Invalid(f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes. Split it.")
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise Invalid(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise Invalid(f"{path} is not in UTF-8. Save it so.") from None
    cases = [_case(line, path, number) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not cases:
        raise Invalid(f"{path} holds no question.")
    return cases


def judge(case: Case, run: Mapping[str, Any]) -> tuple[Outcome, str]:
    """With the reason, unless it is right. A report that is held has still read the question, rightly or wrongly."""
    if run["state"] in ("unsupported", "needs_input"):
        return ("right", "") if case.expect.declined else ("declined", run["message"] or run["state"])
    if run["state"] not in ("parked", "held", "published"):
        return "failed", f"The run is {run['state']}. {run['message'] or ''}".strip()
    if case.expect.rows is None:
        return "wrong", f"It was answered, and should have been declined. {case.expect.why}".strip()
    bag = run["bag"]
    rows, dimensions = bag.get("data_result", {}).get("rows", ()), bag["parsed_query"].get("dimensions", ())
    fault = difference(case.expect.rows, rows, dimensions)
    return ("wrong", fault) if fault else ("right", "")


def difference(expected: Sequence[Row], given: Sequence[Row], dimensions: Sequence[str]) -> str:
    """The first one found. Rows may come in any order, and with further columns."""
    if len(expected) != len(given):
        return f"{len(given):,} row(s), and {len(expected):,} expected."
    columns = sorted(expected[0], key=lambda name: name not in dimensions) if expected else []
    if missing := [name for name in columns if any(name not in row for row in given)]:
        return f"There is no column {', '.join(missing)}."

    def in_order(rows: Sequence[Row]) -> list[list[Any]]:
        read = [[_value(row[name], name not in dimensions) for name in columns] for row in rows]
        return sorted(read, key=lambda row: [(type(value).__name__, value or 0) for value in row])

    for wanted, found in zip(in_order(expected), in_order(given), strict=True):
        for name, one, other in zip(columns, wanted, found, strict=True):
            if not _same(one, other):
                keys = [str(key) for column, key in zip(columns, found, strict=True) if column in dimensions]
                where = f" for {', '.join(keys)}" if keys and name not in dimensions else ""
                return f"{name} is {_shown(other)}{where}, and {_shown(one)} was expected."
    return ""


def _case(line: str, path: Path, number: int) -> Case:
    where = f"{path}, line {number}"
    try:
        given = json.loads(line, parse_float=Decimal)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise Invalid(f"{where} is no JSON object. Write one whole case on each line.")
    return parse(Case, {"id": f"line {number}", **given}, where)


def _value(given: object, numeric: bool) -> Decimal | str | None:
    if given is None or given == "":
        return None
    try:
        return number if numeric and (number := Decimal(str(given))).is_finite() else str(given)
    except InvalidOperation:
        return str(given)


def _same(wanted: Decimal | str | None, found: Decimal | str | None) -> bool:
    """IRIS gives money to the cent, so an expected average may have more places than the answer."""
    if not (isinstance(wanted, Decimal) and isinstance(found, Decimal)):
        return wanted == found
    places = -int(found.as_tuple().exponent)
    slack = max(Decimal("0.5").scaleb(-max(places, 2)), _FINEST) if places > 0 else _FINEST
    return found - slack <= wanted <= found + slack


def _shown(value: object) -> str:
    return "not available" if value is None else str(value)
