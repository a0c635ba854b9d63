"""What travels between the server and the hosts. Values only, since an object in Ray's store dies with its owner."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from iris_wot.wot.agent.bag import Entry
from iris_wot.wot.agent.rail import Assignment, Event
from iris_wot.wot.agent.usage import Usage
from iris_wot.wot.agent.waiting import Reply, Wait
from iris_wot.wot.design.flow import Move, Visit

#: A hop's idempotent id, with the fence of one delivery of it: run, visit, fence.
Key = tuple[str, int, int]


@dataclass(frozen=True)
class Delivery:
    """An open visit that may be worked on."""

    run: str
    visit: Visit
    fence: int
    spent: Usage
    lapses: int = 0
    replies: Mapping[str, Reply] = field(default_factory=dict)
    memory: Mapping[str, Any] = field(default_factory=dict)
    requester: str = ""

    @property
    def key(self) -> Key:
        return self.run, self.visit.id, self.fence


@dataclass(frozen=True)
class Packet:
    assignment: Assignment
    plan: str
    tokens: Mapping[str, str]
    """One for each agent, and one for each approval under its hash. The gate lets none be used in another's place."""
    fence: int
    hosts: Mapping[str, str] = field(default_factory=dict)
    """The host of each agent, if they do not all share one."""

    @property
    def key(self) -> Key:
        return self.assignment.run, self.assignment.visit.id, self.fence

    def onward(self, delivery: Delivery, entries: list[Entry]) -> "Packet":
        job = replace(
            self.assignment, visit=delivery.visit, entries=entries, spent=delivery.spent, replies={}, memory={}
        )
        return Packet(job, self.plan, self.tokens, delivery.fence, self.hosts)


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
    """What came of one delivery. With no entry, stop or wait, the visit is to be delivered again."""

    key: Key
    spans: str
    events: tuple[Event, ...] = ()
    usage: Usage = field(default_factory=Usage)
    entry: Entry | None = None
    """Without its fields, which are in `fields` as the ledger keeps them, so that no commit waits for their parsing."""
    fields: str | bytes = ""
    token: str = ""
    move: Move | None = None
    gated: float = 0.0
    parts: int = 0
    stop: tuple[str, str, tuple[str, ...]] | None = None
    wait: Wait | None = None
    memory: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Committed:
    deliveries: tuple[Delivery, ...]
    running: bool


@dataclass(frozen=True)
class Dispatch:
    """Deliveries for the server to make, with what a first packet needs."""

    plan: str
    will: str
    inputs: Mapping[str, Any]
    notes: tuple[str, ...]
    scope: Mapping[str, list[str]]
    deliveries: tuple[Delivery, ...]


@dataclass(frozen=True)
class Receipt:
    """No host works any more on a packet, or on what followed from it."""

    settled: bool = False
    """The run was seen to stop running."""
    fault: str = ""
    """What went wrong, if it counts against the hops that are still open."""
    lost: str = ""
    """A host that could not be called. The server knows why."""
    unsent: tuple[Packet, ...] = ()
    """The hops after one that ran alone."""


@dataclass(frozen=True)
class News:
    """From a host to the server."""

    changed: Mapping[str, bool]
    """Each run that moved, and whether it is still running. Only a hint to look."""
    receipts: Mapping[Key, Receipt]
    busy: bool
    stuck: bool
    """Some member's code has outlasted its visit, and only the end of the process can stop it."""
    pid: int
