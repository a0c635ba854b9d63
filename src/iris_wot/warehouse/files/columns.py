"""The commonest spellings of numbers and dates, read a column at once. `numbers` and `dates` read the rest."""

import pyarrow  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]

from iris_wot.warehouse.files import dates
from iris_wot.warehouse.files.blocks import Cells, are_filled, texts
from iris_wot.warehouse.files.currencies import SIGNS, USUAL_CODES, code_of
from iris_wot.warehouse.layout import SCALE

_WHOLE = "[1-9][0-9]{0,17}|0"
_GAPS = {".": ",", ",": ". \xa0\u202f"}
_AFTER = f"( ?€| ({USUAL_CODES}))?"


def _usual(mark: str) -> str:
    grouped = "|".join(f"[1-9][0-9]{{0,2}}([{gap}][0-9]{{3}}){{1,5}}" for gap in _GAPS[mark])
    return rf"^-?[$€£]?(({_WHOLE}|{grouped})[{mark}][0-9]{{1,{SCALE}}}|{_WHOLE}){_AFTER}$"


_USUAL = {None: rf"^-?[$€£]?({_WHOLE}){_AFTER}$", ".": _usual("."), ",": _usual(",")}


def usual_numbers(cells: Cells, mark: str | None) -> Cells:
    """What `numbers.readings` gives under this decimal mark, or under both. It is null for another spelling."""
    found = pc.if_else(pc.match_substring_regex(cells, _USUAL[mark]), cells, None)
    held = bytes(found.buffers()[2] or b"")
    if b" " in held:
        found = pc.ascii_rtrim(found, USUAL_CODES)
    for spare in dict.fromkeys(f"{_GAPS.get(mark or '', '')} $€£"):
        if spare.encode() in held:
            found = pc.replace_substring(found, spare, "")
    if mark == ",":
        found = pc.replace_substring(found, ",", ".")
    if mark:
        found = pc.if_else(pc.match_substring(found, "."), pc.ascii_rtrim(pc.ascii_rtrim(found, "0"), "."), found)
    return pc.if_else(pc.equal(found, "-0"), pyarrow.scalar("0", found.type), found)


def first_filled(cells: Cells) -> str:
    return str(cells[int(are_filled(cells).argmax())].as_py()) if len(cells) else ""


def without_times(cells: Cells) -> Cells:
    """Where each time starts at one place, only the distinct times need reading."""
    if b":" not in bytes(cells.buffers()[2] or b""):
        return cells
    cut = len(dates.without_time(first := first_filled(cells)))
    if cut < len(first):
        ends = pc.unique(pc.utf8_slice_codeunits(cells, cut))
        if pc.all(pc.match_substring_regex(ends, f"(?i)^$|^{dates.TIME.pattern}")).as_py():
            return pc.utf8_slice_codeunits(cells, 0, cut)
    return pc.replace_substring_regex(cells, f"(?i){dates.TIME.pattern}", "")


def currencies_of(cells: Cells) -> Cells:
    """The code of the currency that stands beside each number, or an empty text."""
    found = pc.extract_regex(cells, f"(?P<sign>{SIGNS}|[A-Z]{{3}})")
    signs = pc.dictionary_encode(pc.struct_field(found, "sign").fill_null(""))
    return texts([code_of(sign) or "" for sign in signs.dictionary.to_pylist()]).take(signs.indices)
