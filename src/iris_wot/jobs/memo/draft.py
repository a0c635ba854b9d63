"""The memo as the rules state it. A model starts from this draft."""

from collections.abc import Iterable, Iterator, Sequence

from iris_wot.credit.assessment import Assessment
from iris_wot.credit.deal import VERIFIED
from iris_wot.credit.ownership import KycFinding
from iris_wot.credit.ratios import BREACHED, Ratio
from iris_wot.jobs.memo.checks.rules import NAMED_FINDINGS
from iris_wot.jobs.memo.claims import count, fact, figure, stressed
from iris_wot.jobs.memo.figures import Figures
from iris_wot.jobs.memo.words import Words
from iris_wot.reports.claims.claim import Claim
from iris_wot.reports.content import ChartType
from iris_wot.reports.draft import Draft, DraftSection, Point, Submission

#: A section names this many beneficial owners, and this many breaches in the downside. Its exhibit has them all.
NAMED_OWNERS, NAMED_IN_DOWNSIDE = 8, 5

#: Those of one sentence.
Claims = Sequence[Claim]


class Drafter:
    def __init__(self, assessment: Assessment, figures: Figures) -> None:
        self._case, self._figures, self._borrower = assessment, figures.by_about, assessment.deal.borrower
        self._say = Words(figures.formats.language)
        self._terms = {rule.id: rule.terms for rule in assessment.policy.rules}

    def draft(self) -> Draft:
        case, say, target = self._case, self._say, self._case.deal.target
        title = say("title", borrower=self._borrower) + (
            say("title_target", of_target=say.of(target)) if target else ""
        )
        submission = Submission(
            title=(Point(text=title),),
            executive_summary=tuple(point for each in self._summary() for point in _points(each, opens=True)),
            sections=(
                _section("ratios", "bar", _tally(case.ratios), self._headroom()),
                _section("ownership", "table", self._kyc(), self._owners()),
                _section("downside", "table", [*map(stressed, _tally(case.downside))], [self._downside()]),
            ),
        )
        conditions = tuple(_points([claims]) for claims in self._conditions())
        red_flags = tuple(_points(self._red_flag(finding)) for finding in case.kyc_findings)
        return Draft(submission, {"conditions": conditions, "kyc_red_flags": red_flags}, {"verdict": case.verdict})

    def _summary(self) -> Iterator[list[Claims]]:
        """Paragraph by paragraph."""
        case, target = self._case, self._case.deal.target
        request = fact("request", self._borrower, target=target) if target else fact("request", self._borrower)
        facility = [figure("amount", "facility")] * ("amount:facility" in self._figures)
        yield [[request, *facility], [fact("verdict", state=case.verdict)]]
        failing = [_standing(ratio, blocks=True) for ratio in case.ratios if ratio.status != "pass"]
        yield [_tally(case.ratios), *failing, *self._causes()]
        named = case.kyc_findings if len(case.kyc_findings) <= NAMED_FINDINGS else ()
        gap = [[figure("untraced", self._borrower)]] * bool(case.untraced_percent)
        yield [self._flag(finding) for finding in named] or [self._kyc(), *gap]

    def _headroom(self) -> Iterator[Claims]:
        ratios = self._case.ratios
        yield from ([figure("headroom", r.rule)] for r in ratios if r.headroom is not None and r.headroom < 0)
        for ratio in _tightest(ratios)[:2]:
            yield [figure(aspect, ratio.rule) for aspect in ("value", "limit", "headroom")]
        yield from self._causes()

    def _causes(self) -> Iterator[Claims]:
        """Why some ratios have no value."""
        causes = (term for ratio in self._case.ratios if ratio.value is None for term in self._terms[ratio.rule])
        for term in dict.fromkeys(causes):
            if (amount := self._figures.get(f"amount:{term}")) is None:
                yield [fact("missing", term)]
            elif amount.value <= 0:
                yield [figure("amount", term)]

    def _downside(self) -> Claims:
        ratios = self._case.downside
        shown = [ratio for ratio in ratios if ratio.status in BREACHED] or _tightest(ratios)[:1] or ratios[:1]
        return [stressed(claim) for ratio in shown[:NAMED_IN_DOWNSIDE] for claim in _standing(ratio)]

    def _kyc(self) -> Claims:
        case = self._case
        return [fact("all_clear", state="kyc") if case.kyc_is_clear else count("findings", len(case.kyc_findings))]

    def _owners(self) -> Iterator[Claims]:
        case = self._case
        beneficial = [owner for owner in case.owners if owner.beneficial]
        for owner in beneficial[:NAMED_OWNERS]:
            verified = fact("verified", owner.name, "yes" if owner.status == VERIFIED else "no")
            yield [*_holds(owner.name, owner.controls), fact("beneficial", owner.name, "yes"), verified]
        if not case.links:
            yield [fact("flag", self._borrower, "no_owners")]
        elif case.untraced_percent:
            yield [figure("untraced", self._borrower)]
        elif not beneficial and (largest := next((owner for owner in case.owners if owner.kind == "person"), None)):
            yield [figure("stake", largest.name), fact("beneficial", largest.name, "no")]

    def _conditions(self) -> Iterator[Claims]:
        case = self._case
        for breach in case.breaches:
            if (remedy := breach.remedy) is None:
                yield [fact("no_remedy", breach.rule)]
            elif remedy.change > 0:
                yield [figure("remedy", breach.rule, increase=remedy.term)]
            else:
                yield [figure("remedy", breach.rule, reduce=remedy.term)]
        for ratio in case.ratios:
            if lacking := [term for term in self._terms[ratio.rule] if f"amount:{term}" not in self._figures]:
                yield [fact("provide", ratio.rule, amounts=" ".join(lacking))]
            elif ratio.status == "cannot_assess":
                yield _standing(ratio, blocks=True)
        when = {} if case.verdict == "decline" else {"before": "drawdown"}
        for owner, person in {each.owner: each.kind == "unverified" for each in case.kyc_findings}.items():
            yield [fact("clear", owner, "person" if person else "company", **when)]

    def _red_flag(self, finding: KycFinding) -> list[Claims]:
        status = [[fact("kyc", finding.owner, finding.status)]] if finding.kind == "unverified" else []
        return [[*self._flag(finding), fact("blocks", finding.owner)], *status]

    def _flag(self, finding: KycFinding) -> Claims:
        name = finding.owner
        if finding.kind == "unverified":
            return [*_holds(name, finding.controls), fact("verified", name, "no")]
        if finding.kind in ("untraced", "over_100"):
            return [figure("untraced" if finding.kind == "untraced" else "listed", name)]
        return [*_holds(name, None) * (name != self._borrower), fact("flag", name, finding.kind)]


def _tally(ratios: Sequence[Ratio]) -> Claims:
    statuses = ["breach" if ratio.status in BREACHED else ratio.status for ratio in ratios]
    worst = next(status for status in ("breach", "cannot_assess", "pass") if status in statuses)
    if len(ratios) == 1:
        return [fact("some_rule" if worst == "breach" else "every_rule", state=worst)]
    said = fact("every_rule", state=worst) if worst == "pass" else count(worst, statuses.count(worst))
    return [said, count("rules", len(ratios))]


def _standing(ratio: Ratio, blocks: bool = False) -> Claims:
    rule, status = ratio.rule, fact("status", ratio.rule, ratio.status)
    if ratio.status == "cannot_assess":
        return [status, *[fact("blocks", rule)] * blocks]
    if ratio.value is None and ratio.status == "pass":
        return [fact("status", rule, "not_applicable")]
    value = fact("status", rule, "not_meaningful") if ratio.value is None else figure("value", rule)
    return [value, status, figure("limit", rule)]


def _holds(name: str, controls: str | None) -> list[Claim]:
    return [figure("stake", name), *([fact("controls", name, company=controls)] if controls else [])]


def _tightest(ratios: Sequence[Ratio]) -> list[Ratio]:
    """Those that pass, the nearest to its limit first."""
    passing = [ratio for ratio in ratios if ratio.status == "pass" and ratio.headroom is not None]
    return sorted(passing, key=lambda ratio: (ratio.headroom or 0) / ratio.threshold)


def _points(sentences: Iterable[Claims], opens: bool = False) -> tuple[Point, ...]:
    return tuple(Point(claims=tuple(claims), opens=opens and not at) for at, claims in enumerate(sentences))


def _section(exhibit: str, kind: ChartType, title: Claims, sentences: Iterable[Claims]) -> DraftSection:
    heading = _points([title])
    return DraftSection(title=heading, content=_points(sentences) or heading, chart_type=kind, chart_columns=(exhibit,))
