"""Tools: a member's own, found by import path, and the ones that the platform supplies."""

import functools
import inspect
import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, get_type_hints

from pydantic import BaseModel, Field, PydanticUserError, TypeAdapter, ValidationError

from iris_wot.documents import Record, explain
from iris_wot.errors import Invalid, Refusal, unknown
from iris_wot.wot.agent.desk import RULES, Desk, Outcome, Stop
from iris_wot.wot.agent.fields import schema_of
from iris_wot.wot.design.code import resolve
from iris_wot.wot.design.member import Member, dig

MAX_READ_CHARS = 40_000


class AnyTool(Protocol):
    """A function, or a tool of an MCP server."""

    @property
    def description(self) -> str: ...

    @property
    def schema(self) -> dict[str, Any]: ...

    def parse(self, arguments: Any) -> Any: ...

    def plain(self, parsed: Any) -> Any:
        """As JSON, for a reviewer and the ledger."""

    def subject(self, parsed: Any) -> Any:
        """What an effect's `once` is given."""

    async def call(self, desk: Desk, parsed: Any) -> Any: ...

    def revive(self, result: Any) -> Any: ...


@dataclass(frozen=True)
class Tool:
    function: Callable[[Desk, Any], Awaitable[Any]]
    arguments: type[BaseModel]

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def schema(self) -> dict[str, Any]:
        return self.arguments.model_json_schema()

    @classmethod
    def of(cls, function: Any) -> "Tool":
        names = list(inspect.signature(function).parameters) if inspect.iscoroutinefunction(function) else []
        arguments = get_type_hints(function).get(names[1]) if len(names) == 2 else None
        if not (isinstance(arguments, type) and issubclass(arguments, BaseModel)):
            name = getattr(function, "__name__", function)
            raise Invalid(f"The tool {name} must be `async def {name}(desk, args: APydanticModel)`.")
        return cls(function, arguments)

    def parse(self, arguments: Any) -> BaseModel:
        try:
            return self.arguments.model_validate(arguments)
        except ValidationError as error:
            raise Refusal(f"The arguments are not valid:\n{explain(error)}") from error

    def plain(self, parsed: BaseModel) -> Any:
        return parsed.model_dump(mode="json")

    def subject(self, parsed: BaseModel) -> Any:
        return parsed

    async def call(self, desk: Desk, parsed: BaseModel) -> Any:
        return await self.function(desk, parsed)

    def revive(self, result: Any) -> Any:
        """A recorded result, as the type that the tool returns. If that type has changed since, it stays JSON."""
        try:
            return TypeAdapter(get_type_hints(self.function).get("return", Any)).validate_python(result)
        except (ValidationError, PydanticUserError):
            return result


class Produce(Record):
    field: str
    result: Any


async def produce(desk: Desk, args: Produce) -> str:
    """Write one of your fields to the bag. A field is written once and cannot be changed."""
    desk.put(args.field, args.result)
    return f"{args.field} is in the bag."


class BagRead(Record):
    field: str = Field(description="A field, or a dotted path inside one, such as data_result.rows.")
    offset: int = Field(default=0, ge=0, description="For a list, the first item to read.")


async def bag_read(desk: Desk, args: BagRead) -> Any:
    """Read more of a field than your prompt shows. A long list comes a page at a time."""
    fields = {**desk.previous, **desk.bag, **desk.produced}
    fields = fields if desk.mind == RULES else desk.for_model(fields)
    name = args.field.partition(".")[0]
    if name not in fields:
        raise Refusal(unknown("field in the bag", name, fields))
    value = dig(fields, args.field)
    if not isinstance(value, list):
        return value
    page: list[Any] = []
    room = MAX_READ_CHARS // 2
    for item in value[args.offset :]:
        room -= len(json.dumps(item))
        if page and room < 0:
            break
        page.append(item)
    return {"length": len(value), "offset": args.offset, "items": page}


class StopRun(Record):
    outcome: Outcome = Field(
        description="needs_input: the user must choose. unsupported: this cannot be answered here. "
        "denied: the user may not see it. failed: something is broken."
    )
    reason: str = Field(min_length=1, max_length=2_000, description="For the user: the cause, and what they can do.")


async def stop(desk: Desk, args: StopRun) -> None:
    """End the whole run short of its goal."""
    raise Stop(args.outcome, args.reason)


class AskRequester(Record):
    question: str = Field(min_length=1, max_length=2_000)
    choices: tuple[str, ...] = Field(default=(), max_length=20, description="Answers to offer. They may write another.")


async def ask_requester(desk: Desk, args: AskRequester) -> str:
    """Ask the person who made the request, and get their answer. It may take them days."""
    return await desk.ask_requester(args.question, args.choices)


class Handoff(Record):
    agent_name: str | None = Field(description="One of your permitted next agents, or null to end your branch.")
    pattern: str | None = Field(default=None, description="The edge's pattern.")


@functools.cache
def load_tool(reference: str) -> Tool:
    supplied = {"produce": produce, "bag_read": bag_read, "ask_requester": ask_requester, "stop": stop}
    if ":" not in reference and reference not in supplied:
        raise Invalid(f"{unknown('tool', reference, supplied)} Name your own as file.py:function.")
    return Tool.of(supplied.get(reference) or resolve(reference))


def tools_of(member: Member) -> dict[str, Tool]:
    """All but `handoff_agent` and those of MCP servers, which the rail adds."""
    return {reference.rpartition(":")[2]: load_tool(reference) for reference in (*member.tools, "stop")}


def describe(member: Member, tools: Mapping[str, AnyTool]) -> list[dict[str, Any]]:
    """The tools, as the Messages API takes them."""
    return [
        {
            "name": name,
            "description": tool.description or name,
            "input_schema": _produce_schema(member) if tool is load_tool("produce") else tool.schema,
        }
        for name, tool in tools.items()
    ]


def _produce_schema(member: Member) -> dict[str, Any]:
    results = [schema_of(schema) for schema in member.produces.values()]
    # References are relative to the top of the tool's schema, so that is where the definitions go.
    definitions = {name: schema for result in results for name, schema in result.pop("$defs", {}).items()}
    return {
        "type": "object",
        "properties": {
            "field": {"type": "string", "enum": list(member.produces)},
            "result": results[0] if len(results) == 1 else {"anyOf": results},
        },
        "required": ["field", "result"],
        **({"$defs": definitions} if definitions else {}),
    }
