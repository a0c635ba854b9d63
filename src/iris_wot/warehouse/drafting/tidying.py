"""From a file as people lay it out to a plain table: one header, and nothing under it but data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from iris_wot.errors import Invalid
from iris_wot.warehouse.catalog import Table, Text
from iris_wot.warehouse.drafting import layouts
from iris_wot.warehouse.drafting.balances import find_balances
from iris_wot.warehouse.drafting.interview import Interview, listed
from iris_wot.warehouse.drafting.outline import in_use, outline, title
from iris_wot.warehouse.drafting.reconciling import HIDDEN, Page, settle
from iris_wot.warehouse.drafting.survey import Mask, Survey, survey
from iris_wot.warehouse.drafting.totals import Totals
from iris_wot.warehouse.files.grids import Grid
from iris_wot.warehouse.files.headings import folded
from iris_wot.warehouse.files.sheets import Sheet

_MAX_LABELS = 50
#: Any other label that only a total has may well be an ordinary row's in another file.
_TELLING = r"(?i)\b(tota(l|ls|ux)|subtotals?|all|ensemble|balance|solde|average|avg|mean|moyenne)\b"


@dataclass(frozen=True)
class Tidied:
    survey: Survey
    grids: list[Grid]
    title: str
    table: dict[str, Any]
    """The keys of the catalog's `Table` with which a load reads the same rows."""
    columns: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By the heading in the survey, the keys of its `Column` with which a load reads the same cells."""
    reconciled: tuple[Text, ...] = ()
    """A sentence for each of the file's own totals that the rows were held against."""


def tidy(grids: Sequence[Grid], interview: Interview, progress: Callable[[float], Any]) -> Tidied:
    sheets = outline(grids, interview)
    first, heading = sheets[0], title(sheets[0])
    others = [set(map(folded, each.names)) for each in sheets[1:]]
    shared = [name for name in in_use(first) if all(folded(name) in names for names in others)]
    found = survey(sheets, shared, progress)
    if found.sampled:
        interview.assume(f"The draft rests on a sample of {found.rows:,} rows. All are loaded.")
    for line, row in (note for sheet in sheets for note in sheet.notes[:3]):
        interview.assume(f"Line {line} is a note under the table, and is left out: {listed([''.join(row)])}.")
    unused = layouts.unnamed(found, first, interview)
    found.columns = [column for column in found.columns if column.heading not in unused]
    pages = [_page(found, sheets, index, interview) for index in np.unique(found.sheets)]
    reconciled = settle(pages, interview)

    shape: dict[str, Any] = {}
    if not first.grid.served:
        if filled := layouts.written_once(pages, interview):
            shape["fill_down"] = filled
        if turned := layouts.across(pages[0], first, heading, interview):
            shape["across"], unused = turned[0], [*unused, *turned[1]]
    dropped = ~np.concatenate([page.data for page in pages])
    if dropped.all():
        raise Invalid(f"{found.origin} has nothing but totals. To keep them, answer totals=keep.")
    table: dict[str, Any] = {"header_rows": len(first.top)} if first.top[1:] else {}
    table |= _skipping(found, dropped, sheets) | shape

    def read_again() -> Survey:
        """As a load will, so that the two cannot differ."""
        laid = [replace(sheet, layout=Table.model_validate(table)) for sheet in sheets]
        made = [name for name in laid[0].headings if name not in first.names or name in shared]
        return survey(laid, [name for name in made if name not in unused], lambda done: None)

    found = read_again() if shape else found.only(~dropped)
    if not first.grid.served and (added := layouts.currency_column(found, interview)):
        table["currency_column"] = added
        found = read_again()
    if "skip_lines" in table:
        table["rows"] = found.rows
    return Tidied(found, [sheet.grid for sheet in sheets], heading, table, reconciled=reconciled)


def _page(found: Survey, sheets: Sequence[Sheet], index: int, interview: Interview) -> Page:
    own, grid = found.only(found.sheets == index), sheets[index].grid
    hidden = np.isin(own.lines, list(grid.hidden()))
    page = Page(own, f"Sheet {grid.sheet!r}" * (len(sheets) > 1), hidden, np.ones(own.rows, bool))
    told = interview.answer("hidden", ("keep", "skip"))
    if hidden.any() and (told == "skip" or interview.answer("difference") == HIDDEN):
        interview.assume(f"{page.rows(hidden)} hidden in the sheet, and left out as you said.")
        page.data &= ~hidden
    elif hidden.any():
        interview.assume(f"{page.rows(hidden)} hidden in the sheet, and read. To leave such rows out: hidden=skip.")
    if not grid.served and (ruled := _ruled(own)).any():
        interview.assume(f"{page.rows(ruled)} nothing but dashes, and left out.")
        page.data &= ~ruled
    totals = Totals(page, interview)
    if not grid.served:
        find_balances(page, totals.worded, interview)
    totals.find(by_arithmetic=not grid.served)
    return page


def _ruled(found: Survey) -> Mask:
    """The rows that only draw a line."""
    rows = np.full(found.rows, len(found.columns) > 1)
    for column in sorted(found.columns, key=lambda each: len(each.values)):
        if rows.any():
            rows &= column.having("^[-–—=_ ]*$")[column.codes]
    return rows


def _skipping(found: Survey, dropped: Mask, sheets: Sequence[Sheet]) -> dict[str, Any]:
    """By label where one picks out only such rows, since a label still holds in next month's file."""
    skip, left = {}, dropped.copy()
    served = sheets[0].grid.served
    for column in found.columns if dropped.any() else ():
        own = np.bincount(column.codes[dropped], minlength=len(column.values)) == column.counts
        needed = np.bincount(column.codes[left], minlength=len(own)) > 0
        if (labels := own & column.saying(_TELLING) & needed).any() and (served or labels.sum() <= _MAX_LABELS):
            skip[column.heading] = column.values.filter(labels).to_pylist()
            left &= ~labels[column.codes]
    table: dict[str, Any] = {"skip": skip} if skip else {}
    if served and left.any():
        raise Invalid(f"{found.origin} has totals that no label tells from its data. Leave them out in a view.")
    if left.any():
        lines = {each.grid.sheet: found.lines[left & (found.sheets == at)].tolist() for at, each in enumerate(sheets)}
        table["skip_lines"] = lines if sheets[1:] else lines.popitem()[1]
    return table
