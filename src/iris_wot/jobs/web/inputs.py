"""From a question, a typed query, a deal or a pack to the will and the inputs of a run."""

import asyncio
from contextlib import suppress
from typing import Any, Self

from pydantic import Field, JsonValue, field_validator, model_validator
from pydantic_core import to_json

from iris_wot.accounts import Right
from iris_wot.documents import check_depth, parse
from iris_wot.errors import Forbidden, Invalid, NotFound, Refusal
from iris_wot.hive import views
from iris_wot.hive.interface import Context
from iris_wot.hive.requests import MAX_QUESTION_CHARS, PlainText, RunRequest, check_will
from iris_wot.hive.users import User
from iris_wot.hive.workers import LARGE_REQUEST_BYTES
from iris_wot.jobs.memo.request import find_case
from iris_wot.jobs.registry import job_class
from iris_wot.jobs.sources import glossary_at, source_if_granted
from iris_wot.jobs.web import editions, imports, pins, saved_packs
from iris_wot.jobs.web.deals import tells_of_stored_deals
from iris_wot.warehouse.access import Pin
from iris_wot.warehouse.layout import DEMO
from iris_wot.wot.runtime.ledger.run import Run, State

DEFAULT_CATALOG = DEMO


class BankingRequest(RunRequest):
    exclusive = ("deal", "pack", "saved_pack", *RunRequest.exclusive)

    catalog: PlainText | None = None
    deal: dict[str, JsonValue] | None = None
    pack: dict[str, JsonValue] | None = None
    saved_pack: PlainText | None = None
    period: PlainText | None = Field(default=None, max_length=400)
    query: dict[str, JsonValue] | None = None

    @field_validator("query", mode="before")
    @classmethod
    def _shallow(cls, value: Any) -> Any:
        try:
            check_depth(value)
        except Invalid as fault:
            raise ValueError(str(fault)) from None
        return value

    @model_validator(mode="after")
    def _query_alone(self) -> Self:
        if self.query is not None and (self.question.strip() or (self.deal, self.pack, self.web) != (None,) * 3):
            raise ValueError("`query` goes with `catalog` and `follows`, and with no question, deal, pack or web")
        if self.saved_pack is not None and (self.question.strip() or (self.catalog, self.query) != (None, None)):
            raise ValueError("`saved_pack` goes with `period` alone")
        return self

    @property
    def is_heavy(self) -> bool:
        return len(to_json([self.deal, self.pack, self.query])) > LARGE_REQUEST_BYTES


async def accept(hive: Context, user: User, request: BankingRequest, run: Run, earlier: Run | None) -> Run:
    if request.period is not None and request.saved_pack is None:
        raise Invalid("`period` goes with `saved_pack`. Put it in the question, or in the pack.")
    if request.query is not None:
        return await _typed(hive, user, request, request.query, run, earlier)
    if request.saved_pack is not None:
        saved = await saved_packs.find(hive, user, request.saved_pack, "run it")
        pin = await saved_packs.latest_pin(hive, saved)
        run.will, run.inputs = await editions.of_saved(hive, user, saved, pin, request.period)
        run.inputs |= await pinning(hive, pin)
        run.inputs |= await editions.commentary_for(hive, user, run.inputs)
        return run
    for job, document in (("memo", request.deal), ("pack", request.pack)):
        if document is not None:
            will, run.inputs = await asyncio.to_thread(job_class(job).accept, document)
            run.will = request.question.strip() or will
    check_will(run.will, MAX_QUESTION_CHARS, 'Ask something such as "Loan portfolio by branch Q4".')
    run.inputs = {"catalog": DEFAULT_CATALOG, **run.inputs, **({"catalog": request.catalog} if request.catalog else {})}
    if earlier:
        run.inputs = await _following(hive, earlier, request.catalog)
        if (request.deal, request.pack) == (None, None) and await _asked_again(hive, user, run, earlier):
            return run
    if request.pack is None and (
        credit := await asyncio.to_thread(
            find_case, hive.home.root, run.will, run.inputs, scoped=bool(user.scope), granted=Right.DEALS in user.rights
        )
    ):
        run.inputs = {key: value for key, value in run.inputs.items() if key != "deal"} | {"credit": credit}
    if earlier and tells_of_stored_deals(earlier) and not tells_of_stored_deals(run):
        del run.inputs["follows"]  # it names the deal, and more people see this run than that one
    run.inputs |= await pinning(hive, await pin_for(hive, user, run.inputs["catalog"], earlier))
    if request.pack is not None:
        run.inputs |= await editions.commentary_for(hive, user, run.inputs)
    return run


async def _asked_again(hive: Context, user: User, run: Run, earlier: Run) -> bool:
    """A reply that settles an import's open question makes the run that of the first question, on the new version."""
    if earlier.state != State.NEEDS_INPUT or not pins.reads_data(earlier):
        return False
    catalog = earlier.inputs["catalog"]
    answered = await imports.settle(hive, user, run.will, earlier, await pin_for(hive, user, catalog, earlier))
    if answered:
        pinned = await pinning(hive, await pin_for(hive, user, catalog, earlier))
        run.will, run.inputs = earlier.will, {**earlier.inputs, **pinned, "answered": answered}
    return bool(answered)


async def _typed(
    hive: Context, user: User, request: BankingRequest, document: dict[str, JsonValue], run: Run, earlier: Run | None
) -> Run:
    """A typed query is whole. It joins the conversation of the run that it follows, and takes nothing from it."""
    from iris_wot.questions import validate_query, word_query
    from iris_wot.questions.proposal import Denied

    named = request.catalog or parse(BankingRequest, {"catalog": document.get("catalog")}, "The query").catalog
    catalog = (await _following(hive, earlier, named))["catalog"] if earlier else named or DEFAULT_CATALOG
    pin, warehouse = await pin_for(hive, user, catalog, earlier), pins.warehouse_of(hive)
    pinned = await pinning(hive, pin)
    source = (await glossary_at(warehouse, pin, user.scope, pinned.get("saved", 0))).source
    try:
        query = await asyncio.to_thread(validate_query, document, source)
    except Denied as fault:
        raise Forbidden(str(fault)) from None
    except Refusal as fault:
        if user.scope:
            # As for a question: what only the scope keeps back is denied, and nothing of the wider data is told.
            with suppress(Refusal):
                await asyncio.to_thread(validate_query, document, (await glossary_at(warehouse, pin, {})).source)
                scope = "; ".join(f"{name} = {', '.join(values)}" for name, values in user.scope.items())
                raise Forbidden(f"This query asks for data outside your scope ({scope}).") from None
        if wider := await source_if_granted(warehouse, pin, user.scope):
            with suppress(Refusal):
                await asyncio.to_thread(validate_query, document, wider)
                raise Forbidden(f"This query takes the right to records, which {catalog} does not give you.") from None
        raise Invalid(str(fault)) from None
    run.will = await asyncio.to_thread(word_query, query, source)
    run.inputs = {"catalog": catalog, "query": query.model_dump(mode="json"), **pinned}
    return run


async def pinning(hive: Context, pin: Pin) -> dict[str, Any]:
    """The data that a run reads on every lap, and the last change to the saved names that it knows of."""
    saved = await pins.warehouse_of(hive).last_saving(pin)
    return {"pin": pin.model_dump(), **({"saved": saved} if saved else {})}


async def pin_for(hive: Context, user: User, catalog: str, earlier: Run | None) -> Pin:
    try:
        pin: Pin = await (
            pins.latest_for(hive, user, earlier) if earlier else pins.warehouse_of(hive).pin(catalog, user.name)
        )
    except NotFound as error:
        raise Invalid(str(error)) from None
    return pin


async def _following(hive: Context, earlier: Run, catalog: str | None) -> dict[str, Any]:
    if earlier.web or "catalog" not in earlier.inputs or catalog not in (None, earlier.inputs["catalog"]):
        raise Invalid("A follow-up stays on the catalog of the question that it follows. Ask a new question instead.")
    query = (await hive.ledger.read(views.bag, earlier, {"parsed_query"})).get("parsed_query")
    # Where no reading came of the last turn, the whole exchange is read again, a turn to a line.
    before = earlier.inputs.get("follows")
    if query is None and await asyncio.to_thread(_is_about_names, earlier):
        # It changed no reading, so the conversation goes on from the turn before it.
        passed = {"question": "", "parsed_query": None, "state": State.DONE.value} | (before or {})
        return {"catalog": earlier.inputs["catalog"], "follows": passed | {"choices": list(earlier.choices)}}
    words = f"{before['question']}\n{earlier.will}"[-4 * MAX_QUESTION_CHARS :] if before else earlier.will
    follows = {"question": words, "parsed_query": query, "state": earlier.state.value, "choices": list(earlier.choices)}
    return {"catalog": earlier.inputs["catalog"], "follows": follows}


def _is_about_names(run: Run) -> bool:
    from iris_wot.questions.grammar.saving import orders_in

    return run.state == State.DONE or all(map(orders_in, (run.will, *run.choices)))
