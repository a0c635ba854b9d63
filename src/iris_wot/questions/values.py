"""Names in a question to values of the data, each kept or excluded."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from iris_wot.questions.context import Context
from iris_wot.questions.dates import TO
from iris_wot.questions.items import ARTICLES, Item, at, rewrite
from iris_wot.questions.names import Fit, Named
from iris_wot.questions.tokens import phrase
from iris_wot.questions.vocabulary import EVENTS
from iris_wot.questions.wordlists import grammar
from iris_wot.warehouse.source import Value

LINKS = ("and", "or", "comma", "versus")
BREAKS_DOWN = ("by", "which", "rank", "number", "across", "all")
_PASSIVE = frozenset({"were", "was", "been"})
_ABSOLUTE = frozenset({"with", "once"})
_TAKING = frozenset({"take", "taking", "keep"})


class Pick(NamedTuple):
    dimension: str
    values: tuple[Value, ...]
    exclude: bool = False
    labelled: bool = False
    """The question says which dimension it means."""


def read_values(items: list[Item], context: Context) -> list[Item]:
    # After a negation, "defaulted" is a status to leave out and no part of a metric's name.
    items = rewrite(
        items, "not word", lambda f: [f[0], f[1].be("value", named)] if (named := f[1].other("value")) else None
    )
    items = [_verb_or_value(_taken_out(items, place), context) for place in range(len(items))]
    items = [pick_value(items, place, context) if item.kind == "value" else item for place, item in enumerate(items)]
    items = rewrite(_drop_labels(items), "pick", _all_but)
    items = rewrite(items, "leave pick ((and | comma)* pick)*", lambda f: [f[0].be("not"), *f[1:]])
    items = rewrite(items, "pick ((and | comma)* pick)* word? aside", lambda f: [f[-1].be("not"), *f[:-1]])
    items = _exclude(rewrite(items, "not? pick ((and | comma)* pick)* [^ pick]", _put_out), context)
    _refuse_ranges(items, context)
    for left, link, right in zip(items, items[1:], items[2:], strict=False):
        if left.kind == right.kind == "pick" and link.kind in ("and", "or", "versus"):
            one, other = left.value, right.value
            harmless = link.kind == "and" and (one.labelled or other.labelled)
            if one.dimension != other.dimension and not (one.exclude and other.exclude) and not harmless:
                first, second = context.dimension(one.dimension), context.dimension(other.dimension)
                context.refuse(
                    f"{context.quote(left)} ({first}) and {context.quote(right)} ({second}) are of different kinds, "
                    "so they can be neither added nor compared. Ask about each in turn.",
                    f"{context.quote(left)} ({first}) et {context.quote(right)} ({second}) ne sont pas de même "
                    "nature : on ne peut ni les additionner ni les comparer. Posez une question pour chacun.",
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


def _taken_out(items: list[Item], place: int) -> Item:
    """Loans "were taken out" by borrowers. Only "with Prague taken out" and "take out Prague" exclude."""
    item = items[place]
    if item.text == "taken out":
        borrows = item.led(_PASSIVE) or not any(other.led(_ABSOLUTE) for other in items[max(0, place - 4) : place])
    else:
        borrows = item.text == "take out" and at(items, place + 1).kind in ("stop", "comma", "period", "by")
    return item.be("word", frozenset({"grant"})) if borrows else item


def _verb_or_value(item: Item, context: Context) -> Item:
    """Loans that "were approved" may be all of them, or those whose status is Approved."""
    if item.kind != "word" or not item.value <= EVENTS or not (named := item.other("value")):
        return item
    only = context.say("only ", "seulement ") + _shown(named[0], True, context)
    options = {only: item.be("value", named), context.say("no restriction", "sans restriction"): item}
    said = context.quote(item)
    return context.choose(f"Is {said} meant as a filter?", f"{said} est-il un filtre ?", options)


def nouns_of(pick: Pick, context: Context) -> set[str]:
    """What a value is a kind of, as its names tell: a "home loan" is a loan."""
    aliases, table = context.catalog.dimensions[pick.dimension].aliases, grammar("en")
    names = [name for value in pick.values if value.key is None for name in (value.name, *aliases.get(value.name, ()))]
    senses = (sense for name in names for word in phrase(name) for sense in table.get((word,), ()))
    return {noun for sense in senses if sense.kind == "word" for noun in sense.value} & context.vocabulary.measuring


def _order(named: Named) -> tuple[str, str, int, str]:
    return named.dimension, named.value.name, len(named.value.key or ""), named.value.key or ""


def _shown(named: Named, with_dimension: bool, context: Context) -> str:
    key_label = context.catalog.dimensions[named.dimension].key_label
    name = f"{named.value.name} ({key_label} {named.value.key})" if key_label and named.value.key else named.value.name
    return f"{context.dimension(named.dimension)} {name}" if with_dimension else name


def _drop_labels(items: list[Item]) -> list[Item]:
    """In "the Zlin branch" the dimension only says what Zlin is. In "by branch: Zlin" it is a breakdown."""
    kept: list[Item] = []
    lead: tuple[str, ...] = ()
    for place, item in enumerate(items):
        before, after = at(items, place - 1), at(items, place + 1)
        if item.kind == "dimension" and before.kind not in BREAKS_DOWN:
            next_value = at(items, place + 2) if after.kind == "not" and not item.value.plural else after
            if next_value.kind == "pick" and next_value.value.dimension == item.value.name and "but" not in after.lead:
                lead = item.lead
                continue
            if before.kind == "pick" and before.value.dimension == item.value.name and item.touching:
                continue
        kept.append(replace(item, lead=lead) if "but" in lead else item)
        lead = ()
    return kept


def _all_but(found: list[Item]) -> list[Item] | None:
    """Straight before a value, "but" excludes it: "every region but Prague". In "but for women" it does not."""
    bare = [word for word in found[0].lead if word not in ARTICLES][-1:] == ["but"]
    return [found[0].be("not"), found[0]] if bare else None


def _put_out(found: list[Item]) -> list[Item] | None:
    """With Prague out; take Prague out."""
    after = found[-1]
    if after.lead[:1] != ("out",) or found[0].kind == "not":
        return found
    if found[0].led(_ABSOLUTE | _TAKING) and after.lead in (("out",), ("out", "of")):
        return [found[0].be("not"), *found]
    stray = Item("unknown", None, "out", found[-2].end, after.start)
    return [*found[:-1], stray, after] if after.lead == ("out",) else found


def _refuse_ranges(items: list[Item], context: Context) -> None:
    """Names have no order, so "A to C" does not say what lies between. "Compare A to C" is no range."""
    for left, right in pairwise(items):
        alike = left.kind == right.kind == "pick" and left.value.dimension == right.value.dimension
        if alike and right.led(TO - {"-"}) and not any(item.kind in ("compare", "change", "more") for item in items):
            said = context.quote(left, right)
            context.refuse(
                f"{said} is a range of names, and what lies between them is not known. List them.",
                f"{said} est un intervalle de noms, dont le contenu est inconnu. Énumérez-les.",
            )


def _exclude(items: list[Item], context: Context) -> list[Item]:
    nouns = context.vocabulary.counted | context.vocabulary.optional | {"open"}

    def negate(found: list[Item]) -> list[Item] | None:
        made: list[Item] = []
        last: Item | None = None
        links: set[str] = set()
        for place, item in enumerate(found[1:], 1):
            if item.kind == "pick":
                same = last is not None and last.value.dimension == item.value.dimension
                anew = links == {"comma"} and item.led(frozenset({"for", "pour"}))  # "excluding Prague, for Moravia"
                if last is not None and anew:
                    return made + found[place:]
                if last is not None and not (links or same) and item.touching and found[0].text != "non":
                    said = context.quote(last, item)
                    context.refuse(
                        f"{said} is a combination, and only whole values can be left out. Exclude one, or ask for both "
                        "breakdowns.",
                        f"{said} est un croisement, or on n'exclut que des valeurs entières. Demandez les deux axes.",
                    )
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
