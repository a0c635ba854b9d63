"""Days and periods in words."""

import re
from datetime import date
from functools import lru_cache

from babel.dates import format_date

from iris_wot.warehouse.catalog import Language
from iris_wot.warehouse.periods import Period

_NAMED = re.compile(r"(?P<year>(?:FY)?\d{4})(?:-(?P<part>[QH])(?P<index>\d)|-(?P<month>\d\d))?")
_FRENCH_PARTS = {"Q": "T", "H": "S"}


@lru_cache(maxsize=1024)
def day_name(day: date, language: Language) -> str:
    text = format_date(day, "d MMMM y", locale=language)
    return f"1er{text[1:]}" if language == "fr" and day.day == 1 else text


def month_name(month: int, language: Language) -> str:
    return format_date(date(2000, month, 1), "MMMM", locale=language)


@lru_cache(maxsize=1024)
def period_name(period: Period, language: Language, brief: bool = False) -> str:
    """`1997`, `Q4 1997`, `October 1997`, or its first and last days. `brief` is for an axis."""
    match = _NAMED.fullmatch(period.label)
    if not match:
        if (period.end - period.start).days == 1:
            return day_name(period.start, language)
        first, last = _ends(period, language)
        return f"{first} à {last}" if language == "fr" and not _ragged(period) else _range(first, last, language)
    if match["month"]:
        return format_date(period.start, "MMM y" if brief else "MMMM y", locale=language)
    if match["part"]:
        part = _FRENCH_PARTS[match["part"]] if language == "fr" else match["part"]
        return f"{part}{match['index']} {match['year']}"
    return match["year"]


def during(period: Period, language: Language) -> str:
    """`in Q4 1997`, `au T4 1997`, `between 1993 and 1998`."""
    match, name = _NAMED.fullmatch(period.label), period_name(period, language)
    if (period.end - period.start).days == 1:
        return f"le {name}" if language == "fr" else f"on {name}"
    if not match:
        first, last = _ends(period, language)
        if language == "en":
            return f"between {first} and {last}"
        return f"entre le {first} et le {last}" if _ragged(period) else f"entre {first} et {last}"
    if language == "en":
        return f"in {name}"
    return f"au {name}" if match["part"] else f"en {name}"


def as_at(day: date, language: Language) -> str:
    return f"{'au' if language == 'fr' else 'at'} {day_name(day, language)}"


def day_range(period: Period, language: Language) -> str:
    return _range(day_name(period.start, language), day_name(period.last_day, language), language)


def _range(first: str, last: str, language: Language) -> str:
    return f"{first} {'au' if language == 'fr' else 'to'} {last}"


def _ragged(period: Period) -> bool:
    return period.start.day != 1 or period.end.day != 1


def _ends(period: Period, language: Language) -> tuple[str, str]:
    """The first and last years, months or days, whichever says it exactly in the fewest words."""
    if _ragged(period):
        return day_name(period.start, language), day_name(period.last_day, language)
    pattern = "y" if period.start.month == period.end.month == 1 else "MMMM y"
    return format_date(period.start, pattern, locale=language), format_date(period.last_day, pattern, locale=language)
