"""Values that are written as numbers: "60-month", "longer than 3 years", "stage 2 or 3", "CERT 628"."""

import operator
from dataclasses import replace
from decimal import Decimal

from iris_wot.questions.context import Context
from iris_wot.questions.dates import BETWEEN, TO
from iris_wot.questions.items import Item, at, join, rewrite
from iris_wot.questions.values import BREAKS_DOWN, LINKS, Pick
from iris_wot.questions.vocabulary import Axis
from iris_wot.warehouse.source import Value

_TESTS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le, "=": operator.eq}
_LASTING = {"of", "for", "lasting", "from", "between", "de", "sur", "a", "entre"}
_LOANS = frozenset({"prêt", "prêts", "crédit", "crédits", "prets", "credits"})
_NUMBERS = "dimension? (bound | over)? number (unit? (and | or | comma | versus)* number){0,12} unit? tail?"


def read_codes(items: list[Item], context: Context) -> list[Item]:
    def keyed(found: list[Item]) -> list[Item] | None:
        name, key = found[-2].value, found[-1].text
        value = next((value for value in context.source.values.get(name, ()) if value.key == key), None)
        if value is None or (len(found) == 3 and all(named.value != value for named in found[0].value)):
            return None
        return [join(found, "pick", Pick(name, (value,), labelled=True))]

    items = rewrite(items, "value? key number", keyed)
    numbered = {name: table for name, values in context.source.values.items() if (table := _by_number(values))}
    if not numbered:
        return items

    def unfold(found: list[Item]) -> list[Item] | None:
        """The "stage 2" of "stage 2 and 3" starts a list of numbers."""
        first, name = found[0], found[0].value[0].dimension
        if name not in numbered or not (digits := first.text.split()[-1]).isdigit():
            return None
        number = replace(first, kind="number", value=Decimal(digits), lead=(), start=first.end - len(digits))
        return [first.be("dimension", Axis(name)), number, *found[1:]]

    items = rewrite(items, "value (and | or | comma | versus) number", unfold)
    places = {item.start: place for place, item in enumerate(items)}

    def picks(found: list[Item]) -> list[Item] | None:
        place = places[found[0].start]
        after = at(items, place + len(found))
        if found[0].kind != "dimension" and _is_elapsed(found, after, context):
            return None
        name = _dimension(found, at(items, place - 1), after, numbered, context)
        return _picks(found, name, numbered[name], context) if name else None

    return rewrite(items, _NUMBERS, picks)


def _by_number(values: tuple[Value, ...]) -> dict[Decimal, Value]:
    """The values by their number, if each is one ("12"), or the same word and one ("Stage 1")."""
    table, words = {}, set()
    for value in values:
        word, _, digits = value.name.rpartition(" ")
        if not (digits.isascii() and digits.isdigit()):
            return {}
        table[Decimal(digits)] = value
        words.add(word)
    return table if len(words) == 1 else {}


def _first(found: list[Item], *kinds: str) -> Item | None:
    return next((item for item in found if item.kind in kinds), None)


def _is_elapsed(found: list[Item], after: Item, context: Context) -> bool:
    """As in "a five year trend", "two years back" and "il y a 3 ans": a length of time, and no loan's term."""
    before = context.text[: found[0].start].casefold()
    trailing = found[0].lead[-1:] == ("sur",) and _LOANS.isdisjoint(before.split()[-3:])
    gone_by = after.kind in ("trend", "ago") or after.lead[:1] == ("back",) or before.rstrip().endswith("il y a")
    return gone_by or trailing


def _dimension(
    found: list[Item], before: Item, after: Item, numbered: dict[str, dict[Decimal, Value]], context: Context
) -> str | None:
    """The dimension that these numbers are values of, if they are."""
    units = {name: context.catalog.dimensions[name].unit for name in numbered}
    in_months = [name for name, unit in units.items() if unit and unit.en.startswith("month")]
    unit, test = _first(found, "unit"), _first(found, "bound", "tail", "over")
    if unit and unit.value not in ("month", "year"):
        return None
    if found[0].kind == "dimension":
        name: str = found[0].value.name
        # "Durations with more than 100 loans" sets a threshold.
        threshold = test and not unit and (before.kind in BREAKS_DOWN or found[0].value.plural or after.kind == "word")
        return name if name in (in_months if unit else numbered) and not threshold else None
    if not unit or len(in_months) != 1:
        return None
    attached = (after.kind in ("word", "dimension") and not after.lead) or not unit.text.endswith("s")
    follows = before.kind in ("word", "not", "only") and set(found[0].lead) <= _LASTING
    follows = follows and not (found[0].led(frozenset({"from", "for"})) and len(found) < 3)  # "for 12 months"
    return in_months[0] if test or (before.kind != "rank" and (attached or follows)) else None


def _picks(found: list[Item], name: str, known: dict[Decimal, Value], context: Context) -> list[Item]:
    unit, test = _first(found, "unit"), _first(found, "bound", "tail", "over")
    said = [item for item in found if item.kind == "number"]
    numbers = [item.value * (12 if unit and unit.value == "year" else 1) for item in said]
    quoted, op = context.quote(*found), test.value or ">" if test else None
    if found[0].kind == "over":
        options = {context.say("exactly that", "exactement"): "=", context.say("more than that", "davantage"): ">"}
        op = context.choose(f"How long is {quoted}?", f"Que veut dire {quoted} ?", options)
    if op and len(numbers) == 1:
        groups = [[value for number, value in known.items() if _TESTS[op](number, numbers[0])]]
    elif len(numbers) == 2 and (said[0].led(BETWEEN) or said[1].led(TO)):
        groups = [[value for number, value in known.items() if numbers[0] <= number <= numbers[1]]]
    else:
        groups = [[known[number]] if number in known and not op else [] for number in numbers]
    if not all(groups):
        listed, what = ", ".join(map(str, sorted(known)[:20])), context.dimension(name)
        context.refuse(
            f"No {what} matches {quoted}. The data has {listed}.{context.limits()}",
            f"Rien ne correspond à {quoted} ({what}). Les données ont : {listed}.{context.limits()}",
        )
    picks = (Pick(name, tuple(group), labelled=True) for group in groups)
    made = {item.start: item.be("pick", pick) for item, pick in zip(said, picks, strict=False)}
    return [made.get(item.start, item) for item in found if item.start in made or item.kind in (*LINKS, "dimension")]
