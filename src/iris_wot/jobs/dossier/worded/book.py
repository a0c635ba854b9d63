"""The figures of one part of a dossier."""

from contextlib import suppress
from decimal import Decimal

from iris_wot.reports.cells import Cells
from iris_wot.reports.figures import Undefined, compute, tidy, value_of
from iris_wot.reports.names import Names
from iris_wot.reports.recipes import Figure, Recipe
from iris_wot.reports.standard import standard_recipes
from iris_wot.warehouse.catalog import Language
from iris_wot.warehouse.result import DataSummary


class Book:
    """The figures of one report. A recipe keeps the id that it was first given."""

    def __init__(self, summary: DataSummary, language: Language) -> None:
        self.cells = Cells(summary)
        self.names = Names(self.cells, language)
        self.figures: dict[str, Figure] = {}
        self._ids: dict[str, str] = {}

    def add(self, recipe: Recipe) -> Figure:
        recipe = tidy(recipe)
        key = recipe.model_dump_json()
        if key not in self._ids:
            figure = compute(recipe, self.names, self._next_id())
            self._ids[key], self.figures[figure.id] = figure.id, figure
        return self.figures[self._ids[key]]

    def value(self, recipe: Recipe) -> Decimal | None:
        """What a recipe would come to, without entering it."""
        return value_of(recipe, self.cells)

    def _next_id(self) -> str:
        return f"F{len(self.figures) + 1}"


def fill(book: Book, limit: int) -> None:
    for recipe in standard_recipes(book.cells):
        if len(book.figures) >= limit:
            break
        with suppress(Undefined):
            book.add(recipe)
