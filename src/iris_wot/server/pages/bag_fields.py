"""A run's bag as the pages show it. Any web may use these field names, so no key or shape is taken for granted."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

from iris_wot.reports.content import Finding, Presentation
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataResult, DataSummary, Statement
from iris_wot.wot.design.member import dig

if TYPE_CHECKING:
    from iris_wot.reports.answer import Answer
    from iris_wot.reports.document.blocks import Table
    from iris_wot.reports.document.sheets import Sheet
    from iris_wot.reports.names import Names

M = TypeVar("M", bound=BaseModel)

#: A page shows this many rows. The report has them all.
MAX_ROWS = 200


@dataclass(frozen=True)
class Grid:
    head: tuple[str, ...]
    keys: int
    """How many of the columns name a row. The others are numbers."""
    rows: tuple[tuple[str, ...], ...]
    count: int
    total: tuple[str, ...] = ()


@dataclass(frozen=True)
class BagFields:
    bag: Mapping[str, Any]

    def text(self, path: str) -> str:
        return found if isinstance(found := dig(self.bag, path), str) else ""

    def items(self, path: str) -> list[Any]:
        return found if isinstance(found := dig(self.bag, path), list) else []

    def records(self, model: type[M], path: str) -> list[M]:
        return [record for item in self.items(path) if (record := fitted(model, item))]

    @property
    def findings(self) -> list[Finding]:
        return self.records(Finding, "compliance_result.findings")

    @property
    def figures(self) -> list[dict[str, Any]]:
        return [item for item in self.items("report_content.figures") if isinstance(item, dict) and "id" in item]

    @property
    def figure_labels(self) -> dict[str, Any]:
        return {str(figure["id"]): figure.get("label", "") for figure in self.figures}

    @property
    def statements(self) -> list[Statement]:
        return self.records(Statement, "data_summary.statements")

    def part(self, index: int) -> "BagFields":
        """One query of a pack or an explanation, as the bag of a report."""
        own = self.items("data_summary.parts")[index]
        return BagFields({"parsed_query": own["query"], "data_result": own["result"], "data_summary": own["summary"]})

    def names(self) -> "Names | None":
        """For a bag that holds one result of the warehouse."""
        from iris_wot.reports.cells import Cells
        from iris_wot.reports.names import Names

        summary = fitted(DataSummary, self.bag.get("data_summary"))
        if summary is None:
            return None
        return Names(Cells(summary), "fr" if self.text("parsed_query.language") == "fr" else "en")

    def answer(self) -> "Answer | None":
        from iris_wot.reports.answer import Answer

        query, result = fitted(Query, self.bag.get("parsed_query")), fitted(DataResult, self.bag.get("data_result"))
        summary = fitted(DataSummary, self.bag.get("data_summary"))
        return Answer(query, result, summary) if query and result and summary else None

    def table(self) -> Grid | None:
        from iris_wot.reports.document.tables import data_table

        if not (result := fitted(DataResult, self.bag.get("data_result"))):
            return None
        first = result.model_copy(update={"rows": result.rows[:MAX_ROWS]})
        if answer := self.answer():
            return _as_written(data_table(replace(answer, result=first)), len(result.rows))
        cells = ([row.get(name) for name in result.columns] for row in first.rows)
        rows = tuple(tuple("not available" if cell is None else str(cell) for cell in row) for row in cells)
        return Grid(result.columns, len(result.columns), rows, len(result.rows))

    def tables(self) -> list[tuple[str, Grid]]:
        """A report's cross-tabs and rows as it writes them, or those that another job offers to a spreadsheet."""
        from iris_wot.jobs.documents import document_of
        from iris_wot.jobs.registry import JOBS
        from iris_wot.reports.document.sheets import tables
        from iris_wot.reports.document.tables import cross_tabs

        if self.text("parsed_query.job") in JOBS and "report_content" in self.bag:
            document = document_of(self.bag, Presentation())
            own = tuple(replace(each, total=None) for each in document.sheets[: -1 if self.figures else None])
            found = tables(replace(document, sheets=own), written=True)
            return [(each.title, _of_sheet(each)) for each in found if each.rows]
        crossed = cross_tabs(answer, full=True) if (answer := self.answer()) else []
        grids = [(each.caption, _as_written(each, len(each.rows))) for each in crossed]
        return [*grids, ("", table)] if (table := self.table()) else []


def _as_written(table: "Table", count: int) -> Grid:
    from iris_wot.reports.document.values import text_of

    rows = tuple(tuple(text_of(entry.line) for entry in row.entries) for row in table.rows)
    total = [text_of(entry.line) for entry in table.total.entries] if table.total else []
    head = tuple(column.name for column in table.columns)
    return Grid(head, table.keys, rows, count, (*total[:1], *total[table.keys :]))


def _of_sheet(sheet: "Sheet") -> Grid:
    from iris_wot.reports.document.sheets import Written

    _, head, rows, _ = sheet
    numbers = [at for at in range(len(head)) if any(isinstance(row[at], Written) for row in rows)]
    shown = tuple(tuple(c.text if isinstance(c, Written) else str(c or "–") for c in row) for row in rows[:MAX_ROWS])
    return Grid(tuple(head), min(numbers, default=len(head)), shown, len(rows))


def fitted(model: type[M], value: Any) -> M | None:
    try:
        return model.model_validate(value)
    except ValidationError:
        return None
