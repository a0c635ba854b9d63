"""Errors, sorted by who must act. Each message names the cause and, where there is one, the fix."""

from collections.abc import Iterable


class IrisError(Exception):
    """Something that a person can act on. It is shown as a plain message, never as a traceback."""


class Invalid(IrisError):
    """The input is wrong; its author must change it."""


class NotFound(IrisError):
    """There is no such thing, or the caller may not know of it."""


class Forbidden(IrisError):
    """The caller is the wrong person for this."""


class Conflict(IrisError):
    """The request was reasonable, but the state has moved on."""


class Unavailable(IrisError):
    """A service is down or misconfigured; the operator must act."""


class Overloaded(IrisError):
    """A limit of size or rate is reached; the caller must wait, or send less."""


class Refusal(IrisError):
    """A tool or the rail turns an agent's action down. The agent is told why and may try again."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """The standard answer to a wrong name: the right ones."""
    return f"There is no {kind} named {name!r}. Known: {', '.join(sorted(known)) or 'none'}."
