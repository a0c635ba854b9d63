"""Requests that arrive while one batch is on its way share the next. One alone waits for nothing."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Generic, TypeVar

#: Bounded, so that a burst flows through the actors as a stream. In one block it would keep one core busy at a time.
MAX_BATCH = 128

T = TypeVar("T")


class Batcher(Generic[T]):
    def __init__(self, handle: Callable[[list[T]], Awaitable[Sequence[Any]]]) -> None:
        """`handle` gives a result for each request. One that is an exception is raised to that caller alone."""
        self._handle = handle
        self._waiting: list[tuple[T, asyncio.Future[Any]]] = []
        self._task: asyncio.Task[None] | None = None

    def submit(self, request: T) -> asyncio.Future[Any]:
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((request, done))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain())
        return done

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:MAX_BATCH], self._waiting[MAX_BATCH:]
            try:
                results = await self._handle([request for request, _ in batch])
            except Exception as error:
                results = [error] * len(batch)
            for (_, done), result in zip(batch, results, strict=True):
                if not done.done():
                    done.set_exception(result) if isinstance(result, BaseException) else done.set_result(result)
