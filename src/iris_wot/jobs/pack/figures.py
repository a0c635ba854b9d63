"""The author's figures about limits."""

from collections.abc import Sequence
from decimal import Decimal
from typing import cast

from iris_wot.jobs.pack.agenda import Agenda
from iris_wot.jobs.pack.appetite import Standing
from iris_wot.jobs.pack.claims import TALLIES, limit_of
from iris_wot.jobs.pack.phrases import phrases
from iris_wot.reports.claims.claim import Claim
from iris_wot.reports.claims.figures import as_claim
from iris_wot.reports.figures import Undefined
from iris_wot.reports.formats import EXACT, Formats
from iris_wot.reports.recipes import Cell, FigureUnit, Recipe
from iris_wot.reports.series import Defined


def recipe_of(agenda: Agenda, standings: Sequence[Standing], claim: Claim) -> Recipe | None:
    if claim.aspect in TALLIES:
        return Recipe(kind="value", metric=claim.metric, aspect=claim.aspect)
    if claim.aspect not in ("value", "floor", "limit", "headroom"):
        return None
    if (at := limit_of(agenda, claim)) is None:
        raise Undefined("This pack has no such limit. Give the `metric`, `part` and `of` that are listed with it.")
    if claim.aspect in ("value", "floor"):
        return standings[at].recipe
    # A limit on a share is written as the share is.
    as_share = claim.aspect == "limit" and agenda.limits[at].on_share
    cell = Cell(keys={"limit": str(at)})
    return Recipe(
        kind="share" if as_share else "value", metric=claim.metric, of=cell, part=claim.part, aspect=claim.aspect
    )


def define(agenda: Agenda, standings: Sequence[Standing], formats: Formats, recipe: Recipe) -> Defined:
    say, aspect = phrases(agenda.language), recipe.aspect or ""
    if aspect in TALLIES:
        count = sum(aspect == "limits" or own.status == "breach" for own in standings)
        count += len(agenda.withheld_limits) * (aspect == "limits")
        return Defined(Decimal(count), "count", say[f"count_{aspect}"], say["counted"])
    known = recipe.kind in ("value", "share") and aspect in ("limit", "headroom")
    if not known or (at := limit_of(agenda, as_claim(recipe))) is None:
        raise Undefined("This pack has no such figure.")
    own = standings[at]
    bound, label = own.limit.value, say["worst"].format(end=say[aspect], who=own.limit.name)
    unit, style = cast(FigureUnit, own.unit), "share" if own.limit.on_share else own.unit
    if aspect == "limit":
        # A limit is never rounded.
        (usual,), last = (
            formats.steps([(bound, style)]),
            Decimal(1).scaleb(int(bound.normalize(EXACT).as_tuple().exponent)),
        )
        return Defined(bound, unit, label, say["from_file"], last if bound and last < usual else None)
    if own.current is None or (room := own.headroom) is None:
        raise Undefined(f"The value of {own.limit.name!r} is not available.")
    terms = [formats.exact(each, own.unit) for each in (bound, own.current)]
    formula = " − ".join(terms if own.limit.side == "max" else terms[::-1])
    if unit not in ("percent", "points"):
        return Defined(room, unit, label, formula)
    # To the digits of the value beside it, so that a reader's subtraction comes out.
    step, _ = formats.steps([(own.current, style), (bound, style)])
    return Defined(room, "points", label, formula, step if abs(room) >= step else None)
