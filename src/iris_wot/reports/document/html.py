"""A document as one HTML file: no script, no outside request, and no status.

Everything but the provenance footer follows from the question and the data, so it is the same on every run.
"""

from collections.abc import Iterable

from markupsafe import Markup, escape

from iris_wot.reports.document.blocks import Document
from iris_wot.reports.document.charts.pictures import pictures
from iris_wot.reports.document.templates import template
from iris_wot.reports.document.values import Citation, Inline, Span, Status, Tick

#: A longer table scrolls within its frame, under its head.
LONG_TABLE = 40

_CITED = Markup('<span class="cited">{0}<a data-figure="{1}" href="#{1}" title="{2}">[{1}]</a></span>')
_TICK = Markup(
    '<a class="tick {0.status}"{1} data-number="{0.number}" href="#{0.target}" title="{0.label}">'
    "{0.written}<sup>{0.sign}</sup></a>"
)
_SPANS = {
    "strong": Markup("<strong>{}</strong>"),
    "emphasis": Markup("<em>{}</em>"),
    "code": Markup("<code>{}</code>"),
    "quote": Markup("<q>{}</q>"),
    "aside": Markup('<span class="aside">{}</span>'),
    "outside": Markup('<span class="outside">{}</span>'),
}


def as_html(document: Document) -> str:
    return template("document.html").render(
        document=document,
        line=_line,
        kind=lambda block: type(block).__name__,
        pictures=lambda block: map(Markup, pictures(block, document.formats)),
        long_table=LONG_TABLE,
    )


def _line(line: Iterable[Inline]) -> Markup:
    return Markup("").join(map(_inline, line))


def _inline(piece: Inline) -> Markup:
    match piece:
        case str():
            return escape(piece)
        case Citation():
            return _CITED.format(piece.word, piece.figure, piece.label)
        case Span():
            return _SPANS[piece.style].format(piece.text)
        case Status():
            return Markup('<span class="status {}">{}</span>').format(piece.tone, piece.text)
        case Tick(number=None):
            return Markup('<span class="tick {0.status}">{0.written}<sup>{0.sign}</sup></span>').format(piece)
        case Tick():
            return _TICK.format(piece, Markup(' id="{}"').format(piece.id) if piece.id else "")
    return escape(piece.text)
