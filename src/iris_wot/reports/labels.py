"""A figure's label, and a formula that a reader can redo on a calculator."""

from decimal import Decimal

from iris_wot.reports import shapes
from iris_wot.reports.formats import NBSP
from iris_wot.reports.names import Names
from iris_wot.reports.recipes import Recipe
from iris_wot.warehouse.catalog import Text
from iris_wot.warehouse.nouns import capital

_LABELS = {
    "value": Text(en="{of}"),
    "share": Text(en="{of} as a share of {against}", fr="{of} sur {against}"),
    "top_share": Text(en="share of the top {count} {groups} ({date})", fr="part des {count} {groups} en tête ({date})"),
    "rank": Text(en="rank of {of}", fr="rang, {of}"),
    "count": Text(en="{groups} with a value ({date})", fr="{groups} ayant une valeur ({date})"),
    "difference": Text(en="{of} less {against}", fr="{of} moins {against}"),
    "growth": Text(en="change from {against} to {of}", fr="variation entre {against} et {of}"),
    "multiple": Text(en="{of} divided by {against}", fr="{of} divisé par {against}"),
}
_OF_SHOWN = Text(en=", among the groups shown", fr=", parmi les groupes disponibles")
_FORMULAS = {
    "value": Text(en="from the warehouse", fr="issu de l’entrepôt"),
    "rank": Text(en="1 + groups with a larger value", fr="1 + groupes de valeur supérieure"),
    "count": Text(en="counted", fr="décompte"),
    "difference": Text(en="{0} − {1}"),
    "growth": Text(en="({0} − {1}) ÷ {1}"),
}
#: After a formula whose operands no row gives; and after one that has none.
_AS_READ = (
    Text(
        en="; its operands cannot be recomputed from these rows",
        fr=f"{NBSP}; ses termes ne se recalculent pas à partir de ces lignes",
    ),
    Text(en="; it cannot be recomputed from these rows", fr=f"{NBSP}; ne se recalcule pas à partir de ces lignes"),
)


def describe(recipe: Recipe, operands: tuple[Decimal, ...], names: Names) -> tuple[str, str]:
    metric, language = recipe.metric, names.language
    label = (
        _LABELS[recipe.kind]
        .to(language)
        .format(
            of=names.place(metric, recipe.of),
            against=recipe.against and names.place(metric, recipe.against),
            date=names.date(metric, recipe.of),
            groups=recipe.dimension and names.plural(recipe.dimension),
            count=recipe.count,
        )
    )
    ranged = recipe.of.keys if recipe.kind == "rank" else [recipe.dimension] if recipe.dimension else ()
    if ranged and names.cells.hides(metric, ranged, recipe.of.prior):
        label += _OF_SHOWN.to(language)
    label = capital(names.metric(metric).bare) + (f"{NBSP}: " if language == "fr" else ": ") + label
    formula = _formula(recipe, operands, names)
    if not shapes.is_taken_as_read(names.catalog, metric):
        return label, formula
    return label, formula + _AS_READ[recipe.kind == "value" and not operands].to(language)


def _formula(recipe: Recipe, operands: tuple[Decimal, ...], names: Names) -> str:
    own = names.catalog.metrics[recipe.metric]
    kind, unit = str(recipe.kind), own.unit
    if kind == "value" and operands:
        kind = (own.derived and own.derived.arithmetic) or "quotient"
        unit = "percent" if unit == "points" else "number"
    if unit in ("percent", "points"):
        written = [names.formats.full(operand, "gap" if unit == "points" else unit, 4) for operand in operands]
    else:
        # A rate that is itself an operand needs more than two places.
        written = [names.formats.full(each, "number", 6 if 0 < abs(each) < 1 else None) for each in operands]
    written = [f"({text})" if operand < 0 else text for text, operand in zip(written, operands, strict=True)]
    return _FORMULAS[kind].to(names.language).format(*written) if kind in _FORMULAS else " ÷ ".join(written)
