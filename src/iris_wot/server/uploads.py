"""A request's files on their way to a private folder: the body itself, or the parts of a form."""

import asyncio
import re
from collections.abc import Callable, Iterable
from contextlib import AbstractAsyncContextManager, ExitStack
from pathlib import Path
from typing import BinaryIO

from fastapi import Request
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.requests import ClientDisconnect

from iris_wot.errors import Invalid, Overloaded, Unavailable
from iris_wot.hive.slots import Slots
from iris_wot.warehouse.order import MAX_FILES, Upload

#: An upload that stalls must not keep its slot.
SILENCE_SECONDS = 60
#: Papers and attachments that are being received or read at once, each of which is held in memory. One user has half.
MAX_READING = 8

_reading = Slots(MAX_READING, share=MAX_READING // 2)


async def receive(request: Request, folder: Path, filename: str) -> list[Upload]:
    """`filename` names a body that is no form. A sender's names are only shown, and never become paths."""
    kind, options = parse_options_header(request.headers.get("content-type"))
    try:
        with ExitStack() as stack:
            if kind.lower() != b"multipart/form-data":
                await _pour(request, stack.enter_context((folder / "0").open("wb")).write)
                return named([(folder / "0", filename)])
            form = _Form(folder, stack, options.get(b"boundary", b""))
            await _pour(request, form.parser.write)
    except FormParserError:
        raise Invalid("The form cannot be read. Send each file as a part of multipart/form-data.") from None
    except (ClientDisconnect, TimeoutError):
        raise Invalid("The upload was cut short. Send it again.") from None
    except OSError as error:
        raise Unavailable(f"The server cannot keep the upload: {error.strerror}.") from None
    if not (form.whole and form.files):
        raise Invalid("The form is cut short, or holds no file. Send it again.")
    return named(form.files)


def named(files: Iterable[tuple[Path, str]]) -> list[Upload]:
    """An answer is aimed at a file as `KEY@NAME=VALUE`, so each has a name of its own, with no `=` in it."""
    found: dict[str, Upload] = {}
    for path, given in files:
        plain = re.sub(r"[\x00-\x1f\x7f=]", "_", re.split(r"[/\\]", given)[-1].strip(". \t\r\n"))[-200:] or "upload"
        stem, dot, ending = plain.partition(".")
        name, number = plain, 1
        while name.casefold() in found:
            name = f"{stem} ({(number := number + 1)}){dot}{ending}"
        found[name.casefold()] = Upload(path=path, name=name)
    return list(found.values())


async def _pour(request: Request, write: Callable[[bytes], object]) -> None:
    blocks = request.stream()
    while block := await asyncio.wait_for(anext(blocks, b""), SILENCE_SECONDS):
        await asyncio.to_thread(write, block)


class _Form:
    """Starlette's own reader would spool to the system's temporary folder, and these files must stay in the home."""

    def __init__(self, folder: Path, stack: ExitStack, boundary: bytes) -> None:
        self.files: list[tuple[Path, str]] = []
        self.whole = False
        self._folder, self._stack, self._headers = folder, stack, bytearray()
        self._file: BinaryIO
        self.parser = MultipartParser(
            boundary,
            {
                "on_part_begin": self._headers.clear,
                "on_header_field": lambda data, start, end: self._headers.extend(data[start:end].lower()),
                "on_header_value": lambda data, start, end: self._headers.extend(data[start:end]),
                "on_header_end": lambda: self._headers.extend(b"\n"),
                "on_headers_finished": self._open,
                "on_part_data": self._write,
                "on_part_end": stack.close,
                "on_end": self._end,
            },
        )

    def _open(self) -> None:
        disposition = re.search(rb"(?m)^content-disposition(.*)", self._headers)
        name = parse_options_header(bytes(disposition[1]))[1].get(b"filename") if disposition else None
        if name is None:
            raise Invalid("Each part of the form is a file, with a file name. Give answers in the address.")
        if len(self.files) >= MAX_FILES:
            raise Invalid(f"A catalog is made of at most {MAX_FILES} files. Put its older ones into one.")
        path = self._folder / str(len(self.files))
        self._file = self._stack.enter_context(path.open("wb"))
        self.files.append((path, name.decode(errors="replace")))

    def _write(self, data: bytes, start: int, end: int) -> None:
        self._file.write(data[start:end])

    def _end(self) -> None:
        self.whole = True


def in_memory(user: str) -> AbstractAsyncContextManager[None]:
    if not _reading.has_room(user):
        raise Overloaded("Other files are being read. Try again in a moment.")
    return _reading.take(user)
