"""What stands behind one number of a report: its formula, its source rows and the statements that read them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from typing import Any

from iris_wot.errors import NotFound
from iris_wot.reports.cells import TOTAL
from iris_wot.reports.figures import compute
from iris_wot.reports.names import Names
from iris_wot.reports.recipes import Cell, Figure, Recipe
from iris_wot.server.pages.bag_fields import MAX_ROWS, BagFields, Grid, fitted
from iris_wot.tracing.spans import SpanRow, as_text
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.layout import fact_table
from iris_wot.warehouse.nouns import capital
from iris_wot.warehouse.result import Group, Statement

#: By a metric's arithmetic, the two numbers that each of its values is made of.
_SIDES: dict[str | None, tuple[str, ...]] = {
    "quotient": ("numerator", "denominator"),
    "difference": ("first term", "less"),
    "growth": ("now", "then"),
    None: (),
}


@dataclass(frozen=True)
class Proof:
    id: str
    label: str
    value: str
    formula: str
    definition: str = ""
    rows: Grid | None = None
    statements: Sequence[Statement] = ()
    facts: Mapping[str, Any] = field(default_factory=dict)
    """Whatever else a figure of another kind says of itself."""


def of_figure(fields: BagFields, figure_id: str) -> Proof:
    given = next((figure for figure in fields.figures if figure["id"] == figure_id), None)
    if given is None:
        raise NotFound("This report has no such figure.")
    if (figure := fitted(Figure, given)) and (names := fields.names()):
        return of_computed(figure, figure_id, names)
    told = {key: str(given.get(key) or "") for key in ("label", "formula")}
    facts = {key: value for key, value in given.items() if key not in ("id", "value", *told) and value}
    value = str(given.get("value", ""))
    return Proof(figure_id, told["label"], value, told["formula"], statements=fields.statements, facts=facts)


def of_cell(fields: BagFields, metric: str, place: str) -> Proof:
    """`place` is a row of the data table, `total`, `key` for the tile at the report's head, or a cell's address."""
    if not (names := fields.names()):
        raise NotFound("In this kind of report, only a number with a reference such as [F1] has its evidence here.")
    cells, summary = names.cells, names.cells.summary
    if metric not in summary.metrics:
        raise NotFound("This cell holds no figure.")
    cell = (cells.whole_steps(metric) or [TOTAL])[-1] if place == "key" else TOTAL
    if place.startswith("c"):
        if (found := cells.at(place)) is None:
            raise NotFound("This report has no such cell.")
        cell = found
    if place.isdecimal() and summary.dimensions:
        if int(place) >= len(summary.shown):
            raise NotFound("This report has no such row.")
        cell = Cell(keys=summary.current.groups[summary.shown[int(place)]].keys)
    if cells.value(metric, cell) is None:
        raise NotFound("The warehouse has no value here, and missing is not zero.")
    return of_computed(compute(Recipe(kind="value", metric=metric, of=cell), names), "", names)


def written(value: Any, unit: Any, names: Names | None) -> str:
    """A figure's value as the report's list of figures has it, where its kind allows."""
    try:
        return names.formats.exact(Decimal(value), str(unit)) if names else str(value)
    except (InvalidOperation, TypeError, ValueError):
        return str(value)


def spans_of(proof: Proof, spans: Sequence[SpanRow]) -> list[SpanRow]:
    """The latest run of each of its statements, or else the visit that worked it out."""
    ran = {(row["attributes"].get("db.query.text"), row["attributes"].get("iris.input")): row for row in spans}
    own = [row for each in proof.statements if (row := ran.get((each.sql, as_text(each.parameters))))]
    for agent in ("underwrite", "generate"):
        own = own or [row for row in spans if row["name"] == f"invoke_agent {agent}"][-1:]
    return own


def of_computed(figure: Figure, shown_id: str, names: Names) -> Proof:
    summary, metric = names.cells.summary, names.catalog.metrics[figure.metric]
    tables = {fact_table(summary.version, fact) for fact in names.catalog.facts_of(figure.metric)}
    statements = [each for each in summary.statements if tables & {word.strip("()") for word in each.sql.split()}]
    # Where there is a prior window, a table is read twice: for this window, then for that one.
    sides = {int(cell.prior) for cell in (figure.of, figure.against) if cell}
    reads = (
        tuple(sorted(sides)) if summary.prior and len(statements) == 2 and not (summary.steps or metric.derived) else ()
    )
    return Proof(
        shown_id,
        figure.label,
        written(figure.value, figure.unit, names),
        figure.formula,
        metric.description.to(names.language),
        _source_rows(figure, names),
        [statements[order] for order in reads] or statements,
    )


def _source_rows(figure: Figure, names: Names) -> Grid:
    """The figure's own groups first, then all the others if it depends on them."""
    cells, metric = names.cells, figure.metric
    dimensions, own = cells.summary.dimensions, names.catalog.metrics[metric]
    sides = _SIDES[own.derived.arithmetic if own.derived else "quotient" if own.kind == "ratio" else None]
    found: dict[int, tuple[bool, Group]] = {}
    for cell in filter(
        None, (figure.of, figure.against, Cell(prior=figure.of.prior) if figure.kind == "rank" else None)
    ):
        part = cells.slice(cell.prior)
        groups = [part.groups[place] for place in sorted(cells.places(cell))] if cell.keys else part.groups
        # A total or a subtotal comes from the warehouse, and is not always the sum of its groups.
        found |= {id(group): (cell.prior, group) for group in (cells.group(cell), *groups) if group}
    named = [name for name in dimensions if name != PERIOD]

    def row(prior: bool, group: Group) -> tuple[str, ...]:
        keys = [names.key(name, group.keys[name]) if name in group.keys else "All" for name in named]
        parts = (group.parts | group.operands).get(metric, (None, None)) if sides else ()
        numbers = [names.formats.full(n, "number", 6 if n and abs(n) < 1 else None) for n in parts]
        value = group.values.get(metric)
        text = names.formats.full(value, "number") if value is None else written(value, names.unit(metric), names)
        return *keys, names.date(metric, Cell(keys=group.keys, prior=prior)), text, *numbers

    head = (*map(names.dimension, named), "date", names.metric(metric).bare, *sides)
    rows = tuple(row(*each) for each in list(found.values())[:MAX_ROWS])
    return Grid(tuple(map(capital, head)), len(named) + 1, rows, len(found))
