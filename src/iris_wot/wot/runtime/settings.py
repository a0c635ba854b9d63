"""What an operator can set about the runtime, and what every actor is told when it starts."""

from dataclasses import dataclass

from pydantic import Field

from iris_wot.documents import Record
from iris_wot.wot.agent.settings import ModelSettings
from iris_wot.wot.agent.visit import VISIT_SECONDS


class RuntimeSettings(Record):
    lease_seconds: float = Field(default=15, gt=0)
    """How long an actor may be silent before its hops are delivered again."""
    deliveries: int = Field(default=6, ge=1)
    """A hop that comes to nothing this often fails its run."""
    idle_seconds: float = Field(default=600, gt=0)
    replicas: int = Field(default=4, ge=1)
    """At most, for each agent."""
    replica_load: int = Field(default=16, ge=1)
    """An agent gains a replica when each that it has keeps a core busy and holds this many hops."""
    visit_seconds: float = Field(default=VISIT_SECONDS, gt=0)
    token_seconds: float = Field(default=3_600, ge=1)


@dataclass(frozen=True)
class Setup:
    """Holds no secret: actors get the public key alone."""

    namespace: str
    public_key: str
    runtime: RuntimeSettings
    model: ModelSettings
    services: dict[str, str]
    """The actor that hosts each service."""
