"""A figure's recipe is a claim without an amount, so the same evaluator recomputes it."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from iris_wot.errors import Invalid
from iris_wot.reports.claims.claim import Amount, Claim, Key, Kind, Subject, Unverifiable, whole
from iris_wot.reports.claims.evaluate import Evaluator, unit_fault
from iris_wot.reports.claims.precision import matcher
from iris_wot.reports.claims.reasons import decimal
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.result import DataSummary

_KINDS: dict[str, Kind] = {"difference": "gap", "growth": "growth", "multiple": "ratio", "share": "share"}


def recompute(recipe: Recipe, summary: DataSummary) -> Decimal:
    """A figure's value, from the data alone. Raises `Invalid` where the data does not have it."""
    try:
        return decimal(Evaluator(summary).measure(as_claim(recipe)))
    except Unverifiable as why:
        raise Invalid(f"A {recipe.kind} of {recipe.metric} cannot be recomputed. {why}") from why


def as_claim(recipe: Recipe) -> Claim:
    claim = _measure_of(recipe)
    return replace(claim, part=recipe.part, aspect=recipe.aspect) if recipe.part or recipe.aspect else claim


def as_recipe(claim: Claim) -> Recipe | None:
    """The figure that a claim's amount is. None if it is not one that a recipe can give."""
    of, against = cell_of(claim.of), claim.against and cell_of(claim.against)
    known = {"metric": claim.metric, "part": claim.part, "aspect": claim.aspect}
    if claim.kind == "share" and claim.of.top and claim.against is None:
        top = {"kind": "top_share", "dimension": claim.of.along, "count": claim.of.top}
        return Recipe.model_validate(known | top | {"of": Cell(prior=claim.of.prior)})
    kinds = {theirs: own for own, theirs in _KINDS.items()} | {"value": "value", "count": "count"}
    if of is None or claim.kind not in kinds or (claim.against and against is None):
        return None
    if claim.kind == "share" and against is None and PERIOD in of.keys and len(of.keys) > 1:
        against = Cell(keys={PERIOD: of.keys[PERIOD]})
    return Recipe.model_validate(
        known | {"kind": kinds[claim.kind], "of": of, "against": against, "dimension": claim.along}
    )


def _measure_of(recipe: Recipe) -> Claim:
    """A count, a rank and a top share are of the groups that are shown, as their labels say."""
    of, against = subject_of(recipe.of), subject_of(recipe.against) if recipe.against else None
    metric, none = recipe.metric, whole(0)
    match recipe.kind:
        case "value":
            return Claim("value", metric, none, of)
        case "count":
            return Claim("count", metric, none, of, along=recipe.dimension, of_shown=True)
        case "rank":
            along, across, *_ = (*recipe.of.keys, None, None)
            return Claim("rank", metric, none, of, along=along, across=across, of_shown=True)
        case "top_share":
            if not recipe.dimension or not recipe.count:
                raise Unverifiable("A top share needs a dimension and a count.")
            top = Subject(of.keys, of.prior, recipe.dimension, recipe.count)
            return Claim("share", metric, none, top, against or of, of_shown=True)
        case "share":
            against = against or Subject(prior=of.prior)
    return Claim(_KINDS[recipe.kind], metric, none, of, against)


def writes(amount: Amount, value: Fraction, unit: str, currency: str, signed: bool = True) -> bool:
    """Whether an amount is a fair way to write a figure. Words may carry its sign: `fell by 5%`."""
    if unit_fault(amount, unit, currency):
        return False
    test = matcher(amount)
    return bool(test(value) or (not signed and amount.value >= 0 and test(abs(value))))


def subject_of(cell: Cell) -> Subject:
    return Subject(tuple(Key(dimension, (value,)) for dimension, value in sorted(cell.keys.items())), cell.prior)


@lru_cache(maxsize=4096)
def cell_of(subject: Subject) -> Cell | None:
    """None for several groups taken together."""
    if subject.along or any(key.exclude or len(key.values) != 1 for key in subject.keys):
        return None
    return Cell(keys={key.dimension: key.values[0] for key in subject.keys}, prior=subject.prior)
