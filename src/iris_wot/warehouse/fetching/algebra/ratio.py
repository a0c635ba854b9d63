"""A ratio or a difference of two measures: of their two totals, at every level.

    branch   loans   deposits   ratio
    Lyon        90        100     90%
    Nice        10        100     10%
    all        100        200     50%   and never the mean of the two

Across facts it can be cut by the dimensions that both have. A group that is absent from a sum or a count is 0 in it.
"""

from dataclasses import replace

from iris_wot.warehouse.catalog import Text, Unit
from iris_wot.warehouse.fetching.algebra.filtered import Filtering
from iris_wot.warehouse.fetching.algebra.measure import Bind, Measure, Nature
from iris_wot.warehouse.fetching.algebra.setting import Setting, french
from iris_wot.warehouse.fetching.cells import EXACT, Table, paired, quotient
from iris_wot.warehouse.fetching.frame import Frame
from iris_wot.warehouse.fetching.reading import Reader
from iris_wot.warehouse.fetching.statements import side_by_side
from iris_wot.warehouse.terms import Difference, Ratio


class Dividing(Measure):
    def __init__(self, term: Ratio, setting: Setting, bind: Bind) -> None:
        above, below = self.beside = bind(term.of), bind(term.per)
        one, other = above.nature, below.nature
        is_part = isinstance(above, Filtering) and above.of.term == below.term
        alike = one.unit == other.unit and (
            one.unit != "count" or (one.facts == other.facts and other.kind != "distinct")
        )
        unit: Unit = "money" if one.unit == "money" and other.unit in ("count", "number") else "number"
        if term.percent or (term.percent is None and (alike or is_part)):
            if unit == "money":
                setting.refuse(
                    f"The {one.label.en} is money, so it is no percentage of the {other.label.en}.",
                    f"« {one.label.to('fr')} » est un montant, et pas un pourcentage {french(other.label).of_the}.",
                )
            unit = "percent"
        label = Text(
            en=f"ratio of {one.label.en} to {other.label.en}",
            fr=f"ratio {french(one.label).of_the} sur {french(other.label).the}",
        )
        if isinstance(above, Filtering) and is_part and unit == "percent":
            words = above.selection.words
            label = Text(
                en=f"share of {other.things.en} {words.en}", fr=f"part {french(other.things).of_the} {words.fr}"
            )
        elif unit != "percent" and (each := _one_of(below, setting)):
            label = Text(en=f"{one.label.en} per {each.en}", fr=f"{one.label.to('fr')} par {each.to('fr')}")
        self.term = term
        self.nature = replace(
            _of_both(one, other, setting),
            label=label,
            description=Text(
                en=f"The {one.label.en} over the {other.label.en}.",
                fr=f"Le rapport entre {french(one.label).the} et {french(other.label).the}.",
            ),
            kind="ratio" if one.additive and other.additive else "derived",
            unit=unit,
            worse=one.worse if is_part or not other.worse else None,
            arithmetic="quotient",
        )

    async def evaluate(self, frame: Frame, reader: Reader) -> Table:
        above, below = await side_by_side(each.evaluate(frame, reader) for each in self.beside)
        return paired(above, below, quotient)


class Subtracting(Measure):
    def __init__(self, term: Difference, setting: Setting, bind: Bind) -> None:
        self.term, self.beside = term, (bind(term.of), bind(term.less))
        one, other = (each.nature for each in self.beside)
        if one.unit != other.unit:
            setting.refuse(
                f"The {other.label.en} cannot be taken from the {one.label.en}, since their units differ.",
                f"« {other.label.to('fr')} » ne se soustrait pas {french(one.label).of_the} : les unités diffèrent.",
            )
        self.nature = replace(
            _of_both(one, other, setting),
            label=Text(
                en=f"{one.label.en} less {other.label.en}",
                fr=f"écart entre {french(one.label).the} et {french(other.label).the}",
            ),
            description=Text(
                en=f"The {one.label.en} less the {other.label.en}.",
                fr=f"On retranche {french(other.label).the} {french(one.label).of_the}.",
            ),
            kind="sum" if one.additive and other.additive else "derived",
            unit="points" if one.unit == "percent" else one.unit,
            worse=one.worse,
            arithmetic="difference",
        )

    async def evaluate(self, frame: Frame, reader: Reader) -> Table:
        one, other = await side_by_side(each.evaluate(frame, reader) for each in self.beside)
        return paired(one, other, EXACT.subtract)


def _of_both(one: Nature, other: Nature, setting: Setting) -> Nature:
    if one.stock != other.stock and not setting.dated:
        flow, stock = (one, other) if other.stock else (other, one)
        setting.refuse(
            f"The {flow.label.en} is of a period, and the {stock.label.en} stands at its end. Name the period.",
            f"« {flow.label.to('fr')} » porte sur une période, et « {stock.label.to('fr')} » sur sa fin. Nommez-la.",
        )
    return replace(
        one,
        facts=tuple(dict.fromkeys([*one.facts, *other.facts])),
        cuts=tuple(name for name in one.cuts if name in other.cuts),
        stock=one.stock and other.stock,
        counts=None,
        reaches_back=max(one.reaches_back, other.reaches_back, key=lambda how: (how == "to the start", bool(how))),
        steps_combine=one.steps_combine and other.steps_combine and one.stock == other.stock,
    )


def _one_of(count: Measure, setting: Setting) -> Text | None:
    """The singular of what a count counts, where the catalog has it."""
    catalog, things = setting.catalog, count.nature.counts
    named = [(each.plural, each.label) for each in catalog.dimensions.values()]
    named += [(fact.record.plural, fact.record.label) for fact in catalog.facts.values() if fact.record]
    return next((one for many, one in named if things and many and many.en == things.en), None)
