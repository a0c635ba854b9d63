"""From what a user sends to a run that can be queued."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, JsonValue

from iris_wot.documents import Body, digest
from iris_wot.errors import Conflict, Forbidden, Invalid, NotFound
from iris_wot.hive import views
from iris_wot.hive.hive import Hive
from iris_wot.hive.users import OWNER, User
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
    web: PlainText | None = Field(default=None, description="A folder on the server. For the home's owner only.")
    inputs: dict[str, JsonValue] = Field(default_factory=dict, description="For the members of `web`.")


async def prepare(hive: Hive, user: User, request: RunRequest, key: str | None) -> Run:
    limit = MAX_WILL_CHARS if request.web else MAX_QUESTION_CHARS
    if not request.question.strip():
        raise Invalid('The question is empty. Ask something such as "Loan portfolio by branch Q4".')
    if len(request.question) > limit:
        raise Invalid(f"The question has {len(request.question):,} characters, and the limit is {limit:,}. Shorten it.")
    run = Run(
        requester=user.name,
        will=request.question,
        scope=user.scope,
        request_key=key,
        request_digest=digest(request.model_dump(exclude_defaults=True)) if key else "",
    )
    if request.web:
        require_owner(user, "run a web from a folder")
        await hive.webs.load(Path(request.web))
        return run.model_copy(update={"web": request.web, "inputs": request.inputs})
    if request.inputs:
        raise Invalid("`inputs` is for the members of a `web`. A banking question takes none.")
    run.inputs = {"catalog": request.catalog or DEFAULT_CATALOG}
    if request.follows:
        earlier = await hive.visible(request.follows, user)
        run.inputs = await _following(hive, earlier, request.catalog)
        run.follows = earlier.id
        run.conversation = (earlier.conversation or earlier.id) if earlier.requester == user.name else ""
    try:
        await hive.warehouse.version(run.inputs["catalog"])
    except NotFound as error:
        raise Invalid(str(error)) from None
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
    # A question that was never understood leaves its words, and those before it, for the answer to complete.
    before = None if query else earlier.inputs.get("follows")
    words = f"{before['question']}\n{earlier.will}"[-4 * MAX_QUESTION_CHARS :] if before else earlier.will
    follows = {"question": words, "parsed_query": query, "state": earlier.state.value}
    return {"catalog": earlier.inputs["catalog"], "follows": follows}
