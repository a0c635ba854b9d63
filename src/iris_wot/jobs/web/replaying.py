"""A banking run that is to be done again: as a fork, or as a case for `iris eval`."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from iris_wot.errors import Conflict, Forbidden
from iris_wot.hive.interface import Context
from iris_wot.hive.users import User
from iris_wot.jobs.registry import REPORT, job_of
from iris_wot.jobs.web import pins
from iris_wot.jobs.web.deals import tells_of_stored_deals
from iris_wot.warehouse.access import PinStatus
from iris_wot.wot.runtime.ledger.run import Run, State

Json = dict[str, Any]

_MAX_TURNS = 50


async def fork_inputs(hive: Context, user: User, run: Run) -> Json:
    """A fork reads the run's version of the data as the requester, so whoever makes it must get as much of that."""
    if run.state == State.DONE:
        raise Conflict("This turn saved, forgot or listed names, and made no report. Say it again instead.")
    if not pins.reads_data(run):
        return {}
    pin = await pins.pin_of(hive, run)
    status: PinStatus = await pins.warehouse_of(hive).pin_status(pin)
    if user.name != run.requester and not (status.latest and status.is_open_to(user.name)):
        raise Forbidden("This run rests on more of its catalog than is open to you, so you cannot fork it.")
    return {"pin": pin.model_dump()}


async def request_of(run: Run, find: Callable[[str], Awaitable[Run]]) -> Json:
    request, turns = _sent(run), list[str]()
    while run.follows and "follows" in run.inputs and "question" in request:
        run = await find(run.follows)
        if "question" not in _sent(run) or run.notes or len(turns) == _MAX_TURNS:
            raise Conflict(f"A case can follow up to {_MAX_TURNS} plain questions, none of them revised. Ask it whole.")
        turns.insert(0, run.will)
    return request | ({"after": turns} if turns else {})


def expectation(bag: Mapping[str, Any]) -> Json:
    """A report's rows may come in any order. Those of another job have one."""
    rows = bag.get("data_result", {}).get("rows", [])
    return {"rows": rows} if job_of(bag["parsed_query"]) == REPORT else {"fields": {"data_result.rows": rows}}


def _sent(run: Run) -> Json:
    given, credit = run.inputs, run.inputs.get("credit", {})
    if "paper" in given or "revision" in given:
        raise Conflict("A tie-out cannot be saved as a case, nor can a report that a person has reworded.")
    if "case" in credit and not (credit["case"]["synthetic"] or tells_of_stored_deals(run)):
        return {"deal": credit["case"]["deal"]}
    form = next((key for key in ("query", "pack") if key in given), None)
    return {"catalog": given["catalog"], **({form: given[form]} if form else {"question": run.will})}
