"""A file's bytes, whether it is compressed or not."""

import bz2
import gzip
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from iris_wot.documents import ARCHIVE_FAULTS
from iris_wot.errors import Invalid

ZIP = b"PK\x03\x04"
#: What a compressed file may unpack to.
MAX_UNPACKED_BYTES = 2**30

_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
#: Fewer than ARCHIVE_FAULTS, since these are caught around the caller's own code too.
_FAULTS = (OSError, EOFError, NotImplementedError, lzma.LZMAError, zlib.error, zipfile.BadZipFile)


@contextmanager
def unpacked(path: Path, origin: str) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The content, and the file under it. They are one unless it is compressed. A workbook is content."""
    try:
        with ExitStack() as stack:
            file = stack.enter_context(path.open("rb"))
            start = file.peek(8)
            opener = next((opener for magic, opener in _OPENERS.items() if start.startswith(magic)), None)
            if start.startswith(ZIP):
                try:
                    member = _member(file, origin, stack)
                except ARCHIVE_FAULTS as error:
                    raise Invalid(f"Cannot read {origin}: {error}.") from error
                yield member, file
            elif opener:
                status = os.fstat(file.fileno())
                if _unpacks_past(MAX_UNPACKED_BYTES, opener, path, (status.st_ino, status.st_size, status.st_mtime_ns)):
                    raise too_large(origin)
                yield stack.enter_context(opener(file)), file
            else:
                yield file, file
    except _FAULTS as error:
        raise Invalid(f"Cannot read {origin}: {getattr(error, 'strerror', None) or error}.") from error


def too_large(origin: str) -> Invalid:
    return Invalid(f"{origin} unpacks to over the limit of {MAX_UNPACKED_BYTES:,} bytes. Split it, or use plain CSV.")


@lru_cache(64)
def _unpacks_past(limit: int, opener: Any, path: Path, version: tuple[int, ...]) -> bool:
    """These formats state no size that can be trusted. Counting the bytes is many times quicker than reading rows."""
    with opener(path) as content:
        size = 0
        while size <= limit and (piece := content.read(2**20)):
            size += len(piece)
    return size > limit


def _member(file: IO[bytes], origin: str, stack: ExitStack) -> IO[bytes]:
    archive = stack.enter_context(zipfile.ZipFile(file))
    if "xl/workbook.xml" in archive.namelist():
        file.seek(0)
        return file
    inside = [item for item in archive.infolist() if not item.is_dir() and "__MACOSX" not in item.filename]
    if len(inside) != 1 or inside[0].flag_bits & 1:
        raise Invalid(f"{origin} is a zip that is locked or holds several files. Save the table as xlsx or CSV.")
    if inside[0].file_size > MAX_UNPACKED_BYTES:
        raise too_large(origin)
    return stack.enter_context(archive.open(inside[0]))
