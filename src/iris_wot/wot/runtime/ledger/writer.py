"""Group commit: changes that arrive while one transaction is on its way to the disk share the next."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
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
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        thread = ThreadPoolExecutor(1, "ledger")
        self._batches = Batcher[_Change](
            lambda batch: asyncio.get_running_loop().run_in_executor(thread, self._commit, batch)
        )

    async def write(self, run: str | None, apply: Callable[[Transaction], T]) -> T:
        """Returns once the change is durable. `apply` may be tried twice, so it changes nothing but the transaction."""
        result: T = await self._batches.submit((run, apply))
        return result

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
