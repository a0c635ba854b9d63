"""A member: a declared specialist, and the contract that the rail holds it to."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Annotated, Any, Literal, Self

from pydantic import Field, JsonValue, StringConstraints, model_validator

from iris_wot.documents import Record, optional
from iris_wot.wot.design.servers import McpServer, SecretName

Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,63}$")]

#: Tools that the platform supplies and a member may list.
OPTIONAL_TOOLS = ("produce", "bag_read")
#: Tools that every agent has.
ROUTING_TOOLS = ("handoff_agent", "stop")
_SUPPLIED = (*OPTIONAL_TOOLS, "ask_requester")


class Test(Record):
    """Holds when the value at `path` (`field` or `field.key.key`) is one of `is`."""

    path: str
    values: tuple[JsonValue, ...] = Field(alias="is", min_length=1)

    @property
    def field(self) -> str:
        return self.path.partition(".")[0]

    def holds(self, bag: Mapping[str, Any]) -> bool:
        return dig(bag, self.path) in self.values

    def same_as(self, other: "Test") -> bool:
        shared = all(value in other.values for value in self.values) and all(v in self.values for v in other.values)
        return self.path == other.path and shared


class Review(Record):
    """The member judges `field`. While `passes` does not hold, the work goes back with the `findings`."""

    field: Name
    passes: Test
    findings: str | None = None
    warnings: str | None = optional(None)
    """The path of a list. Whoever publishes the result must waive each of its items."""


class Effect(Record):
    """A tool acts outside IRIS. The ledger records each call, so that it happens once."""

    approval: bool = False
    """A reviewer must approve each call."""
    once: str | None = None
    """A function from the arguments to what the effect is of, such as a payment's id. It then happens once in all the
    web's runs. Without one, it happens once for the same arguments, in a run and its forks."""
    idempotent: bool = False
    """The tool hands `desk.idempotency_key` to a system that honours it, so a call that was cut off may be repeated."""


class Member(Record):
    format: Literal[1] = 1
    name: Name
    description: str = Field(min_length=1)
    consumes: tuple[Name, ...] = ()
    reads: tuple[Name, ...] = ()
    """Fields that it uses when they are there."""
    inputs: tuple[str, ...] = optional(())
    """The inputs of the run that its model is shown. Its code has them all."""
    produces: dict[Name, str | dict[str, Any]] = Field(min_length=1)
    """Each field's schema: the import path of a Pydantic model, or a JSON Schema."""
    reviews: Review | None = None
    splits: Name | None = None
    """A list that it produces, whose items are worked on side by side."""
    consults: tuple[Name, ...] = ()
    """Peers that it may call on, again and again, before it hands off."""
    when: Test | None = None
    tools: tuple[str, ...] = OPTIONAL_TOOLS
    mcp: dict[Name, McpServer] = optional({})
    """The servers whose tools it uses, by a name for messages and traces."""
    secrets: tuple[SecretName, ...] = optional(())
    """Those that its code may read. A server's own are not among them."""
    effects: dict[str, Effect] = optional({})
    """By the name of the tool."""
    own_host: bool = optional(False)
    """It runs in a process that it shares with no other member."""
    rules: str | None = None
    routine: str | None = None
    """Rules that are tried before either mind. Where they produce everything, no model is called."""
    briefing: str | None = None
    """A function that lays out the inputs for a model, in place of their raw JSON."""
    deterministic: bool = False
    prompt: str = ""
    skill: str | None = None
    method: str = ""
    """The body of the skill, filled in when the member is loaded."""

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.deterministic and not self.rules:
            raise ValueError("a deterministic member needs `rules`")
        if not self.rules and not self.prompt:
            raise ValueError("give it `rules`, a `prompt` for a model, or both")
        if both := set(self.consumes) & set(self.produces):
            raise ValueError(f"it cannot consume what it produces: {', '.join(sorted(both))}")
        if self.splits and self.splits not in self.produces:
            raise ValueError(f"`splits` must name a field that it produces, not {self.splits!r}")
        if self.reviews and self.reviews.field not in self.consumes:
            raise ValueError(f"`reviews.field` must name a field that it consumes, not {self.reviews.field!r}")
        if self.reviews and self.reviews.passes.field not in self.produces:
            raise ValueError("`reviews.passes.path` must start with a field that it produces")
        if self.reviews and self.reviews.warnings and self.reviews.warnings.partition(".")[0] not in self.produces:
            raise ValueError("`reviews.warnings` must start with a field that it produces")
        if self.when and self.when.field not in self.consumes:
            raise ValueError("`when.path` must start with a field that it consumes")
        if twice := [name for name in self._mcp_tools if self.tool_names.count(name) > 1 or name in _SUPPLIED]:
            raise ValueError(f"the name {twice[0]} is taken, so give that MCP tool another")
        if stray := self.effects.keys() - set(self.tool_names):
            raise ValueError(f"`effects` must name its own tools, not {', '.join(sorted(stray))}")
        return self

    @property
    def tool_names(self) -> tuple[str, ...]:
        return (*(tool.rpartition(":")[2] for tool in self.tools), *self._mcp_tools, *ROUTING_TOOLS)

    @property
    def _mcp_tools(self) -> list[str]:
        return [name for server in self.mcp.values() for name in server.tools]


def secrets_of(members: Iterable[Member]) -> frozenset[str]:
    """Those of their code, and of their servers."""
    return frozenset(name for each in members for name in chain(each.secrets, *(s.secrets for s in each.mcp.values())))


def dig(value: Any, path: str) -> Any:
    """The value at a dotted path, or None where the path leads nowhere."""
    for step in path.split("."):
        value = value.get(step) if isinstance(value, Mapping) else None
    return value
