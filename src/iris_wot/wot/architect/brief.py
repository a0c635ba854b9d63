"""A brief and its members: all that the architect is given. No user's question is among it."""

import inspect
import json
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from iris_wot.documents import Record, digest, optional, parse, read_bytes, read_yaml
from iris_wot.errors import Invalid, unknown
from iris_wot.wot.agent.tools import tools_of
from iris_wot.wot.design.code import anchor, resolve
from iris_wot.wot.design.member import Member, Name
from iris_wot.wot.design.roster import load_members


class Brief(Record):
    format: Literal[1] = 1
    name: Name
    mission: str = Field(min_length=1)
    goal: tuple[Name, ...] = Field(min_length=1)
    members: tuple[Name, ...] = ()
    """Every member in the folder, if none is named."""
    document: str | None = None
    guidance: str = ""
    inputs: str | dict[str, Any] | None = optional(None)
    """The schema of a run's inputs: the import path of a Pydantic model, or a JSON Schema."""


class Web(Record):
    brief: Brief
    members: dict[str, Member]
    pinned: bytes | None = None
    """The folder's own `design.xml`, which is used in place of the architect's."""
    code: str | None = optional(None)
    """The SHA-256 of the snapshot that it was read from."""

    @cached_property
    def digest(self) -> str:
        return digest([self.model_dump(mode="json", exclude={"pinned"}), self.pinned and self.pinned.hex()])


def load_web(folder: Path, brief_file: str = "brief.yaml", code: str | None = None) -> Web:
    """A web in YAML. References to its own files resolve only with `code`, which `loading.compiled` gives it."""
    path = folder / brief_file
    return assemble(parse(Brief, read_yaml(path), str(path)), load_members(folder, code), str(path), folder, code)


def assemble(brief: Brief, found: dict[str, Member], source: str, folder: Path | None, code: str | None) -> Web:
    for name in brief.members:
        if name not in found:
            raise Invalid(f"{source}: {unknown('member', name, found)}")
    members = {name: found[name] for name in brief.members or found}
    fields = {name for member in members.values() for name in member.produces}
    for name in (*brief.goal, *([brief.document.partition(".")[0]] if brief.document else [])):
        if name not in fields:
            raise Invalid(f"{source}: {unknown('produced field', name, fields)}")
    if isinstance(brief.inputs, str):
        brief = brief.model_copy(update={"inputs": anchor(brief.inputs, code)})
    pinned = read_bytes(folder / "design.xml") if folder and (folder / "design.xml").exists() else None
    return Web(brief=brief, members=members, pinned=pinned, code=code)


def verify_code(web: Web) -> None:
    """Import all that the members name, so that a wrong name is reported now and not in the middle of a run."""
    if web.brief.inputs is not None:
        _verify_schema("the inputs", web.brief.inputs)
    faults = []
    for member in web.members.values():
        try:
            _verify(member)
        except Invalid as error:
            faults.append(f"- {member.name}: {error}")
    if faults := faults or _namesakes(web):
        raise Invalid("\n".join(["Some members cannot run:", *faults]))


def _verify(member: Member) -> None:
    for name, found in tools_of(member).items():
        if name in member.effects:
            _verify_arguments(name, found.arguments)
    for key, reference in {"rules": member.rules, "routine": member.routine, "briefing": member.briefing}.items():
        if reference and not inspect.iscoroutinefunction(resolve(reference)):
            raise Invalid(f"`{key}` must name an `async def` that takes the desk.")
    for tool, effect in member.effects.items():
        if effect.once and not callable(resolve(effect.once)):
            raise Invalid(f"`once` of {tool} must name a function of its arguments.")
    for name, schema in member.produces.items():
        _verify_schema(name, schema)


def _verify_arguments(tool: str, model: type[BaseModel]) -> None:
    """A reviewer approves their JSON and the ledger knows a call by it, so it must be whole and always the same."""
    taken, shown = (
        {"": schema, **schema.get("$defs", {})}
        for schema in (model.model_json_schema(by_alias=False, mode=mode) for mode in ("validation", "serialization"))
    )
    for part, schema in taken.items():
        for name, kind in schema.get("properties", {}).items():
            said = f"{tool} has an effect, and its argument `{name}`"
            if '"writeOnly": true' in json.dumps(kind) or name not in shown.get(part, schema).get("properties", [name]):
                raise Invalid(f"{said} would be hidden from a reviewer and the ledger. Make it a plain field.")
            if '"uniqueItems": true' in json.dumps(kind):
                raise Invalid(f"{said} is a set, whose order differs from one process to the next. Use a list.")


def _namesakes(web: Web) -> list[str]:
    """The ledger knows an effect by its tool's name, so one of two such tools would get the other's result."""
    first: dict[str, tuple[str, Any]] = {}
    faults = []
    for member in web.members.values():
        tools: dict[str, Any] = {reference.rpartition(":")[2]: reference for reference in member.tools}
        for server in member.mcp.values():
            tools |= {name: (server.command, server.folder, server.url, its) for name, its in server.tools.items()}
        for name in member.effects:
            other, theirs = first.setdefault(name, (member.name, tools.get(name)))
            if theirs != tools.get(name):
                faults.append(f"- {other} and {member.name}: each has its own tool {name}, with an effect. Rename one.")
    return faults


def _verify_schema(name: str, schema: str | dict[str, Any]) -> None:
    if isinstance(schema, str):
        if not (isinstance(model := resolve(schema), type) and issubclass(model, BaseModel)):
            raise Invalid(f"The schema of {name} must be a Pydantic model or a JSON Schema.")
        return
    from jsonschema import Draft202012Validator, SchemaError

    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        raise Invalid(f"The schema of {name} is no JSON Schema: {error.message}.") from error
