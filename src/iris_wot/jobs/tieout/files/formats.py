"""Which reader a file takes, told by its bytes. What none can read is refused with what to do about it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from iris_wot.documents import check_paper_size
from iris_wot.errors import Invalid
from iris_wot.jobs.tieout.files import slide_comments, word_comments
from iris_wot.jobs.tieout.files.package import Package, tag
from iris_wot.jobs.tieout.files.paper import Comment, Paper
from iris_wot.jobs.tieout.files.slides import SlideReader
from iris_wot.jobs.tieout.files.text import TextReader
from iris_wot.jobs.tieout.files.word import WordReader

_COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_OFFICE = (".docx", ".docm", ".dotx", ".pptx", ".pptm", ".ppsx", ".potx")
_MARKDOWN, _PLAIN = (".md", ".markdown"), (".txt", ".text", "")
_KINDS = "Send a Word (.docx), PowerPoint (.pptx), Markdown (.md) or text (.txt) file."


def read_paper(content: bytes, name: str) -> Paper:
    """Raises `Invalid`."""
    read = _reader(content, name)
    if isinstance(read, TextReader):
        return read.found.paper("md" if read.markdown else "txt")
    return read.found.paper("docx" if isinstance(read, WordReader) else "pptx", read.package.exported_from())


def with_comments(content: bytes, name: str, paper: Paper, comments: Sequence[Comment]) -> bytes:
    """`paper` is the file as it was read then. Where a later version reads it otherwise, no comment goes astray."""
    read = _reader(content, name)
    if (now := [each.text for each in read.found.passages]) != [each.text for each in paper.passages]:
        places = {(each.place, text): at for at, (each, text) in enumerate(zip(read.found.passages, now, strict=True))}
        moved = {at: places.get((each.place, each.text)) for at, each in enumerate(paper.passages)}
        comments = [each if each.passage is None else replace(each, passage=moved[each.passage]) for each in comments]
    if isinstance(read, TextReader):
        return read.commented(comments)
    if isinstance(read, WordReader):
        return word_comments.comment_on(read, comments)
    return slide_comments.comment_on(read, comments)


def _reader(content: bytes, name: str) -> WordReader | SlideReader | TextReader:
    check_paper_size(len(content), name)
    ending = PurePath(name).suffix.lower()
    if content.startswith(_COMPOUND):
        if "EncryptedPackage".encode("utf-16-le") in content or ending in _OFFICE:
            raise Invalid(
                f"{name} is encrypted, or in the old Office format under a new name. "
                "Save a copy as .docx or .pptx with no password or protecting label, and send that."
            )
        raise Invalid(f"{name} is in the old Office format. Save it as .docx or .pptx, and send that.")
    if content.startswith(b"PK\x03\x04"):
        package = Package(content, name)
        for main in package.related("", "officeDocument")[:1]:
            if (root := tag(package.xml(main))) in ("document", "presentation"):
                package.check_types()
                return WordReader(package, main) if root == "document" else SlideReader(package, main)
        raise Invalid(f"{name} is no Word or PowerPoint file. {_KINDS}")
    if ending in _OFFICE:
        raise Invalid(f"{name} is damaged, or is not what its name says. {_KINDS}")
    if ending not in (*_MARKDOWN, *_PLAIN) or content.startswith((b"%PDF-", b"{\\rtf")):
        raise Invalid(f"IRIS cannot tie out {name}. {_KINDS}")
    return TextReader(content, name, ending in _MARKDOWN)
