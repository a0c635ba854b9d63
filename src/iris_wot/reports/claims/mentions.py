"""What a sentence touches on, whether or not it can be read whole. Nothing found here makes a sentence proved."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from iris_wot.language.chart import Chart
from iris_wot.language.directions import DIRECTIONS, UPWARD, Way
from iris_wot.language.grammar import LANGUAGES, Grammar, Match
from iris_wot.language.groups import SHARED
from iris_wot.language.lattice import Edge
from iris_wot.language.names import Fit
from iris_wot.language.numbers import Amount
from iris_wot.language.periods import When
from iris_wot.language.tokens import Token, tokenize
from iris_wot.reports.claims.prose.world import World
from iris_wot.warehouse.catalog import Language

MENTIONS = Grammar(SHARED, DIRECTIONS)

_WORDS = ("metric", "thing", "dimension", "groups", "proper", "date", "range", "title", "currency")
_NUMBER = "mentioned"
_DATES, _PLACES = ("date", "range"), ("highest", "most")
_MOTIONS = ("moves", "movement")
_WAYS = ("higher", "highest", "above", "exceeds", "more", "most", "up")
#: A count in words after one of these only says which groups are meant: `the two branches`.
POINTERS = frozenset({"the", "these", "those", "top", "bottom", "first", "last", "all", "les", "ces", "des", "aux"})


@dataclass(frozen=True)
class Written:
    """A number in a sentence."""

    text: str
    """As it stands there, with its hedge and without its citation."""
    amount: Amount | None
    """None for digits that make no number, such as `1,23,4`."""
    cite: str | None = None
    end: int = 0
    """Where its text ends in the sentence."""


@dataclass(frozen=True)
class Mentions:
    numbers: tuple[Written, ...] = ()
    """Dates, and the digits of names, are not among them."""
    cites: tuple[str, ...] = ()
    """Every citation, beside a number or not."""
    names: tuple[tuple[str, str], ...] = ()
    """Dimensions with their values, in the sentence's order."""
    strangers: tuple[str, ...] = ()
    """Words that are written and placed as a group's name would be, and that the document does not have."""
    metrics: frozenset[str] = frozenset()
    directions: frozenset[int] = frozenset()
    """1 for a rise and -1 for a fall."""
    ways: frozenset[Way] = frozenset()
    """Of its changes and comparisons."""
    places: frozenset[Way] = frozenset()
    """Of its superlatives."""
    dates: tuple[When, ...] = ()
    capitalised: bool = False
    """It has a word with a capital that is not known."""
    denies: bool = False
    excludes: bool = False
    causal: bool = False
    """It gives a cause or a forecast."""
    about_data: bool = False
    """It has any word of the data, a date, a number, a direction or a denial."""


@MENTIONS.rule(_NUMBER, "<amount> [<cite>]", en="<amount> <word> <cite>", fr="<amount> <word> <cite>")
def mentioned(m: Match, amount: Amount, cite: str | None = None, word: Token | None = None) -> Written | None:
    """about 5m [F1] | 42 loans [F2]"""
    if word and not word.text.isalpha():
        return None
    start, end = m.tokens[m.start].start, m.tokens[m.end - 1 - bool(cite) - bool(word)].end
    return Written(m.source[start:end], amount, cite, end)


def mentions(text: str, world: World, language: Language) -> Mentions:
    """In whichever language knows more of the words, the document's own first."""
    tokens = tokenize(text)
    edges = world.edges(tokens)
    order = sorted(LANGUAGES, key=lambda each: each != language)
    charts = (Chart(MENTIONS, each, text, tokens, edges, world, _NUMBER, anywhere=(*_WORDS, _NUMBER)) for each in order)
    chart = min(charts, key=lambda each: len(each.unknown()))
    # Of a number with and without a word before its citation, the longer number comes first.
    found = sorted(chart.longest(*_WORDS, _NUMBER), key=lambda e: (e.start, -getattr(e.value, "end", 0)))
    named = [edge for edge in found if edge.category != _NUMBER and not _is_guess(edge)]
    signs = [edge for edge in chart.longest(*_WORDS, *_MOTIONS, *_WAYS, "cause") if edge.category not in _WORDS]
    moves = {edge.value.way for edge in signs if edge.category in _MOTIONS} - {"good", "bad"}
    numbers = tuple(_numbers(chart, found, named))
    strangers = tuple(dict.fromkeys(_strangers(chart, found, bool(numbers or signs))))
    picks = (edge.value for edge in named if edge.category == "groups")
    denies = bool(chart.longest("denial"))
    return Mentions(
        numbers=numbers,
        cites=tuple(edge.value for edge in chart.lattice if edge.category == "cite"),
        names=tuple(dict.fromkeys((pick.dimension, value.name) for pick in picks for value in pick.values)),
        strangers=strangers,
        metrics=frozenset(name for edge in chart.longest("metric") for name in edge.value),
        directions=frozenset(1 if way in UPWARD else -1 for way in moves),
        ways=frozenset(getattr(e.value, "way", e.value) for e in signs if e.category not in (*_PLACES, "cause")),
        places=frozenset(edge.value for edge in signs if edge.category in _PLACES),
        dates=tuple(w for e in named if e.category in _DATES for w in ([e.value] if e.category == "date" else e.value)),
        capitalised=any(token.raw[0].isupper() for token in chart.unknown()),
        denies=denies,
        excludes=bool(chart.longest("except")),
        causal=any(edge.category == "cause" for edge in signs),
        about_data=bool(
            found or numbers or signs or denies or chart.exhausted or chart.longest("deed", "noun", "action")
        ),
    )


def _is_guess(edge: Edge) -> bool:
    return edge.category == "groups" and edge.value.fit == Fit.GUESS


def _numbers(chart: Chart, found: list[Edge], named: list[Edge]) -> Iterator[Written]:
    """A longer sense hides a number: `Stage 2`. Digits that nothing covers are numbers all the same."""
    tokens, taken = chart.tokens, {at for edge in named for at in range(edge.start, edge.end)}
    counted = {edge.start for edge in chart.lattice if edge.category in ("thing", "dimension")}
    numbers: dict[int, Written] = {}
    for edge in found:
        if edge.category != _NUMBER or any(other[:2] == edge[:2] for other in named):
            continue
        written, before = edge.value, tokens[edge.start - 1].text if edge.start else ""
        small = written.amount.unit == "plain" and written.amount.value <= 10 and not written.cite
        counts = written.amount.value != 1 and edge.end in counted and before not in POINTERS
        if small and not counts and not any(map(str.isdigit, written.text)):
            continue
        numbers.setdefault(edge.start, written)
        taken.update(range(edge.start, edge.end))
    for at, token in enumerate(tokens):
        if at not in taken and not token.text.startswith("[F") and any(map(str.isnumeric, token.text)):
            whole = token.text.isascii() and token.text.isdigit()
            numbers[at] = Written(token.raw, Amount(Decimal(token.text)) if whole else None, end=token.end)
    yield from (numbers[at] for at in sorted(numbers))


def _strangers(chart: Chart, found: list[Edge], measures: bool) -> Iterator[str]:
    """A capital says little at the start of a sentence, so there the word must be what a figure is said of."""
    covered = {at for edge in found for at in range(edge.start, edge.end)}
    axes = [edge for edge in chart.lattice if edge.category == "dimension"]
    labelled = {edge.end for edge in axes} | {edge.start - 1 for edge in axes if edge.start > 1}
    acting = {e.start - 1 for e in chart.lattice if e.category in ("deed", "exceeds") and e.value != "high"}
    acting |= {at - 1 for at, token in enumerate(chart.tokens) if token.text in ("'s", "had", "has", "affiche")}
    unknown = set(chart.unknown())
    for at, token in enumerate(chart.tokens):
        if at in covered or token not in unknown or not (token.raw[0].isupper() and token.raw[1:].islower()):
            continue
        opens = at == 0 or chart.tokens[at - 1].text in (":", "-", "(")
        if at in labelled or (measures and (not opens or (at in acting and bool(found)))):
            yield token.raw
