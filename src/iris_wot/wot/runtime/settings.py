"""What an operator can set about the runtime, and what every actor is told when it starts."""

from dataclasses import dataclass

from pydantic import Field

from iris_wot.documents import Record
from iris_wot.wot.agent.settings import ModelSettings
from iris_wot.wot.agent.visit import VISIT_SECONDS

#: The actor through which hosts on other machines reach the ledger.
COMMITTER = "committer"


class RuntimeSettings(Record):
    lease_seconds: float = Field(default=15, gt=0)
    """How long a host's process may be stopped before its hops go to another. One that is only slow keeps them."""
    deliveries: int = Field(default=6, ge=1)
    """A hop whose host crashes this often fails its run."""
    idle_seconds: float = Field(default=600, gt=0)
    replicas: int = Field(default=16, ge=1)
    """The most hosts of one web on a node. There are never more than its cores."""
    replica_load: int = Field(default=2, ge=1)
    """A web gains a host when each that it has keeps a core busy and has this many runs."""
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
