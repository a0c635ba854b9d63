"""One visit, from its inputs to its fields and its move. Whatever a mind does, the result is a value."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

from iris_wot.errors import Invalid, IrisError, Refusal
from iris_wot.tracing.redaction import excerpt
from iris_wot.tracing.spans import CALLED_OFF, WAITING, span
from iris_wot.wot.agent.bag import Entry
from iris_wot.wot.agent.desk import RULES, Desk, Stop
from iris_wot.wot.agent.effects import Recorder
from iris_wot.wot.agent.fields import validate_field
from iris_wot.wot.agent.gateway import ModelFailure
from iris_wot.wot.agent.mcp.sessions import Sessions
from iris_wot.wot.agent.rail import Assignment, Event, Rail, TokenExpired
from iris_wot.wot.agent.settings import ModelSettings
from iris_wot.wot.agent.turns import TURN, take_turns
from iris_wot.wot.agent.usage import Usage
from iris_wot.wot.agent.waiting import Declined, Wait, Waiting
from iris_wot.wot.design.code import resolve
from iris_wot.wot.design.design import Pattern
from iris_wot.wot.design.flow import Move
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.trust.gate import Permit

VISIT_SECONDS = 900.0
_STAND_IN = "stand_in"

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Work:
    """With an entry and a move, the visit is done. With a stop, so is the run. With neither, it is to be done again:
    at once or, with a wait, when a person has replied.
    """

    entry: Entry | None = None
    move: Move | None = None
    stop: Stop | None = None
    usage: Usage = field(default_factory=Usage)
    events: tuple[Event, ...] = ()
    gated: float = 0.0
    """When the move passed the gate. The token may have expired by the time it is committed."""
    wait: Wait | None = None
    memory: Mapping[str, Any] = field(default_factory=dict)


async def perform(
    plan: Plan,
    assignment: Assignment,
    permit: Permit,
    settings: ModelSettings,
    services: Mapping[str, Any],
    seconds: float = VISIT_SECONDS,
    recorder: Recorder | None = None,
    sessions: Sessions | None = None,
) -> Work:
    visit = assignment.visit
    attributes = {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.agent.name": visit.agent,
        "iris.lap": visit.lap,
        "iris.visit": visit.id,
        "iris.part": visit.part,
        "iris.token": permit.id,
    }
    rail = entry = stop = outcome = None
    cause: BaseException | None = None
    with span(f"invoke_agent {visit.agent}", attributes) as current:
        limit = asyncio.timeout(seconds)
        try:
            rail = Rail(plan, assignment, permit, settings, services, recorder, sessions)
            async with limit:
                entry = await _meet_and_settle(rail)
        except Stop as stopped:
            stop = stopped
        except Declined as declined:
            stop = Stop("denied", str(declined))
        except TokenExpired as error:
            current.fail(str(error))
        except asyncio.CancelledError:
            outcome = CALLED_OFF  # what was paid for is still reported
        except IrisError as error:
            stop = Stop("failed", f"{visit.agent} failed. {error}")
            cause = error if isinstance(error, Refusal) else error.__cause__
        except (Exception, SystemExit) as error:
            if limit.expired() and rail and rail.effects and rail.effects.held_up:
                outcome = CALLED_OFF
            else:
                _log.exception("%s broke in run %s", visit.agent, assignment.run)
                why = f"It took over visit_seconds, {seconds:g} s." if limit.expired() else excerpt(repr(error), 1_000)
                stop, cause = Stop("failed", f"{visit.agent} failed. {why}"), error
        if rail and rail.wait:
            entry, stop, outcome = None, None, WAITING
        current.set({"iris.outcome": stop.outcome if stop else outcome, "iris.mind": rail and rail.desk.mind})
        if stop and stop.outcome == "failed":
            current.fail(stop.reason, cause)
    if rail is None:
        return Work(stop=stop)
    move, memory = rail.move if entry else None, rail.memory if rail.wait else {}
    return Work(entry, move, stop, rail.usage, tuple(rail.events), rail.gated, rail.wait, memory)


async def _meet_and_settle(rail: Rail) -> Entry | None:
    entry = None
    try:
        entry = await _meet_contract(rail)
    except (Waiting, BaseExceptionGroup) as error:
        if not rail.wait:
            raise _first(error)  # noqa: B904
    if rail.effects:
        await rail.effects.settle()
    return entry


def _first(error: BaseException) -> BaseException:
    """A denial, a stop or an expired token means the same inside a task group."""
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


async def _meet_contract(rail: Rail) -> Entry:
    desk, member, visit = rail.desk, rail.member, rail.visit
    mind = rail.settings.mind(member.name)
    stand_in: str | None = rail.memory.get(_STAND_IN)
    if stand_in:
        desk.stand_ins[visit.agent] = stand_in
    elif member.routine and TURN not in rail.memory:
        await _run(desk, member.routine)
    if desk.owed and not stand_in and mind.model and member.prompt and not member.deterministic:
        desk.mind = mind.model
        try:
            lapse = await take_turns(rail, mind)
        except ModelFailure as failure:
            if desk.owed and not (rail.settings.fall_back_to_rules and member.rules):
                raise
            lapse = str(failure)
        if lapse and desk.owed and not member.rules:
            raise Refusal(f"{mind.model} did not produce {', '.join(desk.owed)}: {lapse}")
        if lapse:
            duty = "The rules stood in" if desk.owed else "The rail handed off"
            rail.note("stood_in", message=f"{duty} for {mind.model}: {lapse}"[:600])
        if lapse and desk.owed:
            stand_in = rail.memory[_STAND_IN] = desk.stand_ins[visit.agent] = f"{mind.model}: {lapse}"[:300]
    if stand_in:
        rail.met.clear()  # the rules know nothing of the calls that their model made
    if desk.owed:
        with span("stand_in", {"iris.reason": stand_in}) if stand_in else nullcontext():
            await _follow_rules(rail)
    if rail.wait:
        raise Waiting  # the member caught it
    desk.require_awaited()
    unanswered = desk.stand_ins.get(visit.agent) if not member.prompt else None
    if rail.plan.design.coordinator:
        _supervise(rail)
    if not rail.move:
        rail.take(rail.default_move())
    if member.reviews:
        going_back = rail.move and rail.move.pattern == Pattern.EVALUATE_OPTIMIZE
        stands = rail.why_no_revision() if rail.verdict_failed else "it is clean"
        rail.note("verdict", passed=not rail.verdict_failed, final_because=None if going_back else stands)
    return Entry(visit.id, visit.agent, visit.lap, visit.part, desk.produced, desk.mind, stand_in or unanswered)


def _supervise(rail: Rail) -> None:
    """The watchdog checks fields as they leave, since code may have touched them after `put`. It routes nothing."""
    with span("supervise", {"iris.fields": list(rail.desk.produced)}):
        for name, value in rail.desk.produced.items():
            if name not in rail.member.produces:
                raise Refusal(f"The watchdog found the field {name}, which is not in its contract.")
            validate_field(rail.visit.agent, name, rail.member.produces[name], value)


async def _follow_rules(rail: Rail) -> None:
    desk = rail.desk
    if not rail.member.rules:
        raise Invalid(f"The member {rail.member.name} has no rules, so it needs a model. Start IRIS with --model.")
    # Half a model's work beside half of the rules' would have no one author.
    desk.mind = RULES
    desk.produced.clear()
    desk.scratch.clear()
    await _run(desk, rail.member.rules)
    if desk.owed:
        raise Refusal(f"Its rules did not produce {', '.join(desk.owed)}.")


async def _run(desk: Desk, rules: str) -> None:
    returned = await resolve(rules)(desk)
    for name, value in returned.items() if isinstance(returned, Mapping) else ():
        await desk.call("produce", field=name, result=value)
