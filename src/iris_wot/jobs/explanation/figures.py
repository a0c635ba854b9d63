"""The author's figures about contributions, and `data_result`."""

from decimal import Decimal
from functools import cached_property
from typing import cast

from iris_wot.jobs.explanation.claims import EFFECTS, ENDS, place_of
from iris_wot.jobs.explanation.contributions import Line, Split, splits
from iris_wot.jobs.explanation.phrases import phrases
from iris_wot.jobs.parts import MultipartSummary
from iris_wot.reports.claims.claim import Claim
from iris_wot.reports.claims.figures import cell_of, subject_of
from iris_wot.reports.figures import PLACES, Undefined
from iris_wot.reports.formats import EXACT
from iris_wot.reports.names import Names
from iris_wot.reports.recipes import Cell, FigureUnit, Recipe
from iris_wot.reports.series import Defined
from iris_wot.warehouse.nouns import capital
from iris_wot.warehouse.result import DataResult


def first_cut(data: MultipartSummary) -> DataResult:
    """What is withheld is one row, whose group is null."""
    summary = data.parts[0].summary
    metric = summary.catalog.metrics[summary.metrics[0]]
    ratio = metric.kind == "ratio"
    columns = (summary.dimensions[0], *ENDS, "contribution", *("rate_effect", "mix_effect") * ratio)

    def tidy(amount: Decimal) -> Decimal:
        in_cents = metric.unit == "money" and not ratio
        return amount.quantize(Decimal("0.01"), context=EXACT) if in_cents else amount.normalize(EXACT)

    rows = []
    for line in splits(data.parts[:1])[0].lines:
        numbers = (*line.values, *map(tidy, (line.contribution, *(line.rate, line.mix) * ratio)))
        cells = (line.key, *(None if each is None else f"{each:f}" for each in numbers))
        rows.append(dict(zip(columns, cells, strict=True)))
    return DataResult(columns=columns, rows=tuple(rows))


class Figures:
    def __init__(self, data: MultipartSummary, names: Names) -> None:
        self._data, self._names, self._words = data, names, phrases(names.language)
        self._metric = data.parts[0].summary.metrics[0]
        self._ratio = names.catalog.metrics[self._metric].kind == "ratio"
        self._unit = "points" if (own := names.unit(self._metric)) == "percent" else own

    @cached_property
    def splits(self) -> list[Split]:
        return splits(self._data.parts)

    def recipe(self, claim: Claim) -> Recipe | None:
        if (cell := cell_of(claim.of)) is None or claim.aspect not in (*ENDS, *EFFECTS, "portion"):
            return None
        if claim.aspect in ENDS:
            end = Cell(keys=cell.keys, prior=claim.aspect == "before")
            return Recipe(kind="value", metric=claim.metric, of=end, part=claim.part)
        own = {"metric": claim.metric, "of": cell, "part": claim.part, "aspect": claim.aspect}
        return Recipe.model_validate(own | {"kind": "share" if claim.aspect == "portion" else "difference"})

    def define(self, recipe: Recipe) -> Defined:
        aspect, say, change = recipe.aspect or "", self._words, self.splits[0].change
        place = place_of(self._data, Claim("value", recipe.metric, of=subject_of(recipe.of), part=recipe.part))
        if place is None or aspect not in (*(EFFECTS if self._ratio else EFFECTS[:1]), *["portion"] * bool(change)):
            raise Undefined(f"Part {recipe.part} has no such {aspect}. Name one group of its own cut, or none.")
        part, split, key = self._data.parts[recipe.part], self.splits[recipe.part], place[1]
        if (line := split.whole if key is None else split.line(key)) is None:
            raise Undefined(f"{key} has no contribution of its own here: it is absent or withheld.")
        if key is None and part.withheld and aspect in ("rate", "mix"):
            raise Undefined("Some groups are withheld, so the mix among them is not known.")
        names, dimension = self._names, part.summary.dimensions[0]
        who = say["by"].format(dimension=names.dimension(dimension))[:-2] if key is None else names.key(dimension, key)
        path = " › ".join([*(names.key(*step) for step in part.within), who])
        label = say["label"].format(what=capital(say["share" if aspect == "portion" else aspect]), who=path)
        formula = say["sum"] if key is None else self._formula(aspect, line)
        if aspect == "portion":
            portion = EXACT.divide(line.contribution, change).quantize(PLACES, context=EXACT)
            return Defined(portion, "percent", label, formula)
        return Defined(getattr(line, aspect), cast(FigureUnit, self._unit), label, formula)

    def _formula(self, aspect: str, line: Line) -> str:
        change = self.splits[0].change

        def exact(number: Decimal | None, unit: str = self._names.unit(self._metric)) -> str:
            text = self._names.formats.exact(number or Decimal(0), unit)
            return f"({text})" if number and number < 0 else text

        (r0, r1), (w0, w1) = line.values, (exact(weight, "percent") for weight in line.weights)
        if aspect == "portion":
            return f"{exact(line.contribution, self._unit)} ÷ {exact(change, self._unit)}"
        if not self._ratio:
            return f"{exact(r1)} − {exact(r0)}"
        if aspect == "contribution":
            return " + ".join(f"{self._words[each]} {exact(getattr(line, each), self._unit)}" for each in EFFECTS[1:])
        r0, r1 = r1 if r0 is None else r0, r0 if r1 is None else r1
        if aspect == "rate":
            return f"({w0} + {w1}) ÷ 2 × ({exact(r1)} − {exact(r0)})"
        all0, all1 = map(exact, self.splits[0].whole.values)
        return f"({w1} − {w0}) × ({exact(r0)} + {exact(r1)} − {all0} − {all1}) ÷ 2"
