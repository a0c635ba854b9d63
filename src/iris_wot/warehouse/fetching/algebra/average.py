"""An average over time: the mean of a stock's snapshots, or of a flow's whole months, quarters or years."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from iris_wot.warehouse.catalog import PERIOD, Text
from iris_wot.warehouse.fetching import windows
from iris_wot.warehouse.fetching.algebra.measure import Bind, Measure, one_figure
from iris_wot.warehouse.fetching.algebra.setting import Setting, french
from iris_wot.warehouse.fetching.cells import MISSING, WITHHELD, Cell, Place, Spot, Table, quotient, spot_of, total
from iris_wot.warehouse.fetching.frame import Frame, Window, window
from iris_wot.warehouse.fetching.reading import Reader
from iris_wot.warehouse.fetching.statements import side_by_side
from iris_wot.warehouse.fetching.windows import DAY, Days
from iris_wot.warehouse.terms import Average

_STEPS = {
    "year": ("yearly", "annuelle", "years"),
    "half": ("half-yearly", "semestrielle", "half-years"),
    "quarter": ("quarterly", "trimestrielle", "quarters"),
    "month": ("monthly", "mensuelle", "months"),
}


class Averaging(Measure):
    def __init__(self, term: Average, setting: Setting, bind: Bind) -> None:
        self.term, self.of, self.per, self.setting = term, one_figure(bind(term.of), setting), term.per, setting
        own = self.of.nature
        if not (own.stock or term.per):
            setting.refuse(
                f"The {own.label.en} is a flow. Say whether its average is per month, quarter or year.",
                f"« {own.label.to('fr')} » est un flux. Dites si sa moyenne est par mois, trimestre ou an.",
            )
        if own.reaches_back == "to the start":
            setting.refuse(
                f"The {own.label.en} grows through the period, and has no average over it.",
                f"« {own.label.to('fr')} » est un cumul, et n'a pas de moyenne sur la période.",
            )
        of = french(own.label).of_the
        if term.per:
            en, fr, steps = _STEPS[term.per]
            label = Text(en=f"{en} average of {own.label.en}", fr=f"moyenne {fr} {of}")
            description = Text(en=f"The mean of the period's whole {steps}.", fr="La moyenne des seuls pas complets.")
        else:
            label = Text(en=f"average {own.label.en} over time", fr=f"moyenne dans le temps {of}")
            description = Text(en="The mean of the period's snapshots.", fr="La moyenne des arrêtés de la période.")
        self.nature = replace(
            own,
            label=label,
            description=description,
            kind="sum" if own.additive else "derived",
            unit="number" if own.unit == "count" else own.unit,
            stock=False,
            counts=None,
            arithmetic=None,
            steps_combine=False,
        )

    async def evaluate(self, frame: Frame, reader: Reader) -> Table:
        points = {slot: own for slot, each in frame.slots() if each.days and (own := self._points(each))}
        if not points:
            self.setting.refuse("The period holds no whole step to average.", "La période n'a aucun pas complet.")
        days = sorted({each for own in points.values() for each in own})
        steps = tuple(window(frame.source, self.nature.facts, [each]).labelled(str(each[0])) for each in days)
        stepped = replace(frame, current=frame.current.unread(), prior=None, steps=steps)
        levels = list(dict.fromkeys(level for slot in points for level in frame.levels_at(slot)))
        tables = await side_by_side(self.of.evaluate(stepped.by((*level, PERIOD)), reader) for level in levels)
        cells: dict[Spot, Cell] = {}
        for level, table in zip(levels, tables, strict=True):
            groups: dict[str | None, list[Place]] = defaultdict(list)
            for _, (*values, label) in table.cells:
                groups[label] += [tuple(values)] * (None not in values)
            for (prior, step), own in points.items():
                labels = [str(start) for start, _ in own] if level in frame.levels_at((prior, step)) else []
                for group in dict.fromkeys(group for label in labels for group in groups[label]):
                    spot = spot_of(prior, {**dict(zip(level, group, strict=True)), PERIOD: step}, frame.dimensions)
                    cells[spot] = _mean([table.at((False, (*group, label))) for label in labels])
        return Table(frame.dimensions, cells, frozenset(points), tables[0].absent)

    def _points(self, own: Window) -> list[Days]:
        source, facts = self.setting.source, self.nature.facts
        if self.per is None:
            return [
                (day, day + DAY) for day in source.coverage[facts[0]].snapshots if own.asked[0] <= day < own.asked[1]
            ]
        inside = windows.overlap(own.asked, windows.extent(source, facts[0]))
        steps = windows.divided(inside, self.per, source.catalog.fiscal_year_start) if inside else []
        whole = [(step.start, step.end) for step in steps if own.asked[0] <= step.start and step.end <= own.asked[1]]
        return [
            days
            for days in whole
            if all(windows.has_data(source, f, days) and windows.is_complete(source, f, days) for f in facts)
        ]


def _mean(cells: Sequence[Cell]) -> Cell:
    if any(cell.withheld for cell in cells):
        return WITHHELD
    values = [cell.value for cell in cells if cell.value is not None]
    return Cell(quotient(total(values), Decimal(len(values)))) if len(values) == len(cells) else MISSING
