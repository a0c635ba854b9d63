"""From the element of a report that was clicked to its proof, for each job."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import BaseModel, Field

from iris_wot.errors import Invalid, NotFound
from iris_wot.jobs.pack.claims import about_limit
from iris_wot.jobs.registry import gather
from iris_wot.reports.figures import Undefined, compute
from iris_wot.reports.material import Material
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
            return _in_parts(fields, click)
        except (LookupError, Undefined, Invalid):
            raise NotFound(_NOTHING) from None
    if fields.text("parsed_query.job") == "memo":
        return _in_memo(fields, click)
    return proof.of_figure(fields, click.figure) if click.figure else proof.of_cell(fields, click.metric, click.place)


def _in_memo(fields: BagFields, click: Click) -> Proof:
    from iris_wot.credit.assessment import Assessment
    from iris_wot.jobs.memo.fields import migrated
    from iris_wot.jobs.memo.figures import Figures

    if not (assessment := fitted(Assessment, fields.bag.get("data_summary"))):
        raise NotFound(_NOTHING)
    figures = Figures(assessment, "fr" if fields.text("parsed_query.language") == "fr" else "en")
    cited = (migrated(each) for each in fields.figures if each["id"] == click.figure)
    about = next((f"{each.get('aspect')}:{each.get('metric')}" for each in cited), click.fact)
    if about not in figures.by_about:
        raise NotFound(_NOTHING)
    figure = figures.by_about[about]
    value = figures.style(about).write(figure.value, figures.formats)
    policy = f"{assessment.policy.name}, version {assessment.policy.version}"
    facts = {
        "unrounded": f"{figure.value:f}",
        "policy": policy,
        "source": "The deal as it was sent. No warehouse is read.",
    }
    return Proof(click.figure, figure.label, value, figure.formula, facts=facts)


def _in_parts(fields: BagFields, click: Click) -> Proof:
    """A pack or an explanation. Each of its parts is a query with its result, as a report is."""
    if click.figure:
        given = {each["id"]: each for each in fields.figures}[click.figure]
        figure = Figure.model_validate({name: given[name] for name in Figure.model_fields})
        return _of_figure(fields, given["part"], figure, click.figure, given.get("aspect"))
    if click.metric:
        part = click.part if click.section is None else _part_of(fields, click.section)
        if part is None:
            raise NotFound(_NOTHING)
        return proof.of_cell(fields.part(part), click.metric, click.place)
    job: Any = gather(fields.bag)
    if click.limit is not None and job.ask.job == "pack":
        return _of_limit(fields, job, click.limit, click.aspect)
    if click.part is not None and job.ask.job == "explanation":
        return _of_line(fields, job.material, click.part, click.key, click.aspect)
    raise NotFound(_NOTHING)


def _part_of(fields: BagFields, section: int) -> int | None:
    answer = gather(fields.bag).part_of(section)
    return answer.part if answer else None


def _of_limit(fields: BagFields, job: Any, at: int, aspect: str) -> Proof:
    own, figures = job.standings[at], job.material.figures
    part, names = own.limit.part, job.material.parts[own.limit.part].names
    if aspect == "limit":
        return _of_figure(fields, part, figures.work_out(job.recipe(about_limit(job.ask, aspect, at))), "", aspect)
    cell = Cell(keys=own.recipe.of.keys, prior=aspect == "prior")
    found = _of_figure(fields, part, compute(own.recipe.model_copy(update={"of": cell}), names))
    if aspect != "headroom":
        return found
    room = figures.work_out(job.recipe(about_limit(job.ask, aspect, at)))
    return replace(found, label=room.label, value=proof.written(room.value, room.unit, names), formula=room.formula)


def _of_line(fields: BagFields, material: Material, part: int, key: str, aspect: str) -> Proof:
    answer = material.parts[part]
    metric, keys = answer.summary.metrics[0], {answer.summary.dimensions[0]: key} if key else {}
    if aspect in ("before", "now"):
        recipe = Recipe(kind="value", metric=metric, of=Cell(keys=keys, prior=aspect == "before"))
        return _of_figure(fields, part, compute(recipe, answer.names))
    if aspect not in ("contribution", "rate", "mix"):
        raise NotFound(_NOTHING)
    recipe = Recipe(kind="difference", metric=metric, of=Cell(keys=keys), part=part, aspect=aspect)
    return _of_figure(fields, part, material.figures.work_out(recipe), "", aspect)


def _of_figure(fields: BagFields, part: int, figure: Figure, shown_id: str = "", aspect: str | None = None) -> Proof:
    if not (names := fields.part(part).names()):
        raise NotFound(_NOTHING)
    if aspect and fields.text("parsed_query.job") == "pack":
        return Proof(shown_id, figure.label, proof.written(figure.value, figure.unit, names), figure.formula)
    # A contribution rests on both windows.
    both = {"against": Cell(keys=figure.of.keys, prior=True)} if aspect else {}
    return proof.of_computed(figure.model_copy(update=both), shown_id, names)
