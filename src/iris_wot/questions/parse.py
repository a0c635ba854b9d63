"""One turn's text to the requests that it can be read as."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from iris_wot.language.chart import Chart
from iris_wot.language.grammar import LANGUAGES
from iris_wot.language.lattice import Edge
from iris_wot.language.metrics import signature
from iris_wot.language.names import Fit
from iris_wot.language.tokens import Token, tokenize
from iris_wot.questions.grammar import QUESTIONS
from iris_wot.questions.lexicon import Lexicon, lexicon_of
from iris_wot.questions.request import Request
from iris_wot.questions.spelling import corrected
from iris_wot.warehouse.catalog import Language
from iris_wot.warehouse.source import Source

_NAMES = ("metric", "thing", "name", "dimension")
_HEADINGS = ("metric", "name", "dimension", "column", "date_column")


@dataclass(frozen=True)
class Parse:
    chart: Chart
    corrections: tuple[tuple[str, str], ...] = ()

    @property
    def language(self) -> Language:
        return self.chart.language

    @property
    def requests(self) -> list[Request]:
        return self.chart.readings

    def has(self, *categories: str) -> bool:
        return any(edge.category in categories for edge in self.chart.lattice)


def parse(
    text: str, source: Source, language: Language = "en", goal: str = "turn", anywhere: Collection[str] = ()
) -> Parse:
    """`language` is for a text that shows none. With `anywhere`, those parts are found wherever they stand."""
    lexicon, tokens = lexicon_of(source), _tokens(text)
    first = _language(tokens, language, lexicon)
    found = _parsed(text, tokens, lexicon, first, goal, anywhere)
    if found.requests or anywhere or found.chart.exhausted:
        return found
    # A file's headings may be in the other language: `total montant_initial by agence`.
    named = {at for e in found.chart.lattice if e.category in _HEADINGS for at in range(e.start, e.end)}
    other = _language([token for at, token in enumerate(tokens) if at not in named], first)
    second = _parsed(text, tokens, lexicon, other, goal, anywhere) if other != first else found
    return second if second.requests else found


def _parsed(
    text: str, tokens: list[Token], lexicon: Lexicon, language: Language, goal: str, anywhere: Collection[str]
) -> Parse:
    known = QUESTIONS.compiled(language).words
    senses = lexicon.senses(text, tokens, _common(language), known)
    tokens, corrections = corrected(tokens, senses, lexicon, language, known, all_words())
    if corrections:
        senses = lexicon.senses(text, tokens, _common(language), known)
    quoted = {at for edge in senses if edge.category == "quoted" for at in range(edge.start, edge.end)}
    tokens = [token._replace(text="“") if at in quoted else token for at, token in enumerate(tokens)]
    surest, sure = _surest(senses), [edge for edge in senses if not _is_guess(edge)]
    surest = sure if any(_is_also_a_mark(edge, tokens) for edge in sure) else surest
    chart = Chart(QUESTIONS, language, text, tokens, surest, lexicon, goal, anywhere)
    for fewer, more in pairwise((surest, sure, senses)):
        if not (chart.readings or chart.exhausted or anywhere) and more != fewer:
            wider = Chart(QUESTIONS, language, text, tokens, more, lexicon, goal)
            chart = wider if wider.readings else chart
    return Parse(chart, corrections)


def language_of(text: str, default: Language = "en") -> Language:
    return _language(_tokens(text), default)


def asks_why(text: str) -> bool:
    return has_sense(text, "why", "what_explains")


def has_sense(text: str, *categories: str) -> bool:
    """Whether it has the words for one of those. This needs no source, so every question can be tried."""
    tokens = _tokens(text)
    senses = (edge for language in LANGUAGES for edge in QUESTIONS.compiled(language).lexicon.edges(tokens))
    return any(edge.category in categories for edge in senses)


def _tokens(text: str) -> list[Token]:
    return [token._replace(text=";") if token.text == "\n" else token for token in tokenize(text.rstrip())]


def _surest(senses: list[Edge]) -> list[Edge]:
    """A name that the catalog has whole is that name: `non-performing loans` is its metric, and `New York` no York.

    The others are tried only where these give no reading.
    """
    named = [edge for edge in senses if edge.category in _NAMES and not _is_guess(edge)]
    inside = {
        (start, end)
        for edge in named
        for start in range(edge.start, edge.end)
        for end in range(start + 1, edge.end + 1)
        if (start, end) != edge[:2]
    }
    best: dict[tuple[int, int], Fit] = {}
    for edge in (edge for edge in named if edge.category == "name"):
        best[edge[:2]] = min(edge.value.fit, best.get(edge[:2], Fit.GUESS))
    return [
        edge._replace(category="code") if edge.category == "name" and edge.value.fit > best[edge[:2]] else edge
        for edge in senses
        if edge[:2] not in inside and not _is_guess(edge)
    ]


def _is_also_a_mark(edge: Edge, tokens: Sequence[Token]) -> bool:
    """Where a column says `New` or `Used`, `new loans` are those or all that were granted. Both readings are kept."""
    said = signature(tuple(token.text for token in tokens[edge.start : edge.end])) if edge.category == "name" else None
    return bool(said and not said.nouns and said.marks == {"new"})


def _is_guess(edge: Edge) -> bool:
    return edge.category == "name" and edge.value.fit == Fit.GUESS


def _language(tokens: Sequence[Token], default: Language, lexicon: Lexicon | None = None) -> Language:
    """The one that has more of its words. A name from the data is of neither."""
    names = lexicon.vocabulary.phrases.edges(tokens) if lexicon else ()
    named = {at for e in names if e.category == "name" and e.end - e.start > 1 for at in range(e.start, e.end)}
    words = [token.text for at, token in enumerate(tokens) if at not in named and token.text.isalpha()]
    lean = sum(_leanings().get(word, 0) for word in words)
    if not lean and lexicon:
        lean = sum(lexicon.leanings.get(word, 0) for word in words)
    return "fr" if lean > 0 else "en" if lean < 0 else default


@cache
def _leanings() -> dict[str, int]:
    """1 for a French word and -1 for an English one. A pattern may serve both languages, so the lexicons come first."""
    compiled = [QUESTIONS.compiled(language) for language in LANGUAGES]
    listed = [{word for words in each.lexicon.senses for word in words} for each in compiled]
    return {
        word: (word in french) - (word in english)
        for english, french in ([each.words for each in compiled], listed)
        for word in english | french
    }


@cache
def _common(language: Language) -> frozenset[str]:
    """The small words that hold a sentence together."""
    closed = {
        "det",
        "a",
        "of",
        "at",
        "be",
        "do",
        "most",
        "more",
        "highest",
        "which",
        "only",
        "and",
        "or",
        "each",
        "modifier",
    }
    senses = QUESTIONS.compiled(language).lexicon.senses.items()
    found = {words[0] for words, kinds in senses if len(words) == 1 and any(kind in closed for kind, _ in kinds)}
    return frozenset(
        found | {"all", "bank", "other", "others", "us", "country", "me", "vs", "to", "by", "so", "as", "no"}
    )


@cache
def all_words() -> frozenset[str]:
    return frozenset().union(*(QUESTIONS.compiled(language).words for language in LANGUAGES))
