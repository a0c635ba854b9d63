"""Rows of totals, which would count everything twice.

`Total` is also a company, and a row can equal two others by chance. So a row is judged by its arithmetic, by how
unlikely that is to be chance, and by whether it looks like the other rows.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow.compute as pc  # type: ignore[import-untyped]

from iris_wot.warehouse.drafting.interview import Interview
from iris_wot.warehouse.drafting.reconciling import Difference, Page, labelled
from iris_wot.warehouse.drafting.sums import Amounts, Match, chain, match
from iris_wot.warehouse.drafting.survey import Codes, Mask, Tally
from iris_wot.warehouse.files.blocks import mask_of

Verdict = Literal["total", "doubtful", "chance", "data"]

_TOTAL = r"((grand|sous|sub)[- ]?)?tota(l|ls|ux)( g[ée]n[ée]ral)?"
_LABEL = rf"(?i)^\W*{_TOTAL}\b|\b{_TOTAL}\W*$"
_EXACT = rf"(?i)^\W*{_TOTAL}\W*$"
#: These prove nothing, and make a sum less likely to be chance.
_HINT = (
    r"(?i)^\W*(all|overall|sum|whole|combined|consolidated|global|ensemble|tous|toutes|somme|cumul|consolid[ée])(\W|$)"
)
_MEAN = r"(?i)^\W*(average|avg|mean|moyenne)\W*$"
_MAX_LABELLING = 12


class Totals:
    def __init__(self, page: Page, interview: Interview) -> None:
        self.page, self.interview = page, interview
        self.told = interview.answer("totals", ("skip", "keep"))
        self.sums = interview.answer("sums", ("skip", "keep", "balances"))
        self.none: Mask = np.zeros(page.survey.rows, bool)
        self.worded = self.none if self.told == "keep" else self._worded()
        self.found = self.worded.copy()
        #: Those that the importer has seen to differ from their rows.
        self.excused = self.none.copy()

    def find(self, *, by_arithmetic: bool) -> None:
        """Takes them out of the page's data."""
        page = self.page
        if self.told == "keep":
            return
        self._drop_means()
        if by_arithmetic and page.main:
            for rows, hinted, tries in self._proposals():
                if (rows := rows & self._data).any() and (self._data & ~rows).sum() > 1:
                    self._consider(rows, hinted, tries)
            self._suspect_last()
        if self.found.any():
            self._reconcile()
            self.interview.assume(f"{page.rows(self.found)} left out as totals. To keep them, answer totals=keep.")
            page.data &= ~self.found

    @property
    def _data(self) -> Mask:
        return self.page.data & ~self.found

    @cached_property
    def _blanks(self) -> list[Mask]:
        return [column.holding([""]) for column in self.page.labels]

    def _worded(self) -> Mask:
        """Those whose label says so, and is the word alone, a group's name with it, or in a row with holes."""
        found = self.none.copy()
        for column in self.page.survey.columns:
            if not (said := column.saying(_LABEL)).any() or (rows := said[column.codes]).all():
                continue
            usual = self._usually_filled(~rows, but=column)
            fewest = np.full(len(said), len(usual))
            np.minimum.at(fewest, column.codes[rows], sum((blank[rows] for blank in usual), np.zeros(rows.sum(), int)))
            stems = pc.replace_substring_regex(column.values.filter(said), rf"(?i)[^\pL\pN]*\b{_TOTAL}\b[^\pL\pN]*", "")
            named = np.zeros(len(said), bool)
            named[said] = mask_of(pc.is_in(stems, column.values))
            found |= (said & (column.saying(_EXACT) | named | (fewest > len(usual) / 2)))[column.codes]
        return found & self.page.data

    def _usually_filled(self, rows: Mask, but: Tally | None = None) -> list[Mask]:
        """The blanks of each column of labels that these rows nearly all fill."""
        pairs = zip(self.page.labels, self._blanks, strict=True)
        return [blank for column, blank in pairs if column is not but and rows.any() and blank[rows].mean() < 0.1]

    def _drop_means(self) -> None:
        """An average under the table is no more a row of it than a total is."""
        page, rows = self.page, labelled(self.page, _MEAN)
        if rows.sum() == 1 and (data := self._data & ~rows).sum() > 1:
            for column in page.main:
                values = column.units[data & column.filled]
                if len(values) and abs(values.mean() - column.units[rows][0]) <= 1:
                    self.interview.assume(f"{page.rows(rows)} left out as the average of the others.")
                    page.data &= ~rows
                    return

    def _proposals(self) -> Iterator[tuple[Mask, bool, int]]:
        """Rows to try as totals, whether their labels hint at it, and among how many such sets they were picked."""
        page = self.page
        hints, said = labelled(page, _HINT), labelled(page, _LABEL) & ~self.worded
        hints |= said if said.sum() > 1 else self.none
        holes = [blank for blank in self._blanks if 0 < blank.mean() <= 0.75][:_MAX_LABELLING]
        for blank in holes:
            yield from ((rows, True, 1) for rows in ([blank | hints] if hints.any() else []) + [blank])
        if len(holes) > 1:
            yield np.logical_and.reduce(holes), True, 1
        yield hints, True, 1
        for end in (-1, 0):
            edge = self._edge(end)
            yield edge, bool((edge & hints).any() or any((edge & b).any() for b in self._usually_filled(~edge))), 1
        for column in page.main:
            rows, slack = np.flatnonzero(self._data & column.filled), 0 if column.exact else 10
            for order in (rows, rows[::-1]):
                if len(places := chain(column.units[order], slack)) > 1:
                    yield self._mask(order[places]), False, len(rows) // len(places)
        for label in page.labels[:_MAX_LABELLING]:
            for code in self._halves(label.codes):
                rows = label.codes == code
                yield rows, bool((rows & hints).any()), len(label.values)

    def _halves(self, codes: Codes) -> list[int]:
        """The labels whose rows hold as much as all the others do, which must have two labels or more."""
        data = self._data
        for column in self.page.main:
            sums = np.bincount(codes, column.units * data)
            if (whole := sums.sum()) and np.count_nonzero(sums) > 2:
                near = np.abs(2 * sums - whole) <= abs(whole) * 1e-12 + (0 if column.exact else np.sqrt(len(codes)))
                if near.any():
                    return [int(near.argmax())]
        return []

    def _mask(self, rows: Codes) -> Mask:
        mask = self.none.copy()
        mask[rows] = True
        return mask

    def _edge(self, end: int) -> Mask:
        rows = np.flatnonzero(self._data & np.logical_or.reduce([column.filled for column in self.page.main]))
        return self._mask(rows[[end]] if len(rows) else rows)

    def _match(self, rows: Mask, *, rounded: bool, without: Mask | None = None) -> tuple[Amounts, Match, Mask]:
        """The column in which most of them add up, its match, and which of its rows agree."""
        totals = self.found | rows
        data = self.page.data & ~totals & ~(self.none if without is None else without)
        groups = [label.codes for label in self.page.labels[:_MAX_LABELLING] if not label.is_distinct]
        tried = []
        for column in self.page.main:
            found = match(column, totals, data, groups, rounded=rounded)
            tried.append((column, found, agreeing := found.agrees(column)))
            if len(found.at) and agreeing.all() and column.units[found.at].any():
                return tried[-1]
        return max(tried, key=lambda each: (np.count_nonzero(each[0].units[each[1].at[each[2]]]), len(each[1].at) > 0))

    def _consider(self, rows: Mask, hinted: bool, tries: int) -> None:
        column, found, agreeing = self._match(rows, rounded=hinted)
        own = rows[found.at]
        if hinted and agreeing[own].any() and not (agreeing[own].all() and found.covers()):
            # A grand total above them all spoils the first subtotal.
            wider = rows | self._edge(0)
            if (again := self._match(wider, rounded=True))[2].all():
                rows, (column, found, agreeing), own = wider, again, wider[again[1].at]
        # Where most of a kind of row add up, the others are totals that differ. Where some do, they may be.
        good, count = int(agreeing[own].sum()), int(own.sum())
        most = good == count or (hinted and good >= max(2, 2 * count / 3))
        if not good or not (most or (hinted and 3 * good >= count)):
            return
        if (rows & ~column.filled & self.page.main[0].filled).any():
            return
        rows = self._mask(found.at[own])
        verdict = self._judge(column, found, own & agreeing, hinted, tries, most)
        sums = f"{self.page.rows(self._mask(found.at[own & agreeing]))} equal to the sum of other rows"
        sums += f" in {column.heading!r}" + f". {count - good:,} more look alike, and are not" * (good < count)
        ends = rows.sum() == 1 and bool(self.page.dates) and (rows & (self._edge(0) | self._edge(-1))).any()
        if verdict == "doubtful" and not self.sums:
            choices = {"skip": "A total: leave it out", "keep": "Data: keep it"}
            choices |= {"balances": "The first and the last rows are opening and closing balances"} if ends else {}
            self.interview.block("sums", f"{sums}. What is it?", choices)
        if verdict in ("doubtful", "chance") and self.sums == "balances" and ends:
            both = self._edge(0) | self._edge(-1)
            self.interview.assume(f"{self.page.rows(both)} left out as opening and closing balances, as you said.")
            self.page.agreed.append((column.heading, "balances"))
            self.page.data &= ~both
        elif verdict == "total" or (verdict != "data" and self.sums == "skip"):
            self.found |= rows
        elif verdict == "chance" and not self.sums:
            told = f"{sums}, which is taken as chance. If it is a total, answer sums=skip."
            if not any(told in each for each in self.interview.assumptions):
                self.interview.assume(told)

    def _judge(self, column: Amounts, found: Match, own: Mask, hinted: bool, tries: int, most: bool) -> Verdict:
        stated, _, counts = found.held(column)
        telling = own & (counts > 1) & (stated != 0)
        if not telling.any():
            return "data"
        if found.levels:  # they were held against their rows together, which is one piece of evidence
            telling &= np.cumsum(telling) == 1
        rows = self._mask(found.at[own])
        odds = 0.0  # the logarithm of the chance that data would add up so
        for other in self.page.amounts:
            stated, _, _ = found.held(other)
            given = telling & other.filled[found.at] & (stated != 0)
            if (good := given & found.agrees(other)).any():
                window = np.maximum(other.step, 2 * other.slack(stated, counts, rounded=found.rounded))
                odds += float(np.minimum(np.log10(tries * window[good] / np.abs(stated[good])), 0).sum())
            elif given.any() and other.is_money and (not hinted or self._are_described(rows)):
                return "data"
        summed = int(counts[telling].sum())
        if self._are_records(rows, found.data):
            return "doubtful" if odds < (-2 if hinted else -6) and (hinted or summed > 2) else "data"
        if not most:
            return "doubtful" if odds < -1.7 else "data"
        if hinted:
            sure = (found.covers() and not (found.levels and odds > -2)) or (odds < -4 and rows.sum() > 1)
            return "total" if sure else "doubtful" if odds < -2 else "data"
        if not found.covers():
            return "data"
        at_edge = rows.sum() == 1 and tries == 1
        dated = any(len(np.unique(each.codes[found.data])) > 1 for each in self.page.dates)
        if odds < -4 and summed > 2 and not dated and (at_edge or (rows.sum() > 1 and not found.levels)):
            return "total"
        if odds < -3 or (summed > 2 and (at_edge or (rows.sum() > 1 and odds < -1.5))):
            return "doubtful"
        return "chance" if at_edge else "data"

    def _are_described(self, rows: Mask) -> bool:
        """Whether they have most of their many labels, and none says total. A hole is then only a value not known."""
        filled = sum(not blank[rows].any() for blank in self._blanks)
        said = labelled(self.page, _HINT) | labelled(self.page, _LABEL)
        return filled >= max(3, len(self._blanks) / 2) and not (rows & said).any()

    def _are_records(self, rows: Mask, data: Mask) -> bool:
        """Whether the first has a number of its own, in the form of the other rows', as `L3` has after `L2`."""
        row, other = int(rows.argmax()), int(data.argmax())
        for column in self.page.labels:
            mine, theirs = (column.values[column.codes[at]].as_py() for at in (row, other))
            alike = re.search("[0-9]", mine) and re.sub("[0-9]+", "9", mine) == re.sub("[0-9]+", "9", theirs)
            if alike and column not in self.page.dates and column.is_distinct and column.counts[column.codes[row]] == 1:
                return True
        return False

    def _suspect_last(self) -> None:
        """A last row that looks like a total may be one of rows that are not all there."""
        page, last = self.page, self._edge(-1)
        data = self._data & ~last
        if data.sum() < 2 or self.sums == "keep" or self._are_records(last, data):
            return
        full = [blank for blank in self._blanks if not blank[data].any()]
        holes = sum(bool(blank[last].any()) for blank in full)
        column = next(each for each in page.main if each.filled[last].any())
        stated, summed = column.units[last][0], column.units[data].sum()
        largest = abs(stated) > np.abs(column.units[data]).max() and abs(stated) > abs(summed) / 2 and stated != summed
        hinted = (last & (labelled(page, _HINT) | labelled(page, _LABEL))).any() and len(page.labels) - holes == 1
        if (holes == len(full) > 1) or (largest and (hinted or holes > len(full) / 2)):
            if not self.sums:
                told = self._differs(int(last.argmax()), column, stated, summed)
                choices = {
                    "skip": "A total: leave it out, and go on",
                    "keep": "Data: keep it",
                }
                self.interview.block("sums", f"{told} It looks like a total. What is it?", choices)
            self.found, self.excused = self.found | last, self.excused | last

    def _differs(self, row: int, column: Amounts, stated: int, summed: int) -> str:
        own, rows = column.decimal(stated), column.decimal(summed)
        return (
            f"{self.page.line(row)} gives {own:,f} for {column.heading!r}, and its rows add up to {rows:,f}: "
            f"a difference of {rows - own:+,f}."
        )

    def _reconcile(self) -> None:
        page = self.page
        if page.survey.sampled or not self._data.any():
            return
        faults: list[tuple[int, Difference]] = []
        proved = self.none.copy()
        if page.main:
            lead, found, agreeing = self._match(self.none, rounded=True)
            proved[found.at[agreeing]] = True
            hidden = bool(
                (page.hidden & self._data).any() and self._match(self.none, rounded=True, without=page.hidden)[2].all()
            )
            against = "total" if self.found.sum() == 1 else "totals"
            for column in (lead, *(each for each in page.amounts if each is not lead)):
                stated, summed, _ = found.held(column)
                given = column.filled[found.at]
                if not (wrong := given & ~found.agrees(column)).any():
                    page.agreed += [(column.heading, against)] * bool(stated[given].any())
                elif self._must_add_up(column, stated[wrong], alone=column is lead):
                    for at in np.flatnonzero(wrong)[:1]:
                        told = self._differs(row := int(found.at[at]), column, stated[at], summed[at])
                        gap = column.decimal(summed[at] - stated[at])
                        faults.append((row, Difference(column.heading, against, told, gap, hidden)))
        self._ask_of_complete(self.worded & ~proved, faults)
        page.differences += [replace(fault, accepted=bool(self.excused[row])) for row, fault in faults]

    def _must_add_up(self, column: Amounts, stated: Codes, *, alone: bool) -> bool:
        """A figure that lies among its rows' may be their average, and a count may be of distinct things."""
        values = column.units[self._data & column.filled]
        among = len(values) and ((values.min() <= stated) & (stated <= values.max())).all()
        return bool(len(values)) and (column.is_money or (not among and (alone or column.decimals > 0)))

    def _ask_of_complete(self, unproved: Mask, faults: list[tuple[int, Difference]]) -> None:
        """A row that says `Total`, has every label and is no sum may be a customer of that name."""
        holes = np.logical_or.reduce([self.none, *self._usually_filled(self._data)])
        complete = unproved & ~holes & labelled(self.page, _EXACT)
        if any(fault.hidden for _, fault in faults) or (self.worded & ~unproved).sum() > unproved.sum():
            return
        if self.page.main:
            complete &= np.logical_or.reduce([column.filled for column in self.page.main])
        if complete.any() and not self.told:
            row = int(complete.argmax())
            told = next((fault.told for at, fault in faults if at == row), "")
            text = f"{self.page.line(row)} is labelled as a total, and IRIS cannot tell that it sums the others."
            choices = {"skip": "It is a total: leave it out", "keep": "It is data: keep it"}
            self.interview.block("totals", " ".join(filter(None, [text, told, "What is it?"])), choices)
        self.excused |= complete
