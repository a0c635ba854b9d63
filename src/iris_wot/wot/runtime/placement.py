"""Which host a run goes to. This is kept in memory alone, and the ledger's fences make any mistake here harmless."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Protocol, TypeVar

from iris_wot.wot.runtime.settings import RuntimeSettings


@dataclass(frozen=True)
class Kind:
    """Hosts of one kind can stand in for each other."""

    code: str
    """The version of the web. The built-in one has none."""
    member: str = ""
    """Set for a member that has hosts of its own."""
    alone: bool = False
    """For one hop at a time, which has crashed its host before."""
    aside: bool = False
    """For the only run of a user, while others' long runs fill the usual hosts. There is one such host."""


class Placed(Protocol):
    node: str
    users: list[tuple[str, float]]
    """Of each run that may use it, its requester and when it came."""
    started: bool
    busy: bool

    @property
    def load(self) -> int: ...


#: A run that has been on a host for this long is no small question.
LONG_SECONDS = 2

H = TypeVar("H", bound=Placed)


def choose(hosts: Collection[H], kind: Kind) -> H | None:
    """`hosts` are oldest first. Ties go to the oldest, so that the newer fall idle when the load drops."""
    if kind.alone:
        return next((host for host in hosts if not host.load), None)
    return min(hosts, key=lambda host: (not host.started, host.load), default=None)


def steps_aside(usual: Placed, aside: Placed | None, every: Collection[Placed], user: str, now: float) -> bool:
    """A host has one interpreter, so beside long computations a small run takes many times as long."""

    def is_crowded(host: Placed) -> bool:
        return host.busy and any(now - since > LONG_SECONDS for _, since in host.users)

    if not is_crowded(usual) or any(user == other for host in every for other, _ in host.users):
        return False
    return aside is None or (aside.load <= usual.load and not is_crowded(aside))


def wants_another(hosts: Collection[Placed], settings: RuntimeSettings) -> bool:
    """Runs that only wait for a model are no load, and a host for them would cost a start and gain nothing."""
    return all(host.started and host.busy and host.load >= settings.replica_load for host in hosts)


def node_with_room(
    same: Collection[Placed], every: Collection[Placed], cores: Mapping[str, int], settings: RuntimeSettings
) -> str | None:
    """The node with the fewest hosts, and of those the first, that has a core for one more of this kind."""
    taken, crowd = Counter(host.node for host in same), Counter(host.node for host in every)
    free = [node for node in cores if taken[node] < min(cores[node], settings.replicas)]
    return min(free, key=lambda node: crowd[node], default=None)
