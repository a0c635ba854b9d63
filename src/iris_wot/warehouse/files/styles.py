"""What a workbook shows and its values lack: a cell's currency or percent sign, and which rows are hidden."""

import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import IO, Any

from lxml import etree

from iris_wot.warehouse.files.currencies import of_format

PERCENT = "%"

_BUILT_IN = {"9": "0%", "10": "0.00%"}
_MAX_PART_BYTES = 2**26
_HIDDEN = re.compile(rb'<(?:\w+:)?row\s(?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="([0-9]{1,9})"')


class Styles:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        targets = {e.get("Id"): e.get("Target", "") for e in self._all("xl/_rels/workbook.xml.rels", "Relationship")}
        self._parts = {
            sheet.get("name"): posixpath.normpath(posixpath.join("/xl", targets.get(link, ""))).lstrip("/")
            for sheet in self._all("xl/workbook.xml", "sheets/{*}sheet")
            for key, link in sheet.attrib.items()
            if key.endswith("}id")
        }
        own = self._all("xl/styles.xml", "numFmts/{*}numFmt")
        formats = _BUILT_IN | {each.get("numFmtId"): each.get("formatCode", "") for each in own}
        signs = {number: _sign(code) for number, code in formats.items()}
        used = (signs.get(style.get("numFmtId")) for style in self._all("xl/styles.xml", "cellXfs/{*}xf"))
        self._signs = {str(style).encode(): sign for style, sign in enumerate(used) if sign}

    def signs(self, sheet: str) -> dict[int, dict[int, str]]:
        """By column from 0, then by line: a currency's code, or `PERCENT`."""
        if not self._signs:
            return {}
        styled = re.compile(rb'<(?:\w+:)?c\s(?=[^>]*\bs="([0-9]+)")[^>]*?\br="([A-Z]{1,3})([0-9]{1,9})"')
        found: dict[bytes, dict[int, str]] = defaultdict(dict)
        for text in self._texts(sheet):
            for style, letters, line in styled.findall(text):
                if sign := self._signs.get(style):
                    found[letters][int(line)] = sign
        return {column_number(letters) - 1: lines for letters, lines in found.items()}

    def hidden(self, sheet: str) -> frozenset[int]:
        texts = (text for text in self._texts(sheet) if b'hidden="1' in text or b'hidden="t' in text)
        return frozenset(int(line) for text in texts for line in _HIDDEN.findall(text))

    def _texts(self, sheet: str) -> Iterator[bytes]:
        if self._parts.get(sheet) in self._archive.namelist():
            with self._archive.open(self._parts[sheet]) as part:
                yield from overlapping(part)

    def _all(self, name: str, path: str) -> list[Any]:
        if name not in self._archive.namelist():
            return []
        with self._archive.open(name) as part:
            parser = etree.XMLParser(resolve_entities=False, no_network=True)
            return list(etree.fromstring(part.read(_MAX_PART_BYTES), parser).iterfind(f"{{*}}{path}"))


def overlapping(part: IO[bytes]) -> Iterator[bytes]:
    """Its bytes a piece at a time, so that each tag is whole in some piece."""
    tail = b""
    while piece := part.read(2**22):
        yield tail + piece
        tail = piece[-1000:]


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters.upper()[:-9:-1]))


def _sign(number_format: str) -> str | None:
    # A percent sign in quotes is only written after the number, which is not multiplied.
    return PERCENT if "%" in re.sub(r'"[^"]*"|[\\_*].', "", number_format) else of_format(number_format)
