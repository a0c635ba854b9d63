"""One session with an MCP server. The SDK takes a second to import, so only a host that needs it imports this."""

import asyncio
import logging
import os
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, MCPError, SessionNotFoundError
from mcp.types import CallToolResult, TextContent

from iris_wot.addresses import is_loopback
from iris_wot.wot.agent.fields import MAX_FIELD_BYTES
from iris_wot.wot.agent.mcp.calls import Endpoint, Failure, Listed

IDLE_SECONDS = 600
_MAX_PAGES = 100
_MAX_LINE_BYTES = 2**20

T = TypeVar("T")

_log = logging.getLogger(__name__)


class Connection:
    """All of it runs on one event loop. One task opens and closes it, as the SDK requires."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._client: asyncio.Future[Client | None] = asyncio.get_running_loop().create_future()
        self._users, self._quiet = 0, asyncio.Event()
        self._fault = self._last_words = ""
        self._listener: threading.Thread | None = None
        self.retired = False
        """It takes no more callers, and closes when the last has left."""
        self.life = asyncio.create_task(self._live())

    async def tools(self, seconds: float) -> dict[str, Listed]:
        async def pages(client: Client) -> dict[str, Listed]:
            found: dict[str, Listed] = {}
            cursor = None
            for _ in range(_MAX_PAGES):
                page = await client.list_tools(cursor=cursor)
                found |= {tool.name: Listed(tool.description or "", tool.input_schema) for tool in page.tools}
                if not (cursor := page.next_cursor):
                    break
            return found

        return await self._use(pages, seconds, "start_seconds", vital=True)

    async def call(self, tool: str, arguments: dict[str, Any], meta: Any, seconds: float) -> Any:
        result = await self._use(lambda client: client.call_tool(tool, arguments, meta=meta), seconds, "seconds")
        if result.is_error:
            said = _text(result) or str(result.structured_content or "no reason given")
            raise Failure(f"returned an error: {said}", said=said)
        if result.structured_content is not None:
            return result.structured_content
        if all(isinstance(block, TextContent) for block in result.content):
            return _text(result)
        return [block.model_dump(mode="json", by_alias=True, exclude_none=True) for block in result.content]

    async def _use(self, work: Callable[[Client], Awaitable[T]], seconds: float, key: str, vital: bool = False) -> T:
        """A session that fails at something `vital` is of no more use."""
        self._users += 1
        client = None
        try:
            async with asyncio.timeout(seconds):
                if client := await asyncio.shield(self._client):
                    return await work(client)
            raise ConnectionError(self._fault)
        except Exception as error:
            lost = isinstance(error, ConnectionClosedError | SessionNotFoundError)
            self.retired |= vital or lost or not client
            if isinstance(error, TimeoutError):
                raise Failure(f"did not answer within its `{key}`, {seconds:g} s", sent=bool(client)) from None
            if not client:
                raise Failure(f"cannot be reached: {self._fault}{await self._stderr()}", sent=False) from None
            if isinstance(error, SessionNotFoundError):
                raise Failure("has ended the session", sent=False, lost=True) from None
            if lost:
                raise Failure(f"closed the connection{await self._stderr()}", lost=True) from None
            if isinstance(error, MCPError):
                raise Failure(f"returned an error: {error.message}", said=error.message) from None
            raise Failure(f"sent a reply that cannot be used: {_cause(error)}") from None
        finally:
            self._users -= 1
            self._quiet.set()
            if self.retired and not self._users and not self._client.done():
                self.life.cancel()

    async def _live(self) -> None:
        transport = self._process() if self._endpoint.command else self._http()
        try:
            # A result that misfits its schema is still a result, and what the tool did must be recorded.
            async with Client(transport, cache=None, validate_tool_results=False) as client:
                self._client.set_result(client)
                while self._users or not self.retired:
                    self._quiet.clear()
                    try:
                        await asyncio.wait_for(self._quiet.wait(), IDLE_SECONDS)
                    except TimeoutError:
                        self.retired |= not self._users
        except Exception as error:
            self._fault = self._fault or _cause(error)
        finally:
            self.retired = True
            if not self._client.done():
                self._client.set_result(None)

    @asynccontextmanager
    async def _http(self) -> AsyncIterator[Any]:
        async def note(response: httpx2.Response) -> None:
            if response.status_code in (401, 403):  # the SDK's own error does not tell
                self._fault = f"it turned down the credentials, with HTTP {response.status_code}"

        url, options = self._endpoint.url, {"max_sse_event_size": MAX_FIELD_BYTES, "keep_open_on_network_error": True}
        async with (
            httpx2.AsyncClient(
                headers=self._endpoint.headers,
                timeout=None,
                limits=httpx2.Limits(max_connections=None),
                trust_env=not is_loopback(urlsplit(url).hostname or ""),
                event_hooks={"response": [note]},
            ) as http,
            streamable_http_client(url, http_client=http, **options) as streams,  # type: ignore[arg-type]
        ):
            yield streams

    @asynccontextmanager
    async def _process(self) -> AsyncIterator[Any]:
        """The SDK adds HOME, LOGNAME, SHELL, TERM and USER to its environment, and nothing else."""
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
        process = StdioServerParameters(
            command=sys.executable,
            args=["-I", "-S", str(Path(__file__).with_name("tether.py")), *self._endpoint.command],
            env={"PATH": path, **dict(self._endpoint.env)},
            cwd=self._endpoint.folder,
        )
        heard, spoken = os.pipe()
        self._listener = threading.Thread(target=self._listen, args=[heard], name="mcp stderr", daemon=True)
        self._listener.start()
        with os.fdopen(spoken, "w") as stderr:
            async with stdio_client(process, stderr) as streams:
                stderr.close()
                yield streams

    def _listen(self, pipe: int) -> None:
        """By way of the log, which is redacted."""
        with suppress(OSError), os.fdopen(pipe, errors="replace") as stderr:
            while line := stderr.readline(_MAX_LINE_BYTES):
                if line := line.strip():
                    self._last_words = line
                    _log.warning("The MCP server %s wrote: %s", self._endpoint.name, line)

    async def _stderr(self) -> str:
        if self._listener:
            await asyncio.to_thread(self._listener.join, 2)
        return f". It last wrote: {self._last_words}" if self._last_words else ""


def _text(result: CallToolResult) -> str:
    return "\n".join(block.text for block in result.content if isinstance(block, TextContent))


def _cause(error: BaseException) -> str:
    if isinstance(error, BaseExceptionGroup):
        return _cause(error.exceptions[0])
    if isinstance(error, MCPError):
        return _cause(error.__cause__) if error.__cause__ else error.message
    return str(error) or type(error).__name__
