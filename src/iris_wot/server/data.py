"""The routes that bring data in, and those that show, check, share and remove a catalog."""

import asyncio
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from pydantic import Field
from starlette.requests import ClientDisconnect

from iris_wot.documents import Body
from iris_wot.errors import Invalid, Overloaded, Unavailable
from iris_wot.hive.hive import Hive
from iris_wot.hive.requests import PlainText, require_owner
from iris_wot.hive.users import OWNER, Role, User
from iris_wot.jobs.web import pins
from iris_wot.jobs.web.pins import warehouse_of
from iris_wot.server.access import Caller, TheHive
from iris_wot.warehouse.order import ImportRequest, Upload
from iris_wot.warehouse.source import Source

#: Catalogs that one user may have imported. The owner has no limit.
QUOTA = 20
#: An import holds one of the warehouse's threads, which questions need too.
MAX_IMPORTS = 4
#: An upload that stalls must not keep its slot.
SILENCE_SECONDS = 60

router = APIRouter()
_importing: list[str] = []


class LocalImport(Body):
    name: PlainText
    path: PlainText | None = None
    tables: tuple[PlainText, ...] = ()
    answers: tuple[PlainText, ...] = ()
    replace: bool = False


class Check(Body):
    catalog: PlainText
    directory: PlainText


class Share(Body):
    min_cell: int | None = Field(default=None, ge=1, le=1_000_000)
    hide: tuple[PlainText, ...] = Field(default=(), description="Dimensions to hide, beside those found to be names.")
    show: tuple[PlainText, ...] = Field(
        default=(), description="Dimensions to show, that a guess or `hide` has hidden."
    )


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
    # The name is only shown. The bytes go to a private file, which is gone when the request ends.
    shown = re.split(r"[/\\]", filename)[-1].strip(". \t\r\n")[-200:] or "upload"
    with _slot(user), tempfile.NamedTemporaryFile(dir=hive.home.scratch, prefix="upload-") as file:
        try:
            blocks = request.stream()
            while block := await asyncio.wait_for(anext(blocks, b""), SILENCE_SECONDS):
                await asyncio.to_thread(file.write, block)
            file.flush()
        except (ClientDisconnect, TimeoutError):
            raise Invalid("The upload was cut short. Send the file again.") from None
        except OSError as error:
            raise Unavailable(f"The server cannot keep the upload: {error.strerror}.") from None
        return await _bring(
            hive, user, name=name, answers=answers, files=[Upload(path=Path(file.name), name=shown)], append=append
        )


@router.post("/imports/local")
async def local(body: LocalImport, user: Caller, hive: TheHive) -> dict[str, Any]:
    require_owner(user, "import from the server's disk or its ClickHouse")
    if bool(body.path) == bool(body.tables):
        raise Invalid("Give either a `path` or `tables`.")
    what = (
        {"files": [Upload(path=Path(body.path), name=Path(body.path).name)]} if body.path else {"tables": body.tables}
    )
    with _slot(user):
        return await _bring(hive, user, name=body.name, answers=_answers(body.answers, body.replace), **what)


@router.get("/imports/progress")
async def progress(name: PlainText, user: Caller, hive: TheHive) -> dict[str, Any]:
    return await warehouse_of(hive).progress(user.name, name) or {"step": "", "done": 0}


@router.post("/catalogs/check")
async def check(body: Check, user: Caller, hive: TheHive) -> dict[str, Any]:
    require_owner(user, "check files on the server's disk")
    found = await warehouse_of(hive).check(Path(body.catalog), Path(body.directory))
    return {"ok": not found["faults"], **found}


@router.get("/catalogs/{name}")
async def describe(name: PlainText, user: Caller, hive: TheHive) -> Any:
    return await warehouse_of(hive).describe(name, user.name, bool(user.scope))


@router.post("/catalogs/{name}/share")
async def share(name: PlainText, user: Caller, hive: TheHive, body: Share | None = None) -> Any:
    await warehouse_of(hive).share(name, user.name, *((body.min_cell, body.hide, body.show) if body else ()))
    return await describe(name, user, hive)


@router.delete("/catalogs/{name}/share")
async def unshare(name: PlainText, user: Caller, hive: TheHive) -> Any:
    await warehouse_of(hive).unshare(name, user.name)
    return await describe(name, user, hive)


@router.delete("/catalogs/{name}")
async def remove(name: PlainText, user: Caller, hive: TheHive) -> dict[str, Any]:
    await warehouse_of(hive).remove(name, user.name)
    return {"removed": name}


def _answers(given: Sequence[str], replace: bool) -> dict[str, str]:
    pairs = [*given, "replace=yes"] if replace else given
    for pair in pairs:
        if not all(part.strip() for part in pair.partition("=")):
            raise Invalid(f"An answer is KEY=VALUE, such as dates=dmy, and not {pair[:80]!r}.")
    return {key.strip(): value for key, _, value in (pair.partition("=") for pair in pairs)}


@contextmanager
def _slot(user: User) -> Iterator[None]:
    """Taken before an upload's first byte, so that it bounds the disk as well as the threads."""
    if len(_importing) >= MAX_IMPORTS or (user != OWNER and user.name in _importing):
        raise Overloaded("Another import is running. Try again when it ends.")
    _importing.append(user.name)
    try:
        yield
    finally:
        _importing.remove(user.name)


async def _bring(hive: Hive, user: User, **order: Any) -> dict[str, Any]:
    quota = None if user == OWNER else QUOTA
    order |= {"vocabulary": hive.home.vocabulary, "scratch": hive.home.scratch}
    result: dict[str, Any] = await warehouse_of(hive).bring(ImportRequest(importer=user.name, quota=quota, **order))
    if result["loaded"]:
        await pins.sweep(hive)
        # An import opens nothing: its sender sees it through their scope, like any other catalog.
        source = await warehouse_of(hive).source(result["name"], user.scope, user.name)
        result["examples"] = await asyncio.to_thread(_answerable, result["examples"], source)
        result["assumptions"] += _reach(source)
    return result


def _answerable(questions: list[str], source: Source) -> list[str]:
    from iris_wot.questions import Decline, read_question

    if not all(source.values.get(dimension) for dimension in source.scope):
        return []
    return [question for question in questions if not isinstance(read_question(question, source), Decline)]


def _reach(source: Source) -> list[str]:
    said = []
    for dimension, values in source.scope.items():
        if not source.values.get(dimension):
            said.append(
                f"Your scope is {dimension} = {', '.join(values)}, and no row has that in a column named "
                f"{dimension}. You cannot ask about this file until one has."
            )
    return said
