"""How an entry's fields are stored: as JSON, which is compressed if it is long."""

import json
import zlib
from collections.abc import Mapping
from typing import Any

_LONG = 3_000


def packed(fields: Mapping[str, Any]) -> str | bytes:
    text = json.dumps(fields)
    return text if len(text) < _LONG else zlib.compress(text.encode(), 3)


def columns(stored: str | bytes) -> dict[str, Any]:
    return {"body": stored, "packed": None} if isinstance(stored, str) else {"body": "", "packed": stored}


def unpacked(row: Mapping[Any, Any]) -> dict[str, Any]:
    fields: dict[str, Any] = json.loads(row["body"] or zlib.decompress(row["packed"]))
    return fields
