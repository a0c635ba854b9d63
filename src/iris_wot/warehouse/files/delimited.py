"""CSV and its kin, compressed or not: finding the header, then streaming the wanted cells with their lines."""

import bz2
import codecs
import csv
import gzip
import io
import lzma
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any

from iris_wot.errors import Invalid

SEPARATORS = ",;\t|"
MAX_TITLE_LINES = 50
MAX_LINE_CHARS = 1_000_000

_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}


def folded(heading: str) -> str:
    """A heading without its letter case, accents, spacing and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", heading).casefold()) or heading.strip()


@dataclass(frozen=True)
class Sheet:
    """A file whose header has been found."""

    path: Path
    encoding: str | None
    separator: str
    skipped: int
    """How many lines stand above the header."""
    header: list[str]
    places: list[int]

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's first line, and its wanted cells."""
        width, places, header = len(self.header), self.places, self.header
        named = max(place for place, heading in enumerate(header, 1) if heading.strip())
        with _lines(self.path, self.encoding) as lines:
            reader = _reader(islice(lines, self.skipped, None), self.separator, strict=True)
            line = self.skipped + 1
            try:
                for row in reader:
                    if row != header and any(map(str.strip, row)):
                        # Spare cells may only be empty. Others mean that a value was split, and the rest has moved.
                        if len(row) != width and (len(row) < named or "".join(row[width:]).strip()):
                            raise Invalid(
                                f"{self.path}, line {line} has {len(row)} cells where the header has {width}. "
                                f"Remove a line that is not data, and quote a value that holds {self.separator!r}."
                            )
                        yield line, [row[place] for place in places]
                    line = self.skipped + reader.line_num + 1
            except csv.Error as error:
                raise Invalid(f"{self.path}, line {line} cannot be read: {error}. Check its quotes.") from error


def find_header(path: Path, headings: Sequence[str], encoding: str | None) -> Sheet:
    """The header is the first line that holds every wanted heading, under any separator."""
    with _lines(path, encoding) as lines:
        top = list(islice(lines, MAX_TITLE_LINES))
    wanted = [folded(heading) for heading in headings]
    nearest: tuple[int, int, list[str]] = (-1, 0, [])
    for skipped in range(len(top)):
        for separator in SEPARATORS:
            try:
                header: list[str] = next(_reader(iter(top[skipped:]), separator, strict=False), [])
            except csv.Error:
                continue
            have = {folded(cell) for cell in header}
            if have.issuperset(wanted):
                places = [_place(path, header, heading) for heading in headings]
                return Sheet(path, encoding, separator, skipped, header, places)
            if (score := (len(have.intersection(wanted)), len(header))) > nearest[:2]:
                nearest = (*score, header)
    if not "".join(top).strip():
        raise Invalid(f"{path} is empty.")
    have = {folded(cell) for cell in nearest[2]}
    seen = ", ".join(repr(cell[:40]) for cell in nearest[2][:100])
    raise Invalid(
        f"{path} has no column {', '.join(repr(name) for name in headings if folded(name) not in have)}. "
        f"Its header seems to be: {seen}. Set the column's `header`, or the table's `encoding`, in the catalog."
    )


def _place(path: Path, header: list[str], heading: str) -> int:
    places = [place for place, cell in enumerate(header) if folded(cell) == folded(heading)]
    if len(places) > 1:
        places = [place for place in places if header[place].strip() == heading]
    if len(places) != 1:
        raise Invalid(f"{path} has several columns named {heading!r}. Rename all but one.")
    return places[0]


def _reader(lines: Iterator[str], separator: str, *, strict: bool) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


@contextmanager
def _lines(path: Path, encoding: str | None) -> Iterator[Iterator[str]]:
    try:
        with ExitStack() as stack:
            stream = _unpacked(path, stack)
            start = stream.read(4)
            stream.seek(0)
            if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                encoding = "utf-16"
            elif start.startswith(codecs.BOM_UTF8):
                encoding = "utf-8-sig"
            # Bytes that do not decode are kept, and refused only in a cell that is used.
            text = stack.enter_context(io.TextIOWrapper(stream, encoding or "utf-8", "surrogateescape", newline=""))
            yield _bounded(path, text)
    except (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
        raise Invalid(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def _bounded(path: Path, text: IO[str]) -> Iterator[str]:
    while line := text.readline(MAX_LINE_CHARS):
        if len(line) == MAX_LINE_CHARS:
            raise Invalid(f"{path} has a line over the limit of {MAX_LINE_CHARS:,} characters. Is it a CSV file?")
        yield line


def _unpacked(path: Path, stack: ExitStack) -> IO[bytes]:
    file = stack.enter_context(path.open("rb"))
    start = file.peek(8)
    if start.startswith(b"PK\x03\x04"):
        archive = stack.enter_context(zipfile.ZipFile(file))
        inside = [item for item in archive.infolist() if not item.is_dir() and "__MACOSX" not in item.filename]
        if len(inside) != 1 or inside[0].flag_bits & 1:
            raise Invalid(f"{path} is a workbook, or a zip that is locked or holds several files. Save it as CSV.")
        return stack.enter_context(archive.open(inside[0]))
    for magic, opener in _OPENERS.items():
        if start.startswith(magic):
            unpacked: IO[bytes] = stack.enter_context(opener(file))
            return unpacked
    return file
