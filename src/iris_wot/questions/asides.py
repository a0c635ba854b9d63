"""Words that add nothing to some questions, and would change others. Where they would, they stay unread."""

from collections.abc import Callable

from iris_wot.questions.draft import Sheet


def _timeless(sheet: Sheet) -> bool:
    draft = sheet.draft
    return not (draft.spans or draft.grain or draft.signs & {"trend", "change", "yearly", "earlier"})


#: By kind of item, when it is harmless.
_HARMLESS: dict[str, Callable[[Sheet], bool]] = {
    "then": lambda sheet: len(sheet.draft.spans) == 1,
    "vintage": lambda sheet: bool(sheet.draft.spans) and not any(sheet.stocks),
    "closing": lambda sheet: sheet.is_stock and len(sheet.draft.spans) == 1 and not sheet.draft.grain,
    "cumulative": _timeless,
}


def read_asides(sheet: Sheet) -> None:
    for kind, harmless in _HARMLESS.items():
        if harmless(sheet):
            sheet.take(kind)
