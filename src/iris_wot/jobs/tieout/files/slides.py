"""Reading a PowerPoint file: on each slide the title, then its shapes from the top down, then the speaker's notes."""

from collections import Counter
from dataclasses import dataclass

from iris_wot.jobs.tieout.files import drawings
from iris_wot.jobs.tieout.files.collecting import Collector, cleaned, is_title
from iris_wot.jobs.tieout.files.package import Element, Package, attribute, children, every, find, reference, tag, whole
from iris_wot.jobs.tieout.files.paper import Block
from iris_wot.jobs.tieout.files.tables import Cell, add_table, is_figure

#: In EMU. Shapes whose tops are this near stand in one row, and a caption is at most this far above its exhibit.
_ROW, _GAP = 180_000, 460_000
_TITLES = ("title", "ctrTitle")


@dataclass(frozen=True)
class Spot:
    """A shape's box on its slide, in EMU."""

    slide: str
    left: int = 0
    top: int = 0
    width: int = 0
    height: int = 0

    def is_over(self, other: "Spot") -> bool:
        shared = min(self.left + self.width, other.left + other.width) - max(self.left, other.left)
        near = self.top < other.top and abs(other.top - self.top - self.height) <= _GAP
        return near and 2 * shared > min(self.width, other.width)


def _role(shape: Element) -> str:
    placeholder = find(shape, "*/nvPr/ph")
    return "" if placeholder is None else str(placeholder.get("type", "body"))


class SlideReader:
    def __init__(self, package: Package, main: str) -> None:
        self.package, self.main, self.found = package, main, Collector[Spot](package.name)
        self.slides = [package.target(main, reference(each)) for each in every(package.xml(main), "sldIdLst/sldId")]
        self._counts = Counter[str]()
        if len(set(self.slides)) < len(self.slides):
            raise package.damaged("it lists a slide twice")
        for number, part in enumerate(self.slides, 1):
            self._slide(part, number)

    def _slide(self, part: str, number: int) -> None:
        root, package = self.package.xml(part), self.package
        self._part, self._place = part, f"slide {number}" + " (hidden)" * (root.get("show") in ("0", "false"))
        layouts = package.related(part, "slideLayout")
        self._templates = [
            package.xml(each)
            for each in (*layouts, *(m for one in layouts for m in package.related(one, "slideMaster")))
        ]
        self._counts.clear()
        self.found.close(1)
        self.found.blocks.append(Block(kind="slide", place=self._place))
        self._shapes(find(root, "cSld/spTree"), None, opens=number == 1)
        for notes in package.related(part, "notesSlide"):
            for shape in every(package.xml(notes), ".//sp"):
                for text in drawings.texts_in(shape) if _role(shape) in ("body", "") else ():
                    self.found.paragraph(text, f"{self._place}, notes", Spot(part), "aside")
            if find(package.xml(notes), ".//graphicFrame") is not None:
                self.found.omit(f"{self._place}, notes", "object")
        if find(root, "cSld/bg//blip") is not None:
            self.found.omit(self._place, "picture")
        if package.related(part, "comments"):
            self.found.omit("", "comments")
        fixed = (shape for each in self._templates for shape in every(each, ".//sp") if not _role(shape))
        if any(map(str.isdigit, "".join(text for shape in fixed for text in drawings.texts_in(shape)))):
            self.found.omit("", "template")

    def _numbered(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{self._place}, {kind} {self._counts[kind]}"

    def _box(self, shape: Element) -> Spot:
        """A placeholder that was never moved has its place from the layout, or else from the master."""
        like = [shape]
        if (placeholder := find(shape, "*/nvPr/ph")) is not None:
            inherited = [
                each for template in self._templates for each in every(template, "cSld/spTree/sp") if _role(each)
            ]
            like += [each for each in inherited if find(each, "*/nvPr/ph").get("idx") == placeholder.get("idx")]
            like += [each for each in inherited if _role(each) == _role(shape)]
        for frame in (frame for each in like for frame in (*every(each, "xfrm"), *every(each, "*/xfrm"))):
            corner, size = find(frame, "off"), find(frame, "ext")
            sides = (attribute(corner, "x"), attribute(corner, "y"), attribute(size, "cx"), attribute(size, "cy"))
            return Spot(self._part, *map(whole, sides))
        return Spot(self._part)

    def _shapes(self, tree: Element, group: Spot | None, opens: bool = False) -> None:
        """A group's shapes have coordinates of their own, so their comments go on the group."""
        kinds = ("sp", "grpSp", "graphicFrame", "pic", "cxnSp", "contentPart")
        placed = [(self._box(each), each) for each in (() if tree is None else children(tree)) if tag(each) in kinds]
        self.found.spend(len(placed))
        placed.sort(key=lambda pair: (_role(pair[1]) not in _TITLES, pair[0].top // _ROW, pair[0].left))
        texts = [drawings.texts_in(shape) if tag(shape) == "sp" else [] for _, shape in placed]
        lines = [
            (box, own[0])
            for (box, _), own in zip(placed, texts, strict=True)
            if len(own) == 1 and is_title(cleaned(own[0]))
        ]
        tile = _tile([text for own in texts for text in own]) if group else []
        for (box, shape), own in zip(placed, texts, strict=True):
            spot, role = group or box, _role(shape)
            if tag(shape) == "grpSp":
                self._shapes(shape, spot)
            elif tag(shape) == "graphicFrame":
                self.found.spend(len(lines) // 10)
                above = [text for other, text in lines if other.is_over(box)]
                self._frame(find(shape, "graphic/graphicData"), spot, above[-1] if above else "")
            elif tag(shape) in ("pic", "contentPart") or find(shape, "spPr/blipFill") is not None:
                self.found.omit(self._place, "picture")
            if role in _TITLES:
                covers = role == "ctrTitle" or any(each.get("type") == "title" for each in self._templates)
                level = 0 if opens and covers else 1
                self.found.heading(" ".join(own).replace("\n", " "), level, f"{self._place}, title", spot)
            elif role == "subTitle" and opens and len(own) == 1:
                self.found.subtitle(own[0], self._numbered("text"), spot)
            elif own and role != "sldNum":
                self._text(own, spot, role, tile or _tile(own))

    def _text(self, paragraphs: list[str], spot: Spot, role: str, tile: list[str]) -> None:
        place = self._numbered("text")
        for number, text in enumerate(paragraphs, 1):
            where = place + f", paragraph {number}" * (len(paragraphs) > 1)
            if tile and is_figure(cleaned(text)):
                self.found.blocks.append(
                    Block(kind="paragraph", passage=self.found.add(text, where, spot, "cell", row=tile))
                )
            else:
                self.found.paragraph(text, where, spot, "item" if role == "body" and paragraphs[1:] else "paragraph")

    def _frame(self, data: Element, spot: Spot, caption: str) -> None:
        if (table := find(data, "tbl")) is not None:
            add_table(self.found, _grid(table, spot), self._numbered("table"), caption)
        elif (chart := find(data, "chart")) is not None:
            part = self.package.target(self._part, reference(chart))
            drawings.add_chart(self.found, self.package, part, self._numbered("chart"), spot, caption)
        elif (ids := find(data, "relIds")) is not None:
            drawings.add_diagram(self.found, self.package, self._part, ids, self._numbered("diagram"), spot)
        else:
            self.found.omit(self._place, "object")


def _tile(paragraphs: list[str]) -> list[str]:
    """The labels of a key figure: one number alone on its line, with a few words over or under it."""
    labels = [text for text in map(cleaned, paragraphs) if not is_figure(text)]
    return labels if len(labels) == len(paragraphs) - 1 <= 3 and all(map(is_title, labels)) else []


def _grid(table: Element, spot: Spot) -> list[list[Cell[Spot]]]:
    """Every place of the grid has an element. One that a merge covers is not shown, whatever it holds."""
    grid: list[list[Cell[Spot]]] = []
    for row in every(table, "tr"):
        placed: list[Cell[Spot]] = []
        for cell in every(row, "tc"):
            if cell.get("hMerge") in ("1", "true") and placed:
                placed.append(placed[-1])
            elif cell.get("vMerge") in ("1", "true") and grid and len(placed) < len(grid[-1]):
                placed.append(grid[-1][len(placed)])
            else:
                placed.append(Cell("\n".join(drawings.texts_in(cell)), spot))
        grid.append(placed)
    return grid
