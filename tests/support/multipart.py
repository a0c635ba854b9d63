"""Explanations and packs on small results made by hand."""

from iris_wot.jobs.compliance import findings_of
from iris_wot.jobs.parts import Part
from iris_wot.jobs.writing import Writing
from iris_wot.reports.compliance import UnderReview, of_text
from iris_wot.reports.content import Presentation, ReportHtml
from iris_wot.reports.document.html import as_html
from tests.support.summaries import made

NAMES = [
    *("North", "Branch 012", "2024", "A", "Total", "St. Mary's Bank, N.A.", "Fund [F2]", "1st Source", "50% Club"),
    *("<b>A&B</b>", "{m}", "Île-de-France", "東京", "retail"),
]


def part(metric, rows, prior, dimensions, language, within=(), **more):
    """`rows` and `prior` are as `made` takes them: amounts lent, each with its bad part."""
    filters = [{"dimension": dimension, "values": [key]} for dimension, key in within]
    case = made(rows, prior, dimensions, language=language, asked={"metrics": (metric,), "filters": filters}, **more)
    summary = case.summary.model_copy(update={"metrics": (metric,)})
    return Part(query=case.query, result=case.result, summary=summary, within=within, withheld=summary.withholds())


def held_for(job, drawn):
    """What compliance finds in the rules' document, as it is stored."""
    content = job.content_schema.model_validate_json(Writing(job).content().model_dump_json())
    fresh = type(job)(job.ask, job.summary, job.result)
    if drawn:
        html = as_html(job.layout(content, Presentation()))
        return findings_of(fresh, content, ReportHtml(html=html))
    review = UnderReview(fresh.material, content)
    return [*fresh.check_data(content), *of_text(review), *fresh.check(review)]


def read_back(job, submission=None):
    """Of every wording of the job's own claims: the aspects that were worded, and the texts that read otherwise."""

    def meaning(claims):
        return {(claim.aspect, claim.part, claim.of, claim.amount.value, claim.figure) for claim in claims}

    content = Writing(job).content(submission)
    checker, aspects, misread = job.material.checker(content.figures), set(), []
    for claims in {each.claims for own in content.sentences.values() for each in own}:
        if not any(claim.aspect for claim in claims):
            continue
        aspects |= {claim.aspect for claim in claims}
        for text in job.material.wording.ways(claims):
            read = [claim for each in checker.sentences(text) for claim in each.typed if claim.aspect]
            if meaning(read) != meaning(claims) or checker.check(text).verdict != "supported":
                misread.append((text, checker.check(text).claims[:1]))
    return aspects, misread
