"""An aggregate of a column, or a count. Empty cells are left out.

A percentile is exact, and interpolates as Excel's PERCENTILE.INC does: the median of 1, 2, 4 and 10 is 3.
"""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from iris_wot.documents import digest
from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse.catalog import BLANK, Kind, Metric, Text, Unit
from iris_wot.warehouse.fetching.algebra.measure import Measure, Nature
from iris_wot.warehouse.fetching.algebra.setting import Setting, french
from iris_wot.warehouse.fetching.cells import Table
from iris_wot.warehouse.fetching.frame import Frame, Reckoning
from iris_wot.warehouse.fetching.reading import Reader
from iris_wot.warehouse.layout import RECORD, SCALE, identity_column, per_column
from iris_wot.warehouse.terms import Aggregate, Count

_MILLION = 10**6


class _Reckoned(Measure):
    """It is read as a metric of its own, from columns that are added to the fact."""

    columns: Mapping[str, str]
    reckoning = Reckoning()

    def __init__(self, term: Aggregate | Count, fact: str, setting: Setting) -> None:
        if fact not in setting.catalog.facts:
            setting.unknown("fact", fact, setting.catalog.facts)
        self.term, self.fact, self.setting = term, fact, setting
        self.name = f"{term.op}__{digest(term.model_dump(mode='json'))[:8]}"

    def described(self, label: Text, description: Text, kind: Kind, unit: Unit) -> Nature:
        stock = self.setting.catalog.facts[self.fact].kind == "stock"
        nature = Nature(label, description, kind, unit, (self.fact,), self.setting.cuts(self.fact), stock)
        return replace(nature, arithmetic="quotient") if kind == "ratio" else nature

    async def evaluate(self, frame: Frame, reader: Reader) -> Table:
        own = self.nature
        metric = Metric(label=own.label, description=own.description, fact=self.fact, kind=own.kind, unit=own.unit)
        return (await reader.read(frame.with_metric(self.name, metric, self.columns, self.reckoning), self.name))[0]


class Counting(_Reckoned):
    def __init__(self, term: Count, setting: Setting) -> None:
        super().__init__(term, term.fact, setting)
        fact = setting.catalog.facts[term.fact]
        if term.distinct is None:
            things = fact.record.plural if fact.record else Text(en="records", fr="enregistrements")
            description = Text(en="Each record counts once.", fr="Chacun compte une fois.")
            covered = setting.source.coverage.get(term.fact)
            self.row = None if covered and covered.repeats else "toUInt8(1)"
            value = self.row or RECORD
        elif term.distinct not in fact.dimensions:
            setting.unknown(f"dimension of {term.fact}", term.distinct, fact.dimensions)
        else:
            dimension = setting.catalog.dimensions[term.distinct]
            things = dimension.plural or Text(
                en=f"{dimension.label.en} values", fr=f"valeurs {french(dimension.label).of_the}"
            )
            description = Text(
                en=f"The distinct {things.en} that have a record.", fr="Les valeurs distinctes des données."
            )
            value = f"nullIf(toString({identity_column(setting.catalog, term.distinct)}), '{BLANK}')"
        self.columns = {self.name: value}
        fr = things.to("fr")
        label = Text(en=f"number of {things.en}", fr="nombre " + ("d’" if fr[:1].lower() in "aeéiou" else "de ") + fr)
        kind: Kind = "count" if self.row else "distinct"
        self.nature = replace(self.described(label, description, kind, "count"), counts=things)


class Aggregating(_Reckoned):
    def __init__(self, term: Aggregate, setting: Setting) -> None:
        column, values = setting.column(term.of)
        weighing, weights = setting.column(term.weight) if term.weight else (None, dict.fromkeys(values, "1"))
        facts = [fact for fact in values if fact in weights and term.fact in (None, fact)]
        if not facts:
            setting.refuse(
                f"Those records do not have the {column.label.en}"
                + (f" and the {weighing.label.en}." if weighing else "."),
                f"Ces enregistrements n'ont pas toutes les colonnes demandées ({column.label.to('fr')}).",
            )
        super().__init__(term, facts[0], setting)
        value, name, of = values[self.fact], column.label.en, french(column.label).of_the
        self.columns = {self.name: value}
        self.reckoning = Reckoning(guards=self._guards(term.of, term.weight))
        empty = Text(en=" Empty cells are left out.", fr=" Les cellules vides sont écartées.")
        kind: Kind = "derived"
        if term.op == "sum":
            if column.unit not in ("money", "count"):
                setting.refuse(
                    f"The {name} does not add up over records. Ask for its average or its median.",
                    f"« {column.label.to('fr')} » ne s'additionne pas. Demandez sa moyenne ou sa médiane.",
                )
            self.row, kind = value, "sum"
            label, how = Text(en=f"total {name}", fr=f"total {of}"), ("The sum over records.", "La somme des valeurs.")
        elif term.op == "mean":
            kind, weight = "ratio", f"toDecimal256({weights[self.fact]}, {SCALE})"
            self.columns = {
                self.name: f"ifNull(toDecimal256({value}, {SCALE}) * {weight}, 0)",
                per_column(self.name): f"ifNull(if({value} IS NULL, NULL, {weight}), 0)",
            }
            by = (
                Text(en=f" weighted by {weighing.label.en}", fr=f" pondérée par {french(weighing.label).the}")
                if weighing
                else Text(en="", fr="")
            )
            label = Text(en=f"average {name}{by.en}", fr=f"moyenne {of}{by.fr}")
            how = (f"The mean over records{by.en}.", f"La moyenne des valeurs{by.fr}.")
        elif term.percent is None:
            setting.could_single_out(facts[:1], "A minimum or a maximum", "Un minimum ou un maximum")
            self.reckoning = replace(self.reckoning, selects=(f"{term.op}({quoted(self.name)})", "true"))
            label = Text(en=f"{term.op}imum {name}", fr=f"{term.op}imum {of}")
            how = ("The value of one record.", "La valeur d'un seul enregistrement.")
        else:
            self.reckoning = replace(self.reckoning, selects=self._percentile(term.percent))
            label = _percentile_label(term.percent, name, of, setting)
            how = (
                "Over records, exact, and interpolated between two as Excel's PERCENTILE.INC is.",
                "Exact, et interpolé entre deux enregistrements comme CENTILE.INCLURE d'Excel.",
            )
        unit: Unit = "number" if column.unit == "date" or (column.unit == "count" and kind != "sum") else column.unit
        description = Text(en=how[0] + empty.en, fr=how[1] + empty.to("fr"))
        self.nature = replace(self.described(label, description, kind, unit), worse=column.worse)

    def _guards(self, *columns: str | None) -> tuple[str, ...]:
        """The sums of the same values, under any name."""
        catalog, own = self.setting.catalog, self.setting.catalog.facts[self.fact].columns or {}
        written = {own[name] for name in columns if name in own}
        sums = (name for name in catalog.columns_of(self.fact) if name in catalog.metrics)
        return tuple(
            n for n in sums if n in columns or (catalog.metrics[n].value in written and not catalog.metrics[n].where)
        )

    def _percentile(self, percent: Decimal) -> tuple[str, str]:
        """Its value, and whether `min_cell` records lie on each side of it: one near an end is as good as a maximum."""
        catalog, column = self.setting.catalog, quoted(self.name)
        share = self.setting.parameters.bind("UInt32", int(percent * _MILLION / 100))
        size, order = f"count({column})", f"arraySort(groupArray({column}))"
        place = f"(greatest({size}, 1) - 1) * {share}"
        low, high = (
            f"toDecimal256({order}[least({size}, toUInt64(intDiv({place}, {_MILLION}) + {more}))], {SCALE + 6})"
            for more in (1, 2)
        )
        value = f"if({size} = 0, NULL, {low} + ({high} - {low}) * ({place} % {_MILLION}) / {_MILLION})"
        safe = f"{size} = 0 OR {size} * least({share}, {_MILLION} - {share}) >= {catalog.min_cell * _MILLION}"
        return value, safe


def _percentile_label(percent: Decimal, name: str, of: str, setting: Setting) -> Text:
    if percent == 50:
        return Text(en=f"median {name}", fr=f"médiane {of}")
    en, fr = (setting.written(percent, "number", language) for language in ("en", "fr"))
    ending = (
        "th" if percent in (11, 12, 13) or percent % 1 else {1: "st", 2: "nd", 3: "rd"}.get(int(percent) % 10, "th")
    )
    return Text(en=f"{en}{ending} percentile of {name}", fr=f"{fr}{'er' if percent == 1 else 'e'} centile {of}")
