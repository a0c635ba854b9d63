"""`iris_wot.Web`: a web declared as typed Python functions. It compiles to the same contracts as one in YAML."""

import functools
import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Never, TypeVar, cast, overload

from iris_wot.documents import parse
from iris_wot.errors import Invalid
from iris_wot.wot.architect import brief
from iris_wot.wot.architect.contracts import Contracts, Declared, Server
from iris_wot.wot.architect.functions import VISITING, Function, Typed
from iris_wot.wot.design.roster import completed

F = TypeVar("F", bound=Function)

#: A field's name, the names of several, or each one's name with its type or JSON Schema.
Produces = str | Sequence[str] | Mapping[str, Any]


class Web:
    def __init__(self, name: str, *, mission: str, goal: str | Sequence[str], inputs: Any = None, **keys: Any) -> None:
        """`inputs` is the type of a run's inputs. `keys` are any others of a brief, such as `document`."""
        self.name = name
        self._brief = {"name": name, "mission": mission, "goal": [goal] if isinstance(goal, str) else goal, **keys}
        self._inputs = inputs
        self._members: list[Declared] = []
        self._tools: list[Declared] = []
        self._servers: set[str] = set()
        self.folder = Path(sys._getframe(1).f_globals.get("__file__", "web.py")).parent

    def member(self, *stray: Never, produces: Produces = (), name: str | None = None, **keys: Any) -> Callable[[F], F]:
        """Declares a function as a member's rules. `keys` are any others of a member, such as `when` or `prompt`.

        Its parameters are the fields that it consumes, beside `desk`, `inputs` and `part`. One with a default is
        only read, when it is there.
        """
        if stray:
            raise Invalid('Say what a member produces, as in `@web.member(produces="letter")`.')
        names = _names_in_scope()

        def declare(function: F) -> F:
            typed = Typed(function, names)
            _add(self._members, Declared(name or typed.name, {"produces": produces, **keys}, typed, names, function))
            return function

        return declare

    def agent(self, name: str, *, produces: Mapping[str, Any], prompt: str, **keys: Any) -> str:
        """Declares a member whose work a model does. Gives its name."""
        _add(self._members, Declared(name, {"produces": produces, "prompt": prompt, **keys}, None, _names_in_scope()))
        return name

    @overload
    def tool(self, function: F) -> F: ...

    @overload
    def tool(
        self,
        *,
        approval: bool = False,
        once: bool | Function = False,
        idempotent: bool = False,
        name: str | None = None,
        **effect: Any,
    ) -> Callable[[F], F]: ...

    def tool(self, function: Any = None, *, name: str | None = None, **effect: Any) -> Any:
        """Declares a tool, which its docstring describes. With any of the keys, it acts outside IRIS: see `Effect`."""
        names = _names_in_scope()

        def declare(function: F) -> F:
            typed = Typed(function, names)
            given = _only_through_the_desk(function, name or typed.name) if any(effect.values()) else function
            _add(self._tools, Declared(name or typed.name, effect, typed, names, given))
            return given

        return declare if function is None else declare(function)

    def mcp(self, name: str, **keys: Any) -> Server:
        """Declares an MCP server, by its `command` or its `url`. A member lists `server.tool("NAME")` in its tools."""
        if name in self._servers:
            raise Invalid(f"The MCP server {name} is declared a second time. Rename one of them.")
        if "tools" in keys:
            raise Invalid(f'Each member names its own tools of {name}, as in `tools=[{name}.tool("NAME")]`.')
        self._servers.add(name)
        return Server(name, keys)

    @functools.cached_property
    def code(self) -> Mapping[str, Any]:
        """What the references of its snapshot lead to."""
        contracts = Contracts(self._members, self._tools, self._inputs, "")
        contracts.members()
        contracts.inputs()
        return contracts.code

    def compile(self, place: str, snapshot: str | None = None) -> tuple[brief.Web, Mapping[str, Any]]:
        """The brief and members, and the code that they refer to, which the caller puts at `place`."""
        if not self._members:
            raise Invalid(f"The web {self.name} has no members. Declare one with @web.member or web.agent.")
        contracts = Contracts(self._members, self._tools, self._inputs, place)
        members = {name: completed(member, self.folder, snapshot) for name, member in contracts.members().items()}
        source = f"Web({self.name!r})"
        told = parse(brief.Brief, {**self._brief, "inputs": contracts.inputs()}, source)
        return brief.assemble(told, members, source, self.folder if snapshot else None, snapshot), contracts.code


def _names_in_scope() -> dict[str, Any]:
    """Those of a function that declares a web. Annotations that are strings could not find its classes otherwise."""
    frame = sys._getframe(2)
    return {} if frame.f_locals is frame.f_globals else dict(frame.f_locals)


def _add(declared: list[Declared], new: Declared) -> None:
    if any(each.name == new.name for each in declared):
        raise Invalid(f"{new.name} is declared a second time. Rename one of them.")
    declared.append(new)


def _only_through_the_desk(function: F, name: str) -> F:
    """A member that called the function itself would skip its approval and its record. A unit test may."""

    @functools.wraps(function)
    def guarded(*arguments: Any, **named: Any) -> Any:
        if VISITING.get():
            raise Invalid(f'{name} has an effect, so call it with `desk.call("{name}", ...)`.')
        return function(*arguments, **named)

    @functools.wraps(function)
    async def awaited(*arguments: Any, **named: Any) -> Any:
        return await guarded(*arguments, **named)

    return cast(F, awaited if inspect.iscoroutinefunction(function) else guarded)
