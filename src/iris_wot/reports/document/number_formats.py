"""Office's number formats, which make a cell or a chart's label read as the report does and stay a number."""

import re
from decimal import Decimal

from iris_wot.reports.formats import MINUS, Formats

_DIGITS = re.compile(r"\d(?:[\d.,\u00a0\u202f]*\d)?")


def pattern(text: str, number: Decimal, formats: Formats) -> str:
    """`€412.5m` for 412,460,000 gives `"€"#,##0.0,,"m"`. Office chooses the separators, by its reader's language."""
    if not (digits := _DIGITS.search(text)):
        return "General"
    whole, _, places = digits[0].partition("," if formats.language == "fr" else ".")
    shown = Decimal(re.sub(r"\D", "", whole) + "." + places)
    thousands = max(0, round((abs(number) / shown).adjusted() / 3)) if shown and number else 0
    lead, tail = text[: digits.start()], text[digits.end() :]
    body = "#,##0" + f".{'0' * len(places)}" * bool(places) + "," * thousands
    body += _quoted(tail[:-1]) + "%" if tail.endswith("%") else _quoted(tail)
    sign, unit = (lead[0], lead[1:]) if lead[:1] in ("+", MINUS) else ("", lead)
    if sign == MINUS and number > 0:  # the length of a fall
        return _quoted(lead) + body
    return f"{_quoted(lead if sign == '+' else unit)}{body};{_quoted(MINUS + unit)}{body}"


def _quoted(text: str) -> str:
    return f'"{text.replace(chr(34), "")}"' if text else ""
