"""What a draft was told, what it assumed, and what it asks."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NoReturn

from iris_wot.errors import Invalid
from iris_wot.warehouse.catalog import Text
from iris_wot.warehouse.drafting.studied import Doubt
from iris_wot.warehouse.files.sheets import folded


class Blocked(Exception):
    """Nothing can be loaded until the last question is answered."""


class Interview:
    def __init__(self, answers: Mapping[str, str]) -> None:
        """`answers` are those that have just been given."""
        self._given = {folded(key): key for key in answers}
        self._consulted: dict[str, str] = {}
        self.hear(answers)
        self.assumptions: list[str] = []
        self.questions: list[dict[str, Any]] = []
        self.doubts: dict[str, Doubt] = {}
        #: Put before what is said of one table among several.
        self.subject = ""
        #: Put after the key of a question about one file among several.
        self.about = ""

    def hear(self, answers: Mapping[str, str]) -> None:
        """The answers that hold from now on, the remembered ones among them."""
        self._answers = {folded(key): value.strip() for key, value in answers.items()}

    def answer(self, key: str, choices: Iterable[str] | None = None) -> str | None:
        """As `choices` spells it. A remembered answer that is no longer among them is passed over."""
        self._consulted[folded(key)] = key
        given = self._answers.get(folded(key))
        if choices is None or given is None:
            return given
        options = list(choices)
        alike = [option for option in options if option == given] or [o for o in options if folded(o) == folded(given)]
        if not alike and folded(key) in self._given:
            raise Invalid(f"{key} cannot be {given[:80]!r}. Answer one of: {', '.join(options)}.")
        return next(iter(alike), None)

    def assume(self, text: str) -> None:
        self.assumptions.append(self.subject + text)

    def ask(self, key: str, text: str, choices: Mapping[str, str]) -> None:
        """For what no figure's value depends on, such as the currency's name."""
        key += self.about
        if all(question["key"] != key for question in self.questions):
            listed = [{"value": value, "label": label} for value, label in choices.items()]
            self.questions.append({"key": key, "text": self.subject + text, "choices": listed})

    def doubt(
        self,
        key: str,
        text: Text,
        choices: Mapping[str, Text],
        columns: Iterable[str],
        when: Literal["always", "over_time"] = "always",
    ) -> None:
        """For what only some figures depend on. It is asked when a question first needs one of those."""
        earlier = self.doubts.get(key) or Doubt(text=text, choices=dict(choices), when=when)
        self.doubts[key] = earlier.model_copy(update={"columns": tuple(dict.fromkeys((*earlier.columns, *columns)))})

    def block(self, key: str, text: str, choices: Mapping[str, str]) -> NoReturn:
        """For what every figure depends on."""
        self.questions.clear()
        self.ask(key, text, choices)
        raise Blocked

    def close(self) -> None:
        """A misspelt answer must not pass for one that was heard."""
        for spelling, key in self._given.items():
            if spelling not in self._consulted:
                kin = [known for known in self._consulted.values() if known.split(".")[0] == key.split(".")[0]]
                known = kin or [known for known in self._consulted.values() if "." not in known]
                raise Invalid(f"No question has the key {key[:80]!r}. Known: {', '.join(sorted(known))}.")


def listed(names: Iterable[str], limit: int = 12) -> str:
    shown = [repr(name[:60]) for name in names]
    return ", ".join(shown[:limit]) + (f" and {len(shown) - limit} more" if shown[limit:] else "")


def both(en: str, fr: str, *headings: str) -> Text:
    """Each `{}` is a heading or a cell, quoted as its language has it."""
    short = [text[:60] for text in headings]
    return Text(en=en.format(*(f"“{text}”" for text in short)), fr=fr.format(*(f"« {text} »" for text in short)))
