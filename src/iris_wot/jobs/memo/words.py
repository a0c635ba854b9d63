"""A memo's words in one language: its phrases, and the names of rules, amounts and statuses within them."""

from functools import cache
from pathlib import Path

from iris_wot.credit.deal import TERMS
from iris_wot.credit.policy import Rule
from iris_wot.documents import read_yaml
from iris_wot.language.tokens import fold
from iris_wot.reports.formats import NBSP
from iris_wot.warehouse.catalog import Language
from iris_wot.warehouse.nouns import capital


@cache
def phrases(name: str, language: Language) -> dict[str, str]:
    """Those of `words.yaml` or `sentences.yaml`."""
    pairs = read_yaml(Path(__file__).with_name(f"{name}.yaml"))
    return {key: _typeset(french) if language == "fr" else english for key, (english, french) in pairs.items()}


def _typeset(phrase: str) -> str:
    """French has its own apostrophe, and a space that does not break before some marks."""
    for mark in ":;»%":
        phrase = phrase.replace(f" {mark}", f"{NBSP}{mark}")
    return phrase.replace("« ", f"«{NBSP}").replace("'", "’")


class Words:
    def __init__(self, language: Language) -> None:
        self.language, self.french = language, language == "fr"

    def __call__(self, key: str, **slots: object) -> str:
        return phrases("words", self.language)[key].format(**slots)

    def known(self, kind: str, value: str) -> str:
        """A value with no translation, such as a bank's own KYC status, stays as it is."""
        return self(key) if (key := f"{kind}.{value}") in phrases("words", self.language) else value

    def term(self, term: str) -> str:
        return self(f"term.{term}").removeprefix("l’").removeprefix("le ").removeprefix("la ").removeprefix("the ")

    def field(self, field: str) -> str:
        """Of a deal's file: `facility.annual_interest`."""
        loan, _, own = field.rpartition(".")
        if not loan or own == "amount":
            return capital(self.term(loan or own))
        return self("label", name=capital(self.term(loan)), what=self.term(own.removeprefix("annual_")))

    def the_term(self, term: str) -> str:
        return self(f"term.{term}") if term in TERMS else term

    def name(self, rule: Rule) -> str:
        return rule.name_fr if self.french and rule.name_fr else rule.name

    def the_rule(self, rule: Rule) -> str:
        """As a sentence has it: `leverage (CP-1.02)`, `le ratio de levier (CP-1.02)`."""
        name = self.name(rule)
        if self.french and not rule.name_fr:
            return f"le ratio «{NBSP}{name}{NBSP}» ({rule.id})"
        name = name[0].lower() + name[1:] if name[1:2].islower() else name
        return f"le ratio {self.of(name)} ({rule.id})" if self.french else f"{name} ({rule.id})"

    def of(self, name: str) -> str:
        if not self.french:
            return f"of {name}"
        return f"d’{name}" if fold(name)[:1] in tuple("aeiou") and name[1:2].isalpha() else f"de {name}"

    def percent(self, written: str) -> str:
        """One that the policy gives: `12.5%`."""
        return written.replace(".", ",").replace("%", f"{NBSP}%") if self.french else written
