"""A fork: a new run that takes over what an ended one did before some agent, and works on from there.

It keeps the requester, the scope and the inputs, so exactly those who see the run see its fork.
"""

from typing import Literal

from pydantic import Field
from sqlalchemy import select

from iris_wot.documents import Body
from iris_wot.errors import Conflict, Forbidden
from iris_wot.hive import findings, history, rewinding
from iris_wot.hive.hive import Hive
from iris_wot.hive.ledger import hold, removed
from iris_wot.hive.requests import PlainText, require_owner
from iris_wot.hive.users import OWNER, Role, User, find_user
from iris_wot.wot.runtime.ledger import reading, tables
from iris_wot.wot.runtime.ledger.run import Lease, Run, State
from iris_wot.wot.runtime.ledger.transaction import Transaction
from iris_wot.wot.runtime.packet import Opening
from iris_wot.wot.runtime.progress import judged

#: What was asked, and by whom. All else of a run is what came of it.
_REQUEST = {
    *("requester", "will", "web", "code", "version", "inputs", "files", "scope", "within", "follows"),
    *("request_digest", "notes", "answers", "reworded_by"),
}


class Fork(Body):
    at: PlainText = Field(max_length=64, description="The agent that is the first to work again.")
    lap: int | None = Field(default=None, ge=1, description="By default, the last in which that agent was visited.")
    code: Literal["same", "latest"] = "same"


async def fork(hive: Hive, user: User, source: Run, request: Fork) -> Run:
    """`source` is a run that the user may see. Once this returns, the fork is durable."""
    try:
        return await _fork(hive, user, source, request)
    except Exception:
        # Retention may take the source between any two reads of it.
        if not await hive.ledger.read(reading.runs_by_id, [source.id]):
            raise removed(source.id) from None
        raise


async def _fork(hive: Hive, user: User, source: Run, request: Fork) -> Run:
    requester = await _check(hive, user, source)
    hive.require_room()
    past = await hive.ledger.read(history.read, source)
    cut = rewinding.first_visit(past, request.at, request.lap)
    in_a_folder = requester == OWNER and source.web and source.version is None
    if in_a_folder and (request.code == "latest" or not source.code):
        require_owner(user, "run the latest code of a folder")
    asked = await hive.webs.forked(hive, requester, source, latest=request.code == "latest")
    run = Run(
        **asked.model_dump(include=_REQUEST),
        family=source.family or source.id,
        fork_of=source.id,
        forked_by=tuple(dict.fromkeys((*source.forked_by, user.name))),
    )
    run.inputs |= await hive.webs.at(source.web).fork_inputs(hive, user, source)
    plan, opening = await hive.designs.open(await hive.webs.load(hive, run), run, source)
    start = rewinding.rewind(source.id, past, plan, cut)
    told = {"of": source.id, "by": user.name, "agent": cut.agent, "lap": cut.lap, "visits_reused": len(start.reused)}
    told |= {"of_state": source.state, "effects": await hive.ledger.read(findings.effects_so_far, source)}
    # The built-in web has no snapshot, so its plan is all that can tell.
    told["same_code"] = source.code == run.code if source.web else source.plan == plan.digest

    def store(transaction: Transaction) -> None:
        hold(transaction, hive.webs.needs(run))
        _store(transaction, run, start, opening, told)

    await hive.ledger.write(None, store)
    hive.enqueue(run)
    return run


def why_not(run: Run) -> str | None:
    if run.active or run.leases:
        return f"This run is {run.state} and has not ended, so it cannot be forked. Let it end, or cancel it."
    if not run.flow:
        return "This run ended before any agent was visited, so there is nothing to fork. Start it again."
    return None


async def _check(hive: Hive, user: User, run: Run) -> User:
    """Gives the requester. Nothing runs in the name of someone who could not ask for it today."""
    if run.requester != user.name:
        user.require(Role.ENGINEER, "fork another user's run")
        if run.state == State.CANCELLED:
            raise Forbidden(f"This run was cancelled, so only {run.requester} may take it up again.")
    user.require_cover(run.scope, "fork it", run.within)
    if why := why_not(run):
        raise Conflict(why)
    requester = OWNER if run.requester == OWNER.name else await hive.ledger.read(find_user, run.requester)
    if not (requester and requester.covers(run.scope, run.within) and hive.webs.sees(requester, run)):
        raise Conflict(f"{run.requester} could no longer ask for this run, so it cannot be forked.")
    return requester


def _store(
    transaction: Transaction, run: Run, start: rewinding.Start, opening: Opening, told: dict[str, object]
) -> None:
    run.plan, run.flow, run.usage, run.event_count = opening.plan, start.flow, opening.usage, 0
    run.leases = {visit: Lease(fence=0) for visit in start.flow.open}
    run.objections = {
        judged(step.visit): step.objection
        for number, step in start.reused.items()
        if step.objection and number in start.flow.live
    }
    designed = {"type": "designed", "design": opening.plan, "author": opening.author, "cached": opening.cached}
    for event in ({"type": "forked", **told}, *start.earlier, designed, *start.events):
        transaction.tell(run, str(event["type"]), **event)
    numbers = {step.visit.id: number for number, step in start.reused.items()}
    own = tables.entries.c.run == run.fork_of, tables.entries.c.visit.in_(list(numbers))
    for row in transaction.connection.execute(select(tables.entries).where(*own)).mappings():
        # Each keeps the plan and the token that it was made under.
        transaction.append(tables.entries, **{**row, "run": run.id, "visit": numbers[row["visit"]]})
    transaction.trace(run, opening.spans)
    transaction.open(run)
