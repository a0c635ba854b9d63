"""A name for each column of a file, from a header of one row or more, and the period that a heading may name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from iris_wot.warehouse.files import dates

_PART = re.compile(r"[^\s_()]+")
_YEAR = re.compile(r"(?i)(?:fy ?)?((?:19|2[01])[0-9]{2})")
_QUARTER = re.compile(r"(?i)(?<![a-z])[qt][1-4](?![a-z])")
_JOINING = re.compile(r"(?i)^\W+|(\s+(at|as of|as at|in|on|au|en|à fin|fin))?[^\w)%€$£]*$")
_MONTHS_IN = {"year": 12, "quarter": 3, "month": 1, "day": 0}


class Period(NamedTuple):
    day: str
    """Its last, in ISO form. One that has two readings is as it was written."""
    months: int
    """How long it is. A day has 0."""
    measure: str
    """The rest of the heading: `Balance` in `Balance Jan 2026`."""


def folded(heading: str) -> str:
    """A heading without its letter case, accents, spacing and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", heading).casefold()) or heading.strip()


def joined(rows: Sequence[Sequence[str]], merged: Sequence[Mapping[int, int]]) -> list[str]:
    """A heading in an upper row is also that of the columns to its right, as far as it is merged or the next."""
    width = max(map(len, rows))
    cells = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in rows]
    starts: set[int] = set()
    for depth, row in enumerate(cells[:-1]):
        starts |= {place for place, cell in enumerate(row) if cell}
        start = None
        for place in range(width):
            if place in starts:
                start = place
            elif start is not None and any(lower[place] for lower in cells[depth + 1 :]):
                within = place <= merged[depth].get(start, start) if merged[depth] else True
                row[place] = row[start] if within else ""
    return [_phrase(list(dict.fromkeys(filter(None, parts)))) for parts in zip(*cells, strict=True)]


def _phrase(parts: list[str]) -> str:
    return " ".join([*parts[:1], *(part.lower() if part.istitle() else part for part in parts[1:])])


def distinguished(header: Sequence[str]) -> list[str]:
    """An empty heading becomes `Column 3`, and a repeated one `Amount (1)` and `Amount (2)`."""
    counts, met, names = Counter(header), Counter[str](), []
    for place, heading in enumerate(header):
        met[heading] += 1
        name = f"{heading} ({met[heading]})" if heading and counts[heading] > 1 else heading or f"Column {place + 1}"
        while name != heading and name in counts:
            name += "'"
        names.append(name)
    return names


def period_in(heading: str, year: int | None = None) -> Period | None:
    """The longest period that a heading starts or ends with. `year` is that of a month or quarter which has none."""
    parts = list(_PART.finditer(heading[:200]))
    for size in range(min(len(parts), 3), 0, -1):
        for some in (parts[-size:], parts[:size]):
            rest = f"{heading[: some[0].start()]} {heading[some[-1].end() :]}".replace("_", " ")
            measure = " ".join(_JOINING.sub("", re.sub(r"\(\s*\)", "", rest)).split())
            if found := _period([part[0] for part in some], year):
                return Period(*found, measure[:1].upper() + measure[1:])
    return None


def _period(words: list[str], year: int | None) -> tuple[str, int] | None:
    text = " ".join(words)
    if found := _YEAR.fullmatch(text):
        return f"{found[1]}-12-31", _MONTHS_IN["year"]
    spellings = [text, "-".join(words)]
    if len(words) == 2 and _YEAR.fullmatch(words[0]):
        spellings.append(f"{words[1]} {words[0]}")
    if year and len(words) == 1 and not text[0].isdigit():
        spellings.append(f"{text} {year}")
    for spelling in spellings:
        with suppress(ValueError):
            if days := set(dates.readings(spelling, "%Y%m" if re.fullmatch("20[0-9]{4}", text) else None).values()):
                daily = len(re.findall(r"[0-9]+|[^\W\d]+", spelling)) > 2 or len(spelling) == 8 == sum(
                    map(str.isdigit, text)
                )
                kind = "quarter" if _QUARTER.search(spelling) else "day" if daily else "month"
                return days.pop() if len(days) == 1 else spelling, _MONTHS_IN[kind]
    return None
