"""From the spot of a report that was clicked to its proof, for each job."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import BaseModel, Field

from iris_wot.errors import Invalid, NotFound
from iris_wot.jobs.dossier.papers import author_of
from iris_wot.reports.figures import Undefined, compute
from iris_wot.reports.recipes import Cell, Figure, Recipe
from iris_wot.server.pages import proof
from iris_wot.server.pages.papers import Papers, fitted
from iris_wot.server.pages.proof import Proof

Place = Annotated[int | None, Field(ge=0)]

_NOTHING = "No figure stands behind this cell."


class Spot(BaseModel):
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


def prove(papers: Papers, spot: Spot) -> Proof:
    if papers.items("data_summary.parts"):
        try:
            return _in_dossier(papers, spot)
        except (LookupError, Undefined, Invalid):
            raise NotFound(_NOTHING) from None
    if papers.text("parsed_query.job") == "memo":
        return _in_memo(papers, spot)
    return proof.of_figure(papers, spot.figure) if spot.figure else proof.of_cell(papers, spot.metric, spot.place)


def _in_memo(papers: Papers, spot: Spot) -> Proof:
    from iris_wot.credit.assessment import Assessment
    from iris_wot.jobs.memo.figures import Figures

    if not (assessment := fitted(Assessment, papers.bag.get("data_summary"))):
        raise NotFound(_NOTHING)
    figures = Figures(assessment)
    about = next((each["about"] for each in papers.figures if each["id"] == spot.figure), spot.fact)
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
    return Proof(spot.figure, figure.label, value, figure.formula, facts=facts)


def _in_dossier(papers: Papers, spot: Spot) -> Proof:
    """A pack or an explanation. Each of its parts is a query with its result, as a report is."""
    if spot.figure:
        given = {each["id"]: each for each in papers.figures}[spot.figure]
        figure = Figure.model_validate({name: given[name] for name in Figure.model_fields})
        return _of_figure(papers, given["part"], figure, spot.figure, given.get("aspect"))
    if spot.metric:
        part = spot.part if spot.section is None else papers.items("parsed_query.sections")[spot.section]["part"]
        if part is None:
            raise NotFound(_NOTHING)
        return proof.of_cell(papers.part(part), spot.metric, spot.place)
    author: Any = author_of(papers.bag)
    if spot.limit is not None and author.job == "pack":
        return _of_limit(papers, author, spot.limit, spot.aspect)
    if spot.part is not None and author.job == "explanation":
        return _of_line(papers, author, spot.part, spot.key, spot.aspect)
    raise NotFound(_NOTHING)


def _of_limit(papers: Papers, author: Any, at: int, aspect: str) -> Proof:
    own = author.standings[at]
    part, names = own.limit.part, author.pens[own.limit.part].names
    if aspect == "limit":
        bound = author.special(part, "limit", Recipe(kind="value", metric=own.recipe.metric, count=at))
        return _of_figure(papers, part, bound, "", "limit")
    cell = Cell(keys=own.recipe.of.keys, prior=aspect == "prior")
    found = _of_figure(papers, part, compute(own.recipe.model_copy(update={"of": cell}), names))
    if aspect != "headroom":
        return found
    terms = (proof.written(own.limit.value, own.unit, names), found.value)
    return replace(
        found,
        label=f"{own.limit.name}: headroom",
        value=proof.written(own.headroom, "points" if own.unit == "percent" else own.unit, names),
        formula=" − ".join(terms if own.limit.side == "max" else terms[::-1]),
    )


def _of_line(papers: Papers, author: Any, part: int, key: str, aspect: str) -> Proof:
    names = author.pens[part].names
    keys = {names.cells.summary.dimensions[0]: key} if key else {}
    if aspect in ("before", "now"):
        recipe = Recipe(kind="value", metric=author.metric, of=Cell(keys=keys, prior=aspect == "before"))
        return _of_figure(papers, part, compute(recipe, names))
    if aspect not in ("contribution", "rate", "mix"):
        raise NotFound(_NOTHING)
    recipe = Recipe(kind="difference", metric=author.metric, of=Cell(keys=keys))
    return _of_figure(papers, part, author.special(part, aspect, recipe), "", aspect)


def _of_figure(papers: Papers, part: int, figure: Figure, shown_id: str = "", aspect: str | None = None) -> Proof:
    if not (names := papers.part(part).names()):
        raise NotFound(_NOTHING)
    if aspect == "limit":
        return Proof(shown_id, figure.label, proof.written(figure.value, figure.unit, names), figure.formula)
    # A contribution rests on both windows.
    both = {"against": Cell(keys=figure.of.keys, prior=True)} if aspect else {}
    return proof.of_computed(figure.model_copy(update=both), shown_id, names)
