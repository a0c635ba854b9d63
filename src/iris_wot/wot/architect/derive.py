"""The design that follows from the members' contracts alone.

| The contracts say | The edge |
| --- | --- |
| B consumes what A produces, and nobody stands between them | chain |
| several do, and some say `when` they apply | route; those with the same `when` start together |
| several do | parallel |
| B consumes the list that A `splits` | orchestrate |
| B `reviews` what A produces | evaluate_optimize, back to A |
| A `consults` B | autonomous, there and back |
"""

from collections.abc import Iterator, Mapping

from iris_wot.wot.architect.brief import Web
from iris_wot.wot.design.design import Agent, Design, Edge, Frame, Pattern, Slot
from iris_wot.wot.design.member import Member


def derive(web: Web) -> Design:
    members = web.members
    frames = (Frame(body=(Slot(domain="bag"),)),)
    return Design(
        name=web.brief.name,
        will=web.brief.mission.strip(),
        todo=tuple(member.description for member in members.values()),
        agents=tuple(
            Agent(name=name, role=name, deterministic=m.deterministic, frames=() if m.deterministic else frames)
            for name, m in members.items()
        ),
        edges=(*_forward(members), *_budgeted(members)),
        goal=web.brief.goal,
    )


def _producers(members: Mapping[str, Member], fields: tuple[str, ...]) -> list[str]:
    return [name for name, member in members.items() if set(fields) & member.produces.keys()]


def _forward(members: Mapping[str, Member]) -> Iterator[Edge]:
    consulted = {peer for member in members.values() for peer in member.consults}
    spine = {name: member for name, member in members.items() if name not in consulted}
    needs = {name: set(_producers(spine, member.consumes)) for name, member in spine.items()}
    for name, member in spine.items():
        # An optional input orders its reader only where that closes no cycle.
        needs[name] |= {p for p in _producers(spine, member.reads) if p != name and name not in _before(needs, p)}
    # A run has one entry, so the first member that needs nothing starts the others that need nothing.
    for name in (roots := [name for name in spine if not needs[name]])[1:]:
        needs[name].add(roots[0])
    before = {name: _before(needs, name) for name in spine}
    for name, member in spine.items():
        after = [t for t in spine if name in needs[t] and not any(name in before[other] for other in needs[t] - {name})]
        if any(spine[target].when for target in after):
            pattern = Pattern.ROUTE
        elif len(after) == 1:
            pattern = Pattern.ORCHESTRATE if member.splits in spine[after[0]].consumes else Pattern.CHAIN
        else:
            pattern = Pattern.PARALLEL
        for target in after:
            yield Edge(source=name, target=target, pattern=pattern.value, carries=", ".join(member.produces))


def _before(needs: Mapping[str, set[str]], name: str) -> set[str]:
    found = set(needs[name])
    while fresh := {earlier for other in found for earlier in needs[other]} - found:
        found |= fresh
    return found


def _budgeted(members: Mapping[str, Member]) -> Iterator[Edge]:
    for name, member in members.items():
        for peer in member.consults:
            yield Edge(source=name, target=peer, pattern=Pattern.AUTONOMOUS.value)
            if peer not in members or name not in members[peer].consults:
                yield Edge(source=peer, target=name, pattern=Pattern.AUTONOMOUS.value)
        for author in _producers(members, (member.reviews.field,)) if member.reviews else ():
            yield Edge(
                source=name, target=author, pattern=Pattern.EVALUATE_OPTIMIZE.value, feedback=True, carries="findings"
            )
