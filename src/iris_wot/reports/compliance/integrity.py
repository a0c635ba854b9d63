"""Every figure is recomputed, and every typed claim is judged. Text that code worded is never read."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from iris_wot.reports.claims.claim import Unverifiable
from iris_wot.reports.claims.figures import as_claim
from iris_wot.reports.claims.reasons import show
from iris_wot.reports.compliance import rules
from iris_wot.reports.compliance.rules import quote
from iris_wot.reports.compliance.under_review import UnderReview
from iris_wot.reports.compliance.values import HALF_CENT, OWN_TOLERANCE, TOLERANCE
from iris_wot.reports.content import Finding, ReportContent, Sentence, joined
from iris_wot.reports.draft import is_heading
from iris_wot.reports.material import Material
from iris_wot.reports.recipes import Figure
from iris_wot.reports.series import same

_PLAIN = ("count", "number", "rank")
_AGAIN = "Submit the report again."


def figures(material: Material, recorded: Iterable[Figure]) -> Iterator[Finding]:
    seen = set()
    for figure in recorded:
        place, fix = f"figures.{figure.id}", "Derive the figure again, and cite the new one."
        try:
            if figure.id in seen:
                raise Unverifiable("Two figures have this id.")
            seen.add(figure.id)
            found = material.facts.measure(as_claim(figure))
        except Unverifiable as why:
            yield rules.FIGURE.finding(place, f"{figure.id} cannot be recomputed. {why}", fix)
            continue
        tolerance = TOLERANCE if not figure.aspect else HALF_CENT if found.unit == "money" else OWN_TOLERANCE
        alike = found.unit == figure.unit or (figure.unit in _PLAIN and found.unit in (*_PLAIN, "plain"))
        if abs(found.value - Fraction(figure.value)) > max(tolerance, found.slack) or not alike:
            right = show(found.value, found.unit, material.currency)
            issue = f"{figure.id} is recorded as {figure.value:f} ({figure.unit}), which the rows do not give."
            yield rules.FIGURE.finding(place, issue, f"The rows give {right}. {fix}")


def records(content: ReportContent) -> Iterator[Finding]:
    """The sentences are what is checked, so the text must be they and nothing else."""
    for place, text in content.places().items():
        if joined(content.sentences.get(place, ())) != text:
            yield rules.UNVERIFIED.finding(place, "The text has words that no claim or writer answers for.", _AGAIN)


def of_claims(review: UnderReview, place: str, sentence: Sentence) -> Iterator[Finding]:
    material, said = review.material, quote(sentence.text)
    verdicts = [material.facts.judge(claim) for claim in sentence.claims]
    if wrong := [reason for verdict, reason in verdicts if verdict == "contradicted"]:
        yield contradicted(place, sentence, wrong)
    elif doubts := [reason for verdict, reason in verdicts if verdict != "supported"]:
        yield rules.UNVERIFIED.finding(place, f"{said} cannot be verified.", f"{doubts[0]} Cut the claim.")
    elif sentence.claims and sentence.text not in material.wording.all_ways(sentence.claims, is_heading(place)):
        yield rules.UNVERIFIED.finding(place, f"{said} is not the wording of its claims.", _AGAIN)
    for claim in (claim for claim in sentence.claims if claim.figure):
        figure, recipe = review.figures.get(claim.figure or ""), material.recipe(claim)
        if not (figure and recipe and same(figure.recipe, recipe)):
            yield rules.CITATION.finding(place, f"{said} cites {claim.figure}, which is not its figure.", _AGAIN)


def contradicted(place: str, sentence: Sentence, reasons: list[str]) -> Finding:
    issue = f"{quote(sentence.text)} is contradicted by the rows."
    return rules.CONTRADICTED.finding(place, issue, " ".join([*dict.fromkeys(reasons), "Say so."]))
