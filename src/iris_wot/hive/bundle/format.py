"""The bundle's stored format. `manifest.sig` signs `manifest.json`, which gives the SHA-256 of every other file."""

from datetime import datetime
from typing import Literal

from pydantic import JsonValue

from iris_wot.documents import Record, optional

MANIFEST = "manifest.json"
SIGNATURE = "manifest.sig"
HOPS = "hops.json"
DECISIONS = "decisions.json"
EVENTS = "events.json"
INPUTS = "inputs.json"
CALLS = "calls.json"
ANSWERS = "answers.json"
MAX_BYTES = 512 * 2**20


class Approval(Record):
    by: str
    at: datetime
    report_sha256: str


class Author(Record):
    mind: str
    """A model's id, or `rules`."""
    stand_in: str | None = None
    prompt_sha256: str
    """Of the member's prompt and skill, whose text is in the plan."""
    run: str | None = optional(None)
    """Where its work was reused, the run that did it."""


class Reused(Record):
    agent: str
    lap: int
    run: str
    design: str
    code: str | None
    """The snapshot that it ran on, which may be earlier than the fork's."""


class Fork(Record):
    of: str
    at: str
    by: tuple[str, ...]
    """Who made each fork of its line."""
    reused: tuple[Reused, ...]
    """One for each visit that was taken over, and not made again."""


class Source(Record):
    """The version of a user's web that a run used."""

    name: str
    version: int | None
    """None for a folder that its owner ran."""
    code: str
    """The SHA-256 of its snapshot, which each plan names too."""


class Manifest(Record):
    format: Literal[1] = 1
    run: str
    will: str
    requester: str
    banking: bool
    """Whether it is a run of the built-in web, whose evidence then audits it."""
    web: Source | None = optional(None)
    report: str
    """The file that was approved."""
    approval: Approval
    design: str
    token_key: str
    """The public key of the hops' tokens."""
    authors: dict[str, Author]
    fork: Fork | None = optional(None)
    files: dict[str, str]


class Hop(Record):
    source: str
    target: str
    pattern: str
    lap: int
    at: datetime
    design: str
    token: str
    run: str | None = optional(None)
    """Where it was reused, the run that made it, and that its token names."""


class Attempt(Record):
    run: str
    """It may be an earlier run, whose result this one reused."""
    asked_by: tuple[str, ...]
    """Who asked for that run or forked it. It is empty if that run had been removed."""
    agent: str
    design: str
    at: datetime
    arguments: JsonValue
    idempotency_key: str
    approval: str | None
    """The hash that a reviewer approved."""
    approved_by: str | None
    token: str | None
    ending: Literal["begun", "done", "refused", "unknown"]


class Call(Record):
    """Of a tool that acts outside IRIS."""

    key: str
    tool: str
    attempts: tuple[Attempt, ...]
    result: JsonValue


def attachment_file(sha256: str) -> str:
    return f"attachment-{sha256}"


def plan_file(digest: str) -> str:
    return f"plan-{digest[:16]}.json"


def field_file(name: str) -> str:
    return f"field-{name}.json"
