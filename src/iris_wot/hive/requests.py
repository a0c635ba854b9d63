"""What users send: a request for a run, and a decision on its result."""

import re
import unicodedata
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, JsonValue, field_validator, model_validator

from iris_wot.documents import Body
from iris_wot.errors import Forbidden, Invalid
from iris_wot.hive.users import OWNER, User

MAX_QUESTION_CHARS = 2_000
MAX_TEXT_CHARS = 20_000
MAX_WILL_CHARS = 100_000


def _printable(text: str) -> str:
    if re.search("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]", text):
        raise ValueError("it holds a control character or broken Unicode; send plain text")
    return text


def _says_something(text: str) -> bool:
    """It is more than spaces and other characters that do not show."""
    return any(
        unicodedata.category(each)[0] not in "ZCM" and each not in "\u2800\u3164\u115f\u1160\uffa0" for each in text
    )


PlainText = Annotated[str, AfterValidator(_printable)]


class RunRequest(Body):
    """The built-in web extends it with inputs of its own."""

    exclusive: ClassVar[tuple[str, ...]] = ("web", "follows")
    """A request has at most one of these."""

    question: PlainText = ""
    will: PlainText = Field(default="", description="What a `web` is asked to do.")
    follows: str | None = None
    web: PlainText | None = Field(default=None, description="A registered web, or for the owner a folder.")
    inputs: dict[str, JsonValue] = Field(default_factory=dict, description="For the members of `web`.")

    @model_validator(mode="after")
    def _one_will(self) -> Self:
        if self.will and (self.question or not self.web):
            raise ValueError("`will` goes with `web`, in place of `question`")
        return self

    @property
    def is_heavy(self) -> bool:
        """Reading it takes long enough to hold up others, so a worker does it."""
        return False


class Waiver(Body):
    finding: int = Field(ge=0, description="Its index among the run's findings. `data.warning` comes last.")
    reason: PlainText = Field(max_length=MAX_QUESTION_CHARS)

    @field_validator("reason")
    @classmethod
    def _given(cls, reason: str) -> str:
        if not _says_something(reason):
            raise ValueError("the reason is blank; say why the warning can be waived")
        return reason


class Decision(Body):
    decision: Literal["publish", "revise", "refuse"]
    report_sha256: PlainText | None = Field(max_length=200)
    note: PlainText | None = Field(default=None, max_length=MAX_QUESTION_CHARS)
    waivers: tuple[Waiver, ...] = Field(default=(), description="A warning with none takes the note as its reason.")
    place: str | None = Field(default=None, description="Revise only this: sections.1, or executive_summary.")
    text: PlainText | None = Field(default=None, max_length=MAX_TEXT_CHARS, description="New words for `place`.")
    refresh: bool = Field(default=False, description="Revise it on today's data.")

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.decision == "refuse" and self.note and not self.written_note:
            raise ValueError("the reason is blank; say why the report is refused")
        if self.waivers and self.decision != "publish":
            raise ValueError("`waivers` go with publish")
        if self.place is not None and self.decision != "revise":
            raise ValueError("`place` goes with revise")
        if self.refresh and (self.decision != "revise" or self.place is not None):
            raise ValueError("`refresh` goes with revise, of the whole report")
        if self.text is not None and not (self.place and _says_something(self.text)):
            raise ValueError("`text` needs a `place`, and cannot be empty")
        return self

    @property
    def written_note(self) -> str | None:
        return self.note.strip() if self.note and _says_something(self.note) else None


def check_will(will: str, limit: int, hint: str, noun: str = "question") -> None:
    if not will.strip():
        raise Invalid(f"The {noun} is empty. {hint}")
    if len(will) > limit:
        raise Invalid(f"The {noun} has {len(will):,} characters, and the limit is {limit:,}. Shorten it.")


def require_owner(user: User, deed: str) -> None:
    if user != OWNER:
        raise Forbidden(f"Only the home's owner may {deed}, from the command line.")
