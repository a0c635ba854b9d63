"""Reading Markdown and plain text, and commenting on them. A passage's anchor is the line that its comments follow."""

import codecs
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from lxml import html
from markdown_it import MarkdownIt
from markdown_it.token import Token

from iris_wot.errors import Invalid
from iris_wot.jobs.tieout.files.collecting import MAX_CHARACTERS, Collector, is_caption, is_title
from iris_wot.jobs.tieout.files.package import whole
from iris_wot.jobs.tieout.files.paper import Comment
from iris_wot.jobs.tieout.files.tables import MAX_COLUMNS, Cell, add_table, is_figure

MAX_NESTING = 30

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be", b"": "utf-8"}
_BULLET = re.compile(r"\s*(?:[-*•·▪]|\d{1,2}[.)])\s+")
_RULE = re.compile(r"[\s|+:]*[-=_─]{3}[-=_─\s|+:]*")
_OWN_COMMENT = re.compile(r"\[IRIS\b.*\]")
_FOOTNOTE = re.compile(r"\[\^[\w-]+\]:?")


class TextReader:
    def __init__(self, content: bytes, name: str, markdown: bool) -> None:
        self.found, self.markdown, self._counts = Collector[int](name), markdown, Counter[str]()
        self._mark = next(mark for mark in _MARKS if content.startswith(mark))
        if len(content) > 4 * MAX_CHARACTERS:
            raise self.found.too_long()
        try:
            text = content[len(self._mark) :].decode(_MARKS[self._mark])
        except UnicodeDecodeError as error:
            line = content[: error.start].count(b"\n") + 1
            raise Invalid(f"{name}, line {line} is not in UTF-8. Save it as UTF-8, and send it again.") from None
        if "\0" in text:
            raise Invalid(f"{name} is not text in UTF-8, nor a Word or PowerPoint file. Save it as one of those.")
        self._lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)
        self.found.spend(len(self._lines))
        self._fenced: set[int] = set()
        if markdown:
            self._markdown(text)
        else:
            self._plain(0, len(self._lines))

    def commented(self, comments: Sequence[Comment]) -> bytes:
        """In Markdown they are HTML comments, which no renderer shows. In plain text they are lines in brackets."""
        lines, ending = list(self._lines), re.search(r"\r\n?|\n|$", self._lines[0])
        newline = (ending and ending[0]) or "\n"
        for each in comments:
            at = max(self.found.anchors) if each.passage is None else self.found.anchors[each.passage]
            said, line = f"{each.author}. {' '.join(each.text.split())}", lines[at].rstrip("\r\n")
            if self.markdown:
                said = "<!-- " + re.sub(r"-(?=-)", "- ", said).translate(str.maketrans("<>|`", "‹›/'")) + " -->"
            said = (
                f" {said}"
                if self.markdown and at not in self._fenced
                else newline + (said if self.markdown else f"[{said}]")
            )
            lines[at] = line + said + lines[at][len(line) :]
        return self._mark + "".join(lines).encode(_MARKS[self._mark])

    def _table(self, rows: Sequence[Sequence[Cell[int] | None]], marked: int = 0) -> None:
        self._counts["table"] += 1
        add_table(self.found, rows, f"table {self._counts['table']}", self.found.lead_in(), marked)

    def _markdown(self, text: str) -> None:
        # A footnote's text would be taken for a link's address, and never be shown.
        parser = (
            MarkdownIt("commonmark", {"maxNesting": MAX_NESTING})
            .enable(["table", "strikethrough"])
            .disable("reference")
        )
        tokens = parser.parse(text)
        rows: list[list[Cell[int]]] = []
        for at, token in enumerate(tokens):
            if token.level >= MAX_NESTING - 1:
                raise Invalid(f"{self.found.name} is nested over the limit of {MAX_NESTING} levels.")
            first, end = token.map or (0, 0)
            place, opener = f"line {first + 1}", tokens[at - 1]
            if token.type == "tr_open":
                if rows and len(_cells(re.sub(r"<!--.*?-->|\\\|", "", self._lines[first]))) > len(rows[0]):
                    self.found.omit(place, "overflow")
                rows.append([])
            elif token.type == "table_close":
                self._table(rows, 1)
                rows = []
            elif token.type == "inline":
                said = self._inline(token, place)
                if opener.tag in ("th", "td"):
                    rows[-1].append(Cell(said, first))
                elif opener.type == "heading_open":
                    self.found.heading(said, int(opener.tag[1]), place, end - 1)
                elif (
                    re.fullmatch(r"(\*\*|__)[^*_]+\1", token.content)
                    and is_title(said)
                    and not (is_caption(said) or token.level > 1)
                ):
                    self.found.heading(said, 7, place, end - 1)
                else:
                    self.found.paragraph(said, place, end - 1, "item" if opener.hidden else "paragraph")
            elif token.type in ("fence", "code_block"):
                self._fenced.add(end - 1)
                self._plain(
                    first + (token.type == "fence"),
                    first + (token.type == "fence") + token.content.count("\n"),
                    end - 1,
                )
            elif token.type == "html_block":
                self._html(token.content, place, end - 1)

    def _inline(self, token: Token, place: str) -> str:
        pieces, struck = [], 0
        for child in token.children or ():
            struck += (child.type == "s_open") - (child.type == "s_close")
            if child.type == "image" or child.content.startswith("<img"):
                self.found.omit(place, "picture")
            elif child.type in ("text", "code_inline") and not struck:
                pieces.append(child.content)
            elif child.type in ("text", "code_inline") and any(map(str.isdigit, child.content)):
                self.found.omit(place, "deleted")
            elif child.type.endswith("break") or re.match(r"<(br|sup)\b", child.content):
                pieces.append(" ")
        return _FOOTNOTE.sub("", "".join(pieces))

    def _html(self, markup: str, place: str, anchor: int) -> None:
        root: Any = html.fragment_fromstring(markup.replace("<?", "<!--"), create_parent="div")
        for element in root.xpath(".//script | .//style | .//comment()"):
            element.drop_tree()
        if root.xpath(".//img | .//svg"):
            self.found.omit(place, "picture")
        for element in root.iter("br", "p", "div", "li", "td", "th", "sup"):
            element.text = f" {element.text or ''}"
        for table in root.xpath(".//table[not(ancestor::table)]"):
            grid: list[dict[int, Cell[int]]] = [{} for _ in table.xpath("tr | */tr")]
            for down, row in enumerate(table.xpath("tr | */tr")):
                for cell in row.xpath("td | th"):
                    made, left = (
                        Cell(cell.text_content(), anchor),
                        min(set(range(len(grid[down]) + 1)) - set(grid[down])),
                    )
                    wide = min(max(whole(cell.get("colspan", "")), 1), MAX_COLUMNS)
                    for covered in grid[down : down + max(whole(cell.get("rowspan", "")), 1)]:
                        self.found.spend(wide + len(covered) // MAX_COLUMNS)
                        covered |= dict.fromkeys(range(left, left + wide), made)
            self.found.paragraph(" ".join(table.xpath("caption//text()")), place, anchor)
            self._table([[row.get(at) for at in range(max(row, default=-1) + 1)] for row in grid])
            table.drop_tree()
        self.found.paragraph(" ".join(root.text_content().split()), place, anchor)

    def _plain(self, first: int, end: int, anchor: int | None = None) -> None:
        lines = [(at, self._lines[at].rstrip(" \r\n")) for at in range(first, end)]
        if any(_OWN_COMMENT.fullmatch(line) for _, line in lines):
            self.found.omit("", "comments")
        lines = [(at, line) for at, line in lines if not _OWN_COMMENT.fullmatch(line)]
        for block in (list(own) for filled, own in groupby(lines, lambda pair: bool(pair[1].strip())) if filled):
            underlined = len(block) > 1 and _RULE.fullmatch(block[1][1]) and len(_cells(block[0][1])) == 1
            if underlined or (len(block) == 1 and _is_heading(block[0][1].strip())):
                (at, line), *block = block
                self.found.heading(
                    line, 1 + bool(self.found.passages), f"line {at + 1}", at if anchor is None else anchor
                )
            block = [(at, line) for at, line in block if not _RULE.fullmatch(line)]
            for spaced, group in groupby(block, lambda pair: len(_cells(pair[1])) > 1 or pair[1].startswith("\t")):
                own = list(group)
                rows = [[Cell(text, at if anchor is None else anchor) for text in _cells(line)] for at, line in own]
                if spaced and len(rows) > 1 and any(is_figure(cell.text) for row in rows for cell in row[1:]):
                    self._table(_aligned(rows, [line for _, line in own]))
                else:
                    self._prose(own, anchor)

    def _prose(self, lines: list[tuple[int, str]], anchor: int | None) -> None:
        """Lines that were only wrapped are put together again."""
        paragraphs: list[list[tuple[int, str]]] = []
        for at, line in lines:
            before = paragraphs[-1][-1][1] if paragraphs else ""
            wrapped = before and (len(before) >= 55 or line.lstrip()[:1].islower() or before.endswith(","))
            if wrapped and not _BULLET.match(line):
                paragraphs[-1].append((at, line))
            else:
                paragraphs.append([(at, line)])
        for own in paragraphs:
            text, last = " ".join(line.strip() for _, line in own), own[-1][0] if anchor is None else anchor
            bullet = _BULLET.match(text)
            self.found.paragraph(
                text[bullet.end() if bullet else 0 :], f"line {own[0][0] + 1}", last, "item" if bullet else "paragraph"
            )


def _is_heading(line: str) -> bool:
    plain = not (_RULE.fullmatch(line) or is_caption(line) or line[0] in "-*•·▪" or len(_cells(line)) > 1)
    return plain and is_title(line) and len(line) <= 70 and not re.search(r"[%€$£]|\d[.,]\d", line)


def _cells(line: str) -> list[str]:
    if "|" in line:
        return line.strip().removeprefix("|").removesuffix("|").split("|")
    return line.split("\t") if "\t" in line else re.split(r" {2,}", line.strip())


def _aligned(rows: list[list[Cell[int]]], lines: list[str]) -> list[list[Cell[int] | None]]:
    """Where spaces make the columns, a row with gaps has each cell under the column that it is nearest to."""

    def middles(row: list[Cell[int]], line: str) -> list[float]:
        found, at = [], 0
        for cell in row:
            at = line.index(cell.raw, at) + len(cell.raw)
            found.append(at - len(cell.raw) / 2)
        return found

    full = max(map(middles, rows, lines), key=len)[:MAX_COLUMNS]
    grid: list[list[Cell[int] | None]] = []
    for row, line in zip(rows, lines, strict=True):
        own = [] if len(row) >= len(full) or "|" in line or "\t" in line else middles(row, line)
        places = [min(range(len(full)), key=lambda at: abs(full[at] - middle)) for middle in own]
        placed = dict(zip(places, row, strict=False))
        grid.append([placed.get(at) for at in range(len(full))] if len(placed) == len(row) else list(row))
    return grid
