"""One part of a document: a query with its answer, indexed for those who write about it."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from iris_wot.reports.cells import Cells
from iris_wot.reports.figures import value_of
from iris_wot.reports.names import Names
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataResult, DataSummary


@dataclass(frozen=True)
class Answer:
    query: Query
    result: DataResult
    summary: DataSummary
    part: int = 0
    """Its place among the document's parts."""

    @cached_property
    def cells(self) -> Cells:
        return Cells(self.summary, compared=len(self.query.periods) > 1)

    @cached_property
    def names(self) -> Names:
        return Names(self.cells, self.query.language)

    @property
    def catalog(self) -> Catalog:
        return self.summary.catalog

    def value(self, recipe: Recipe) -> Decimal | None:
        """None where the recipe has no meaningful value."""
        return value_of(recipe, self.cells)

    def gap(self, metric: str, of: Cell, against: Cell) -> Decimal | None:
        """None where the two cannot be compared."""
        return self.value(Recipe(kind="difference", metric=metric, of=of, against=against))
