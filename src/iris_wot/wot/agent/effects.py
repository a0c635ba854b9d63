"""Calling a tool that acts outside IRIS: the intent is committed, then the tool runs, then its result is committed."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any, Literal, NoReturn, Protocol

from pydantic_core import to_jsonable_python

from iris_wot.errors import Refusal
from iris_wot.tracing.redaction import redact
from iris_wot.tracing.spans import Span
from iris_wot.wot.agent.desk import IDEMPOTENCY_KEY, Desk
from iris_wot.wot.agent.tools import AnyTool
from iris_wot.wot.agent.waiting import Approval, Declined, Reply, Wait
from iris_wot.wot.design.code import resolve
from iris_wot.wot.design.member import Effect

_BUSY_SECONDS = 0.2

#: How an attempt ended. After a refusal nothing has happened, and after an error it may have.
Ending = Literal["done", "refused", "unknown"]


@dataclass(frozen=True)
class Intent:
    tool: str
    arguments: Any
    effect: Effect
    of: Any = None
    """What `effect.once` gave."""
    approval: tuple[str, str] | None = None
    """The hash that was approved and its token, which has passed the gate."""


@dataclass(frozen=True)
class Ruling:
    """The ledger's answer to an intent."""

    step: Literal["go", "reuse", "ask", "busy", "foreign", "fenced"]
    key: str = ""
    idempotency_key: str = ""
    result: Any = None
    sha256: str = ""
    cut_off: bool = False


class Recorder(Protocol):
    """The ledger and the gate, as one visit needs them."""

    async def intend(self, intent: Intent) -> Ruling: ...

    async def conclude(self, key: str, ending: Ending, result: Any) -> None: ...

    async def attachment(self, sha256: str) -> bytes | None: ...

    def approval(self, sha256: str, tool: str, arguments: Any) -> str:
        """The token that allows exactly this call. Raises `Denied`."""


class Effects:
    def __init__(self, recorder: Recorder, reply_to: Callable[[Wait], Reply]) -> None:
        """`reply_to` raises `Waiting` where nobody has replied yet."""
        self._recorder, self._reply_to = recorder, reply_to
        self._in_flight: set[asyncio.Task[Any]] = set()

    async def use(self, desk: Desk, name: str, tool: AnyTool, arguments: Any, current: Span) -> Any:
        effect, parsed = desk.member.effects[name], tool.parse(arguments)
        intent = Intent(name, redact(tool.plain(parsed)), effect, _subject(effect, name, tool.subject(parsed)))
        # Once its intent may be in the ledger, a call runs to its end and is recorded, whatever becomes of the visit.
        task = asyncio.create_task(self._attempt(intent, tool, lambda: tool.call(desk, parsed), current))
        self._in_flight.add(task)
        task.add_done_callback(self._in_flight.discard)
        return await asyncio.shield(task)

    async def settle(self) -> None:
        """A member may have made calls side by side, and left when the first of them had to wait."""
        if self._in_flight:
            await asyncio.wait(self._in_flight)

    async def _attempt(self, intent: Intent, tool: AnyTool, call: Callable[[], Awaitable[Any]], current: Span) -> Any:
        while (ruling := await self._recorder.intend(intent)).step in ("ask", "busy"):
            if ruling.step == "busy":
                await asyncio.sleep(_BUSY_SECONDS)
            else:
                intent = replace(intent, approval=(ruling.sha256, self._approved(intent, tool, ruling, current)))
        if ruling.step == "reuse":
            current.set({"iris.effect": "reused"})
            return tool.revive(ruling.result)
        if ruling.step != "go":
            _turn_down(intent, ruling)
        current.set({"iris.effect": "made"})
        IDEMPOTENCY_KEY.set(ruling.idempotency_key)
        try:
            result = await call()
        except BaseException as error:
            await self._recorder.conclude(ruling.key, "refused" if isinstance(error, Refusal) else "unknown", None)
            raise
        await self._recorder.conclude(ruling.key, "done", redact(to_jsonable_python(result, fallback=str)))
        return result

    def _approved(self, intent: Intent, tool: AnyTool, ruling: Ruling, current: Span) -> str:
        reply = self._reply_to(
            Approval(
                sha256=ruling.sha256,
                tool=intent.tool,
                arguments=intent.arguments,
                description=tool.description,
                cut_off=ruling.cut_off,
            )
        )
        if not reply.approved:
            raise Declined(intent.tool, reply.by, reply.text)
        token = self._recorder.approval(ruling.sha256, intent.tool, intent.arguments)
        current.set({"iris.approved_by": reply.by})
        return token


def _subject(effect: Effect, name: str, parsed: Any) -> Any:
    if not effect.once:
        return None
    subject = to_jsonable_python(resolve(effect.once)(parsed))
    if subject is None or subject == "":
        raise Refusal(f"The arguments of {name} do not say what it acts on: its `once` gave nothing.")
    return redact(subject)


def _turn_down(intent: Intent, ruling: Ruling) -> NoReturn:
    if ruling.step == "fenced":
        raise asyncio.CancelledError
    raise Refusal(f"{intent.tool} happens once for this, and a run with another scope has called it.")
