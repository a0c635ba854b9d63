"""A visit that needs a person. It ends, and is delivered again with their reply, so nothing is held meanwhile."""

from typing import Literal

from pydantic import JsonValue

from iris_wot.documents import Record
from iris_wot.errors import Refusal
from iris_wot.tracing.spans import WAITING


class Approval(Record):
    """A call that a reviewer must allow."""

    kind: Literal["approval"] = "approval"
    sha256: str
    """Of this one attempt, by this visit, with these arguments."""
    tool: str
    arguments: JsonValue
    description: str = ""
    cut_off: bool = False
    """An earlier attempt began and left no result, so it may have happened."""
    passed_over: str = ""
    """A tool that the visit has called in a way that it has not come to again. This call may do the same again."""
    call: str = ""
    """Its key in the ledger, which has those attempts."""


class Question(Record):
    """For the requester."""

    kind: Literal["question"] = "question"
    sha256: str
    text: str
    choices: tuple[str, ...] = ()


Wait = Approval | Question


class Reply(Record):
    to: Wait
    by: str
    approved: bool = False
    text: str | None = None
    """The answer, or the reviewer's note."""


class Waiting(BaseException):
    """Not an `Exception`, so that a member's own handlers let it pass."""

    outcome = WAITING


class Declined(Refusal):
    """A reviewer denied the call."""

    def __init__(self, tool: str, by: str, note: str | None, cut_off: bool = False) -> None:
        super().__init__(tool, by, note, cut_off)
        self.tool, self.by, self.note = tool, by, note
        self.cut_off = cut_off
        """An earlier attempt may have happened, so the denial does not mean that nothing did."""

    def __str__(self) -> str:
        return f"{self.by} denied the call of {self.tool}" + (f": {self.note}" if self.note else ".")
