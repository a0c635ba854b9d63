"""A trace as a waterfall shows it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Node:
    row: Mapping[str, Any]
    depth: int
    agent: str
    """The agent that it ran under, if any."""
    start: float
    length: float
    """Both as fractions of the whole trace."""


def as_tree(spans: Sequence[Mapping[str, Any]]) -> list[Node]:
    """Each span after its parent, and siblings in order of time."""
    known = {row["span_id"] for row in spans}
    children = defaultdict(list)
    for row in sorted(spans, key=lambda row: row["start_ns"], reverse=True):
        children[row["parent_span_id"] if row["parent_span_id"] in known else None].append(row)
    first = min((row["start_ns"] for row in spans), default=0)
    whole = max((row["start_ns"] + row["duration_ns"] - first for row in spans), default=0) or 1
    nodes = []
    stack = [(row, 0, "") for row in children[None]]
    while stack:
        row, depth, agent = stack.pop()
        agent = row["attributes"].get("gen_ai.agent.name", "architect" if row["name"] == "design" else agent)
        nodes.append(Node(row, depth, agent, (row["start_ns"] - first) / whole, row["duration_ns"] / whole))
        stack += [(child, depth + 1, agent) for child in children[row["span_id"]]]
    return nodes
