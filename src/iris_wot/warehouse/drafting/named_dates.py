"""The dates in a file's name or title, where any of `_ - . /` and a space may part them."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date

from iris_wot.warehouse.drafting.cells import date_readings

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_PARTS = {
    "Y": "(?P<year>(?:19|2[0-2])[0-9]{2})",
    "M": f"(?P<month>{'|'.join(_MONTHS)})",
    "D": "(?P<day>[0-9]{1,2})",
    "N": "(?P<month>[0-9]{1,2})",
    "NN": "(?P<month>[0-9]{2})",
    "Q": "[qt](?P<quarter>[1-4])",
    "S": "(?P<gap>[-./ ])",
    "_": "[-./, ]{0,3}",
}
#: Each with the spellings that a cell would have. The fuller come first, and use up their text.
_FORMS = [
    (re.compile(f"(?<![0-9]){form.format_map(_PARTS)}(?![0-9])"), spellings)
    for form, *spellings in (
        ("{Y}{S}{N}(?P=gap){D}", "{year}-{month}-{day}"),
        (r"{D}\.{N}\.{Y}", "{day}.{month}.{year}"),
        ("{D}{S}{N}(?P=gap){Y}", "{day}/{month}/{year}"),
        ("{Y}(?P<month>0[1-9]|1[0-2])(?P<day>[0-9][0-9])(?:[0-9]{{4}}|[0-9]{{6}})?", "{year}-{month}-{day}"),
        ("(?P<day>[0-9][0-9]){NN}{Y}", "{day}/{month}/{year}"),
        # Any of the three could be the year.
        ("[0-9]{{1,2}}{S}[0-9]{{1,2}}(?P=gap)[0-9]{{2}}",),
        ("(?<![qt]){D}{_}{M}{_}{Y}", "{day} {month} {year}"),
        ("{M}{_}{D}[-./, ]{{1,2}}{Y}", "{day} {month} {year}"),
        ("{Y}{_}{M}{_}{D}", "{day} {month} {year}"),
        ("{M}{_}{Y}", "{month} {year}"),
        ("{Y}{_}{M}", "{month} {year}"),
        ("{Q}{_}{Y}", "{year}-Q{quarter}"),
        ("{Y}{_}{Q}", "{year}-Q{quarter}"),
        ("{Y}[-./ m]{NN}", "{year}-{month}"),
        ("{NN}{S}{Y}", "{year}-{month}"),
        # 201201 could as well be 20 December 2001.
        ("(?P<year>20(?:1[3-9]|[2-9][0-9])){NN}", "{year}-{month}"),
        ("(?:{M}|{Q})(?:{_}[0-9]{{1,2}})?",),
        ("(?:[0-9]{{4}}|[0-9]{{6,}}|[0-9]{{2}}{S}[0-9]{{2}})",),
    )
]


def named_dates(text: str) -> dict[str, set[date]]:
    """Each date with the days that it may mean. One that is no certain day, such as `jan`, is keyed as written."""
    text = unicodedata.normalize("NFC", text).lower().replace("_", " ")
    text = re.sub(r"(?<=[0-9])(st|nd|rd|th|er)\b", "", text)
    text = re.sub(r"[^\W\d]+", _word, text)
    found: dict[str, set[date]] = {}
    for form, spellings in _FORMS:
        for match in form.finditer(text):
            cells = (spelling.format_map(match.groupdict()) for spelling in spellings)
            days = {day for cell in cells for day in date_readings(cell).values()}
            found[min(days) if len(days) == 1 else match[0]] = set(map(date.fromisoformat, days))
        text = form.sub("|", text)
    return found


def possible_days(named: Iterable[set[date]]) -> list[date]:
    """Those that every date allows or, if they disagree, that any does."""
    read = [days for days in named if days] or [set()]
    return sorted(set.intersection(*read) or set.union(*read))


def _word(match: re.Match[str]) -> str:
    """A month gets one spelling, and any other word becomes a wall that no date crosses."""
    if match[0] in ("q", "t", "m"):
        return match[0]
    day = next(iter(date_readings(f"{match[0]} 2000").values()), None)
    return _MONTHS[int(day[5:7]) - 1] if day else "|"
