"""One visit, from its inputs to its fields and its move. Whatever a mind does, the result is a value."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

from iris_wot.errors import Invalid, IrisError, Refusal
from iris_wot.tracing.spans import span
from iris_wot.wot.agent.bag import Entry
from iris_wot.wot.agent.desk import RULES, Desk, Stop
from iris_wot.wot.agent.fields import validate_field
from iris_wot.wot.agent.gateway import ModelFailure
from iris_wot.wot.agent.rail import Assignment, Event, Rail, TokenExpired
from iris_wot.wot.agent.settings import ModelSettings
from iris_wot.wot.agent.turns import take_turns
from iris_wot.wot.agent.usage import Usage
from iris_wot.wot.design.code import resolve
from iris_wot.wot.design.design import Pattern
from iris_wot.wot.design.flow import Move
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.trust.gate import Permit

VISIT_SECONDS = 900.0

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Work:
    """With an entry and a move, the visit is done. With a stop, so is the run. With neither, it is to be done again."""

    entry: Entry | None = None
    move: Move | None = None
    stop: Stop | None = None
    usage: Usage = field(default_factory=Usage)
    events: tuple[Event, ...] = ()
    gated: float = 0.0
    """When the move passed the gate. The token may have expired by the time it is committed."""


async def perform(
    plan: Plan,
    assignment: Assignment,
    permit: Permit,
    settings: ModelSettings,
    services: Mapping[str, Any],
    seconds: float = VISIT_SECONDS,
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
    rail = entry = stop = None
    with span(f"invoke_agent {visit.agent}", attributes) as current:
        limit = asyncio.timeout(seconds)
        try:
            rail = Rail(plan, assignment, permit, settings, services)
            async with limit:
                entry = await _meet_contract(rail)
        except Stop as stopped:
            stop = stopped
        except TokenExpired as error:
            current.fail(str(error))
        except asyncio.CancelledError:
            # What was paid for is still reported.
            current.fail("The visit was called off.")
        except IrisError as error:
            stop = Stop("failed", f"{visit.agent} failed. {error}")
        except Exception as error:
            _log.exception("%s broke in run %s", visit.agent, assignment.run)
            cause = f"It took over visit_seconds, {seconds:g} s." if limit.expired() else f"{error!r}"[:1_000]
            stop = Stop("failed", f"{visit.agent} failed. {cause}")
        current.set({"iris.outcome": stop and stop.outcome, "iris.mind": rail and rail.desk.mind})
        if stop and stop.outcome == "failed":
            current.fail(stop.reason)
    if rail is None:
        return Work(stop=stop)
    return Work(entry, rail.move if entry else None, stop, rail.usage, tuple(rail.events), rail.gated)


async def _meet_contract(rail: Rail) -> Entry:
    desk, member, visit = rail.desk, rail.member, rail.visit
    mind = rail.settings.mind(member.name)
    stand_in = None
    if member.routine:
        await _run(desk, member.routine)
    if desk.owed and mind.model and member.prompt and not member.deterministic:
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
            stand_in = desk.stand_ins[visit.agent] = f"{mind.model}: {lapse}"[:300]
    if desk.owed:
        with span("stand_in", {"iris.reason": stand_in}) if stand_in else nullcontext():
            await _follow_rules(rail)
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
