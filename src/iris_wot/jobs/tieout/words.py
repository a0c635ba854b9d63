"""What is said of a paper and of each number, alike on the page, in the comments and at the command line."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from iris_wot.documents import read_yaml
from iris_wot.jobs.tieout.files.paper import Unread
from iris_wot.jobs.tieout.numbers import Number
from iris_wot.warehouse.catalog import Language


@cache
def phrases(language: Language) -> dict[str, str]:
    return {key: texts[language] for key, texts in read_yaml(Path(__file__).with_name("words.yaml")).items()}


def place_name(place: str, language: Language) -> str:
    """A place is stored in English, so that a program can rely on it."""
    say = phrases(language)
    return re.sub(r"text box|page \w+|[a-z]+", lambda word: say.get(f"at {word[0]}", word[0]), place)


def remarks(number: Number, language: Language) -> str:
    """What must be said beside its reading."""
    say = phrases(language)
    note = number.note or say["stale"] * number.stale or say["untied_means"] * (number.status == "untied")
    return " ".join(filter(None, (note, {"tied": say["unchecked"], "proved": say["proved_means"]}.get(number.status))))


def verdict(number: Number, language: Language) -> str:
    say = phrases(language)
    value = say["has"].format(value=number.shown or number.value) if number.value is not None else ""
    reading = say["read_as"].format(reading=number.reading.rstrip(".") + ".") if number.reading else ""
    return " ".join(filter(None, (value, reading, remarks(number, language))))


def omissions(unread: Sequence[Unread], language: Language) -> Iterator[str]:
    """A sentence for each kind of thing that was not read, with all its places."""
    say = phrases(language)
    for what in dict.fromkeys(each.what for each in unread):
        places = "; ".join(place_name(each.place, language) for each in unread if each.what == what and each.place)
        yield (
            say["unread_at"].format(what=say[f"unread_{what}"], places=places)
            if places
            else f"{say[f'unread_{what}']}."
        )
