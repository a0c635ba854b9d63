"""OpenTelemetry's names and value types. ClickHouse's table holds every value as text, and OTLP has types."""

import json
from collections.abc import Callable
from typing import Any

PROVIDER_NAMES = {"anthropic": "anthropic", "bedrock": "aws.bedrock", "vertex": "gcp.vertex_ai"}


def typed(key: str, text: str) -> Any:
    """A stored value as OTLP takes it. One that cannot be read, as a cut payload cannot, stays text."""
    try:
        return (int if key.startswith("gen_ai.usage.") else _READERS.get(key, str))(text)
    except (ValueError, LookupError, TypeError):
        return text


def _messages(text: str) -> str:
    return _json([_message(message) for message in json.loads(text)])


def _message(message: dict[str, Any]) -> dict[str, Any]:
    ending = {"finish_reason": message["stop_reason"]} if "stop_reason" in message else {}
    return {"role": message["role"], "parts": [_part(block) for block in message["content"]], **ending}


def _part(block: dict[str, Any]) -> dict[str, Any]:
    """A block of the Messages API, as a part of the GenAI conventions."""
    match block["type"]:
        case "text":
            return {"type": "text", "content": block["text"]}
        case "thinking":
            return {"type": "reasoning", "content": block["thinking"]}
        case "tool_use":
            return {"type": "tool_call", "id": block["id"], "name": block["name"], "arguments": block["input"]}
        case "tool_result":
            return {"type": "tool_call_response", "id": block["tool_use_id"], "response": block["content"]}
    return block


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


_READERS: dict[str, Callable[[str], Any]] = {
    "gen_ai.request.max_tokens": int,
    "gen_ai.response.finish_reasons": json.loads,
    "gen_ai.system_instructions": lambda text: _json([{"type": "text", "content": text}]),
    "gen_ai.input.messages": _messages,
    "gen_ai.output.messages": _messages,
    "db.response.returned_rows": int,
    "iris.cached": json.loads,
    "iris.cost": float,
    "iris.fields": json.loads,
    **{f"iris.{name}": int for name in ("attempt", "fence", "lap", "part", "retries", "visit")},
}
