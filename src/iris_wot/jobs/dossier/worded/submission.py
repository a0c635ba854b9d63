"""A submission as plain text, for the jobs that do not state typed claims."""

import copy
from collections.abc import Callable, Mapping
from typing import Any

from iris_wot.documents import Record
from iris_wot.errors import Refusal
from iris_wot.jobs.revising import Revision
from iris_wot.reports import draft
from iris_wot.reports.citations import CITATION
from iris_wot.reports.content import Section

MAX_TITLE, MAX_TEXT = 2_000, 20_000

Json = dict[str, Any]


class Submission(Record):
    title: str
    executive_summary: str
    sections: tuple[Section, ...]
    methodology_note: str = ""


def as_text(given: draft.Submission) -> Submission:
    if any(point.claims for points in given.places().values() for point in points):
        raise Refusal("This kind of document takes plain text, and no typed claims.")
    words = {place: " ".join(point.text for point in points) for place, points in given.places().items()}
    sections = (
        each.chart().model_copy(update={name: words[f"sections.{at}.{name}"] for name in ("title", "content")})
        for at, each in enumerate(given.sections)
    )
    return Submission(
        title=words["title"],
        executive_summary=words["executive_summary"],
        sections=tuple(sections),
        methodology_note=words["methodology_note"],
    )


def wording_faults(args: Submission, of_chart: Callable[[int, Section], list[str]]) -> list[str]:
    faults = [f"{name} is empty." for name in ("title", "executive_summary") if not getattr(args, name).strip()]
    for index, section in enumerate(args.sections):
        own = of_chart(index, section)
        if not (section.title.strip() and section.content.strip()):
            own.append("It needs a title and content.")
        if len(section.title) > MAX_TITLE or len(section.content) > MAX_TEXT:
            own.append(f"Shorten it: a title may have {MAX_TITLE:,} characters, and content {MAX_TEXT:,}.")
        faults += [f"sections.{index}: {fault}" for fault in own]
    return faults


def revised(revision: Revision, earlier: Json, written: Json, renamed: Mapping[str, str]) -> Json:
    """The earlier text, with the place taken from the reviewer or else from what the author has now written."""
    merged: Json = _recited(copy.deepcopy(earlier), renamed)
    *path, last = (int(step) if step.isdecimal() else step for step in revision.place.split("."))
    try:
        new = _at(written, [*path, last]) if revision.text is None else _recited(revision.text, renamed)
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
