"""A word that a catalog lacks may be the asker's name for one of its columns. That is offered, and never assumed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Prefix

from iris_wot.language.chart import Chart
from iris_wot.language.metrics import singular
from iris_wot.language.tokens import Phrase, phrase
from iris_wot.questions.headings import names_of
from iris_wot.questions.lexicon import Lexicon

#: Each try is a parse, so only a short question with few stray words gets any.
MAX_TRIES, MAX_TOKENS, MAX_STRAYS = 8, 30, 6
_LONGEST = 3
#: A span of tokens, and the name that takes its place.
_Swap = tuple[int, int, str]


class Renaming(NamedTuple):
    text: str
    """The question, with `names` in the place of what was `said`."""
    said: tuple[str, ...]
    names: tuple[str, ...]


def renamings(chart: Chart, strays: Sequence[int], lexicon: Lexicon) -> list[Renaming]:
    """The likeliest first. `strays` are the tokens that no reading takes in."""
    tokens, catalog = chart.tokens, lexicon.source.catalog
    if len(tokens) > MAX_TOKENS or len(strays) > MAX_STRAYS:
        return []
    kinds = catalog.dimensions, catalog.metrics, catalog.columns
    names = {phrase(text): text for kind in kinds for each in kind.values() for text in names_of(each)}
    found: list[tuple[float, int, int, int, str]] = []
    for start, end in _spans(strays, len(tokens)):
        said = tuple(token.text for token in tokens[start:end])
        needed = [at in strays for at in range(start, end)]
        for words, name in names.items():
            if words != said and (likeness := _likeness(said, needed, words)):
                found.append((-likeness, len(words), start, end, name))
    # A file does not say what its rows are, so they may be `applications`.
    for at in strays if lexicon.headings.of_a_file else ():
        if singular(tokens[at].text) != tokens[at].text:
            found += [(0, 0, at, at + 1, name) for name in _rows(lexicon, chart)]
    ranked = [(start, end, name) for *_, start, end, name in sorted(found)]
    together: list[_Swap] = []
    for swap in ranked:
        if all(swap[0] >= end or swap[1] <= start for start, end, _ in together):
            together.append(swap)
    tries = [sorted(together)] * bool(together[1:]) + [[swap] for swap in ranked]
    return [_renaming(chart, swaps) for swaps in tries[:MAX_TRIES]]


def _renaming(chart: Chart, swaps: Sequence[_Swap]) -> Renaming:
    text = chart.text
    for start, end, name in reversed(swaps):
        text = text[: chart.tokens[start].start] + name + text[chart.tokens[end - 1].end :]
    return Renaming(text, tuple(chart.written(start, end) for start, end, _ in swaps), tuple(each[2] for each in swaps))


def _spans(strays: Sequence[int], size: int) -> Iterator[tuple[int, int]]:
    for start in range(size):
        for end in range(start + 1, min(start + _LONGEST, size) + 1):
            if any(start <= at < end for at in strays):
                yield start, end


def _rows(lexicon: Lexicon, chart: Chart) -> list[str]:
    labels = (each.label for each in lexicon.source.catalog.metrics.values() if each.kind == "count" and not each.where)
    said = (label.fr if chart.language == "fr" and label.fr else label.en for label in labels)
    return [text.split()[-1].rpartition("'")[2] for text in said][:1]


def _likeness(said: Phrase, needed: Sequence[bool], name: Phrase) -> float:
    """0 unless each `needed` word is in the name, whole or cut short. Any other that is not counts against it."""
    for one, several in ((said, name), (name, said)):
        # `DTI` is the debt to income, and `selfemp` is self-employed.
        initials = len(several) > 2 and one == ("".join(word[0] for word in several),)
        run_together = len(one) == 1 < len(several) and "".join(several).startswith(one[0])
        if initials or (run_together and len(one[0]) > len("".join(several[:-1])) + 2):
            return len(said)
    best = [max((_word_likeness(word, each) for each in name), default=0) for word in said]
    lacking = [need for like, need in zip(best, needed, strict=True) if not like]
    weighed = sum(like if need else 0.1 * like for like, need in zip(best, needed, strict=True))
    return 0 if any(lacking) or lacking[1:] else weighed - 0.1 * len(lacking)


def _word_likeness(said: str, named: str) -> float:
    if singular(said) == singular(named):
        return 1
    if not (said.isalpha() and named.isalpha()) or said[0] != named[0]:
        return 0
    short, long = sorted((singular(said), singular(named)), key=len)
    # `prod` and `rsv` are how a heading has `product` and `reserves`.
    shared = Prefix.similarity(short, long)
    within = LCSseq.similarity(short, long) if len(short) > 2 else shared
    cut_short = len(long) > 4 and 1 < len(short) <= 5 and within == len(short)
    return 0.5 + 0.4 * max(shared, len(short) * cut_short) / len(long) if cut_short or shared > 3 else 0
