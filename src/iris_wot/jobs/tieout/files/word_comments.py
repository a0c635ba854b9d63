"""Word's own comments, each on the characters of its number. A run is split where it must be, as Word splits it."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import count

from lxml import etree

from iris_wot.jobs.tieout.files.collecting import INVISIBLE, cleaned
from iris_wot.jobs.tieout.files.package import Element, attribute, tag, whole
from iris_wot.jobs.tieout.files.paper import Comment, merged
from iris_wot.jobs.tieout.files.word import Spot, WordReader

_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def comment_on(read: WordReader, comments: Sequence[Comment]) -> bytes:
    package, space = read.package, etree.QName(read.body).namespace
    folder = read.main.rpartition("/")[0]
    empty = etree.Element(f"{{{space}}}comments", nsmap={"w": space})
    name = f"{folder}/comments{'{}' * package.has(f'{folder}/comments.xml')}.xml".lstrip("/")
    listed = package.attach(read.main, "comments", name, _TYPE, empty)
    package.change(read.main)
    ids = count(max((whole(attribute(each, "id")) for each in listed), default=-1) + 1)

    def made(name: str, *inner: Element, **attributes: str) -> Element:
        element = etree.Element(
            f"{{{space}}}{name}", {f"{{{space}}}{k}": v for k, v in attributes.items()}, {"w": space}
        )
        element.extend(inner)
        return element

    def written(line: str) -> Element:
        (text := made("t")).text = line
        return made("p", made("r", text))

    def marks(author: str, lines: Sequence[str]) -> tuple[Element, Element, Element]:
        own = str(next(ids))
        listed.append(made("comment", *map(written, lines), id=own, author=author, initials="IRIS"))
        return (
            made("commentRangeStart", id=own),
            made("commentRangeEnd", id=own),
            made("r", made("commentReference", id=own)),
        )

    beside: dict[Element, list[Comment]] = {}
    exact = []
    for each in comments:
        spot = Spot(read.first) if each.passage is None else read.found.anchors[each.passage]
        if spot.pieces:
            exact.append((each, spot, marks(each.author, each.text.split("\n"))))
        else:
            beside.setdefault(spot.paragraph, []).append(each)
    # From the end, since a split leaves the text before it where it was.
    for each, spot, (start, end, mark) in sorted(exact, key=lambda entry: -entry[0].start):
        places = _characters(spot)
        piece, at = places[each.end - 1]
        _split(piece, at + 1).addnext(end)
        end.addnext(mark)
        piece, at = places[each.start]
        _before(piece, at, start)
    for paragraph, own in beside.items():
        for start, end, mark in (marks(*pair) for pair in merged(own)):
            paragraph.insert(int(len(paragraph) > 0 and tag(paragraph[0]) == "pPr"), start)
            paragraph.extend((end, mark))
    return package.copy()


def _characters(spot: Spot) -> list[tuple[Element, int]]:
    """For each character of the passage, its piece and its place in that."""
    kept = [(piece, at, c) for piece, text in spot.pieces for at, c in enumerate(text) if c not in INVISIBLE]
    first = next(at for at, (_, _, character) in enumerate(kept) if cleaned(character))
    return [(piece, at) for piece, at, _ in kept[first:]]


def _run_of(piece: Element) -> tuple[Element, Element]:
    """Its run, and the child of that run which it is or lies in."""
    while tag(piece.getparent()) != "r":
        piece = piece.getparent()
    return piece.getparent(), piece


def _split(piece: Element, at: int) -> Element:
    """The run of `piece`, made to end after `at` of its characters. The rest follows in a run like it."""
    run, child = _run_of(piece)
    rest = list(child.itersiblings())
    if tag(piece) == "t" and at < len(piece.text):
        tail = deepcopy(piece)
        piece.text, tail.text = piece.text[:at], piece.text[at:]
        for half in (piece, tail):
            half.set(_SPACE, "preserve")
        rest.insert(0, tail)
    if rest:
        twin = run.makeelement(run.tag, run.attrib)
        twin.extend([*(deepcopy(each) for each in run if tag(each) == "rPr"), *rest])
        run.addnext(twin)
    return run


def _before(piece: Element, at: int, mark: Element) -> None:
    run, child = _run_of(piece)
    earlier = child.getprevious()
    if at:
        _split(piece, at).addnext(mark)
    elif earlier is None or tag(earlier) == "rPr":
        run.addprevious(mark)
    else:
        _split(earlier, len(earlier.text or "")).addnext(mark)
