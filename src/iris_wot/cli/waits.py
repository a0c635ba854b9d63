"""Telling what a run waits for, and what to type."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from iris_wot import revealing
from iris_wot.cli.shared import say

if TYPE_CHECKING:
    from iris_wot.client import Json


_MAX_CHARS = 10_000


def say_wait(run: "Json") -> None:
    short = run["id"][:8]
    if call := run["approval"]:
        arguments = revealing.as_json(call["arguments"])
        # On one line: an MCP server writes its own, and it must not pass for the arguments.
        about = " ".join(call["description"].split())[:2_000]
        say(revealing.for_terminal(f"\n{call['tool']}: {about}".rstrip(": ")))
        say(revealing.for_terminal(arguments))
        if revealing.hides(arguments):
            say("warning: The arguments hold characters that do not show, or look like others. They are escaped above.")
        say(f"\nA reviewer other than {run['requester']} decides with one of:")
        say(f"  iris approve {short} --sha256 {call['sha256'][:12]}")
        say(f'  iris deny {short} --sha256 {call["sha256"][:12]} --note "..."')
    elif run["state"] == "needs_input":
        say(f'Answer with: iris {"answer" if run["web"] else "ask --follows"} {short} "..."')


def say_context(run: "Json") -> None:
    """For a reviewer, before the call."""
    say(revealing.for_terminal(f"{run['requester']} asked {run['web']}: {run['question']}"))
    parts = {"Inputs": run["inputs"], "Fields so far": run["bag"]}
    parts["Answers"] = [{key: each[key] for key in ("question", "answer")} for each in run["answers"]]
    kept = "tool", "arguments", "decision", "by", "note"
    parts["Earlier approvals and denials"] = [{key: each[key] for key in kept} for each in run["approvals"]]
    for heading, value in parts.items():
        if value:
            text = revealing.as_json(value)
            more = "\n… and more, which --json gives." * (len(text) > _MAX_CHARS)
            say(f"\n{heading}: {revealing.for_terminal(text[:_MAX_CHARS])}{more}")


def say_hints(runs: "Sequence[Json]") -> None:
    """Under a list."""
    if any(run["approval"] for run in runs):
        say("\n`iris review RUN` shows a call that waits, and how to approve or deny it.")
    if any(run["asks"] for run in runs):
        say('\nAnswer a run\'s question with: iris answer RUN "..."')


def waits_for(run: "Json") -> str:
    if run["approval"]:
        return f"approval of {run['approval']['tool']}"
    return f"an answer to: {run['asks']['text'][:80]}" if run["asks"] else ""
