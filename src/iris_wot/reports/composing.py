"""A submission becomes `report_content`: the same steps for every job, and for the rules, a model and a reviewer."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from iris_wot.errors import Invalid
from iris_wot.language.sentences import split
from iris_wot.reports.commentary import FreeText, with_marks
from iris_wot.reports.content import ReportContent, Section, Sentence, Writer, joined, paragraphs
from iris_wot.reports.draft import Draft, Point, Submission, is_heading
from iris_wot.reports.material import Material
from iris_wot.reports.stating import state

#: Two sentences open alike if this many words are the same.
OPENING = 3
#: The most full stops within one sentence that is known already.
MAX_PIECES = 8

Content = TypeVar("Content", bound=ReportContent)


class Faulty(Invalid):
    """All that keeps a submission from being worded."""

    def __init__(self, faults: Sequence[str]) -> None:
        super().__init__("\n- ".join(["The report's form is wrong:", *faults]))


@dataclass(frozen=True)
class Text:
    """A document's sentences by place, and its sections' charts."""

    places: Mapping[str, tuple[Sentence, ...]]
    charts: tuple[Section, ...]
    fields: Mapping[str, str]


class Composer:
    """Free text that repeats a known sentence is that sentence, with its claims or its writer, and is not read."""

    def __init__(self, material: Material, draft: Draft) -> None:
        self.material, self.draft = material, draft
        self._learnt: dict[tuple[bool, str], Sentence] = {}
        self._lessons: list[tuple[bool, Sentence]] = []
        self._free: tuple[int, FreeText] | None = None
        self._openings: set[str] = set()
        self.by_rules = self.compose(draft.submission, None)
        self.learn(self.by_rules.places)

    def compose(self, submission: Submission, by: Writer | None) -> Text:
        """With no writer, its free text is code's own. Raises `Faulty`."""
        passages = submission.places() | {"title": submission.title or self.draft.submission.title}
        for name, items in self.draft.lists.items():
            passages |= {f"{name}.{index}": points for index, points in enumerate(items)}
        places, faults, self._openings = {}, list[str](), set()
        for place, points in passages.items():
            own = place.partition(".")[0] in self.draft.lists
            places[place] = self._passage(points, place, None if own else by, faults)
        if faults:
            raise Faulty(faults)
        return Text(places, tuple(section.chart() for section in submission.sections), self.draft.fields)

    def learn(self, places: Mapping[str, Sequence[Sentence]]) -> None:
        """A code-worded sentence is known in each of its wordings."""
        self._lessons += [(is_heading(place), each) for place, sentences in places.items() for each in sentences]

    def _known(self) -> dict[tuple[bool, str], Sentence]:
        """Worked out late, since the rules write no free text."""
        lessons, self._lessons = self._lessons, []
        for heading, sentence in lessons:
            for text in self.material.wording.all_ways(sentence.claims, heading) if sentence.claims else ():
                self._learnt[heading, _spaced(text)] = Sentence(text=text, claims=sentence.claims)
            if not sentence.claims:
                self._learnt[heading, _spaced(with_marks(sentence))] = sentence
                self._learnt[heading, _spaced(sentence.text)] = sentence
        return self._learnt

    def free(self, text: str, place: str, by: Writer) -> Iterator[Sentence]:
        learnt = self._known()
        for number, paragraph in enumerate(paragraphs(text)):
            pieces, at = split(paragraph, self._dotted), 0
            while at < len(pieces):
                ends = range(min(len(pieces), at + MAX_PIECES), at, -1)
                runs = ((end, learnt.get((is_heading(place), _spaced(" ".join(pieces[at:end]))))) for end in ends)
                end, known = next((run for run in runs if run[1]), (at + 1, None))
                sentence = known or self.reader.sentence(pieces[at], by, is_heading(place))
                yield sentence.model_copy(update={"opens": number > 0 and at == 0})
                at = end

    def own(self, text: str, by: Writer) -> Iterator[Sentence]:
        """Paragraphs that are all their writer's, even where they repeat a known sentence."""
        for paragraph in paragraphs(text):
            for at, piece in enumerate(split(" ".join(paragraph.split()), self._dotted)):
                yield self.reader.sentence(piece, by).model_copy(update={"opens": at == 0})

    @property
    def reader(self) -> FreeText:
        figures = self.material.figures.by_id
        if self._free is None or self._free[0] != len(figures):
            self._free = len(figures), FreeText(self.material, dict(figures))
        return self._free[1]

    def content(self, text: Text, schema: type[Content]) -> Content:
        """With the figures that it cites. A citation of no figure stays in the text, for compliance to find."""
        words = {place: joined(sentences) for place, sentences in text.places.items()}
        sections = [
            chart.model_copy(update={name: words[f"sections.{index}.{name}"] for name in ("title", "content")})
            for index, chart in enumerate(text.charts)
        ]
        lists = {name: [words[at] for at in words if at.startswith(f"{name}.")] for name in self.draft.lists}
        cited = {id for sentences in text.places.values() for id in self._cited(sentences)}
        return schema.model_validate(
            {
                **text.fields,
                **lists,
                **{name: words[name] for name in ("title", "executive_summary", "methodology_note")},
                "format": 2,
                "sections": sections,
                "figures": [dict(figure) for id, figure in self.material.figures.by_id.items() if id in cited],
                "sentences": {place: sentences for place, sentences in text.places.items() if sentences},
            }
        )

    def _cited(self, sentences: Iterable[Sentence]) -> Iterator[str | None]:
        for sentence in sentences:
            yield from (claim.figure for claim in sentence.claims)
            yield from (number.figure for number in sentence.numbers)
            yield from self.material.citations.findall(sentence.text) if sentence.by else ()

    @cached_property
    def _dotted(self) -> list[str]:
        return [name for name in self.material.names if any(mark in name for mark in ".!?")]

    def _passage(
        self, points: Sequence[Point], place: str, by: Writer | None, faults: list[str]
    ) -> tuple[Sentence, ...]:
        heading, sentences, paragraph = is_heading(place), list[Sentence](), 0

        def pick(ways: list[str]) -> int:
            """The plainest that opens neither like another passage, nor like a sentence of its paragraph."""
            taken = {opening(each.text) for each in sentences[paragraph:]} if sentences else self._openings
            return 0 if heading else next((at for at, way in enumerate(ways) if opening(way) not in taken), 0)

        for index, point in enumerate(points):
            start = len(sentences)
            paragraph = start if point.opens else paragraph
            after = [each.claims for each in sentences[paragraph:]]
            try:
                for sentence in state(point.claims, self.material, pick, after, heading):
                    sentences += [sentence] * all(set(sentence.claims) != set(each.claims) for each in sentences)
            except Invalid as why:
                faults.append(f"{place}, item {index}: {why}")
            if point.text.strip():
                sentences += self.free(point.text, place, by) if by else [Sentence(text=point.text)]
            if point.opens and 0 < start < len(sentences):
                sentences[start] = sentences[start].model_copy(update={"opens": True})
        if heading and sum(bool(each.claims) for each in sentences) > 1:
            faults.append(f"{place}: a heading takes only claims that make one sentence, such as one rank.")
        self._openings |= {opening(each.text) for each in sentences[:1] if not heading}
        return tuple(sentences)


def opening(text: str) -> str:
    return " ".join(text.split()[:OPENING])


def recited(sentence: Sentence, renamed: Mapping[str, str], material: Material) -> Sentence:
    """Figures are numbered anew in each lap."""
    claims = tuple(replace(claim, figure=renamed.get(claim.figure or "")) for claim in sentence.claims)
    return sentence.model_copy(update={"text": material.recite(sentence.text, renamed), "claims": claims})


def _spaced(text: str) -> str:
    return " ".join(text.split())
