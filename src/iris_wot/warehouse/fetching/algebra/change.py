"""A change is now less then, and a growth is that over then.

Growth from zero or from a negative is not available. A group that is absent from a sum or a count is 0 in it, so one
that has gone has a row.
"""

from dataclasses import replace
from datetime import date
from decimal import Decimal

from iris_wot.warehouse.catalog import Text
from iris_wot.warehouse.fetching import windows
from iris_wot.warehouse.fetching.algebra.measure import Bind, Measure, one_figure
from iris_wot.warehouse.fetching.algebra.setting import Setting, french
from iris_wot.warehouse.fetching.cells import EXACT, Table, paired, quotient
from iris_wot.warehouse.fetching.frame import Frame, Window
from iris_wot.warehouse.fetching.reading import Reader
from iris_wot.warehouse.fetching.statements import side_by_side
from iris_wot.warehouse.fetching.windows import DAY, Days
from iris_wot.warehouse.periods import Period, add_months
from iris_wot.warehouse.terms import Change

_AGAINST = {"previous": ("on the period before", "sur la période précédente"), "year": ("year on year", "sur un an")}


class Changing(Measure):
    def __init__(self, term: Change, setting: Setting, bind: Bind) -> None:
        self.term, self.of, self.setting = term, one_figure(bind(term.of), setting), setting
        self.beside, self.against, self.relative, own = (self.of,), term.against, term.op == "growth", self.of.nature
        if not (own.stock or setting.dated):
            setting.refuse(
                f"A change in the {own.label.en} needs a period. Name one.",
                f"Une variation {french(own.label).of_the} demande une période. Nommez-en une.",
            )
        if isinstance(term.against, Period):
            name = term.against.label.replace("..", " – ")
            en, fr = f"on {name}", f"par rapport à {name}"
        else:
            en, fr = _AGAINST[term.against]
        additive = own.additive and not self.relative
        self.nature = replace(
            own,
            label=Text(
                en=f"{term.op} in {own.label.en} {en}",
                fr=f"{'croissance' if self.relative else 'variation'} {french(own.label).of_the} {fr}",
            ),
            description=Text(
                en="The change over the earlier value. It is not available from zero or from a negative.",
                fr="La variation rapportée à la valeur de départ, si celle-ci est positive.",
            )
            if self.relative
            else Text(
                en="The later value less the earlier." + " A group that is absent counts as 0." * additive,
                fr="La valeur d'arrivée moins celle de départ." + " Un groupe absent compte pour 0." * additive,
            ),
            kind="sum" if additive else "derived",
            unit="percent" if self.relative else "points" if own.unit == "percent" else own.unit,
            counts=None,
            arithmetic="growth" if self.relative else "difference",
            steps_combine=False,
            reaches_back=own.reaches_back or "to compare",
        )

    async def evaluate(self, frame: Frame, reader: Reader) -> Table:
        """The prior window is its operand's "then", and has no change of its own."""
        earlier = replace(frame, prior=None).shifted(self.nature.facts, self.then, self._since)
        now, then = await side_by_side(self.of.evaluate(each, reader) for each in (frame, earlier))
        if not then.covered:
            label, held = self.of.nature.label, windows.describe(frame.source, self.nature.facts[0])
            self.setting.refuse(
                f"There is no comparable earlier period: the {label.en} {held}.",
                f"Il n'y a pas de période antérieure comparable pour : {label.to('fr')}.",
            )
        table = paired(now, then, _growth if self.relative else EXACT.subtract)
        cells = {spot: cell for spot, cell in table.cells.items() if table.slot(spot) in table.covered}
        return replace(table, cells=cells)

    def then(self, now: Window) -> Days | None:
        """The days that a window is set against. What is of a period is compared over as many days, and a flow only
        where the data has them all."""
        source, facts = self.setting.source, self.nature.facts
        flows = [fact for fact in facts if not windows.is_stock(source, fact)]
        stands = self.nature.stock
        covered = now.asked if stands else (now.period.start, now.period.end)
        days: Days | None
        if isinstance(self.against, Period):
            days = (self.against.start, self.against.end) if now.complete or stands else None
        elif self.against == "year":
            end = covered[1] if flows or not now.closing else now.closing + DAY
            days = _year_before(covered[0]), _year_before(end)
        elif stands and now.closing and now.asked[1] - now.asked[0] == DAY:
            day = windows.closing(source, facts[0], (date.min, now.closing))
            days = (day, day + DAY) if day else None
        else:
            days = windows.earlier(now.whole or now.asked, covered, (1, source.catalog.fiscal_year_start))
        if days is None or not all(windows.has_data(source, fact, days) for fact in facts):
            return None
        return (
            days if all(windows.is_complete(source, fact, each) for fact in flows for each in (days, covered)) else None
        )

    def _since(self, start: date) -> date | None:
        """Where the earlier running total starts."""
        return None if isinstance(self.against, Period) else _year_before(start) if self.against == "year" else start


def _year_before(day: date) -> date:
    return add_months(day, -12) if day.year > date.min.year else date.min


def _growth(now: Decimal, then: Decimal) -> Decimal | None:
    return quotient(EXACT.subtract(now, then), then) if then > 0 else None
