"""Where a fork starts: a run's visits are taken again, in their order, as far as they go without the chosen agent."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from iris_wot.errors import Conflict, Invalid, unknown
from iris_wot.hive.history import Event, History, Step
from iris_wot.wot.design import flow
from iris_wot.wot.design.design import Pattern
from iris_wot.wot.design.flow import Flow, Visit
from iris_wot.wot.design.plan import Plan

#: What a visit told of its result and of the people and effects behind it. Its mishaps stay with the run that had them.
_KEPT = (
    "produced",
    "hop",
    "verdict",
    "stood_in",
    "approval",
    "answer",
    "effect_begun",
    "effect_ended",
    "effect_reused",
)


@dataclass
class Start:
    flow: Flow
    reused: dict[int, Step] = field(default_factory=dict)
    """By the number that each visit has in the fork."""
    earlier: list[Event] = field(default_factory=list)
    """The events of the rounds before the last, and the decision that began the last."""
    events: list[Event] = field(default_factory=list)
    """Those of the last round. Only the `started` of a visit that is to run is new."""


def points(past: History) -> dict[str, list[int]]:
    """The agents at which a run can be forked, each with its laps. The inputs of earlier rounds are not kept."""
    found: dict[str, list[int]] = {}
    for visit in sorted((step.visit for each in past.rounds[-1:] for step in each.steps), key=lambda visit: visit.id):
        found[visit.agent] = sorted({*found.get(visit.agent, ()), visit.lap})
    return found


def rewind(source: str, past: History, plan: Plan, cut: Visit) -> Start:
    """`plan` is the fork's. It may differ from the run's, where that changes nothing that the agent's visit saw."""
    *earlier, last = past.rounds
    agent, start = cut.agent, Start(flow.begin(plan, last.before))
    for each in earlier:
        start.reused |= {step.visit.id: step for step in each.steps}
        own = [event for step in each.steps for event in step.events if event["type"] in ("started", *_KEPT)]
        told = sorted(filter(None, (each.decision, each.designed, *own)), key=lambda event: event["number"])
        start.earlier += [_copy(source, event) for event in told]
    start.earlier += [_copy(source, last.decision)] if last.decision else []
    # With one branch held back, visits start in another order, and so get other numbers.
    numbers = {number: number for number in start.reused}
    order: list[Visit | int] = list(start.flow.open.values())
    for step in last.steps:
        visit = _counterpart(start.flow, step.visit, numbers)
        if not step.produced or (step.visit.agent, step.visit.lap) == (agent, cut.lap):
            continue
        if why := _why_not(step, visit, plan):
            if step.visit.id in cut.past or step.visit.lap < cut.lap:
                again = f"Fork at {step.visit.agent}" + f" in lap {step.visit.lap}" * (step.visit.lap != cut.lap)
                raise Conflict(f"The work of {step.visit.agent} cannot be reused: {why}. {again}, or earlier.")
            continue
        assert visit
        numbers[step.visit.id], start.reused[visit.id], known = visit.id, step, start.flow.next_id
        start.flow = flow.advance(plan, start.flow, visit.id, step.move, step.parts)
        order += [visit.id, *(fresh for fresh in start.flow.open.values() if fresh.id >= known)]
    if not any(agent == visit.agent or agent in plan.downstream[visit.agent] for visit in start.flow.open.values()):
        raise Conflict(f"The latest design does not lead to {agent} from what came before it. Fork earlier.")
    for item in order:
        start.events += _events(source, start.reused, item)
    return start


def first_visit(past: History, agent: str, lap: int | None) -> Visit:
    """The agent's first in that lap, or else in the last lap that it had."""
    laps, steps = points(past), past.rounds[-1].steps
    if agent not in laps:
        if agent not in steps[-1].plan.members:
            raise Invalid(unknown("agent in this run's design", agent, steps[-1].plan.members))
        since = " since it was last sent back" * bool(past.rounds[1:])
        raise Conflict(f"This run has not come to {agent}{since}. Fork at one of: {', '.join(laps)}.")
    if lap is not None and lap not in laps[agent]:
        known = ", ".join(map(str, laps[agent]))
        why = " Laps from before a person sent it back had other inputs." * bool(past.rounds[1:])
        raise Conflict(f"This run cannot be forked at {agent} in lap {lap}, only in: {known}.{why}")
    wanted = agent, lap or laps[agent][-1]
    return min((step.visit for step in steps if (step.visit.agent, step.visit.lap) == wanted), key=lambda v: v.id)


def _counterpart(now: Flow, visit: Visit, numbers: Mapping[int, int]) -> Visit | None:
    """The open visit that is the same work, and sees the very same fields."""
    wanted = visit.agent, visit.lap, visit.part, {numbers.get(number) for number in visit.past}
    return next((each for each in now.open.values() if (each.agent, each.lap, each.part, {*each.past}) == wanted), None)


def _why_not(step: Step, visit: Visit | None, plan: Plan) -> str | None:
    if visit is None:
        return "the latest design comes to it by another way, or not at all"
    then, now, move = step.plan.members[visit.agent], plan.members[visit.agent], step.move
    for name, schema in now.produces.items():
        if name not in then.produces or (isinstance(schema, dict) and schema != then.produces[name]):
            return f"it now produces {name} in another form"
    if (then.splits, then.reviews) != (now.splits, now.reviews):
        return "it now splits or reviews otherwise"
    if move != flow.HALT and move not in flow.moves(plan, visit):
        return "the design no longer allows the hop that it made"
    if step.objection and move.targets and now.reviews:
        when = plan.members[move.targets[0]].when
        if not (move.pattern == Pattern.ROUTE and when and when.path == now.reviews.passes.path):
            return "its verdict failed, and nothing runs downstream of that"
    return None


def _events(source: str, reused: Mapping[int, Step], item: Visit | int) -> list[Event]:
    """Of a visit's start or, given its number, of its commit."""
    if isinstance(item, int):
        return [_copy(source, event, item) for event in reused[item].events if event["type"] in _KEPT]
    if item.id in reused:
        return [_copy(source, reused[item.id].events[0], item.id)]
    return [{"type": "started", "agent": item.agent, "visit": item.id, "lap": item.lap}]


def _copy(source: str, event: Event, visit: int | None = None) -> Event:
    """`reused` names the run in which it happened, however many forks ago, and `first_at` says when."""
    renumbered = {"visit": visit} if visit and "visit" in event else {}
    return {"reused": source, "first_at": event["at"], **event, **renumbered}
