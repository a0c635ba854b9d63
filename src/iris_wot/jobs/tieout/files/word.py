"""Reading a Word file, as it would stand with its tracked changes accepted."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from iris_wot.jobs.tieout.files import drawings
from iris_wot.jobs.tieout.files.collecting import Collector, cleaned, is_caption, is_title, raised
from iris_wot.jobs.tieout.files.package import Element, Package, attribute, children, every, find, reference, tag, whole
from iris_wot.jobs.tieout.files.tables import MAX_COLUMNS, Cell, add_table, is_figure

#: Of a line in bold, which many use for a heading.
_BOLD_LEVEL = 10
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
#: Of the Symbol font.
_SYMBOLS = {"2D": "−", "2B": "+", "25": "%", "A0": "€", "B1": "±", "B4": "×", "A3": "≤", "B3": "≥", "BB": "≈"}
_DRAWN = ("drawing", "pict", "object", "footnoteReference", "endnoteReference")


@dataclass(frozen=True)
class Spot:
    """Where a comment goes. Word takes none in a text box, a header or a chart, so those go on the paragraph beside."""

    paragraph: Element
    pieces: tuple[tuple[Element, str], ...] = ()
    """Each child of a run with its text, where the very characters can be marked."""


@dataclass(frozen=True)
class _Story:
    """The body, or a flow of text beside it."""

    part: str
    place: str = ""
    host: Element = None


@dataclass
class _Line:
    pieces: list[tuple[Element, str]] = field(default_factory=list)
    drawn: list[Element] = field(default_factory=list)
    bold: bool = True
    in_page_number: bool = False

    @property
    def text(self) -> str:
        return "".join(text for _, text in self.pieces)


@dataclass(frozen=True)
class _Style:
    names: tuple[str, ...] = ()
    level: int | None = None
    listed: bool = False


def _is_on(properties: Element, name: str) -> bool:
    return (flag := find(properties, name)) is not None and attribute(flag) not in ("0", "false", "off")


def _within(element: Element, *tags: str) -> Iterator[Element]:
    """Through content controls and other wrappers."""
    for child in children(element):
        if tag(child) in tags:
            yield child
        elif tag(child) in ("sdt", "sdtContent", "customXml", "ins", "moveTo"):
            yield from _within(child, *tags)


class WordReader:
    def __init__(self, package: Package, main: str) -> None:
        self.package, self.main, self.found = package, main, Collector[Spot](package.name)
        self.body = find(package.xml(main), "body")
        self.first = find(self.body, ".//p")
        if self.body is None:
            raise package.damaged("it has no body")
        self._counts = Counter[str]()
        sheets = [package.xml(part) for part in package.related(main, "styles")]
        self._styles = {attribute(each, "styleId"): each for sheet in sheets for each in every(sheet, "style")}
        self._notes = {
            (kind, attribute(note, "id")): (part, note)
            for kind in ("footnote", "endnote")
            for part in package.related(main, f"{kind}s")
            for note in every(package.xml(part), kind)
        }
        self._flow(self.body, _Story(main))
        self.found.close(0)
        for kind in ("header", "footer") if self.first is not None else ():
            parts = {"".join(package.xml(part).itertext()): part for part in package.related(main, kind)}
            for part in parts.values():
                self._flow(package.xml(part), _Story(part, f"page {kind}", self.first))
        if any(len(package.xml(part)) for part in package.related(main, "comments")):
            self.found.omit("", "comments")

    def _numbered(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{kind} {self._counts[kind]}"

    def _flow(self, holder: Element, story: _Story) -> None:
        blocks, used = list(_within(holder, "p", "tbl", "altChunk")), ""
        for at, block in enumerate(blocks):
            self.found.spend(1)
            if tag(block) == "altChunk":
                self.found.omit(story.place or f"paragraph {self._counts['paragraph'] + 1}", "object")
                continue
            caption = ""
            if tag(block) == "tbl" or find(block, ".//chart") is not None:
                # A caption that the exhibit before has taken, from under it, is not this one's.
                before = lead if (lead := self.found.lead_in()) != used else ""
                after = self._caption(blocks[at + 1 : at + 2])
                introduces = at + 2 < len(blocks) and tag(blocks[at + 2]) == "tbl" and not used
                caption = (
                    before if before and (is_caption(before) or not after or introduces) else after * (not introduces)
                )
                used = after if caption == after else ""
            if tag(block) == "tbl":
                self._table(block, story, caption)
            else:
                self._paragraph(block, story, caption)

    def _caption(self, following: list[Element]) -> str:
        for each in (each for each in following if tag(each) == "p"):
            text = cleaned("".join(piece.text or "" for piece in each.iter("{*}t")))
            if is_caption(text) or ("caption" in self._style(each).names and not _is_on(find(each, "pPr"), "keepNext")):
                return text
        return ""

    def _style(self, paragraph: Element) -> _Style:
        chain, names = [find(paragraph, "pPr")], list[str]()
        name = attribute(find(chain[0], "pStyle"))
        while name in self._styles and len(names) < 12:
            style = self._styles[name]
            chain.append(find(style, "pPr"))
            names.append(attribute(find(style, "name")).lower())
            name = attribute(find(style, "basedOn"))
        levels = [whole(attribute(level)) + 1 for each in chain if (level := find(each, "outlineLvl")) is not None]
        levels += [int(match[1]) for each in names if (match := re.fullmatch(r"heading (\d)", each))]
        level = 0 if "title" in names else levels[0] if levels and levels[0] < 10 else None
        return _Style(tuple(names), level, any(find(each, "numPr") is not None for each in chain))

    def _paragraph(self, paragraph: Element, story: _Story, caption: str) -> None:
        place, style = story.place or f"paragraph {self._counts['paragraph'] + 1}", self._style(paragraph)
        if any(re.fullmatch(r"toc \d|table of figures", name) for name in style.names):
            self.found.omit("", "contents")
            return
        line = self._line(paragraph, place)
        text, spot = cleaned(line.text), self._spot(paragraph, line.pieces, story)
        if text and story.place:
            self.found.paragraph(line.text, place, spot, "aside")
        elif text:
            self._numbered("paragraph")
            captions = is_caption(text) or "caption" in style.names
            bold = line.bold and is_title(text) and not (captions or style.listed or is_figure(text))
            if "subtitle" in style.names:
                self.found.subtitle(line.text, place, spot)
            elif style.level is not None or bold:
                self.found.heading(line.text, _BOLD_LEVEL if style.level is None else style.level, place, spot)
            else:
                self.found.paragraph(line.text, place, spot, "item" if style.listed else "paragraph")
        near = place if text or story.place else f"after paragraph {self._counts['paragraph']}"
        for drawn in line.drawn:
            self._drawn(drawn, replace(story, place=near, host=spot.paragraph), caption)

    @staticmethod
    def _spot(paragraph: Element, pieces: list[tuple[Element, str]], story: _Story) -> Spot:
        if story.host is not None:
            return Spot(story.host)
        in_equation = any(piece is not None and "/math}" in piece.tag for piece, _ in pieces)
        return Spot(paragraph, () if in_equation else tuple(pieces))

    def _line(self, holder: Element, place: str, line: _Line | None = None) -> _Line:
        line = line or _Line()
        for child in children(holder):
            if (name := tag(child)) == "r":
                self._run(child, place, line)
            elif name in ("del", "moveFrom"):
                if any(map(str.isdigit, "".join(child.itertext()))):
                    self.found.omit(place, "deleted")
            elif not (name.endswith("Pr") or _is_page_number(attribute(child, "instr"))):
                self._line(child, place, line)
                if name in ("num", "den", "e", "sup", "sub"):
                    line.pieces.append((child, " "))  # the parts of an equation are not one number
        return line

    def _run(self, run: Element, place: str, line: _Line) -> None:
        properties = find(run, "rPr")
        if _is_on(properties, "vanish"):
            if any(map(str.isdigit, "".join(run.itertext()))):
                self.found.omit(place, "hidden")
            return
        for child in children(run):
            name = tag(child)
            if name == "instrText":
                line.in_page_number |= _is_page_number(child.text or "")
            elif name == "fldChar" and attribute(child, "fldCharType") == "end":
                line.in_page_number = False
            elif name in _DRAWN:
                line.drawn.append(child)
            elif name == "t" and not line.in_page_number:
                text = child.text or ""
                high = attribute(find(properties, "vertAlign")) == "superscript"
                line.pieces.append((child, raised(text) if high else text))
                line.bold &= _is_on(properties, "b") or not text.strip()
            elif name == "sym":
                line.pieces.append((child, _SYMBOLS.get(attribute(child, "char")[-2:].upper(), " ")))
            elif name in _CHARACTERS:
                line.pieces.append((child, _CHARACTERS[name]))

    def _drawn(self, element: Element, story: _Story, caption: str = "") -> None:
        name, spot = tag(element), Spot(story.host)
        if name.endswith("noteReference"):
            kind = name.removesuffix("Reference")
            if note := self._notes.pop((kind, attribute(element, "id")), None):
                self._flow(note[1], _Story(note[0], self._numbered(kind), story.host))
        elif name == "txbxContent":
            self._flow(element, replace(story, place=self._numbered("text box")))
        elif name == "chart":
            part = self.package.target(story.part, reference(element))
            drawings.add_chart(self.found, self.package, part, self._numbered("chart"), spot, caption)
        elif name == "relIds":
            drawings.add_diagram(self.found, self.package, story.part, element, self._numbered("diagram"), spot)
        elif name in ("object", "contentPart"):
            self.found.omit(story.place, "object")
        elif name in ("blip", "imagedata"):
            self.found.omit(story.place, "picture")
        elif name == "textpath":
            self.found.paragraph(attribute(element, "string"), story.place, spot, "aside")
        else:
            for child in children(element):
                self._drawn(child, story, caption)

    def _table(self, table: Element, story: _Story, caption: str) -> None:
        rows = [row for row in _within(table, "tr") if find(row, "trPr/del") is None]
        cells = [list(_within(row, "tc")) for row in rows]
        if all(len(own) <= 1 for own in cells):  # a frame around prose
            for cell in (cell for own in cells for cell in own):
                self._flow(cell, story)
            return
        place, grid = self._numbered("table"), list[list[Cell[Spot] | None]]()
        drawn, nested = list[tuple[Element, Element]](), list[Element]()
        if find(table, "tr/trPr/del") is not None:
            self.found.omit(place, "deleted")
        for row, own in zip(rows, cells, strict=True):
            placed: list[Cell[Spot] | None] = [None] * min(whole(attribute(find(row, "trPr/gridBefore"))), MAX_COLUMNS)
            for cell in own:
                pieces, paragraphs = list[tuple[Element, str]](), list(_within(cell, "p"))
                for paragraph in paragraphs:
                    line = self._line(paragraph, place)
                    pieces += [*line.pieces, (None, "\n")]
                    drawn += [(each, paragraph) for each in line.drawn]
                nested += _within(cell, "tbl")
                spot = self._spot(paragraphs[0] if paragraphs else self.first, pieces, story)
                made: Cell[Spot] | None = Cell("".join(text for _, text in pieces), spot)
                if made and not made.text:
                    if _continues(cell, "vMerge") and grid and len(placed) < len(grid[-1]):
                        made = grid[-1][len(placed)]
                    elif _continues(cell, "hMerge") and placed:
                        made = placed[-1]
                placed += [made] * min(max(whole(attribute(find(cell, "tcPr/gridSpan"))), 1), MAX_COLUMNS)
            self.found.spend(len(placed))
            grid.append(placed)
        marked = next((at for at, row in enumerate(rows) if not _is_on(find(row, "trPr"), "tblHeader")), 0)
        add_table(self.found, grid, place, caption or attribute(find(table, "tblPr/tblCaption")), marked)
        for element, paragraph in drawn:
            self._drawn(element, _Story(story.part, place, paragraph if story.host is None else story.host))
        for inner in nested:
            self._table(inner, story, "")


def _continues(cell: Element, merge: str) -> bool:
    return (flag := find(cell, f"tcPr/{merge}")) is not None and attribute(flag) != "restart"


def _is_page_number(instruction: str) -> bool:
    return bool(re.match(r"\s*(PAGE|NUMPAGES|SECTIONPAGES|PAGEREF)\b", instruction))
