"""Minting: one biscuit for each agent of a run, with everything that it may do in the authority block."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from biscuit_auth import BiscuitBuilder

from iris_wot.wot.design.design import Pattern
from iris_wot.wot.design.plan import HIVE, Plan
from iris_wot.wot.trust.keys import SigningKey

#: For each dimension, the values that a user may see. Empty means everything.
Scope = Mapping[str, Sequence[str]]


def mint_all(key: SigningKey, plan: Plan, run: str, scope: Scope, expires: datetime) -> dict[str, str]:
    """A token for each agent, and one for the hive's opening hop."""

    def mint(agent: str, edges: Iterable[tuple[str, str]], tools: Iterable[str]) -> str:
        builder = BiscuitBuilder(
            "run({run}); design({design}); agent({agent}); expires({expires});check if time($now), $now < {expires};",
            {"run": run, "design": plan.digest, "agent": agent, "expires": expires},
        )
        for target, pattern in edges:
            builder.add_code("edge({target}, {pattern});", {"target": target, "pattern": pattern})
        for tool in tools:
            builder.add_code("tool({tool});", {"tool": tool})
        for dimension, values in scope.items():
            for value in values:
                builder.add_code("scope({dimension}, {value});", {"dimension": dimension, "value": value})
        return builder.build(key.private).to_base64()

    tokens = {
        agent: mint(agent, ((edge.target, edge.pattern) for edge in plan.outgoing[agent]), member.tool_names)
        for agent, member in plan.members.items()
    }
    return {HIVE: mint(HIVE, [(plan.entry, Pattern.CHAIN.value)], []), **tokens}
