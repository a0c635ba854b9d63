"""A trace in the terminal."""

import shutil
from collections.abc import Sequence
from typing import Any, cast

from rich.console import Console
from rich.text import Text

from iris_wot.cli.shared import plain, say
from iris_wot.tracing.search import hits
from iris_wot.tracing.spans import SpanRow
from iris_wot.tracing.tree import as_tree

_COLOURS = ("cyan", "green", "magenta", "yellow", "blue", "bright_cyan", "bright_green", "bright_magenta")
_NAME_WIDTH = 44


def say_waterfall(spans: Sequence[dict[str, Any]], find: str | None) -> None:
    width = max(shutil.get_terminal_size((120, 0)).columns - _NAME_WIDTH - 24, 10)
    nodes = as_tree(spans)
    agents = list(dict.fromkeys(node.agent for node in nodes))
    console = Console(soft_wrap=True)
    wanted = (find or "").strip()
    for node in nodes:
        row = node.row
        offset = min(int(node.start * width), width - 1)
        bar = " " * offset + "█" * max(min(round(node.length * width), width - offset), 1)
        colour = "red" if row["status"] == "Error" else _COLOURS[agents.index(node.agent) % len(_COLOURS)]
        name = plain("  " * node.depth + row["name"])[:_NAME_WIDTH]
        line = f"{row['span_id'][:8]}  {name:<{_NAME_WIDTH}} {row['duration_ns'] / 1e6:>8.1f} ms "
        console.print(Text.assemble(line, (bar, colour)))
        if row["status"] == "Error":
            console.print(Text(f"{'':10}{'  ' * node.depth}! {plain(row['status_message'])[:200]}", "red"))
        if wanted and (keys := [hit.attribute for hit in hits([cast(SpanRow, row)], wanted)]):
            console.print(Text(f"{'':10}{'  ' * node.depth}* found in {', '.join(keys)}", "bold"))


def say_span(row: dict[str, Any]) -> None:
    say(f"{row['name']}  {row['duration_ns'] / 1e6:.1f} ms  {row['status_message']}")
    for key, value in sorted(row["attributes"].items()):
        say(f"{key}: {value}")
