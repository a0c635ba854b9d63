"""A web's inputs on a page: a form from their JSON Schema, and the values that a run was given."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from iris_wot.wot.runtime.ledger.run import Run

#: An object that lies deeper is written as JSON, which also ends a schema that refers to itself.
_DEPTH = 3
_MAX_SHOWN = 60

Kind = Literal["text", "date", "integer", "number", "decimal", "choice", "file", "files", "lines", "json"]


@dataclass(frozen=True)
class Control:
    path: tuple[str, ...]
    """Where its value goes in `inputs`. With none, it holds them all."""
    label: str
    kind: Kind
    required: bool = False
    hint: str = ""
    default: str = ""
    """What an empty one means. It is not sent."""
    choices: tuple[tuple[str, str], ...] = ()
    """Each one's JSON, and its label."""


@dataclass(frozen=True)
class Given:
    name: str
    text: str
    sha256: str | None = None
    """Of an attachment."""


def controls(schema: Mapping[str, Any] | None) -> list[Control]:
    top = _followed(schema or {}, schema or {})
    if "properties" not in top:
        return [Control((), "Inputs", "json", hint="A JSON object, if the web takes any.")]
    return list(_controls(top, schema or {}, (), "", required=True))


def given(run: Run) -> list[Given]:
    def walk(name: str, value: Any) -> Iterator[Given]:
        if isinstance(value, dict) and value.keys() == {"filename", "size", "sha256"} and value["sha256"] in run.files:
            yield Given(name, str(value["filename"]), value["sha256"])
        elif isinstance(value, dict):
            for key, each in value.items():
                yield from walk(f"{name} {key}".strip(), each)
        elif isinstance(value, list) and any(isinstance(each, dict) for each in value):
            for number, each in enumerate(value, 1):
                yield from walk(f"{name} {number}", each)
        elif value not in (None, []):
            yield Given(name, _text(value))

    found = list(walk("", run.inputs)) if run.web else []
    more = [Given("…", f"and {len(found) - _MAX_SHOWN:,} more")] if found[_MAX_SHOWN:] else []
    return found[:_MAX_SHOWN] + more


def _controls(
    schema: Mapping[str, Any], root: Mapping[str, Any], path: tuple[str, ...], prefix: str, *, required: bool
) -> Iterator[Control]:
    for name, declared in schema["properties"].items():
        own, declared = _followed(declared, root), declared if isinstance(declared, dict) else {}
        label = prefix + str(declared.get("title") or name).replace("_", " ").lower()
        needed, kind = required and name in schema.get("required", ()), _kind(own, root)
        if kind == "json" and "properties" in own and len(path) < _DEPTH - 1:
            yield from _controls(own, root, (*path, name), f"{label}: ", required=needed)
            continue
        default = "" if declared.get("default") in (None, []) else _text(declared["default"])
        choices = tuple((json.dumps(each), _text(each)) for each in _choices(own))
        yield Control((*path, name), label, kind, needed, str(declared.get("description", "")), default, choices)


def _followed(schema: Any, root: Mapping[str, Any]) -> Mapping[str, Any]:
    """Past a reference, and past the null of an optional value."""
    for _ in range(_DEPTH):
        if not isinstance(schema, Mapping):
            return {}
        kinds = [each for each in schema.get("anyOf", ()) if each != {"type": "null"}]
        if "$ref" in schema:
            schema = root.get("$defs", {}).get(schema["$ref"].rpartition("/")[2], {})
        elif len(kinds) == 1:
            [schema] = kinds
    return schema if isinstance(schema, Mapping) else {}


def _choices(schema: Mapping[str, Any]) -> list[Any]:
    if schema.get("type") == "boolean":
        return [True, False]
    return [schema["const"]] if "const" in schema else list(schema.get("enum", ()))


def _kind(schema: Mapping[str, Any], root: Mapping[str, Any]) -> Kind:
    if _choices(schema):
        return "choice"
    if schema.get("format") == "attachment":
        return "file"
    match schema.get("type"):
        case "string":
            return "date" if schema.get("format") == "date" else "text"
        case "integer":
            return "integer"
        case "number":
            return "number"
        case "array":
            item = _followed(schema.get("items"), root)
            return (
                "files" if item.get("format") == "attachment" else "lines" if item.get("type") == "string" else "json"
            )
    either = {str(_followed(each, root).get("type")) for each in schema.get("anyOf", ())} - {"null"}
    return "decimal" if either == {"number", "string"} else "json"


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
