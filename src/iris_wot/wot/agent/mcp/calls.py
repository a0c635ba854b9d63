"""What passes between a member's tool and its server's session."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Endpoint:
    """A server with its secrets put in. Equal ones share a session, so a changed secret opens another."""

    name: str
    command: tuple[str, ...]
    folder: str
    url: str = field(repr=False)
    env: tuple[tuple[str, str], ...] = field(repr=False)
    headers: tuple[tuple[str, str], ...] = field(repr=False)


@dataclass(frozen=True)
class Listed:
    description: str
    schema: dict[str, Any]


class Failure(Exception):
    """Its text follows the server's name."""

    def __init__(self, text: str, *, sent: bool = True, lost: bool = False, said: str = "") -> None:
        """Unless it was `sent`, the request reached no tool. `said` is the server's own error."""
        super().__init__(text)
        self.sent, self.lost, self.said = sent, lost, said
