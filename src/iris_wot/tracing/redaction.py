"""Keeping secrets' values out of what is recorded or sent to a model. Where a run has none, nothing is searched.

It finds accidents, such as a key in an error's URL. Code that means to disguise a value can.
"""

import base64
import functools
import logging
import re
import threading
import traceback
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from html.entities import codepoint2name
from itertools import groupby
from typing import Any
from urllib.parse import unquote

from iris_wot.documents import jsonable

#: Anything shorter would turn up in ordinary text.
MIN_SECRET_CHARS = 8
#: Pydantic and `reprlib` keep both ends of a long value, around three dots.
_END_CHARS = range(40, 11, -1)
_LINE_CHARS = 32
_ESCAPE = r"\\{1,8}"
_CONTROLS = {"\n": "n", "\r": "r", "\t": "t", "\b": "b", "\f": "f"}
_PASSWORD = re.compile(r"\w+://[^/:@]*:([^/]+)@")


class Redactor:
    def __init__(self, secrets: frozenset[tuple[str, str]]) -> None:
        named = sorted((name, part) for name, value in secrets for part in _parts(value))
        # The longest first, since one secret may hold another.
        named.sort(key=lambda each: -len(each[1]))
        # Apart, since a pattern that starts with plain letters is searched many times faster than a choice.
        self._whole = [(re.compile(each), name) for name, value in named for each in _spellings(value)]
        # A program's standard error reaches the log a line at a time.
        lines = [(line, name) for name, value in named if "\n" in value for line in map(str.strip, value.split("\n"))]
        self._whole += [(re.compile(_escaped(line)), name) for line, name in lines if len(line) >= _LINE_CHARS]
        self._ends = [(re.compile(ends), name) for name, value in named if (ends := _ends(value))]

    def text(self, text: str) -> str:
        if len(text) >= MIN_SECRET_CHARS:
            for pattern, name in (*self._whole, *self._ends) if "..." in text else self._whole:
                text = pattern.sub(f"[secret {name}]", text)
        return text

    def value(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, Mapping):
            return {self.value(key): self.value(inner) for key, inner in value.items()}
        if isinstance(value, list | tuple):
            return (list if isinstance(value, list) else tuple)(map(self.value, value))
        if value is None or isinstance(value, bool | float):
            return value
        if isinstance(value, int):
            return value if (text := self.text(str(value))) == str(value) else text
        return self.value(jsonable(value))


_active = ContextVar[Redactor | None]("redactor", default=None)
_redactor = functools.lru_cache(64)(Redactor)


def redacting(secrets: Mapping[str, str]) -> AbstractContextManager[None]:
    """Within the block and the tasks that it starts, `redact` hides these. So does the log, from now on."""
    return _redacting(frozenset(secrets.items())) if secrets else nullcontext()


def redact(value: Any) -> Any:
    """With `[secret NAME]` for each secret. If the run has any, an object comes back as plain JSON."""
    return value if (redactor := _active.get()) is None else redactor.value(value)


def excerpt(text: object, limit: int) -> str:
    """Its start. Redacting comes first, since half a secret would not be found."""
    return str(redact(str(text)))[:limit]


@contextmanager
def _redacting(secrets: frozenset[tuple[str, str]]) -> Iterator[None]:
    _LOG.hide(secrets)
    reset = _active.set(_redactor(secrets))
    try:
        yield
    finally:
        _active.reset(reset)


class _Log:
    """It hides all that the process has seen, since a library may log from a thread that knows of no run."""

    def __init__(self) -> None:
        self._seen: frozenset[tuple[str, str]] = frozenset()
        self._lock = threading.Lock()

    def hide(self, secrets: frozenset[tuple[str, str]]) -> None:
        with self._lock:
            if not secrets <= self._seen:
                first, self._seen = not self._seen, self._seen | secrets
                if first:
                    logging.setLogRecordFactory(functools.partial(self._record, logging.getLogRecordFactory()))

    def _record(self, make: Any, *arguments: Any, **named: Any) -> logging.LogRecord:
        record: logging.LogRecord = make(*arguments, **named)
        try:
            text = record.getMessage()
        except Exception:
            text = f"{record.msg} {record.args}"  # as logging itself would report a wrong format
        if record.exc_info and record.exc_info[1]:
            text += "\n" + "".join(traceback.format_exception(record.exc_info[1])).rstrip()
        if (clean := _redactor(self._seen).text(text)) != text:
            record.msg, record.args, record.exc_info = clean, (), None
        return record


_LOG = _Log()


def _parts(value: str) -> set[str]:
    """A driver that is given a URL may quote its password alone."""
    password = unquote(found[1]) if (found := _PASSWORD.search(value)) else ""
    return {part for part in (value, password) if len(part) >= MIN_SECRET_CHARS}


def _spellings(value: str) -> list[str]:
    data = value.encode()
    return [_escaped(value), *map(_escaped_base64, _in_base64(data)), data.hex(), data.hex().upper()]


def _in_base64(data: bytes) -> Iterator[str]:
    """Alone, and at each of its three alignments in a longer text, without the letters that its neighbours share."""
    yield base64.b64encode(data).decode().rstrip("=")
    for before in range(3):
        yield base64.b64encode(bytes(before) + data).decode()[(0, 2, 3)[before] : (before + len(data)) * 4 // 3]


def _escaped_base64(text: str) -> str:
    safe = {"+": "-", "/": "_"}
    return "".join(f"(?:{safe[letter]}|{_escaped(letter)})" if letter in safe else letter for letter in text)


def _escaped(text: str) -> str:
    """Each character as itself, or as JSON, Python, a URL or HTML writes it, even several times over."""
    pattern = ""
    for character, same in groupby(text):
        count = len(list(same))
        if character.isascii() and character.isalnum():
            pattern += character * count
        elif character == "\\":
            # As one run, since each could otherwise take its neighbour's in ways without number.
            pattern += rf"(?:\\{{{count},{8 * count}}}|(?:%(?:25)?5[Cc]){{{count}}})"
        else:
            pattern += f"(?:{'|'.join(_ways(character))}){{{count}}}"
    return pattern


def _ways(character: str) -> Iterator[str]:
    number, data, units = ord(character), character.encode(), character.encode("utf-16-be").hex(" ", 2).split()
    coded = [
        "".join(f"%(?:25)?{byte:02x}" for byte in data),
        "".join(f"{_ESCAPE}x{byte:02x}" for byte in data),
        "".join(f"{_ESCAPE}u{unit}" for unit in units),
        f"{_ESCAPE}(?:x{number:02x}|U{number:08x})",
        f"&(?:#0*{number}|#x0*{number:x}|{codepoint2name.get(number, 'apos' if number == 39 else '#')});",
    ]
    yield f"(?i:{'|'.join(coded)})"
    yield re.escape(character)
    if character in _CONTROLS or character in "\"'/":
        yield _ESCAPE + _CONTROLS.get(character, character)
    if character == " ":
        yield r"\+"


def _ends(value: str) -> str:
    sizes = [size for size in _END_CHARS if size < len(value)]
    heads = "|".join(re.escape(value[:size]) for size in sizes)
    tails = "|".join(re.escape(value[-size:]) for size in sizes)
    return rf"(?:{heads})(?=\.\.\.)|(?<=\.\.\.)(?:{tails})" if sizes else ""
