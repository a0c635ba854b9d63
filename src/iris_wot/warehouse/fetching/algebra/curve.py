"""A vintage curve: of each cohort, the records that have ever met a condition by each age, over the whole cohort.

Age is in calendar months since origination, from 0. An age has no row until the whole cohort has reached it, and a
cohort that began before the first snapshot's month is left out, since only its survivors are known.
"""

from dataclasses import replace
from datetime import date, timedelta

from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse.catalog import PERIOD, Dimension, Metric, Text
from iris_wot.warehouse.fetching.algebra import movement
from iris_wot.warehouse.fetching.algebra.filtered import check_cuts
from iris_wot.warehouse.fetching.algebra.measure import Measure, Nature
from iris_wot.warehouse.fetching.algebra.movement import AMOUNT, Listed
from iris_wot.warehouse.fetching.algebra.selection import select
from iris_wot.warehouse.fetching.algebra.setting import Setting, french
from iris_wot.warehouse.fetching.algebra.vintage import Dating
from iris_wot.warehouse.fetching.cells import Table
from iris_wot.warehouse.fetching.frame import Frame, Reckoning
from iris_wot.warehouse.fetching.reading import Reader
from iris_wot.warehouse.fetching.windows import DAY
from iris_wot.warehouse.layout import RECORD, identity_column, own_column, per_column
from iris_wot.warehouse.periods import MONTHS
from iris_wot.warehouse.terms import AGE, EverRate

#: Ages do not add up, as a stock's dates do not. So each is read as a snapshot, this day plus the age.
_AGE_ZERO = date(2000, 1, 1)


class Curving(Measure):
    def __init__(self, term: EverRate, setting: Setting) -> None:
        catalog = setting.catalog
        if term.fact not in catalog.facts:
            setting.unknown("fact", term.fact, catalog.facts)
        movement.followed(term.fact, setting)
        self.term, self.fact, self.setting, fact = term, term.fact, setting, catalog.facts[term.fact]
        self.originated = fact.originated or setting.lacks("an origination date", "de date d'origine")
        axes = (setting.axes.get(name) for name in setting.dimensions)
        cohorts = [axis.part for axis in axes if isinstance(axis, Dating) and axis.part.of == self.originated]
        self.selection = select(term.filters, term.where, setting)
        fits = len(cohorts) == 1 and AGE in setting.dimensions and AGE not in catalog.dimensions
        if not fits or PERIOD in setting.dimensions or not self.selection.conditions:
            setting.refuse(
                "A vintage curve needs a condition, and is broken down by one vintage and by `age`, and not by period.",
                "Une courbe par millésime demande une condition, un millésime et `age`, et pas de période.",
            )
        self.months = MONTHS[cohorts[0].grain]
        age = Dimension(
            label=Text(en="age", fr="âge"), plural=Text(en="ages", fr="âges"), unit=Text(en="months", fr="mois")
        )
        setting.axes[AGE] = Listed(age)
        things, words = fact.record.plural if fact.record else Text(en="records"), self.selection.words
        self.nature = Nature(
            label=Text(
                en=f"cumulative share of {things.en} {words.en}", fr=f"part cumulée {french(things).of_the} {words.fr}"
            ),
            description=Text(
                en="The records that have ever met the condition by that age, in calendar months, over the whole "
                "cohort. An age is shown once the whole cohort has reached it. Cohorts that began before the data "
                "are left out.",
                fr="La part de la cohorte qui a déjà rempli la condition à cet âge, en mois civils. Un âge figure "
                "quand toute la cohorte l'a atteint. Les cohortes antérieures aux données sont écartées.",
            ),
            kind="derived",
            unit="percent",
            facts=(term.fact,),
            cuts=(*setting.cuts(term.fact), AGE),
            stock=True,
            worse="high" if self.selection.risky else None,
            arithmetic="quotient",
            steps_combine=False,
        )
        check_cuts(self, [each.dimension for each in self.selection.conditions], setting)

    async def evaluate(self, frame: Frame, reader: Reader) -> Table:
        first, last = frame.source.coverage[self.fact].first, frame.current.days[self.fact][0][0]
        ages = [_AGE_ZERO + timedelta(days=age) for age in range(_month(last) - _month(first) + 1)]
        steps = [
            replace(frame.current, days={self.fact: [(day, day + DAY)]}).labelled(str(n)) for n, day in enumerate(ages)
        ]
        aged = replace(
            frame,
            dimensions=tuple(PERIOD if name == AGE else name for name in frame.dimensions),
            current=frame.current.unread(),
            prior=None,
            steps=tuple(steps),
            tables={self.fact: self._table(frame, first, last)},
            columns={},
        )
        own = self.nature
        metric = Metric(label=own.label, description=own.description, fact=self.fact, kind="ratio", unit="percent")
        (table,) = await reader.read(aged.with_metric(AMOUNT, metric, {}, Reckoning()), AMOUNT)
        # Cohorts of different lengths have no total.
        return Table(
            frame.dimensions, {spot: cell for spot, cell in table.cells.items() if None not in spot[1]}, frozenset()
        )

    def _table(self, frame: Frame, first: date, last: date) -> str:
        """A record has its latest values, for a scope, a filter or a further breakdown."""
        catalog, bind = frame.source.catalog, frame.parameters.bind
        met = " AND ".join(frame.passes(identity_column(catalog, c.dimension), c) for c in self.selection.conditions)
        columns = [quoted(name) for name in movement.columns_of(frame, self.fact) if name != RECORD]
        latest = ", ".join(f"argMax(tuple({column}), _day).1 AS _{at}" for at, column in enumerate(columns))
        records = (
            f"(SELECT {RECORD}, {latest}, minOrNullIf(toYear(_day) * 12 + toMonth(_day) - 1, {met}) AS _met "
            f"FROM {frame.rows(self.fact)} WHERE _day <= {bind('Date32', str(last))} GROUP BY {RECORD})"
        )
        day = f"_{columns.index(quoted(own_column(self.originated)))}"
        born = f"assumeNotNull(toInt32(toYear({day}) * 12 + toMonth({day}) - 1))"
        began = f"{born} - {born} % {self.months}"
        reached = f"{bind('Int32', _month(last))} - ({began}) - {self.months - 1}"
        selected = [
            f"{bind('Date32', str(_AGE_ZERO))} + _age AS _day",
            RECORD,
            *(f"_{at} AS {c}" for at, c in enumerate(columns)),
        ]
        selected += [
            f"toUInt8(ifNull(_met <= {born} + _age, false)) AS {AMOUNT}",
            f"toUInt8(1) AS {per_column(AMOUNT)}",
        ]
        ages = f"range(toUInt16(greatest(0, least({reached} + 1, {_month(last) - _month(first) + 1}))))"
        return (
            f"(SELECT {', '.join(selected)} FROM {records} ARRAY JOIN {ages} AS _age "
            f"WHERE {day} IS NOT NULL AND {began} >= {bind('Int32', _month(first))})"
        )


def _month(day: date) -> int:
    return day.year * 12 + day.month - 1
