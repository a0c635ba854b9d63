"""A filter on single records, in words: a measure's name, a reading and a report all say it alike."""

from decimal import Decimal, localcontext

from babel.dates import format_date
from babel.numbers import format_decimal

from iris_wot.warehouse.catalog import Catalog, Language
from iris_wot.warehouse.nouns import NBSP
from iris_wot.warehouse.terms import RecordFilter

_RELATIONS = {
    ">": ("above", "au-dessus de"),
    ">=": ("of at least", "d’au moins"),
    "<": ("below", "en dessous de"),
    "<=": ("of at most", "d’au plus"),
    "=": ("equal to", "égal à"),
}
DATE_RELATIONS = {
    ">": ("after", "après"),
    ">=": ("on or after", "à partir de"),
    "<": ("before", "avant"),
    "<=": ("on or before", "au plus tard"),
    "=": ("on", "à"),
}


def written(value: Decimal, unit: str, language: Language) -> str:
    with localcontext(prec=80):  # a stored number has more digits than the default allows
        number = format_decimal(
            value * 100 if unit == "percent" else value, locale=language, decimal_quantization=False
        )
    return str(number) + ("" if unit != "percent" else "%" if language == "en" else f"{NBSP}%")


def record_filter(test: RecordFilter, catalog: Catalog, language: Language) -> str:
    """`with days past due of at least 31`."""
    column, french = catalog.column(test.column), language == "fr"
    if column.unit == "date":
        return f"{'avec' if french else 'with'} {dated(test, catalog, language)}"
    if test.or_empty:
        return f"{'sans' if french else 'with no'} {column.label.to(language)}"
    if test.value is None:
        limit = catalog.column(test.other or "").label.to(language)
    else:
        limit = written(test.value, column.unit, language)
    return f"{'avec' if french else 'with'} {column.label.to(language)} {_RELATIONS[test.op][french]} {limit}"


def dated(test: RecordFilter, catalog: Catalog, language: Language) -> str:
    """`maturity date before 1 January 2027`."""
    if test.day:
        limit = "le " * (language == "fr") + format_date(test.day, "d MMMM y", locale=language)
    else:
        limit = catalog.column(test.other or "").label.to(language)
    said = f"{DATE_RELATIONS[test.op][language == 'fr']} {limit}".replace("de le ", "du ").replace("à le ", "au ")
    return f"{catalog.column(test.column).label.to(language)} {said}"
