"""What travels between actors. Values only, since an object in Ray's store dies with its owner."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from iris_wot.wot.agent.bag import Entry
from iris_wot.wot.agent.rail import Assignment, Event
from iris_wot.wot.agent.usage import Usage
from iris_wot.wot.design.flow import Move, Visit

#: A hop's idempotent id, with the fence of one delivery of it: run, visit, fence.
Key = tuple[str, int, int]


@dataclass(frozen=True)
class Packet:
    assignment: Assignment
    plan: str
    tokens: Mapping[str, str]
    """One for each agent. The gate lets each be used by its own agent alone."""
    fence: int

    @property
    def key(self) -> Key:
        return self.assignment.run, self.assignment.visit.id, self.fence


@dataclass(frozen=True)
class Opening:
    """How a lap's design came about."""

    plan: str
    author: str
    cached: bool
    usage: Usage
    spans: str


@dataclass(frozen=True)
class Result:
    """What came of one delivery."""

    key: Key
    spans: str
    events: tuple[Event, ...] = ()
    usage: Usage = field(default_factory=Usage)
    entry: Entry | None = None
    """Without its fields, which are in `fields` as JSON, so that the committer need not parse them."""
    fields: str = ""
    token: str = ""
    move: Move | None = None
    gated: float = 0.0
    parts: int = 0
    stop: tuple[str, str, tuple[str, ...]] | None = None
    give_back: bool = False
    """The visit is to be delivered again."""


@dataclass(frozen=True)
class Delivery:
    """An open visit, and the actor to call for it."""

    run: str
    visit: Visit
    fence: int
    spent: Usage
    lapses: int = 0
    host: str = ""

    @property
    def key(self) -> Key:
        return self.run, self.visit.id, self.fence


@dataclass(frozen=True)
class Dispatch:
    """Deliveries for the server to make, with what a first packet needs."""

    plan: str
    will: str
    inputs: Mapping[str, Any]
    notes: tuple[str, ...]
    scope: Mapping[str, list[str]]
    deliveries: tuple[Delivery, ...]
