"""Carrying out an import for a user, and the reply in a conversation that answers one of its open questions."""

import asyncio
import re
import uuid
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Any

from iris_wot.errors import Forbidden, Invalid, Overloaded
from iris_wot.hive.interface import Context
from iris_wot.hive.slots import Slots
from iris_wot.hive.users import OWNER, User
from iris_wot.jobs.web import pins
from iris_wot.jobs.web.pins import warehouse_of
from iris_wot.warehouse.access import Pin
from iris_wot.warehouse.open_questions import answer_in
from iris_wot.warehouse.order import ImportRequest
from iris_wot.warehouse.source import Source
from iris_wot.wot.runtime.ledger.run import Run, State

#: Catalogs that one user may have imported. The owner has no limit.
QUOTA = 20
#: An import holds one of the warehouse's threads, which questions need too.
MAX_IMPORTS = 4

#: What may come before the words that pick a choice: `it is a flow`.
_OPENING = re.compile(r"(?i)^\s*((it is|it['’]s|they are|c['’]est|ce sont) )?((an?|une?|des) )?(?=\S)")

_importing = Slots(MAX_IMPORTS, share=1)


def slot(user: User) -> AbstractAsyncContextManager[None]:
    """Taken before an upload's first byte, so that it bounds the disk too. The owner may have them all."""
    holder = uuid.uuid4().hex if user == OWNER else user.name
    if not _importing.has_room(holder):
        raise Overloaded("Another import is running. Try again when it ends.")
    return _importing.take(holder)


async def bring(hive: Context, user: User, **order: Any) -> dict[str, Any]:
    """Call it within a `slot`."""
    quota = None if user == OWNER else QUOTA
    order |= {"vocabulary": hive.home.vocabulary, "scratch": hive.home.scratch}
    result: dict[str, Any] = await warehouse_of(hive).bring(ImportRequest(importer=user.name, quota=quota, **order))
    if result["loaded"]:
        await pins.sweep(hive)
    return result


async def settle(hive: Context, user: User, reply: str, earlier: Run, latest: Pin) -> str | None:
    """If `earlier` stopped on an open question and the reply picks a choice, give it to the import. Gives its words."""
    if earlier.state != State.NEEDS_INPUT or not earlier.choices:
        return None
    catalog, importer = await warehouse_of(hive).asked(await pins.pin_of(hive, earlier))
    if not catalog.open_questions:
        return None
    source = await warehouse_of(hive).source(latest.catalog, user.scope, user.name)
    pick = partial(_picked, source=source)
    answer = await asyncio.to_thread(answer_in, catalog, earlier.message or "", earlier.choices, reply, pick)
    if answer is None:
        return None
    if importer is None:
        raise Invalid(f"{catalog.name} was loaded from its file. Settle this there, under `open_questions`.")
    if (user.name, earlier.requester) != (importer, importer):
        raise Forbidden(f"Only {importer}, who imported {catalog.name}, can answer this.")
    async with slot(user):
        result = await bring(hive, user, name=catalog.name, answers={answer.key: answer.value})
    if not result["loaded"]:
        raise Invalid(
            f"That answer raises another question, so nothing has changed. {result['questions'][0]['text']} "
            f"Answer both on the page /data/{catalog.name}, or with `iris import --name {catalog.name} --answer`."
        )
    chosen = earlier.choices[list(catalog.open_questions[answer.key].choices).index(answer.value)]
    return ". ".join([chosen, *(text for text in result["assumptions"] if "no longer shared" in text)])


def _picked(reply: str, choices: tuple[str, ...], source: Source) -> str | None:
    """A new question is no answer, though a choice may hold its words: `balance`, in "A balance at each date"."""
    from iris_wot.questions import Decline, read_question
    from iris_wot.questions.context import picked

    by_part = isinstance(read_question(reply, source), Decline)
    return picked(reply, choices, by_part) or picked(_OPENING.sub("", reply), choices, by_part=False)
