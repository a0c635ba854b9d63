"""The job of a deal."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from iris_wot.credit.assessment import Assessment, Case, assess
from iris_wot.credit.audit import Audit
from iris_wot.documents import parse
from iris_wot.jobs.job import Bag, Job, Reread
from iris_wot.jobs.memo import request
from iris_wot.jobs.memo.checks import arithmetic, required, rules
from iris_wot.jobs.memo.checks.measures import Measures
from iris_wot.jobs.memo.claims import CITED, about, source
from iris_wot.jobs.memo.draft import Drafter
from iris_wot.jobs.memo.fields import EXHIBITS, Content, ParsedQuery
from iris_wot.jobs.memo.figures import Figures
from iris_wot.jobs.memo.grammar.dialect import dialect_of
from iris_wot.jobs.memo.layout import lay_out
from iris_wot.jobs.memo.wording import Sentences
from iris_wot.jobs.memo.words import Words
from iris_wot.reports.claims.claim import Claim
from iris_wot.reports.claims.facts import Facts, Measured
from iris_wot.reports.claims.wording import Phrased, Wording
from iris_wot.reports.compliance import UnderReview
from iris_wot.reports.compliance.rules import quote
from iris_wot.reports.content import ChartType, Finding, Presentation, Section
from iris_wot.reports.document.blocks import Document
from iris_wot.reports.draft import Draft
from iris_wot.reports.material import Material
from iris_wot.reports.recipes import Recipe
from iris_wot.reports.series import Defined
from iris_wot.warehouse.access import Pin
from iris_wot.warehouse.result import DataResult
from iris_wot.wot.agent.desk import Desk

_PURPOSE = """\
This is a credit memo for a credit committee. It is restricted, and may name its borrower and owners. Code has decided \
the verdict, and adds the conditions, the KYC red flags and all tables itself. A faithful memo on a bad deal passes.

The summary must give the verdict, each breach with its value and whether it is severe, each rule that cannot be \
assessed, and each KYC finding: keep the draft's claims for these. Put first what weighs most. Never qualify, excuse \
or play down a breach or a finding. Speak of breaches, KYC statuses and the verdict in claims, and keep your own \
words for what the committee should ask or weigh."""

_GUIDE = f"""\
Every claim has an `aspect`, and its `metric` is its subject. Of a rule's id: `value`, `limit`, `severe`, `headroom` \
(its kind is `gap`), `downside`, and `status` or `downside_status` with {{"is": "pass"}}, breach or severe in `of`. \
Of an amount such as ebitda: `amount`. Of an owner's name: `stake`, and `verified` or `beneficial` with \
{{"is": "yes"}} or no.

A section's chart_columns names the exhibit that goes under it, one of {", ".join(EXHIBITS)}, or is empty."""


class MemoJob(Job[Content]):
    """It is its own `Aspects`: figures are defined from the assessment, and measured on the audit."""

    query_schema = ParsedQuery
    content_schema = Content
    purpose = _PURPOSE
    guide = _GUIDE
    rules = rules.RULES
    max_sections = 12

    def __init__(self, query: ParsedQuery, result: DataResult, assessment: Assessment, given: Case) -> None:
        """`given` has the deal and the policy that the assessment must follow from."""
        self.query, self.result, self.assessment, self._given = query, result, assessment, given
        self.badges = (Words(query.language)("restricted"),)
        deal, names = given.deal, [name for rule in given.policy.rules for name in rule.names]
        names += [
            deal.borrower,
            deal.target or "",
            *(name for h in deal.holdings() for name in (h.holder, h.of, h.kyc or "")),
        ]
        proper = list(dict.fromkeys(filter(None, names)))
        self.material = Material(query.language, deal.currency, (), self, dialect_of(given), proper)

    @classmethod
    def accept(cls, document: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
        return request.accept(document)

    @classmethod
    async def recognise(cls, desk: Desk) -> ParsedQuery | None:
        return request.recognise(desk)

    @classmethod
    def gather(cls, bag: Bag, inputs: Mapping[str, Any]) -> Self:
        query = parse(ParsedQuery, bag.get("parsed_query"), "parsed_query")
        result = parse(DataResult, bag.get("data_result"), "data_result")
        assessment = parse(Assessment, bag.get("data_summary"), "data_summary")
        return cls(query, result, assessment, request.case_of(inputs) if "credit" in inputs else assessment)

    def state(self) -> Draft:
        return Drafter(self.assessment, self.figures).draft()

    def layout(self, content: Content, shown: Presentation) -> Document:
        return lay_out(self.query, self.assessment, self.figures, self.material.names, content, shown)

    def check(self, review: UnderReview) -> Iterable[Finding]:
        return [*required.omissions(self._audit, review), *required.judgements(review)]

    def check_data(self, content: Content | None) -> Iterator[Finding]:
        yield from arithmetic.of_assessment(self._audit, self.assessment, self.result)
        if content and content.verdict != self._audit.verdict:
            given, due = (quote(each.replace("_", " ")) for each in (content.verdict, self._audit.verdict))
            issue = f"The memo's verdict is {given}, and the policy's is {due}."
            yield rules.VERDICT.finding("verdict", issue, "Restore it. A human decides by publishing or not.")

    def known_risks(self) -> str:
        risks = [f"{rule} ({status})" for rule, status in self._audit.base.statuses.items() if status != "pass"]
        risks += [f"{owner} ({kind})" for kind, owner in self._audit.holders.findings]
        return f"The deal's own risks, which are no fault of the memo: {'; '.join(risks)}." if risks else ""

    async def reread(self, warehouse: Any, pin: Pin) -> Reread:
        """The recorded deal and policy are assessed again. A changed deal or policy calls for a new memo."""
        then = self.assessment
        now = await asyncio.to_thread(assess, Case(deal=then.deal, policy=then.policy))
        changed = len(set(now.ratios) - set(then.ratios)) + len(set(now.owners) - set(then.owners))
        return Reread(Facts((), then.deal.currency, Measures(self._audit, now).measure), changed)

    def describe(self) -> Mapping[str, Any]:
        shown = self.assessment.model_dump(mode="json", include={"verdict", "ratios", "breaches", "kyc_findings"})
        return shown | {"deal": self.assessment.deal.model_dump(mode="json")}

    def chart_faults(self, index: int, section: Section) -> list[str]:
        return [f"chart_columns may name only {', '.join(EXHIBITS)}."] * bool({*section.chart_columns} - {*EXHIBITS})

    def charts_for(self, index: int, section: Section) -> list[ChartType]:
        """Its exhibits are always the same, so there is nothing to choose."""
        return [section.chart_type]

    def recipe(self, claim: Claim) -> Recipe | None:
        return source(about(claim)) if claim.aspect in CITED else None

    def define(self, recipe: Recipe) -> Defined:
        return self.figures.define(recipe)

    def measure(self, claim: Claim) -> Measured:
        return self._measures.measure(claim)

    def word(self, claims: Sequence[Claim], wording: Wording, heading: bool) -> Phrased | None:
        return self._sentences.word(claims)

    @cached_property
    def figures(self) -> Figures:
        return Figures(self.assessment, self.query.language)

    @cached_property
    def _audit(self) -> Audit:
        return Audit(self._given.deal, self._given.policy)

    @cached_property
    def _measures(self) -> Measures:
        return Measures(self._audit, self.assessment)

    @cached_property
    def _sentences(self) -> Sentences:
        return Sentences(self._given, self.material.formats)
