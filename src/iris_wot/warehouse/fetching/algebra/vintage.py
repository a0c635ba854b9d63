"""The year, quarter or month of a record's date, such as its vintage."""

import re
from typing import Any

from iris_wot.warehouse.catalog import BLANK, Dimension, Text
from iris_wot.warehouse.fetching.algebra.setting import Axis, Setting, french, or_blank
from iris_wot.warehouse.periods import Grain
from iris_wot.warehouse.terms import DatePart

#: Its name in English and French, the form of its labels, and the SQL of what follows the year.
_GRAINS: dict[Grain, tuple[str, str, str, str]] = {
    "year": ("year", "année", "", "''"),
    "half": ("half-year", "semestre", "-H[12]", "'-H' || toString(intDiv(toMonth({0}) + 5, 6))"),
    "quarter": ("quarter", "trimestre", "-Q[1-4]", "'-Q' || toString(toQuarter({0}))"),
    "month": ("month", "mois", "-(0[1-9]|1[0-2])", "'-' || leftPad(toString(toMonth({0})), 2, '0')"),
}
_COARSER: dict[Grain, tuple[Grain, ...]] = {
    "year": (),
    "half": ("year",),
    "quarter": ("year", "half"),
    "month": ("year", "half", "quarter"),
}


class Dating(Axis):
    def __init__(self, part: DatePart, setting: Setting) -> None:
        column, values = setting.column(part.of, date=True)
        self.part, (en, fr, self._form, rest) = part, _GRAINS[part.grain]
        self.sql = {fact: or_blank(f"toString(toYear({day})) || {rest.format(day)}") for fact, day in values.items()}
        self.within = {
            f"{part.of}__{grain}": Dating(DatePart(of=part.of, grain=grain), setting) for grain in _COARSER[part.grain]
        }
        name, of = column.label.en, french(column.label).of_the
        label = Text(en=f"{en} of {name}", fr=f"{fr} {of}")
        plural = Text(en=f"{en}s of {name}", fr=f"{fr.removesuffix('s')}s {of}")
        description = Text(en=f"The calendar {en} of each record's {name}.", fr=f"Par {fr} {of}, en année civile.")
        if any(setting.catalog.facts[fact].originated == part.of for fact in values):
            label, plural = Text(en="vintage", fr="millésime"), Text(en="vintages", fr="millésimes")
        self.dimension = Dimension(label=label, plural=plural, description=description)

    def code(self, label: str) -> str | None:
        return label if label == BLANK or re.fullmatch(rf"\d{{4}}{self._form}", label) else None

    def position(self, code: str) -> tuple[Any, ...]:
        return code == BLANK, code
