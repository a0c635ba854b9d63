"""A place in a report's text, such as `sections.0.title`, as a reader would name it."""

from iris_wot.reports.words import words
from iris_wot.warehouse.catalog import Language
from iris_wot.warehouse.nouns import capital


def place_name(place: str, language: Language = "en") -> str:
    say = words(language)
    steps = (
        str(int(step) + 1) if step.isdecimal() and len(step) < 9 else say.get(f"place_{step}", step.replace("_", " "))
        for step in place.split(".")
    )
    return capital(" ".join(steps))
