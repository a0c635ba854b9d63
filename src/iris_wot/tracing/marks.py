"""What a waterfall says of each span, on a page and in a terminal alike."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from iris_wot.tracing.spans import CALLED_OFF, SET_ASIDE, WAITING

#: `void` is for work that is neither an error nor a success.
Tone = Literal["bad", "warn", "void"]

_VOID = {CALLED_OFF: "called off", SET_ASIDE: "set aside", WAITING: "waited for a person"}


class Mark(NamedTuple):
    text: str
    tone: Tone


def failed(row: Mapping[str, Any]) -> bool:
    return bool(row["status"] == "Error" and row["attributes"].get("iris.outcome") not in _VOID)


def marks_of(row: Mapping[str, Any]) -> tuple[Mark, ...]:
    given = row["attributes"]
    outcome = given.get("iris.outcome", "")
    marks = (
        ("iris.denied" in given, Mark("denied", "bad")),
        (failed(row) and "iris.denied" not in given, Mark("error", "bad")),
        ("iris.retries" in given, Mark(f"retried ×{given.get('iris.retries')}", "warn")),
        (given.get("iris.fence", "1") != "1", Mark("redelivered", "warn")),
        (row["name"] == "stand_in", Mark("rules stood in", "warn")),
        (
            row["name"].startswith("hop ") and given.get("iris.hop.pattern") == "evaluate_optimize",
            Mark("sent back", "warn"),
        ),
        (outcome in _VOID, Mark(_VOID.get(outcome, ""), "void")),
        (outcome not in ("", "failed", *_VOID), Mark(outcome.replace("_", " "), "warn")),
    )
    return tuple(mark for holds, mark in marks if holds)
