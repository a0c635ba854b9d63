"""What the six patterns mean, as pure functions.

The ledger applies `advance` to commit each hop, and conformance applies it to every possible run of a design, so
what is proved and what is run cannot drift apart.

A visit is one activation of an agent. It sees the fields of the visits that led to it (its `past`) and no others,
so what it sees never depends on which of two branches was faster.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from iris_wot.wot.design.design import Edge, Pattern
from iris_wot.wot.design.plan import HIVE, Plan

MAX_PARTS = 200


@dataclass(frozen=True)
class Visit:
    id: int
    agent: str
    lap: int
    senders: tuple[tuple[str, str], ...]
    """Who handed off to it, and by which pattern."""
    past: dict[int, str] = field(default_factory=dict)
    """The visits whose fields it sees, with their agents."""
    previous: dict[int, str] = field(default_factory=dict)
    """The visits that the latest feedback hop or revision set aside."""
    revisions: dict[str, int] = field(default_factory=dict)
    """How often each feedback edge has been taken."""
    roamed: int = 0
    """Autonomous hops so far in this lap."""
    part: int | None = None


@dataclass(frozen=True)
class Move:
    """A choice that is open to a sender. With no pattern, it ends the sender's branch."""

    pattern: str | None = None
    targets: tuple[str, ...] = ()


#: A reviewer's move when its failed verdict stands. Nothing downstream of it runs, a join included.
HALT = Move("halt")


@dataclass(frozen=True)
class Flow:
    lap: int = 0
    next_id: int = 1
    open: dict[int, Visit] = field(default_factory=dict)
    waiting: tuple[Visit, ...] = ()
    """Hops that have arrived at a join. They get an id when the join starts."""
    live: dict[int, str] = field(default_factory=dict)
    """The finished visits whose fields make up the bag."""
    halted: tuple[str, ...] = ()

    @property
    def ended(self) -> bool:
        return not self.open


def begin(plan: Plan, flow: Flow | None = None) -> Flow:
    """Open a lap at the entry: a run's first or, given its flow so far, a human's revision."""
    flow = flow or Flow()
    visit = Visit(flow.next_id, plan.entry, flow.lap + 1, ((HIVE, Pattern.CHAIN.value),), previous=flow.live)
    return Flow(lap=visit.lap, next_id=visit.id + 1, open={visit.id: visit})


def moves(plan: Plan, visit: Visit) -> list[Move]:
    """Every move that the design and the budgets leave open: onward first, back last."""
    onward = plan.onward(visit.agent)
    if onward and onward[0].pattern == Pattern.PARALLEL:
        found = [Move(Pattern.PARALLEL.value, tuple(edge.target for edge in onward))]
    elif onward and onward[0].pattern == Pattern.ROUTE:
        found = [Move(Pattern.ROUTE.value, targets) for targets in plan.routes[visit.agent]]
    else:
        found = [Move(edge.pattern, (edge.target,)) for edge in onward]
    if not onward and (not plan.downstream[visit.agent] or has_goal(plan, [*visit.past.values(), visit.agent])):
        found.append(Move())
    # Work goes back only to an agent that had a hand in it.
    involved = {*visit.past.values(), visit.agent}
    budgeted = [e for e in plan.outgoing[visit.agent] if e not in onward and (e.target in involved or not e.goes_back)]
    for edge in sorted(budgeted, key=lambda edge: (edge.goes_back, edge not in plan.ways_out)):
        if within_budget(plan, visit, edge) or edge in plan.ways_out:
            found.append(Move(edge.pattern, (edge.target,)))
    return found


def within_budget(plan: Plan, visit: Visit, edge: Edge) -> bool:
    return (visit.revisions.get(edge.label, 0) if edge.goes_back else visit.roamed) < plan.budget(edge)


def advance(plan: Plan, flow: Flow, visit_id: int, move: Move, parts: int = 0) -> Flow:
    """The flow after an open visit has produced its fields and made one of its `moves`."""
    visit = flow.open[visit_id]
    past = {**visit.past, visit.id: visit.agent}
    flow = replace(
        flow,
        open={other: still for other, still in flow.open.items() if other != visit_id},
        live={**flow.live, visit.id: visit.agent},
    )
    if move == HALT:
        return replace(flow, halted=(*flow.halted, visit.agent))
    hop = replace(visit, senders=((visit.agent, move.pattern or ""),), past=past, part=None)
    if move.pattern == Pattern.EVALUATE_OPTIMIZE:
        return _open_lap(plan, flow, hop, move.targets[0])
    if move.pattern == Pattern.ORCHESTRATE:
        return _start(flow, [replace(hop, agent=move.targets[0], part=part) for part in range(parts)])
    roamed = visit.roamed + (move.pattern == Pattern.AUTONOMOUS)
    arrived = (*flow.waiting, *(replace(hop, agent=target, roamed=roamed) for target in move.targets))
    return _release(plan, replace(flow, waiting=arrived))


def fields_of(plan: Plan, agents: Iterable[str]) -> set[str]:
    return {name for agent in agents for name in plan.members[agent].produces}


def has_goal(plan: Plan, agents: Iterable[str]) -> bool:
    return fields_of(plan, agents) >= set(plan.design.goal)


def _open_lap(plan: Plan, flow: Flow, hop: Visit, target: str) -> Flow:
    redone = plan.downstream[target] | {target}
    kept = {visit: agent for visit, agent in hop.past.items() if agent not in redone}
    edge = f"{hop.agent} -> {target}"
    opening = replace(
        hop,
        agent=target,
        lap=flow.lap + 1,
        past=kept,
        previous={visit: agent for visit, agent in hop.past.items() if agent in redone},
        revisions={**hop.revisions, edge: hop.revisions.get(edge, 0) + 1},
        roamed=0,
    )
    return _start(replace(flow, lap=opening.lap, live=kept), [opening])


def _release(plan: Plan, flow: Flow) -> Flow:
    """Start each agent that has been reached and that nothing else can still reach. So a join runs once."""
    running = {*flow.halted, *(visit.agent for visit in flow.open.values())}
    reached = dict.fromkeys(hop.agent for hop in flow.waiting)
    ready = [
        agent
        for agent in reached
        if not any(agent in plan.downstream[other] for other in running | (reached.keys() - {agent}))
    ]
    joined = [_join([hop for hop in flow.waiting if hop.agent == agent]) for agent in ready]
    return _start(replace(flow, waiting=tuple(hop for hop in flow.waiting if hop.agent not in ready)), joined)


def _join(hops: list[Visit]) -> Visit:
    return replace(
        hops[0],
        senders=tuple(sorted({sender for hop in hops for sender in hop.senders})),
        past={visit: agent for hop in hops for visit, agent in hop.past.items()},
        roamed=max(hop.roamed for hop in hops),
    )


def _start(flow: Flow, visits: list[Visit]) -> Flow:
    started = {flow.next_id + n: replace(visit, id=flow.next_id + n) for n, visit in enumerate(visits)}
    return replace(flow, next_id=flow.next_id + len(visits), open={**flow.open, **started})
