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

    def hear(self, answers: Mapping[str, str], headings: Mapping[str, str] | None = None) -> None:
        """The answers that hold from now on, the remembered ones among them."""
        self._answers = {folded(key): value.strip() for key, value in answers.items()}
        self.know(headings or {})

    def know(self, headings: Mapping[str, str]) -> None:
        """By each column's name. An answer may call it by its heading, unless another column has that for a name."""
        names = set(map(folded, headings))
        self._headings = {name: heading for name, heading in headings.items() if folded(heading) not in names}

    def is_in(self, key: str, answers: Iterable[str]) -> bool:
        return bool(set(self._spellings(key)) & set(map(folded, answers)))

    def answer(self, key: str, choices: Iterable[str] | None = None) -> str | None:
        """As `choices` spells it. A remembered answer that is no longer among them is passed over."""
        spellings = self._spellings(key)
        self._consulted |= dict.fromkeys(spellings, key)
        heard = max(spellings, key=lambda each: (each in self._answers, each in self._given))
        given = self._answers.get(heard)
        if choices is None or given is None:
            return given
        options = list(choices)
        alike = [option for option in options if option == given] or [o for o in options if folded(o) == folded(given)]
        if not alike and heard in self._given:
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
                raise Invalid(f"No question has the key {key[:80]!r}. Known: {', '.join(sorted(set(known)))}.")

    def _spellings(self, key: str) -> list[str]:
        stem, _, name = key.partition(".")
        return [folded(key), *([folded(f"{stem}.{self._headings[name]}")] if name in self._headings else [])]


def listed(names: Iterable[str], limit: int = 12) -> str:
    shown = [repr(name[:60]) for name in names]
    return ", ".join(shown[:limit]) + (f" and {len(shown) - limit} more" if shown[limit:] else "")


def both(en: str, fr: str, *headings: str) -> Text:
    """Each `{}` is a heading or a cell, quoted as its language has it."""
    short = [text[:60] for text in headings]
    return Text(en=en.format(*(f"“{text}”" for text in short)), fr=fr.format(*(f"« {text} »" for text in short)))
