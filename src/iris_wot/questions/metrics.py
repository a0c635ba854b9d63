"""Which metrics a question names.

People scatter a metric's words ("how many cards of each type have we issued"), so they are matched as a bag. A metric
fits when the bag holds one of its names and nothing foreign to it: "average deposits" fits no sum of deposits.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, NoReturn

from iris_wot.questions.context import Context
from iris_wot.questions.items import Item, Sense, at
from iris_wot.questions.values import nouns_of, pick_value
from iris_wot.questions.vocabulary import EVENTS, Bag

_IMPLIED = {"money": {"#amount"}, "count": {"#count"}, "percent": {"#rate", "#average"}, "number": set[str]()}
_UNSAID = {"#amount", "#count", "#rate"}
_BY_UNIT = {"money": "#amount", "percent": "#rate"}
_MAX_RUNS = 6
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


def read_metrics(items: list[Item], context: Context) -> list[Item]:
    """Each run of words becomes a `metric`, and words that turn out to be a value become a `pick`."""
    items = [_total_as_amount(items, place) for place in range(len(items))]
    runs, optional, counted = _runs(items), context.vocabulary.optional, context.vocabulary.counted
    said = frozenset().union(*(run.words for run in runs))
    start, result = 0, list(items)
    while start < len(runs):
        end, bag, found = _next_metric(runs, start, context)
        places = [place for run in runs[start:end] for place in run.places]
        if not found and _nouns(bag) - optional:  # "the balance of savings accounts"
            kinds = {noun for item in items if item.kind == "pick" for noun in nouns_of(item.value, context)}
            found = list(dict.fromkeys(name for noun in sorted(kinds) for name in fits(bag | {noun}, context)))
        # "Issued" names a metric only where nothing else does, or where it is listed as one.
        listed = any(at(items, place).kind == "and" for place in (places[0] - 1, places[-1] + 1))
        idle = bag <= optional and bool(_nouns(said) - optional) and (bag <= EVENTS or not listed)
        if found and not idle:
            name = found[0] if len(found) == 1 else choose_metric(found, context)
            mention = Mention(name, bag - optional <= counted and context.catalog.metrics[name].unit == "count")
            for place in places:
                others = (Sense("counted", items[place].value <= counted),)
                result[place] = replace(items[place], kind="metric", value=mention, others=others)
        elif not _nouns(said) - optional or not bag - optional - {"#quantity"}:
            for place in places:  # as in "how much in 1997?": compose.py finds the metric, or asks
                result[place] = items[place].be("spent" if bag <= optional else "aspect")
        elif (value := next((place for place in places if items[place].other("value")), None)) is not None:
            for place in [
                place for place, item in enumerate(items) if item.text == items[value].text and item.kind == "word"
            ]:
                items[place] = items[place].be("value", items[value].other("value"))
                items[place] = pick_value(items, place, context)
            return read_metrics(items, context)
        else:
            refuse_figure(context.text[items[places[0]].start : items[places[-1]].end], bag, context)
        start = end
    return [item for item in result if item.kind != "spent"]


def _next_metric(runs: list[_Run], start: int, context: Context) -> tuple[int, Bag, list[str]]:
    """The most runs from `start` that name one metric: where they end, their words, and the metrics that fit."""
    limit = next((n for n in range(start + 1, len(runs)) if runs[n].apart), len(runs))
    for end in range(min(limit, start + _MAX_RUNS), start, -1):
        bag = frozenset().union(*(run.words for run in runs[start:end]))
        # Where nothing marks the border between two metrics, each must be named in full.
        if found := fits(bag, context, exact=end < limit or not (runs[start].apart or start == 0)):
            break
    else:
        end, bag, found = limit, frozenset().union(*(run.words for run in runs[start:limit])), []
    if bag - context.vocabulary.optional and (not found or not _nouns(bag)):
        # "Number and amount of loans": a bag that names nothing alone borrows its neighbour's nouns.
        for neighbour in (*runs[end : end + 1], *runs[max(0, start - 1) : start]):
            if borrowed := fits(wider := bag | _nouns(frozenset(neighbour.words)), context):
                return end, wider, borrowed
    return end, bag, found


def completes_threshold(item: Item) -> bool:
    """Whether words just after a threshold say what it counts: "80 loans", "1 billion in deposits"."""
    return item.touching or item.lead in (("in",), ("en",))


def metric_from(words: set[str], nouns: set[str], context: Context) -> str | None:
    """The metric of "how many" or "the average", given the nouns that a value or an earlier turn implies."""
    options = dict.fromkeys(name for noun in sorted(nouns) for name in fits(frozenset({*words, noun}), context))
    if options:
        return next(iter(options)) if len(options) == 1 else choose_metric(list(options), context)
    if words & {"#rate", "#average", "#size"}:
        refuse_figure(context.text, frozenset(words | nouns), context)
    return None


def choose_metric(names: list[str], context: Context) -> str:
    options = {context.metric(name): name for name in names}
    return context.choose("Which figure do you mean?", "De quel indicateur s'agit-il ?", options)


def knows(name: str, context: Context) -> set[str]:
    """Every word that can be said of a metric."""
    return _IMPLIED[context.catalog.metrics[name].unit].union(*context.vocabulary.bags[name])


def _nouns(bag: Bag) -> Bag:
    return frozenset(word for word in bag if not word.startswith("#"))


def fits(bag: Bag, context: Context, exact: bool = False) -> list[str]:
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
        if before.kind == "threshold" and completes_threshold(item):
            unit = before.value.quantity.unit
            words.add(_BY_UNIT.get(unit, "#quantity" if item.touching else "#amount"))
            pinned = True
        elif item.touching and (
            before.kind == "more" or (before.kind == "rank" and before.value in ("most", "fewest"))
        ):
            words.add("#quantity")
            pinned = True
        listed = bool(kinds & {"and", "or", "versus"}) or (kinds - {"total"} == {"comma"} and item.touching)
        listed = listed and not (kinds == {"comma"} and {"#average"} in (words, runs[-1].words))  # "on average, ..."
        apart = pinned or listed or (ranked and before.kind == "by")
        if runs and not apart and kinds <= {"pick", "period", "total", "now", "ever"} and not item.led(_WITH):
            runs[-1].places.append(place)
            runs[-1].words |= words
        else:
            runs.append(_Run([place], words, apart))
    return runs


def refuse_figure(said: str, bag: Bag, context: Context) -> NoReturn:
    shared = {name: len(_nouns(bag) & knows(name, context)) for name in context.catalog.metrics}
    nearest = ", ".join(context.metric(name) for name, n in shared.items() if n and n == max(shared.values()))
    quoted = context.quoted(said)
    context.refuse(
        f"This catalog has no figure for {quoted}. " + (f"The nearest: {nearest}." if nearest else context.offer()),
        f"Ce catalogue n'a pas d'indicateur pour {quoted}. "
        + (f"Les plus proches : {nearest}." if nearest else context.offer()),
        unread=[said],
    )
