"""A dossier's sentences, held against the rows."""

from collections.abc import Iterator
from fractions import Fraction

from iris_wot.reports.claims.checker import Checked
from iris_wot.reports.claims.claim import Subject
from iris_wot.reports.claims.reasons import show
from iris_wot.reports.claims.terms import matches
from iris_wot.reports.compliance import rules
from iris_wot.reports.compliance.rules import quote
from iris_wot.reports.content import Finding
from iris_wot.reports.dossier.agreement import disagreement
from iris_wot.reports.dossier.papers import Papers

#: A figure is recorded to at least this precision.
TOLERANCE = Fraction(1, 10**12)
#: How many real groups a fix offers in place of an invented one.
OFFERED = 5

_UNITS = {"count": "plain", "number": "plain", "rank": "plain"}
_PLAINLY = "Name the entity, the metric by its label and the period, then give a figure with its citation; or cut it."


def of_sentence(papers: Papers, place: str, sentence: Checked) -> Iterator[Finding]:
    yield from _citations(papers, place, sentence)
    yield from _claims(papers, place, sentence)


def _citations(papers: Papers, place: str, sentence: Checked) -> Iterator[Finding]:
    for fault in sentence.citations:
        yield rules.CITATION.finding(place, f"{quote(fault.text)} is not that figure.", f"{fault.reason} Correct it.")
    for term in sentence.terms:
        if term.kind == "cite" and term.value not in papers.checker.figures:
            fix = "Cite a figure from the list, right after its number."
            yield rules.CITATION.finding(place, f"There is no figure {term.value}.", fix)


def _claims(papers: Papers, place: str, sentence: Checked) -> Iterator[Finding]:
    said = quote(sentence.text)
    doubts = [claim.reason for claim in sentence.claims if claim.verdict == "unverifiable"]
    names = _strangers(papers, sentence)
    claims = sentence.claims if sentence.read or names else sentence.without_unknown
    if wrong := [claim.reason for claim in claims if claim.verdict == "contradicted"]:
        yield rules.CONTRADICTED.finding(place, f"{said} is contradicted by the rows.", " ".join([*wrong, "Say so."]))
    elif names:
        issue = f"{said} names {', '.join(names)}, which the data does not have."
        yield rules.INVENTED.finding(place, issue, f"Cut it, or name a real group. {_real_groups(papers)}")
    elif doubts and (why := disagreement(papers, sentence)):
        issue = f"{said} cannot be verified. {doubts[0]} {why}"
        yield rules.UNVERIFIED.finding(place, issue, f"{_PLAINLY} {_real_totals(papers)}")
    elif doubts and not matches(sentence.terms, "cause"):
        issue = f"{said} could not be read whole, though nothing in it disagrees with the figures. {doubts[0]}"
        yield rules.AGREES.finding(place, issue, "Reword it plainly, or have a reviewer confirm it.")


def _strangers(papers: Papers, sentence: Checked) -> list[str]:
    """Unknown words that are written, or placed, as a name is."""
    names, terms = [], sentence.terms
    measured = matches(terms, "amount | order | compare | lead | move")
    for at, term in enumerate(terms):
        if term.kind == "unknown" and term.value[0].isupper() and not sentence.read:
            subject = matches(
                terms[at + 1 : at + 3], "^ (verb | lead | own | portion | group | thing | topic | unknown | entity)"
            )
            labelled = matches(terms[max(0, at - 1) : at], "group | stranger")
            if labelled or (measured and (at > 0 or subject)):
                names.append(term.value)
    return list(dict.fromkeys(names))


def _real_groups(papers: Papers) -> str:
    evaluator, metric = papers.checker.evaluator.of_shown, papers.query.metrics[0]
    lines = []
    for dimension in papers.checker.world.axes:
        order = evaluator.cells.order(metric, Subject(), dimension)
        listed = "; ".join(f"{name}: {_written(papers, metric, value)}" for value, name in order[:OFFERED])
        lines.append(f"The first of {len(order)} by {dimension} on {evaluator.cells.label(metric)} are {listed}.")
    return " ".join([*lines, _real_totals(papers)])


def _real_totals(papers: Papers) -> str:
    catalog, totals = papers.summary.catalog, papers.summary.current.total.values
    listed = [
        f"{catalog.metrics[name].label.en} {_written(papers, name, Fraction(value))}"
        for name, value in totals.items()
        if value is not None
    ]
    return f"The totals are: {'; '.join(listed)}." if listed else ""


def _written(papers: Papers, metric: str, value: Fraction) -> str:
    catalog = papers.summary.catalog
    return show(value, catalog.metrics[metric].unit, catalog.currency)


def cause(place: str, sentence: Checked) -> Iterator[Finding]:
    if matches(sentence.terms, "cause"):
        issue = f"{quote(sentence.text)} gives a cause or a forecast, which the rows cannot show."
        yield rules.CAUSE.finding(place, issue, "Say what happened and not why, or have a reviewer vouch for it.")
