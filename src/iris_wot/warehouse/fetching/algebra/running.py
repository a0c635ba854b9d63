"""A running or a rolling total, of a flow only.

    month   lent   running from February   rolling 2 months
    Jan        5
    Feb        1                       1                  6
    Mar        2                       3                  3

Each step is read over its own longer window, so a rate or a distinct count is as right as a sum.
"""

from dataclasses import replace

from iris_wot.warehouse.catalog import PERIOD, Text
from iris_wot.warehouse.fetching import windows
from iris_wot.warehouse.fetching.algebra.measure import Bind, Measure
from iris_wot.warehouse.fetching.algebra.setting import Setting, french
from iris_wot.warehouse.fetching.cells import Table
from iris_wot.warehouse.fetching.frame import Frame, Window
from iris_wot.warehouse.fetching.reading import Reader
from iris_wot.warehouse.fetching.windows import Days
from iris_wot.warehouse.periods import add_months
from iris_wot.warehouse.terms import Running


class Accumulating(Measure):
    def __init__(self, term: Running, setting: Setting, bind: Bind) -> None:
        self.term, self.of, self.months, self.setting = term, bind(term.of), term.months, setting
        own, months = self.of.nature, term.months
        if own.stock:
            setting.refuse(
                f"The {own.label.en} is a stock, and a running or rolling total is of a flow only.",
                f"« {own.label.to('fr')} » est un stock, et seul un flux se cumule.",
            )
        if own.reaches_back:
            setting.refuse(
                f"The {own.label.en} already reaches back in time, and has no running or rolling total.",
                f"« {own.label.to('fr')} » remonte déjà dans le temps, et ne se cumule pas.",
            )
        self.beside, of = (self.of,) * (PERIOD in setting.dimensions), french(own.label).of_the
        if months:
            label = Text(en=f"rolling {months}-month {own.label.en}", fr=f"cumul sur {months} mois glissants {of}")
            description = Text(
                en=f"Over the {months} months that end with each period, where the data has them all.",
                fr=f"Sur les {months} mois qui s'achèvent avec chaque période, si les données les couvrent tous.",
            )
        else:
            label = Text(en=f"cumulative {own.label.en}", fr=f"cumul {of}")
            description = Text(en="From the start of the period.", fr="Depuis le début de la période.")
        self.nature = replace(
            own,
            label=label,
            description=description,
            counts=None,
            steps_combine=False,
            reaches_back="by months" if months else "to the start",
        )

    async def evaluate(self, frame: Frame, reader: Reader) -> Table:
        source, facts = frame.source, self.nature.facts

        def days_for(own: Window) -> Days | None:
            if not self.months:
                start = own.since or own.asked[0]
                return (start, own.asked[1]) if start < own.asked[1] else None
            days = add_months(own.period.end, -self.months), own.period.end
            return days if all(windows.is_complete(source, fact, days) for fact in facts) else None

        table = await self.of.evaluate(frame.shifted(facts, days_for), reader)
        if self.months and not table.covered:
            label = self.of.nature.label
            self.setting.refuse(
                f"The data does not go back {self.months} months: the {label.en} {windows.describe(source, facts[0])}.",
                f"Les données ne remontent pas à {self.months} mois pour : {label.to('fr')}.",
            )
        return table
