"""From what a user sends to a queued run."""

import asyncio
import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, JsonValue

from iris_wot.documents import Body, digest
from iris_wot.errors import Conflict, Forbidden, Invalid, NotFound
from iris_wot.hive import pins, views
from iris_wot.hive.deals import tells_of_stored_deals
from iris_wot.hive.hive import Hive
from iris_wot.hive.rights import Right
from iris_wot.hive.users import OWNER, User
from iris_wot.jobs.jobs import part
from iris_wot.jobs.memo.interpret import papers
from iris_wot.wot.runtime.ledger.run import Run

DEFAULT_CATALOG = "demo"
MAX_QUESTION_CHARS = 2_000
MAX_WILL_CHARS = 100_000


def _printable(text: str) -> str:
    if re.search("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]", text):
        raise ValueError("it holds a control character or broken Unicode; send plain text")
    return text


PlainText = Annotated[str, AfterValidator(_printable)]


class RunRequest(Body):
    question: PlainText = ""
    catalog: PlainText | None = None
    follows: str | None = None
    deal: dict[str, JsonValue] | None = None
    pack: dict[str, JsonValue] | None = None
    web: PlainText | None = Field(default=None, description="A folder on the server. For the home's owner only.")
    inputs: dict[str, JsonValue] = Field(default_factory=dict, description="For the members of `web`.")


async def start(hive: Hive, user: User, request: RunRequest, key: str | None) -> Run:
    asked = digest(request.model_dump(exclude_defaults=True)) if key else ""
    # First, since what let a request in then may no longer hold: its catalog, the run that it follows, the queue.
    if key and (earlier := await hive.replay(user.name, key, asked)):
        return await hive.visible(earlier.id, user)
    run = Run(requester=user.name, will=request.question, scope=user.scope, request_key=key, request_digest=asked)
    return await hive.submit(await _prepare(hive, user, request, run))


async def _prepare(hive: Hive, user: User, request: RunRequest, run: Run) -> Run:
    given = [name for name in ("deal", "pack", "web", "follows") if getattr(request, name) is not None]
    if len(given) > 1:
        raise Invalid(f"A request takes {given[0]} or {given[1]}, and not both.")
    if request.inputs and not request.web:
        raise Invalid("`inputs` is for the members of a `web`.")
    for job, document in (("memo", request.deal), ("pack", request.pack)):
        if document is not None:
            will, run.inputs = await asyncio.to_thread(part(job, "interpret").accept, document)
            run.will = request.question.strip() or will
    limit = MAX_WILL_CHARS if request.web else MAX_QUESTION_CHARS
    if not run.will.strip():
        raise Invalid('The question is empty. Ask something such as "Loan portfolio by branch Q4".')
    if len(run.will) > limit:
        raise Invalid(f"The question has {len(run.will):,} characters, and the limit is {limit:,}. Shorten it.")
    if request.web:
        require_owner(user, "run a web from a folder")
        await hive.webs.load(Path(request.web))
        return run.model_copy(update={"web": request.web, "inputs": request.inputs})
    run.inputs = {"catalog": DEFAULT_CATALOG, **run.inputs, **({"catalog": request.catalog} if request.catalog else {})}
    earlier = None
    if request.follows:
        earlier = await hive.visible(request.follows, user)
        user.require_cover(earlier.scope, "follow it up")
        run.inputs = await _following(hive, earlier, request.catalog)
        run.follows = earlier.id
        run.conversation = (earlier.conversation or earlier.id) if earlier.requester == user.name else ""
    if request.pack is None and (
        credit := await asyncio.to_thread(
            papers, hive.home.root, run.will, run.inputs, scoped=bool(user.scope), granted=Right.DEALS in user.rights
        )
    ):
        run.inputs = {key: value for key, value in run.inputs.items() if key != "deal"} | {"credit": credit}
    if earlier and tells_of_stored_deals(earlier) and not tells_of_stored_deals(run):
        del run.inputs["follows"]  # it names the deal, and more people see this run than that one
    try:
        if earlier:
            pin = await pins.latest_for(hive, user, earlier)
        else:
            pin = await hive.warehouse.pin(run.inputs["catalog"], user.name)
    except NotFound as error:
        raise Invalid(str(error)) from None
    run.inputs["pin"] = pin.model_dump()
    return run


def require_owner(user: User, deed: str) -> None:
    if user != OWNER:
        raise Forbidden(f"Only the home's owner may {deed}, from the command line.")


async def _following(hive: Hive, earlier: Run, catalog: str | None) -> dict[str, Any]:
    if earlier.active:
        raise Conflict("The run that this follows is still at work. Wait for it to end.")
    if earlier.web or "catalog" not in earlier.inputs or catalog not in (None, earlier.inputs["catalog"]):
        raise Invalid("A follow-up stays on the catalog of the question that it follows. Ask a new question instead.")
    query = (await hive.ledger.read(views.bag, earlier, {"parsed_query"})).get("parsed_query")
    # Where no reading came of the last turn, the whole exchange is read again, a turn to a line.
    before = earlier.inputs.get("follows")
    words = f"{before['question']}\n{earlier.will}"[-4 * MAX_QUESTION_CHARS :] if before else earlier.will
    follows = {"question": words, "parsed_query": query, "state": earlier.state.value}
    return {"catalog": earlier.inputs["catalog"], "follows": follows}
