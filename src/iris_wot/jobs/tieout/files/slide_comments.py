"""PowerPoint's own comments, in the classic form that every version and LibreOffice show. Each stands by its shape."""

from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import NAMESPACE_OID, uuid4, uuid5

from lxml import etree

from iris_wot.jobs.tieout.files.package import Element, whole
from iris_wot.jobs.tieout.files.paper import Comment, merged
from iris_wot.jobs.tieout.files.slides import SlideReader, Spot

_TYPE = "application/vnd.openxmlformats-officedocument.presentationml.{}+xml"
#: A comment's position is in 576ths of an inch, and so is the room that its mark takes.
_EMU, _STEP = 1587.5, 150


def comment_on(read: SlideReader, comments: Sequence[Comment]) -> bytes:
    package, space = read.package, etree.QName(read.package.xml(read.main)).namespace
    folder = read.main.rpartition("/")[0]

    def made(name: str, /, **attributes: object) -> Element:
        return etree.Element(f"{{{space}}}{name}", {key: str(value) for key, value in attributes.items()}, {"p": space})

    def attached(part: str, kind: str, name: str, root: str) -> Element:
        return package.attach(part, kind, f"{folder}/{name}".lstrip("/"), _TYPE.format(kind), made(root))

    name = f"commentAuthors{'{}' * package.has(f'{folder}/commentAuthors.xml')}.xml"
    authors = attached(read.main, "commentAuthors", name, "cmAuthorLst")

    def signed(name: str) -> dict[str, str]:
        author = next((each for each in authors if each.get("name") == name), None)
        if author is None:
            own = max((whole(each.get("id", "")) for each in authors), default=-1) + 1
            authors.append(author := made("cmAuthor", id=own, name=name, initials="IRIS", lastIdx=0, clrIdx=own))
        author.set("lastIdx", str(whole(author.get("lastIdx", "")) + 1))
        return {"authorId": author.get("id"), "idx": author.get("lastIdx")}

    by_shape: dict[Spot, list[Comment]] = {}
    for each in comments:
        spot = Spot(read.slides[0]) if each.passage is None else read.found.anchors[each.passage]
        by_shape.setdefault(spot, []).append(each)
    for spot, own in by_shape.items():
        listed = attached(spot.slide, "comments", "comments/comment{}.xml", "cmLst")
        for at, (author, lines) in enumerate(merged(own)):
            if etree.QName(listed).namespace != space:
                _add_threaded(read, listed, author, lines)
                continue
            (text := made("text")).text = "\n".join(lines)
            x, y = (
                int(spot.left / _EMU) + _STEP * (at % 16),
                max(int(spot.top / _EMU) - _STEP // 2, 0) + _STEP * (at // 16),
            )
            listed.append(comment := made("cm", **signed(author)))
            comment.extend((made("pos", x=x, y=y), text))
    return package.copy()


def _add_threaded(read: SlideReader, listed: Element, author: str, lines: Sequence[str]) -> None:
    """A slide has one list of comments. Where that is of the newer form, a new one is anchored to no shape."""
    space, drawing = etree.QName(listed).namespace, "http://schemas.openxmlformats.org/drawingml/2006/main"
    parts = read.package.related(read.main, "authors")
    if not parts:
        raise read.package.damaged("its comments have no authors")
    authors, own = read.package.change(parts[0]), _guid(author)
    if all(each.get("id") != own for each in authors):
        etree.SubElement(
            authors, f"{{{space}}}author", id=own, name=author, initials="IRIS", userId="IRIS", providerId="None"
        )
    created = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.000")
    comment = etree.Element(f"{{{space}}}cm", id=f"{{{str(uuid4()).upper()}}}", authorId=own, created=created)
    listed.append(comment)
    etree.SubElement(comment, f"{{{space}}}unknownAnchor")
    body = etree.SubElement(comment, f"{{{space}}}txBody")
    etree.SubElement(body, f"{{{drawing}}}bodyPr")
    for line in lines:
        run = etree.SubElement(etree.SubElement(body, f"{{{drawing}}}p"), f"{{{drawing}}}r")
        etree.SubElement(run, f"{{{drawing}}}t").text = line


def _guid(name: str) -> str:
    return f"{{{str(uuid5(NAMESPACE_OID, name)).upper()}}}"
