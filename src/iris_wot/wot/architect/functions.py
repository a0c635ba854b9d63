"""From a user's typed functions to the rules and tools that the rail calls, which take a desk and plain JSON."""

import asyncio
import contextvars
import functools
import inspect
import json
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, PydanticUserError, RootModel, TypeAdapter, ValidationError, create_model

from iris_wot.documents import explain
from iris_wot.errors import Invalid
from iris_wot.wot.agent.desk import Desk

Function = Callable[..., Any]
Rules = Callable[[Desk], Awaitable[Any]]

#: Set while a web's function runs for a visit.
VISITING = contextvars.ContextVar("visiting", default=False)

# Made as needed. A member's thread waits for its tool's, so a small pool could fill up and never drain.
_threads = ThreadPoolExecutor(4_096, "member")


@dataclass(frozen=True)
class Typed:
    """A function, with the names that were in scope where it was declared, which its annotations may use."""

    function: Function
    names: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @property
    def name(self) -> str:
        return str(getattr(self.function, "__name__", self.function))

    @functools.cached_property
    def parameters(self) -> Mapping[str, inspect.Parameter]:
        if not inspect.isroutine(self.function):
            raise Invalid(f"{self.name!r} is no function.")
        if inspect.isgeneratorfunction(self.function) or inspect.isasyncgenfunction(self.function):
            raise Invalid(f"{self.name} yields. Return the value instead.")
        found = inspect.signature(self.function).parameters
        for each in found.values():
            if each.kind not in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
                raise Invalid(f"{self.name} cannot take `{each}`: each of its parameters is passed by its name.")
        return found

    @functools.cached_property
    def hints(self) -> dict[str, Any]:
        try:
            return get_type_hints(self.function, localns=self.names, include_extras=True)
        except (NameError, SyntaxError, TypeError, AttributeError) as error:
            raise Invalid(f"The annotations of {self.name} cannot be read: {error}.") from error

    @functools.cached_property
    def desks(self) -> list[str]:
        return [name for name in self.parameters if name == "desk" or self.hints.get(name) is Desk]

    async def call(self, desk: Desk, arguments: Mapping[str, Any]) -> Any:
        mark = VISITING.set(True)
        try:
            if inspect.iscoroutinefunction(self.function):
                return await self.function(**arguments, **dict.fromkeys(self.desks, desk))
            loop = asyncio.get_running_loop()
            blocking = _BlockingDesk(desk, loop)
            work = functools.partial(self.function, **arguments, **dict.fromkeys(self.desks, blocking))
            try:
                result = await loop.run_in_executor(_threads, contextvars.copy_context().run, _guarded, work)
            finally:
                blocking.close()
            # A decorator can make an `async def` look plain.
            return await result if inspect.isawaitable(result) else result
        finally:
            VISITING.reset(mark)


def is_model(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)


def model_of(kind: Any, what: str) -> type[BaseModel]:
    """A Pydantic model whose JSON is that of the type."""
    try:
        model: type[BaseModel] = kind if is_model(kind) else RootModel[kind]
        model.model_json_schema()
    except (PydanticUserError, TypeError) as error:
        raise _not_json(what, kind) from error
    return model


def as_rules(typed: Typed, splits_into_parts: bool) -> Rules:
    """Its parameters are filled from the desk, each as its annotated type."""
    wanted = [name for name in typed.parameters if name not in typed.desks]
    adapters = {name: _adapter(typed.hints.get(name, Any), f"The parameter `{name}`") for name in wanted}

    async def rules(desk: Desk) -> Any:
        given = {**desk.bag, "inputs": desk.inputs, **({"part": desk.part} if splits_into_parts else {})}
        arguments = {}
        for name in (name for name in wanted if name in given):
            try:
                # Through JSON, so that strict types accept it, and no member changes what another sees.
                arguments[name] = adapters[name].validate_json(json.dumps(given[name]), by_alias=True, by_name=True)
            except ValidationError as error:
                raise Invalid(f"`{name}` does not fit its type in {typed.name}:\n{explain(error)}") from error
        return await typed.call(desk, arguments)

    return rules


def producing(rules: Rules, fields: tuple[str, ...], *, bare: bool, optional: bool = False) -> Rules:
    """What `rules` returns, as a dict of fields. With `bare`, it is the value of the only one.

    Rules that are `optional` return None to leave the work to a mind.
    """

    async def named(desk: Desk) -> dict[str, Any]:
        returned = await rules(desk)
        if returned is None and (optional or not desk.owed):
            return {}
        wrapped = not bare and isinstance(returned, Mapping | tuple)
        if len(fields) == 1 and not (wrapped or (not bare and fields[0] in getattr(returned, "__dict__", ()))):
            return {fields[0]: returned}
        if isinstance(returned, Mapping):
            return dict(returned) if len(fields) > 1 or returned.keys() == {*fields} else {fields[0]: returned}
        if all(hasattr(returned, name) for name in fields) and type(returned) is not tuple:
            return {name: getattr(returned, name) for name in fields}
        if isinstance(returned, tuple) and len(returned) == len(fields):
            return dict(zip(fields, returned, strict=True))
        raise Invalid(f"It returned a {type(returned).__name__}. Return {', '.join(fields)} as a tuple or a dict.")

    return named


def as_tool(typed: Typed) -> Function:
    """Its arguments are the fields of its one parameter, if that is a Pydantic model, or else its parameters."""
    whole, arguments = _arguments_of(typed)

    async def tool(desk: Desk, args: Any) -> Any:
        return await typed.call(desk, {whole: args} if whole else dict(args))

    tool.__name__, tool.__doc__ = typed.name, inspect.getdoc(typed.function)
    tool.__annotations__ = {"desk": Desk, "args": arguments, "return": typed.hints.get("return", Any)}
    return tool


def as_key(once: Function, tool: Typed) -> Function:
    """`once` takes the tool's arguments whole, or some of a tool's own parameters by their names."""
    whole, arguments = _arguments_of(tool)
    try:
        names = list(inspect.signature(once).parameters)
    except ValueError:
        return once  # such as an attrgetter
    if not whole and names and set(names) <= arguments.model_fields.keys():
        return lambda args: once(**{name: getattr(args, name) for name in names})
    if inspect.iscoroutinefunction(once) or not names:
        raise Invalid(f"`once` of {tool.name} must be a plain function of its arguments, as in `lambda a: a.payment`.")
    return once


def _arguments_of(typed: Typed) -> tuple[str | None, type[BaseModel]]:
    own = {name: each for name, each in typed.parameters.items() if name not in typed.desks}
    if bare := [name for name in own if name not in typed.hints]:
        raise Invalid(f"The tool {typed.name} needs a type for `{bare[0]}`, which its schema is made from.")
    if len(own) == 1 and is_model(typed.hints[name := next(iter(own))]):
        return name, model_of(typed.hints[name], f"The parameter `{name}`")
    fields: dict[str, Any] = {}
    for name, each in own.items():
        model_of(typed.hints[name], f"The parameter `{name}`")
        fields[name] = typed.hints[name], ... if each.default is each.empty else each.default
    return None, create_model(typed.name, __config__=ConfigDict(extra="forbid"), **fields)


def _adapter(kind: Any, what: str) -> TypeAdapter[Any]:
    try:
        return TypeAdapter(kind)
    except PydanticUserError as error:
        raise _not_json(what, kind) from error


def _not_json(what: str, kind: Any) -> Invalid:
    name = getattr(kind, "__name__", kind)
    return Invalid(f"{what} has the type {name}, which JSON cannot hold. Use a Pydantic model, or a plain type.")


def _guarded(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except StopIteration as error:
        raise RuntimeError("the function raised StopIteration") from error  # which no future can carry


class _BlockingDesk:
    """The desk of a plain `def`, which runs in a thread: what an `async def` awaits, it simply calls."""

    def __init__(self, desk: Desk, loop: asyncio.AbstractEventLoop) -> None:
        self._desk, self._loop, self._open = desk, loop, True

    def close(self) -> None:
        """A thread cannot be stopped, but it must not act for a visit that was called off."""
        self._open = False

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._desk, name)
        if not (inspect.iscoroutinefunction(found) or name in ("call", "ask_requester")):
            return found

        def blocking(*arguments: Any, **named: Any) -> Any:
            if not self._open:
                raise asyncio.CancelledError
            return asyncio.run_coroutine_threadsafe(found(*arguments, **named), self._loop).result()

        return blocking
