"""How an answer's groups are named, and in which order they come."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import cache
from typing import Any

from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.cells import Place
from iris_wot.warehouse.fetching.plan import Plan
from iris_wot.warehouse.scope import shown_names

Position = Callable[[str], tuple[Any, ...] | None]


class _OrItself(dict[str, str]):
    """A source lists no small group of a shared upload, nor the blank of a record that only a write-off knows."""

    def __missing__(self, code: str) -> str:
        return code


class Names:
    def __init__(self, plan: Plan) -> None:
        catalog, axes, self.dimensions = plan.source.catalog, plan.binding.setting.axes, plan.query.dimensions
        self._times = {step.period.label: at for at, step in enumerate(plan.frame.steps)}
        self.keyed: dict[str, Mapping[str, str]] = {}
        """For a dimension with a key, each key's name, which others may share."""
        self._labels: dict[str, Callable[[str], str]] = {}
        self.positions: dict[str, Position] = {}
        """For each dimension that has an order of its own."""
        for name in plan.frame.breakdown:
            if name in axes:
                self._labels[name] = cache(axes[name].label)
                self.positions |= {} if axes[name].listing else {name: axes[name].position}
                continue
            dimension, values = catalog.dimensions[name], plan.source.values[name]
            if dimension.key_label:
                self.keyed[name] = _OrItself({value.key or "": value.name for value in values})
                self._labels[name] = _OrItself(shown_names(dimension, values)).__getitem__
            elif dimension.order:
                self.positions[name] = cache(dimension.position)

    def label(self, name: str, code: str) -> str:
        return self._labels[name](code) if name in self._labels else code

    def keys(self, place: Place) -> dict[str, str]:
        return {n: self.label(n, code) for n, code in zip(self.dimensions, place, strict=True) if code is not None}

    def by_size(self, place: Place, value: Decimal | None) -> tuple[Any, ...]:
        """Time first, then the largest, with what is not available last."""
        time = self._times.get(place[self.dimensions.index(PERIOD)] or "", 0) if self._times else 0
        return time, value is None, (value or Decimal(0)).copy_negate(), *self.keys(place).values()

    def by_dimension(self, place: Place, value: Callable[[Place], Decimal | None], names: Iterable[str]) -> list[Any]:
        """Time first, then each of these dimensions in its own order, or else by the size of its subtotals."""
        found: list[Any] = [self.by_size(place, None)[0]]
        for name in names:
            if name != PERIOD and (code := place[self.dimensions.index(name)]) is not None:
                alone = tuple(code if each == name else None for each in self.dimensions)
                found.append(
                    self.positions[name](code) if name in self.positions else self.by_size(alone, value(alone))
                )
        return found

    def ordered(self, places: Iterable[Place], value: Callable[[Place], Decimal | None]) -> list[Place]:
        if self.positions:
            return sorted(places, key=lambda place: self.by_dimension(place, value, self.dimensions))
        return sorted(places, key=lambda place: self.by_size(place, value(place)))
