"""A trace in the terminal."""

import shutil
from collections.abc import Sequence
from typing import Any, cast

from rich.console import Console
from rich.text import Text

from iris_wot.cli.shared import plain, say
from iris_wot.tracing.marks import failed, marks_of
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
        marks = marks_of(row)
        void = any(mark.tone == "void" for mark in marks)
        bar = " " * offset + ("░" if void else "█") * max(min(round(node.length * width), width - offset), 1)
        colour = "red" if failed(row) else _COLOURS[agents.index(node.agent) % len(_COLOURS)]
        name = plain("  " * node.depth + row["name"])[:_NAME_WIDTH]
        line = f"{row['span_id'][:8]}  {name:<{_NAME_WIDTH}} {row['duration_ns'] / 1e6:>8.1f} ms "
        console.print(Text.assemble(line, (bar, colour)))
        indent = f"{'':10}{'  ' * node.depth}"
        if told := [mark.text for mark in marks if mark.text != "error"]:
            console.print(Text(f"{indent}~ {plain(', '.join(told))}", "dim" if void else "yellow"))
        if failed(row):
            console.print(Text(f"{indent}! {plain(row['status_message'])[:200] or 'Its text has expired.'}", "red"))
        if wanted and (keys := [hit.attribute for hit in hits([cast(SpanRow, row)], wanted)]):
            console.print(Text(f"{indent}* found in {', '.join(keys)}", "bold"))
    if broken := [node.row for node in nodes if failed(node.row) and "error.type" in node.row["attributes"]]:
        say(f"\n--span {broken[-1]['span_id'][:8]} shows the last error whole, with any traceback.")


def say_span(row: dict[str, Any]) -> None:
    say(f"{row['name']}  {row['duration_ns'] / 1e6:.1f} ms  {row['status_message']}")
    for key, value in sorted(row["attributes"].items()):
        say(f"{key}: {value}")
