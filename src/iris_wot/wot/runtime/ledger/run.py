"""A run as the ledger keeps it. Its history is in its entries and events."""

import time
import uuid
from decimal import Decimal
from enum import StrEnum
from typing import Any

from pydantic import BaseModel, Field

from iris_wot.wot.agent.usage import Usage
from iris_wot.wot.design.flow import Flow


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    NEEDS_INPUT = "needs_input"
    UNSUPPORTED = "unsupported"
    DENIED = "denied"
    PARKED = "parked"
    HELD = "held"
    PUBLISHED = "published"
    REFUSED = "refused"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (State.QUEUED, State.RUNNING)


class Lease(BaseModel):
    """The right to finish an open visit."""

    fence: int = 1
    """Raised at each redelivery. A result with a lower one is refused."""
    lapses: int = 0
    """How many deliveries came to nothing."""


class Run(BaseModel):
    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    """Also the id of its trace."""
    requester: str
    will: str
    web: str = ""
    """The folder of its web, or nothing for the banking one."""
    inputs: dict[str, Any] = Field(default_factory=dict)
    scope: dict[str, list[str]] = Field(default_factory=dict)
    follows: str | None = None
    conversation: str = ""
    request_key: str | None = None
    request_digest: str = ""
    created: float = Field(default_factory=time.time)

    state: State = State.QUEUED
    message: str | None = None
    choices: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    plan: str | None = None
    flow: Flow | None = None
    leases: dict[int, Lease] = Field(default_factory=dict)
    objections: dict[str, str] = Field(default_factory=dict)
    """For each reviewer whose latest verdict is a failure that stands, why it stands."""
    usage: Usage = Usage()
    report_sha256: str | None = None
    event_count: int = 0
    settled: float | None = None
    """When it first stopped being active."""
    updated: float = Field(default_factory=time.time)

    @property
    def active(self) -> bool:
        return self.state in ACTIVE

    @property
    def cost(self) -> Decimal | None:
        return self.usage.cost
