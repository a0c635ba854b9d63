"""From the element of a report that was clicked to its proof, for each job."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import BaseModel, Field

from iris_wot.errors import Invalid, NotFound
from iris_wot.jobs.dossier.papers import author_of
from iris_wot.reports.figures import Undefined, compute
from iris_wot.reports.recipes import Cell, Figure, Recipe
from iris_wot.server.pages import proof
from iris_wot.server.pages.bag_fields import BagFields, fitted
from iris_wot.server.pages.proof import Proof

Place = Annotated[int | None, Field(ge=0)]

_NOTHING = "No figure stands behind this cell."


class Click(BaseModel):
    """The `data-` attributes of an element of a report, and of those around it."""

    figure: str = ""
    metric: str = ""
    place: str = Field(default="total", max_length=9)
    fact: str = ""
    """In a memo: what the figure is about."""
    part: Place = None
    section: Place = None
    limit: Place = None
    key: str = ""
    aspect: str = ""


def prove(fields: BagFields, click: Click) -> Proof:
    if fields.items("data_summary.parts"):
        try:
            return _in_dossier(fields, click)
        except (LookupError, Undefined, Invalid):
            raise NotFound(_NOTHING) from None
    if fields.text("parsed_query.job") == "memo":
        return _in_memo(fields, click)
    return proof.of_figure(fields, click.figure) if click.figure else proof.of_cell(fields, click.metric, click.place)


def _in_memo(fields: BagFields, click: Click) -> Proof:
    from iris_wot.credit.assessment import Assessment
    from iris_wot.jobs.memo.figures import Figures

    if not (assessment := fitted(Assessment, fields.bag.get("data_summary"))):
        raise NotFound(_NOTHING)
    figures = Figures(assessment)
    about = next((each["about"] for each in fields.figures if each["id"] == click.figure), click.fact)
    if about not in figures:
        raise NotFound(_NOTHING)
    figure = figures.by_about[about]
    value = figures.money(figure.value) if figure.unit == "money" else figures.written(about)
    policy = f"{assessment.policy.name}, version {assessment.policy.version}"
    facts = {
        "unrounded": f"{figure.value:f}",
        "policy": policy,
        "source": "The deal as it was sent. No warehouse is read.",
    }
    return Proof(click.figure, figure.label, value, figure.formula, facts=facts)


def _in_dossier(fields: BagFields, click: Click) -> Proof:
    """A pack or an explanation. Each of its parts is a query with its result, as a report is."""
    if click.figure:
        given = {each["id"]: each for each in fields.figures}[click.figure]
        figure = Figure.model_validate({name: given[name] for name in Figure.model_fields})
        return _of_figure(fields, given["part"], figure, click.figure, given.get("aspect"))
    if click.metric:
        part = click.part if click.section is None else fields.items("parsed_query.sections")[click.section]["part"]
        if part is None:
            raise NotFound(_NOTHING)
        return proof.of_cell(fields.part(part), click.metric, click.place)
    author: Any = author_of(fields.bag)
    if click.limit is not None and author.job == "pack":
        return _of_limit(fields, author, click.limit, click.aspect)
    if click.part is not None and author.job == "explanation":
        return _of_line(fields, author, click.part, click.key, click.aspect)
    raise NotFound(_NOTHING)


def _of_limit(fields: BagFields, author: Any, at: int, aspect: str) -> Proof:
    own = author.standings[at]
    part, names = own.limit.part, author.pens[own.limit.part].names
    if aspect == "limit":
        bound = author.special(part, "limit", Recipe(kind="value", metric=own.recipe.metric, count=at))
        return _of_figure(fields, part, bound, "", "limit")
    cell = Cell(keys=own.recipe.of.keys, prior=aspect == "prior")
    found = _of_figure(fields, part, compute(own.recipe.model_copy(update={"of": cell}), names))
    if aspect != "headroom":
        return found
    terms = (proof.written(own.limit.value, own.unit, names), found.value)
    return replace(
        found,
        label=f"{own.limit.name}: headroom",
        value=proof.written(own.headroom, "points" if own.unit == "percent" else own.unit, names),
        formula=" − ".join(terms if own.limit.side == "max" else terms[::-1]),
    )


def _of_line(fields: BagFields, author: Any, part: int, key: str, aspect: str) -> Proof:
    names = author.pens[part].names
    keys = {names.cells.summary.dimensions[0]: key} if key else {}
    if aspect in ("before", "now"):
        recipe = Recipe(kind="value", metric=author.metric, of=Cell(keys=keys, prior=aspect == "before"))
        return _of_figure(fields, part, compute(recipe, names))
    if aspect not in ("contribution", "rate", "mix"):
        raise NotFound(_NOTHING)
    recipe = Recipe(kind="difference", metric=author.metric, of=Cell(keys=keys))
    return _of_figure(fields, part, author.special(part, aspect, recipe), "", aspect)


def _of_figure(fields: BagFields, part: int, figure: Figure, shown_id: str = "", aspect: str | None = None) -> Proof:
    if not (names := fields.part(part).names()):
        raise NotFound(_NOTHING)
    if aspect == "limit":
        return Proof(shown_id, figure.label, proof.written(figure.value, figure.unit, names), figure.formula)
    # A contribution rests on both windows.
    both = {"against": Cell(keys=figure.of.keys, prior=True)} if aspect else {}
    return proof.of_computed(figure.model_copy(update=both), shown_id, names)
