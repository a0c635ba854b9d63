"""Group commit: changes that arrive while one transaction is on its way to the disk share the next."""

import asyncio
import fcntl
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Engine
from sqlalchemy.exc import OperationalError

from iris_wot.wot.runtime.batcher import Batcher
from iris_wot.wot.runtime.ledger.database import writing
from iris_wot.wot.runtime.ledger.transaction import Transaction

T = TypeVar("T")

#: The run to lock, if any, and what to do.
_Change = tuple[str | None, Callable[[Transaction], Any]]


class Writer:
    def __init__(self, engine: Engine, *, on_the_loop: bool = False) -> None:
        """A process whose event loop does little but commit can write to SQLite `on_the_loop`.

        A thread would share the interpreter with the loop while it holds the ledger's one lock.
        """
        self.engine, self._on_the_loop = engine, on_the_loop
        self._thread = ThreadPoolExecutor(1, "ledger")
        self._batches = Batcher[_Change](self._write)

    async def write(self, run: str | None, apply: Callable[[Transaction], T]) -> T:
        """Returns once the change is durable. `apply` may be tried twice, so it changes nothing but the transaction."""
        result: T = await self._batches.submit((run, apply))
        return result

    async def _write(self, batch: list[_Change]) -> list[Any]:
        loop = asyncio.get_running_loop()
        if not (self._on_the_loop and self.engine.dialect.name == "sqlite"):
            return await loop.run_in_executor(self._thread, self._commit_in_turn, batch)
        with self._queue() as queue:
            try:
                fcntl.flock(queue, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                await loop.run_in_executor(self._thread, fcntl.flock, queue, fcntl.LOCK_EX)
            return self._commit(batch)

    def _commit_in_turn(self, batch: list[_Change]) -> list[Any]:
        if self.engine.dialect.name != "sqlite":
            return self._commit(batch)
        with self._queue() as queue:
            fcntl.flock(queue, fcntl.LOCK_EX)
            return self._commit(batch)

    @contextmanager
    def _queue(self) -> Iterator[int]:
        """SQLite's own writers sleep and try again, so a busy one starves the rest. These queue on its folder."""
        folder = os.open(Path(self.engine.url.database or "").parent, os.O_RDONLY)
        try:
            yield folder
        finally:
            fcntl.flock(folder, fcntl.LOCK_UN)  # a child that a member has forked meanwhile would keep it
            os.close(folder)

    def _commit(self, batch: list[_Change]) -> list[Any]:
        try:
            with writing(self.engine) as connection:
                transaction = Transaction(connection, {run for run, _ in batch if run})
                results = [apply(transaction) for _, apply in batch]
                transaction.close()
        except OperationalError as error:
            return [error] * len(batch)
        except Exception as error:
            # One change's fault must not fail its neighbours.
            half = len(batch) // 2
            return [*self._commit(batch[:half]), *self._commit(batch[half:])] if half else [error]
        return results
