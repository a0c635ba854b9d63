"""Files in a request's inputs. Each is `{"filename", "base64"}` on the wire, and a `File` in the run."""

import base64
import hashlib
import json
import re
from typing import Any

from iris_wot.documents import MAX_FILE_BYTES, MAX_PAPER_BYTES, check_depth
from iris_wot.errors import Invalid
from iris_wot.wot.agent.files import File

MAX_FILES = 20
#: Control characters, and those that reorder text, with which `fdp.exe` reads as `exe.pdf`.
_NOT_IN_A_NAME = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def detach(inputs: dict[str, Any]) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The inputs with each file described, and the files' contents by their SHA-256."""
    check_depth(inputs)
    contents: list[tuple[str, bytes]] = []

    def walk(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(walk, value))
        if not isinstance(value, dict):
            return value
        if value.keys() != {"filename", "base64"}:
            return {key: walk(each) for key, each in value.items()}
        name, content = _read(value)
        contents.append((sha256 := hashlib.sha256(content).hexdigest(), content))
        if len(contents) > MAX_FILES or sum(len(each) for _, each in contents) > MAX_PAPER_BYTES:
            raise Invalid(f"A run takes at most {MAX_FILES} files, of {MAX_PAPER_BYTES // 2**20} MB together.")
        return File(filename=name, size=len(content), sha256=sha256).model_dump()

    described = {key: walk(each) for key, each in inputs.items()}
    try:
        size = len(json.dumps(described, allow_nan=False, ensure_ascii=False).encode())
    except ValueError:
        raise Invalid("`inputs` holds NaN, an infinity or broken Unicode, which JSON cannot keep.") from None
    if size > 2 * MAX_FILE_BYTES:
        raise Invalid(f"Beside its files, `inputs` is over the limit of {2 * MAX_FILE_BYTES:,} bytes.")
    return described, dict(contents)


def attach(inputs: Any, contents: dict[str, bytes]) -> Any:
    """As they were on the wire, before `detach`."""
    if isinstance(inputs, list):
        return [attach(each, contents) for each in inputs]
    if not isinstance(inputs, dict):
        return inputs
    if inputs.keys() == File.model_fields.keys() and (sha256 := str(inputs["sha256"])) in contents:
        return {"filename": inputs["filename"], "base64": base64.b64encode(contents[sha256]).decode()}
    return {key: attach(each, contents) for key, each in inputs.items()}


def name_of(inputs: Any, sha256: str) -> str | None:
    if isinstance(inputs, dict) and inputs.get("sha256") == sha256 and isinstance(inputs.get("filename"), str):
        return str(inputs["filename"])
    inner = inputs.values() if isinstance(inputs, dict) else inputs if isinstance(inputs, list) else ()
    return next(filter(None, (name_of(each, sha256) for each in inner)), None)


def _read(sent: dict[str, Any]) -> tuple[str, bytes]:
    # Members may well use the name as a path.
    name = str(sent["filename"]).replace("\\", "/").rpartition("/")[2]
    if not (isinstance(sent["filename"], str) and name.strip(". ") and len(name) <= 255) or _NOT_IN_A_NAME.search(name):
        raise Invalid("An attachment's `filename` must be a file's name, of at most 255 printable characters.")
    try:
        return name, base64.b64decode("".join(sent["base64"].split()), validate=True)
    except (ValueError, AttributeError):
        raise Invalid(f"The content of {name} is not Base64.") from None
