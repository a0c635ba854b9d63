"""Asking about one version of a web, whose code runs in a child process and never in the one that holds the keys."""

import asyncio
import base64
import contextlib
import json
import os
import sys
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from typing import Any

from iris_wot.errors import Invalid
from iris_wot.wot.architect.brief import Web

IMPORT_SECONDS = 120
CHECK_SECONDS = 10
#: A process that has inputs to check stays this long for the next run's.
IDLE_SECONDS = 300
#: A process may be killed for no fault of the web. One that ends this often in a row is taken to be ended by it.
_ATTEMPTS = 3
_MAX_REPLY_BYTES = 64 * 2**20

_Json = dict[str, Any]


@dataclass(frozen=True)
class Described:
    web: Web
    schema: _Json | None
    """The JSON Schema of its inputs."""


class _Ended(Invalid):
    """The process ended without a reply."""


class Inspector:
    def __init__(self, sha256: str) -> None:
        self._sha256 = sha256
        self._described: Described | None = None
        self._asked: asyncio.Queue[tuple[_Json | None, asyncio.Future[_Json]]] = asyncio.Queue()
        self._serving: asyncio.Task[None] | None = None
        self._callers = 0

    def rest(self) -> bool:
        """Ends its process, unless someone waits for it. Gives whether nobody does."""
        if self._serving and not self._callers:
            self._serving.cancel()
            self._serving, self._asked = None, asyncio.Queue()
        return not self._callers

    async def describe(self, snapshot: Callable[[], Awaitable[bytes]]) -> Described:
        if self._described is None:
            await self._ask(None, snapshot)
        assert self._described
        return self._described

    async def admit(self, snapshot: Callable[[], Awaitable[bytes]], inputs: _Json, attached: Collection[str]) -> _Json:
        if (await self.describe(snapshot)).schema is None:
            return inputs
        return dict((await self._ask({"inputs": inputs, "attached": list(attached)}, snapshot))["inputs"])

    async def _ask(self, request: _Json | None, snapshot: Callable[[], Awaitable[bytes]]) -> _Json:
        for _ in range(_ATTEMPTS - 1):
            with contextlib.suppress(_Ended):
                return await self._ask_once(request, snapshot)
        return await self._ask_once(request, snapshot)

    async def _ask_once(self, request: _Json | None, snapshot: Callable[[], Awaitable[bytes]]) -> _Json:
        reply: asyncio.Future[_Json] = asyncio.get_running_loop().create_future()
        self._asked.put_nowait((request, reply))
        if self._serving is None or self._serving.done():
            self._serving = asyncio.create_task(self._serve(snapshot))
        self._callers += 1
        try:
            return await reply
        finally:
            self._callers -= 1

    async def _serve(self, snapshot: Callable[[], Awaitable[bytes]]) -> None:
        """One task speaks to the process, so a caller who gives up cannot leave a reply for the next to read."""
        while not self._asked.empty():
            try:
                content = base64.b64encode(await snapshot()).decode()
                await self._converse({"sha256": self._sha256, "snapshot": content})
            except Exception as error:
                while not self._asked.empty():
                    _settle(self._asked.get_nowait()[1], error)

    async def _converse(self, opening: _Json) -> None:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "iris_wot.wot.architect.inspecting"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            limit=_MAX_REPLY_BYTES,
            start_new_session=True,  # Ctrl-C is for the server, and the process ends with its input
        )
        try:
            told = await _exchange(process, opening, IMPORT_SECONDS, "it was imported")
            pinned = told["pinned"] and bytes.fromhex(told["pinned"])
            self._described = Described(Web.model_validate({**told["web"], "pinned": pinned}), told["schema"])
            with contextlib.suppress(TimeoutError):
                while process.returncode is None and (told["schema"] is not None or not self._asked.empty()):
                    async with asyncio.timeout(IDLE_SECONDS):
                        request, reply = await self._asked.get()
                    if process.returncode is not None:
                        return self._asked.put_nowait((request, reply))  # it died while idle
                    try:
                        checked = request and await _exchange(process, request, CHECK_SECONDS, "it checked the inputs")
                        _settle(reply, checked or {})
                    except Exception as error:
                        _settle(reply, error)
        finally:
            await _end(process)


async def _exchange(process: asyncio.subprocess.Process, request: _Json, seconds: float, doing: str) -> _Json:
    assert process.stdin and process.stdout
    try:
        async with asyncio.timeout(seconds):
            process.stdin.write(json.dumps(request).encode() + b"\n")
            line = await process.stdout.readline()
    except TimeoutError:
        await _end(process)
        raise Invalid(f"The web's code took over {seconds:g} s while {doing}.") from None
    except ValueError:
        await _end(process)
        raise Invalid(f"The web's code gave over {_MAX_REPLY_BYTES // 2**20} MB while {doing}.") from None
    if not line.endswith(b"\n"):
        await _end(process)
        raise _Ended(f"The web's code ended its process while {doing}.")
    if "fault" in (reply := dict(json.loads(line))):
        raise Invalid(reply["fault"])
    return reply


async def _end(process: asyncio.subprocess.Process) -> None:
    with contextlib.suppress(ProcessLookupError):
        process.kill()
    await process.wait()


def _settle(reply: asyncio.Future[_Json], outcome: _Json | Exception) -> None:
    if not reply.done():
        reply.set_exception(outcome) if isinstance(outcome, Exception) else reply.set_result(outcome)
