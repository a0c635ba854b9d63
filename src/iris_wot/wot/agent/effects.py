"""Calling a tool that acts outside IRIS: the intent is committed, then the tool runs, then its result is committed."""

import asyncio
import copy
import time
import traceback
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NoReturn, Protocol, TypeVar

from pydantic_core import to_jsonable_python

from iris_wot.documents import digest, jsonable
from iris_wot.errors import Invalid, Refusal
from iris_wot.tracing.redaction import redact
from iris_wot.tracing.spans import Span
from iris_wot.wot.agent.desk import IDEMPOTENCY_KEY, Desk
from iris_wot.wot.agent.tools import AnyTool
from iris_wot.wot.agent.waiting import Approval, Declined, Reply, Wait
from iris_wot.wot.design.code import resolve
from iris_wot.wot.design.member import Effect

_BUSY_SECONDS = 0.2

T = TypeVar("T")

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
    gated: float | None = None
    """When it was shown to the gate. An auditor checks the token for that time, as it may expire before the commit."""
    met: frozenset[str] = frozenset()
    """The `identity` of each call that this delivery has come to."""
    nonce: str = field(default_factory=lambda: uuid.uuid4().hex)
    """By this the ledger knows an intent that is sent again because its answer was lost."""

    @property
    def identity(self) -> str:
        return digest([self.tool, self.of if self.effect.once else self.arguments])


@dataclass(frozen=True)
class Ruling:
    """The ledger's answer to an intent."""

    step: Literal["go", "reuse", "ask", "busy", "foreign", "fenced"]
    key: str = ""
    idempotency_key: str = ""
    result: Any = None
    sha256: str = ""
    cut_off: bool = False
    passed_over: str = ""


class Recorder(Protocol):
    """The ledger and the gate, as one visit needs them."""

    async def intend(self, intent: Intent) -> Ruling: ...

    async def conclude(self, key: str, ending: Ending, result: Any) -> None: ...

    async def attachment(self, sha256: str) -> bytes | None: ...

    def approval(self, sha256: str, tool: str, arguments: Any) -> str:
        """The token that allows exactly this call. Raises `Denied`."""


class Effects:
    def __init__(
        self, recorder: Recorder, reply_to: Callable[[Wait], Reply], met: list[str], memory: dict[str, Any]
    ) -> None:
        """`reply_to` raises `Waiting` where nobody has replied yet. `met` and `memory` are the rail's."""
        self._recorder, self._reply_to, self._met, self._memory = recorder, reply_to, met, memory
        self.held_up = 0
        """How many calls wait for the ledger, which is no fault of the member."""
        self._in_flight: set[asyncio.Task[Any]] = set()

    async def use(self, desk: Desk, name: str, effect: Effect, tool: AnyTool, arguments: Any, current: Span) -> Any:
        # A copy, since the member may change its own objects while the intent is on its way.
        parsed = copy.deepcopy(tool.parse(arguments))
        if digest(plain := tool.plain(parsed)) != digest(tool.plain(tool.parse(arguments))):
            raise Invalid(
                f"The arguments of {name} have a default that differs each time, so no call could be known again. "
                "For a reference of its own, the tool can use desk.idempotency_key."
            )
        intent = Intent(name, redact(plain), effect, _subject(effect, name, tool.subject(parsed)))
        self._met.append(identity := intent.identity)
        # A member that waited must go the way that it went before, so a refusal is given again.
        if (place := f"refused {identity} {self._met.count(identity)}") in self._memory:
            current.set({"iris.effect": "reused"})
            raise Refusal(self._memory[place])
        # Once its intent may be in the ledger, a call runs to its end and is recorded, whatever becomes of the visit.
        task = asyncio.create_task(self._attempt(intent, tool, lambda: tool.call(desk, parsed), current))
        self._in_flight.add(task)
        task.add_done_callback(self._in_flight.discard)
        try:
            return await asyncio.shield(task)
        except Refusal as refusal:
            if type(refusal) is Refusal and _did_nothing(refusal):
                self._memory[place] = str(refusal)
            raise

    async def settle(self) -> None:
        """A member may have made calls side by side, and left when the first of them had to wait."""
        if self._in_flight:
            await asyncio.wait(self._in_flight)

    async def _attempt(self, intent: Intent, tool: AnyTool, call: Callable[[], Awaitable[Any]], current: Span) -> Any:
        intent = replace(intent, met=frozenset(self._met))
        while (ruling := await self._waiting_for(self._recorder.intend(intent))).step in ("ask", "busy"):
            if ruling.step == "busy":
                await self._waiting_for(asyncio.sleep(_BUSY_SECONDS))
            else:
                gated, token = time.time(), self._approved(intent, tool, ruling, current)
                intent = replace(intent, approval=(ruling.sha256, token), gated=gated)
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
            ending: Ending = "refused" if _did_nothing(error) else "unknown"
            await self._waiting_for(self._recorder.conclude(ruling.key, ending, None))
            raise
        await self._waiting_for(self._recorder.conclude(ruling.key, "done", redact(jsonable(result))))
        return result

    async def _waiting_for(self, ledger: Awaitable[T]) -> T:
        self.held_up += 1
        try:
            return await ledger
        finally:
            self.held_up -= 1

    def _approved(self, intent: Intent, tool: AnyTool, ruling: Ruling, current: Span) -> str:
        reply = self._reply_to(
            Approval(
                sha256=ruling.sha256,
                tool=intent.tool,
                arguments=intent.arguments,
                description=tool.description,
                cut_off=ruling.cut_off,
                call=ruling.key,
                passed_over=ruling.passed_over,
            )
        )
        if not reply.approved:
            raise Declined(intent.tool, reply.by, reply.text, ruling.cut_off or bool(ruling.passed_over))
        token = self._recorder.approval(ruling.sha256, intent.tool, intent.arguments)
        current.set({"iris.approved_by": reply.by})
        return token


def _did_nothing(error: BaseException) -> bool:
    """Only a tool's own refusal says so. One that came out of the desk may have come after the tool had acted."""
    modules = (frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(error.__traceback__))
    return isinstance(error, Refusal) and Desk.__module__ not in modules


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
