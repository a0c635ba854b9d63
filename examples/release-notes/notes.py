"""The rules and the tool of the release-notes web."""

import re
from typing import Any, Literal

from pydantic import BaseModel

from iris_wot import Desk

HEADINGS = {"breaking": "Breaking changes", "feat": "New", "fix": "Fixed"}
CONDESCENDING = ("simply", "obviously", "just", "easily")
LONGEST_TITLE = 40


class Change(BaseModel):
    kind: Literal["breaking", "feat", "fix"]
    text: str


class Changes(BaseModel):
    visible: bool
    items: list[Change]


class Text(BaseModel):
    text: str


async def sort(desk: Desk) -> dict[str, Any]:
    subjects = re.findall(r"\b(feat|fix)(!?): *([^;\n]+)", desk.will, re.IGNORECASE)
    items = [{"kind": "breaking" if bang else kind.lower(), "text": text.strip()} for kind, bang, text in subjects]
    return {"changes": {"visible": bool(items), "items": items}}


async def quiet(desk: Desk) -> dict[str, Any]:
    return {"notes": "# Maintenance release\n\nNothing changes for users."}


async def group(desk: Desk) -> dict[str, Any]:
    items = desk.bag["changes"]["items"]
    sections = [
        {"heading": heading, "changes": [item["text"] for item in items if item["kind"] == kind]}
        for kind, heading in HEADINGS.items()
    ]
    return {"sections": [section for section in sections if section["changes"]]}


async def write(desk: Desk) -> dict[str, Any]:
    return {"passages": "\n".join([f"## {desk.part['heading']}", *(f"- {text}" for text in desk.part["changes"])])}


async def version(desk: Desk) -> dict[str, Any]:
    kinds = {item["kind"] for item in desk.bag["changes"]["items"]}
    return {"step": "major" if "breaking" in kinds else "minor" if "feat" in kinds else "patch"}


async def headline(desk: Desk) -> None:
    title = desk.bag.get("shorter", desk.bag["changes"]["items"][0]["text"])
    await desk.call("produce", field="title", result=title)
    if len(title) > LONGEST_TITLE and "shorten" in desk.next_agents():
        await desk.call("handoff_agent", agent_name="shorten")


async def shorten(desk: Desk) -> dict[str, Any]:
    return {"shorter": desk.bag["title"].rsplit(maxsplit=2)[0]}


async def compose(desk: Desk) -> dict[str, Any]:
    notes = "\n\n".join([f"# A {desk.bag['step']} release: {desk.bag['title']}", *desk.bag["passages"]])
    for word in desk.previous.get("proof", {}).get("words", ()):
        notes = re.sub(rf"\b{word}\b ?", "", notes, flags=re.IGNORECASE)
    return {"notes": notes}


async def find_words(desk: Desk, args: Text) -> list[str]:
    """List the words in a text that talk down to its reader."""
    return [word for word in CONDESCENDING if re.search(rf"\b{word}\b", args.text, re.IGNORECASE)]


async def proofread(desk: Desk) -> dict[str, Any]:
    words = await desk.call("find_words", text=desk.bag["notes"])
    return {"proof": {"ok": not words, "words": words}}
