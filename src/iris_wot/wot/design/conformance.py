"""Conformance: every fault of a design at once, each with a code, a place and a fix."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from iris_wot.errors import unknown
from iris_wot.wot.design.design import Agent, Condition, Design, Edge, Fault, Pattern, Slot, spell_pattern
from iris_wot.wot.design.flow import fields_of
from iris_wot.wot.design.member import Member
from iris_wot.wot.design.plan import Plan, member_for
from iris_wot.wot.design.proof import prove
from iris_wot.wot.design.xml import read_design

#: Part of the design cache's key. Raise it when a check changes, so that cached designs are made again.
CHECKS_VERSION = 1
MAX_AGENTS = 64
MAX_EDGES = 512


def check_xml(xml: bytes, members: Mapping[str, Member]) -> tuple[Design | None, list[Fault]]:
    design, faults = read_design(xml)
    return design, faults + (check(design, members) if design else [])


def check(design: Design, members: Mapping[str, Member]) -> list[Fault]:
    if len(design.agents) > MAX_AGENTS or len(design.edges) > MAX_EDGES:
        return [_fault("too-large", "design", f"Use at most {MAX_AGENTS} agents and {MAX_EDGES} edges.")]
    faults = [*_declarations(design, members), *_edges(design)]
    # The later checks look at what is sound so far, so that one wrong name does not hide the other faults.
    cast = {agent.name: agent for agent in design.agents if member_for(agent, members)}
    sound = {
        (edge.source, edge.target): edge
        for edge in design.edges
        if edge.source in cast and edge.target in cast and edge.pattern in tuple(Pattern)
    }
    if not cast:
        return faults or [_fault("no-agents", "agents", "The design has no agents. Declare at least one.")]
    plan = Plan.of(design.model_copy(update={"agents": tuple(cast.values()), "edges": tuple(sound.values())}), members)
    faults += [*_orphans(plan), *_goal(plan), *(fault for agent in cast.values() for fault in _frames(plan, agent))]
    shape = [*_senders(plan), *_cycles(plan)]
    return faults + (shape or prove(plan))


def _fault(code: str, where: str, message: str) -> Fault:
    return Fault(code=code, where=where, message=message)


def _at(edge: Edge) -> str:
    return f"edge {edge.label}"


def _declarations(design: Design, members: Mapping[str, Member]) -> Iterator[Fault]:
    if design.coordinator not in (None, "supervise"):
        yield _fault(
            "dispatching-coordinator",
            "coordinator",
            f"Agents route their own hops, so the strategy {design.coordinator!r} is not allowed. "
            'Remove the coordinator or give it strategy="supervise".',
        )
    for name, count in Counter(agent.name for agent in design.agents).items():
        if count > 1:
            yield _fault("duplicate-agent", f"agent {name}", f"It is declared {count} times. Keep one.")
    for agent in design.agents:
        if not member_for(agent, members):
            yield _fault("unknown-member", f"agent {agent.name}", unknown("member", agent.role or agent.name, members))


def _edges(design: Design) -> Iterator[Fault]:
    names = {agent.name for agent in design.agents}
    for edge in design.edges:
        for end in dict.fromkeys((edge.source, edge.target)):
            if end not in names:
                yield _fault("undeclared-agent", _at(edge), unknown("agent", end, names))
        if edge.pattern not in tuple(Pattern):
            yield _fault("unknown-pattern", _at(edge), unknown("pattern", edge.pattern, Pattern))
        elif edge.feedback is not None and edge.feedback != edge.goes_back:
            yield _fault(
                "feedback-pattern", _at(edge), 'feedback="true" and evaluate_optimize go together. Use both or neither.'
            )
    for label, count in Counter(edge.label for edge in design.edges).items():
        if count > 1:
            yield _fault("duplicate-edge", f"edge {label}", f"It is declared {count} times. Keep one.")


def _orphans(plan: Plan) -> Iterator[Fault]:
    for name in plan.agents:
        if name != plan.entry and name not in plan.downstream[plan.entry]:
            yield _fault(
                "orphan", f"agent {name}", f"No path leads to it from {plan.entry}. Add an edge to it, or remove it."
            )


def _goal(plan: Plan) -> Iterator[Fault]:
    made = fields_of(plan, plan.downstream[plan.entry] | {plan.entry})
    for key in plan.design.goal:
        if key not in made:
            yield _fault(
                "unreachable-goal",
                f"goal {key}",
                f"No agent that a run reaches produces it. Add its producer, or pick from: {', '.join(sorted(made))}.",
            )


def _senders(plan: Plan) -> Iterator[Fault]:
    for name, member in plan.members.items():
        onward = plan.onward(name)
        patterns = {edge.pattern for edge in onward}
        if len(patterns) > 1 or (len(onward) > 1 and patterns <= {Pattern.CHAIN, Pattern.ORCHESTRATE}):
            yield _fault(
                "ambiguous-handoff",
                f"agent {name}",
                "Its onward edges do not say what it does. Give it one chain edge, one orchestrate edge, "
                "only route edges (it picks one) or only parallel edges (it starts all).",
            )
        if Pattern.ORCHESTRATE in patterns and not member.splits:
            yield _fault("nothing-to-split", f"agent {name}", "Its member `splits` nothing. Use another pattern.")
        if name in plan.workers and (
            sum(edge.target == name for edge in plan.design.edges) > 1
            or any(edge.pattern not in (Pattern.CHAIN, Pattern.PARALLEL) for edge in plan.outgoing[name])
        ):
            yield _fault(
                "worker-edges",
                f"agent {name}",
                "It runs once for each part. Lead only the orchestrate edge to it, and only chain or parallel from it.",
            )
        for edge in plan.outgoing[name]:
            if edge.goes_back and name not in plan.downstream[edge.target]:
                yield _fault(
                    "feedback-direction", _at(edge), f"Feedback goes back. Point it at an agent that leads to {name}."
                )


def _cycles(plan: Plan) -> Iterator[Fault]:
    """With every budget spent, the edges that remain must hold no cycle and must leave every agent a move."""
    unbounded = {
        name: [edge.target for edge in edges if edge in plan.onward(name) or edge in plan.ways_out]
        for name, edges in plan.outgoing.items()
    }
    try:
        TopologicalSorter(unbounded).prepare()
    except CycleError as error:
        yield _fault(
            "unbounded-cycle",
            " -> ".join(reversed(error.args[1])),
            "No budget ends this cycle. Make the edge that goes back evaluate_optimize, or the one that may be "
            "skipped autonomous.",
        )
    for name, member in plan.members.items():
        if plan.downstream[name] and not unbounded[name] and not set(plan.design.goal) & set(member.produces):
            yield _fault("no-way-out", f"agent {name}", "Its autonomous edges lead to no end. Add an edge onward.")


def _frames(plan: Plan, agent: Agent) -> Iterator[Fault]:
    where = f"agent {agent.name}"
    fields = fields_of(plan, plan.agents)
    for frame in agent.frames:
        named = [frame.when_bag] if frame.when_bag else []
        parts = list(frame.body)
        for part in frame.body:
            if isinstance(part, Condition):
                parts += part.body
                if part.domain == "bag":
                    named.append(part.name)
                elif part.name != "verdict_failed" or not plan.members[agent.name].reviews:
                    yield _fault(
                        "unknown-condition", where, "In self.tool the one condition is verdict_failed, for a reviewer."
                    )
        slots = [part for part in parts if isinstance(part, Slot)]
        named += [slot.name for slot in slots if slot.domain == "bag" and slot.name]
        yield from (_fault("unknown-field", where, unknown("field", n, fields)) for n in named if n not in fields)
        for slot in slots:
            if slot.domain == "self.tool" and not _declares_edge(plan, agent.name, slot):
                yield _fault(
                    "undeclared-action",
                    where,
                    "A frame may only call handoff_agent along one of its agent's edges, with params such as "
                    '{"agent_name": "peer"}. Add the edge or remove the action.',
                )


def _declares_edge(plan: Plan, agent: str, slot: Slot) -> bool:
    try:
        params = json.loads(slot.params or "")
    except (ValueError, RecursionError):
        return False
    return (
        slot.name == "handoff_agent"
        and isinstance(params, dict)
        and any(
            edge.target == params.get("agent_name")
            and spell_pattern(str(params.get("pattern", edge.pattern))) == edge.pattern
            for edge in plan.outgoing[agent]
        )
    )
