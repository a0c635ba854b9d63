"""What a report calls the metrics, groups and periods of one summary."""

import re

from iris_wot.reports.cells import Cells
from iris_wot.reports.dates import as_at, day_name, during, period_name
from iris_wot.reports.formats import NBSP, Formats
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.catalog import PERIOD, Language, Text
from iris_wot.warehouse.nouns import Noun, listed, noun

_PERIOD = Text(en="period", fr="période")
#: By the form of a step's label.
_GRAINS = {
    r"(FY)?\d{4}": Text(en="year", fr="année"),
    r"\w+-H\d": Text(en="half-year", fr="semestre"),
    r"\w+-Q\d": Text(en="quarter", fr="trimestre"),
    r"\d{4}-\d\d": Text(en="month", fr="mois"),
}


class Names:
    def __init__(self, cells: Cells, language: Language) -> None:
        self.cells, self.catalog = cells, cells.catalog
        self.language: Language = language
        self.formats = Formats(language, cells.catalog.currency)

    def metric(self, name: str) -> Noun:
        return noun(self.catalog.metrics[name].label.to(self.language), self.language)

    def unit(self, metric: str) -> str:
        return self.catalog.metrics[metric].unit

    def dimension(self, name: str) -> str:
        if name != PERIOD:
            return self.catalog.dimensions[name].label.to(self.language)
        fits = (word for form, word in _GRAINS.items() if all(re.fullmatch(form, label) for label in self.cells.steps))
        return next(fits, _PERIOD).to(self.language)

    def plural(self, name: str) -> str:
        if name == PERIOD:
            return self.dimension(name).removesuffix("s") + "s"
        plural = self.catalog.dimensions[name].plural
        if plural and (self.language == "en" or plural.fr):
            return plural.to(self.language)
        label = self.dimension(name)
        return f"valeurs de « {label} »" if self.language == "fr" else f"{label} groups"

    def by(self, dimensions: tuple[str, ...]) -> str:
        """` by region and year`, or nothing."""
        word = " par " if self.language == "fr" else " by "
        ordered = sorted(dimensions, key=lambda name: name == PERIOD)
        return word + listed([self.dimension(name) for name in ordered], self.language) if dimensions else ""

    def key(self, dimension: str, key: str, brief: bool = False) -> str:
        """A value of a dimension where a heading already says what it is."""
        if dimension == PERIOD:
            return period_name(self.cells.steps[key], self.language, brief) if key in self.cells.steps else key
        unit = self.catalog.dimensions[dimension].unit
        return f"{key} {unit.to(self.language)}" if unit and re.fullmatch(r"[\d.]+", key) else key

    def entity(self, dimension: str, key: str) -> str:
        """A value of a dimension in a sentence.

        A proper name stands alone in English, a code needs its dimension, and a common word is quoted. French always
        gives it a noun, so that the verb has a singular subject and the name needs no article that we cannot know.
        """
        label, name, french = self.dimension(dimension), self.key(dimension, key), self.language == "fr"
        if label.lower() in name.lower().split():
            return name
        if re.fullmatch(r"[a-zà-ÿ_ -]{3,}", key):
            return f"la catégorie «{NBSP}{name}{NBSP}»" if french else f"the “{name}” category"
        if french:
            return noun(label, "fr", "groupe").the + (f" «{NBSP}{name}{NBSP}»" if " " in label else f" {name}")
        return name if len(key) > 2 and key != key.lower() else f"{label} {name}"

    def who(self, cell: Cell) -> str:
        """The entity of a cell, without its period."""
        first, *others = self._axes(cell) or [""]
        who = first and self.entity(first, cell.keys[first])
        return who + "".join(f" ({self._qualifier(name, cell.keys[name])})" for name in others)

    def when(self, metric: str, cell: Cell) -> str:
        """`in 1997` for a flow, `at 31 December 1997` for a stock. A step goes by its name where it can."""
        if step := self.cells.steps.get(cell.keys.get(PERIOD, "")):
            closing = self.cells.partial(cell) and self.cells.summary.closings.get(step.label)
            if closing and self.catalog.is_stock(metric):
                return as_at(closing, self.language)
            return during(step, self.language)
        part = self.cells.slice(cell.prior)
        if self.catalog.is_stock(metric) and part.closing:
            return as_at(part.closing, self.language)
        return during(part.period, self.language)

    def date(self, metric: str, cell: Cell) -> str:
        """As `when`, for a heading."""
        if PERIOD in cell.keys:
            if self.catalog.is_stock(metric) and (closing := self.cells.summary.closings.get(cell.keys[PERIOD])):
                return day_name(closing, self.language)
            return self.key(PERIOD, cell.keys[PERIOD])
        part = self.cells.slice(cell.prior)
        if self.catalog.is_stock(metric) and part.closing:
            return day_name(part.closing, self.language)
        return period_name(part.period, self.language)

    def place(self, metric: str, cell: Cell) -> str:
        """`Prague (1997)`, for a label."""
        keys = [self.key(name, cell.keys[name]) for name in self._axes(cell)]
        whole = "ensemble" if self.language == "fr" else "overall"
        return f"{', '.join(keys) or whole} ({self.date(metric, cell)})"

    def _qualifier(self, dimension: str, key: str) -> str:
        name = self.key(dimension, key)
        return name if len(name) > 2 else f"{self.dimension(dimension)} {name}"

    def _axes(self, cell: Cell) -> list[str]:
        return [name for name in self.cells.summary.dimensions if name in cell.keys and name != PERIOD]
