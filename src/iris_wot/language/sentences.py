"""Where sentences end."""

import re
from collections.abc import Iterable

_STOP = re.compile(r"[.!?…]+[”’»\")]*(?=\s)")
_ABBREVIATED = re.compile(r"\b(?:[^\W\d_]\.[^\W\d_]|[A-Z]|Mrs?|Ms|Mme|Dr|St|No|vs|cf|approx|env|excl|incl)\.$")


def split(paragraph: str, names: Iterable[str]) -> list[str]:
    """Into sentences. A full stop within one of `names`, or after an abbreviation, ends none."""
    inside = {
        at
        for name in names
        if name in paragraph
        for match in re.finditer(re.escape(name), paragraph)
        for at in range(match.start(), match.end())
    }
    found, start = [], 0
    for stop in _STOP.finditer(paragraph):
        end = stop.end()
        goes_on = paragraph[end : end + 20].lstrip()[:1].islower()
        if not (goes_on or end in inside or _ABBREVIATED.search(paragraph, max(0, end - 8), end)):
            found.append(paragraph[start:end].strip())
            start = end
    return [each for each in (*found, paragraph[start:].strip()) if each]
