"""A line as runs of styled text, for the formats that have no style sheet: PDF, Word and PowerPoint."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from iris_wot.reports.document.blocks import Entry
from iris_wot.reports.document.values import Citation, Inline, Line, Span, Status, Tick, text_of
from iris_wot.reports.formats import NBSP

INK, MUTED, NAVY, VIOLET, WASH = "#1c2733", "#5b6877", "#1f4e79", "#5f4b8b", "#f4f6f9"
TONES = {"good": "#2c6e55", "warn": "#8a5d0b", "bad": "#a04a30", "severe": "#a04a30"}
PILLS = {
    "good": ("on#e3f1ea", "#22573f"),
    "warn": ("on#fdf0d2", "#6b4a08"),
    "bad": ("on#fbeee9", "#a04a30"),
    "severe": ("on#a04a30", "#ffffff"),
}
_TICKS = {"proved": PILLS["good"], "tied": ("on#e6eef8",), "differs": ("bold", *PILLS["bad"]), "untied": PILLS["warn"]}
_SPANS = {"strong": "bold", "emphasis": "italic", "code": "code", "aside": MUTED, "outside": "dotted"}


class Run(NamedTuple):
    text: str
    marks: tuple[str, ...] = ()
    """Each is a style such as `bold`, a colour, or a ground such as `on#f4f6f9`. A later one outranks an earlier."""

    @property
    def colour(self) -> str:
        return next((mark for mark in reversed(self.marks) if mark.startswith("#")), "")

    @property
    def ground(self) -> str:
        return next((mark[2:] for mark in reversed(self.marks) if mark.startswith("on#")), "")


def runs_of(line: Line, *marks: str) -> list[Run]:
    runs = (run for piece in line for run in _marked(piece))
    return [Run(re.sub(r"[ \t\r\n\f]+", " ", text), (*marks, *own)) for text, own in runs if text]


def toned(entry: Entry) -> tuple[str, ...]:
    return ("bold", TONES[entry.tone]) if entry.tone in TONES else ()


def _marked(piece: Inline) -> Sequence[tuple[str, Sequence[str]]]:
    match piece:
        case Citation():
            return (piece.word.replace(" ", NBSP), ()), (f"[{piece.figure}]", ("raised", MUTED))
        case Span(style="quote"):
            return [(f"“{piece.text}”", ())]
        case Span():
            return [(piece.text, [_SPANS[piece.style]])]
        case Status():
            return [(piece.text, ("bold", *PILLS.get(piece.tone, ["on#dde2e8"])))]
        case Tick():
            return [(piece.text, _TICKS[piece.status])]
    return [(text_of((piece,)), ())]
