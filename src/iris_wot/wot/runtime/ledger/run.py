"""A run as the ledger keeps it. Its history is in its entries and events."""

import time
import uuid
from decimal import Decimal
from enum import StrEnum
from typing import Any

from pydantic import BaseModel, Field

from iris_wot.documents import optional, searchable
from iris_wot.wot.agent.usage import Usage
from iris_wot.wot.agent.waiting import Reply, Wait
from iris_wot.wot.design.flow import Flow


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    AWAITING_APPROVAL = "awaiting_approval"
    NEEDS_INPUT = "needs_input"
    UNSUPPORTED = "unsupported"
    DENIED = "denied"
    DONE = "done"
    PARKED = "parked"
    HELD = "held"
    PUBLISHED = "published"
    REFUSED = "refused"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (State.QUEUED, State.RUNNING)
#: Those in which it waits for a reviewer.
FOR_REVIEW = (State.PARKED, State.HELD, State.AWAITING_APPROVAL)
#: The ends that leave no report.
SHORT = (State.NEEDS_INPUT, State.UNSUPPORTED, State.DENIED, State.DONE, State.FAILED, State.CANCELLED)


#: By dimension, each value that some data has, as the names that a user's scope may give it, in lower case.
Within = dict[str, list[list[str]]]


class Lease(BaseModel):
    """The right to finish an open visit."""

    fence: int = 1
    """Raised at each delivery. A result with a lower one is refused. At 0, the visit has not been delivered yet."""
    lapses: int = 0
    """How many deliveries came to nothing."""
    wait: Wait | None = optional(None)
    """Until a person replies to this, the visit is not delivered."""
    resting: bool = optional(False)
    """Its last delivery ended in a wait, so the next is no redelivery."""
    replies: dict[str, Reply] = optional({})
    memory: dict[str, Any] = optional({})
    calls: dict[str, tuple[str, str]] = optional({})
    """The effects of its deliveries so far: by each call's key, its tool and its identity."""


class Fallback(BaseModel):
    """The fields of a `Run` that a human's revision changes, as they were when the report was sent back."""

    state: State
    message: str | None
    report_sha256: str
    plan: str
    flow: Flow
    objections: dict[str, str]
    inputs: dict[str, Any]
    notes: tuple[str, ...]
    reworded_by: tuple[str, ...]


class Run(BaseModel):
    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    """Also the id of its trace."""
    requester: str
    will: str
    web: str = ""
    """A registered web's name, the absolute path of a folder, or nothing for the banking web."""
    code: str = optional("")
    """The SHA-256 of its web's snapshot, from start to end."""
    version: int | None = optional(None)
    """Of a registered web."""
    inputs: dict[str, Any] = Field(default_factory=dict)
    files: tuple[str, ...] = optional(())
    """The SHA-256 of each attachment. Its members can read no other file of the ledger."""
    arriving: dict[str, bytes] = Field(default_factory=dict, exclude=True, repr=False)
    """Of a run that is not stored yet, the files to store in the same commit, by their SHA-256."""
    scope: dict[str, list[str]] = Field(default_factory=dict)
    within: Within = Field(default_factory=dict)
    """Where all the data of its scope lies, such as a branch's region. It decides who sees the run."""
    follows: str | None = None
    family: str = ""
    """For a fork, or a run that starts another again, the run that their line began with. They share their effects."""
    fork_of: str | None = None
    forked_by: tuple[str, ...] = ()
    """Who made each fork of its line. A fork keeps its requester."""
    conversation: str = ""
    request_key: str | None = None
    request_digest: str = ""
    created: float = Field(default_factory=time.time)

    state: State = State.QUEUED
    message: str | None = None
    choices: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    answers: tuple[tuple[str, str], ...] = optional(())
    """Each question that a run it follows ended on, with its answer. Its members have them among the notes."""
    answer_keys: dict[str, str] = optional({})
    """The Idempotency-Key of each request that answered it as it waited, with that request's digest."""
    reworded_by: tuple[str, ...] = ()
    """Who has put their own words into the report since it was last revised whole."""
    plan: str | None = None
    flow: Flow | None = None
    leases: dict[int, Lease] = Field(default_factory=dict)
    objections: dict[str, str] = Field(default_factory=dict)
    """For each reviewer whose latest verdict is a failure that stands, why it stands."""
    usage: Usage = Usage()
    report_sha256: str | None = None
    title: str = ""
    """That of its latest document."""
    fallback: Fallback | None = None
    """Kept from a human's revision until there is a new report or a final decision."""
    setback: State | None = None
    """How the revision ended, if that is why the run is back at its fallback."""
    dropped_laps: tuple[int, ...] = ()
    """Those of revisions that stopped short. Their entries and events stay, and their numbers are not used again."""
    event_count: int = 0
    settled: float | None = None
    """When it first stopped being active."""
    updated: float = Field(default_factory=time.time)

    @property
    def active(self) -> bool:
        return self.state in ACTIVE

    @property
    def waiting(self) -> tuple[int, Wait] | None:
        """The visit for which the run stands still, and what it needs of a person. They are asked one at a time."""
        waits = ((visit, lease.wait) for visit, lease in sorted(self.leases.items()) if lease.wait)
        return None if self.active else next(waits, None)

    def holds(self, key: tuple[str, int, int]) -> bool:
        """Whether this delivery of a visit is the current one."""
        return key[1] in self.leases and self.leases[key[1]].fence == key[2]

    @property
    def outcome(self) -> State:
        """What came of the latest work on it."""
        return self.setback or self.state

    @property
    def built_in_inputs(self) -> dict[str, Any]:
        """The server wrote these. Another web's inputs are its requester's, under any names that they like."""
        return {} if self.web else self.inputs

    @property
    def words(self) -> str:
        """What a search looks in: all that a list shows of it."""
        return searchable(" ".join([self.will, self.title, *(name for own in self.scope.values() for name in own)]))

    def asked_by(self, name: str) -> bool:
        """Whoever asked for it or forked it may neither publish it nor approve what it does."""
        return name == self.requester or name in self.forked_by

    def keep_fallback(self) -> None:
        # After a setback the first one still holds, and its message is free of that setback's.
        self.fallback = self.fallback or Fallback.model_validate(self.model_dump(include=set(Fallback.model_fields)))

    @property
    def cost(self) -> Decimal | None:
        return self.usage.cost
