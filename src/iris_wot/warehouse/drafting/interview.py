"""What a draft was told, what it assumed, and what it asks."""

from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

from iris_wot.errors import Invalid
from iris_wot.warehouse.files.sheets import folded


class Blocked(Exception):
    """Nothing can be loaded until the last question is answered."""


class Interview:
    def __init__(self, answers: Mapping[str, str]) -> None:
        self._answers = {folded(key): (key, value.strip()) for key, value in answers.items()}
        self._consulted: dict[str, str] = {}
        self.assumptions: list[str] = []
        self.questions: list[dict[str, Any]] = []
        #: Put before what is said of one table among several.
        self.subject = ""

    def answer(self, key: str, choices: Iterable[str] | None = None) -> str | None:
        """As `choices` spells it."""
        self._consulted[folded(key)] = key
        if folded(key) not in self._answers:
            return None
        given = self._answers[folded(key)][1]
        if choices is None:
            return given
        options = list(choices)
        alike = [option for option in options if option == given] or [o for o in options if folded(o) == folded(given)]
        if not alike:
            raise Invalid(f"{key} cannot be {given[:80]!r}. Answer one of: {', '.join(options)}.")
        return alike[0]

    def assume(self, text: str) -> None:
        self.assumptions.append(self.subject + text)

    def ask(self, key: str, text: str, choices: Mapping[str, str]) -> None:
        if all(question["key"] != key for question in self.questions):
            listed = [{"value": value, "label": label} for value, label in choices.items()]
            self.questions.append({"key": key, "text": self.subject + text, "choices": listed})

    def block(self, key: str, text: str, choices: Mapping[str, str]) -> NoReturn:
        self.questions.clear()
        self.ask(key, text, choices)
        raise Blocked

    def close(self) -> None:
        """A misspelt answer must not pass for one that was heard."""
        for spelling, (key, _) in self._answers.items():
            if spelling not in self._consulted:
                kin = [known for known in self._consulted.values() if known.split(".")[0] == key.split(".")[0]]
                known = kin or [known for known in self._consulted.values() if "." not in known]
                raise Invalid(f"No question has the key {key[:80]!r}. Known: {', '.join(sorted(known))}.")


def listed(names: Iterable[str], limit: int = 12) -> str:
    shown = [repr(name[:60]) for name in names]
    return ", ".join(shown[:limit]) + (f" and {len(shown) - limit} more" if shown[limit:] else "")
