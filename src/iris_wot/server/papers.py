"""The routes of a tie-out: sending a paper, its numbers, its commented copy, and a person's ties."""

import asyncio
import tempfile
from pathlib import Path
from typing import Annotated, Any, Self

from fastapi import APIRouter, Header, Query, Request, Response
from pydantic import Field, model_validator

from iris_wot.documents import Body, check_paper_size
from iris_wot.errors import Conflict, Invalid
from iris_wot.hive import copies, decisions, submitting, views
from iris_wot.hive.hive import Hive
from iris_wot.hive.requests import MAX_QUESTION_CHARS, PlainText
from iris_wot.hive.users import User
from iris_wot.jobs.sources import glossary_at
from iris_wot.jobs.tieout.fields import Errand, TieOutSummary, reference
from iris_wot.jobs.tieout.numbers import Tie
from iris_wot.jobs.tieout.words import omissions
from iris_wot.jobs.web import papers, pins
from iris_wot.server.access import Caller, TheHive, VisibleRun
from iris_wot.server.heavy import bounded, heavy
from iris_wot.server.runs import shown
from iris_wot.server.uploads import in_memory, receive
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger.run import Run, State

_MEDIA_TYPES = {
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
}

router = APIRouter()


class Said(Body):
    number: str = Field(pattern=r"^N[1-9][0-9]{0,5}$", description="Its `id`, such as N12.")
    question: PlainText = Field(default="", max_length=MAX_QUESTION_CHARS, description="It is this question's answer.")
    source: PlainText = Field(default="", max_length=300, description="It is from there, and not from the data.")
    forget: bool = Field(default=False, description="Take back what was said of it.")

    @model_validator(mode="after")
    def _one_thing(self) -> Self:
        if bool(self.question.strip()) + bool(self.source.strip()) + self.forget != 1:
            raise ValueError("give one of `question`, `source` and `forget`")
        return self


class Ties(Body):
    report_sha256: PlainText = Field(max_length=200)
    ties: tuple[Said, ...] = Field(min_length=1, max_length=200)


@router.post("/tieouts", status_code=202)
async def send(
    request: Request,
    user: Caller,
    hive: TheHive,
    filename: Annotated[PlainText, Query(max_length=1_000)] = "paper",
    catalog: Annotated[PlainText, Query(max_length=200)] = "",
    period: Annotated[PlainText, Query(max_length=200)] = "",
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> Response:
    async with in_memory(user.name):
        sent = papers.PaperRequest.of(*await _received(request, hive, filename), catalog, period)
        run = await submitting.start(hive, user, sent, idempotency_key or None)
    return await shown(hive, user, run, 202)


@router.get("/runs/{run_id}/numbers")
@bounded
async def numbers(run: VisibleRun, hive: TheHive) -> dict[str, Any]:
    errand, summary = await tied_out(hive, run)
    own = {"text", "status", "place", "reading", "value", "unit", "shown", "stale", "note"}
    return {
        "counts": summary.counts,
        "numbers": [{"id": reference(at), **each.model_dump(include=own)} for at, each in enumerate(summary.numbers)],
        "unread": list(omissions(summary.paper.unread, errand.language)),
    }


@router.get("/runs/{run_id}/paper")
@heavy
async def paper(run: VisibleRun, hive: TheHive) -> Response:
    from iris_wot.jobs.tieout.copy import commented, copy_name

    errand, summary = await tied_out(hive, run)
    original = await hive.ledger.read(reading.file, errand.sha256)
    draft = copies.draft_mark(run, errand.language)
    content = await asyncio.to_thread(commented, original, errand, summary, run.id, draft)
    name = copy_name(errand, summary, run.state != State.PUBLISHED)
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, 200, headers, _MEDIA_TYPES.get(summary.paper.format, "application/octet-stream"))


@router.post("/runs/{run_id}/ties")
async def tie(run: VisibleRun, body: Ties, user: Caller, hive: TheHive) -> Response:
    """It is a revision, so the same people may make it, and it stands in the run's history."""
    decision = papers.Retying(decision="revise", report_sha256=body.report_sha256, ties=())
    decisions.check(user, run, decision)
    hive.workers.require_room(user.name)
    ties, pin = await hive.workers.run(user.name, _ties, hive, user, run, body), await pins.pin_of(hive, run)
    await hive.ledger.read(papers.check_room, user.name, pin, ties)
    revised = await decisions.decide(hive, user, run.id, decision.model_copy(update={"ties": ties}))
    await hive.ledger.write(None, lambda transaction: papers.remember(transaction, user.name, pin, ties))
    return await shown(hive, user, revised)


async def tied_out(hive: Hive, run: Run) -> tuple[Errand, TieOutSummary]:
    if run.web or "paper" not in run.inputs:
        raise Conflict("This run is no tie-out. Send a paper to /api/tieouts.")
    if not run.report_sha256:
        raise Conflict(f"This tie-out has no result: it is {run.state}. {run.message or ''}".strip())
    bag = await hive.ledger.read(views.bag, run, {"parsed_query", "data_summary"})
    return Errand.model_validate(bag["parsed_query"]), await asyncio.to_thread(
        TieOutSummary.model_validate, bag["data_summary"]
    )


async def _received(request: Request, hive: Hive, filename: str) -> tuple[bytes, str]:
    if size := int(request.headers.get("content-length", 0)):
        check_paper_size(size, filename[-120:])
    with tempfile.TemporaryDirectory(dir=hive.home.scratch, prefix="paper-") as folder:
        file, *others = await receive(request, Path(folder), filename)
        if others:
            raise Invalid("Send one paper at a time.")
        return await asyncio.to_thread(file.path.read_bytes), file.name


async def _ties(hive: Hive, user: User, run: Run, body: Ties) -> tuple[Tie, ...]:
    _, summary = await tied_out(hive, run)
    ties = tuple({each.anchor: each for each in (_tie(said, summary, user) for said in body.ties)}.values())
    await _check_questions(hive, user, run, [each.question for each in ties if each.question])
    return ties


def _tie(said: Said, summary: TieOutSummary, user: User) -> Tie:
    if (at := int(said.number[1:]) - 1) >= len(summary.numbers):
        raise Invalid(f"There is no {said.number}: the paper has {len(summary.numbers):,} numbers.")
    number = summary.numbers[at]
    # Nobody's word makes a difference go away.
    if number.status != "untied" and all(each.anchor != number.anchor for each in summary.ties):
        raise Conflict(f"{said.number} ({number.text}) is marked {number.status}. Only an untied number can be tied.")
    question, source = (" ".join(text.split()) for text in (said.question, said.source))
    return Tie(anchor=number.anchor, question=question, source=source, by=user.name)


async def _check_questions(hive: Hive, user: User, run: Run, questions: list[str]) -> None:
    """One that cannot be read is never remembered. It is read as its own author may ask it."""
    from iris_wot.questions import Decline, read_question

    if not questions:
        return
    if run.inputs["paper"]["alone"]:
        raise Invalid("This tie-out reads no catalog, so its numbers answer no question. Say where this one is from.")
    source = (await glossary_at(pins.warehouse_of(hive), await pins.latest_for(hive, user, run), run.scope)).source
    for question in questions:
        read = await asyncio.to_thread(read_question, question, source)
        # What is whole and unsupported may only lack the period, which the paper gives.
        if isinstance(read, Decline) and (read.unread or read.outcome != "unsupported"):
            raise Invalid(read.reason + f" Try: {'; '.join(read.choices[:4])}." * bool(read.choices))
