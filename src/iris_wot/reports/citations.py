"""Citations: `[F12]` after a number."""

import re
from collections.abc import Iterable, Iterator

from iris_wot.reports.content import ReportContent

CITATION = re.compile(r"\[(F[1-9][0-9]*)\]")


def prose(content: ReportContent) -> Iterator[tuple[str, str]]:
    """Each piece of the author's words, with its place."""
    yield "title", content.title
    yield "executive_summary", content.executive_summary
    for index, section in enumerate(content.sections):
        yield f"sections.{index}.title", section.title
        yield f"sections.{index}.content", section.content
    yield "methodology_note", content.methodology_note


def finder(names: Iterable[str]) -> re.Pattern[str]:
    """Finds citations, in its one group. One that is part of a name, `Fund [F2]`, matches with that group empty."""
    lookalikes = sorted({name for name in names if CITATION.search(name)}, key=lambda name: (-len(name), name))
    return re.compile("|".join([*(f"(?i:{re.escape(name)})" for name in lookalikes), CITATION.pattern]))
