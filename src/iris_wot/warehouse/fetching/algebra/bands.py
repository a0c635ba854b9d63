"""Bands of a numeric column. Each includes its lower edge."""

from decimal import Decimal
from functools import cached_property
from typing import Any

from iris_wot.warehouse.catalog import BLANK, Dimension, Text
from iris_wot.warehouse.fetching.algebra.setting import Axis, Setting, french, or_blank
from iris_wot.warehouse.fetching.cells import EXACT
from iris_wot.warehouse.layout import SCALE
from iris_wot.warehouse.terms import Bands


class Banding(Axis):
    """A band's code is its number: how many edges, or how many widths, lie at or below it."""

    def __init__(self, bands: Bands, setting: Setting) -> None:
        column, values = setting.column(bands.of)
        self._setting, self._unit, self._width = setting, column.unit, bands.width
        self.edges = () if bands.width else bands.edges or column.bands or _round_edges(bands.of, setting)
        if bands.width or self.edges != column.bands:
            setting.could_single_out(values, "Setting bands of your own", "Fixer vos propres tranches")
        self.sql = {fact: or_blank(f"toString({self._number(value)})") for fact, value in values.items()}
        picked, name, of = (
            not (bands.width or bands.edges or column.bands),
            column.label.en,
            french(column.label).of_the,
        )
        self.dimension = Dimension(
            label=Text(en=f"{name} band", fr=f"tranche {of}"),
            plural=Text(en=f"{name} bands", fr=f"tranches {of}"),
            description=Text(
                en="A band includes its lower edge." + " None was named, so IRIS picked round edges." * picked,
                fr="Une tranche comprend sa borne basse." + " Faute de bornes, IRIS en a choisi de rondes." * picked,
            ),
        )

    def label(self, code: str) -> str:
        if code == BLANK:
            return code
        number = int(code)
        if self._width:
            ends: list[Decimal | None] = [EXACT.multiply(self._width, number + more) for more in (0, 1)]
        else:
            ends = [None, *self.edges, None][number : number + 2]
        return self.named(*ends)

    def named(self, *ends: Decimal | None) -> str:
        """The label of a band with those two edges, where None is an open end."""
        language = self._setting.language
        low, high = (None if end is None else self._setting.written(end, self._unit, language) for end in ends)
        if language == "fr":
            return (
                f"moins de {high}" if low is None else f"{low} et plus" if high is None else f"{low} à moins de {high}"
            )
        return f"under {high}" if low is None else f"{low} and over" if high is None else f"{low} to under {high}"

    def code(self, label: str) -> str | None:
        return self._codes.get(label)

    @cached_property
    def _codes(self) -> dict[str, str]:
        numbers = range(-1000, 1000) if self._width else range(len(self.edges) + 1)
        return {self.label(code): code for code in (BLANK, *map(str, numbers))}

    def position(self, code: str) -> tuple[Any, ...]:
        return (1, 0) if code == BLANK else (0, int(code))

    def _number(self, value: str) -> str:
        number = self._setting.parameters.number
        if not self._width:
            return " + ".join(f"({value} >= {number(edge)})" for edge in self.edges)
        # Division cuts towards zero, so a value just under a negative edge needs the second look.
        width = number(self._width)
        times = f"toInt256(toDecimal256({value}, {SCALE}) / {width})"
        return f"{times} - (toDecimal256({times}, 0) * {width} > {value})"


def _round_edges(column: str, setting: Setting) -> tuple[Decimal, ...]:
    found = (covered.edges[column] for covered in setting.source.coverage.values() if column in covered.edges)
    label = setting.catalog.column(column).label
    return next(found, ()) or setting.lacks(f"bands for the {label.en}", f"de tranches {french(label).of_the}")
