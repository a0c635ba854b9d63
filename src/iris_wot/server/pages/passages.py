"""A report's text sentence by sentence, for any job: what is proved, whose the commentary is, and how to change it.

Every change is the decision `revise` with a place and its whole new text, so each `Edit` carries the text around it.
"""

from dataclasses import dataclass

from iris_wot.jobs.web.laps import prose
from iris_wot.reports.commentary import editable, with_marks
from iris_wot.reports.compliance.rules import quote
from iris_wot.reports.content import Finding, Sentence, Writer, joined, paragraphs
from iris_wot.reports.draft import is_heading
from iris_wot.server.pages.bag_fields import BagFields, fitted


@dataclass(frozen=True)
class Edit:
    before: str
    text: str = ""
    after: str = ""


@dataclass(frozen=True)
class Passage:
    place: str
    sentences: tuple[Sentence, ...]
    recorded: bool
    """Its sentences say who wrote them. Those of format 1 do not."""
    findings: tuple[Finding, ...]

    @property
    def is_heading(self) -> bool:
        return is_heading(self.place)

    @property
    def text(self) -> str:
        return editable(self.sentences)

    def addition(self) -> Edit:
        """In a paragraph of its own, so that it cannot run on from another writer's sentence."""
        return Edit(f"{self.text}\n\n")

    def edit(self, index: int, marking: int | None = None) -> Edit:
        """Of one sentence. `marking` is the one of its numbers to mark as not from the data."""
        sentence, later = self.sentences[index], self.sentences[index + 1 :]
        numbers = [
            number.model_copy(update={"status": "outside"}) if at == marking else number
            for at, number in enumerate(sentence.numbers)
        ]
        return Edit(
            editable(self.sentences[:index]) + _gap(sentence) if index else "",
            with_marks(sentence.model_copy(update={"numbers": numbers})),
            _gap(later[0]) + editable(later) if later else "",
        )

    def is_by(self, index: int, name: str) -> bool:
        return self.sentences[index].by == Writer(kind="person", name=name)


def passages(fields: BagFields) -> list[Passage]:
    """In the document's order. A field that is no prose, such as a memo's verdict, has no sentences and is left out."""
    content = fields.bag.get("report_content")
    kept = content.get("sentences") if isinstance(content, dict) else None
    found, findings = [], fields.findings
    for place, text in prose(content):
        if not text or (kept and place not in kept):
            continue
        sentences = tuple(filter(None, (fitted(Sentence, each) for each in (kept or {}).get(place, ()))))
        if not (recorded := joined(sentences) == text):
            sentences = tuple(Sentence(text=each, opens=True) for each in paragraphs(text))
        found.append(Passage(place, sentences, recorded, tuple(each for each in findings if each.place == place)))
    return found


def proofs_stand(fields: BagFields, text: list[Passage]) -> bool:
    """A sentence's record is only what its author meant, until compliance has found no fault outside commentary."""
    remarks = [(passage.place, quote(each.text)) for passage in text for each in passage.sentences if each.commentary]
    return bool(fields.text("compliance_result.status")) and all(
        any(finding.place == place and said in finding.issue for place, said in remarks)
        for finding in fields.findings
        if finding.severity == "blocker"
    )


def _gap(sentence: Sentence) -> str:
    return "\n\n" if sentence.opens else " "
