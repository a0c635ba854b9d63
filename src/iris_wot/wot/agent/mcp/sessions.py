"""A host's sessions with MCP servers. They have a loop of their own, so any lane may use them and none block them."""

import asyncio
import contextvars
import threading
from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any, TypeVar

from iris_wot.wot.agent.mcp.calls import Endpoint, Failure, Listed

if TYPE_CHECKING:
    from iris_wot.wot.agent.mcp.connection import Connection

T = TypeVar("T")


class Sessions:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: tuple[asyncio.AbstractEventLoop, threading.Thread] | None = None
        self._open: dict[Endpoint, Connection] = {}
        self._lives: set[asyncio.Task[None]] = set()

    async def tools(self, endpoint: Endpoint, seconds: float) -> dict[str, Listed]:
        async def listed() -> dict[str, Listed]:
            try:
                return await self._connection(endpoint).tools(seconds)
            except Failure as failure:
                if not failure.lost:
                    raise
            return await self._connection(endpoint).tools(seconds)  # it may have ended since it was last used

        return await self._there(listed())

    async def call(self, endpoint: Endpoint, tool: str, arguments: dict[str, Any], meta: Any, seconds: float) -> Any:
        """It is sent once."""

        async def called() -> Any:
            return await self._connection(endpoint).call(tool, arguments, meta, seconds)

        return await self._there(called())

    def close(self) -> None:
        with self._lock:
            running, self._running = self._running, None
        if running:
            loop, thread = running
            asyncio.run_coroutine_threadsafe(self._end(), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()

    async def _end(self) -> None:
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for life in self._lives:
            life.cancel()
        if tasks:
            await asyncio.wait(tasks, timeout=10)

    async def _there(self, work: Coroutine[Any, Any, T]) -> T:
        with self._lock:
            if self._running is None:
                loop = asyncio.new_event_loop()
                self._running = loop, threading.Thread(target=loop.run_forever, name="mcp", daemon=True)
                self._running[1].start()
            # In an empty context, since a session outlasts the visit that opened it.
            done = contextvars.Context().run(asyncio.run_coroutine_threadsafe, work, self._running[0])
        return await asyncio.wrap_future(done)

    def _connection(self, endpoint: Endpoint) -> "Connection":
        from iris_wot.wot.agent.mcp.connection import Connection

        self._open = {key: each for key, each in self._open.items() if not each.retired}
        if endpoint not in self._open:
            self._open[endpoint] = fresh = Connection(endpoint)
            self._lives.add(fresh.life)
            fresh.life.add_done_callback(self._lives.discard)
        return self._open[endpoint]
