"""The routes of an import: bringing files in, answering for them, and seeing what IRIS made of them."""

import asyncio
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from pydantic import Field

from iris_wot.documents import Body
from iris_wot.errors import Forbidden, Invalid
from iris_wot.hive.hive import Hive
from iris_wot.hive.requests import PlainText, require_owner
from iris_wot.hive.users import Role, User
from iris_wot.jobs.web.imports import bring, slot
from iris_wot.jobs.web.pins import warehouse_of
from iris_wot.server import proposing, uploads
from iris_wot.server.access import Caller, TheHive
from iris_wot.server.heavy import bounded
from iris_wot.warehouse.source import Source

router = APIRouter()

#: How many of a dimension's values an example is tried with.
_FEW = 500


class LocalImport(Body):
    name: PlainText
    path: PlainText | None = None
    paths: tuple[PlainText, ...] = ()
    tables: tuple[PlainText, ...] = ()
    answers: tuple[PlainText, ...] = ()
    replace: bool = False
    append: bool = False


class Answers(Body):
    answers: tuple[PlainText, ...] = Field(min_length=1, description="Each is KEY=VALUE.")


class Consent(Body):
    agreed: Literal[True] = Field(description="The user has seen `proposer.sends`, and agrees to send it.")


@router.post("/imports")
async def upload(
    request: Request,
    user: Caller,
    hive: TheHive,
    name: PlainText,
    filename: PlainText = "upload",
    answer: Annotated[list[PlainText] | None, Query()] = None,
    replace: bool = False,
    append: bool = False,
) -> dict[str, Any]:
    user.require(Role.ANALYST, "import data")
    answers = _answers(answer or (), replace)
    async with slot(user):
        with tempfile.TemporaryDirectory(dir=hive.home.scratch, prefix="upload-") as folder:
            files = await uploads.receive(request, Path(folder), filename)
            return await _bring(hive, user, name=name, answers=answers, files=files, append=append)


@router.post("/imports/local")
async def local(body: LocalImport, user: Caller, hive: TheHive) -> dict[str, Any]:
    require_owner(user, "import from the server's disk or its ClickHouse")
    paths = [Path(each) for each in (body.path, *body.paths) if each]
    if bool(paths) == bool(body.tables):
        raise Invalid("Give either `paths` or `tables`.")
    what = {"files": uploads.named((path, path.name) for path in paths), "tables": body.tables, "append": body.append}
    async with slot(user):
        return await _bring(hive, user, name=body.name, answers=_answers(body.answers, body.replace), **what)


@router.get("/imports/progress")
async def progress(name: PlainText, user: Caller, hive: TheHive) -> dict[str, Any]:
    return await warehouse_of(hive).progress(user.name, name) or {"step": "", "done": 0}


@router.post("/catalogs/{name}/answers")
async def answer(name: PlainText, body: Answers, user: Caller, hive: TheHive) -> dict[str, Any]:
    await warehouse_of(hive).require_importer(name, user.name, "answer for it")
    user.require(Role.ANALYST, "import data")
    answers = _answers(body.answers, False)
    # A difference is told with the file's whole total, and the caller's scope may have narrowed since they sent it.
    controls = (value for key, value in answers.items() if key.casefold().startswith("control"))
    if user.scope and any(value.strip().casefold() not in ("none", "auto") for value in controls):
        raise Forbidden("A control total is of a whole file, which may go beyond your scope. Give it with the file.")
    async with slot(user):
        return await _bring(hive, user, name=name, answers=answers)


@router.get("/catalogs/{name}/data")
@bounded
async def describe(name: PlainText, user: Caller, hive: TheHive) -> dict[str, Any]:
    return await understood(hive, user, name)


async def understood(hive: Hive, user: User, name: str) -> dict[str, Any]:
    from iris_wot.warehouse.totals import totals

    data, source = await _described(hive, user, name)
    return data | {
        "totals": await totals(source, warehouse_of(hive).select),
        "examples": await asyncio.to_thread(_answerable, data["examples"], source),
        "scope": user.scope,
        "warnings": _reach(source),
        "proposer": proposing.offer(hive, data),
    }


@router.post("/catalogs/{name}/proposals")
async def proposals(name: PlainText, body: Consent, user: Caller, hive: TheHive) -> dict[str, Any]:
    data, _ = await _described(hive, user, name)
    async with slot(user):
        return await proposing.propose(hive, user, data)


async def _described(hive: Hive, user: User, name: str) -> tuple[dict[str, Any], Source]:
    found: tuple[dict[str, Any], Source] = await warehouse_of(hive).imported(
        name, user.name, user.scope, hive.home.vocabulary
    )
    return found


def _answers(given: Sequence[str], replace: bool) -> dict[str, str]:
    pairs = [*given, "replace=yes"] if replace else given
    for pair in pairs:
        if not all(part.strip() for part in pair.partition("=")):
            raise Invalid(f"An answer is KEY=VALUE, such as dates=dmy, and not {pair[:80]!r}.")
    return {key.strip(): value for key, _, value in (pair.partition("=") for pair in pairs)}


async def _bring(hive: Hive, user: User, **order: Any) -> dict[str, Any]:
    both = await asyncio.gather(bring(hive, user, **order), asyncio.to_thread(_compile_grammar))
    result: dict[str, Any] = both[0]
    if result["loaded"]:
        # An import opens nothing: its sender sees it through their scope, like any other catalog.
        source = await warehouse_of(hive).source(result["name"], user.scope, user.name)
        result["examples"] = await asyncio.to_thread(_answerable, result["examples"], source)
        result["assumptions"] += _reach(source)
    return result


def _compile_grammar() -> None:
    """The examples will need it, and this process has nothing else to do while the warehouse's loads."""
    from iris_wot.questions.parse import all_words

    all_words()


def _answerable(questions: list[str], source: Source) -> list[str]:
    from iris_wot.questions import Decline, read_question

    if not all(source.values.get(dimension) for dimension in source.scope):
        return []
    # Learning every customer's name takes seconds, and an example needs only the names that it holds.
    said = " ".join(questions)
    few = {d: (*own[:_FEW], *(v for v in own[_FEW:] if v.name in said)) for d, own in source.values.items()}
    brief = source.model_copy(update={"values": few})
    return [question for question in questions if not isinstance(read_question(question, brief), Decline)]


def _reach(source: Source) -> list[str]:
    said = []
    for dimension, values in source.scope.items():
        if not source.values.get(dimension):
            said.append(
                f"Your scope is {dimension} = {', '.join(values)}, and no row has that in a column named "
                f"{dimension}. You cannot ask about this file until one has."
            )
    return said
