"""The currency that a sign beside a number, or a spreadsheet's format, stands for."""

import re
from functools import cache
from locale import windows_locale

#: Those that may touch their number. Any other code needs a space, or `AUD123` could not be an identifier.
USUAL_CODES = "EUR|USD|GBP|CHF|JPY|CAD|CZK"
SIGNS = "[$€£¥]|Kč"
#: ISO 4217's code for a currency that cannot be told.
UNKNOWN = "XXX"

_BY_SIGN = {
    **{
        "$": "USD",
        "€": "EUR",
        "£": "GBP",
        "¥": "JPY",
        "￥": "JPY",
        "Kč": "CZK",
        "zł": "PLN",
        "Ft": "HUF",
        "lei": "RON",
    },
    **{"₹": "INR", "₺": "TRY", "₽": "RUB", "₩": "KRW", "₪": "ILS", "₦": "NGN", "฿": "THB", "R$": "BRL", "Fr.": "CHF"},
    **{"US$": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "HK$": "HKD", "NT$": "TWD", "kr": UNKNOWN, "kr.": UNKNOWN},
}
#: Signs that several countries share, so that a format's locale says which is meant.
_SHARED = ("$", "¥", "￥", "kr", "kr.")
_TAG = re.compile(r"\[\$([^\]-]+)(?:-([^\]]*))?\]")


def code_of(sign: str) -> str | None:
    return _BY_SIGN.get(sign) or (sign if re.fullmatch("[A-Z]{3}", sign) and sign in _in_use() else None)


def of_format(number_format: str) -> str | None:
    """`[$$-1009]#,##0` is CAD, and `#,##0 "€"` is EUR."""
    positive = number_format.partition(";")[0]
    if tag := _TAG.search(positive):
        sign = tag[1].strip()
        named = None if sign in _SHARED else code_of(sign)
        return named or _of_locale(tag[2] or "", sign) or code_of(sign) or UNKNOWN
    words = re.sub(r'\[[^\]]*\]|[_*].|["\\]', "", positive)
    return next(filter(None, map(code_of, re.findall(r"[^-#0?.,()\s]+\.?", words))), None)


def _of_locale(tag: str, sign: str) -> str | None:
    from babel.numbers import get_territory_currencies

    name = windows_locale.get(int(tag, 16) & 0xFFFF, "") if re.fullmatch("[0-9A-Fa-f]{1,8}", tag) else tag
    own = next(iter(get_territory_currencies(re.split("[-_]", name)[-1].upper())), None)
    # A dollar sign under a French locale is not a euro.
    return None if sign in _SHARED and own in ("EUR", "GBP", "CHF") else own


@cache
def _in_use() -> frozenset[str]:
    from babel.core import get_global

    periods = (period for territory in get_global("territory_currencies").values() for period in territory)
    return frozenset(code for code, _, end, tender in periods if tender and not end) | {UNKNOWN}
