"""An empty deck, and the two of its layouts that an export uses: the cover, and a title over content."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER as KIND

from iris_wot.reports.document.office import templates
from iris_wot.reports.document.office.markup import EMU, fill, found, node
from iris_wot.reports.document.office.paging import Box

TITLES, BODIES = (KIND.TITLE, KIND.CENTER_TITLE), (KIND.OBJECT, KIND.BODY, KIND.SUBTITLE)
FOOTERS = (KIND.FOOTER, KIND.SLIDE_NUMBER)
#: Along the top edge for the draft mark, and along the bottom for the origin.
STRIP = 16.0
_LEAST_WIDTH, _LEAST_HEIGHT = 360, 180


@dataclass(frozen=True)
class Deck:
    file: Any
    cover: Any
    content: Any
    area: Box
    """Where the content goes."""


def blank(template: Path | None) -> Deck:
    """Raises `Unavailable` if the template cannot be used."""
    if template is None:
        return _chosen(_house(), [])
    with templates.opened(template, "pptx") as content:
        file: Any = pptx.Presentation(content)
        samples = [slide.slide_layout.slide_master.part for slide in file.slides]
        for slide in found(file.element, "p:sldIdLst/p:sldId"):
            file.part.rels.pop(slide.rId)
        # Sections and custom shows name the slides that are gone.
        listed = "p:sldIdLst/* | p:custShowLst | p:extLst/p:ext[*[local-name()='sectionLst']]"
        for each in found(file.element, listed):
            each.getparent().remove(each)
        return _chosen(file, samples)


def placeholders(owner: Any, kinds: tuple[KIND, ...]) -> list[Any]:
    """Largest first."""
    own = [each for each in owner.placeholders if each.placeholder_format.type in kinds and each.width and each.height]
    return sorted(own, key=lambda each: -each.width * each.height)


def box_of(shape: Any) -> Box:
    return Box(*((length or 0) / EMU for length in (shape.left, shape.top, shape.width, shape.height)))


def type_size(layout: Any, shape: Any) -> float | None:
    """Of a placeholder's first level, if its layout or its master sets it."""
    kinds, style = (TITLES, "title") if shape.placeholder_format.type in TITLES else (BODIES, "body")
    index, path = shape.placeholder_format.idx, "a:lvl1pPr/a:defRPr/@sz"
    above = [each for each in layout.placeholders if each.placeholder_format.idx == index]
    above += placeholders(layout.slide_master, kinds)
    sizes = [size for each in above for size in found(each.element, f".//{path}")]
    sizes += found(layout.slide_master.element, f".//p:{style}Style/{path}")
    return int(sizes[0]) / 100 if sizes else None


def _chosen(file: Any, samples: list[Any]) -> Deck:
    """By the kind of each layout and not by its name, which is in its author's language.

    Where there are several masters, the template's own slides show which is for the cover and which for the rest.
    """
    titled = [each for master in file.slide_masters for each in master.slide_layouts if placeholders(each, TITLES)]
    areas = {id(each): area for each in titled if (area := _area(each, file))}
    if not areas:
        raise templates.Unusable("none of its layouts has a title with room for content under it")

    def merit(layout: Any) -> tuple[bool, ...]:
        kind, bodies = layout.element.get("type"), placeholders(layout, BODIES)
        usual = layout.slide_master.part in samples[1:2]
        return layout.name == "IRIS", usual, kind == "obj", kind != "title", len(bodies) == 1, kind == "titleOnly"

    content = max((each for each in titled if id(each) in areas), key=merit)
    covers = [each for each in titled if each.element.get("type") == "title" or placeholders(each, (KIND.SUBTITLE,))]
    cover = max(covers, key=lambda each: each.slide_master.part in samples[:1], default=content)
    return Deck(file, cover, content, areas[id(content)])


def _area(layout: Any, file: Any) -> Box | None:
    title, bodies = box_of(placeholders(layout, TITLES)[0]), placeholders(layout, BODIES)
    width, height = file.slide_width / EMU, file.slide_height / EMU
    top = title.top + title.height + 6
    box = box_of(bodies[0]) if bodies else Box(title.left, top, title.width, height * 0.9 - top)
    left, top = max(box.left, 0), max(box.top, STRIP)
    box = Box(left, top, min(box.left + box.width, width) - left, min(box.top + box.height, height - STRIP) - top)
    return box if box.width >= _LEAST_WIDTH and box.height >= _LEAST_HEIGHT else None


def _house() -> Any:
    file: Any = pptx.Presentation()
    file.slide_width, file.slide_height = 960 * EMU, 540 * EMU
    file.element.sldSz.attrib.pop("type", None)
    master, (cover, *others) = file.slide_master, file.slide_layouts
    templates.house_theme(master.part)
    for layout in others:
        if layout.element.get("type") not in ("obj", "titleOnly"):
            file.slide_layouts.remove(layout)
    places = {
        KIND.TITLE: Box(40, 24, 880, 58),
        KIND.BODY: Box(40, 90, 880, 420),
        KIND.DATE: Box(600, 520, 100, 16),
        KIND.FOOTER: Box(700, 520, 160, 16),
        KIND.SLIDE_NUMBER: Box(860, 520, 60, 16),
        KIND.CENTER_TITLE: Box(70, 120, 820, 160),
        KIND.SUBTITLE: Box(70, 300, 820, 150),
    }
    for shape in (*master.placeholders, *placeholders(cover, TITLES + BODIES)):
        shape.left, shape.top, shape.width, shape.height = (
            round(n * EMU) for n in places[shape.placeholder_format.type]
        )
    for level in (*found(master.element, ".//p:titleStyle/a:lvl1pPr"), *found(cover.element, ".//a:lvl1pPr")):
        level.set("algn", "l")
    for path, points in ((".//p:titleStyle//a:defRPr", 22), (".//p:bodyStyle//a:defRPr", 14), (".//p:sp//a:defRPr", 9)):
        for font in found(master.element, path):
            font.set("sz", str(points * 100))
    for font in found(master.element, ".//p:titleStyle//a:defRPr"):
        font.set("b", "1")
        font.replace(font[0], fill("accent1"))
    for colour in found(cover.element, ".//a:lvl1pPr//a:schemeClr"):
        colour[:] = []
    title = placeholders(cover, TITLES)[0].element
    found(title, ".//a:bodyPr")[0].set("anchor", "b")
    found(title, ".//a:lstStyle")[0].append(node("a:lvl1pPr", node("a:defRPr", sz=3400)))
    _rule(cover, Box(77, 288, 120, 3))
    return file


def _rule(layout: Any, box: Box) -> None:
    names = node("p:nvSpPr", node("p:cNvPr", id=99, name="Rule"), node("p:cNvSpPr"), node("p:nvPr", userDrawn=1))
    look = node("p:spPr", frame("a:xfrm", box), node("a:prstGeom", node("a:avLst"), prst="rect"), fill("accent1"))
    found(layout.element, ".//p:spTree/p:sp")[-1].addnext(node("p:sp", names, look))


def frame(tag: str, box: Box) -> Any:
    left, top, width, height = (round(length * EMU) for length in box)
    return node(tag, node("a:off", x=left, y=top), node("a:ext", cx=width, cy=height))
