"""Numbers as people write them. Each reading is exact, and a spelling with two readings gives both."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

from iris_wot.warehouse.files.currencies import SIGNS, USUAL_CODES, code_of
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
_SYMBOL = f"{SIGNS}|{USUAL_CODES}"
_CURRENCY = re.compile(rf"^({_SYMBOL}) ?| ?({_SYMBOL})$")
#: `TOP 10` and `ALL 1` are labels, though both words are currencies.
_CODE = re.compile(r"^(?!TOP|ALL)([A-Z]{3}) | ([A-Z]{3})$")


def readings(text: str) -> dict[str, str]:
    """The number that a cell means under each decimal mark that fits it: `1,234` is 1234 or 1.234."""
    found = _SIGNED.fullmatch(_without_currency(" ".join(text.split()))) if len(text) < 100 else None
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
            result[mark] = plain(number)
    return result


def plain(number: Decimal, times: Decimal = Decimal(1)) -> str:
    """The one spelling that a load gives a number."""
    rounded = _CONTEXT.multiply(number, times).quantize(_STEP, context=_CONTEXT)
    return f"{rounded:f}".rstrip("0").rstrip(".") if rounded else "0"


def _without_currency(text: str) -> str:
    bare = _CURRENCY.sub("", text)
    return _CODE.sub(lambda found: "" if code_of(found[1] or found[2]) else found[0], bare) if bare == text else bare
