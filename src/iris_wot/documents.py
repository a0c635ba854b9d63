"""Typed records, and reading them from the YAML files that people write."""

import hashlib
import json
import lzma
import re
import unicodedata
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar
from zipfile import BadZipFile

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import to_jsonable_python

from iris_wot.errors import Invalid

MAX_FILE_BYTES = 1_000_000
MAX_PAPER_BYTES = 25 * 2**20
MAX_DEPTH = 30
MAX_NODES = 200_000
#: What reading a damaged archive raises. An unknown compression or a password is a RuntimeError.
ARCHIVE_FAULTS = (BadZipFile, EOFError, OSError, OverflowError, RuntimeError, ValueError, lzma.LZMAError, zlib.error)

_TYPED = str.maketrans(
    {"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "−": "-"}
)

M = TypeVar("M", bound=BaseModel)


class _Faulty(Protocol):
    def errors(self) -> Sequence[Any]: ...


class Record(BaseModel):
    """Frozen, and strict about names: a misspelt key is an error, never a silent default."""

    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True, defer_build=True)


def optional(default: Any) -> Any:
    """A field that is written only where it is set, so that records which do not use it are stored as they were."""
    return Field(default=default, exclude_if=lambda value: value == default)


class Body(Record):
    """A record that arrives over HTTP. FastAPI cannot take one whose schema is built late."""

    model_config = ConfigDict(defer_build=False)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Invalid(f"Cannot read {path}: {error.strerror}.") from error
    if len(content) > MAX_FILE_BYTES:
        raise Invalid(f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes for a file of this kind.")
    return content


def check_paper_size(size: int, name: str) -> None:
    if size > MAX_PAPER_BYTES:
        raise Invalid(f"{name} is over the limit of {MAX_PAPER_BYTES // 2**20} MB. Compress its pictures, or split it.")
    if not size:
        raise Invalid(f"{name} is empty.")


def paper_in(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            content = opened.read(MAX_PAPER_BYTES + 1)
    except OSError as error:
        raise Invalid(f"Cannot read {file}: {error.strerror}.") from None
    check_paper_size(len(content), file.name)
    return content


def read_yaml(path: Path) -> Any:
    return parse_yaml(read_bytes(path), str(path))


def parse_yaml(content: bytes | str, source: str, *, as_text: bool = False) -> Any:
    """With `as_text`, each scalar is left as it was written."""
    try:
        _check_shape(content, source)
        typed = yaml.load(content, _Loader)  # either way, since it names the line of a fault or a repeated key
        return yaml.load(content, yaml.CBaseLoader) if as_text else typed
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        odd = re.search(b"(?m)^ *(\t|\xc2\xa0)", content.encode() if isinstance(content, str) else content)
        hint = " A line starts with a tab or a no-break space; indent with plain spaces." if odd else ""
        raise Invalid(f"{source}{line} is not valid YAML: {error.problem}.{hint}") from error
    except (yaml.YAMLError, ValueError) as error:
        raise Invalid(f"{source} is not valid YAML in UTF-8: {str(error).splitlines()[0]}.") from error


def parse(model: type[M], data: Any, source: str, context: Any = None) -> M:
    try:
        return model.model_validate(data, context=context)
    except ValidationError as error:
        raise Invalid(f"{source} is not valid:\n{explain(error)}") from error


def check_depth(data: Any) -> None:
    """Before JSON of any depth meets a schema that recurs."""
    level = [data]
    for _ in range(MAX_DEPTH + 1):
        holders = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        level = [inner for holder in holders for inner in holder]
    if level:
        raise Invalid(f"It is nested over {MAX_DEPTH} levels deep. Ask for less at a time.")


def explain(error: _Faulty) -> str:
    """Every fault at once, one to a line, each with its place."""
    words = {"extra_forbidden": "unknown key; check its spelling", "missing": "is required"}
    lines = []
    for fault in error.errors()[:30]:
        place = ".".join(str(step) for step in fault["loc"])
        message = words.get(fault["type"], fault["msg"].removeprefix("Value error, "))
        lines.append(f"- {place}: {message}" if place else f"- {message}")
    return "\n".join(lines)


def jsonable(value: Any) -> Any:
    """Whatever a member's code gave, as JSON. What JSON cannot hold, such as a file's bytes, becomes text."""
    try:
        return to_jsonable_python(value, fallback=str)
    except ValueError:
        return repr(value)


def digest(value: Any) -> str:
    """The SHA-256 of a JSON value, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


class _Loader(yaml.CSafeLoader):
    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        if node.tag == "tag:yaml.org,2002:binary":
            self.construct_undefined(node)  # documents travel as JSON, which has no bytes
        try:
            return super().construct_object(node, deep)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            # PyYAML takes a tag at its word, and breaks in its own way on each that is wrong: `!!bool x`.
            cause = f" ({error})" if isinstance(error, ValueError) else ""
            problem = f"the value is no {node.tag.rpartition(':')[2]}{cause}"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from error

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        # PyYAML would keep the last of two equal keys and lose the first in silence.
        seen = set()
        for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"{key.value!r} appears twice", problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def _check_shape(content: bytes | str, source: str) -> None:
    """Bound nesting, and the size that aliases expand to, before anything is built."""
    anchors: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    nodes = 0
    for event in yaml.parse(content, _Loader):
        nodes += anchors.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, nodes))
            anchors[event.anchor] = MAX_NODES  # until it closes, an alias to it is endless
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            anchors[anchor] = nodes - start
        if len(opened) > MAX_DEPTH or nodes > MAX_NODES:
            raise Invalid(f"{source} is over the limit of {MAX_DEPTH} levels of nesting or {MAX_NODES:,} values.")


def fold(text: str) -> str:
    """With no accents or capitals."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def searchable(text: str) -> str:
    """As a keyboard without the right keys would type it."""
    return fold(text).translate(_TYPED)
