"""Which metrics a question names.

People scatter a metric's words ("how many cards of each type have we issued"), so they are matched as a bag. A metric
fits when the bag holds one of its names and nothing foreign to it: "average deposits" fits no sum of deposits.
"""

from dataclasses import dataclass
from typing import NamedTuple

from iris_wot.specialists.questions.context import Context
from iris_wot.specialists.questions.items import Item, at
from iris_wot.specialists.questions.values import pick_value
from iris_wot.specialists.questions.vocabulary import Bag

_IMPLIED = {"money": {"#amount"}, "count": {"#count"}, "percent": {"#rate", "#average"}, "number": set[str]()}
_UNSAID = {"#amount", "#count", "#rate"}
_BY_UNIT = {"money": "#amount", "percent": "#rate"}
_WITH = frozenset({"with", "avec"})


class Mention(NamedTuple):
    name: str
    bare: bool
    """Only the counted noun was said: "loans", and not how many or how much."""


@dataclass
class _Run:
    """Words that are certainly about the same metric."""

    places: list[int]
    words: set[str]
    apart: bool
    """It names another metric than the run before. Otherwise it may or may not."""
    idle: bool = False
    metric: Mention | None = None


def read_metrics(items: list[Item], context: Context) -> list[Item]:
    """Each run of words becomes a `metric`, and words that turn out to be a value become a `pick`."""
    items = [_total_as_amount(items, place) for place in range(len(items))]
    runs = _runs(items)
    # "Issued" names a metric only where nothing else does.
    if any(_nouns(frozenset(run.words)) - context.vocabulary.optional for run in runs):
        for run in runs:
            run.idle = run.words <= context.vocabulary.optional
    start = 0
    while start < len(runs):
        limit = next((n for n in range(start + 1, len(runs)) if runs[n].apart), len(runs))
        for end in range(min(limit, start + 6), start, -1):
            bag = frozenset().union(*(run.words for run in runs[start:end]))
            if found := _fits(bag, context, exact=end < limit or not (runs[start].apart or start == 0)):
                break
        else:
            end = limit
            bag = frozenset().union(*(run.words for run in runs[start:end]))
            found = []
        # "Number and amount of loans": a bag that names nothing alone borrows its neighbour's nouns.
        if bag - context.vocabulary.optional and (not found or not _nouns(bag)):
            for neighbour in (*runs[end : end + 1], *runs[max(0, start - 1) : start]):
                if borrowed := _fits(bag | _nouns(frozenset(neighbour.words)), context):
                    found, bag = borrowed, bag | _nouns(frozenset(neighbour.words))
                    break
        places = [place for run in runs[start:end] for place in run.places]
        if not found and bag - context.vocabulary.optional - {"#quantity"}:
            if (place := next((p for p in places if items[p].other("value")), None)) is not None:
                items[place] = items[place].be("value", items[place].other("value"))
                items[place] = pick_value(items, place, context)
                return read_metrics(items, context)
            if _nouns(bag) or len(runs) > end - start or bag & {"#rate", "#average"}:
                _refuse([items[place] for place in places], bag, context)
        if found and not all(run.idle for run in runs[start:end]):
            name = found[0] if len(found) == 1 else choose_metric(found, context)
            for run in runs[start:end]:
                run.metric = Mention(
                    name,
                    bag - context.vocabulary.optional <= context.vocabulary.counted
                    and context.catalog.metrics[name].unit == "count",
                )
        elif bag - context.vocabulary.optional and not found:  # "how much in 1997?"
            return [item.be("aspect", bag) if item.kind == "word" else item for item in items]
        start = end
    for run in runs:
        for place in run.places:
            items[place] = items[place].be("metric", run.metric) if run.metric else items[place].be("spent")
    return [item for item in items if item.kind != "spent"]


def choose_metric(names: list[str], context: Context) -> str:
    options = {context.metric(name): name for name in names}
    return context.choose("Which figure do you mean?", "De quel indicateur s'agit-il ?", options)


def knows(name: str, context: Context) -> set[str]:
    """Every word that can be said of a metric."""
    return _IMPLIED[context.catalog.metrics[name].unit].union(*context.vocabulary.bags[name])


def _nouns(bag: Bag) -> Bag:
    return frozenset(word for word in bag if not word.startswith("#"))


def _fits(bag: Bag, context: Context, exact: bool = False) -> list[str]:
    """The metrics that fit best. With `exact`, a name must be there whole."""
    vocabulary = context.vocabulary
    if "#size" in bag:
        if _nouns(bag) <= vocabulary.counted and "#average" not in bag:
            return []  # the size of a loan is no total
        bag = bag - {"#size"} | {"#amount"}
    some = "#quantity" in bag
    scores = {}
    for name, names in vocabulary.bags.items():
        counts = context.catalog.metrics[name].unit == "count"
        said = bag - {"#quantity"} | ({"#count"} if some and counts else set())
        if said - vocabulary.optional <= knows(name, context):
            unsaid = set() if exact else _UNSAID
            held = [one for one in names if one <= said or (one - said <= unsaid and _nouns(one))]
            if held:
                scores[name] = max((-len(one - said), len(one & said)) for one in held)
    return [name for name, score in scores.items() if score == max(scores.values())]


def _total_as_amount(items: list[Item], place: int) -> Item:
    """In "total and average loan", the total is a metric of its own."""
    item, link, after = items[place], at(items, place + 1), at(items, place + 2)
    paired = item.kind == "total" and link.kind == "and" and after.kind == "word" and "#average" in after.value
    return item.be("word", frozenset({"#amount"})) if paired and at(items, place - 1).kind != "word" else item


def _runs(items: list[Item]) -> list[_Run]:
    runs: list[_Run] = []
    ranked = any(item.kind in ("rank", "split") for item in items)
    for place, item in enumerate(items):
        if item.kind != "word":
            continue
        gap = items[runs[-1].places[-1] + 1 : place] if runs else []
        kinds, before = {between.kind for between in gap}, at(items, place - 1)
        if before.kind == "pick":  # "more than 10 gold cards"
            before = at(items, place - 2)
        words, pinned = set(item.value), False
        if before.kind == "threshold" and (item.touching or item.lead in (("in",), ("en",))):
            unit = before.value.quantity.unit
            words.add(_BY_UNIT.get(unit, "#quantity" if item.touching else "#amount"))
            pinned = True
        elif item.touching and (
            before.kind == "more" or (before.kind == "rank" and before.value in ("most", "fewest"))
        ):
            words.add("#quantity")
            pinned = True
        listed = bool(kinds & {"and", "or", "versus"}) or (kinds - {"total"} == {"comma"} and item.touching)
        apart = pinned or listed or (ranked and before.kind == "by")
        if runs and not apart and kinds <= {"pick", "period", "total", "now", "ever"} and not item.led(_WITH):
            runs[-1].places.append(place)
            runs[-1].words |= words
        else:
            runs.append(_Run([place], words, apart))
    return runs


def _refuse(said: list[Item], bag: Bag, context: Context) -> None:
    shared = {name: len(_nouns(bag) & knows(name, context)) for name in context.catalog.metrics}
    nearest = ", ".join(context.metric(name) for name, n in shared.items() if n and n == max(shared.values()))
    quoted = context.quote(*said)
    context.refuse(
        f"This catalog has no figure for {quoted}. " + (f"The nearest: {nearest}." if nearest else context.offer()),
        f"Ce catalogue n'a pas d'indicateur pour {quoted}. "
        + (f"Les plus proches : {nearest}." if nearest else context.offer()),
        unread=[context.text[said[0].start : said[-1].end]],
    )
