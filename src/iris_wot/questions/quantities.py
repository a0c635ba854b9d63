"""Numbers: scales, currencies, years, and the bounds that they set."""

from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from iris_wot.questions.context import Context
from iris_wot.questions.dates import BETWEEN
from iris_wot.questions.items import Item, Sense, at, join, rewrite

_GLUED_SCALES = {"b": 10**9, "t": 10**12}
_PRONOUNS = frozenset({"un", "une", "a"})


class Quantity(NamedTuple):
    number: Decimal
    unit: str | None = None
    """`money` or `percent`, where the question says so; `large` for a bare "2 million"."""


class Bound(NamedTuple):
    op: str
    quantity: Quantity


def read_numbers(items: list[Item], context: Context) -> list[Item]:
    """After this a `number` is bare and whole, a `quantity` is any other, and a `year` is neither."""
    for item in items:
        if item.kind == "currency" and item.value != context.catalog.currency:
            own = context.catalog.currency
            context.refuse(
                f"Amounts in this catalog are in {own}, and it has no exchange rates for {context.quote(item)}. "
                f"Ask in {own}.",
                f"Les montants de ce catalogue sont en {own}, sans taux de change pour {context.quote(item)}. "
                f"Posez la question en {own}.",
                firm=True,
            )
    items = _drop_pronouns([_glued_scale(item, context) for item in _with_trillions(items, context)])
    items = rewrite(items, "number number", _compound)
    items = rewrite(items, "unit scale", _half_of)
    items = rewrite(items, "currency? (number scale{0,2} | scale) (currency | percent)?", _quantity)
    items = [_as_year(items, place, context) for place in range(len(items))]
    return [item.be("word", frozenset({"#amount"})) if item.kind == "currency" else item for item in items]


def read_bounds(items: list[Item]) -> list[Item]:
    """Run once periods have taken their numbers."""

    def between(found: list[Item]) -> list[Item] | None:
        low, high = _of(found[0]), _of(found[-1])
        if not found[0].led(BETWEEN):
            return None
        if low.unit is None and high.unit:
            # "between 1 and 2 million": the scale is said once.
            scale = found[-1].other("scale") or 1
            low = Quantity(low.number * (scale if low.number * scale <= high.number else 1), high.unit)
        return [found[0].be("threshold", Bound(">=", low)), found[-1].be("threshold", Bound("<=", high))]

    def bounded(found: list[Item]) -> list[Item] | None:
        sign, number = found
        if "-" in number.lead:
            return None
        return [join(found, "threshold", Bound(sign.value or ">", _of(number)))]

    def trailing(found: list[Item]) -> list[Item]:
        return [found[0].be("threshold", Bound(found[-1].value, _of(found[0]))), *found[1:-1]]

    # Before an amount, "top" is a verb: "deposits top $1 trillion".
    items = rewrite(
        items,
        "(word | dimension) rank quantity",
        lambda f: [f[0], f[1].be("bound", ">"), f[2]] if f[1].text in ("top", "topped") else None,
    )
    items = rewrite(items, "(number | quantity) and (number | quantity)", between)
    items = rewrite(items, "(bound | over) (number (?! unit) | quantity)", bounded)
    items = rewrite(items, "(number | quantity) (word | dimension | unit){0,2} tail", trailing)
    items = rewrite(
        items,
        "number and (word | dimension)",  # 100+ branches
        lambda f: [f[0].be("threshold", Bound(">=", _of(f[0]))), f[2]] if f[1].text == "+" else None,
    )
    # Any other "over" is a preposition: "over 1997", "over all regions".
    return [item.be("across") if item.kind == "over" else item for item in items]


def _of(item: Item) -> Quantity:
    return item.value if isinstance(item.value, Quantity) else Quantity(item.value)


def _with_trillions(items: list[Item], context: Context) -> list[Item]:
    """The T of "$1T" is a filler to the lexer, since French has one."""
    result = []
    for item in items:
        result.append(item)
        letter, after = context.text[item.end : item.end + 1], context.text[item.end + 1 : item.end + 2]
        if item.kind == "number" and letter.lower() == "t" and not after.isalnum():
            result.append(Item("unknown", None, "t", item.end, item.end + 1))
    return result


def _glued_scale(item: Item, context: Context) -> Item:
    glued = item.text in _GLUED_SCALES and context.text[max(0, item.start - 1) : item.start].isdigit()
    return item.be("scale", _GLUED_SCALES[item.text]) if glued else item


def _drop_pronouns(items: list[Item]) -> list[Item]:
    """The word "one" is a number only where a number is due."""
    kept = []
    for place, item in enumerate(items):
        before, after = at(items, place - 1), at(items, place + 1)
        due = before.kind in ("bound", "over", "number", "rank") or after.kind in ("scale", "unit", "percent", "tail")
        if item.kind != "number" or item.text != "one" or due:
            kept.append(item)
    return kept


def _compound(found: list[Item]) -> list[Item] | None:
    tens, units = found
    spelt = tens.text.isalpha() and units.text.isalpha() and tens.value % 10 == 0 and tens.value > units.value
    return [join(found, "number", tens.value + units.value)] if spelt and units.value < 10 else None


def _half_of(found: list[Item]) -> list[Item] | None:
    """Half a trillion."""
    return [found[0].be("number", Decimal("0.5")), found[1]] if found[0].text == "half" else None


def _quantity(found: list[Item]) -> list[Item] | None:
    kinds = {item.kind for item in found}
    if "number" not in kinds and not found[0].led(_PRONOUNS):
        return None
    number, scale = next((item.value for item in found if item.kind == "number"), Decimal(1)), Decimal(1)
    for item in found:
        scale *= item.value if item.kind == "scale" else Decimal("0.01") if item.kind == "percent" else 1
    unit = "percent" if "percent" in kinds else "money" if "currency" in kinds else "large" if scale > 100 else None
    if unit is None and (number * scale) % 1 == 0:
        return [join(found, "number", number * scale)]
    made = join(found, "quantity", Quantity(number * scale, unit))
    return [replace(made, others=(Sense("scale", scale),))]


def _as_year(items: list[Item], place: int, context: Context) -> Item:
    item, before, after = items[place], at(items, place - 1), at(items, place + 1)
    if item.kind != "number" or not item.text.isdigit():
        return item
    dated = before.kind in ("fiscal", "calendar", "quarter", "half") or (before.kind == "month" and item.value > 31)
    shortened = dated or context.text[: item.start].endswith(("'", "’"))
    if len(item.text) == 2 and shortened and after.kind != "unit":
        century = context.catalog.as_of.year // 100 * 100
        return item.be(
            "year",
            min(
                (century + int(item.value) + shift for shift in (-100, 0, 100)),
                key=lambda year: abs(year - context.catalog.as_of.year),
            ),
        )
    if len(item.text) != 4 or not 1900 <= item.value <= 2100 or before.kind == "key":
        return item
    counted = after.kind in ("word", "dimension") and not after.lead
    if not item.lead and (before.kind == "bound" or (before.kind == "over" and counted) or after.kind == "tail"):
        return item
    return item.be("year", int(item.value))
