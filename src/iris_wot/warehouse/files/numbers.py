"""Numbers as people write them. Each reading is exact, and a spelling with two readings gives both."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

from iris_wot.warehouse.layout import SCALE

MAX_DIGITS = 18

_CONTEXT = Context(prec=60, rounding=ROUND_HALF_UP)
_STEP = Decimal(1).scaleb(-SCALE)
_SIGNED = re.compile(r"\((?P<bracketed>.+)\)|(?P<trailing>.+)-|(?P<sign>[-+−]?)(?P<rest>.+)")
_GROUPS = {".": ", '’", ",": ". '’"}
_BODY = {
    mark: re.compile(
        rf"(?=\{mark}?[0-9])(?P<whole>[0-9]*|[1-9][0-9]{{0,2}}(?P<gap>[{gaps}])([0-9]{{2,3}}(?P=gap))*[0-9]{{3}})"
        rf"(\{mark}(?P<part>[0-9]*))?([eE](?P<power>[-+]?[0-9]{{1,3}}))?"
    )
    for mark, gaps in _GROUPS.items()
}
_SYMBOL = "[$€£¥]|EUR|USD|GBP|CHF|JPY|CAD|CZK|Kč"
_CURRENCY = re.compile(rf"^({_SYMBOL}) ?| ?({_SYMBOL})$")
_GAPS = {".": ",", ",": ". \xa0\u202f"}
_USUAL = {
    mark: re.compile(
        rf"(?m)^(?!(?:-?[$€£]?(?:(?:[1-9][0-9]{{0,17}}|0|[1-9][0-9]{{0,2}}(?:[{gaps}][0-9]{{3}}){{1,5}})"
        rf"\{mark}[0-9]{{1,{SCALE}}}|[1-9][0-9]{{0,17}}|0)(?: ?€)?)?$).*"
    )
    for mark, gaps in _GAPS.items()
}


def usual(cells: list[str], mark: str) -> dict[str, str]:
    """What `readings` gives for those in the commonest spellings, a column at once, when its decimal mark is known."""
    unusual = set(_USUAL[mark].findall("\n".join(cells)))
    cells = [cell for cell in cells if cell and cell not in unusual and "\n" not in cell]
    text = "\n".join(cells)
    for spare in f"{_GAPS[mark]} $€£":
        text = text.replace(spare, "")
    plain = (cell.rstrip("0").rstrip(".") if "." in cell else cell for cell in text.replace(mark, ".").split())
    return {cell: "0" if number == "-0" else number for cell, number in zip(cells, plain, strict=True)}


def readings(text: str) -> dict[str, str]:
    """The number that a cell means under each decimal mark that fits it: `1,234` is 1234 or 1.234."""
    found = _SIGNED.fullmatch(_CURRENCY.sub("", " ".join(text.split()))) if len(text) < 100 else None
    if not found:
        return {}
    negative = found["rest"] is None or found["sign"] in ("-", "−")
    body = _CURRENCY.sub("", found["bracketed"] or found["trailing"] or found["rest"])
    percent = body.endswith("%")
    result = {}
    for mark, pattern in _BODY.items():
        if parts := pattern.fullmatch(body.removesuffix("%").rstrip()):
            whole = parts["whole"].replace(parts["gap"] or " ", "")
            power = int(parts["power"] or 0) - 2 * percent
            number = Decimal(f"{'-' * negative}0{whole}.{parts['part'] or 0}e{power}")
            if number and number.adjusted() >= MAX_DIGITS:
                raise ValueError(
                    f"is over the limit of {MAX_DIGITS} digits. If it is an identifier, declare it as text"
                )
            number = number.quantize(_STEP, context=_CONTEXT)
            result[mark] = f"{number:f}".rstrip("0").rstrip(".") if number else "0"
    return result
