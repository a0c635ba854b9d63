"""A plan: a design with its members put in. It is all that an actor needs to run any of its agents."""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal

from pydantic import Field

from iris_wot.documents import Record, digest
from iris_wot.wot.design.design import Agent, Design, Edge, Pattern
from iris_wot.wot.design.member import Member, secrets_of

#: The sender of a run's first hop. No agent can have this name.
HIVE = "@hive"


class Budgets(Record):
    """For edges that name no budget of their own."""

    revisions: int = Field(default=1, ge=0, le=100)
    autonomous_hops: int = Field(default=8, ge=0, le=100)


def member_for(agent: Agent, members: Mapping[str, Member]) -> Member | None:
    return members.get(agent.role or "") or members.get(agent.name)


class Plan(Record):
    format: Literal[1] = 1
    design: Design
    members: dict[str, Member]
    """By the name of the agent."""
    budgets: Budgets = Budgets()
    document: str | None = None
    """The path in the bag of the HTML that a human reviews. Without one, the goal's fields are reviewed."""
    code: str | None = Field(default=None, exclude_if=lambda code: not code)
    """The SHA-256 of the snapshot that holds its members' code. The built-in web has none."""

    @classmethod
    def of(
        cls,
        design: Design,
        members: Mapping[str, Member],
        budgets: Budgets | None = None,
        document: str | None = None,
        code: str | None = None,
    ) -> "Plan":
        cast = {agent.name: member for agent in design.agents if (member := member_for(agent, members))}
        return cls(design=design, members=cast, budgets=budgets or Budgets(), document=document, code=code)

    @cached_property
    def digest(self) -> str:
        return digest(self.model_dump(mode="json"))

    @cached_property
    def secrets(self) -> frozenset[str]:
        return secrets_of(self.members.values())

    @cached_property
    def agents(self) -> dict[str, Agent]:
        return {agent.name: agent for agent in self.design.agents}

    @cached_property
    def outgoing(self) -> dict[str, tuple[Edge, ...]]:
        return {name: tuple(edge for edge in self.design.edges if edge.source == name) for name in self.agents}

    @cached_property
    def incoming(self) -> dict[str, tuple[Edge, ...]]:
        """Forward edges only."""
        forward = [edge for edge in self.design.edges if not edge.goes_back]
        return {name: tuple(edge for edge in forward if edge.target == name) for name in self.agents}

    @cached_property
    def entry(self) -> str:
        """The agent that nothing leads to. Among several, the one that needs no input and reaches most."""

        def depth(name: str) -> tuple[bool, bool, int]:
            led = any(edge.pattern != Pattern.AUTONOMOUS for edge in self.incoming[name])
            return led, bool(self.members[name].consumes), -len(self.downstream[name] | {name})

        return min(self.agents, key=depth)

    @cached_property
    def downstream(self) -> dict[str, frozenset[str]]:
        """The agents that each can reach without a feedback edge."""
        found = {}
        for name in self.agents:
            seen: set[str] = set()
            frontier = [name]
            while frontier:
                fresh = {edge.target for edge in self.outgoing[frontier.pop()] if not edge.goes_back} - seen
                seen |= fresh
                frontier += fresh
            found[name] = frozenset(seen)
        return found

    @cached_property
    def workers(self) -> frozenset[str]:
        """Agents that run once for each part. The bag holds their fields as lists, in the parts' order."""
        return frozenset(edge.target for edge in self.design.edges if edge.pattern == Pattern.ORCHESTRATE)

    @cached_property
    def ways_out(self) -> frozenset[Edge]:
        """Autonomous edges that stay open when the hop budget is spent, since the run could not end without them.

        They belong to agents with no other way on, and each leads strictly nearer to an end.
        """
        distance = {name: 0 for name in self.agents if self._is_end(name)}
        frontier = list(distance)
        for name in frontier:
            for edge in self.incoming[name]:
                if edge.source not in distance:
                    distance[edge.source] = distance[name] + 1
                    frontier.append(edge.source)
        return frozenset(
            edge
            for edge in self.design.edges
            if edge.pattern == Pattern.AUTONOMOUS
            and not self.onward(edge.source)
            and distance.get(edge.target, len(self.agents)) < distance.get(edge.source, 0)
        )

    def onward(self, agent: str) -> tuple[Edge, ...]:
        """The edges that need no budget."""
        return tuple(e for e in self.outgoing[agent] if not e.goes_back and e.pattern != Pattern.AUTONOMOUS)

    @cached_property
    def routes(self) -> dict[str, list[tuple[str, ...]]]:
        """Each agent's choices among its route edges. Members with the same `when` are one choice, and start together.

        They stay alternatives if their own branches produce the same field, which a lap can hold only once.
        """

        def go_together(one: str, other: str) -> bool:
            first, second = self.members[one].when, self.members[other].when
            if not (first and second and first.same_as(second)):
                return False
            left, right = self.downstream[one] | {one}, self.downstream[other] | {other}
            made = [{f for agent in own for f in self.members[agent].produces} for own in (left - right, right - left)]
            return not made[0] & made[1]

        found: dict[str, list[tuple[str, ...]]] = {name: [] for name in self.agents}
        for edge in (edge for edge in self.design.edges if edge.pattern == Pattern.ROUTE):
            choices = found[edge.source]
            at = next((n for n, all_ in enumerate(choices) if all(go_together(edge.target, t) for t in all_)), None)
            if at is None:
                choices.append((edge.target,))
            else:
                choices[at] += (edge.target,)
        return found

    def shown_to(self, agent: str) -> frozenset[str]:
        """The fields that an agent's model may see: those that it takes or makes, and the verdicts on its work.

        Only the members' contracts count, so no edge or frame of a design can add one.
        """
        member = self.members[agent]
        verdicts = {
            path.partition(".")[0]
            for other in self.members.values()
            if other.reviews and other.reviews.field in member.produces
            for path in (other.reviews.passes.path, other.reviews.findings)
            if path and path.partition(".")[0] in other.produces
        }
        return frozenset({*member.consumes, *member.reads, *member.produces, *verdicts})

    def budget(self, edge: Edge) -> int:
        if edge.budget is not None:
            return edge.budget
        return self.budgets.revisions if edge.goes_back else self.budgets.autonomous_hops

    def _is_end(self, agent: str) -> bool:
        if self.onward(agent):
            return False
        return not self.downstream[agent] or bool(set(self.design.goal) & set(self.members[agent].produces))
