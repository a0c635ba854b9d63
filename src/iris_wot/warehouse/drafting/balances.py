"""A statement's opening and closing balances, which stand among its movements and are none."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from iris_wot.warehouse.drafting.interview import Interview
from iris_wot.warehouse.drafting.reconciling import Difference, Page, labelled
from iris_wot.warehouse.drafting.survey import Mask

_STOCK = "(bal|balance|position|stock)"
_SOLDE = "(solde|encours)( cr[ée]diteur| d[ée]biteur)?"
_OPENING = (
    rf"(?i)^\W*((opening|beginning|starting|initial|previous) {_STOCK}\b|opening\W*$|(balance )?(brought forward|b/f)"
    rf"|balance forward|{_SOLDE} (initial|d.ouverture|pr[ée]c[ée]dent|de d[ée]part|(en |de )?d[ée]but)|ancien solde"
    r"|(report )?[àa].nouveau)"
)
_CLOSING = (
    rf"(?i)^\W*((closing|ending|final|new) {_STOCK}\b|closing\W*$|(balance )?(carried forward|c/f)"
    rf"|{_SOLDE} (final|de cl[ôo]ture|(en |de )?fin)|nouveau solde)"
)
#: `Solde au 31/01` opens a statement or closes it, as its place says.
_EITHER = rf"(?i)^\W*(balance|{_SOLDE})( (at|as at|as of|on|au) |\W*$)"
_CENT = 0.005

Series = tuple[str, NDArray[np.float64]]


def find_balances(page: Page, totals: Mask, interview: Interview) -> None:
    """Takes them out of the page's data. `totals` are rows that are labelled as such."""
    answer = interview.answer("balances", ("skip", "keep"))
    opening, closing, either = (labelled(page, pattern) for pattern in (_OPENING, _CLOSING, _EITHER))
    rows = np.flatnonzero(page.data & ~totals)
    if not (opening | closing).any() and len(rows) > 2 and np.flatnonzero(either).tolist() == rows[[0, -1]].tolist():
        opening[rows[0]] = closing[rows[-1]] = True
    both = opening | closing
    moves = page.data & ~totals & ~both
    if answer == "keep" or not both.any() or not moves.any() or not page.main:
        return
    series = list(_series(page, moves))
    told = f"{page.rows(both)} left out as opening or closing balances"
    if heading := _carried(series, opening, closing, moves):
        page.agreed.append((heading, "balances"))
        told += ", which the other rows lead from one to the other"
    elif opening.sum() == closing.sum() and (stated := _stated(series, both)):
        heading, values = stated
        start, moved, end = (Decimal(f"{values[mask].sum():.2f}") for mask in (opening, moves, closing))
        text = (
            f"{page.line(int(closing.argmax()))} gives a closing balance of {end:,} in {heading!r}. "
            f"The opening balance of {start:,} and the other rows make {start + moved:,}: "
            f"a difference of {start + moved - end:+,}."
        )
        page.differences.append(Difference(heading, "balances", text, start + moved - end))
    elif not answer and _stated(series, both):
        text = f"{page.rows(both)} labelled as a balance, and the other rows do not lead to it. What is it?"
        interview.block("balances", text, {"skip": "A balance: leave it out", "keep": "Data: keep it"})
    interview.assume(f"{told}. To keep them, answer balances=keep.")
    page.data &= ~both


def _series(page: Page, moves: Mask) -> Iterator[Series]:
    """Each way in which the file may give a signed amount."""
    columns = [(each.heading, np.nan_to_num(each.numbers)[each.codes]) for each in page.summable[:4]]
    yield from columns
    for (heading, credit), (_, debit) in permutations(columns, 2):
        if not (credit[moves] * debit[moves]).any():
            yield heading, credit - debit
    for label in page.labels:
        if len(label.values) <= 4 and len(sides := np.unique(label.codes[moves])) == 2:
            yield from ((h, np.where(label.codes == side, -values, values)) for h, values in columns for side in sides)


def _carried(series: list[Series], opening: Mask, closing: Mask, moves: Mask) -> str | None:
    """The column whose movements lead from the opening balances to the closing ones, which may be in another."""
    if not closing.any():
        return None
    if closing.sum() != opening.sum():  # one account, whose balance is given again on the way
        opening, closing = opening & (np.cumsum(opening) == 1), closing & (np.cumsum(closing) == closing.sum())
    changes = [values[closing].sum() - values[opening].sum() for _, values in series if values[opening | closing].any()]
    for heading, values in series:
        moved = values[moves].sum()
        if values[moves].any() and any(abs(change - moved) <= _CENT + abs(moved) * 1e-13 for change in changes):
            return heading
    return None


def _stated(series: list[Series], rows: Mask) -> Series | None:
    return next((each for each in series if each[1][rows].any()), None)
