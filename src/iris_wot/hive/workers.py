"""Heavy work that a request asks for, in processes beside the server's.

Threads would share the server's interpreter, and every other request would wait its turn at it. So each user gets one
process at a time, at a low priority. They start on demand and end when idle.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar

from sqlalchemy import Connection, func, select

from iris_wot.errors import Overloaded, Unavailable
from iris_wot.hive.interface import Context
from iris_wot.hive.slots import Slots
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.run import Run

#: Work on a run with more JSON than this is heavy. A report has about a tenth of it, and an overview a third.
LARGE_RUN_BYTES = 2_000_000
#: So is work on a request's own document of this size.
LARGE_REQUEST_BYTES = 20_000
#: Of one user, at work or waiting.
MAX_REQUESTS = 64

#: About how much an entry's JSON shrinks when it is packed.
_PACKING = 10
#: A start takes seconds, so a busy worker gets this long to come free first.
_PATIENCE_SECONDS = 0.3

P = ParamSpec("P")
T = TypeVar("T")

_log = logging.getLogger(__name__)


class TheHive:
    """Stands for the hive among the arguments of some work. A worker puts its own in."""


class InPlace:
    """What a worker has for workers: it is one already."""

    async def run(self, user: str, work: Callable[P, Awaitable[T]], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await work(*args, **kwargs)

    async def is_large(self, run: Run) -> bool:
        return False

    async def run_on(
        self, run: Run, user: str, work: Callable[P, Awaitable[T]], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """For work that grows with a run. On a small one it is done here, so that mere reporting starts no worker."""
        return await (self.run(user, work, *args, **kwargs) if await self.is_large(run) else work(*args, **kwargs))


@dataclass(eq=False)
class _Worker:
    actor: Any
    user: str = ""
    ending: asyncio.TimerHandle | None = None


class Workers(InPlace):
    def __init__(
        self,
        hive: Context,
        count: int,
        idle_seconds: float,
        start: Callable[[], Any],
        end: Callable[[Any], None],
    ) -> None:
        """`start` gives a new worker's actor, and `end` kills one. Both may block."""
        self._hive, self._idle_seconds, self._start, self._end = hive, idle_seconds, start, end
        self._slots = Slots(count, share=1)
        self._idle: list[_Worker] = []
        self._busy, self._freed = 0, asyncio.Event()

    def require_room(self, user: str) -> None:
        """Before a request has changed anything."""
        if self._slots.wanted(user) >= MAX_REQUESTS:
            raise Overloaded(f"You have {MAX_REQUESTS} heavy requests waiting, which is the limit. Let them end first.")

    async def is_large(self, run: Run) -> bool:
        return run.flow is not None and await self._hive.ledger.read(size_of, run.id) > LARGE_RUN_BYTES

    async def run(self, user: str, work: Callable[P, Awaitable[T]], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """`work` is a module's function. It is tried once, and its arguments, result and errors are pickled.

        Where the hive is one of the arguments, it gets the worker's: see `worker.WorkersHive` for what that has.
        """

        from ray.exceptions import RayActorError, RayTaskError

        def sent(value: object) -> object:
            return TheHive if value is self._hive else value

        order = work, [sent(each) for each in args], {name: sent(each) for name, each in kwargs.items()}
        async with self._slots.take(user):
            worker = await self._take(user)
            sound = False
            try:
                done: tuple[T, bool] = await worker.actor.do.remote(*order)
                sound = True
            except RayTaskError as error:
                sound = True
                raise error.cause from error
            except RayActorError as error:
                _log.warning("A worker ended in the middle of %s: %s", work.__name__, error)
                raise Unavailable(
                    "The process that worked on this request ended, perhaps for lack of memory. Try again."
                ) from None
            finally:
                # One whose work was called off is still computing, and only its end stops that.
                self._give_back(worker, sound)
        if done[1]:
            self._hive.data_changed.set()
        return done[0]

    async def _take(self, user: str) -> _Worker:
        from ray.exceptions import RayActorError

        if self._busy and not self._idle:
            self._freed.clear()
            freed = asyncio.create_task(self._freed.wait())
            await asyncio.wait([freed], timeout=_PATIENCE_SECONDS)
            freed.cancel()
        while self._idle:
            # The one that they had last may still hold the evidence of their run.
            worker = next((each for each in self._idle if each.user == user), self._idle[-1])
            self._idle.remove(worker)
            assert worker.ending
            worker.ending.cancel()
            try:
                await worker.actor.ready.remote()
                break
            except RayActorError:
                continue  # it was killed while idle, which is no fault of this request
        else:
            worker = _Worker(await asyncio.to_thread(self._start))
        worker.user = user
        self._busy += 1
        return worker

    def _give_back(self, worker: _Worker, sound: bool) -> None:
        loop = asyncio.get_running_loop()

        def retire() -> None:
            self._idle = [each for each in self._idle if each is not worker]
            loop.run_in_executor(None, self._end, worker.actor)

        self._busy -= 1
        if sound:
            worker.ending = loop.call_later(self._idle_seconds, retire)
            self._idle.append(worker)
            self._freed.set()
        else:
            retire()


def size_of(connection: Connection, run_id: str) -> int:
    """About how many bytes of JSON its entries hold."""
    column = tables.entries.c
    each = func.length(column.body) + _PACKING * func.coalesce(func.length(column.packed), 0)
    return int(connection.execute(select(func.sum(each)).where(column.run == run_id)).scalar() or 0)
