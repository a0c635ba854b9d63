"""Concentration along a dimension: the HHI, or the share of its largest groups together.

    bank   share   squared
    A         60     3,600
    B         40     1,600   HHI 5,200

Either is withheld where any group is, since with the total it would give that group away.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from iris_wot.warehouse.catalog import PERIOD, Text
from iris_wot.warehouse.fetching.algebra.filtered import check_cuts
from iris_wot.warehouse.fetching.algebra.measure import Bind, Measure
from iris_wot.warehouse.fetching.algebra.setting import Setting, french
from iris_wot.warehouse.fetching.algebra.share import share
from iris_wot.warehouse.fetching.cells import EXACT, MISSING, WITHHELD, Cell, Spot, Table, quotient, spot_of, total
from iris_wot.warehouse.fetching.frame import Frame
from iris_wot.warehouse.fetching.reading import Reader
from iris_wot.warehouse.fetching.statements import side_by_side
from iris_wot.warehouse.terms import Concentration


class Concentrating(Measure):
    def __init__(self, term: Concentration, setting: Setting, bind: Bind) -> None:
        self.term, self.of, self.along, self.top, self.setting = term, bind(term.of), term.along, term.top, setting
        self.beside, own = (self.of,), self.of.nature
        check_cuts(self.of, [term.along], setting)
        along = setting.dimension(term.along)
        if not own.additive:
            setting.refuse(
                f"The {own.label.en} does not add up, so it has no concentration.",
                f"« {own.label.to('fr')} » ne s'additionne pas, et n'a donc pas de concentration.",
            )
        by, of = along.label, french(own.things).of_the
        if term.top:
            groups = by.en if term.top == 1 else f"{term.top} {along.plural.en if along.plural else f'{by.en} groups'}"
            label = Text(
                en=f"share of {own.things.en} in the top {groups}",
                fr=f"part {of} dans le top {term.top} par {by.to('fr')}",
            )
            description = Text(en="The largest together, over all groups.", fr="Les plus grands réunis, sur le total.")
        else:
            label = Text(en=f"HHI of {own.things.en} by {by.en}", fr=f"indice HHI {of} par {by.to('fr')}")
            description = Text(
                en="The sum of the squares of all groups' shares in percent, from 0 to 10,000.",
                fr="La somme des carrés des parts de tous les groupes, en pour cent : de 0 à 10 000.",
            )
        self.nature = replace(
            own,
            label=label,
            description=description,
            kind="derived",
            unit="percent" if term.top else "number",
            cuts=tuple(name for name in own.cuts if name != term.along or name not in setting.dimensions),
            worse="high",
            counts=None,
            arithmetic="quotient" if term.top else None,
        )

    async def evaluate(self, frame: Frame, reader: Reader) -> Table:
        levels = [*frame.levels, *dict.fromkeys([frame.dimensions, (PERIOD,)] if frame.steps else ())]
        tables = await side_by_side(self.of.evaluate(frame.by((*level, self.along)), reader) for level in levels)
        groups: dict[Spot, list[Cell]] = defaultdict(list)
        for table in tables:
            for spot, cell in table.cells.items():
                if None not in spot[1]:
                    groups[spot_of(spot[0], table.keys(spot), frame.dimensions)].append(cell)
        cells = {spot: self._of(own) for spot, own in groups.items()}
        asked = [spot for spot in cells if not spot[0] and None not in spot[1]]
        if not self.top and asked and all(any((cell.value or 0) < 0 for cell in groups[spot]) for spot in asked):
            label, by = self.of.nature.label, self.setting.dimension(self.along).label
            self.setting.refuse(
                f"The {label.en} of some {by.en} is negative, so an HHI would mean nothing. Exclude those.",
                f"« {label.to('fr')} » est parfois négatif par {by.to('fr')} : un HHI n'aurait pas de sens.",
            )
        return Table(frame.dimensions, cells, frozenset().union(*(table.covered for table in tables)))

    def _of(self, groups: Sequence[Cell]) -> Cell:
        if any(cell.withheld for cell in groups):
            return WITHHELD
        values = sorted((cell.value for cell in groups if cell.value is not None), reverse=True)
        whole = total(values)
        if self.top:
            return Cell(share(total(values[: self.top]), whole), (total(values[: self.top]), whole))
        if whole <= 0 or values[-1] < 0:
            return MISSING
        squares = total(EXACT.multiply(value, value) for value in values)
        return Cell(quotient(EXACT.multiply(squares, 10_000), EXACT.multiply(whole, whole)))
