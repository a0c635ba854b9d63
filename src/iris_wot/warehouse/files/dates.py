"""Dates as people write them. A spelling with two readings gives both."""

import calendar
import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache, lru_cache

DAY_FIRST, MONTH_FIRST = "%d/%m/%Y", "%m/%d/%Y"
#: The formats of counted days, each with its day 0.
EPOCHS = {"excel": date(1899, 12, 30), "sas": date(1960, 1, 1), "unix": date(1970, 1, 1)}
#: The last year that two digits stand for, unless a column says another.
LATEST_YEAR = 2068

# The day is the one written, whatever the time and its zone.
TIME = re.compile(r"(T|,? )[0-9]{1,2}:[0-9]{2}(:[0-9]{2}([.,][0-9]+)?)? ?([AP]M)? ?(Z|UTC|[-+][0-9:]{2,5})?$", re.I)
_YEAR_FIRST = re.compile(r"([0-9]{4})([-/.])([0-9]{1,2})\2([0-9]{1,2})|([0-9]{4})([0-9]{2})([0-9]{2})")
_YEAR_LAST = re.compile(r"([0-9]{1,2})([-/.]) ?([0-9]{1,2})\2 ?([0-9]{4}|[0-9]{2})")
_DAY = r"(?P<day>[0-9]{1,2})(st|nd|rd|th|er|\.)?"
_MONTH = r"(?P<month>[^\W\d]+)\.?"
_YEAR = r"(?P<year>[0-9]{4}|[0-9]{2})"
_NAMED = [re.compile(rf"([^\W\d]+\.?,? )?{a}[- /]{b},?[- /]{_YEAR}") for a, b in ((_DAY, _MONTH), (_MONTH, _DAY))]
_FULL_YEAR = r"(?P<year>(19|2[0-2])[0-9]{2})"
_PERIODS = [
    re.compile(pattern)
    for pattern in (
        rf"{_FULL_YEAR}[-/m](?P<number>[0-9]{{1,2}})",
        rf"(?P<number>[0-9]{{1,2}})[-/]{_FULL_YEAR}",
        rf"{_MONTH}[- /]{_YEAR}",
        rf"{_FULL_YEAR}[- /]?[qt](?P<quarter>[1-4])",
        rf"[qt](?P<quarter>[1-4])[- /]?{_FULL_YEAR}",
    )
]


def readings(text: str, pattern: str | None = None) -> dict[str, str]:
    """The ISO date that a cell means under each order of day and month that fits it. A period means its last day."""
    if len(text) > 100:
        return {}
    text = " ".join(text.split())
    return (_declared(text, pattern) if pattern and "%H" in pattern else {}) or _day(without_time(text), pattern)


def is_short(text: str, iso: str, pattern: str | None = None) -> bool:
    """Whether a cell gives only two digits of the year that it was read with."""
    return pattern not in EPOCHS and iso[:4] not in text


def in_century(iso: str, latest_year: int) -> str:
    year = latest_year - (latest_year - int(iso[:4])) % 100
    return f"{year}{iso[4:]}"


def month_end(iso: str) -> str:
    return f"{iso[:8]}{calendar.monthrange(int(iso[:4]), int(iso[5:7]))[1]}"


def without_time(text: str) -> str:
    colon = text.find(":")
    found = TIME.search(text, max(colon - 4, 0)) if colon > 0 else None
    return text[: found.start()] if found else text


def _declared(text: str, pattern: str) -> dict[str, str]:
    if pattern in EPOCHS:
        found = re.fullmatch(r"([0-9]{5})([.,][0-9]+)?" if pattern == "excel" else r"(-?[0-9]{1,5})([.,]0+)?", text)
        counted = found and EPOCHS[pattern] + timedelta(days=int(found[1]))
        return _both(str(counted.year), counted.month, counted.day) if counted else {}
    with suppress(ValueError, re.error):
        day = datetime.strptime(text, pattern)  # noqa: DTZ007
        # strptime takes 1 for 01, which would let `%y%m%d` read something into 97115.
        if not text.isdigit() or day.strftime(pattern) == text:
            if re.search("%[dj]", pattern):
                return _both(str(day.year), day.month, day.day)
            return _month_end(str(day.year), day.month if re.search("%[mbB]", pattern) else 12)
    return {}


@lru_cache(maxsize=100_000)
def _day(bare: str, pattern: str | None) -> dict[str, str]:
    if pattern and (declared := _declared(bare, pattern)):
        return declared
    if found := _YEAR_FIRST.fullmatch(bare):
        year, month, number = (part for part in found.groups() if part and part.isdigit())
        return _both(year, int(month), int(number))
    if found := _YEAR_LAST.fullmatch(bare):
        first, second, year = int(found[1]), int(found[3]), found[4]
        if len(year) == 2 and found[2] == "-":
            return {}  # the year could as well be the first of the three
        options = {DAY_FIRST: _iso(year, second, first), MONTH_FIRST: _iso(year, first, second)}
        if found[2] == ".":
            del options[MONTH_FIRST]  # no country writes it so with dots
        return {order: iso for order, iso in options.items() if iso}
    bare = _unaccented(bare)
    for named in _NAMED:
        if (found := named.fullmatch(bare)) and found["month"] in _months():
            return _both(found["year"], _months()[found["month"]], int(found["day"]))
    for period in _PERIODS:
        if found := period.fullmatch(bare):
            parts = found.groupdict()
            month = _months().get(parts.get("month", "")) or int(parts.get("number", 0))
            return _month_end(found["year"], month or 3 * int(parts.get("quarter", 0)))
    return {}


def order_of(pattern: str | None) -> str | None:
    """What a declared format says of the order of day and month, for cells that use other separators."""
    return {"%d": DAY_FIRST, "%m": MONTH_FIRST}.get((pattern or "")[:2])


def _both(year: str, month: int, day: int) -> dict[str, str]:
    iso = _iso(year, month, day)
    return {DAY_FIRST: iso, MONTH_FIRST: iso} if iso else {}


def _month_end(year: str, month: int) -> dict[str, str]:
    first = _iso(year, month, 1)
    return _both(year, month, calendar.monthrange(int(first[:4]), month)[1]) if first else {}


def _unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower()))


def _iso(year: str, month: int, day: int) -> str | None:
    full = int(year) if len(year) > 2 else LATEST_YEAR - (LATEST_YEAR - int(year)) % 100
    try:
        found = date(full, month, day)
    except ValueError:
        return None
    if not 1900 <= full < 2299:
        raise ValueError(
            "is outside the years 1900 to 2298. If it stands for no date, list it in the table's `missing`"
        )
    return found.isoformat()


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        _unaccented(name).rstrip("."): number
        for locale in ("en", "fr")
        for names in (get_month_names("wide", locale=locale), get_month_names("abbreviated", locale=locale))
        for number, name in names.items()
    }
