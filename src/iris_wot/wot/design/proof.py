"""Walks every run that a design allows, and reports what could go wrong on any of them."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace

from iris_wot.wot.design.design import Fault, Pattern
from iris_wot.wot.design.flow import Flow, Visit, advance, begin, fields_of, has_goal, moves
from iris_wot.wot.design.plan import Budgets, Plan

MAX_STATES = 20_000


def prove(plan: Plan) -> list[Fault]:
    # Budgets only close edges, so the runs with none spent cover the runs under any budget.
    plan = Plan(design=plan.design, members=plan.members, budgets=Budgets())
    faults: dict[tuple[str, str], Fault] = {}
    joins: dict[str, set[frozenset[str]]] = defaultdict(set)
    frontier = [begin(plan)]
    seen: set[Hashable] = set()
    while frontier:
        flow = frontier.pop()
        if (key := _shape(flow)) in seen:
            continue
        seen.add(key)
        if len(seen) > MAX_STATES:
            message = f"It allows over {MAX_STATES:,} states, too many to prove. Use fewer route or autonomous edges."
            return [Fault(code="too-complex", where="design", message=message)]
        if flow.ended:
            faults |= {(fault.code, fault.where): fault for fault in _at_end(plan, flow)}
            continue
        # A visit sees only its own past, so one order of the open visits stands for all orders.
        visit = replace(flow.open[min(flow.open)], revisions={}, roamed=0)
        flow = replace(flow, open={**flow.open, visit.id: visit})
        faults |= {(fault.code, fault.where): fault for fault in _at_visit(plan, flow, visit)}
        if visit.lap == 1:
            joins[visit.agent].add(frozenset(sender for sender, _ in visit.senders))
        for move in moves(plan, visit):
            if move.pattern != Pattern.EVALUATE_OPTIMIZE or _is_alone(flow, visit):
                frontier.append(advance(plan, flow, visit.id, move, parts=2))
    return [*faults.values(), *_skipped_branches(joins)]


def _shape(flow: Flow) -> Hashable:
    def of(visit: Visit) -> Hashable:
        return visit.agent, visit.senders, visit.part, frozenset(visit.past.values())

    waiting = frozenset(map(of, flow.waiting))
    return frozenset(map(of, flow.open.values())), waiting, frozenset(flow.live.values()), flow.lap == 1


def _is_alone(flow: Flow, visit: Visit) -> bool:
    return len(flow.open) == 1 and not flow.waiting and flow.live.keys() <= visit.past.keys()


def _at_visit(plan: Plan, flow: Flow, visit: Visit) -> Iterator[Fault]:
    member, where = plan.members[visit.agent], f"agent {visit.agent}"
    if missing := sorted(set(member.consumes) - fields_of(plan, visit.past.values())):
        path = " -> ".join([*visit.past.values(), visit.agent])
        yield Fault(
            code="missing-input",
            where=where,
            message=f"It consumes {', '.join(missing)}, which is not in the bag after {path}. "
            "Put the producer on every path to it.",
        )
    for other in sorted(set(flow.live.values()) - {visit.agent}):
        if twice := sorted(set(member.produces) & set(plan.members[other].produces)):
            yield Fault(
                code="written-twice",
                where=where,
                message=f"{other} also produces {', '.join(twice)} in the same lap. Route to only one of them.",
            )
    if any(edge.goes_back for edge in plan.outgoing[visit.agent]) and not _is_alone(flow, visit):
        yield Fault(
            code="feedback-in-branch",
            where=where,
            message="It could open a new lap while another branch is at work. Send feedback from after the join, "
            "or have the other branch consume its verdict.",
        )
    if not moves(plan, replace(visit, roamed=10**6, revisions={e.label: 10**6 for e in plan.outgoing[visit.agent]})):
        yield Fault(code="no-way-out", where=where, message="With its budget spent it has no move. Add an edge onward.")


def _at_end(plan: Plan, flow: Flow) -> Iterator[Fault]:
    if flow.waiting:
        agents = ", ".join(sorted({hop.agent for hop in flow.waiting}))
        yield Fault(
            code="deadlock",
            where=f"agents {agents}",
            message="Each would wait for the other. Join the parallel branches before the autonomous edges.",
        )
    elif not has_goal(plan, flow.live.values()) and has_goal(plan, plan.downstream[plan.entry] | {plan.entry}):
        yield Fault(
            code="goal-skipped",
            where=f"agent {flow.live[max(flow.live)]}",
            message=f"A run can end there without {', '.join(plan.design.goal)}. Lead that path on to the goal.",
        )


def _skipped_branches(joins: dict[str, set[frozenset[str]]]) -> Iterator[Fault]:
    for agent, arrivals in joins.items():
        if skipped := {name for few in arrivals for all_ in arrivals if few < all_ for name in all_ - few}:
            yield Fault(
                code="join-may-starve",
                where=f"agent {agent}",
                message=f"It joins the branch of {', '.join(sorted(skipped))}, which routing may skip. "
                "Lead every route of that branch to the join.",
            )
