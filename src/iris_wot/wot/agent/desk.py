"""The desk: all that a member's rules and tools can see and do during one visit.

Rules are `async def (desk)`. They act through `desk.call`, as a model does, and may return a dict of fields to produce.
A tool is `async def (desk, args)`, where `args` is annotated with a Pydantic model and the docstring tells a model
what the tool is for. It raises `Refusal` to have the agent try again, and `Stop` to end the run.
A briefing is `async def (desk) -> str`.
"""

import inspect
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from iris_wot.errors import Invalid, Refusal, Unavailable, unknown
from iris_wot.tracing.redaction import redact
from iris_wot.wot.agent.fields import validate_field
from iris_wot.wot.agent.files import File
from iris_wot.wot.agent.secrets import Secrets
from iris_wot.wot.design.flow import MAX_PARTS
from iris_wot.wot.design.member import Member

T = TypeVar("T")
Outcome = Literal["needs_input", "unsupported", "denied", "failed"]

#: The author of a field that no model wrote.
RULES = "rules"
IDEMPOTENCY_KEY = ContextVar[str | None]("idempotency_key", default=None)


class Stop(Exception):
    """Ends the run short of its goal. `choices` are replies that the user can pick from.

    Code alone may say `done`: the will is carried out, and leaves nothing to review.
    """

    def __init__(self, outcome: Outcome | Literal["done"], reason: str, choices: tuple[str, ...] = ()) -> None:
        super().__init__(outcome, reason, choices)
        self.outcome, self.reason, self.choices = outcome, reason, choices

    def __str__(self) -> str:
        return self.reason


@dataclass
class Desk:
    run: str
    agent: str
    member: Member
    will: str
    dispatch: Callable[[str, Mapping[str, Any]], Awaitable[Any]] = field(repr=False)
    next_agents: Callable[[], list[str]] = field(default=list, repr=False)
    """Whom it may hand off to now, given its budgets and what it has produced."""
    lap: int = 1
    inputs: Mapping[str, Any] = field(default_factory=dict)
    """What the run was given beside the will."""
    notes: tuple[str, ...] = ()
    """What humans asked for when they sent the work back, oldest first."""
    scope: Mapping[str, list[str]] = field(default_factory=dict)
    """From the token."""
    bag: Mapping[str, Any] = field(default_factory=dict)
    """The fields of the visits that led here, as plain JSON."""
    history: Mapping[str, list[Any]] = field(default_factory=dict)
    """Each value that those fields have had in this lap, for agents that were visited more than once."""
    previous: Mapping[str, Any] = field(default_factory=dict)
    """The fields that the latest feedback hop or revision set aside."""
    part: Any = None
    """For an orchestrated worker, its item of the split list."""
    shown: frozenset[str] = frozenset()
    """The fields that its model may see."""
    authors: Mapping[str, str] = field(default_factory=dict)
    """Who wrote each field of the bag, or else of `previous`: a model's id, or `rules`."""
    mind: str = RULES
    """Who is acting now: a model's id, or `rules`."""
    stand_ins: dict[str, str] = field(default_factory=dict)
    """For each agent so far whose rules stood in for its model, why."""
    secrets: Mapping[str, str] = field(default_factory=Secrets)
    """Those that the member declares."""
    services: Mapping[str, Any] = field(default_factory=dict, repr=False)
    ask: Callable[[str, str, dict[str, Any]], Awaitable[dict[str, Any]]] | None = field(default=None, repr=False)
    """For rules that check a model's proposal themselves: from a system prompt, a prompt and a JSON Schema to its
    answer, which is empty if it gave none. It is None with no model, and for a deterministic member."""
    answer_to: Callable[[str, tuple[str, ...]], str] | None = field(default=None, repr=False)
    attachment: Callable[[str], Awaitable[bytes | None]] | None = field(default=None, repr=False)
    scratch: dict[str, Any] = field(default_factory=dict)
    """For tools to share during this visit. It is not kept."""
    produced: dict[str, Any] = field(default_factory=dict)
    _begun: list[tuple[str, Coroutine[Any, Any, Any]]] = field(default_factory=list, repr=False)

    def call(self, tool: str, /, **arguments: Any) -> Coroutine[Any, Any, Any]:
        """Use a tool: the gate checks the token, the arguments are validated, and a span is recorded."""

        async def called() -> Any:
            return await self.dispatch(tool, arguments)

        return self._begin(f"desk.call({tool!r})", called())

    async def read(self, file: File | Mapping[str, Any]) -> bytes:
        """The content of a file that is among the run's inputs."""
        sha256 = file.sha256 if isinstance(file, File) else file.get("sha256") if isinstance(file, Mapping) else None
        content = await self.attachment(sha256) if self.attachment and isinstance(sha256, str) else None
        if content is None:
            raise Refusal("No such file was attached to this run.")
        return content

    def ask_requester(self, question: str, choices: Sequence[str] = ()) -> Coroutine[Any, Any, str]:
        """The run waits in the ledger. The member then runs again from its start, and this gives the answer."""

        async def asked() -> str:
            assert self.answer_to
            return self.answer_to(question, tuple(choices))

        return self._begin("desk.ask_requester()", asked())

    def _begin(self, what: str, work: Coroutine[Any, Any, T]) -> Coroutine[Any, Any, T]:
        self._begun.append((what, work))
        return work

    def require_awaited(self) -> None:
        """A member that forgot an `await` would report a payment that was never made, or skip a question."""
        forgotten = [each for each in self._begun if inspect.getcoroutinestate(each[1]) == inspect.CORO_CREATED]
        for _, work in forgotten:
            work.close()
        if forgotten:
            raise Invalid(f"{forgotten[0][0]} was never awaited, so it did nothing. Put `await` before it.")

    @property
    def idempotency_key(self) -> str:
        """For a tool with an effect. It is the same each time that a call which was cut off is repeated."""
        if (key := IDEMPOTENCY_KEY.get()) is None:
            raise Invalid("Only a tool with an effect has an idempotency key. Declare it `once` or `idempotent`.")
        return key

    def put(self, name: str, value: Any) -> None:
        """For tools: write one of the member's fields, once."""
        if name not in self.member.produces:
            raise Refusal(unknown(f"field of {self.agent}", name, self.member.produces))
        if name in self.produced:
            raise Refusal(f"{name} is already produced, and a field is written once. Hand off now.")
        value = validate_field(self.agent, name, self.member.produces[name], value)
        if name == self.member.splits and not (isinstance(value, list) and 1 <= len(value) <= MAX_PARTS):
            raise Refusal(f"{name} is split into parts, so it must be a list of 1 to {MAX_PARTS} items.")
        self.produced[name] = redact(value)

    def for_model(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """Every field that the platform gives a model passes through here."""
        return {name: value for name, value in fields.items() if name in self.shown}

    def service(self, name: str) -> Any:
        """A resource that lives in another process. Each of its methods is awaited."""
        if name not in self.services:
            raise Unavailable(unknown("service", name, self.services))
        return self.services[name]

    @property
    def owed(self) -> list[str]:
        return [name for name in self.member.produces if name not in self.produced]
