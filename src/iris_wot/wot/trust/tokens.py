"""Minting: one biscuit for each agent of a run, with everything that it may do in the authority block."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

from biscuit_auth import BiscuitBuilder, BlockBuilder

from iris_wot.documents import digest
from iris_wot.wot.design.design import Pattern
from iris_wot.wot.design.plan import HIVE, Plan
from iris_wot.wot.trust.gate import approved_for
from iris_wot.wot.trust.keys import SigningKey

#: For each dimension, the values that a user may see. Empty means everything.
Scope = Mapping[str, Sequence[str]]


def mint_all(key: SigningKey, plan: Plan, run: str, scope: Scope, expires: datetime) -> dict[str, str]:
    """A token for each agent, and one for the hive's opening hop."""

    shared = _bounds(run, plan.digest, expires)
    for dimension, values in scope.items():
        for value in values:
            shared.add_code("scope({dimension}, {value});", {"dimension": dimension, "value": value})

    def mint(agent: str, edges: Iterable[tuple[str, str]], tools: Iterable[str]) -> str:
        builder = BiscuitBuilder()
        builder.merge(shared)
        builder.merge(_rights(agent, tuple(edges), tuple(tools)))
        return builder.build(key.private).to_base64()

    tokens = {
        agent: mint(agent, ((edge.target, edge.pattern) for edge in plan.outgoing[agent]), member.tool_names)
        for agent, member in plan.members.items()
    }
    return {HIVE: mint(HIVE, [(plan.entry, Pattern.CHAIN.value)], []), **tokens}


def mint_approval(
    key: SigningKey,
    design: str,
    run: str,
    agent: str,
    sha256: str,
    tool: str,
    arguments: Any,
    by: str,
    expires: datetime,
) -> str:
    """For one call with these arguments. It names no edge or tool, and is of no use as the agent's own token."""
    facts = {"holder": approved_for(agent), "sha256": sha256, "tool": tool, "arguments": digest(arguments), "by": by}
    builder = BiscuitBuilder("agent({holder}); approved({sha256}, {tool}, {arguments}); approver({by});", facts)
    builder.merge(_bounds(run, design, expires))
    return builder.build(key.private).to_base64()


def _bounds(run: str, design: str, expires: datetime) -> BlockBuilder:
    return BlockBuilder(
        "run({run}); design({design}); expires({expires}); check if time($now), $now < {expires};",
        {"run": run, "design": design, "expires": expires},
    )


@lru_cache(1_024)
def _rights(agent: str, edges: tuple[tuple[str, str], ...], tools: tuple[str, ...]) -> BlockBuilder:
    """The same in every run, so parsed once."""
    facts = BlockBuilder("agent({agent});", {"agent": agent})
    for target, pattern in edges:
        facts.add_code("edge({target}, {pattern});", {"target": target, "pattern": pattern})
    for tool in tools:
        facts.add_code("tool({tool});", {"tool": tool})
    return facts
