"""Whole papers whose every number has a known truth, as Word and PowerPoint files.

`{5.7|6.1}` is a true number and a wrong one for its place, `<42.6|42.9>` is last period's and the true one, and
`[7.4]` is not in the data.
"""

import re
from collections import Counter

from docx import Document
from pptx import Presentation

from iris_wot.jobs.tieout.files.formats import read_paper
from tests.support.papers import fill, saved
from tests.support.tying import PROSE, tied

_LABEL = re.compile(r"\{([^|]*)\|([^}]*)\}|<([^|]*)\|[^>]*>|\[([^]]*)\]")


def _blocks(text):
    for block in text.strip().split("\n\n"):
        yield [line.strip("| ").split(" | ") for line in block.splitlines()] if block.startswith("|") else block


def _docx(text):
    document = Document()
    for block in _blocks(text):
        if isinstance(block, list):
            fill(document.add_table(len(block), len(block[0])), block)
        elif block.startswith("#"):
            signs, title = block.split(" ", 1)
            document.add_heading(title, len(signs) - 1)
        else:
            document.add_paragraph(block, "Caption" if block.startswith("Table") else None)
    return saved(document)


def _pptx(text):
    deck = Presentation()
    for block in _blocks(text):
        if isinstance(block, list):
            fill(deck.slides[-1].shapes.add_table(len(block), len(block[0]), 0, 2000000, 9000000, 3000000).table, block)
        elif block.startswith("#"):
            signs, title = block.split(" ", 1)
            deck.slides.add_slide(deck.slide_layouts[len(signs) - 1]).shapes.title.text = title
        else:
            deck.slides[-1].placeholders[1].text = re.sub("(?m)^- ", "", block)
    return saved(deck)


def edition(name, catalog, period, wrong=None):
    """Each number's truth and what it was given, with the true number at `wrong` changed for its twin."""
    labels = []

    def written(match):
        truth = "stale" if match[3] else "foreign" if match[4] else "wrong" if len(labels) == wrong else "true"
        labels.append((truth, match[2] if truth == "wrong" else match[1] or match[3] or match[4]))
        return labels[-1][1]

    stem, kind = name.split(".")
    text = _LABEL.sub(written, (PROSE / f"{stem}.md").read_text(encoding="utf-8"))
    numbers = list(tied(read_paper({"docx": _docx, "pptx": _pptx}[kind](text), name).passages, catalog, period).numbers)
    assert len(numbers) == len(labels), [each.text for each in numbers]
    assert all(own.strip("+-") in each.text for (_, own), each in zip(labels, numbers, strict=True))
    return [(truth, each) for (truth, _), each in zip(labels, numbers, strict=True)]


def counted(found):
    return Counter((truth, each.status.replace("proved", "tied")) for truth, each in found)
