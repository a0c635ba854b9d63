"""The paper's own file, with a comment on each number."""

import re
from pathlib import PurePath
from unicodedata import normalize

from iris_wot.jobs.tieout.fields import Errand, TieOutSummary, reference
from iris_wot.jobs.tieout.files.collecting import cleaned
from iris_wot.jobs.tieout.files.formats import with_comments
from iris_wot.jobs.tieout.files.paper import Comment
from iris_wot.jobs.tieout.words import omissions, phrases, place_name, verdict
from iris_wot.reports.words import words


def commented(content: bytes, errand: Errand, summary: TieOutSummary, run: str, draft: str | None) -> bytes:
    """Each status is an author, so that Word colours them apart and can show one alone."""
    language, origin, say = errand.language, summary.origin, phrases(errand.language)
    badges = [f"{words(language)[name]}." for name in ("restricted", "synthetic") if getattr(origin, name)]
    about = [
        *[f"{draft}."] * bool(draft),
        *badges,
        " ".join([errand.reading, *errand.assumptions]),
        say["counts"].format(**summary.counts),
        *omissions(summary.paper.unread, language),
        say["run"].format(run=run),
    ]
    comments = [Comment(None, 0, 0, "IRIS", cleaned("\n".join(about)), alone=True)]
    for at, number in enumerate(summary.numbers):
        told = f"{number.text} ({reference(at)}, {place_name(number.place, language)}). {verdict(number, language)}"
        where = number.passage, number.start, number.end
        author = f"IRIS: {say[number.status].lower()}"
        comments.append(Comment(*where, author, " ".join(cleaned(told).split()), alone=number.status == "differs"))
    return with_comments(content, errand.file, summary.paper, comments)


def copy_name(errand: Errand, summary: TieOutSummary, draft: bool) -> str:
    """It keeps an ending such as `.docm`, without which Office would not open it."""
    path = PurePath(errand.file)
    known = path.suffix.lower().startswith((".do", ".pp", ".po", ".m", ".t")) and path.suffix.lower() not in (
        ".doc",
        ".ppt",
    )
    name = f"{path.stem}-tieout{'-draft' * draft}{path.suffix if known else '.' + summary.paper.format}"
    # It goes in a header, and then names a file.
    return re.sub(r"[^\w.-]+", "-", normalize("NFKD", name).encode("ascii", "ignore").decode()).lstrip(".-")
