"""Prose to terms. Every character belongs to a term, and one that is not known is kept as such."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cache
from pathlib import Path

from babel.numbers import get_currency_symbol

from iris_wot.credit.deal import TERMS, Deal
from iris_wot.credit.policy import Policy
from iris_wot.credit.written import TOKEN, identity
from iris_wot.documents import read_yaml
from iris_wot.reports.citations import CITATION

IDLE, UNKNOWN, STOP, CITED = "-", "?", ".", "["

_POWERS = {"k": 3, "thousand": 3, "m": 6, "million": 6, "bn": 9, "billion": 9, "tn": 12}
_NUMBER = r"""
    (?P<sign>[-−+])? (?:(?P<before>{money})\s?(?P<inner>[-−])?)?
    (?P<whole>[1-9][0-9]{{0,2}}(?:,[0-9]{{3}}){{1,15}}|[0-9]{{1,45}}) (?:\.(?P<part>[0-9]{{1,90}}))?
    (?:\s?(?P<scale>thousand|million|billion|bn|tn|k|m))?
    (?:\s?(?: (?P<money>{money}) | (?P<times>[x×]|times) | (?P<points>pp|(?:percentage\ )?points?)
            | (?P<percent>%|per\ ?cent) ))?
    (?!\w|[.,][0-9])"""


@dataclass(frozen=True)
class Written:
    value: Fraction
    step: Fraction = Fraction(1)
    """The worth of its last digit."""
    unit: str = ""


@dataclass(frozen=True)
class Term:
    code: str
    means: str = ""
    text: str = ""
    number: Written | None = None
    cites: str = ""


@cache
def phrases() -> dict[str, list[str]]:
    listed: dict[str, str] = read_yaml(Path(__file__).with_name("words.yaml"))
    return {key: [phrase.strip() for phrase in text.split("|")] for key, text in listed.items()}


class Lexicon:
    def __init__(self, deal: Deal, policy: Policy) -> None:
        symbol = r"\s".join(map(re.escape, get_currency_symbol(deal.currency, "en").split()))
        money = f"{deal.currency}|{symbol}"
        self._number = re.compile(_NUMBER.format(money=money), re.VERBOSE | re.IGNORECASE)
        self._terms: dict[tuple[str, ...], Term] = {}
        self._lengths: dict[str, set[int]] = {}
        self._learn(".", Term(STOP))
        for key, listed in phrases().items():
            code, _, means = key.partition(" ")
            for phrase in listed:
                self._learn(phrase, Term(code, means, number=Written(Fraction(means)) if code == "N" else None))
        holdings = deal.holdings()
        parties = (deal.borrower, *(name for each in holdings for name in (each.holder, each.of)), deal.target)
        names = [
            *((name, Term("R", rule.id)) for rule in policy.rules for name in (rule.id, rule.name, *rule.also_called)),
            *((name, Term("O", name)) for name in parties if name),
            *((each.kyc, Term("K", each.kyc)) for each in holdings if each.kyc),
        ]
        # A name must not take over words that mean something: a company called "No Breach" is known only in quotes.
        plain = {name for name, _ in names if any(term.code == UNKNOWN for term, _ in self._scan(name))}
        self._spelled: dict[tuple[str, tuple[str, ...]], str] = {}
        for name, term in names:
            forms = [name] * (name in plain or self._terms.get(identity(name)) == term) + [f"“{name}”", f"‘{name}’"]
            self._spelled.setdefault(
                (term.code, identity(name)), next((f for f in forms if self._learn(f, term)), name)
            )
        for rule in policy.rules:
            above, below = (TERMS[term][0].removeprefix("annual ") for term in rule.terms)
            for joint in ("/", " to ", "-to-"):
                self._learn(f"{above}{joint}{below}", Term("R", rule.id))

    def spell(self, code: str, name: str) -> str:
        """A name as prose must write it."""
        found = self._spelled.get((code, identity(name)), name)
        return name if identity(found) == identity(name) else found

    def sentences(self, text: str) -> Iterator[tuple[str, list[Term]]]:
        """Each with its terms, less the idle ones. A citation is folded into the number before it."""
        for paragraph in re.split(r"\n\s*\n", unicodedata.normalize("NFC", text)):
            terms: list[Term] = []
            start = 0
            for term, end in (*self._scan(paragraph), (Term(STOP), len(paragraph))):
                if term.code == STOP:
                    yield paragraph[start:end].strip(), terms
                    terms, start = [], end
                elif term.code == CITED and terms and terms[-1].number and not terms[-1].cites:
                    terms[-1] = replace(terms[-1], cites=term.means)
                elif term.code != IDLE:
                    terms.append(term)

    def number(self, text: str) -> Written | None:
        return _written(found) if (found := self._number.fullmatch(text)) else None

    def _learn(self, phrase: str, term: Term) -> bool:
        key = identity(phrase)
        self._lengths.setdefault(key[0], set()).add(len(key))
        return self._terms.setdefault(key, term) == term

    def _scan(self, text: str) -> Iterator[tuple[Term, int]]:
        """The longest reading at each place, with where it ends."""
        tokens = list(TOKEN.finditer(text))
        words, done = tuple(token[0].casefold() for token in tokens), 0
        for at, token in enumerate(tokens):
            if (start := token.start()) < done:
                continue
            found = [
                (self._terms[words[at : at + length]], tokens[at + length - 1].end())
                for length in self._lengths.get(words[at], ())
                if at + length <= len(words) and words[at : at + length] in self._terms
            ]
            if number := self._number.match(text, start):
                found.append((Term("N", number=_written(number)), number.end()))
            if citation := CITATION.match(text, start):
                found.append((Term(CITED, citation[1]), citation.end()))
            term, done = max(found, key=lambda each: each[1], default=(Term(UNKNOWN), token.end()))
            yield replace(term, text=text[start:done]), done


def _written(found: re.Match[str]) -> Written:
    unit = next((name for name in ("times", "percent", "points", "money") if found[name]), "")
    unit = "mixed" if found["before"] and unit not in ("", "money") else "money" if found["before"] else unit
    scale = Fraction(10) ** (_POWERS.get((found["scale"] or "").casefold(), 0) - 2 * (unit in ("percent", "points")))
    value = Fraction(Decimal(f"{found['whole'].replace(',', '')}.{found['part'] or 0}")) * scale
    negative = found["inner"] or found["sign"] in ("-", "−")
    return Written(-value if negative else value, scale / 10 ** len(found["part"] or ""), unit)
