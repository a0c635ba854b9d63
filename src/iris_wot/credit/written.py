"""Deals and policies as people type them. Every number is read exactly, or refused with the reason."""

import json
import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator, model_validator

from iris_wot.documents import MAX_FILE_BYTES, Record, parse_yaml
from iris_wot.errors import Invalid
from iris_wot.warehouse.files.numbers import readings

MAX_DIGITS, MAX_PLACES, MAX_NAME = 18, 20, 120

TOKEN = re.compile(r"\w+|\S")
_PLAIN = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]{1,3})?")
_SCALED = re.compile(r"(.*[0-9]) ?(k|m|mn|million|bn|billion)", re.IGNORECASE)
_POWERS = {"k": 3, "m": 6, "b": 9}
#: Control characters, and those that turn the direction of the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def load(content: bytes | str, source: str) -> Any:
    """YAML or JSON with each scalar left as text: YAML itself would make 0.1 a float, 010 eight and NO false."""
    if len(content) > MAX_FILE_BYTES:
        raise Invalid(f"{source} is over the limit of {MAX_FILE_BYTES:,} bytes for a file of this kind.")
    try:
        # Not all JSON is YAML: `\ud83d\ude00` is not.
        found = json.loads(content, parse_float=str, parse_int=str, object_pairs_hook=_each_once)
    except (ValueError, RecursionError):
        found = parse_yaml(content, source, as_text=True)
    if not isinstance(found, dict):
        raise Invalid(f"{source} must hold `key: value` lines, in YAML or JSON.")
    return found


class Form(Record):
    """`Cash flow` is the key `cash_flow`, and a key with no value is one that was left out."""

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        tidied: dict[str, Any] = {}
        for key, value in given.items():
            if (name := word(str(key))) in tidied:
                raise ValueError(f"{name} is given twice")
            if name[:1].isdecimal():
                raise ValueError(f"a comma cuts a number in two before {key!r}; write it with no comma, or quote it")
            tidied[name] = value
        return {key: value for key, value in tidied.items() if key not in cls.model_fields or not _blank(value)}


def word(text: Any) -> Any:
    return re.sub(r"[\s-]+", "_", text.strip().lower()) if isinstance(text, str) else text


def identity(name: str) -> tuple[str, ...]:
    """Two spellings are one name if they differ only in letter case and spacing."""
    return tuple(token.casefold() for token in TOKEN.findall(name))


def number(given: Any) -> Decimal:
    if isinstance(given, bool) or not isinstance(given, str | int | float | Decimal):
        raise ValueError("must be a number")
    text, power = " ".join(str(given).replace("_", " ").split()), 0
    if scaled := _SCALED.fullmatch(text[:100]):
        text, power = scaled[1], _POWERS[scaled[2][0].lower()]
    found = {text} if _PLAIN.fullmatch(text) else set() if re.search("[%$€£¥]", text) else set(readings(text).values())
    if len(found) != 1:
        shown = repr(str(given)[:40])
        either = " or ".join(sorted(found))
        raise ValueError(f"{shown} could be {either}; write the one you mean" if found else f"{shown} is not a number")
    value = Decimal(found.pop())
    sign, digits, exponent = value.as_tuple()
    if value.adjusted() + power >= MAX_DIGITS or -int(exponent) - power > MAX_PLACES:
        raise ValueError(f"is over the limit of {MAX_DIGITS} digits before the decimal point and {MAX_PLACES} after")
    return plain(Decimal((sign, digits, int(exponent) + power)))


def plain(value: Decimal) -> Decimal:
    """The same number, with no idle zeros."""
    text = f"{value:f}"
    return Decimal(text.rstrip("0").rstrip(".") if "." in text else text) if value else Decimal(0)


def _each_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return found


def _blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value.strip().lower() in ("", "~", "null", "n/a"))


def _name(given: Any) -> str:
    if not isinstance(given, str):
        raise ValueError("must be text")
    name = unicodedata.normalize("NFC", " ".join(given.split()))
    if _UNPRINTABLE.search(name):
        raise ValueError("holds a control character")
    if not 0 < len(name) <= MAX_NAME:
        raise ValueError(f"must have 1 to {MAX_NAME} characters")
    return name


Name = Annotated[str, BeforeValidator(_name)]
