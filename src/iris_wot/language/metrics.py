"""Finding a metric by its words. A name is known by its signature, so that one synonym stands for its rewordings:

| Words | Nouns, in order | Marks, in any order |
| --- | --- | --- |
| `amount lent`, `lending volume`, `montant prêté` | | lend, #amount |
| `number of loans granted`, `nombre de prêts accordés` | loan | grant, #count |
| `customer deposits`, `deposits of customers` | customer, deposit | |

`deposit customers` has the last row's nouns in another order, and is not that metric.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from iris_wot.language.grammar import LANGUAGES, Grammar
from iris_wot.language.lattice import Edge
from iris_wot.language.tokens import Phrase, Token, phrase
from iris_wot.warehouse.catalog import Catalog, Text

AMOUNT, COUNT, AVERAGE, RATE = "#amount", "#count", "#average", "#rate"
#: They tell of something that happens, so they date a flow and cannot date a stock.
EVENTS = frozenset({"lend", "disburse", "grant", "open", "new"})
MAX_WORDS = 9

_LINKS = frozenset({"of", "de", "du", "des"})
_ARTICLES = frozenset({"the", "le", "la", "les"})

#: Words that mean the same to any bank. `deed` is a verb in any form, and `done` its participle.
FAMILIES = Grammar()
words = FAMILIES.words

words(
    "aspect",
    AMOUNT,
    "volume{|s}",
    en="amount{|s}, amt, value{|s}, sum{|s}, money, size{|s}",
    fr="montant{|s}, somme{|s}, valeur{|s}, taille",
)
words("aspect", COUNT, en="number{|s}, count{|s}, no, num, #", fr="nombre{|s}, nb, nbre")
words("aspect", AVERAGE, en="average, avg, mean", fr="moyen{|s|ne|nes}")
words("aspect", RATE, "ratio{|s}", en="rate{|s}", fr="taux")
words("aspect", "new", en="new", fr="nouveau{|x}, nouvelle{|s}")
words("aspect", "outstanding", en="outstanding")

for _family, _english, _french in (
    ("loan", "loan{|s}", "prêt{|s}, crédit{|s}, emprunt{|s}"),
    ("card", "card{|s}", "carte{|s}"),
    ("account", "account{|s}", "compte{|s}"),
    ("deposit", "deposit{|s}", "dépôt{|s}"),
    ("balance", "balance{|s}", "solde{|s}"),
    ("default", "default{|s}", "défaut{|s}, défaillance{|s}"),
    ("customer", "customer{|s}, client{|s}", "client{|s}"),
    ("book", "book, portfolio", "portefeuille"),
):
    words("noun", _family, en=_english, fr=_french)


def _verb(family: str, deed: str, done: str, action: str, fait: str, faire: str = "", acte: str = "") -> None:
    words("deed", family, en=f"{deed},{done}", fr=f"{faire},{fait}")
    words("done", family, en=done, fr=fait)
    words("action", family, en=action, fr=acte)


_ES = "{|s|e|es}"
_verb(
    "lend",
    "lend{|s|ing}, advance{|s}, advancing",
    "lent{| out}, loaned, advanced",
    "lending",
    f"prêté{_ES}",
    "prête{|nt|r}",
)
_verb(
    "disburse",
    "disburs{e|es|ing}, pay{|s|ing} out",
    "disbursed, paid out",
    "disbursement{|s}, disbursal{|s}, payout{|s}",
    f"{{décaissé|déboursé|débloqué|versé}}{_ES}",
    "décaisse{|nt|r}",
    "décaissement{|s}",
)
_verb(
    "grant",
    "grant{|s|ing}, issu{e|es|ing}, originat{e|es|ing}, writ{e|es|ing}, wrote, extend{|s|ing}",
    "granted, issued, originated, written, extended",
    "issuance, origination{|s}, issues",
    f"{{accordé|octroyé|consenti|délivré|distribué}}{_ES}, émis{{|e|es}}",
    "accorde{|nt|r}, octroie{|nt}, émet{|tent|tre}",
    "émission{|s}, octroi{|s}",
)
_verb("open", "open{|s|ing}", "opened", "opening{|s}", f"ouvert{_ES}", "ouvr{e|ent|ir}", "ouverture{|s}")
_verb("owe", "owe{|s}, owing", "owed, due", "", "dû, dus, due{|s}", "doit, doivent, devai{t|ent}")


class Signature(NamedTuple):
    nouns: Phrase = ()
    marks: frozenset[str] = frozenset()

    def marked(self, *marks: str | None) -> "Signature":
        return Signature(self.nouns, self.marks | {mark for mark in marks if mark})


class MetricIndex:
    def __init__(self, catalog: Catalog) -> None:
        self._metrics: dict[Signature, frozenset[str]] = {}
        self.words: set[str] = set()
        self.things: dict[Phrase, frozenset[str]] = {}
        """What some metric counts, as a signature's nouns, with the facts whose rows it is counted in."""
        named: list[dict[Signature, set[str]]] = [defaultdict(set) for _ in range(4)]
        for name, metric in catalog.metrics.items():
            own = (AMOUNT if metric.is_money else {"count": COUNT}.get(metric.unit)) if metric.kind != "ratio" else None
            labels, counts = spoken(metric.label), spoken(metric.counts)
            for text in (*labels, *[name] * (not metric.derived), *metric.synonyms, *counts):
                self.words.update(map(singular, phrase(text)))
                if not (found := signature(phrase(text))):
                    continue
                named[text not in labels][found].add(name)
                named[2][found.marked(own or (AMOUNT if metric.is_money else None))].add(name)
                if own == COUNT and found.nouns and found.marks <= {COUNT, *EVENTS}:
                    self.things[found.nouns] = self.things.get(found.nouns, frozenset()) | {metric.fact}
                if own == AMOUNT and found.marks & {*EVENTS, "owe", "outstanding"}:
                    named[3][Signature(found.nouns, found.marks - {AMOUNT})].add(name)
        # A label outranks a synonym, and either outranks what is made of one.
        for level in reversed(named):
            self._metrics |= {key: frozenset(names) for key, names in level.items()}

    def find(self, nouns: Phrase = (), *marks: str | None) -> frozenset[str]:
        return self._metrics.get(Signature(nouns).marked(*marks), frozenset())

    def edges(self, tokens: Sequence[Token]) -> Iterator[Edge]:
        """A `metric` is the set of those that have the name, and a `thing` the nouns of something counted."""
        texts, families = tuple(token.text for token in tokens), _families()
        known = [
            singular(text) in self.words or text in _family_words() or text in _LINKS | _ARTICLES for text in texts
        ]
        for start in range(len(texts)):
            for end in range(start + 1, min(start + MAX_WORDS, len(texts)) + 1):
                if not known[end - 1]:
                    break
                if not (found := signature(texts[start:end])):
                    continue
                # A verb alone is a `deed`, and no name: what it measures depends on what it is said of.
                if found in self._metrics and families.get(texts[start:end], ("", ""))[1] != "done":
                    yield Edge(start, end, "metric", self._metrics[found])
                if found.nouns in self.things and not found.marks:
                    yield Edge(start, end, "thing", found.nouns)


def signature(words: Phrase) -> Signature | None:
    """None for words that can be no whole name."""
    if not words or {words[0], words[-1]} & (_LINKS | _ARTICLES):
        return None
    families, segments, marks, at = _families(), [list[str]()], set[str](), 0
    while at < len(words):
        size = 2 if words[at : at + 2] in families else 1
        family, category = families.get(words[at : at + size], (singular(words[at]), "noun"))
        if words[at] in _LINKS:
            segments.append([])
            size += words[at + 1] in _ARTICLES
        elif category == "noun":
            segments[-1].append(family)
        elif family in marks:
            segments[-1].append(family)  # said twice, it is no longer the same name
        else:
            marks.add(family)
        at += size
    return Signature(tuple(noun for segment in reversed(segments) for noun in segment), frozenset(marks))


def singular(word: str) -> str:
    for ending, rest in (("ies", "y"), ("ches", "ch"), ("sses", "ss"), ("ss", "ss"), ("us", "us"), ("s", "")):
        if word.endswith(ending) and len(word) > 3:
            return word.removesuffix(ending) + rest
    return word


@cache
def _families() -> dict[Phrase, tuple[str, str]]:
    """Of both languages, since a catalog does not say which a synonym is in. A noun's sense comes first."""
    order = ("done", "action", "aspect", "noun")
    senses = [
        (words, category, family)
        for language in reversed(LANGUAGES)
        for words, found in FAMILIES.compiled(language).lexicon.senses.items()
        for category, family in found
        if category in order
    ]
    return {words: (family, category) for words, category, family in sorted(senses, key=lambda s: order.index(s[1]))}


@cache
def _family_words() -> frozenset[str]:
    return frozenset(word for words in _families() for word in words)


def spoken(text: Text | None) -> tuple[str, ...]:
    return () if text is None else (text.en, text.fr) if text.fr else (text.en,)
