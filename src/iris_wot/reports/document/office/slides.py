"""A document as a PowerPoint deck, in the bank's template or the house's."""

import io
from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path
from typing import Any

from pptx.opc.package import Part

from iris_wot.reports.document.blocks import Document
from iris_wot.reports.document.office import charts, fitting, templates
from iris_wot.reports.document.office.fitting import PAD_X, PAD_Y, Fitted
from iris_wot.reports.document.office.flow import Cell, Flow, Image, Piece, Runs, Stamp, Text, masthead
from iris_wot.reports.document.office.markup import EMU, SPACES, fill, found, node
from iris_wot.reports.document.office.paging import AFTER, INDENT, Box, Slide, Words, paged
from iris_wot.reports.document.office.series import Native
from iris_wot.reports.document.office.slide_layouts import (
    BODIES,
    FOOTERS,
    STRIP,
    TITLES,
    Deck,
    blank,
    box_of,
    frame,
    placeholders,
    type_size,
)
from iris_wot.reports.document.runs import INK, MUTED, NAVY, VIOLET, Run
from iris_wot.reports.document.xml_text import legal
from iris_wot.reports.words import words

#: Beyond these a table is no longer read on slides.
MAX_ROWS, MAX_CELLS = 100, 1_500
_LEAST_TITLE = 12
_INKS = {"kicker": MUTED, "note": MUTED, "byline": VIOLET}
#: Office's "No Style, No Grid".
_PLAIN_TABLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"


def as_pptx(document: Document, stamp: Stamp, template: Path | None = None) -> bytes:
    deck = blank(template)
    writer, pieces = (
        _Writer(deck, document, stamp),
        list(Flow(document.formats, MAX_ROWS, MAX_CELLS).of(document.blocks)),
    )
    title: Runs = (Run(document.title),)
    under = [masthead(document)]
    if pieces and isinstance(first := pieces[0], Text) and first.level == 1:
        title, pieces = first.runs, pieces[1:]
        if pieces and isinstance(byline := pieces[0], Text) and byline.role == "byline":
            under, pieces = [*under, byline.runs], pieces[1:]
    unplaced = writer.cover(title, tuple(run for runs in under if runs for run in (Run(" · "), *runs))[1:])
    for slide in paged([*unplaced, *writer.with_long_headings(pieces)], title, deck.area, document.formats):
        writer.slide(slide)
    templates.describe(deck.file, document, stamp)
    saved = io.BytesIO()
    deck.file.save(saved)
    return saved.getvalue()


def _fit(runs: Runs, box: Box, largest: float, least: float = _LEAST_TITLE) -> tuple[Runs, float]:
    """At the largest size that fits, cut short if none does. A template's titles may be bold, and have insets."""
    bold = tuple(Run(run.text, (*run.marks, "bold")) for run in runs)
    size, width, height = largest, box.width - 15, box.height - 4
    while size > least and fitting.height(bold, width, size) > height:
        size -= 1
    lines, count = fitting.lines(bold, width - size, size), max(1, int(height // (size * fitting.LEADING)))
    if fitting.height(bold, width, size) <= height or not lines[count:]:
        return runs, size
    return (*(Run(run.text, run.marks[:-1]) for run in fitting.rejoined(lines[:count])), Run("…")), size


class _Writer:
    def __init__(self, deck: Deck, document: Document, stamp: Stamp) -> None:
        self._deck, self._stamp, self._say = deck, stamp, words(document.formats.language)
        self._language = {"en": "en-GB", "fr": "fr-FR"}[document.formats.language]
        self._continued = Run(f" {self._say['continued']}")

    def cover(self, title: Runs, under: Runs) -> list[Text]:
        """Gives back what it has no room for."""
        layout = self._deck.cover
        slide, unplaced = self._deck.file.slides.add_slide(layout), []
        for kinds, runs in ((TITLES, title), (BODIES, under)):
            shapes = placeholders(slide, kinds)
            if runs and not (shapes and self._fill(layout, shapes[0], runs)):
                unplaced.append(Text(runs))
        self._finish(slide, layout)
        return unplaced

    def with_long_headings(self, pieces: Iterable[Piece]) -> Iterable[Piece]:
        """A heading that a title must cut short is given whole under it."""
        box = box_of(placeholders(self._deck.content, TITLES)[0])
        for piece in pieces:
            yield piece
            if (
                isinstance(piece, Text)
                and piece.role == "heading"
                and _fit(piece.runs, box, _LEAST_TITLE)[0] != piece.runs
            ):
                yield Text(piece.runs)

    def slide(self, page: Slide) -> None:
        layout = self._deck.content
        slide = self._deck.file.slides.add_slide(layout)
        self._fill(layout, placeholders(slide, TITLES)[0], (*page.title, *[self._continued] * page.continued))
        body = placeholders(slide, BODIES)[:1]
        for box, shape in page.shapes:
            match shape:
                case Words():
                    # The layout's own placeholder takes the text, so that it is in the deck's outline.
                    main = body and any(text.role in ("body", "item") for text in shape.texts)
                    self._words(slide, box, shape, body.pop() if main else None)
                case Fitted():
                    self._frame(slide, box, "Table", shape.grid.title, self._table(shape))
                case Native():
                    self._frame(slide, box, "Chart", shape.title, self._chart(slide, box, shape))
                case Image():
                    slide.shapes.add_picture(io.BytesIO(shape.png), *(round(length * EMU) for length in box))
        self._finish(slide, layout)

    def _fill(self, layout: Any, shape: Any, runs: Runs) -> bool:
        """In the layout's own style, but smaller if it must be. False if it is cut short."""
        own = type_size(layout, shape)
        kept, size = _fit(runs, box_of(shape), own or (26 if shape.placeholder_format.type in TITLES else 18))
        body = shape.text_frame._txBody
        body[:] = [*found(body, "a:bodyPr | a:lstStyle"), node("a:p", *self._runs(kept, None if size == own else size))]
        return kept == runs

    def _finish(self, slide: Any, layout: Any) -> None:
        for shape in list(slide.placeholders):
            if not found(shape.element, ".//a:t"):
                shape.element.getparent().remove(shape.element)
        # A slide shows its layout's footer and number only if it has its own copy of them.
        for shape in placeholders(layout, FOOTERS):
            if any(found(shape.element, ".//a:t/text()")) and not found(shape.element, ".//@r:*"):
                copy = deepcopy(shape.element)
                found(copy, ".//p:cNvPr")[0].set("id", str(_next_id(slide)))
                _add(slide, copy)
        width, height = self._deck.file.slide_width / EMU, self._deck.file.slide_height / EMU
        if self._stamp.draft:
            mark = (Run(self._stamp.draft, ("bold", "#73520f")),)
            self._strip(slide, "Draft mark", Box(0, 0, width, STRIP), mark, "ctr", "#fff3cd")
        area, origin = self._deck.area, (Run(self._stamp.origin, (MUTED,)),)
        self._strip(slide, "Origin", Box(area.left, height - STRIP, area.width * 0.75, STRIP), origin, "l", "")

    def _strip(self, slide: Any, name: str, box: Box, runs: Runs, align: str, ground: str) -> None:
        runs, size = _fit(runs, box, 9 if ground else 8, 5)
        paragraph = node("a:p", node("a:pPr", algn=align), *self._runs(runs, size))
        self._box(slide, name, box, ground, _body(0, "ctr"), [paragraph])

    def _box(self, slide: Any, name: str, box: Box, ground: str, body: Any, paragraphs: list[Any]) -> None:
        names = node("p:cNvPr", id=_next_id(slide), name=name), node("p:cNvSpPr", txBox=1), node("p:nvPr")
        look = node("p:spPr", frame("a:xfrm", box), node("a:prstGeom", node("a:avLst"), prst="rect"), fill(ground))
        _add(slide, node("p:sp", node("p:nvSpPr", *names), look, node("p:txBody", body, *paragraphs)))

    def _words(self, slide: Any, box: Box, shape: Words, placeholder: Any) -> None:
        paragraphs, first = [], 0
        for text in shape.texts:
            # PowerPoint counts on from the first item of a list, if every item names that one.
            first = (first if text.number > first > 0 else text.number) if text.role == "item" else 0
            last = text is shape.texts[-1]
            paragraphs.append(
                self._paragraph(text, shape.size_of(text), first, 0 if last else AFTER, bool(shape.ground))
            )
        if placeholder is None:
            name = "Commentary" if shape.texts[0].role == "byline" else "Text"
            self._box(slide, name, box, shape.ground, _body(PAD_Y, "t"), paragraphs)
            return
        placeholder.left, placeholder.top, placeholder.width, placeholder.height = (round(n * EMU) for n in box)
        placeholder.text_frame._txBody[:] = [_body(PAD_Y, "t"), *paragraphs]
        _add(slide, placeholder.element)

    def _paragraph(self, text: Text, size: float, first: int, after: float, shaded: bool, align: str = "l") -> Any:
        """Its size, spacing and indent are all set here, since it was measured with them."""
        item, indent = text.role == "item", round(INDENT * EMU)
        bullet = node("a:buAutoNum", type="arabicPeriod", startAt=first) if first else node("a:buChar", char="•")
        look = node(
            "a:pPr",
            node("a:lnSpc", node("a:spcPct", val=100_000)),
            node("a:spcBef", node("a:spcPts", val=0)),
            node("a:spcAft", node("a:spcPts", val=round(after * 100))),
            *((node("a:buFont", typeface="Arial"), bullet) if item else [node("a:buNone")]),
            marL=indent * item,
            indent=-indent * item,
            algn=align,
        )
        marks = (*filter(None, [_INKS.get(text.role)]), *["code"] * (text.role == "code"))
        runs = tuple(Run(run.text, (*marks, *run.marks)) for run in text.runs)
        return node("a:p", look, *self._runs(runs, size, shaded), node("a:endParaRPr", sz=round(size * 100)))

    def _runs(self, runs: Runs, size: float | None, shaded: bool = False) -> list[Any]:
        """On a ground of ours, text is dark. On the template's, which may be dark, it has the template's colours."""

        def ink(run: Run) -> Any:
            if shaded or run.ground:
                return fill("accent1" if run.colour == NAVY else run.colour or INK)
            if run.colour == MUTED:
                return node("a:solidFill", node("a:schemeClr", node("a:alpha", val=72_000), val="tx1"))
            return run.colour and fill("accent1" if run.colour == NAVY else run.colour)

        def look(run: Run) -> Any:
            return node(
                "a:rPr",
                ink(run),
                run.ground and not shaded and node("a:highlight", node("a:srgbClr", val=run.ground[1:])),
                "code" in run.marks and node("a:latin", typeface="Courier New"),
                lang=self._language,
                sz=size and round(fitting.size_of(run, size) * 100),
                b=1 if "bold" in run.marks else None,
                i=1 if "italic" in run.marks else None,
                u="dotted" if "dotted" in run.marks else None,
                baseline=30_000 if "raised" in run.marks else None,
            )

        return [node("a:r", look(run), node("a:t", run.text)) for run in runs]

    def _frame(self, slide: Any, box: Box, kind: str, title: str, graphic: Any) -> None:
        own = _next_id(slide)
        names = node("p:cNvPr", id=own, name=f"{kind} {own}", descr=legal(title) or None), node("p:cNvGraphicFramePr")
        head = node("p:nvGraphicFramePr", *names, node("p:nvPr"))
        _add(slide, node("p:graphicFrame", head, frame("p:xfrm", box), graphic))

    def _chart(self, slide: Any, box: Box, chart: Native) -> Any:
        package = slide.part.package

        def new_part(name: str, kind: str, content: bytes) -> Part:
            return Part(package.next_partname(f"/ppt/{name}"), kind, package, content)

        size = 11 if box.height >= chart.height else 9 if box.height >= 0.75 * chart.height else 8
        return charts.attach(chart, slide.part, new_part, box.width, size)

    def _table(self, table: Fitted) -> Any:
        grid = table.grid

        def line(side: str, colour: str, points: float) -> Any:
            return node(f"a:ln{side}", fill(colour), w=round(points * EMU))

        def cell(own: Cell, head: bool) -> Any:
            align, data = "r" if own.right else "l", grid.look == "data"
            paragraphs = (
                self._paragraph(Text(runs), table.size, 0, 0, bool(own.ground), align) for runs in own.paragraphs
            )
            edge = "bg1" if grid.look == "tiles" else ""
            rule = ("accent1", 1.25) if head and data else ("#dde2e8" * data, 0.5)
            x, y = round(PAD_X * EMU), round(PAD_Y * EMU)
            look = node(
                "a:tcPr",
                *(line("L", edge, 4), line("R", edge, 4), line("B", *rule), fill(own.ground)),
                **{"marL": x, "marR": x, "marT": y, "marB": y, "anchor": "b" if head and data else "t"},
            )
            return node("a:tc", node("a:txBody", node("a:bodyPr"), *paragraphs), look)

        def row(cells: tuple[Cell, ...], head: bool = False) -> Any:
            return node("a:tr", *(cell(own, head) for own in cells), h=round(table.height(cells) * EMU))

        look = node(
            "a:tblPr", node("a:tableStyleId", _PLAIN_TABLE), firstRow=int(bool(grid.head)), lastRow=int(grid.totalled)
        )
        columns = node("a:tblGrid", *(node("a:gridCol", w=round(width * EMU)) for width in table.widths))
        whole = node("a:tbl", look, columns, bool(grid.head) and row(grid.head, True), *map(row, grid.rows))
        return node("a:graphic", node("a:graphicData", whole, uri=SPACES["a"].replace("main", "table")))


def _body(pad: float, anchor: str) -> Any:
    x, y = round(PAD_X * EMU), round(pad * EMU)
    return node("a:bodyPr", node("a:noAutofit"), wrap="square", lIns=x, tIns=y, rIns=x, bIns=y, numCol=1, anchor=anchor)


def _next_id(slide: Any) -> int:
    return 1 + max(map(int, found(slide.element, ".//p:cNvPr/@id")))


def _add(slide: Any, shape: Any) -> None:
    """Last, since the order of shapes is the order of reading."""
    found(slide.element, "p:cSld/p:spTree")[0].append(shape)
