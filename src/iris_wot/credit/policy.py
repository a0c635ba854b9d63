"""A credit policy: a versioned file of rules, which a bank edits without writing code."""

from collections import Counter
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from iris_wot.credit.deal import EARNINGS, TERMS
from iris_wot.credit.written import Form, Name, identity, load, number, word
from iris_wot.documents import parse
from iris_wot.errors import unknown

MAX_RULES = 30
#: A bare number this large is more likely a percentage that lacks its sign than a multiple.
_SUSPECT_MULTIPLE = 15

Verdict = Literal["approve", "approve_with_conditions", "decline"]
Status = Literal["pass", "breach", "severe", "cannot_assess"]


def _limit(given: Any) -> str:
    text = str(given).strip().lower()
    sign = "%" if text.endswith("%") else "x"
    value = number(text[:-1] if text.endswith(("%", "x", "×")) else given)
    if value <= 0:
        raise ValueError("must be above 0")
    if text[-1].isdecimal() and value >= _SUSPECT_MULTIPLE:
        raise ValueError(f"write {value:f}% for a percentage, or {value:f}x for a multiple")
    return f"{value:f}{sign}"


def _percentage(given: Any) -> str:
    if not (isinstance(given, str) and given.strip().endswith("%")):
        raise ValueError("must be a percentage, with its % sign")
    if abs(value := number(given.strip()[:-1])) > 100:
        raise ValueError("must lie between -100% and 100%")
    return f"{value:f}%"


def _term(given: Any) -> str:
    if not isinstance(name := word(given), str) or name not in TERMS:
        raise ValueError(unknown("amount", str(given).strip()[:40], TERMS).removesuffix("."))
    return name


def _ratio(given: Any) -> str:
    if not isinstance(given, str) or given.count("/") != 1:
        raise ValueError("must be one amount over another, such as debt / ebitda")
    above, below = map(_term, given.split("/"))
    if set(TERMS[above][1]) & set(TERMS[below][1]):
        raise ValueError(f"{above} and {below} overlap, so neither can change alone")
    return f"{above} / {below}"


#: `3.5x` or `75%`, which also says how the ratio is shown.
Limit = Annotated[str, BeforeValidator(_limit)]
Percentage = Annotated[str, BeforeValidator(_percentage)]
Term = Annotated[str, BeforeValidator(_term)]


def size(written: str) -> Fraction:
    """Of a limit or a percentage: `75%` is 3/4."""
    return Fraction(Decimal(written[:-1])) / (100 if written.endswith("%") else 1)


class Rule(Form):
    id: Name
    name: Name
    name_fr: Name | None = Field(default=None, exclude_if=lambda name: name is None)
    """For a memo in French. A policy without it keeps its digest."""
    also_called: tuple[Name, ...] = Field(default=(), max_length=20)
    ratio: Annotated[str, BeforeValidator(_ratio)]
    at_least: Limit | None = None
    at_most: Limit | None = None
    severe_under: Limit | None = None
    severe_over: Limit | None = None
    if_divisor_is_zero: Annotated[Status | None, BeforeValidator(word)] = None
    remedy: Term | None = None
    """The amount that a remedy changes where it can. The default is the one above the line."""

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if (self.at_least is None) == (self.at_most is None):
            raise ValueError("give either at_least or at_most")
        if self.severe_over if self.at_least else self.severe_under:
            raise ValueError("severe_under goes with at_least, and severe_over with at_most")
        if self.severe is not None and (self.severe > self.limit if self.at_least else self.severe < self.limit):
            raise ValueError("the severe level must lie beyond the limit")
        if self.remedy not in (None, *self.terms):
            raise ValueError(f"remedy must be {' or '.join(self.terms)}")
        if self.terms[1] in EARNINGS and self.if_divisor_is_zero not in (None, "severe"):
            raise ValueError(f"if_divisor_is_zero: a ratio to {self.terms[1]} of 0 or less is always severe")
        return self

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.id, self.name, self.name_fr, *self.also_called)))

    @property
    def terms(self) -> tuple[str, str]:
        above, _, below = self.ratio.partition(" / ")
        return above, below

    @property
    def limit(self) -> Fraction:
        return size(self.at_least or self.at_most or "")

    @property
    def severe(self) -> Fraction | None:
        return size(level) if (level := self.severe_under or self.severe_over) else None

    @property
    def unit(self) -> Literal["percent", "times"]:
        return "percent" if (self.at_least or self.at_most or "").endswith("%") else "times"

    @property
    def undivided(self) -> Status:
        """Its status when there is nothing to divide by."""
        if self.terms[1] in EARNINGS:
            return "severe"
        return self.if_divisor_is_zero or ("cannot_assess" if self.at_least else "breach")


class Policy(Form):
    format: Annotated[Literal[1], BeforeValidator(lambda given: 1 if given == "1" else given)] = 1
    name: Name
    version: Name
    rules: tuple[Rule, ...] = Field(min_length=1, max_length=MAX_RULES)
    decline_at_breaches: int = Field(ge=1)
    beneficial_owner_from: Percentage
    control_over: Percentage
    downside: dict[Term, Percentage] = Field(min_length=1)
    """How far each amount moves in the downside case, which informs and does not decide."""

    @field_validator("beneficial_owner_from", "control_over")
    @classmethod
    def _positive(cls, given: str) -> str:
        if size(given) <= 0:
            raise ValueError("must be above 0%")
        return given

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        names = Counter(name for rule in self.rules for name in set(map(identity, rule.names)))
        if twice := [name for rule in self.rules for name in rule.names if names[identity(name)] > 1]:
            raise ValueError(f"rules: two are called {twice[0]!r}")
        moved = Counter(field for term in self.downside for field in TERMS[term][1])
        if twice := [field for field, times in moved.items() if times > 1]:
            raise ValueError(f"downside: {twice[0]} is moved twice")
        return self


def read_policy(content: bytes | str, source: str) -> Policy:
    return parse(Policy, load(content, source), source)
