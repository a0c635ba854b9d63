"""Where members' code runs: on an event loop apart from its host's, so that it can hold up no commit or answer.

One lane serves every visit while the code on it keeps yielding. If some code blocks it, new visits take another.
"""

import asyncio
import contextvars
import threading
from collections import deque
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic, TypeVar

#: Counted in the host's own ticks and not by the clock, so that a starved process does not take slow for blocked.
_TICK_SECONDS, _BLOCKED_TICKS = 0.02, 10
_MAX_LANES = _MAX_THREADS = 64

T = TypeVar("T")


class Job(Generic[T]):
    def __init__(self, work: Callable[[], Coroutine[Any, Any, T]]) -> None:
        self._work, self._context = work, contextvars.copy_context()
        self._home = asyncio.get_running_loop()
        self._task: asyncio.Task[T] | None = None
        self._called_off = False
        self.done: asyncio.Future[asyncio.Task[T]] = self._home.create_future()
        """Gives the finished task."""

    def start(self, loop: asyncio.AbstractEventLoop) -> None:
        self._task = loop.create_task(self._work(), context=self._context)
        self._task.add_done_callback(lambda task: self._home.call_soon_threadsafe(self.done.set_result, task))
        if self._called_off:
            self._task.cancel()

    def call_off(self) -> None:
        self._called_off = True
        if task := self._task:
            task.get_loop().call_soon_threadsafe(task.cancel)

    @property
    def is_blocking(self) -> bool:
        return self._task is not None and asyncio.current_task(self._task.get_loop()) is self._task


class _Lane:
    def __init__(self, jobs: deque[Job[Any]], threads: ThreadPoolExecutor) -> None:
        self._jobs, self.loop = jobs, asyncio.new_event_loop()
        self.loop.set_default_executor(threads)
        self.summoned: int | None = None
        """The tick since which it owes a look at the jobs."""
        self.thread = threading.Thread(target=self._run, name="lane", daemon=True)
        self.thread.start()

    def summon(self, tick: int) -> None:
        self.summoned = tick
        self.loop.call_soon_threadsafe(self._pull)

    def _pull(self) -> None:
        """One at a time, so that the jobs behind one that blocks are still there for another lane."""
        self.summoned = None
        try:
            self._jobs.popleft().start(self.loop)
        except IndexError:
            return
        if self._jobs:
            self.loop.call_soon(self._pull)

    def _run(self) -> None:
        while True:
            try:
                return self.loop.run_forever()
            except (SystemExit, KeyboardInterrupt):
                continue  # a member's task raised it and has it as its result, which is no reason to strand the others


class Lanes:
    def __init__(self) -> None:
        self._jobs: deque[Job[Any]] = deque()
        self._lanes: list[_Lane] = []
        self._threads = ThreadPoolExecutor(_MAX_THREADS, "member")
        self._ticks = 0
        self._ticking = False

    def start(self, work: Callable[[], Coroutine[Any, Any, T]]) -> Job[T]:
        self._jobs.append(job := Job(work))
        self._summon()
        return job

    def close(self) -> None:
        for lane in self._lanes:
            lane.loop.call_soon_threadsafe(lane.loop.stop)
            lane.thread.join(1)
            if not lane.thread.is_alive():
                lane.loop.close()

    def _summon(self) -> None:
        free = (lane for lane in self._lanes if (at := lane.summoned) is None or self._ticks - at < _BLOCKED_TICKS)
        lane = next(free, None)
        if lane is None and len(self._lanes) < _MAX_LANES:
            self._lanes.append(lane := _Lane(self._jobs, self._threads))
        if lane and lane.summoned is None:
            lane.summon(self._ticks)
        if not self._ticking:
            self._ticking = True
            asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick)

    def _tick(self) -> None:
        self._ticks += 1
        self._ticking = False
        if self._jobs:
            self._summon()
