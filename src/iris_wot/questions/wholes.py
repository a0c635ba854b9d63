"""Questions that ask for a whole beside its part: "overall and for women". A filter would give the part alone."""

from iris_wot.questions.draft import Sheet
from iris_wot.questions.items import Item

_WHOLES = ("total", "together", "all", "across")
_ENTIRE = frozenset({"whole", "entire"})
_COURTESIES = frozenset({"thanks", "thank", "many thanks", "merci", "that is all"})


def check_wholes(sheet: Sheet) -> None:
    picks = sheet.find("pick")
    if len(picks) == 1 and (_beside_whole(sheet, picks[0][0]) or _with_and_without(sheet, picks[0][0])):
        said = sheet.context.quote(picks[0][1])
        sheet.context.refuse(
            f"This asks for a whole and for {said}, and a filter gives only one. Ask for each, or for the breakdown.",
            f"On demande ici un tout et {said}, or un filtre n'en donne qu'un. Demandez chacun, ou la ventilation.",
        )


def _beside_whole(sheet: Sheet, place: int) -> bool:
    pick, before, after = sheet.at(place), sheet.at(place - 1), sheet.at(place + 1)
    if pick.value.exclude:
        return False
    if after.kind == "and" and _is_whole(sheet, place + 2):
        return True
    if before.kind == "and" and sheet.at(place - 2).kind in ("total", "together"):
        return True
    if "dont" in pick.lead and not sheet.subjects:
        return True
    later = sheet.items[place + 1 :]
    if any(item.lead[-2:] == ("out", "of") and item.kind in ("all", "metric", "total") for item in later):
        return True
    # The same figure on both sides of "and", with the filter on one side only.
    links = [spot for spot, _ in sheet.find("and") if spot < place]
    if not links:
        return False
    left, right = ({i.value.name for i in part if i.kind == "metric"} for part in _sides(sheet, links[-1]))
    return bool(left) and left == right and len(sheet.draft.metrics) == 1 and _is_asked_again(sheet, links[-1])


def _sides(sheet: Sheet, link: int) -> tuple[list[Item], list[Item]]:
    return sheet.items[:link], sheet.items[link + 1 :]


def _is_asked_again(sheet: Sheet, link: int) -> bool:
    """As in "loans, and how many", and not in "loans granted and disbursed"."""
    left, right = ([item.text for item in part if item.kind == "metric"] for part in _sides(sheet, link))
    return bool(set(left) & set(right)) or any(text.startswith(("how ", "combien")) for text in right)


def _is_whole(sheet: Sheet, place: int) -> bool:
    item = sheet.at(place)
    # Words such as "nationwide" leave no item, so only the text shows that something followed the "and".
    said = sheet.context.text[sheet.at(place - 1).end : item.start].strip()
    silent = item.kind == "stop" and said[:1].isalpha() and _COURTESIES.isdisjoint(item.lead)
    return item.kind in _WHOLES or silent or (item.kind == "metric" and item.led(_ENTIRE))


def _with_and_without(sheet: Sheet, place: int) -> bool:
    link = sheet.at(place - 1)
    return sheet.at(place).value.exclude and link.kind in ("and", "or") and link.lead[-1:] in (("with",), ("avec",))
