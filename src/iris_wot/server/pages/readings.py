"""What the chat shows of a reading: who made it, and the other readings that a stopped run offers."""

import re
from collections.abc import Iterable, Sequence

#: How `interpret` opens its note on a reading that the rules have not checked.
_BY_MODEL = ("This is the model's reading.", "Cette lecture est celle du modèle.")


def is_models(assumptions: Iterable[object]) -> bool:
    return any(str(each).startswith(_BY_MODEL) for each in assumptions)


def offered(message: str, choices: Sequence[str]) -> tuple[str, dict[str, str]]:
    """A message that ends by listing its choices gives the list up to the buttons: each with the words left out."""
    quoted = (rf"[“«] ?{re.escape(' '.join(choice.split()))} ?[”»](?: \((.*?)\))?" for choice in choices)
    if choices and (match := re.search(rf"(?<=:) {' ?; '.join(quoted)}\.$", message)):
        return message[: match.start()], dict(zip(choices, match.groups(""), strict=True))
    return message, dict.fromkeys(choices, "")
