"""The figures of one document, numbered in one series over all its parts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from iris_wot.reports.answer import Answer
from iris_wot.reports.claims.wording.headings import selection
from iris_wot.reports.figures import Undefined, compute, tidy
from iris_wot.reports.recipes import Figure, FigureUnit, Recipe


@dataclass(frozen=True)
class Defined:
    """A figure that its job defines."""

    value: Decimal
    unit: FigureUnit
    label: str
    formula: str
    step: Decimal | None = None
    """The place of the last digit that a sentence gives, if not the usual one: 0.0001 for `3.42%`."""


class FigureSeries:
    """A recipe keeps the id that it was first given."""

    def __init__(self, parts: Sequence[Answer], define: Callable[[Recipe], Defined] | None = None) -> None:
        self._parts, self._define = parts, define
        self.by_id: dict[str, Figure] = {}
        self._worked: dict[str, Figure] = {}
        self._ids: dict[str, str] = {}

    def work_out(self, recipe: Recipe) -> Figure:
        """The figure, not yet entered, so that its id means nothing. Raises `Undefined` where it has no value."""
        if (key := _key(recipe)) not in self._worked:
            self._worked[key] = self._compute(recipe)
        return self._worked[key]

    def add(self, recipe: Recipe) -> Figure:
        if (key := _key(recipe)) not in self._ids:
            figure = self.work_out(recipe).model_copy(update={"id": f"F{len(self.by_id) + 1}"})
            self._ids[key], self.by_id[figure.id] = figure.id, figure
        return self.by_id[self._ids[key]]

    def carry_over(self, earlier: Iterable[Figure]) -> dict[str, str]:
        """Enters an earlier lap's figures, recomputed, and maps each old id to the new."""
        renamed = {}
        for figure in earlier:
            try:
                renamed[figure.id] = self.add(figure.recipe).id
            except Undefined:
                renamed[figure.id] = "withdrawn"
        return renamed

    def step(self, recipe: Recipe) -> Decimal | None:
        return self._define(recipe).step if recipe.aspect and self._define else None

    def _compute(self, recipe: Recipe) -> Figure:
        part = self._parts[recipe.part] if recipe.part < len(self._parts) else None
        if recipe.aspect:
            if self._define is None:
                raise Undefined(f"This document has no {recipe.aspect}.")
            own, period = self._define(recipe), part.summary.current.period.label if part else ""
            known = {"value": own.value, "unit": own.unit, "label": own.label, "formula": own.formula}
            return Figure.model_validate({**dict(recipe), **known, "id": "F1", "period": period})
        if part is None:
            raise Undefined(f"This document has no part {recipe.part}.")
        figure = compute(recipe, part.names)
        narrowing = selection(part) if len(self._parts) > 1 else ""
        return figure.model_copy(update={"part": recipe.part, "label": figure.label + narrowing})


def same(one: Recipe, other: Recipe) -> bool:
    return _key(one) == _key(other)


def _key(recipe: Recipe) -> str:
    return (recipe if recipe.aspect else tidy(recipe)).model_dump_json()
