"""The bag, put together from what visits produced."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Entry:
    """What one visit produced. It never changes."""

    visit: int
    agent: str
    lap: int
    part: int | None
    fields: dict[str, Any]
    author: str
    stand_in: str | None = None
    """Why the rules stood in for a model, if they did."""


def among(entries: Iterable[Entry], visits: Collection[int]) -> list[Entry]:
    return sorted((entry for entry in entries if entry.visit in visits), key=lambda entry: entry.visit)


def history_of(entries: Iterable[Entry]) -> dict[str, list[Any]]:
    """Each field's values, oldest first. The parts of one split are gathered into one value, a list."""
    history: dict[str, list[Any]] = {}
    for entry in entries:
        for name, value in entry.fields.items():
            values = history.setdefault(name, [])
            if entry.part:
                values[-1].append(value)
            else:
                values.append(value if entry.part is None else [value])
    return history


def bag_of(entries: Iterable[Entry]) -> dict[str, Any]:
    return {name: values[-1] for name, values in history_of(entries).items()}
