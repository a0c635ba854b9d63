"""What a sheet's rows are held against, and what came of it: rows left out, figures that agree, and differences."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

import numpy as np

from iris_wot.warehouse.catalog import Text
from iris_wot.warehouse.drafting.cells import date_readings
from iris_wot.warehouse.drafting.interview import Interview
from iris_wot.warehouse.drafting.sums import Amounts
from iris_wot.warehouse.drafting.survey import Mask, Survey, Tally
from iris_wot.warehouse.drafting.words import says

#: The answer to `difference` that leaves out a workbook's hidden rows.
HIDDEN = "hidden"

_AGAINST = {
    "total": ("the file's own total", "le total que donne le fichier"),
    "totals": ("the file's own totals", "les totaux que donne le fichier"),
    "balances": ("the file's opening and closing balances", "les soldes d'ouverture et de clôture du fichier"),
}


@dataclass(frozen=True)
class Difference:
    heading: str
    against: str
    told: str
    amount: Decimal
    hidden: bool = False
    """The rows that show do add up."""
    accepted: bool = False
    """The importer was shown it with another question."""


@dataclass
class Page:
    """The rows of one sheet, while those that are no data are being found."""

    survey: Survey
    where: str
    """Its name in a message, among several."""
    hidden: Mask
    data: Mask
    agreed: list[tuple[str, str]] = field(default_factory=list)
    """Each heading, with a key of `_AGAINST`."""
    differences: list[Difference] = field(default_factory=list)

    @cached_property
    def labels(self) -> list[Tally]:
        """The columns that say what a row is."""
        return [each for each in self.survey.columns if each.judged() and (not each.is_numeric() or _is_code(each))]

    @cached_property
    def dates(self) -> list[Tally]:
        return [each for each in self.labels if each.share(date_readings) > 0.5 or says(each.heading, "year")]

    @cached_property
    def summable(self) -> list[Tally]:
        """The likeliest to be amounts come first."""
        numeric = (each for each in self.survey.columns if each.judged() and each not in self.labels)
        found = [each for each in numeric if not _is_ratio(each)]
        return sorted(found, key=lambda each: (not says(each.heading, "money"), -len(each.values)))

    @cached_property
    def main(self) -> list[Amounts]:
        """Those in which totals are looked for."""
        return list(map(Amounts, self.summable[:3]))

    @cached_property
    def amounts(self) -> list[Amounts]:
        return [*self.main, *map(Amounts, self.summable[3:])]

    def line(self, row: int) -> str:
        return f"{self.where}, line {self.survey.lines[row]}" if self.where else f"Line {self.survey.lines[row]}"

    def rows(self, mask: Mask) -> str:
        """The subject of a sentence about them, with its verb."""
        first, count = self.line(int(mask.argmax())), int(mask.sum())
        return f"{first} is" if count == 1 else f"{count:,} rows, the first at {first[0].lower()}{first[1:]}, are"


def _is_code(column: Tally) -> bool:
    coded = any(says(column.heading, cue) for cue in ("identifier", "year", "month", "category", "counter", "date"))
    counts = says(column.heading, "money") or says(column.heading, "count")
    # `Loans number`, under a header of two rows, counts loans.
    counts = counts or bool(re.search(r"(?i)(^|s )number$", column.heading))
    return coded and not counts and column.share(lambda value: re.fullmatch(r"[0-9]+([.,]0+)?", value)) > 0.5


def _is_ratio(column: Tally) -> bool:
    headed = says(column.heading, "percent") or says(column.heading, "average") or "%" in column.heading
    return headed or column.share(lambda value: "%" in value) > 0.5


def settle(pages: Sequence[Page], interview: Interview) -> tuple[Text, ...]:
    """A difference stops the import. The answer that goes on is its amount, so that it accepts no other."""
    answer, differences = interview.answer("difference"), [each for page in pages for each in page.differences]
    if differences:
        first = min(differences, key=lambda each: each.accepted)
        amount = f"{abs(first.amount).normalize():f}"
        more = f" {len(differences) - 1:,} more of its figures differ." * (len(differences) > 1)
        if answer != amount and not first.accepted:
            choices = {amount: "Go on with all the rows, and say so in each report"}
            choices |= {HIDDEN: "Leave out the hidden rows"} if first.hidden else {}
            cause = "The rows that are hidden in the sheet make it up." if first.hidden else "Rows may be missing."
            interview.block("difference", f"{first.told}{more} {cause} Correct the file, or choose.", choices)
        interview.assume(f"{first.told}{more} You chose to go on.")
    differing = dict.fromkeys((each.heading, each.against) for each in differences)
    agreed = [pair for page in pages for pair in page.agreed if pair[0] not in {heading for heading, _ in differing}]
    return (*_sentences(agreed, agree=True), *_sentences(list(differing), agree=False))


def _sentences(pairs: Sequence[tuple[str, str]], *, agree: bool) -> list[Text]:
    found = []
    for against, (english, french) in _AGAINST.items():
        if headings := list(dict.fromkeys(heading[:60] for heading, kind in pairs if kind == against)):
            shown = headings if len(headings) <= 4 else [*headings[:3], "…"]
            en, fr = (", ".join(h if h == "…" else form.format(h) for h in shown) for form in ("“{}”", "« {} »"))
            found.append(
                Text(
                    en=f"The rows of {en} {'agree' if agree else 'do not agree'} with {english}"
                    + ("." if agree else ", and the importer chose to go on."),
                    fr=f"Les lignes de {fr} {'concordent' if agree else 'ne concordent pas'} avec {french}"
                    + ("." if agree else ", et l'écart a été accepté à l'import."),
                )
            )
    return found


def labelled(page: Page, pattern: str) -> Mask:
    """The rows of data with a label that an RE2 pattern is found in."""
    found = np.zeros(page.survey.rows, bool)
    for column in page.labels:
        if (said := column.saying(pattern)).any():
            found |= said[column.codes]
    return found & page.data
