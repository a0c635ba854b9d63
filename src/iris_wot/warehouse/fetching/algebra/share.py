"""A share: of the filtered whole, or of a group of the dimensions named, before any top N."""

from dataclasses import replace
from decimal import Decimal

from iris_wot.warehouse.catalog import PERIOD, Text
from iris_wot.warehouse.fetching.algebra.measure import Bind, Measure
from iris_wot.warehouse.fetching.algebra.setting import Setting, french
from iris_wot.warehouse.fetching.cells import Table, combined, quotient, spot_of
from iris_wot.warehouse.fetching.frame import Frame
from iris_wot.warehouse.fetching.reading import Reader
from iris_wot.warehouse.nouns import listed
from iris_wot.warehouse.terms import Share


class Sharing(Measure):
    def __init__(self, term: Share, setting: Setting, bind: Bind) -> None:
        self.term, self.of, self.within = term, bind(term.of), term.within
        self.beside, own = (self.of,), self.of.nature
        if own.kind in ("ratio", "derived"):
            setting.refuse(
                f"The {own.label.en} does not add up, so it has no shares.",
                f"« {own.label.to('fr')} » ne s'additionne pas, et n'a donc pas de parts.",
            )
        shared = set(setting.dimensions) - set(term.within)
        if not shared or not set(term.within) <= set(setting.dimensions) - {PERIOD}:
            setting.refuse(
                "A share needs a breakdown, beside any that it is taken within.",
                "Une part demande un axe, en plus de ceux au sein desquels on la calcule.",
            )
        if shared != {PERIOD}:
            self.within = (*term.within, PERIOD)
        elif own.stock or not own.steps_combine:
            setting.refuse(
                f"The {own.label.en} does not add up over time, so a period has no share of it.",
                f"« {own.label.to('fr')} » ne s'additionne pas dans le temps : une période n'en a pas de part.",
            )
        labels = [setting.dimension(name).label for name in term.within]
        en, fr = listed([each.en for each in labels], "en"), listed([each.to("fr") for each in labels], "fr")
        self.nature = replace(
            own,
            label=Text(
                en=f"share of {own.things.en}" + (en and f" within each {en}"),
                fr=f"part {french(own.things).of_the}" + (fr and f" au sein de chaque {fr}"),
            ),
            description=Text(
                en=f"A group's {own.label.en} over that of {f'its {en}' if en else 'all groups'}, before any top N.",
                fr=f"Un groupe rapporté au total {f'par {fr}' if fr else 'des groupes'}, avant tout classement.",
            ),
            brief=Text(en=f"share of {own.things.en}", fr=f"part {french(own.things).of_the}"),
            kind="derived",
            unit="percent",
            counts=None,
            arithmetic="quotient",
        )

    async def evaluate(self, frame: Frame, reader: Reader) -> Table:
        parts = wholes = await self.of.evaluate(frame, reader)
        kept = [name for name in frame.dimensions if name in self.within]
        if len(kept) > 1:  # one alone is among the subtotals
            wholes = await self.of.evaluate(frame.by(kept), reader)
        cells = {}
        for spot, cell in parts.cells.items():
            keys = {name: value for name, value in parts.keys(spot).items() if name in kept}
            cells[spot] = combined(cell, wholes.at(spot_of(spot[0], keys, wholes.dimensions)), share)
        return Table(parts.dimensions, cells, parts.covered)


def share(part: Decimal, whole: Decimal) -> Decimal | None:
    return quotient(part, whole) if whole > 0 else None
