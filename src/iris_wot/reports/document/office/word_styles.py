"""The styles of a Word export. Where the bank's template has one of the same name, that one is used as it is."""

from typing import Any

from iris_wot.reports.document.office.fitting import PAD_X, PAD_Y
from iris_wot.reports.document.office.markup import found, node, qualified
from iris_wot.reports.document.runs import INK, MUTED, NAVY, VIOLET

TABLE, TABLE_TEXT, DRAFT, ORIGIN = "IRIS Table", "IRIS Table Text", "IRIS Draft", "IRIS Origin"
TABLE_SIZE = 8.5
#: By the role of a paragraph.
NAMES = {
    "body": "Body Text",
    "caption": "caption",
    "bullet": "List Bullet",
    "number": "List Number",
    **{role: f"IRIS {role.title()}" for role in ("kicker", "note", "caution", "byline", "commentary", "code")},
}


def colour(given: str) -> Any:
    """The house's main colour gives way to the template's."""
    return node("w:color", val=given[1:], themeColor="accent1" if given == NAVY else None)


def shade(ground: str) -> Any:
    return node("w:shd", val="clear", color="auto", fill=ground[1:])


def border(side: str, given: str, eighths: int, space: int = 0) -> Any:
    return node(f"w:{side}", val="single", sz=eighths, space=space, color=given[1:])


def size(points: float) -> Any:
    return node("w:sz", val=round(points * 2))


class Styles:
    def __init__(self, styles: Any) -> None:
        self._styles = styles
        named = ((found(style, "w:name/@w:val"), style) for style in found(styles, "w:style"))
        self._ids = {names[0].lower(): style.get(qualified("w:styleId")) for names, style in named if names}
        self._normal = next(iter(found(styles, "w:style[@w:type='paragraph'][@w:default='1']/@w:styleId")), None)

    def id(self, name: str) -> str:
        if name.lower() not in self._ids:
            own = name.title().replace(" ", "")
            while own in self._ids.values():
                own += "1"
            self._ids[name.lower()] = own
            kind, parts = ("table", _table()) if name == TABLE else ("paragraph", _paragraph(name))
            based = kind == "paragraph" and self._normal and node("w:basedOn", val=self._normal)
            custom = 1 if name.startswith("IRIS") else None
            head = node("w:name", val=name), based, node("w:qFormat")
            self._styles.append(node("w:style", *head, *parts, type=kind, customStyle=custom, styleId=own))
        return str(self._ids[name.lower()])


def _paragraph(name: str) -> list[Any]:
    def style(before: int, after: int, *text: Any, lead: tuple[Any, ...] = (), tail: tuple[Any, ...] = ()) -> list[Any]:
        single = {"line": 240, "lineRule": "auto"} if name in (TABLE_TEXT, ORIGIN, DRAFT, "Title") else {}
        spacing = node("w:spacing", before=before * 20, after=after * 20, **single)
        return [node("w:pPr", *lead, spacing, *tail), node("w:rPr", *text)]

    keep, bold = node("w:keepNext"), node("w:b")
    serif = node("w:rFonts", asciiTheme="majorHAnsi", hAnsiTheme="majorHAnsi")
    tinted = node("w:pBdr", border("left", VIOLET, 18, 6)), shade("#f6f4fa")
    inset = (node("w:ind", left=160),)
    match name.split():
        case ["Title"]:
            return style(6, 12, serif, bold, size(21), lead=(keep,))
        case ["heading", level]:
            outline, points = node("w:outlineLvl", val=int(level) - 1), {"1": 13.5, "2": 11}.get(level, 10)
            return style(
                16 if level == "1" else 12, 6, serif, bold, colour(NAVY), size(points), lead=(keep,), tail=(outline,)
            )
        case ["caption"]:
            return style(10, 4, bold, size(9), lead=(keep,))
        case ["List", _]:
            return style(0, 5)
        case ["IRIS", "Kicker"]:
            return style(20, 0, bold, colour(MUTED), size(8.5), lead=(keep,))
        case ["IRIS", "Note"]:
            return style(3, 6, colour(MUTED), size(8))
        case ["IRIS", "Caution"]:
            sides = (border(side, "#fdf6e7", 4, 4) for side in ("top", "left", "bottom", "right"))
            return style(4, 4, colour(INK), size(9), lead=(node("w:pBdr", *sides), shade("#fdf6e7")))
        case ["IRIS", "Byline"]:
            return style(6, 2, colour(VIOLET), size(8), lead=(keep, *tinted), tail=inset)
        case ["IRIS", "Commentary"]:
            return style(0, 7, colour(INK), lead=tinted, tail=inset)
        case ["IRIS", "Code"]:
            return style(0, 0, node("w:rFonts", ascii="Courier New", hAnsi="Courier New"), size(8))
        case ["IRIS", "Table", "Text"]:
            return style(0, 0, size(TABLE_SIZE), tail=(node("w:ind", left=0, firstLine=0), node("w:jc", val="left")))
        case ["IRIS", "Draft"]:
            centred = (node("w:jc", val="center"),)
            return style(0, 6, bold, colour("#73520f"), size(9), lead=(shade("#fff3cd"),), tail=centred)
        case ["IRIS", "Origin"]:
            return style(0, 0, colour(MUTED), size(7.5))
    return style(0, 7)


def margins() -> Any:
    pads = {"top": PAD_Y, "left": PAD_X, "bottom": PAD_Y, "right": PAD_X}
    return node("w:tblCellMar", *(node(f"w:{side}", w=round(pad * 20), type="dxa") for side, pad in pads.items()))


def _table() -> list[Any]:
    rules = node("w:tblBorders", border("bottom", "#dde2e8", 4), border("insideH", "#dde2e8", 4))
    head = node("w:tcPr", node("w:tcBorders", border("bottom", INK, 8)))
    return [node("w:tblPr", rules, margins()), node("w:tblStylePr", head, type="firstRow")]
