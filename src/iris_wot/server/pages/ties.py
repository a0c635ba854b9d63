"""One number of a tie-out, beside the paper: what it was held against, and the form by which a person ties it."""

import asyncio
from collections.abc import Iterator

from fastapi import APIRouter, Request, Response

from iris_wot.errors import Conflict, NotFound
from iris_wot.hive.users import Role
from iris_wot.jobs.tieout.fields import TieOutSummary, reference
from iris_wot.jobs.tieout.numbers import Number
from iris_wot.jobs.tieout.words import remarks
from iris_wot.jobs.web.pins import WAITING
from iris_wot.server.access import Caller, TheHive, VisibleRun
from iris_wot.server.heavy import bounded
from iris_wot.server.pages.bag_fields import BagFields
from iris_wot.server.pages.render import render
from iris_wot.server.papers import tied_out

#: Characters of its passage that are shown on each side of a number.
_AROUND = 160

router = APIRouter()


@router.get("/runs/{run_id}/number/{sha256}/{at}")
@bounded
async def number(request: Request, run: VisibleRun, user: Caller, hive: TheHive, sha256: str, at: int) -> Response:
    if sha256 != run.report_sha256:
        raise Conflict("This tie-out has been revised. Reload the page.")
    _, summary = await tied_out(hive, run)
    if not 0 <= at < len(summary.numbers):
        raise NotFound("This paper has no such number.")
    own = summary.numbers[at]
    passage, tie = summary.paper.passages[own.passage], next((t for t in summary.ties if t.anchor == own.anchor), None)
    before, after = passage.text[: own.start], passage.text[own.end :]
    decides = run.state in WAITING and (run.requester == user.name or Role.REVIEWER in user.roles)
    return render(
        request,
        "review/number.html",
        id=reference(at),
        number=own,
        passage=passage,
        before="…" * bool(before[:-_AROUND]) + before[-_AROUND:],
        after=after[:_AROUND] + "…" * bool(after[_AROUND:]),
        remarks=remarks(own, "en"),
        proofs=await asyncio.to_thread(lambda: list(_proofs(own, summary))),
        tie=tie,
        ties=decides and (own.status == "untied" or tie is not None),
        asks=not run.inputs["paper"]["alone"],
    )


def _proofs(number: Number, summary: TieOutSummary) -> Iterator[object]:
    """For each figure that it follows from. One that no recipe gives, such as a sum of two groups, shows its answer."""
    from iris_wot.reports.answer import Answer
    from iris_wot.reports.claims.figures import as_recipe
    from iris_wot.reports.figures import Undefined, compute
    from iris_wot.server.pages import proof

    for claim in dict.fromkeys(number.basis.claims() if number.basis else ()):
        part, recipe = summary.parts[claim.part], as_recipe(claim)
        names = Answer(part.query, part.result, part.summary).names
        try:
            if recipe is None or claim.over_time or claim.aspect:
                raise Undefined("It has no recipe.")
            yield proof.of_computed(compute(recipe.model_copy(update={"part": 0}), names), "", names)
        except Undefined:
            bag = {"parsed_query": part.query, "data_result": part.result, "data_summary": part.summary}
            yield proof.Proof(
                "", part.query.reading, "", "", rows=BagFields(bag).table(), statements=part.summary.statements
            )
