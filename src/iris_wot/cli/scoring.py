"""A file of questions with their expected answers, and whether a run gave that answer."""

import json
from collections.abc import Mapping, Sequence
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator

from iris_wot.documents import Record, parse
from iris_wot.errors import Invalid
from iris_wot.hive.diffs import leaves

MAX_FILE_BYTES = 50_000_000
#: The places that a ratio is promised to.
_FINEST = Decimal("0.5e-8")
_TRUTHS = ("true", "false")

Outcome = Literal["right", "declined", "wrong", "failed"]
Row = Mapping[str, str | int | Decimal | None]


class Call(Record):
    tool: str
    arguments: JsonValue


class Expectation(Record):
    rows: tuple[Row, ...] | None = None
    declined: bool = False
    fields: dict[str, JsonValue] | None = None
    """By their paths in the bag."""
    state: Literal["parked", "held", "denied", "done"] | None = None
    approval: Call | None = None
    """What the run asks a reviewer to approve. The case ends there."""
    why: str = ""

    @model_validator(mode="after")
    def _one_or_the_other(self) -> "Expectation":
        if self.declined == (self.rows is not None or any((self.fields, self.state, self.approval))):
            raise ValueError('give either "rows" or "declined": true, or else "fields", "state" or "approval"')
        if self.rows and not all(row and row.keys() == self.rows[0].keys() for row in self.rows):
            raise ValueError("give every row the same columns, and at least one")
        return self


class Case(BaseModel):
    """Any other key is its author's own."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    id: str
    question: str = ""
    after: tuple[str, ...] = ()
    """Earlier turns of the conversation, which the question follows."""
    catalog: str = "demo"
    query: dict[str, JsonValue] | None = None
    pack: dict[str, JsonValue] | None = None
    deal: dict[str, JsonValue] | None = None
    web: str | None = None
    inputs: dict[str, JsonValue] = Field(default_factory=dict)
    kind: str = ""
    expect: Expectation

    @model_validator(mode="after")
    def _asks_one_thing(self) -> "Case":
        if bool(self.question) + sum(each is not None for each in (self.query, self.pack, self.deal)) != 1:
            raise ValueError('give one of "question", "query", "pack" and "deal"')
        if (self.web or self.after) and not self.question:
            raise ValueError('"web" and "after" go with "question"')
        if self.web and (self.after or self.expect.rows is not None):
            raise ValueError('"after" and "rows" are for banking questions. For a web, expect "fields"')
        if self.inputs and not self.web:
            raise ValueError('"inputs" go with "web"')
        return self

    @property
    def label(self) -> str:
        return self.question or ("A typed query" if self.query else "A pack" if self.pack else "A credit memo")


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
    expect, state, bag = case.expect, run["state"], run["bag"]
    told = f"The run is {state}. {run['message'] or ''}".strip()
    if state == "awaiting_approval":
        if not expect.approval:
            return "wrong", f"{told} The case expects no approval."
        asked = {"approval": {key: run["approval"][key] for key in Call.model_fields}}
        fault = mismatch({"approval": expect.approval.model_dump()}, asked)
    elif state in ("failed", "cancelled") or (state == "denied" and expect.state != state):
        return "failed", told
    elif expect.declined:
        return "wrong", f"It was answered, and should have been declined. {expect.why}".strip()
    elif state != (expect.state or state) or (state == "done" and not expect.state):
        fault = f"{told} It should be {expect.state or 'parked'}."
    elif expect.approval and not (expect.fields or expect.state):
        fault = f"It asked for no approval, and should have asked to call {expect.approval.tool}."
    elif not (fault := mismatch(expect.fields or {}, bag)) and expect.rows is not None:
        rows, dimensions = bag.get("data_result", {}).get("rows", ()), bag["parsed_query"].get("dimensions", ())
        fault = difference(expect.rows, rows, dimensions)
    return ("wrong", fault) if fault else ("right", "")


def mismatch(expected: Mapping[str, Any], bag: Mapping[str, Any]) -> str:
    """The first one found. Each path's value must be the expected one in whole."""
    for path, value in expected.items():
        wanted = dict(leaves(value, path))
        own = leaves(bag[name], name) if (name := path.partition(".")[0]) in bag else ()
        found = {place: each for place, each in own if f"{place}.".startswith(f"{path}.")}
        for place in wanted | found:
            one, other = (json.dumps(side[place])[:200] if place in side else "absent" for side in (wanted, found))
            # 1 is 1.0, and is not true.
            if (
                place not in wanted
                or place not in found
                or wanted[place] != found[place]
                or (one in _TRUTHS) != (other in _TRUTHS)
            ):
                return f"{place} is {other}, and {one} was expected."
    return ""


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
    # Rows are read exactly. All else is sent to the server, or held against what it sends, as plain JSON.
    plain = json.loads(line)
    if isinstance(plain.get("expect"), dict) and "rows" in plain["expect"]:
        plain["expect"]["rows"] = given["expect"]["rows"]
    return parse(Case, {"id": f"line {number}", **plain}, where)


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
