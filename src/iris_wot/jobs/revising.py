"""A reviewer's revision of one place in a report. The rest of the report is kept word for word."""

import copy
from collections.abc import Mapping
from typing import Any

from iris_wot.documents import Record
from iris_wot.reports.citations import CITATION
from iris_wot.wot.agent.desk import Desk

Json = dict[str, Any]


class Revision(Record):
    by: str
    place: str
    text: str | None = None
    """Their own words, which compliance checks like any others."""
    note: str | None = None

    @classmethod
    def of(cls, desk: Desk) -> "Revision | None":
        asked = desk.inputs.get("revision")
        return cls.model_validate(asked) if asked and "report_content" in desk.previous else None

    def briefing(self) -> str:
        return f"A reviewer asks that only {self.place} be revised; the rest is kept as it was. Their note: "

    def apply(self, earlier: Json, written: Json, renamed: Mapping[str, str]) -> Json:
        """The earlier text, with the place taken from the reviewer or else from what the author has now written."""
        merged: Json = _recited(copy.deepcopy(earlier), renamed)
        *path, last = (int(step) if step.isdecimal() else step for step in self.place.split("."))
        try:
            new = _at(written, [*path, last]) if self.text is None else _recited(self.text, renamed)
            _at(merged, path)[last] = new
        except LookupError:
            return written  # the report no longer has that place
        return merged


def _at(value: Any, path: list[int | str]) -> Any:
    for step in path:
        value = value[step]
    return value


def _recited(value: Any, renamed: Mapping[str, str]) -> Any:
    """Figures are numbered anew in each lap."""
    if isinstance(value, str):
        return CITATION.sub(lambda match: f"[{renamed.get(match[1], match[1])}]", value)
    if isinstance(value, dict):
        return {key: _recited(inner, renamed) for key, inner in value.items()}
    return [_recited(inner, renamed) for inner in value] if isinstance(value, list) else value
