"""A measure: a term that has been held to the catalog, and can be worked out in any frame."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse.catalog import Kind, Text, Unit
from iris_wot.warehouse.fetching.algebra.setting import Setting
from iris_wot.warehouse.fetching.cells import Table
from iris_wot.warehouse.fetching.frame import Frame
from iris_wot.warehouse.fetching.reading import Reader
from iris_wot.warehouse.terms import AGE, LINE, Term


@dataclass(frozen=True)
class Nature:
    """What a report must know of a measure. An operator starts from its operand's."""

    label: Text
    description: Text
    """Its convention, which the report prints."""
    kind: Kind
    unit: Unit
    facts: tuple[str, ...]
    cuts: tuple[str, ...]
    stock: bool
    worse: Literal["high", "low"] | None = None
    counts: Text | None = None
    arithmetic: Literal["quotient", "difference", "growth"] | None = None
    steps_combine: bool = True
    """Its value over several steps follows from theirs, as a flow's or a stock's does."""
    brief: Text | None = None
    reaches_back: Literal["to compare", "by months", "to the start"] | None = None
    """How it, or an operand, reads days before its own window."""

    @property
    def additive(self) -> bool:
        return self.kind in ("sum", "count")

    @property
    def things(self) -> Text:
        """What a share is of: `loans`, and not `number of loans`."""
        return self.counts or self.label


class Measure(ABC):
    term: Term
    nature: Nature
    beside: tuple["Measure", ...] = ()
    """The operands that a report shows with it."""
    row: str | None = None
    """SQL for what one record adds to it, if it is a plain sum or count."""

    @abstractmethod
    async def evaluate(self, frame: Frame, reader: Reader) -> Table: ...


Bind = Callable[[Term], Measure]


def one_figure(measure: Measure, setting: Setting) -> Measure:
    """For an operand that is read at other dates. A roll-forward's lines and a curve's ages belong to theirs."""
    if {LINE, AGE} & setting.axes.keys() & set(measure.nature.cuts):
        label = measure.nature.label
        setting.refuse(
            f"The {label.en} is a table, and has no change or average over time.",
            f"« {label.to('fr')} » est un tableau, sans variation ni moyenne dans le temps.",
        )
    return measure


class Stored(Measure):
    """One of the catalog's own metrics."""

    def __init__(self, name: str, setting: Setting) -> None:
        catalog = setting.catalog
        if name not in catalog.metrics:
            setting.unknown("metric", name, catalog.metrics)
        own = catalog.metrics[name]
        self.term = self.name = name
        self.row = quoted(name) if own.additive else None
        self.nature = Nature(
            label=own.label,
            description=own.description,
            kind=own.kind,
            unit=own.unit,
            facts=(own.fact,),
            cuts=setting.cuts(own.fact),
            stock=catalog.is_stock(name),
            worse=own.worse,
            counts=own.counts,
            arithmetic="quotient" if own.kind == "ratio" else None,
        )

    async def evaluate(self, frame: Frame, reader: Reader) -> Table:
        return (await reader.read(frame, self.name))[0]
