"""Names in a question to values of the data, each kept or excluded."""

import operator
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from iris_wot.specialists.questions.context import Context
from iris_wot.specialists.questions.items import Item, at, join, rewrite
from iris_wot.specialists.questions.names import Fit, Named
from iris_wot.warehouse.source import Value

LINKS = ("and", "or", "comma", "versus")
_TESTS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le, "=": operator.eq}
_BREAKS_DOWN = ("by", "which", "rank", "number", "across", "all")


class Pick(NamedTuple):
    dimension: str
    values: tuple[Value, ...]
    exclude: bool = False
    labelled: bool = False
    """The question says which dimension it means."""


def read_numeric_values(items: list[Item], context: Context) -> list[Item]:
    """Values that are bare numbers: "60-month", "stage 2 or 3", "longer than 3 years", "CERT 628"."""
    numeric = {
        name: {Decimal(value.name): value for value in values}
        for name, values in context.source.values.items()
        if values and all(value.name.isascii() and value.name.isdigit() for value in values)
    }
    units = {name: context.catalog.dimensions[name].unit for name in numeric}
    in_months = [name for name, unit in units.items() if unit and unit.en.startswith("month")]
    position = {item.start: place for place, item in enumerate(items)}

    def values(found: list[Item]) -> list[Item] | None:
        place = position[found[0].start]
        before, after = at(items, place - 1), at(items, place + len(found))
        label = found[0] if found[0].kind == "dimension" and found[0].value.name in numeric else None
        unit = next((item for item in found if item.kind == "unit"), None)
        test = next((item for item in found if item.kind in ("bound", "tail", "over")), None)
        if found[0].kind == "dimension" and (not label or (before.kind in _BREAKS_DOWN and test and not unit)):
            return None
        name = label.value.name if label else in_months[0] if unit and len(in_months) == 1 else None
        if name is None or (unit and (name not in in_months or unit.value not in ("month", "year"))):
            return None
        if label and not unit and ((after.kind == "word" and test) or (label.value.plural and test)):
            return None  # "durations with more than 100 loans"
        if unit and not label and not test:
            attached = (after.kind in ("word", "dimension") and not after.lead) or not unit.text.endswith("s")
            follows = before.kind in ("word", "not", "only") and set(found[0].lead) <= {"of", "de", "sur", "a"}
            if before.kind == "rank" or not (attached or follows):
                return None
        said = [item for item in found if item.kind == "number"]
        numbers = [item.value * (12 if unit and unit.value == "year" else 1) for item in said]
        known, rest = numeric[name], found[1:] if label else found
        op = test.value if test else None
        if test and test.kind == "over":
            options = {context.say("exactly", "exactement"): "=", context.say("more than that", "plus que cela"): ">"}
            quoted = context.quote(*rest)
            op = ">" if label else context.choose(f"How long is {quoted}?", f"Que veut dire {quoted} ?", options)
        if op and len(numbers) == 1:
            groups = [[value for number, value in known.items() if _TESTS[op](number, numbers[0])]]
        elif len(numbers) == 2 and (
            said[0].led(frozenset({"between", "entre"})) or said[1].led(frozenset({"to", "a"}))
        ):
            groups = [[value for number, value in known.items() if numbers[0] <= number <= numbers[1]]]
        else:
            groups = [[known[number]] if number in known and not op else [] for number in numbers]
        if not all(groups):
            listed, what = ", ".join(map(str, sorted(known)[:20])), context.dimension(name)
            context.refuse(
                f"No {what} matches {context.quote(*rest)}. The data has {listed}.{context.limits()}",
                f"Rien ne correspond à {context.quote(*rest)} ({what}). Les données ont : {listed}.{context.limits()}",
            )
        picks = [Pick(name, tuple(group), labelled=True) for group in groups]
        made = {item.start: item.be("pick", pick) for item, pick in zip(said, picks, strict=False)}
        kept = [made.get(item.start, item) for item in rest if item.start in made or item.kind in LINKS]
        return [label, *kept] if label else kept

    def keyed(found: list[Item]) -> list[Item] | None:
        name, key = found[-2].value, found[-1].text
        value = next((value for value in context.source.values.get(name, ()) if value.key == key), None)
        if value is None or (len(found) == 3 and all(named.value != value for named in found[0].value)):
            return None
        return [join(found, "pick", Pick(name, (value,), labelled=True))]

    if numeric:
        pattern = "dimension? (bound | over)? number (unit? (and | or | comma | versus)* number){0,12} unit? tail?"
        items = rewrite(items, pattern, values)
    return rewrite(items, "value? key number", keyed)


def read_values(items: list[Item], context: Context) -> list[Item]:
    # After a negation, "defaulted" is a status to leave out and no part of a metric's name.
    items = rewrite(
        items, "not word", lambda f: [f[0], f[1].be("value", named)] if (named := f[1].other("value")) else None
    )
    items = [pick_value(items, place, context) if item.kind == "value" else item for place, item in enumerate(items)]
    items = _drop_labels(items)
    items = rewrite(items, "leave pick ((and | comma)* pick)*", lambda f: [f[0].be("not"), *f[1:]])
    items = rewrite(items, "pick ((and | comma)* pick)* word? aside", lambda f: [f[-1].be("not"), *f[:-1]])
    items = _exclude(items, context)
    for left, link, right in zip(items, items[1:], items[2:], strict=False):
        if left.kind == right.kind == "pick" and link.kind in ("and", "or", "versus"):
            one, other = left.value, right.value
            harmless = link.kind == "and" and (one.labelled or other.labelled)
            if one.dimension != other.dimension and not (one.exclude and other.exclude) and not harmless:
                first, second = context.dimension(one.dimension), context.dimension(other.dimension)
                context.refuse(
                    f"{context.quote(left)} ({first}) and {context.quote(right)} ({second}) are of different kinds, so "
                    "they can be neither added nor compared. Ask about each in turn.",
                    f"{context.quote(left)} ({first}) et {context.quote(right)} ({second}) ne sont pas de même nature : "
                    "on ne peut ni les additionner ni les comparer. Posez une question pour chacun.",
                )
    return items


def pick_value(items: list[Item], place: int, context: Context) -> Item:
    item = items[place]
    named: list[Named] = list(item.value)
    before, after = at(items, place - 1), at(items, place + 1)
    labels = {near.value.name for near in (before, after) if near.kind == "dimension" and not near.value.plural}
    labelled = [one for one in named if one.dimension in labels and one.fit < Fit.GUESS]
    # In a list, a name is of the same kind as its neighbours.
    siblings = [at(items, place + step * 2) for step in (-1, 1) if at(items, place + step).kind in LINKS]
    alike = [{one.dimension for one in other.value} for other in siblings if other.kind == "value"]
    named = labelled or [one for one in named if {one.dimension} in alike and one.fit < Fit.GUESS] or named
    fit = min(one.fit for one in named)
    named = [one for one in named if one.fit == fit]
    dimensions = {one.dimension for one in named}
    group = fit == Fit.ALIAS and len(dimensions) == 1 and len({one.value.name for one in named}) == len(named)
    said = context.quote(item)
    term = item.other("beyond") == "term" and not labelled and not alike
    if fit == Fit.GUESS or term or (len(named) > 1 and not group):
        options = {_shown(one, term or len(dimensions) > 1, context): one for one in sorted(named, key=_order)}
        if len(named) == 1:
            en, fr = f"Does {said} mean {next(iter(options))}?", f"{said} désigne-t-il {next(iter(options))} ?"
        else:
            en, fr = f"{said} fits {len(named)} names. Which one?", f"{said} a {len(named)} sens. Lequel ?"
        named = [context.choose(en, fr, options)]
    elif fit == Fit.SHORT or len(named) > 1:
        meant = ", ".join(one.value.name for one in named)
        what = context.dimension(named[0].dimension)
        context.assume(f"{said} was read as {what} {meant}.", f"{said} a été lu comme {what} {meant}.")
    return item.be("pick", Pick(named[0].dimension, tuple(one.value for one in named), labelled=bool(labelled)))


def _order(named: Named) -> tuple[str, str, int, str]:
    return named.dimension, named.value.name, len(named.value.key or ""), named.value.key or ""


def _shown(named: Named, with_dimension: bool, context: Context) -> str:
    key_label = context.catalog.dimensions[named.dimension].key_label
    name = f"{named.value.name} ({key_label} {named.value.key})" if key_label and named.value.key else named.value.name
    return f"{context.dimension(named.dimension)} {name}" if with_dimension else name


def _drop_labels(items: list[Item]) -> list[Item]:
    """In "the Zlin branch" the dimension only says what Zlin is. In "by branch: Zlin" it is a breakdown."""
    kept: list[Item] = []
    for place, item in enumerate(items):
        before, after = at(items, place - 1), at(items, place + 1)
        if item.kind == "dimension" and before.kind not in _BREAKS_DOWN:
            next_value = at(items, place + 2) if after.kind == "not" and not item.value.plural else after
            if next_value.kind == "pick" and next_value.value.dimension == item.value.name:
                continue
            if before.kind == "pick" and before.value.dimension == item.value.name and item.touching:
                continue
        kept.append(item)
    return kept


def _exclude(items: list[Item], context: Context) -> list[Item]:
    nouns = context.vocabulary.counted | context.vocabulary.optional | {"open"}

    def negate(found: list[Item]) -> list[Item] | None:
        made: list[Item] = []
        last: Item | None = None
        links: set[str] = set()
        for place, item in enumerate(found[1:], 1):
            if item.kind == "pick":
                same = last is not None and last.value.dimension == item.value.dimension
                if last is not None and not (links & {"and", "or"} or (same and links)):
                    return made + found[place:]
                item = last = replace(item, value=item.value._replace(exclude=True))
                links = set()
            elif item.kind in LINKS:
                links.add(item.kind)
            elif item.kind == "word" and not item.value <= nouns:
                return made + found[place:] if last else None
            made.append(item)
        return made

    return rewrite(
        items, "not (word | party | all | which | where){0,3} pick (word? (and | or | comma)* pick)*", negate
    )
