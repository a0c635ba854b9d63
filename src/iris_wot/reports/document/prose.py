"""The author's sentences as blocks: citations become links, and commentary is set apart under its writer's name."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal

from iris_wot.reports.citations import finder
from iris_wot.reports.content import ReportContent, Sentence, Writer
from iris_wot.reports.document.blocks import Heading, Passage, Prose
from iris_wot.reports.document.values import Citation, Inline, Line, Span, joined
from iris_wot.reports.words import words
from iris_wot.warehouse.catalog import Language


class AuthoredText:
    def __init__(self, content: ReportContent, language: Language, names: Iterable[str]) -> None:
        """`names` are those that the text may hold, since one of them can look like a citation."""
        self._content, self._say, self._citations = content, words(language), finder(names)
        self._labels = {figure.id: figure.label for figure in content.figures}

    def heading(self, place: str, text: str, level: int = 2, kicker: Line = ()) -> Heading:
        sentences = self._content.passage(place, text)
        writers = dict.fromkeys(each.by for each in sentences if each.commentary and each.by)
        byline = " ".join(self._byline("heading_by", writer) for writer in writers)
        return Heading(self._line(sentences), level, place=place, byline=byline, kicker=kicker)

    def prose(self, place: str, text: str, style: Literal["plain", "lead", "bullets"] = "plain") -> Prose:
        passages = []
        sentences = self._content.passage(place, text)
        for writer, run in groupby(sentences, _set_apart):
            paragraphs: list[list[Sentence]] = []
            for sentence in run:
                if sentence.opens or not paragraphs:
                    paragraphs.append([])
                paragraphs[-1].append(sentence)
            byline = self._byline("commentary_by", writer) if writer else ""
            passages.append(Passage(tuple(map(self._line, paragraphs)), byline))
        return Prose(place, tuple(passages), style)

    def section(self, index: int, kicker: Line = ()) -> tuple[Heading, Prose]:
        section, place = self._content.sections[index], f"sections.{index}"
        heading = self.heading(f"{place}.title", section.title, kicker=kicker)
        return heading, self.prose(f"{place}.content", section.content)

    def _byline(self, key: str, writer: Writer) -> str:
        who = self._say["the_model"].format(model=writer.name) if writer.kind == "model" else writer.name
        carried = f" {self._say['carried'].format(period=writer.carried_from)}" * bool(writer.carried_from)
        return self._say[key].format(who=who) + carried

    def _line(self, sentences: Iterable[Sentence]) -> Line:
        return joined(tuple(filter(None, self._sentence(sentence))) for sentence in sentences)

    def _sentence(self, sentence: Sentence) -> Iterator[Inline]:
        text, sought, done = sentence.text, 0, 0
        for number in sentence.numbers:
            # Numbers are listed in their order, and 5 is not the end of 2025 or of [F5].
            alone = re.compile(rf"(?<![0-9])(?<![0-9][.,])(?<!\[F){re.escape(number.text)}(?![.,]?[0-9])")
            match = alone.search(text, sought)
            sought = match.end() if match else sought
            if number.status not in ("outside", "unchecked"):
                continue
            if match:
                yield from self._cited(text[done : match.start()])
                yield from (Span(match[0], "outside"), Span(f" ({self._say[number.status]})", "aside"))
                done = match.end()
            else:
                yield Span(f"({number.text}, {self._say[number.status]}) ", "aside")
        yield from self._cited(text[done:])

    def _cited(self, text: str) -> Iterator[Inline]:
        done = 0
        for match in self._citations.finditer(text):
            if match[1] in self._labels:
                word = max(done, text.rfind(" ", done, max(done, match.start() - 1)) + 1)
                yield from (text[done:word], Citation(text[word : match.start()], match[1], self._labels[match[1]]))
                done = match.end()
        yield text[done:]


def _set_apart(sentence: Sentence) -> Writer | None:
    """What an analyst wrote into a pack stays together under their name, whether or not a sentence is proved."""
    return sentence.by if sentence.commentary or (sentence.by and sentence.by.in_pack) else None
