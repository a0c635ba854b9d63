"""Group commit: changes that arrive while one transaction is on its way to the disk share the next."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import Engine

from iris_wot.wot.runtime.ledger.book import Book
from iris_wot.wot.runtime.ledger.database import writing

MAX_BATCH = 256

T = TypeVar("T")


@dataclass(frozen=True)
class _Change:
    run: str | None
    apply: Callable[[Book], Any]
    done: asyncio.Future[Any]


class Writer:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._waiting: list[_Change] = []
        self._task: asyncio.Task[None] | None = None
        self._thread = ThreadPoolExecutor(1, "ledger")

    async def write(self, run: str | None, apply: Callable[[Book], T]) -> T:
        """Returns once the change is durable. `apply` may be tried twice, so it changes nothing but the book."""
        change = _Change(run, apply, asyncio.get_running_loop().create_future())
        self._waiting.append(change)
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain())
        result: T = await change.done
        return result

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:MAX_BATCH], self._waiting[MAX_BATCH:]
            await self._commit(batch)

    async def _commit(self, batch: list[_Change]) -> None:
        try:
            results = await asyncio.get_running_loop().run_in_executor(self._thread, self._transact, batch)
        except Exception as error:
            if len(batch) > 1:
                # One change's fault must not fail its neighbours.
                await self._commit(batch[: len(batch) // 2])
                await self._commit(batch[len(batch) // 2 :])
            elif not batch[0].done.done():
                batch[0].done.set_exception(error)
            return
        for change, result in zip(batch, results, strict=True):
            if not change.done.done():
                change.done.set_result(result)

    def _transact(self, batch: list[_Change]) -> list[Any]:
        with writing(self._engine) as connection:
            book = Book(connection, {change.run for change in batch if change.run})
            results = [change.apply(book) for change in batch]
            book.close()
        return results
