"""A measure under its own filter, such as the balance in stage 2."""

from dataclasses import replace

from iris_wot.warehouse.catalog import Text
from iris_wot.warehouse.fetching.algebra.measure import Bind, Measure
from iris_wot.warehouse.fetching.algebra.selection import select
from iris_wot.warehouse.fetching.algebra.setting import Setting
from iris_wot.warehouse.fetching.cells import Table
from iris_wot.warehouse.fetching.frame import Frame
from iris_wot.warehouse.fetching.reading import Reader
from iris_wot.warehouse.terms import Filtered


class Filtering(Measure):
    def __init__(self, term: Filtered, setting: Setting, bind: Bind) -> None:
        # Before its operand, which can be cut only by the axes that there are when it is bound.
        self.selection = select(term.filters, term.where, setting)
        self.term, self.of, words = term, bind(term.of), self.selection.words
        if not self.selection.conditions:
            setting.refuse("A filtered measure needs a filter.", "Une mesure filtrée demande un filtre.")
        own = self.of.nature
        check_cuts(self.of, [each.dimension for each in self.selection.conditions], setting)

        def narrowed(text: Text) -> Text:
            return Text(en=f"{text.en} {words.en}", fr=f"{text.to('fr')} {words.fr}")

        self.nature = replace(
            own,
            label=narrowed(own.label),
            counts=own.counts and narrowed(own.counts),
            description=Text(
                en=f"{own.description.en} Only records {words.en}.",
                fr=f"{own.description.to('fr')} Seulement {words.fr}.",
            ),
            worse=own.worse or ("high" if self.selection.risky and own.additive else None),
        )

    async def evaluate(self, frame: Frame, reader: Reader) -> Table:
        return await self.of.evaluate(frame.narrowed(*self.selection.conditions), reader)


def check_cuts(measure: Measure, names: list[str], setting: Setting) -> None:
    own = measure.nature
    for name in names:
        axis = setting.dimension(name).label
        if name not in own.cuts:
            known = [
                setting.dimension(each).label
                for each in own.cuts
                if each in setting.catalog.dimensions and not setting.catalog.dimensions[each].personal
            ]
            setting.refuse(
                f"The {own.label.en} cannot be broken down or filtered by {axis.en}. "
                f"It can by: {', '.join([*(each.en for each in known), 'period'])}.",
                f"L'indicateur « {own.label.to('fr')} » ne se ventile ni ne se filtre par {axis.to('fr')}. "
                f"Axes possibles : {', '.join([*(each.to('fr') for each in known), 'période'])}.",
            )
