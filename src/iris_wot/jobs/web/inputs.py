"""From a question, a deal or a pack to the will and the inputs of a run."""

import asyncio
from typing import Any

from pydantic import JsonValue

from iris_wot.accounts import Right
from iris_wot.errors import Invalid, NotFound
from iris_wot.hive import views
from iris_wot.hive.interface import Context
from iris_wot.hive.requests import MAX_QUESTION_CHARS, PlainText, RunRequest, check_will
from iris_wot.hive.users import User
from iris_wot.jobs.memo.request import find_case
from iris_wot.jobs.registry import job_class
from iris_wot.jobs.web import pins
from iris_wot.jobs.web.deals import tells_of_stored_deals
from iris_wot.warehouse.layout import DEMO
from iris_wot.wot.runtime.ledger.run import Run

DEFAULT_CATALOG = DEMO


class BankingRequest(RunRequest):
    exclusive = ("deal", "pack", *RunRequest.exclusive)

    catalog: PlainText | None = None
    deal: dict[str, JsonValue] | None = None
    pack: dict[str, JsonValue] | None = None


async def accept(hive: Context, user: User, request: BankingRequest, run: Run, earlier: Run | None) -> Run:
    for job, document in (("memo", request.deal), ("pack", request.pack)):
        if document is not None:
            will, run.inputs = await asyncio.to_thread(job_class(job).accept, document)
            run.will = request.question.strip() or will
    check_will(run.will, MAX_QUESTION_CHARS, 'Ask something such as "Loan portfolio by branch Q4".')
    run.inputs = {"catalog": DEFAULT_CATALOG, **run.inputs, **({"catalog": request.catalog} if request.catalog else {})}
    if earlier:
        run.inputs = await _following(hive, earlier, request.catalog)
    if request.pack is None and (
        credit := await asyncio.to_thread(
            find_case, hive.home.root, run.will, run.inputs, scoped=bool(user.scope), granted=Right.DEALS in user.rights
        )
    ):
        run.inputs = {key: value for key, value in run.inputs.items() if key != "deal"} | {"credit": credit}
    if earlier and tells_of_stored_deals(earlier) and not tells_of_stored_deals(run):
        del run.inputs["follows"]  # it names the deal, and more people see this run than that one
    try:
        if earlier:
            pin = await pins.latest_for(hive, user, earlier)
        else:
            pin = await pins.warehouse_of(hive).pin(run.inputs["catalog"], user.name)
    except NotFound as error:
        raise Invalid(str(error)) from None
    run.inputs["pin"] = pin.model_dump()
    return run


async def _following(hive: Context, earlier: Run, catalog: str | None) -> dict[str, Any]:
    if earlier.web or "catalog" not in earlier.inputs or catalog not in (None, earlier.inputs["catalog"]):
        raise Invalid("A follow-up stays on the catalog of the question that it follows. Ask a new question instead.")
    query = (await hive.ledger.read(views.bag, earlier, {"parsed_query"})).get("parsed_query")
    # Where no reading came of the last turn, the whole exchange is read again, a turn to a line.
    before = earlier.inputs.get("follows")
    words = f"{before['question']}\n{earlier.will}"[-4 * MAX_QUESTION_CHARS :] if before else earlier.will
    follows = {"question": words, "parsed_query": query, "state": earlier.state.value, "choices": list(earlier.choices)}
    return {"catalog": earlier.inputs["catalog"], "follows": follows}
