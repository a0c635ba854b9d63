"""A pack as a person writes it. See docs/packs.md."""

import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, field_validator, model_validator

from iris_wot.documents import Record, optional, parse, read_yaml
from iris_wot.errors import Invalid
from iris_wot.reports.citations import CITATION
from iris_wot.warehouse.catalog import Language, Word

MAX_SECTIONS = MAX_LIMITS = 24
MAX_COMMENTARY = 4_000
#: A live figure in commentary.
LIVE = re.compile(r"\{\{([^{}]*)\}\}")

_AMOUNT = re.compile(
    r"(?P<digits>[-+]?\d+(?:[.,]\d+)?|[-+]?\d{1,3}(?:(?:,\d{3}){2,}(?:\.\d+)?|,\d{3}\.\d+))(?P<unit>%|bps?|k|m|bn|md|)"
)
_POWERS = {"%": -2, "bp": -4, "bps": -4, "": 0, "k": 3, "m": 6, "bn": 9, "md": 9}


def _one_line(text: str) -> str:
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
        raise ValueError("it holds a control character; write plain text")
    return text


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


Line = Annotated[
    Word, StringConstraints(strip_whitespace=True, min_length=1, max_length=400), AfterValidator(_one_line)
]


def _paragraphs(text: str) -> str:
    text = "\n\n".join(filter(None, map(_one_line, re.split(r"\n\s*\n", text))))
    rest = LIVE.sub("", text)
    if cited := CITATION.search(rest):
        raise ValueError(f"{cited[0]} will be another figure next time; write a live one, such as {{{{NPL ratio}}}}")
    if "{{" in rest or "}}" in rest:
        raise ValueError("a live figure is not closed; write it as {{NPL ratio}}")
    return text


Paragraphs = Annotated[Word, StringConstraints(max_length=MAX_COMMENTARY), AfterValidator(_paragraphs)]


def amount(text: str) -> tuple[Decimal, bool]:
    """`3.5%`, `3,5 %`, `40bp`, `2 500 000` or `2.5m` in base units, and whether it is a rate."""
    match = _AMOUNT.fullmatch("".join(text.split()).lower().replace("−", "-"))
    if not match or len(match["digits"]) > 30:
        raise ValueError(f"{text!r} is not an amount. Write it as 3.5%, 40bp, 2500000 or 2.5m, with no currency")
    digits, rate = match["digits"], match["unit"] in ("%", "bp", "bps")
    if not rate and re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", digits):
        raise ValueError(f"{text!r} may be {digits.replace(',', '')} or {digits.replace(',', '.')}. Write one of those")
    grouped = digits.count(",") > 1 or "." in digits
    return Decimal(digits.replace(",", "" if grouped else ".")).scaleb(_POWERS[match["unit"]]), rate


def _is_amount(text: str) -> str:
    amount(text)
    return text


Amount = Annotated[Line, AfterValidator(_is_amount)]


class _Written(Record):
    @model_validator(mode="before")
    @classmethod
    def _keys_in_any_case(cls, value: Any) -> Any:
        """A key with nothing after it counts as left out."""
        if not isinstance(value, Mapping):
            return value
        keys = [_lower(key) for key in value]
        if twice := [key for key in keys if keys.count(key) > 1][:1] if len(keys) < 100 else []:
            raise ValueError(f"{twice[0]!r} appears twice")
        return {key: inner for key, inner in zip(keys, value.values(), strict=True) if inner is not None}


class Title(_Written):
    en: Line | None = None
    fr: Line | None = None

    @model_validator(mode="before")
    @classmethod
    def _one_for_both(cls, value: Any) -> Any:
        return value if isinstance(value, Mapping | Title) else {"en": value}

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not (self.en or self.fr):
            raise ValueError("give it a text")
        return self

    def to(self, language: Language) -> str:
        return (self.fr if language == "fr" else self.en) or self.en or self.fr or ""


class Commentary(Title):
    en: Paragraphs | None = None
    fr: Paragraphs | None = None


class _Commented(_Written):
    commentary: Commentary | None = optional(None)
    written_for: Annotated[Line, BeforeValidator(str)] | None = optional(None)
    """The period that its commentary was written or last reread for."""

    @field_validator("commentary", mode="before")
    @classmethod
    def _blank_is_none(cls, value: Any) -> Any:
        if isinstance(value, Mapping) and value.keys() - {"en", "fr", "EN", "FR"}:
            raise ValueError("give a text, or one for `en` and one for `fr`; put quotes around one that has a colon")
        return None if isinstance(value, str) and not value.strip() else value


class SectionEntry(_Commented):
    ask: Line
    title: Title | None = None
    show: Annotated[Literal["level", "change"], BeforeValidator(_lower)] = "level"

    @model_validator(mode="before")
    @classmethod
    def _question_alone(cls, value: Any) -> Any:
        return {"ask": value} if isinstance(value, str) else value


class LimitEntry(_Written):
    ask: Line
    title: Title | None = None
    max: Amount | None = None
    min: Amount | None = None
    watch: Amount | None = None
    share_of_top: int | None = Field(default=None, ge=1)
    share_of: Line | None = None

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if (self.max is None) == (self.min is None):
            raise ValueError("give it either `max` or `min`; for a range, write two limits")
        if self.share_of_top and self.share_of:
            raise ValueError("give it `share_of` or `share_of_top`, and not both")
        if self.watch:
            (bound, rate), (watch, same) = amount(self.max or self.min or ""), amount(self.watch)
            if rate != same or (watch > bound if self.max else watch < bound):
                raise ValueError(f"`watch` must be in the limit's unit, and {'below' if self.max else 'above'} it")
        return self

    def name(self, language: Language) -> str:
        return self.title.to(language) if self.title else self.ask


class PackFile(_Commented):
    """Its own commentary follows the key messages, and its `written_for` stands for any section that gives none."""

    format: Annotated[Literal[1], BeforeValidator(lambda value: 1 if value == "1" else value)] = 1
    title: Title
    catalog: Line | None = None
    language: Annotated[Language, BeforeValidator(_lower)] = "en"
    period: Annotated[Line, BeforeValidator(str)] = "last quarter"
    history: int = Field(default=8, ge=2, le=60)
    """How many steps a trend has."""
    sections: tuple[SectionEntry, ...] = Field(min_length=1, max_length=MAX_SECTIONS)
    limits: tuple[LimitEntry, ...] = Field(default=(), max_length=MAX_LIMITS)

    def without_commentary(self) -> Self:
        silent = dict.fromkeys(_Commented.model_fields)
        return self.model_copy(
            update=silent | {"sections": tuple(each.model_copy(update=silent) for each in self.sections)}
        )

    @model_validator(mode="after")
    def _limits_have_their_own_names(self) -> Self:
        names = [limit.name(self.language).casefold() for limit in self.limits]
        if twice := [limit for limit, name in zip(self.limits, names, strict=True) if names.count(name) > 1]:
            raise ValueError(f"two limits are called {twice[0].name(self.language)!r}; give each its own `title`")
        return self


def as_yaml(pack: PackFile) -> str:
    """A file that reads back as this pack."""

    def plain(value: Any) -> Any:
        if isinstance(value, dict):
            return value["en"] if value.keys() == {"en"} else {key: plain(inner) for key, inner in value.items()}
        return list(map(plain, value)) if isinstance(value, list) else value

    def ordered(entry: dict[str, Any]) -> dict[str, Any]:
        return dict(sorted(entry.items(), key=lambda pair: pair[0] in _Commented.model_fields))

    document = plain(pack.model_dump(mode="json", exclude_defaults=True))
    document["sections"] = list(map(ordered, document["sections"]))
    return yaml.safe_dump(ordered(document), allow_unicode=True, sort_keys=False, width=120)


def read_pack(path: Path, **options: str | None) -> dict[str, Any]:
    """The file as `POST /api/runs` takes it. Each option that is given takes the place of the file's own."""
    if not isinstance(document := read_yaml(path), Mapping):
        raise Invalid(f"{path} is no pack: it needs a `title` and a list of `sections`. See docs/packs.md.")
    written = parse(PackFile, document, str(path)).model_dump(mode="json")
    if options.get("period") and re.search(r"\d{4}", written["period"]):
        written.setdefault("written_for", written["period"])
    given = {name: value for name, value in options.items() if value is not None}
    return parse(PackFile, written | given, "The command").model_dump(mode="json")
