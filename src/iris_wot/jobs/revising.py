"""What a later lap keeps of an earlier one. A person's words stay until a person removes them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from iris_wot.documents import Record
from iris_wot.reports.commentary import with_marks
from iris_wot.reports.composing import Composer, Text, recited
from iris_wot.reports.content import ReportContent, Section, Sentence, Writer
from iris_wot.reports.draft import is_heading
from iris_wot.wot.agent.desk import RULES, Desk

#: Format 1 did not keep who wrote each sentence.
UNKNOWN_WRITER = Writer(kind="person", name="an earlier author")
#: The place of a revision that changes only a pack's commentary.
COMMENTARY = "commentary"


class Revision(Record):
    """A reviewer's revision of one place. The rest of the document is kept word for word."""

    by: str
    place: str
    text: str | None = None
    """Their own words, which compliance checks like any others."""
    note: str | None = None

    @classmethod
    def of(cls, desk: Desk) -> "Revision | None":
        asked = desk.inputs.get("revision")
        return cls.model_validate(asked) if asked and "report_content" in desk.previous else None

    def briefing(self) -> str:
        return f"A reviewer asks that only {self.place} be revised; the rest is kept as it was. Their note: "

    def is_applied(self, previous: Mapping[str, Any]) -> bool:
        """The lap before had it already, and compliance sent that back."""
        shown = previous.get("report_html", {}).get("presentation") or {}
        return bool(shown.get("revision")) and Revision.model_validate(shown["revision"]) == self


class EarlierLap:
    def __init__(self, content: ReportContent, author: str, composer: Composer, revision: Revision | None) -> None:
        """`author` is a model's id, or `rules`. The composer learns who wrote each sentence."""
        self._composer, self._revision = composer, revision
        self._writer = UNKNOWN_WRITER if author == RULES else Writer(kind="model", name=author)
        self.renamed = composer.material.figures.carry_over(content.figures)
        places = {place: tuple(self._carried(content, place, text)) for place, text in content.places().items()}
        fields = {name: getattr(content, name, own) for name, own in composer.draft.fields.items()}
        self.text = Text(places, content.sections, fields)
        composer.learn({place: list(filter(self._stands, own)) for place, own in places.items()})

    def revised(self, written: Text, applied: bool) -> Text:
        """With what the author has now `written`."""
        earlier, revision = self.text, self._revision
        if revision is None:
            return self._with_remarks(written)
        if revision.text is not None:
            return earlier if applied else self._reworded(revision, revision.text)
        own = {at: new for at, new in written.places.items() if f"{at}.".startswith(f"{revision.place}.")}
        charts = [
            written.charts[index] if own and revision.place == f"sections.{index}" else chart
            for index, chart in enumerate(earlier.charts)
        ]
        return self._with_remarks(Text({**earlier.places, **own}, tuple(charts), earlier.fields), moved=False)

    def _stands(self, sentence: Sentence) -> bool:
        """A heading that claims nothing follows from the query, and only a revision of one place keeps the query."""
        if not sentence.claims:
            return bool(sentence.by or self._revision)
        return all(self._composer.material.facts.judge(claim)[0] == "supported" for claim in sentence.claims)

    def _reworded(self, revision: Revision, words: str) -> Text:
        earlier, composer = self.text, self._composer
        if revision.place in earlier.fields:
            return replace(earlier, fields={**earlier.fields, revision.place: words})
        words, by = composer.material.recite(words, self.renamed), Writer(kind="person", name=revision.by)
        return replace(
            earlier, places={**earlier.places, revision.place: tuple(composer.free(words, revision.place, by))}
        )

    def _carried(self, content: ReportContent, place: str, text: str) -> Iterator[Sentence]:
        """Free text is read again, since the data may have changed under it."""
        composer, material = self._composer, self._composer.material
        if place not in content.sentences:
            if self._revision:
                yield from composer.free(material.recite(text, self.renamed), place, self._writer)
            return
        for old in content.sentences[place]:
            if old.by:
                words = material.recite(with_marks(old), self.renamed)
                yield composer.reader.sentence(words, old.by).model_copy(update={"opens": old.opens})
            else:
                yield recited(old, self.renamed, material)

    def _with_remarks(self, text: Text, moved: bool = True) -> Text:
        places = dict(text.places)
        present = {(each.text, each.by) for sentences in places.values() for each in sentences}
        for place, sentences in self.text.places.items():
            remarks = [s for s in sentences if s.by and s.by.kind == "person" and (s.text, s.by) not in present]
            if not remarks:
                continue
            home = self._home(place, text) if moved else place
            if home and is_heading(home):
                places[home] = tuple(remarks)
            else:
                home = home or "executive_summary"
                places[home] = (*places[home], *remarks)
        return replace(text, places=places)

    def _home(self, place: str, text: Text) -> str | None:
        """A remark on a section follows its chart. None where the document no longer has its place."""
        if not place.startswith("sections."):
            return place if place in text.places else None
        _, index, piece = place.split(".")
        drawn = _drawn(self.text.charts[int(index)])
        alike = [at for at, chart in enumerate(text.charts) if _drawn(chart) == drawn]
        return f"sections.{int(index) if int(index) in alike else alike[0]}.{piece}" if alike else None


def _drawn(section: Section) -> object:
    return section.chart_columns, section.chart_dimensions, section.chart_prior
