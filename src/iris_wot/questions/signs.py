"""Signs that no one word gives: they come of where a word stands."""

from iris_wot.questions.draft import Sheet

#: "Where do we stand" asks for no place.
_STANDING = frozenset({"stand", "stands", "stood", "end up", "ends up", "ended up", "sommes nous"})
_HOW_MANY = ("how many", "how much", "combien")
_IS = (("is",), ("are",), ("was",), ("were",))


def finer_signs(sheet: Sheet) -> set[str]:
    signs = set()
    for place, item in enumerate(sheet.items):
        if item.text in _HOW_MANY and sheet.at(place - 1).kind == "and" and _picks_next(sheet, place):
            signs.add("apart")  # "how many in Virginia, and how many in Ohio"
        elif item.kind in ("where", "who") and sheet.at(place - 1).kind in ("nothing", "stop"):
            signs |= (
                set() if any(other.led(_STANDING) or other.kind == "closing" for other in sheet.items) else {"whom"}
            )
        elif item.kind == "now" and item.text in ("today", "aujourdhui"):
            signs.add("today")
        elif sheet.at(place - 1).kind in ("metric", "pick") and _moves(sheet, place):
            # "Was lending up in 1997"; "branches with lending up", which also selects by it.
            signs |= {"change", "which"} if _is_condition(sheet, place) else {"change"}
        elif item.kind == "metric" and item.text in ("sum", "somme"):
            signs.add("total")
    return signs


def _is_condition(sheet: Sheet, place: int) -> bool:
    return any(item.kind == "metric" and "with" in item.lead for item in sheet.items[:place])


def _moves(sheet: Sheet, place: int) -> bool:
    asks = any(item.lead[:1] in _IS for item in sheet.items[:place])
    item = sheet.at(place)
    up_or_down = item.lead[:1] in (("up",), ("down",)) and (asks or _is_condition(sheet, place))
    return up_or_down or (item.kind == "period" and item.lead[-1:] == ("fall in",))


def _picks_next(sheet: Sheet, place: int) -> bool:
    return sheet.at(place + 1 + (sheet.at(place + 1).kind == "by")).kind == "pick"
