"""What the client gives back: the HTTP API's own JSON and bytes, with types."""

from datetime import datetime
from typing import Any, Generic, Literal, NotRequired, Self, TypedDict, TypeVar, overload

T = TypeVar("T")

State = Literal[
    "queued",
    "running",
    "awaiting_approval",
    "needs_input",
    "unsupported",
    "denied",
    "done",
    "parked",
    "held",
    "published",
    "refused",
    "failed",
    "cancelled",
]
Hop = TypedDict("Hop", {"from": str, "to": str, "pattern": str, "reused": NotRequired[str]})


class _Key(Generic[T]):
    """An attribute that reads the key of its name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, record: None, owner: type) -> Self: ...

    @overload
    def __get__(self, record: dict[str, Any], owner: type) -> T: ...

    def __get__(self, record: dict[str, Any] | None, owner: type) -> Any:
        if record is not None and self._name not in record:
            raise AttributeError(f"This run came without `{self._name}`. `client.get(run.id)` gives all of it.")
        return self if record is None else record[self._name]


class Approval(dict[str, Any]):
    """The call that a run waits to make."""

    tool = _Key[str]()
    arguments = _Key[dict[str, Any]]()
    sha256 = _Key[str]()
    agent = _Key[str]()
    description = _Key[str]()
    cut_off = _Key[bool]()
    passed_over = _Key[str]()


class Question(dict[str, Any]):
    """What a run waits for its requester to answer."""

    text = _Key[str]()
    choices = _Key[list[str]]()
    sha256 = _Key[str]()
    agent = _Key[str]()


class Run(dict[str, Any]):
    """`run.state` is `run["state"]`. A run from a list lacks its `bag`, its `inputs` and its history."""

    id = _Key[str]()
    state = _Key[State]()
    message = _Key[str | None]()
    question = _Key[str]()
    title = _Key[str]()
    requester = _Key[str]()
    scope = _Key[dict[str, list[str]]]()
    follows = _Key[str | None]()
    fork_of = _Key[str | None]()
    choices = _Key[list[str]]()
    catalog = _Key[str | None]()
    web = _Key[str | None]()
    version = _Key[int | None]()
    code = _Key[str | None]()
    design = _Key[str | None]()
    lap = _Key[int]()
    usage = _Key[dict[str, Any]]()
    report_sha256 = _Key[str | None]()
    inputs = _Key[dict[str, Any] | None]()
    bag = _Key[dict[str, Any]]()
    hops = _Key[list[Hop]]()
    findings = _Key[list[dict[str, Any]]]()
    decisions = _Key[list[dict[str, Any]]]()
    approvals = _Key[list[dict[str, Any]]]()
    answers = _Key[list[dict[str, Any]]]()

    @property
    def will(self) -> str:
        return self.question

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def approval(self) -> Approval | None:
        return Approval(self["approval"]) if self.get("approval") else None

    @property
    def asks(self) -> Question | None:
        return Question(self["asks"]) if self.get("asks") else None

    @property
    def created(self) -> datetime:
        return datetime.fromisoformat(self["created"])

    @property
    def updated(self) -> datetime:
        return datetime.fromisoformat(self["updated"])

    def field(self, name: str, kind: type[T]) -> T:
        """A field of the bag as a type, such as the Pydantic model that its member returns."""
        from pydantic import TypeAdapter
        from pydantic_core import to_json

        return TypeAdapter(kind).validate_json(to_json(self.bag[name]), by_alias=True, by_name=True)


class Download(bytes):
    name: str
    """The file's name that the server suggests, with no folder."""
