"""A document as a Word file, in the bank's template or the house's."""

import io
import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import docx
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.parts.numbering import NumberingPart
from docx.shared import Mm, Pt
from lxml import etree

from iris_wot.reports.document import blocks as b
from iris_wot.reports.document.office import charts, templates, word_styles
from iris_wot.reports.document.office.fitting import Fitted, fitted, size_of
from iris_wot.reports.document.office.flow import Cell, Flow, Grid, Image, Piece, Runs, Stamp, Text, masthead
from iris_wot.reports.document.office.markup import EMU, SPACES, found, node
from iris_wot.reports.document.office.series import native
from iris_wot.reports.document.office.word_styles import TABLE_SIZE, Styles, border, colour, shade, size
from iris_wot.reports.document.paper import MAX_CELLS, MAX_ROWS
from iris_wot.reports.document.runs import Run
from iris_wot.reports.document.xml_text import legal

#: A table of no more rows stays on one page.
_WHOLE_ROWS = 16
_THEME = f"{SPACES['r']}/theme"
#: What only a template's own sample text can have referred to.
_OF_THE_BODY = ("image", "chart", "hyperlink", "oleObject", "package", "header", "footer")


def as_docx(document: b.Document, stamp: Stamp, template: Path | None = None) -> bytes:
    file = blank(template)
    _fill_cover(file.element.body, document.title)
    writer = _Writer(file, document)
    writer.stamp(stamp)
    head = [Text(runs, "kicker") for runs in [masthead(document)] if runs]
    writer.write([*head, *Flow(document.formats, MAX_ROWS, MAX_CELLS).of(document.blocks)])
    templates.describe(file, document, stamp)
    saved = io.BytesIO()
    file.save(saved)
    return saved.getvalue()


def blank(template: Path | None) -> Any:
    """With no text. Raises `Unavailable` if the template cannot be used."""
    if template is None:
        return _house()
    with templates.opened(template, "docx") as content:
        file: Any = docx.Document(content)
        _empty(file)
        if not any(each.reltype == _THEME for each in file.part.rels.values()):
            # LibreOffice saves none, and charts take their colours from it.
            theme, package = _house().part.part_related_by(_THEME), file.part.package
            name = package.next_partname("/word/theme/theme%d.xml")
            file.part.relate_to(Part(name, theme.content_type, theme.blob, package), _THEME)
        if min(_room(file.sections[0])) < 200:
            raise templates.Unusable("its margins leave less than 7 cm for the text")
        return file


def _house() -> Any:
    file: Any = docx.Document()
    templates.house_theme(file.part)
    _empty(file)
    numbering = file.part.numbering_part.element
    for unused in (*found(file.styles.element, "w:style[not(@w:default)]"), *numbering):
        unused.getparent().remove(unused)
    normal, page = file.styles["Normal"], file.sections[0]
    normal.font.size, normal.paragraph_format.line_spacing = Pt(10), 1.12
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.bottom_margin = Mm(20)
    page.top_margin, page.header_distance, page.footer_distance = Mm(22), Mm(10), Mm(10)
    for mode in found(file.settings.element, "//w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(f"{{{SPACES['w']}}}val", "15")
    return file


def _empty(file: Any) -> None:
    """A cover is kept, and the last section's page, with the headers and footers that it takes from earlier ones."""
    body = file.element.body
    last = body.get_or_add_sectPr()
    for reference in reversed(found(body, ".//w:sectPr/*[self::w:headerReference or self::w:footerReference]")):
        kind = found(reference, "@w:type")
        if not any(each.tag == reference.tag and found(each, "@w:type") == kind for each in last):
            last.insert(0, reference)
    body[:] = [*_cover(body), last]
    used = set(found(file.element, "//@r:*"))
    for key, relation in list(file.part.rels.items()):
        kind_of_part = relation.reltype.rpartition("/")[2]
        # Word 2010's second copy of the styles would lack those that are added here.
        if kind_of_part.startswith(("comments", "stylesWithEffects")) or (
            kind_of_part in _OF_THE_BODY and key not in used
        ):
            del file.part.rels[key]


def _cover(body: Any) -> list[Any]:
    """What Word marks as a cover page. Any other first page could be last year's text."""
    covers = found(body, "w:sdt[w:sdtPr//w:docPartGallery/@w:val='Cover Pages']")[:1]
    for cover in covers:
        for section in found(cover, ".//w:sectPr"):
            section.getparent().remove(section)
        if not found(cover, ".//w:br[@w:type='page']"):
            found(cover, "w:sdtContent")[0].append(node("w:p", node("w:r", node("w:br", type="page"))))
    return list(covers)


def _fill_cover(body: Any, title: str) -> None:
    """Word fills a control that is bound to the title when it opens the file, and other programs do not."""
    for control in found(body, "w:sdt//w:sdt"):
        bound = found(control, "w:sdtPr/w:dataBinding/@w:xpath")
        titled = any(re.search(r":title(\[1])?$", path) for path in bound)
        if titled or found(control, "w:sdtPr/w:showingPlcHdr"):
            for at, text in enumerate(found(control, "w:sdtContent//w:t")):
                text.text = legal(title) if titled and not at else ""
            # Left empty, a control would show its prompt again.
            for own in found(control, "w:sdtPr/*[self::w:showingPlcHdr or self::w:placeholder or self::w:dataBinding]"):
                own.getparent().remove(own)


def _room(page: Any) -> tuple[float, float]:
    """The width of a column of text, and its height."""
    lengths = (page.left_margin, page.right_margin, page.top_margin, page.bottom_margin)
    left, right, top, bottom = (abs(Mm(25) if each is None else each) for each in lengths)
    columns = int(next(iter(found(page._sectPr, "w:cols/@w:num")), 1))
    width = ((page.page_width or Mm(210)) - left - right - (page.gutter or 0)) / EMU
    return (width - 36 * (columns - 1)) / columns, ((page.page_height or Mm(297)) - top - bottom) / EMU


class _Writer:
    def __init__(self, file: Any, document: b.Document) -> None:
        self._file, self._formats = file, document.formats
        self._styles, self._page = Styles(file.styles.element), file.sections[0]
        self._width, self._height = _room(self._page)
        self._language = {"en": "en-GB", "fr": "fr-FR"}[document.formats.language]
        self._end = file.element.body.sectPr
        self._lists: dict[bool, int] = {}
        # Clear of those in the template's headers.
        self._drawings = count(100_001)

    def stamp(self, stamp: Stamp) -> None:
        """Beside what the template has there, on first and even pages too."""
        page, even = self._page, self._file.settings.odd_and_even_pages_header_footer
        kinds = ["", *["first_page_"] * page.different_first_page_header_footer, *["even_page_"] * even]
        for kind in kinds:
            header, footer = getattr(page, f"{kind}header"), getattr(page, f"{kind}footer")
            if stamp.draft:
                _own(header).insert(0, self._paragraph((Run(stamp.draft),), word_styles.DRAFT))
            line = self._paragraph((Run(stamp.origin),), word_styles.ORIGIN)
            fields = "//w:instrText/text() | //w:fldSimple/@w:instr"
            own = [
                text
                for part in (header, footer)
                if not part.is_linked_to_previous
                for text in found(part._element, fields)
            ]
            if not any("PAGE" in text for text in own):
                line.extend([self._run(Run(" · ")), node("w:fldSimple", self._run(Run("1")), instr="PAGE")])
            _own(footer).append(line)

    def write(self, pieces: Sequence[Piece]) -> None:
        for before, piece, after in zip((None, *pieces), pieces, (*pieces[1:], None), strict=False):
            noted = isinstance(after, Text) and after.role == "note"
            match piece:
                case Text():
                    self._add(self._text(piece, before, after))
                case Grid():
                    parts = fitted(piece, self._width, (TABLE_SIZE, 8, 7))
                    for part in parts:
                        self._add(self._table(part, noted))
                        # Word joins two tables that touch.
                        if not (noted and part is parts[-1]):
                            self._add(
                                node("w:p", node("w:pPr", node("w:spacing", after=0, line=140, lineRule="exact")))
                            )
                case b.Chart():
                    self._add(self._chart(piece, noted))
                case Image():
                    scale = min(1, self._width / piece.width, self._height * 0.9 / piece.height)
                    self._file.add_picture(io.BytesIO(piece.png), Pt(piece.width * scale))

    def _add(self, element: Any) -> None:
        self._end.addprevious(element)

    def _text(self, text: Text, before: Piece | None, after: Piece | None) -> Any:
        if text.role == "heading":
            name = "Title" if text.level == 1 else f"heading {text.level - 1}"
            kicked = isinstance(before, Text) and before.role == "kicker" and text.level > 1
            return self._paragraph(text.runs, name, kicked and node("w:spacing", before=40))
        if text.role == "item":
            listed = node("w:numPr", node("w:ilvl", val=0), node("w:numId", val=self._list(text.number)))
            return self._paragraph(text.runs, word_styles.NAMES["number" if text.number else "bullet"], listed)
        leads = text.role == "note" and isinstance(before, Text) and before.role == "heading"
        leads |= text.role == "body" and isinstance(after, b.Chart)
        leads |= text.role == "caption"  # a template's own style may be for captions that come below
        return self._paragraph(text.runs, word_styles.NAMES[text.role], leads and node("w:keepNext"))

    def _list(self, number: int) -> int:
        """The id of the bullets, or of the numbering that is at `number`."""
        numbered = number > 0
        if number == 1 or numbered not in self._lists:
            numbering = self._numbering()
            own = 1 + max(map(int, found(numbering, "*/@w:abstractNumId | */@w:numId")), default=0)
            level = node(
                "w:lvl",
                node("w:start", val=number or 1),
                node("w:numFmt", val="decimal" if numbered else "bullet"),
                node("w:lvlText", val="%1." if numbered else "•"),
                node("w:pPr", node("w:ind", left=360, hanging=360)),
                ilvl=0,
            )
            at = len(found(numbering, "w:numPicBullet | w:abstractNum"))
            numbering.insert(at, node("w:abstractNum", level, abstractNumId=own))
            numbering.insert(
                at + 1 + len(found(numbering, "w:num")), node("w:num", node("w:abstractNumId", val=own), numId=own)
            )
            self._lists[numbered] = own
        return self._lists[numbered]

    def _numbering(self) -> Any:
        owner, relation = self._file.part, f"{SPACES['r']}/numbering"
        if not any(each.reltype == relation for each in owner.rels.values()):
            kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.numbering+xml"
            empty = parse_xml(etree.tostring(node("w:numbering")))
            owner.relate_to(NumberingPart(PackURI("/word/numbering.xml"), kind, empty, owner.package), relation)
        return owner.part_related_by(relation).element

    def _paragraph(self, runs: Runs, style: str, *properties: Any, points: float = TABLE_SIZE) -> Any:
        head = node("w:pPr", node("w:pStyle", val=self._styles.id(style)), *properties)
        return node("w:p", head, *(self._run(run, points) for run in runs))

    def _run(self, run: Run, points: float = TABLE_SIZE) -> Any:
        marks, points = run.marks, size_of(run, points)
        look = node(
            "w:rPr",
            "code" in marks and node("w:rFonts", ascii="Courier New", hAnsi="Courier New"),
            "bold" in marks and node("w:b"),
            "italic" in marks and node("w:i"),
            run.colour and colour(run.colour),
            points != TABLE_SIZE and size(points),
            "dotted" in marks and node("w:u", val="dotted"),
            run.ground and shade(run.ground),
            "raised" in marks and node("w:vertAlign", val="superscript"),
            node("w:lang", val=self._language),
        )
        return node("w:r", look, node("w:t", run.text, xml_space="preserve"))

    def _table(self, table: Fitted, noted: bool) -> Any:
        grid, widths = table.grid, [round(width * 20) for width in table.widths]

        def cell(own: Cell, width: int, keep: bool, head: bool) -> Any:
            look = node("w:tcPr", node("w:tcW", w=width, type="dxa"), own.ground and shade(own.ground))
            look.extend([node("w:vAlign", val="bottom")] * (head and grid.look == "data"))
            paragraphs = (
                self._paragraph(
                    runs,
                    word_styles.TABLE_TEXT,
                    keep and node("w:keepNext"),
                    own.right and node("w:jc", val="right"),
                    points=table.size,
                )
                for runs in own.paragraphs
            )
            return node("w:tc", look, *paragraphs)

        def row(cells: Sequence[Cell], keep: bool, head: bool = False) -> Any:
            # A row that is higher than a page would be cut off if it could not split.
            look = node("w:trPr", table.height(cells) < 200 and node("w:cantSplit"), head and node("w:tblHeader"))
            return node("w:tr", look, *(cell(own, width, keep, head) for own, width in zip(cells, widths, strict=True)))

        data, last = grid.look == "data", len(grid.rows) - 1
        look = node(
            "w:tblPr",
            data and node("w:tblStyle", val=self._styles.id(word_styles.TABLE)),
            node("w:tblW", w=sum(widths), type="dxa"),
            grid.look == "tiles" and node("w:tblBorders", border("insideV", "#ffffff", 36)),
            node("w:tblLayout", type="fixed"),
            not data and word_styles.margins(),
            node("w:tblLook", firstRow=int(bool(grid.head)), lastRow=int(grid.totalled), noVBand=1),
            grid.title and node("w:tblCaption", val=grid.title[:255]),
        )
        whole = last < _WHOLE_ROWS and grid.look != "terms"
        rows = (row(own, noted if at == last else whole or at in (0, last - 1)) for at, own in enumerate(grid.rows))
        columns = node("w:tblGrid", *(node("w:gridCol", w=width) for width in widths))
        return node("w:tbl", look, columns, bool(grid.head) and row(grid.head, True, True), *rows)

    def _chart(self, chart: b.Chart, noted: bool) -> Any:
        drawn, package = native(chart, self._formats), self._file.part.package

        def new_part(name: str, kind: str, content: bytes) -> Part:
            return Part(package.next_partname(f"/word/{name}"), kind, content, package)

        own = next(self._drawings)
        inline = node(
            "wp:inline",
            node("wp:extent", cx=round(self._width * EMU), cy=round(min(drawn.height, self._height * 0.85) * EMU)),
            node("wp:docPr", id=own, name=f"Chart {own}", descr=chart.caption),
            charts.attach(drawn, self._file.part, new_part, self._width, TABLE_SIZE),
        )
        look = node(
            "w:pPr", noted and node("w:keepNext"), node("w:spacing", before=60, after=60, line=240, lineRule="auto")
        )
        return node("w:p", look, node("w:r", node("w:drawing", inline)))


def _own(part: Any) -> Any:
    """A header or a footer to add to. One that is made here starts with no paragraph."""
    if part.is_linked_to_previous:
        part._element[:] = []
    return part._element
