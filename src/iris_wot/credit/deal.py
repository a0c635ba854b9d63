"""A deal: who borrows how much, against what, and who owns them. An amount that is left out is missing, never zero."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from babel.numbers import get_currency_symbol, is_currency
from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from iris_wot.credit.written import Form, Name, identity, load, number, word
from iris_wot.documents import parse
from iris_wot.warehouse.result import Number

MAX_HOLDINGS = 300
VERIFIED, NOT_GIVEN = "verified", "not given"

_AS_TYPED = "as typed"
_POINT_OR_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}")


def _money(given: Any, info: ValidationInfo) -> Decimal:
    if info.context == _AS_TYPED and _POINT_OR_THOUSANDS.fullmatch(text := str(given).strip()):
        raise ValueError(f"{text!r} could be {number(text)} or {text.replace('.', '')}; give at most two decimals")
    return number(given)


Signed = Annotated[Number, BeforeValidator(_money)]
Amount = Annotated[Number, Field(ge=0), BeforeValidator(_money)]

#: What a policy's ratios are made of: each one's name in prose, and the fields that add up to it.
TERMS: dict[str, tuple[str, tuple[str, ...]]] = {
    "ebitda": ("EBITDA", ("ebitda",)),
    "cash_flow": ("cash flow", ("cash_flow",)),
    "facility": ("facility", ("facility.amount",)),
    "existing_debt": ("existing debt", ("existing_debt.amount",)),
    "debt": ("debt", ("facility.amount", "existing_debt.amount")),
    "interest": ("annual interest", ("facility.annual_interest", "existing_debt.annual_interest")),
    "principal": ("annual principal", ("facility.annual_principal", "existing_debt.annual_principal")),
    "debt_service": (
        "annual debt service",
        (
            "facility.annual_principal",
            "existing_debt.annual_principal",
            "facility.annual_interest",
            "existing_debt.annual_interest",
        ),
    ),
    "collateral_value": ("collateral", ("collateral_value",)),
    "purchase_price": ("purchase price", ("purchase_price",)),
    "equity": ("equity", ("equity",)),
}
#: The only fields that may be negative.
EARNINGS = ("ebitda", "cash_flow")
FIELDS = tuple(dict.fromkeys(field for _, fields in TERMS.values() for field in fields))


class Debt(Form):
    amount: Amount | None = None
    annual_interest: Amount | None = None
    annual_principal: Amount | None = None


class Holding(Form):
    holder: Name
    kind: Annotated[Literal["person", "company"], BeforeValidator(word)]
    of: Name
    percent: Annotated[Number, Field(ge=0, le=100)]
    kyc: Name | None = None

    @field_validator("percent", mode="before")
    @classmethod
    def _percent(cls, given: Any) -> Decimal:
        return number(given.strip().removesuffix("%") if isinstance(given, str) else given)

    @field_validator("kyc")
    @classmethod
    def _status(cls, given: str | None) -> str | None:
        return given and given.lower()


class Deal(Form):
    format: Annotated[Literal[1], BeforeValidator(lambda given: 1 if given == "1" else given)] = 1
    borrower: Name
    target: Name | None = None
    currency: str
    ebitda: Signed | None = None
    cash_flow: Signed | None = None
    facility: Debt = Debt()
    existing_debt: Debt = Debt()
    collateral_value: Amount | None = None
    purchase_price: Amount | None = None
    equity: Amount | None = None
    owners: tuple[Holding, ...] = Field(default=(), max_length=MAX_HOLDINGS)

    @field_validator("currency")
    @classmethod
    def _currency(cls, given: str) -> str:
        if not is_currency(code := given.strip().upper()):
            raise ValueError(f"{given[:20]!r} is no ISO 4217 code, such as EUR or USD")
        return code

    @field_validator(*(field for field in FIELDS if "." not in field), "facility", "existing_debt", mode="before")
    @classmethod
    def _in_its_currency(cls, given: Any, info: Any) -> Any:
        """The deal's own currency may stand beside an amount. Any other is not a number."""
        code = info.data.get("currency", "XXX")
        sign = re.compile(f"{code}|{re.escape(get_currency_symbol(code, 'en'))}", re.IGNORECASE)

        def bare(value: Any) -> Any:
            return sign.sub("", value, count=1) if isinstance(value, str) else value

        return {key: bare(value) for key, value in given.items()} if isinstance(given, Mapping) else bare(given)

    @model_validator(mode="after")
    def _one_kind_each(self) -> Self:
        kinds = {identity(self.borrower): "company"}
        for index, holding in enumerate(self.owners):
            if kinds.setdefault(identity(holding.holder), holding.kind) != holding.kind:
                raise ValueError(f"owners.{index}.kind: {holding.holder!r} is both a person and a company")
        for index, holding in enumerate(self.owners):
            if kinds.get(identity(holding.of)) == "person":
                raise ValueError(f"owners.{index}.of: {holding.of!r} is a person, and only a company can be held")
        return self

    def amounts(self) -> dict[str, Decimal | None]:
        """By field, as `TERMS` names them."""
        paths = {field: field.rpartition(".") for field in FIELDS}
        return {field: getattr(getattr(self, head) if head else self, last) for field, (head, _, last) in paths.items()}

    def holdings(self) -> list[Holding]:
        """With each name spelled as it first was."""
        names = (self.borrower, *(holding.holder for holding in self.owners), *(holding.of for holding in self.owners))
        first = {identity(name): name for name in reversed(names)}
        return [
            holding.model_copy(update={"holder": first[identity(holding.holder)], "of": first[identity(holding.of)]})
            for holding in self.owners
        ]


def receive_deal(document: Mapping[str, Any], source: str) -> Deal:
    """A deal as a person wrote it. One in a run or a bundle was written by IRIS, whose point is always decimal."""
    return parse(Deal, document, source, context=_AS_TYPED)


def read_deal(content: bytes | str, source: str) -> Deal:
    return receive_deal(load(content, source), source)


def read_deal_text(text: str) -> dict[str, Any]:
    """YAML or JSON text, as the `deal` of a request. Raises `Invalid`, naming each field that is wrong."""
    return read_deal(text, "The deal").model_dump(mode="json")
