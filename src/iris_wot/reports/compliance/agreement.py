"""Free text must agree with the data. Nothing here makes a sentence proved.

| It has | From a model | From a person |
| --- | --- | --- |
| a contradicted claim, or a citation that does not match | blocker | blocker |
| a number with no citation | blocker | nothing if tied; a warning if marked; else a blocker |
| a name that the data lacks | blocker | a warning beside a figure; else nothing |
| other groups, metrics or directions than its figures | warning | warning |
| a cause or a forecast | warning | nothing |
"""

from collections.abc import Iterator

from iris_wot.reports.claims.mentions import Mentions
from iris_wot.reports.commentary import OUTSIDE
from iris_wot.reports.compliance import rules
from iris_wot.reports.compliance.integrity import contradicted
from iris_wot.reports.compliance.rules import quote
from iris_wot.reports.compliance.under_review import UnderReview
from iris_wot.reports.content import Finding, Sentence
from iris_wot.reports.draft import is_heading
from iris_wot.reports.figures import style
from iris_wot.reports.material import Material
from iris_wot.reports.recipes import Figure
from iris_wot.warehouse.catalog import PERIOD

#: How many real groups a fix offers in place of an invented one.
OFFERED = 5


def of_free_text(review: UnderReview, place: str, sentence: Sentence) -> Iterator[Finding]:
    """Its first kind of blocker, since the others mostly follow from that; or else its warnings."""
    read, said = review.free.read(sentence.text), quote(sentence.text)
    by_model = sentence.by is None or sentence.by.kind == "model"
    if miscited := list(_citations(review, place, sentence, read.mentions)):
        yield from miscited
    elif wrong := [claim.reason for claim in read.check.claims if claim.verdict == "contradicted"]:
        yield contradicted(place, sentence, wrong)
    elif not sentence.commentary:
        if read.check.verdict != "supported":
            yield rules.UNVERIFIED.finding(place, f"{said} is shown as proved, and is not.", "Submit it again.")
    elif by_model and read.mentions.strangers:
        issue = f"{said} names {', '.join(read.mentions.strangers)}, which the data does not have."
        yield rules.INVENTED.finding(place, issue, f"Cut it, or name a real group. {_real_groups(review.material)}")
    elif loose := _unaccounted(review, place, sentence, read.mentions, by_model):
        fix = "State it as a claim, cite a figure right after it, or cut it."
        if not by_model:
            fix = f"Correct it, or cite a figure after it. If it comes from elsewhere, write {OUTSIDE} after it."
        yield rules.UNVERIFIED.finding(place, f"{said} has {', '.join(loose)}, with no figure to show for it.", fix)
    else:
        yield from _warnings(review, place, sentence, read.mentions, by_model)


def _citations(review: UnderReview, place: str, sentence: Sentence, mentions: Mentions) -> Iterator[Finding]:
    for id in filter(None, review.material.citations.findall(sentence.text)):
        if id not in review.figures:
            fix = "Cite a figure from the list, right after its number."
            yield rules.CITATION.finding(place, f"There is no figure {id}.", fix)
    if "[withdrawn]" in sentence.text:
        issue = f"{quote(sentence.text)} cites a figure that the data no longer gives."
        yield rules.CITATION.finding(place, issue, "Reword it, or cut it.")
    for written in mentions.numbers:
        if (figure := review.figures.get(written.cite or "")) and not review.free.is_figure(written.amount, figure):
            fix = f"{figure.id} ({figure.label}) is {review.material.formats.short(figure.value, style(figure))}."
            issue = f"{quote(f'{written.text} [{figure.id}]')} is not that figure."
            yield rules.CITATION.finding(place, issue, f"{fix} Correct it.")


def _unaccounted(review: UnderReview, place: str, sentence: Sentence, mentions: Mentions, by_model: bool) -> list[str]:
    loose, recorded = [], [] if by_model else [number for number in sentence.numbers if number.status != "cited"]
    for written in mentions.numbers:
        if review.free.citation(written, sentence.text):
            continue
        if is_heading(place) and review.free.is_asked(written, sentence.text):
            continue
        if number := next((each for each in recorded if each.text == written.text), None):
            recorded.remove(number)
            figure = review.figures.get(number.figure or "")
            if number.status in ("outside", "unchecked") or (figure and review.free.is_figure(written.amount, figure)):
                continue
        loose.append(written.text)
    return loose


def _warnings(
    review: UnderReview, place: str, sentence: Sentence, mentions: Mentions, by_model: bool
) -> Iterator[Finding]:
    said = quote(sentence.text)
    if outside := [number.text for number in sentence.numbers if number.status == "outside"]:
        issue = f"{said} gives {', '.join(outside)}, which its writer marked as not from the data."
        yield rules.OUTSIDE.finding(place, issue, "Another reviewer must check it at its source, and accept it.")
    if unchecked := [number.text for number in sentence.numbers if number.status == "unchecked"]:
        issue = f"{said} gives {', '.join(unchecked)}, which was typed and could not be checked."
        yield rules.OUTSIDE.finding(place, issue, "Use a live figure, or have a reviewer check it and accept it.")
    if (figures := review.sources(sentence)) and (why := _disagreement(mentions, figures, review.material)):
        labels = "; ".join(f"{figure.id} is {figure.label}" for figure in figures)
        yield rules.AGREES.finding(place, f"{said} {why}.", f"{labels}. Reword it, or have a reviewer confirm it.")
    if by_model and mentions.causal:
        issue = f"{said} gives a cause or a forecast, which the rows cannot show."
        yield rules.CAUSE.finding(place, issue, "Say what happened and not why, or have a reviewer vouch for it.")


def _disagreement(mentions: Mentions, figures: list[Figure], material: Material) -> str | None:
    cited = {pair for figure in figures for cell in (figure.of, figure.against) if cell for pair in cell.keys.items()}
    axes = {
        name for figure in figures for part in material.parts[figure.part :][:1] for name in part.summary.dimensions
    }
    named = {pair for pair in mentions.names if pair[0] in axes}
    of_groups = {pair for pair in cited if pair[0] != PERIOD}
    totals = not of_groups and all(figure.kind == "value" and not figure.aspect for figure in figures)
    if mentions.strangers or (named and (totals or not of_groups <= set(mentions.names))):
        return "names other groups than those of its figures"
    measured = {figure.metric for figure in figures if not figure.aspect}
    if mentions.metrics and measured and not mentions.metrics & measured:
        return "names a metric that none of its figures measures"
    changes = [f for f in figures if f.kind in ("difference", "growth") and f.value and _over_time(f)]
    if mentions.directions and any((1 if f.value > 0 else -1) not in mentions.directions for f in changes):
        return "gives another direction than that of the change that it cites"
    return None


def _over_time(figure: Figure) -> bool:
    base = figure.against
    return base is not None and (base.prior, base.keys.get(PERIOD)) != (figure.of.prior, figure.of.keys.get(PERIOD))


def _real_groups(material: Material) -> str:
    lines = []
    for part in material.parts[:1]:
        metric = part.query.metrics[0]
        for dimension in (name for name in part.summary.dimensions if name != PERIOD):
            order = part.cells.ranked(part.cells.level([dimension]), metric)
            listed = "; ".join(
                f"{cell.keys[dimension]}: {material.formats.short(value, part.names.unit(metric))}"
                for cell, value in order[:OFFERED]
            )
            lines.append(f"The first of {len(order)} by {dimension} on {part.names.metric(metric)} are {listed}.")
    return " ".join(lines)
