"""The bank's own templates: reading one, and refusing one that cannot be used."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from lxml import etree

from iris_wot.documents import ARCHIVE_FAULTS
from iris_wot.errors import Unavailable
from iris_wot.reports.document.blocks import Document
from iris_wot.reports.document.charts.style import INK, NAVY, SERIES
from iris_wot.reports.document.office.flow import Stamp
from iris_wot.reports.document.office.markup import SPACES, found, node
from iris_wot.reports.document.runs import WASH
from iris_wot.reports.document.xml_text import legal

Form = Literal["docx", "pptx"]

MAX_BYTES = 100_000_000
_TYPES = "[Content_Types].xml"
_KINDS = {
    "docx": ("Word", "word", ".docx or .dotx", b"wordprocessingml.template.main", b"wordprocessingml.document.main"),
    "pptx": (
        *("PowerPoint", "powerpoint", ".pptx or .potx"),
        *(b"presentationml.template.main", b"presentationml.presentation.main"),
    ),
}


class Unusable(Exception):
    """Why, as the end of a sentence."""


@contextmanager
def opened(path: Path, form: Form) -> Iterator[io.BytesIO]:
    """The template as a plain document. Whatever goes wrong in reading it is told as the template's fault."""
    program, setting, endings, *_ = _KINDS[form]
    try:
        yield _as_document(path, form)
    except Unusable as error:
        why = str(error)
    except (FileNotFoundError, IsADirectoryError):
        why = "there is no such file"
    except PermissionError:
        why = "IRIS may not read it"
    except (*ARCHIVE_FAULTS, KeyError, AttributeError, etree.XMLSyntaxError):
        why = f"it is damaged, protected by a password, or not a {endings} file"
    else:
        return
    raise Unavailable(
        f"The {program} template {path.name} cannot be used: {why}. "
        f"IRIS's operator must mend it, or change `templates.{setting}` in iris.yaml."
    )


def _as_document(path: Path, form: Form) -> io.BytesIO:
    """A template differs from a document only in the type of its main part."""
    program, _, endings, template, document = _KINDS[form]
    copy = io.BytesIO()
    with zipfile.ZipFile(path) as given, zipfile.ZipFile(copy, "w") as made:
        if sum(each.file_size for each in given.infolist()) > MAX_BYTES:
            raise Unusable(f"it unpacks to more than {MAX_BYTES // 10**6} MB")
        types = given.read(_TYPES).replace(template, document)
        if b"macroEnabled" in types and document not in types:
            raise Unusable(f"it has macros, so save it as {endings}")
        if document not in types:
            raise Unusable(f"it is not a {program} file")
        if b"purl.oclc.org" in given.read("_rels/.rels"):
            raise Unusable(f"it is in Strict Open XML, so save it as an ordinary {endings}")
        for name in dict.fromkeys(given.namelist()):
            made.writestr(name, types if name == _TYPES else given.read(name))
    return copy


def house_theme(owner: Any) -> None:
    """Gives the theme of the part `owner` the house's colours and fonts."""
    part = owner.part_related_by(f"{SPACES['r']}/theme")
    theme = etree.fromstring(part.blob)
    colours = {"dk1": INK, "dk2": NAVY, "lt2": WASH} | {f"accent{at}": own for at, own in enumerate(SERIES, 1)}
    for name, colour in colours.items():
        found(theme, f"//a:clrScheme/a:{name}")[0][:] = [node("a:srgbClr", val=colour[1:])]
    for name, font in (("major", "Georgia"), ("minor", "Arial")):
        found(theme, f"//a:{name}Font/a:latin")[0].set("typeface", font)
    part._blob = etree.tostring(theme, xml_declaration=True, encoding="UTF-8", standalone=True)


def describe(file: Any, document: Document, stamp: Stamp) -> None:
    """Replaces what the template said of itself. The identifier tells a tie-out which run this is a copy of."""
    own = file.core_properties
    own.title, own.identifier = legal(" ".join(document.title.split()))[:255], f"iris:run:{stamp.run}"
    own.author = own.last_modified_by = "IRIS"
    own.comments, own.revision, own.language = "", 1, document.formats.language
    own.content_status = "Draft" if stamp.draft else ""
    own.created = own.modified = datetime.fromtimestamp(stamp.made, UTC)
    relations = getattr(file.part.package, "_rels", None) or file.part.package.rels
    for key in [key for key, each in relations.items() if each.reltype.endswith("/thumbnail")]:
        relations.pop(key)
