"""Which actor holds which hop, and when it was last heard from.

This is kept in memory alone. The ledger's fences make any mistake here harmless, and heartbeats rebuild it.
An actor's name is never used again once it is lost or retired, so no hop is sent to one that is about to end.
"""

import itertools
import uuid
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from iris_wot.wot.runtime.packet import Key
from iris_wot.wot.runtime.settings import RuntimeSettings

#: A hop that has lapsed this often runs alone, so that it takes no neighbours down with it.
SUSPECT = 2
_STARTING_LEASES = 4


@dataclass
class _Host:
    agent: str
    heard: float
    alone: bool = False
    started: bool = False
    busy: bool = False
    held: set[Key] = field(default_factory=set)


@dataclass
class _Hold:
    agent: str
    lapses: int
    heard: float
    host: str | None = None
    blamed: bool = True
    """Whether losing it counts as a lapse. The committer's own restart is no fault of the hop."""


class Placement:
    def __init__(self, settings: RuntimeSettings, clock: Callable[[], float]) -> None:
        self._settings, self._clock = settings, clock
        self._hosts: dict[str, _Host] = {}
        self._holds: dict[Key, _Hold] = {}
        self._gone: dict[str, float] = {}
        self._swept = clock()
        self._serial = itertools.count()

    def host_for(self, agent: str, *, alone: bool = False) -> str:
        replicas = {name: host for name, host in self._hosts.items() if (host.agent, host.alone) == (agent, alone)}
        # The oldest with room, so that the newer fall idle when the load drops.
        if name := next((name for name, host in replicas.items() if self._has_room(host)), None):
            return name
        if not alone and len(replicas) >= self._settings.replicas:
            return min(replicas, key=lambda name: len(replicas[name].held))
        name = f"{agent}/{'alone-' if alone else ''}{uuid.uuid4().hex[:8]}-{next(self._serial)}"
        self._hosts[name] = _Host(agent, self._clock(), alone)
        return name

    def place(self, key: Key, agent: str, lapses: int) -> str:
        name = self.host_for(agent, alone=lapses >= SUSPECT)
        self._hosts[name].held.add(key)
        self._holds[key] = _Hold(agent, lapses, self._clock(), name)
        return name

    def inherit(self, key: Key, agent: str, lapses: int, *, abandoned: bool) -> None:
        """A hop that was open before this committer started. Unless abandoned, its actor has one lease to speak up."""
        self.release([key])
        self._holds[key] = _Hold(agent, lapses, float("-inf") if abandoned else self._clock(), blamed=False)

    def release(self, keys: Collection[Key]) -> None:
        for key in keys:
            hold = self._holds.pop(key, None)
            if hold and hold.host in self._hosts:
                self._hosts[hold.host].held.discard(key)

    def release_run(self, run: str) -> None:
        self.release([key for key in self._holds if key[0] == run])

    def give_back(self, key: Key) -> None:
        if key in self._holds:
            self._holds[key].heard = float("-inf")

    def beat(self, name: str, keys: Collection[Key], *, busy: bool = False) -> list[Key]:
        """Renew an actor's leases. Gives those that it no longer has."""
        now = self._clock()
        if name in self._gone:
            return list(keys)
        agent, _, suffix = name.partition("/")
        host = self._hosts.setdefault(name, _Host(agent, now, suffix.startswith("alone-")))
        renewed = {key for key in keys if key in self._holds}
        for key in renewed if host.started else renewed | host.held:
            self._holds[key].host, self._holds[key].heard, self._holds[key].blamed = name, now, True
        host.held |= renewed
        host.heard, host.started, host.busy = now, True, busy
        return [key for key in keys if key not in renewed]

    def lose(self, name: str) -> None:
        self._gone[name] = self._clock()
        for key in host.held if (host := self._hosts.pop(name, None)) else ():
            self._holds[key].host = None
            self.give_back(key)

    def retire(self, name: str) -> bool:
        """An idle actor may end only if no hop is on its way to it."""
        if name in self._hosts and self._hosts[name].held:
            return False
        self.lose(name)
        return True

    def overdue(self) -> dict[Key, bool]:
        """The hops to deliver again, each with whether it counts as a lapse."""
        now, lease = self._clock(), self._settings.lease_seconds
        self._forgive(now - self._swept if now - self._swept > lease / 2 else 0)
        self._swept = now
        for name, host in list(self._hosts.items()):
            if now - host.heard > lease * (1 if host.started else _STARTING_LEASES):
                self.lose(name)
        self._gone = {name: at for name, at in self._gone.items() if now - at < self._settings.visit_seconds}
        starting = {name for name, host in self._hosts.items() if not host.started}
        late = {k: hold for k, hold in self._holds.items() if now - hold.heard > lease and hold.host not in starting}
        occupied = {host.agent for host in self._hosts.values() if host.alone and host.held - late.keys()}
        due = {}
        for key, hold in sorted(late.items(), key=lambda item: item[1].lapses):
            suspect = hold.lapses + hold.blamed >= SUSPECT
            if not (suspect and hold.agent in occupied):
                due[key] = hold.blamed
            if suspect:
                occupied.add(hold.agent)
        return due

    def _has_room(self, host: _Host) -> bool:
        """Hops that only wait for a model are no load, and a replica for them would cost a start and gain nothing."""
        return not host.held if host.alone else not host.busy or len(host.held) < self._settings.replica_load

    def _forgive(self, pause: float) -> None:
        """While this process was not running it heard nobody, which says nothing about them."""
        for silent in (*self._hosts.values(), *self._holds.values()) if pause else ():
            silent.heard = min(silent.heard + pause, self._clock())  # type: ignore[attr-defined]
