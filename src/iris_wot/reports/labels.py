"""A figure's label, and a formula that a reader can redo on a calculator."""

from decimal import Decimal

from iris_wot.reports.content import Recipe
from iris_wot.reports.names import Names
from iris_wot.reports.nouns import capital
from iris_wot.warehouse.catalog import Text

_LABELS = {
    "value": Text(en="{metric}: {of}", fr="{metric} : {of}"),
    "share": Text(en="{metric}, share: {of}, of {against}", fr="{metric}, part : {of}, sur {against}"),
    "top_share": Text(
        en="{metric}, share of the top {count} {groups}: {date}",
        fr="{metric}, part des {count} {groups} en tête : {date}",
    ),
    "rank": Text(en="{metric}, rank: {of}", fr="{metric}, rang : {of}"),
    "count": Text(en="{metric}, number of {groups}: {date}", fr="{metric}, nombre de groupes{by} : {date}"),
    "difference": Text(en="{metric}, difference: {of}, less {against}", fr="{metric}, écart : {of}, moins {against}"),
    "growth": Text(en="{metric}, change: {of}, on {against}", fr="{metric}, variation : {of}, sur {against}"),
    "multiple": Text(en="{metric}, multiple: {of}, over {against}", fr="{metric}, rapport : {of}, sur {against}"),
}
_FORMULAS = {
    "value": Text(en="from the warehouse", fr="issu de l’entrepôt"),
    "rank": Text(en="1 + groups with a larger value", fr="1 + groupes de valeur supérieure"),
    "count": Text(en="groups with a value", fr="groupes ayant une valeur"),
    "difference": Text(en="{0} − {1}"),
    "growth": Text(en="({0} − {1}) ÷ {1}"),
}


def describe(recipe: Recipe, operands: tuple[Decimal, ...], names: Names) -> tuple[str, str]:
    metric, language = recipe.metric, names.language
    label = (
        _LABELS[recipe.kind]
        .to(language)
        .format(
            metric=capital(names.metric(metric).bare),
            of=names.place(metric, recipe.of),
            against=recipe.against and names.place(metric, recipe.against),
            date=names.date(metric, recipe.of),
            groups=recipe.dimension and names.plural(recipe.dimension),
            by=recipe.dimension and names.by((recipe.dimension,)),
            count=recipe.count,
        )
    )
    if recipe.kind != "value" and names.unit(metric) == "percent":
        written = [names.formats.full(operand, "percent", 4) for operand in operands]
    else:
        written = [names.formats.full(operand, "number") for operand in operands]
    written = [f"({text})" if operand < 0 else text for text, operand in zip(written, operands, strict=True)]
    if recipe.kind not in _FORMULAS or (recipe.kind == "value" and operands):
        return label, " ÷ ".join(written)
    return label, _FORMULAS[recipe.kind].to(language).format(*written)
