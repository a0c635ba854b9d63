"""What differs between two results: their words, their other values and their findings."""

import difflib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

Json = dict[str, Any]

#: Of one diff. The rest is counted.
MAX_CHANGES = 200
#: Matching takes time by the square, so a longer stretch that differs is shown as replaced whole.
_MATCHED_WORDS = 4_000


def leaves(value: Any, place: str = "", without: re.Pattern[str] | None = None) -> Iterator[tuple[str, Any]]:
    """Each value that holds no other, with its dotted place. `without` matches keys to pass over."""
    if not (isinstance(value, Mapping | list) and value):
        yield place, value
        return
    for key, inner in value.items() if isinstance(value, Mapping) else enumerate(value):
        if not (without and without.fullmatch(str(key))):
            yield from leaves(inner, f"{place}.{key}".lstrip("."), without)


def texts_and_values(fields: Mapping[str, Any]) -> tuple[dict[str, str], dict[str, str]]:
    """By place. A value is given as JSON, so that 1 is not true, and null is not a missing one."""
    found = [leaf for name, value in fields.items() for leaf in leaves(value, name)]
    texts = {place: value for place, value in found if isinstance(value, str) and value}
    return texts, {place: json.dumps(value) for place, value in found if place not in texts}


def of_fields(before: Mapping[str, Any], after: Mapping[str, Any]) -> Json:
    """`text` and `figures`, as a lap's diff has them, and how many changes are `left_out`."""
    (old_texts, old), (new_texts, new) = texts_and_values(before), texts_and_values(after)
    reworded = [place for place in new_texts | old_texts if old_texts.get(place) != new_texts.get(place)]
    changed = [place for place in new | old if old.get(place) != new.get(place)]
    return {
        "text": [
            {"place": place, "parts": words(old_texts.get(place, ""), new_texts.get(place, ""))}
            for place in reworded[:MAX_CHANGES]
        ],
        "figures": [
            {"label": place, "unit": None, "before": old.get(place), "after": new.get(place)}
            for place in changed[:MAX_CHANGES]
        ],
        "left_out": len(reworded[MAX_CHANGES:]) + len(changed[MAX_CHANGES:]),
    }


def of_findings(before: Sequence[Json], after: Sequence[Json]) -> Json:
    return {
        "resolved": [finding for finding in before if finding not in after],
        "new": [finding for finding in after if finding not in before],
        "standing": [finding for finding in after if finding in before],
    }


def words(before: str, after: str) -> list[tuple[str, str]]:
    """Runs of words, each `same`, `removed` or `added`."""
    old, new = (re.findall(r"\s*\S+\s*|\s+", text) for text in (before, after))
    parts = []
    for tag, a, b, c, d in _matched(old, new):
        kinds = [("same", old[a:b])] if tag == "equal" else [("removed", old[a:b]), ("added", new[c:d])]
        parts += [(kind, "".join(run)) for kind, run in kinds if run]
    return parts


def _matched(old: list[str], new: list[str]) -> Sequence[tuple[str, int, int, int, int]]:
    if max(len(old), len(new)) <= _MATCHED_WORDS:
        return difflib.SequenceMatcher(None, old, new).get_opcodes()
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    a, b = len(old) - tail, len(new) - tail
    middle = [("replace", 0, a - head, 0, b - head)]
    inner = _matched(old[head:a], new[head:b]) if max(a, b) - head <= _MATCHED_WORDS else middle
    shifted = [(tag, i + head, j + head, k + head, m + head) for tag, i, j, k, m in inner]
    return [("equal", 0, head, 0, head), *shifted, ("equal", a, len(old), b, len(new))]


def _shared(old: list[str], new: list[str]) -> int:
    """How many words both start with."""
    return next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
