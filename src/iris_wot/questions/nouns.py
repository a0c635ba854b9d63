"""Nouns with two jobs. "Banks" is a breakdown in "top 5 banks" and a thing counted in "how many banks"."""

from iris_wot.questions.context import Context
from iris_wot.questions.items import Item, Sense, at, join, rewrite
from iris_wot.questions.metrics import fits, refuse_figure
from iris_wot.questions.tokens import phrase
from iris_wot.questions.vocabulary import EVENTS
from iris_wot.questions.wordlists import grammar

_COUNTING = frozenset({"#count", "#quantity"})
_NAMES_GROUPS = ("by", "which", "rank", "number", "all", "across", "split", "compare", "ordinal")


def read_nouns(items: list[Item], context: Context) -> list[Item]:
    items = _drop_parties(items, context)
    items = [_counted(items, place, context) for place in range(len(items))]
    counted = context.vocabulary.counted

    def modifier(found: list[Item]) -> list[Item] | None:
        """In "by loan region" the loan belongs with the metric."""
        cue, noun, dimension = found
        return [noun, cue, dimension] if noun.value <= counted and not dimension.lead else None

    def per(found: list[Item]) -> list[Item] | None:
        """An amount "per loan" asks for an average."""
        averaged = found[0].text in ("per", "par") and found[1].value <= counted and not is_plural(found[1])
        return [join(found, "word", found[1].value | {"#average"})] if averaged else None

    def having(found: list[Item]) -> list[Item] | None:
        """In "how many banks have a branch", the first noun is the one counted."""
        head, other = found[-2].value, found[-1].value
        if not (_counts(found[0]) and head <= counted and other <= counted and head != other) or found[-1].touching:
            return None
        whole, part = (
            [context.catalog.metrics[name] for name in fits(noun | {"#count"}, context)] for noun in (head, other)
        )
        if not (whole and part and whole[0].kind == "distinct" and whole[0].fact == part[0].fact):
            refuse_figure(context.text[found[0].start : found[-1].end], head | other, context)
        return found[:-1]  # to be in the data at all, it has one

    def people(found: list[Item]) -> None:
        """In "how many women have a loan" the women are counted, and one of them may have several."""
        count, who, after = found
        plural = is_plural(who) or who.text.endswith("men")
        owns = after.value <= counted and not after.lead  # "women's loans"
        if _counts(count) and who.touching and plural and not owns and _is_about_people(who.value.dimension, context):
            said = context.quote(who)
            _refuse(context, who, f"This catalog does not count {said}.", f"Ce catalogue ne compte pas {said}.")

    items = rewrite(rewrite(items, "word word word", having), "(?<! word) word pick word", people)
    items = rewrite(rewrite(items, "(by | which) word dimension", modifier), "by word", per)
    for place, item in enumerate(items):
        before, after = at(items, place - 1), at(items, place + 1)
        if item.kind == "dimension" and _counts(before) and item.touching and not _has(items, "threshold"):
            _refuse(
                context,
                item,
                f"This catalog does not count {context.quote(item)}.",
                f"Ce catalogue ne compte pas {context.quote(item)}.",
            )
        if item.kind != "word" or not item.value <= counted or (after.kind == "word" and not after.lead):
            continue
        ranks_by = before.kind == "by" and is_plural(item) and _has(items[:place], "dimension")
        listed = before.kind in ("and", "comma") and at(items, place - 2).kind == "dimension" and not is_plural(item)
        sized = before.kind == "rank" and before.value not in ("most", "fewest")
        numbered = before.kind == "number" or (before.kind == "which" and not item.lead)
        if listed or sized or numbered or (before.kind == "by" and not ranks_by):
            said = context.quote(item)
            _refuse(
                context,
                item,
                f"This catalog cannot list or group by {said}.",
                f"Ce catalogue ne détaille pas par {said}.",
            )
    return items


def is_plural(item: Item) -> bool:
    return item.text.endswith("s")


def _refuse(context: Context, item: Item, en: str, fr: str) -> None:
    context.refuse(f"{en} {context.offer()}", f"{fr} {context.offer()}", unread=[context.text[item.start : item.end]])


def _has(items: list[Item], kind: str) -> bool:
    return any(item.kind == kind for item in items)


def _counts(item: Item) -> bool:
    return item.kind == "word" and item.value <= _COUNTING


def _counted(items: list[Item], place: int, context: Context) -> Item:
    item, before, after = items[place], at(items, place - 1), at(items, place + 1)
    if item.kind != "dimension" or (word := item.other("word")) is None:
        return item
    if _counts(before) and _has(items, "threshold") and sum(other.kind == "dimension" for other in items) == 1:
        said = context.quote(item)  # "how many banks have over 100 branches"
        return context.choose(
            f"The {said} that pass a threshold can be listed, and not counted as one figure. List them?",
            f"Avec un seuil, on peut lister les {said}, sans en donner le nombre. Faut-il la liste ?",
            {context.say("list them", "la liste"): item},
        )
    if (
        before.kind == "word"
        and not item.lead
        and not before.value <= EVENTS
        and fits(before.value | word, context, True)
    ):
        return item.be("word", word)  # "active banks"
    if before.kind == "pick":  # "how many Texas banks"
        before = at(items, place - 2)
    optional = context.vocabulary.optional
    if before.kind == "word" and before.value <= optional:
        before = at(items, place - 2)
    compound = after.kind == "word" and not after.lead
    quantified = before.kind in ("threshold", "more") or (before.kind == "rank" and before.value in ("most", "fewest"))
    alone = not any(other.kind == "word" and not other.value <= optional for other in items)
    if _counts(before) or (quantified and item.touching) or (compound and after.text in ("count", "counts")):
        return item.be("word", word)
    if before.kind in _NAMES_GROUPS:
        ranks_by = before.kind == "by" and item.value.plural and alone and _has(items[:place], "dimension")
        return item.be("word", word) if ranks_by else item
    if not item.value.plural:
        return item.be("word", word) if compound else item
    beside_metric = any(
        at(items, place + step).kind in ("and", "comma") and at(items, place + 2 * step).kind == "word"
        for step in (-1, 1)
    )
    return item.be("word", word) if beside_metric or (alone and not _has(items, "rank")) else item


def _drop_parties(items: list[Item], context: Context) -> list[Item]:
    """The noun adds nothing to "female customers", but it is the point of "how many customers" or "by customer"."""
    kept = []
    for place, item in enumerate(items):
        before, after = at(items, place - 1), at(items, place + 1)
        # Where customers are counted, they are still only a party in "NPL ratio of SME customers".
        qualified = before.kind == "pick" and item.kind == "word" and Sense("party") in item.others
        if item.kind == "party" or (qualified and not item.lead and _names_another_metric(items, item)):
            cue = at(items, place - 2) if before.kind == "pick" else before
            label = next(
                (near for near, gap in ((after, after), (before, item)) if near.kind == "dimension" and gap.touching),
                None,
            )
            if label:
                harmless = _is_about_people(label.value.name, context)
            elif cue is before and after.kind == "pick" and not _counts(cue):
                harmless = True
            else:
                groups = cue.kind in ("by", "which", "rank", "number", "threshold", "more") and item.touching
                harmless = not _counts(cue) and not (groups and (cue is before or cue.kind != "by"))
            if harmless:
                continue
        kept.append(item)
    return kept


def _names_another_metric(items: list[Item], party: Item) -> bool:
    words = (item.value for item in items if item.kind == "word" and item is not party)
    return any(not word.startswith("#") and word not in EVENTS for bag in words for word in bag)


def _is_about_people(name: str, context: Context) -> bool:
    dimension, table = context.catalog.dimensions[name], grammar("en")
    words = (word for text in (name, dimension.label.en, *dimension.synonyms) for word in phrase(text))
    return any(sense.kind == "party" for word in words for sense in table.get((word,), ()))
