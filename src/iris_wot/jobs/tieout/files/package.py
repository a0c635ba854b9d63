"""The zip that a Word or PowerPoint file is. A copy has each part's own bytes, unless that part was changed."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from lxml import etree

from iris_wot.documents import ARCHIVE_FAULTS
from iris_wot.errors import Invalid

MAX_PARTS, MAX_UNPACKED_BYTES = 5_000, 200 * 2**20
#: Of all the XML that is read. A tag takes far more memory than its bytes.
MAX_XML_BYTES, MAX_TAGS = 40 * 2**20, 1_500_000

#: lxml's, which has no public type.
Element = Any

_TYPES = "[Content_Types].xml"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"


def tag(element: Element) -> str:
    """Without its namespace, which differs between the strict and the transitional format."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def find(element: Element, path: str) -> Element:
    return next(iter(every(element, path)), None)


def every(element: Element, path: str) -> list[Element]:
    return [] if element is None else list(element.iterfind(re.sub(r"([A-Za-z]\w*)", r"{*}\1", path)))


def attribute(element: Element, name: str = "val") -> str:
    pairs = () if element is None else element.attrib.items()
    return next((str(value) for key, value in pairs if key.rpartition("}")[2] == name), "")


def whole(text: str, default: int = 0) -> int:
    return int(text) if re.fullmatch(r"-?[0-9]{1,12}", text) else default


def reference(element: Element, name: str = "id") -> str:
    pairs = () if element is None else element.attrib.items()
    return next((str(value) for key, value in pairs if key.endswith(f"relationships}}{name}")), "")


def children(element: Element) -> Iterator[Element]:
    """Of content that is stored twice, for newer and for older programs, only the first."""
    for child in element:
        if tag(child) != "AlternateContent":
            yield child
        elif len(child):
            yield from children(child[0])


class Package:
    def __init__(self, content: bytes, name: str) -> None:
        self.name = name
        self._trees: dict[str, Element] = {}
        self._links: dict[str, dict[str, tuple[str, str]]] = {}
        self._changed: dict[str, None] = {}
        self._bytes = self._tags = 0
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(content))
            listed = self._zip.infolist()
            if any(each.flag_bits & 1 for each in listed):
                raise Invalid(f"{name} is encrypted. Save a copy with no password, and send that.")
            if len(listed) > MAX_PARTS or sum(each.file_size for each in listed) > MAX_UNPACKED_BYTES:
                raise self._too_large()
            self._parts = {each.filename.lower(): each for each in listed}
            # Office writes no other method, and the others unpack with no bound on memory.
            odd = any(each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in listed)
            if odd or len(self._parts) < len(listed) or self._zip.testzip():
                raise self.damaged("a part of it cannot be unpacked")
        except ARCHIVE_FAULTS:
            raise self.damaged("it is cut short, or is no whole zip") from None

    def has(self, part: str) -> bool:
        return part.lower() in self._parts or part.lower() in self._trees

    def xml(self, part: str) -> Element:
        if (key := part.lower()) not in self._trees:
            if key not in self._parts:
                raise self.damaged(f"{part[:80] or 'a part'} is missing")
            self._bytes += self._parts[key].file_size
            if self._bytes > MAX_XML_BYTES:
                raise self._too_large()
            content = self._read(key)
            self._tags += content.count(b"<")
            if self._tags > MAX_TAGS:
                raise self._too_large()
            try:
                root = etree.fromstring(content, etree.XMLParser(resolve_entities=False, no_network=True))
            except etree.XMLSyntaxError:
                raise self.damaged(f"{part[:80]} is not well formed") from None
            if root.getroottree().docinfo.internalDTD is not None:
                raise self.damaged(f"{part[:80]} declares entities, as no Office file does")
            self._trees[key] = root
        return self._trees[key]

    def target(self, part: str, link: str) -> str:
        """The part that another refers to. Nothing if that lies outside the file."""
        return self._linked(part).get(link, ("", ""))[1]

    def related(self, part: str, *kinds: str) -> list[str]:
        """`part` is empty for the package itself."""
        return [target for kind, target in self._linked(part).values() if kind in kinds]

    def exported_from(self) -> str:
        cores = [self.xml(part) for part in self.related("", "core-properties") if self.has(part)]
        found = re.fullmatch(r"iris:run:([0-9a-f]{32})", (cores[0].findtext("{*}identifier") or "") if cores else "")
        return found[1] if found else ""

    def check_types(self) -> None:
        """Reading does not need them, and a copy does."""
        if tag(self.xml(_TYPES)) != "Types":
            raise self.damaged("it does not list its parts")

    def change(self, part: str) -> Element:
        self._changed[part] = None
        return self.xml(part)

    def attach(self, part: str, kind: str, name: str, content_type: str, root: Element) -> Element:
        """The part of that kind which `part` has, to change. If it has none, `root`, under `name` with a number."""
        if existing := self.related(part, kind):
            return self.change(existing[0])
        name = next(each for n in range(1, MAX_PARTS * 2) if not self.has(each := name.format(n)))
        self._add(name, root)
        types = self.change(_TYPES)
        etree.SubElement(
            types, f"{{{etree.QName(types).namespace}}}Override", PartName=f"/{name}", ContentType=content_type
        )
        if not self.has(links := _links_of(part)):
            self._add(links, etree.Element(f"{{{_RELATIONSHIPS}}}Relationships", nsmap={None: _RELATIONSHIPS}))  # type: ignore[dict-item]
        listed = self.change(links)
        taken = {each.get("Id") for each in listed}
        family = next(
            each.get("Type") for each in self.xml("_rels/.rels") if each.get("Type", "").endswith("/officeDocument")
        )
        etree.SubElement(
            listed,
            f"{{{_RELATIONSHIPS}}}Relationship",
            Id=next(f"rId{n}" for n in range(1, len(taken) + 2) if f"rId{n}" not in taken),
            Type=f"{family.rpartition('/')[0]}/{kind}",
            Target=posixpath.relpath(f"/{name}", f"/{posixpath.dirname(part)}"),
        )
        del self._links[part]
        return root

    def copy(self) -> bytes:
        written, changed = io.BytesIO(), {name.lower(): name for name in self._changed}
        names = changed | {key: each.filename for key, each in self._parts.items()}
        with zipfile.ZipFile(written, "w") as archive:
            for key in dict.fromkeys([*self._parts, *changed]):
                tree = self._trees[key].getroottree() if key in changed else None
                content = self._read(key) if tree is None else etree.tostring(tree, encoding="UTF-8", standalone=True)
                archive.writestr(zipfile.ZipInfo(names[key]), content, zipfile.ZIP_DEFLATED)
        return written.getvalue()

    def damaged(self, why: str) -> Invalid:
        return Invalid(f"{self.name} is damaged: {why}. Open it in Word or PowerPoint, and save it again.")

    def _read(self, key: str) -> bytes:
        with self._zip.open(self._parts[key]) as part:
            return part.read(self._parts[key].file_size)  # a bare read() would unpack past the size that it declares

    def _add(self, part: str, root: Element) -> None:
        self._trees[part.lower()], self._changed[part] = root, None

    def _linked(self, part: str) -> dict[str, tuple[str, str]]:
        if part not in self._links:
            listed = every(self.xml(_links_of(part)), "Relationship") if self.has(_links_of(part)) else []
            self._links[part] = {
                each.get("Id", ""): (
                    each.get("Type", "").rpartition("/")[2],
                    posixpath.normpath(posixpath.join("/", posixpath.dirname(part), unquote(each.get("Target", ""))))[
                        1:
                    ],
                )
                for each in listed
                if each.get("TargetMode") != "External"
            }
        return self._links[part]

    def _too_large(self) -> Invalid:
        limits = f"{MAX_UNPACKED_BYTES // 2**20} MB, {MAX_XML_BYTES // 2**20} MB of text or {MAX_PARTS:,} parts"
        return Invalid(f"{self.name} unpacks to over the limit of {limits}. Split it, and tie out each part.")


def _links_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")
