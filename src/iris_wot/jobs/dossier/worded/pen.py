"""The pen: turns a phrase and its recipes into a sentence whose every number is cited."""

from decimal import Decimal
from string import Formatter

from iris_wot.jobs.dossier.worded.book import Book
from iris_wot.jobs.dossier.worded.phrases import NUMBER_WORDS, PHRASES
from iris_wot.reports.dates import during
from iris_wot.reports.figures import style
from iris_wot.reports.nouns import capital
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.query import Query


class Pen:
    def __init__(self, query: Query, book: Book) -> None:
        self.query, self.book = query, book
        self.cells, self.names, self.catalog = book.cells, book.names, book.cells.catalog

    def phrase(self, *keys: str, **slots: object) -> str:
        """Phrases run together. Figures get their ids in reading order, and the digits that tell them apart."""
        template = "".join(PHRASES[key].to(self.names.language) for key in keys)
        used = dict.fromkeys(name for _, name, _, _ in Formatter().parse(template) if name)
        figures = {name: self.book.add(recipe) for name in used if isinstance(recipe := slots.get(name), Recipe)}
        # The words around a change give its direction.
        numbers = [
            (abs(f.value) if f.kind in ("difference", "growth") else f.value, style(f)) for f in figures.values()
        ]
        written = zip(figures.items(), self.names.formats.apart(numbers), strict=True)
        return template.format_map(slots | {name: f"{text} [{figure.id}]" for (name, figure), text in written})

    def say(self, *keys: str, **slots: object) -> str:
        return capital(self.phrase(*keys, **slots)) + "."

    def heading(self, key: str, **slots: object) -> str:
        return capital(self.phrase(key, **slots))

    def when(self, metric: str, cell: Cell) -> str:
        return " " + self.names.when(metric, cell)

    def during(self, cell: Cell) -> str:
        """As `when`, by the period's name even for a stock."""
        period = self.cells.steps.get(cell.keys.get(PERIOD, ""), self.cells.slice(cell.prior).period)
        return " " + during(period, self.names.language)

    def spelled(self, count: int) -> str:
        return NUMBER_WORDS[self.names.language].get(count) or self.names.formats.count(count)

    def gap(self, metric: str, of: Cell, against: Cell) -> Decimal | None:
        """None where the two cannot be compared."""
        return self.book.value(difference(metric, of, against))


def value(metric: str, cell: Cell) -> Recipe:
    return Recipe(kind="value", metric=metric, of=cell)


def difference(metric: str, of: Cell, against: Cell) -> Recipe:
    return Recipe(kind="difference", metric=metric, of=of, against=against)
