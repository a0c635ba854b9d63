"""From what a Python web declares to the contracts that its YAML would hold."""

import inspect
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args, get_origin, get_type_hints

from pydantic_core import to_jsonable_python

from iris_wot.documents import parse
from iris_wot.errors import Invalid, unknown
from iris_wot.wot.architect import functions
from iris_wot.wot.architect.functions import Function, Typed, is_model, model_of
from iris_wot.wot.design.member import OPTIONAL_TOOLS, ROUTING_TOOLS, Member


@dataclass(frozen=True)
class Declared:
    """One use of `web.member`, `web.agent` or `web.tool`."""

    name: str
    keys: Mapping[str, Any]
    typed: Typed | None = None
    names: Mapping[str, Any] = field(default_factory=dict, repr=False)
    given: Function | None = None
    """What the decorator gave back, by which others may name it."""

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(_listed(self.keys.get("produces")))


@dataclass(frozen=True)
class Server:
    """What `web.mcp` gives. `keys` are those of `McpServer`."""

    name: str
    keys: Mapping[str, Any]

    def tool(self, its_name: str, /, *, name: str | None = None, **effect: Any) -> "ServerTool":
        """One of its tools, for a member's `tools`. `effect` is as for `web.tool`, but `once` is given a dict."""
        return ServerTool(self, name or its_name, its_name, effect)


@dataclass(frozen=True)
class ServerTool:
    server: Server
    name: str
    its_name: str
    effect: Mapping[str, Any]


class Contracts:
    """The members, and in `code` each function and type that they refer to, as `PLACE.kind:name`."""

    def __init__(self, members: Sequence[Declared], tools: Sequence[Declared], inputs: Any, place: str) -> None:
        self._declared, self._tools, self._inputs, self._place = members, tools, inputs, place
        self._fields = {name for each in members for name in each.fields}
        self.code: dict[str, dict[str, Any]] = defaultdict(dict)

    def members(self) -> dict[str, Member]:
        members, faults = {}, []
        for each in self._declared:
            try:
                members[each.name] = parse(Member, self._contract(each), "Its contract")
            except Invalid as error:
                faults.append(f"- {each.name}: " + str(error).replace("\n", "\n  "))
        for name, member in members.items() if not faults else ():
            faults += [f"- {name}: {fault}" for fault in self._wrong_names(member, members)]
        if faults:
            raise Invalid("\n".join(["Some members cannot run:", *faults]))
        return members

    def inputs(self) -> Any:
        return None if self._inputs is None else self._schema("inputs", "model", self._inputs)

    def _refer(self, kind: str, name: str, thing: Any) -> str:
        self.code[kind][name] = thing
        return f"{self._place}.{kind}:{name}"

    def _contract(self, declared: Declared) -> dict[str, Any]:
        keys, name, typed = dict(declared.keys), declared.name, declared.typed
        if not declared.fields:
            raise Invalid('Say what it produces, as in `produces="letter"`.')
        if reserved := {"desk", "inputs"} & set(declared.fields):
            raise Invalid(f"No field can be named {reserved.pop()}, since that parameter means something else.")
        about = inspect.getdoc(typed.function) if typed else None
        contract: dict[str, Any] = {
            "name": name,
            "description": about or f"Produces {', '.join(declared.fields)}.",
            **keys,
        }
        contract["produces"] = {
            each: self._schema(f"fields_{name}", each, kind) for each, kind in _types_of(declared).items()
        }
        consumes, reads = _listed(keys.get("consumes")), _listed(keys.get("reads"))
        bare = isinstance(keys["produces"], str)
        for key in ("rules", "routine", "briefing"):
            given = keys.get(key)
            if own := Typed(given, declared.names) if callable(given) else typed if key == "rules" else None:
                rules = functions.as_rules(own, "part" not in self._fields)
                if key != "briefing":
                    rules = functions.producing(rules, declared.fields, bare=bare, optional=key == "routine")
                contract[key] = self._refer(key, name, rules)
                needed, optional = self._taken_by(own, consumes)
                consumes, reads = consumes + needed, reads + optional
        if keys.get("when") is not None:
            contract["when"] = _test(keys["when"], "when")
            consumes.append(str(contract["when"]["path"]).partition(".")[0])
        if isinstance(keys.get("reviews"), str):
            passes = _test(contract.pop("passes", None), "passes")
            contract["reviews"] = {
                "field": keys["reviews"],
                "passes": passes,
                "findings": contract.pop("findings", None),
                "warnings": contract.pop("warnings", None),
            }
            consumes.append(keys["reviews"])
        if keys.get("splits") is True:
            contract["splits"] = declared.fields[0]
        return contract | {
            "consumes": list(dict.fromkeys(consumes)),
            "reads": [each for each in dict.fromkeys(reads) if each not in consumes],
            "inputs": _listed(keys.get("inputs")),
            "secrets": _listed(keys.get("secrets")),
            "consults": [self._peer(each) for each in _listed(keys.get("consults"))],
            **self._equipment(declared),
        }

    def _taken_by(self, typed: Typed, consumes: list[str]) -> tuple[list[str], list[str]]:
        """The fields that a function's parameters consume, and those with a default, which it reads."""
        own = {name: each for name, each in typed.parameters.items() if name not in (*typed.desks, "inputs")}
        split = []
        if "part" not in self._fields and "part" in own:
            del own["part"]
            splits = ((each, each.keys.get("splits")) for each in self._declared)
            lists = [each.fields[0] if what is True else what for each, what in splits if what and each.fields]
            if not (split := [name for name in lists if name in (*consumes, *own)] or lists) or len(split) > 1:
                raise Invalid("It takes a `part`, so name in `consumes` the one list that another member `splits`.")
        needed = [name for name, each in own.items() if each.default is each.empty]
        return [*split, *needed], [name for name in own if name not in needed]

    def _schema(self, kind: str, name: str, given: Any) -> Any:
        if isinstance(given, Mapping) or (isinstance(given, str) and ":" in given):
            return given
        return self._refer(kind, name, model_of(given, f"`{'inputs' if kind == 'inputs' else name}`"))

    def _peer(self, given: Any) -> Any:
        return next((each.name for each in self._declared if each.given is given), given)

    def _equipment(self, declared: Declared) -> dict[str, Any]:
        listed = _listed(declared.keys.get("tools"))
        # As in YAML, listing one of the platform's own tools leaves out the other.
        tools: list[str] = [] if any(each in OPTIONAL_TOOLS for each in listed) else [*OPTIONAL_TOOLS]
        effects = dict(declared.keys.get("effects", {}))
        servers = {name: dict(keys) for name, keys in declared.keys.get("mcp", {}).items()}
        for each in listed:
            if isinstance(each, Server):
                raise Invalid(f'Name each tool of {each.name} that it uses, as in `{each.name}.tool("NAME")`.')
            if isinstance(each, ServerTool):
                named = servers.setdefault(each.server.name, {**each.server.keys, "tools": {}})["tools"]
                if not isinstance(named, dict) or each.name in named:
                    raise Invalid(f"It lists the tool {each.name}, or its server, twice.")
                named[each.name] = each.its_name
                effects |= self._effect(each.name, each.effect, f"once_{declared.name}", None)
                continue
            found = (
                tool for tool in self._tools if tool.typed and each in (tool.given, tool.typed.function, tool.name)
            )
            if (tool := next(found, None)) is None and isinstance(each, str):
                tools.append(each)
                continue
            typed = tool.typed if tool and tool.typed else Typed(each, declared.names)
            name, keys = (tool.name, tool.keys) if tool else (typed.name, dict[str, Any]())
            taken = self.code["declared"].setdefault(name, typed.function) is not typed.function
            if taken or name in (*OPTIONAL_TOOLS, *ROUTING_TOOLS) or not name.isidentifier():
                raise Invalid(f"A tool cannot be named {name}. Give each function a name of its own.")
            tools.append(self._refer("tools", name, functions.as_tool(typed)))
            effects |= self._effect(name, keys, "once", typed)
        return {"tools": tools, "effects": effects, "mcp": servers}

    def _effect(self, name: str, keys: Mapping[str, Any], kind: str, typed: Typed | None) -> dict[str, Any]:
        if not any(keys.values()):
            return {}
        once: Any = keys.get("once")
        if not (once is None or isinstance(once, bool) or callable(once)):
            raise Invalid(f"`once` of {name} must be True or a function of its arguments.")
        key = self._refer(kind, name, functions.as_key(once, typed) if typed else once) if callable(once) else None
        return {name: {**keys, "once": key}}

    def _wrong_names(self, member: Member, members: Mapping[str, Member]) -> list[str]:
        wanted = (*member.consumes, *member.reads)
        faults = [unknown("produced field", name, self._fields) for name in wanted if name not in self._fields]
        faults += [unknown("member", name, members) for name in member.consults if name not in members]
        if is_model(self._inputs):
            known = [each.alias or name for name, each in self._inputs.model_fields.items()]
            faults += [unknown("input", name, known) for name in member.inputs if name not in known]
        review = member.reviews
        judged = (review.passes.path, review.findings, review.warnings) if review else ()
        paths = member.when and member.when.path, *judged
        for top, *steps in (path.split(".") for path in paths if path):
            kinds = [self.code[f"fields_{name}"].get(top) for name, other in members.items() if top in other.produces]
            if kinds and all(strays := [_stray(kind, steps) for kind in kinds]):
                faults.append(strays[0])
        return faults


def _stray(kind: Any, steps: list[str]) -> str:
    """Why a path leads nowhere in a model. It would never hold, and no run would say why."""
    if not (steps and is_model(kind)) or kind.__pydantic_root_model__ or kind.model_config.get("extra") == "allow":
        return ""
    if kind.model_config.get("serialize_by_alias") or steps[0] in kind.model_computed_fields:
        return ""
    if steps[0] not in kind.model_fields:
        return unknown(f"field of {kind.__name__}", steps[0], kind.model_fields)
    return _stray(kind.model_fields[steps[0]].annotation, steps[1:])


def _types_of(declared: Declared) -> dict[str, Any]:
    produces, fields = declared.keys["produces"], declared.fields
    if isinstance(produces, Mapping):
        return dict(produces)
    if declared.typed is None:
        raise Invalid(f'Give each field its type, as in `produces={{"{fields[0]}": str}}`.')
    returned = declared.typed.hints.get("return", Any)
    if isinstance(produces, str) or returned is Any:
        return dict.fromkeys(fields, Any if returned is type(None) else returned)
    if get_origin(returned) is tuple and len(get_args(returned)) == len(fields):
        return dict(zip(fields, get_args(returned), strict=True))
    held = get_type_hints(returned, localns=declared.names, include_extras=True) if isinstance(returned, type) else {}
    if held.keys() >= set(fields):
        return {name: held[name] for name in fields}
    if len(fields) == 1:
        return {fields[0]: returned}
    raise Invalid(
        f"It produces {', '.join(fields)}, so it must return a tuple of as many, or a class with those fields."
    )


def _test(given: Any, key: str) -> Mapping[str, Any]:
    if isinstance(given, Mapping) and given.keys() == {"path", "is"}:
        given = {given["path"]: given["is"]}
    if not (isinstance(given, Mapping) and len(given) == 1):
        raise Invalid(f'`{key}` takes one path with its value or values, as in `{key}={{"case.kind": ["fraud"]}}`.')
    [(path, values)] = given.items()
    several = isinstance(values, list | tuple | set | frozenset)
    return {"path": path, "is": sorted(to_jsonable_python(values if several else [values], fallback=str), key=repr)}


def _listed(given: Any) -> list[Any]:
    return [] if given is None else list(given) if isinstance(given, list | tuple | Mapping) else [given]
