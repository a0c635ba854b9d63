"""Writing one lap of any job's document, apart from who asks for it."""

from collections.abc import Iterator
from typing import Generic

from iris_wot.jobs.job import Content, Job
from iris_wot.jobs.revising import EarlierLap
from iris_wot.reports.compliance import UnderReview, integrity
from iris_wot.reports.composing import Composer, Faulty, Text
from iris_wot.reports.content import Writer, joined
from iris_wot.reports.draft import MAX_TEXT, Submission, is_heading
from iris_wot.reports.standard import enter_standard_figures

MAX_TITLE = 2_000
#: Of free text in one submission, all of which is read.
MAX_FREE_TEXT = 60_000


class Writing(Generic[Content]):
    def __init__(self, job: Job[Content], *, drafted_only: bool = False) -> None:
        """`drafted_only`: nobody will add a word to the draft, and so nobody will cite another figure."""
        self.job, self.draft = job, job.state()
        self.composer = Composer(job.material, self.draft)
        if not drafted_only:
            enter_standard_figures(job.material)
        self.earlier: EarlierLap | None = None
        self.applied = False
        """The reviewer's words are in the earlier lap already."""

    def content(self, submission: Submission | None = None, by: Writer | None = None) -> Content:
        """By default, what the rules write. Raises `Faulty`, with all that the author must change."""
        if submission is None or (by is None and submission == self.draft.submission):
            text = self.composer.by_rules
        else:
            if faults := list(self._form_faults(submission)):
                raise Faulty(faults)
            text = self.composer.compose(submission, by)
            if faults := list(self._text_faults(text)):
                raise Faulty(faults)
        text = self.earlier.revised(text, self.applied) if self.earlier else text
        return self.composer.content(self.job.annotated(text, self.composer), self.job.content_schema)

    def _form_faults(self, submission: Submission) -> Iterator[str]:
        count, drafted, most = len(submission.sections), len(self.draft.submission.sections), self.job.max_sections
        if most is None and count != drafted:
            yield f"This document has {drafted} sections, in the draft's order, and you gave {count}."
            return
        if most and count > most:
            yield f"This document has at most {most} sections."
        passages = submission.places()
        for place, points in passages.items():
            if place not in ("title", "methodology_note") and not any(p.claims or p.text.strip() for p in points):
                yield f"{place} is empty."
        if sum(len(point.text) for points in passages.values() for point in points) > MAX_FREE_TEXT:
            yield f"Shorten it: your own words may take {MAX_FREE_TEXT:,} characters in all."
        for index, section in enumerate(submission.sections):
            yield from (f"sections.{index}: {fault}" for fault in self.job.chart_faults(index, section.chart()))

    def _text_faults(self, text: Text) -> Iterator[str]:
        """A typed claim that does not hold is sent back at once, which is cheaper than a lap."""
        review = UnderReview(self.job.material, self.composer.content(text, self.job.content_schema))
        for place, sentences in text.places.items():
            if len(joined(sentences)) > (limit := MAX_TITLE if is_heading(place) else MAX_TEXT):
                yield f"{place}: shorten it to {limit:,} characters."
            found = (finding for each in sentences for finding in integrity.of_claims(review, place, each))
            yield from (f"{place}: {finding.issue} {finding.fix}" for finding in found)
