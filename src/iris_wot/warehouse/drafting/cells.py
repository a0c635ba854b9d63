"""A first look at a cell. It never fails: the load reads each one exactly, and refuses a bad one with its line."""

from iris_wot.warehouse.files import dates, numbers

#: In a column of numbers or dates these stand for no value. In one of text, `NA` may be Namibia.
MARKERS = frozenset(
    spelling
    for word in ("na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "nd", "n/d", "n.d.", "nc", "n.c.", "n/c", "\\N")
    for spelling in (word, word.upper(), word.title())
) | {"NaN", "NaT", "-", "--", "–", "—", "?"}


def number(cell: str, mark: str = ".") -> float | None:
    try:
        options = numbers.readings(cell)
    except ValueError:
        return None
    return float(options.get(mark) or next(iter(options.values()))) if options else None


def decimal_mark(cell: str) -> str | None:
    """The only one under which it is a number."""
    try:
        options = numbers.readings(cell)
    except ValueError:
        return None
    return next(iter(options)) if len(options) == 1 else None


def date_readings(cell: str, pattern: str | None = None) -> dict[str, str]:
    try:
        return dates.readings(cell, pattern)
    except ValueError:
        return {}
