"""Frames: the design's own additions to a prompt, and the handoffs that it declares."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from iris_wot.tracing.redaction import redact
from iris_wot.wot.design.design import Agent, Condition, Slot

MAX_SAMPLE_CHARS = 12_000


def active(agent: Agent, bag: Mapping[str, Any], verdict_failed: bool) -> Iterator[list[str | Slot]]:
    """The parts of each frame that apply now."""
    for frame in agent.frames:
        if frame.when_bag is None or frame.when_bag in bag:
            parts: list[str | Slot] = []
            for part in frame.body:
                if not isinstance(part, Condition):
                    parts.append(part)
                elif bag.get(part.name) if part.domain == "bag" else verdict_failed:
                    parts += part.body
            yield parts


def declared_handoffs(frames: Iterable[list[str | Slot]]) -> list[str]:
    slots = (part for parts in frames for part in parts if isinstance(part, Slot) and part.domain == "self.tool")
    return [json.loads(slot.params or "")["agent_name"] for slot in slots]


def render(parts: Iterable[str | Slot], bag: Mapping[str, Any], actions: Sequence[str]) -> str:
    def text(part: str | Slot) -> str:
        if isinstance(part, str):
            # Current models may refuse a prompt that asks for their reasoning in tags.
            return "" if "<thinking>" in part else part
        if part.domain == "thinking":
            return f"Your last actions: {'; '.join(actions[-3:]) or 'none yet'}."
        if part.domain != "bag" or not part.name:
            return ""  # the bag as a whole is in every prompt already
        return sample(bag[part.name]) if part.name in bag else f"[{part.name} is not among your fields]"

    return " ".join(filter(None, map(text, parts)))


def quote(value: Any) -> str:
    """JSON that cannot close the tag around it."""
    return json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")


def sample(value: Any, limit: int = MAX_SAMPLE_CHARS) -> str:
    """The value, or as much of its beginning as fits. Every cut is marked."""
    text = quote(value := redact(value))
    for items in (100, 30, 10, 3):
        if len(text) > limit:
            text = quote(_shorten(value, items, limit // 2))
    return text if len(text) <= limit else f"{text[:limit]}… [cut]"


def _shorten(value: Any, items: int, characters: int) -> Any:
    if isinstance(value, dict):
        return {key: _shorten(inner, items, characters) for key, inner in value.items()}
    if isinstance(value, list):
        rest = [f"… [cut: {len(value) - items:,} more items]"] if len(value) > items else []
        return [*(_shorten(inner, items, characters) for inner in value[:items]), *rest]
    if isinstance(value, str) and len(value) > characters:
        return f"{value[:characters]}… [cut: {len(value) - characters:,} more characters]"
    return value
