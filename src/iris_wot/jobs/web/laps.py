"""Every lap's report, and the three diffs between one and the next: text, figures and findings."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from sqlalchemy import Connection

from iris_wot.hive import diffs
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


def prose(value: Any) -> Iterator[tuple[str, str]]:
    """Each piece of a report's text, with its place as findings and decisions name it."""
    return ((place, text) for place, text in diffs.leaves(value, without=_NOT_PROSE) if isinstance(text, str))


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
        "text": [{"place": place, "parts": diffs.words(*pair)} for place, pair in bare.items() if pair[0] != pair[1]],
        "figures": [figure for figure in figures if figure["before"] != figure["after"]],
        "findings": diffs.of_findings(before["findings"], after["findings"]),
        "left_out": 0,
    }


def _identity(figure: Json) -> str:
    recipe = [migrated(figure).get(name) for name in (*Recipe.model_fields, "period", "part", "aspect")]
    return repr(recipe) if any(recipe) else figure["label"]
