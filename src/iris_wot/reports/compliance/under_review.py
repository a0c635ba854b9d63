"""A document's text, as the rules take it."""

from dataclasses import dataclass
from functools import cached_property

from iris_wot.reports.claims.claim import Claim
from iris_wot.reports.commentary import FreeText
from iris_wot.reports.content import ReportContent, Sentence
from iris_wot.reports.material import Material
from iris_wot.reports.recipes import Figure


@dataclass(frozen=True)
class UnderReview:
    material: Material
    content: ReportContent

    @cached_property
    def figures(self) -> dict[str, Figure]:
        return {figure.id: figure for figure in self.content.figures}

    @cached_property
    def sentences(self) -> list[tuple[str, Sentence]]:
        """Each with its place."""
        return [(place, each) for place in self.content.places() for each in self.content.sentences.get(place, ())]

    @cached_property
    def free(self) -> FreeText:
        """Never built for a document that code worded whole."""
        return FreeText(self.material, self.figures)

    def claims(self, place: str) -> list[Claim]:
        """What a place states, in typed claims or in words that were proved. For a rule that something be said."""
        sentences = self.content.sentences.get(place, ())
        return [claim for each in sentences for claim in (self.free.claims(each.text) if each.proved else each.claims)]

    def sources(self, sentence: Sentence) -> list[Figure]:
        """The figures that a writer's sentence cites, or is tied to."""
        ids = [*self.material.citations.findall(sentence.text), *(number.figure for number in sentence.numbers)]
        return [self.figures[id] for id in dict.fromkeys(ids) if id in self.figures]
