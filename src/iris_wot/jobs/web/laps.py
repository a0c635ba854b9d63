"""Every lap's report, and the three diffs between one and the next: text, figures and findings."""

import difflib
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from sqlalchemy import Connection

from iris_wot.jobs.memo.fields import migrated
from iris_wot.reports.recipes import Recipe
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger.run import Run

Json = dict[str, Any]

#: Keys of `report_content` that hold no prose.
_NOT_PROSE = re.compile(r"format|job|figures|sentences|chart_\w+")
_CITATION = re.compile(r" ?\[F\d+\]")


def laps(connection: Connection, run: Run) -> list[Json]:
    """Those that wrote a report and were not dropped, oldest first. All but the first have a `diff`."""
    fields: dict[int, Json] = {}
    for entry in reading.entries(connection, run.id):
        fields.setdefault(entry.lap, {}).update(entry.fields)
    verdicts = {event["lap"]: event for event in reading.events(connection, run.id, kinds=["verdict"])}
    found = [
        {
            "lap": lap,
            "text": dict(prose(bag["report_content"])),
            "figures": bag["report_content"].get("figures", []),
            "status": bag.get("compliance_result", {}).get("status"),
            "findings": bag.get("compliance_result", {}).get("findings", []),
            "final_because": verdicts.get(lap, {}).get("final_because"),
            "diff": None,
        }
        for lap, bag in sorted(fields.items())
        if "report_content" in bag and lap not in run.dropped_laps
    ]
    for before, after in pairwise(found):
        after["diff"] = diff(before, after)
    return found


def prose(value: Any, place: str = "") -> Iterator[tuple[str, str]]:
    """Each piece of a report's text, with its place as findings and decisions name it."""
    if isinstance(value, str):
        yield place, value
    for key, inner in (
        value.items() if isinstance(value, Mapping) else enumerate(value if isinstance(value, list) else ())
    ):
        if not _NOT_PROSE.fullmatch(str(key)):
            yield from prose(inner, f"{place}.{key}".lstrip("."))


def diff(before: Json, after: Json) -> Json:
    texts = {
        place: (before["text"].get(place, ""), after["text"].get(place, "")) for place in after["text"] | before["text"]
    }
    # Citations are numbered anew in each lap, which changes no word.
    bare = {place: [_CITATION.sub("", text) for text in pair] for place, pair in texts.items()}
    old, new = ({_identity(figure): figure for figure in lap["figures"]} for lap in (before, after))
    figures = [
        {
            "label": (new.get(key) or old[key])["label"],
            "unit": (new.get(key) or old[key]).get("unit"),
            "before": old.get(key, {}).get("value"),
            "after": new.get(key, {}).get("value"),
        }
        for key in new | old
    ]
    return {
        "text": [{"place": place, "parts": _words(*pair)} for place, pair in bare.items() if pair[0] != pair[1]],
        "figures": [figure for figure in figures if figure["before"] != figure["after"]],
        "findings": {
            "resolved": [finding for finding in before["findings"] if finding not in after["findings"]],
            "new": [finding for finding in after["findings"] if finding not in before["findings"]],
            "standing": [finding for finding in after["findings"] if finding in before["findings"]],
        },
    }


def _identity(figure: Json) -> str:
    recipe = [migrated(figure).get(name) for name in (*Recipe.model_fields, "period", "part", "aspect")]
    return repr(recipe) if any(recipe) else figure["label"]


def _words(before: str, after: str) -> list[tuple[str, str]]:
    """Runs of words, each `same`, `removed` or `added`."""
    old, new = re.findall(r"\S+\s*", before), re.findall(r"\S+\s*", after)
    parts = []
    for tag, a, b, c, d in difflib.SequenceMatcher(None, old, new).get_opcodes():
        kinds = [("same", old[a:b])] if tag == "equal" else [("removed", old[a:b]), ("added", new[c:d])]
        parts += [(kind, "".join(words)) for kind, words in kinds if words]
    return parts
