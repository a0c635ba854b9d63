"""The standard figures, which an author is handed before asking for any. They do not grow with the rows."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from iris_wot.reports import shapes
from iris_wot.reports.cells import TOTAL, Cells, before
from iris_wot.reports.figures import Undefined
from iris_wot.reports.material import Material
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.warehouse.catalog import PERIOD

#: For each part, and for all the parts of a document together.
MAX_FIGURES, MAX_IN_ALL = 160, 320
#: How many groups at the top of a breakdown get figures of their own.
LEADERS = 5


def enter_standard_figures(material: Material) -> None:
    """After the draft's, so that the rules and a model share the same ids."""
    series = material.figures
    for part in material.parts:
        limit = MAX_FIGURES if len(material.parts) == 1 else len(series.by_id) + MAX_IN_ALL // len(material.parts)
        for recipe in standard_recipes(part.cells):
            if len(series.by_id) >= limit:
                break
            with suppress(Undefined):
                series.add(recipe.model_copy(update={"part": part.part}))


def standard_recipes(cells: Cells) -> list[Recipe]:
    """The likeliest first. Each metric takes a turn at each depth, so that a limit starves none of them."""
    wanted = [pair for metric in cells.summary.metrics for pair in _recipes(metric, cells)]
    return [recipe for _, recipe in sorted(wanted, key=lambda pair: pair[0])]


def _recipes(metric: str, cells: Cells) -> Iterator[tuple[int, Recipe]]:
    """Each with its depth: the lower, the more likely that an author needs it."""
    yield from ((0, recipe) for recipe in _about(metric, TOTAL, before(TOTAL), cells))
    for dimension in cells.summary.dimensions:
        yield 1, Recipe(kind="count", metric=metric, dimension=dimension)
        if dimension == PERIOD:
            steps = [Cell(keys={PERIOD: label}) for label in cells.steps]
            for depth, (cell, base) in enumerate(reversed(list(zip(steps, [None, *steps], strict=False))[-13:]), 1):
                yield from ((depth, recipe) for recipe in _about(metric, cell, base, cells))
            continue
        yield from ((2, Recipe(kind="top_share", metric=metric, dimension=dimension, count=n)) for n in (3, 5, 10))
        order = [cell for cell, _ in cells.ranked(cells.shown([dimension]) or cells.level([dimension]), metric)]
        for depth, cell in [*enumerate(order[:LEADERS], 1), *enumerate(order[:-3:-1], 2)]:
            yield from ((depth, recipe) for recipe in _about(metric, cell, before(cell), cells))


def _about(metric: str, cell: Cell, base: Cell | None, cells: Cells) -> Iterator[Recipe]:
    measured = cells.catalog.metrics[metric]
    if not cells.tells(metric, cell):
        return
    yield Recipe(kind="value", metric=metric, of=cell)
    if cell.keys and measured.additive:
        yield Recipe(kind="share", metric=metric, of=cell)
    elif cell.keys and measured.kind == "ratio" and PERIOD not in cell.keys:
        yield Recipe(kind="difference", metric=metric, of=cell, against=TOTAL)
    if base:
        yield Recipe(kind="value", metric=metric, of=base)
        kind: Literal["growth", "difference"] = "growth" if shapes.grows(cells.catalog, metric) else "difference"
        yield Recipe(kind=kind, metric=metric, of=cell, against=base)
