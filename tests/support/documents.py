"""Documents without a run."""

from dataclasses import replace

from iris_wot.jobs.compliance import findings_of
from iris_wot.jobs.documents import document_of
from iris_wot.jobs.report.job import ReportJob
from iris_wot.jobs.writing import Writing
from iris_wot.reports.answer import Answer
from iris_wot.reports.compliance import verdict
from iris_wot.reports.content import Presentation, ReportContent, ReportHtml, Writer
from iris_wot.reports.document.html import as_html
from iris_wot.reports.document.sheets import tables
from tests.support.desk import work


def job_for(case):
    return ReportJob(Answer(case.query, case.result, case.summary))


def write_report(query, summary):
    """By the rules, which never look at the rows shown."""
    return Writing(ReportJob(Answer(query, None, summary))).content()


def reworded(case, text, by="model", place="executive_summary", keep=True):
    """The rules' report, with free text added at one place by a `model` or a `person`."""
    writing = Writing(job_for(case))
    ruled, composer = writing.composer.by_rules, writing.composer
    own = (*ruled.places[place] * keep, *composer.free(text, place, Writer(kind=by, name="Kim")))
    return composer.content(replace(ruled, places={**ruled.places, place: own}), ReportContent)


def laid_out(case, content=None, question="Lending by branch", **shown):
    content = content or write_report(case.query, case.summary)
    return job_for(case).layout(content, Presentation(question=question, **shown))


def html_of(case, content=None, **more):
    return as_html(laid_out(case, content, **more))


def reviewed(case, content=None, html=None):
    """What compliance makes of a report: by default the rules' own, faithfully rendered."""
    content = content or write_report(case.query, case.summary)
    file = ReportHtml(html=html or html_of(case, content, question=""))
    return verdict(findings_of(job_for(case), content, file))


def tables_of(bag):
    """By title, each row as a dict."""
    found = tables(document_of(bag))
    return {each.title: [dict(zip(each.head, row, strict=True)) for row in each.rows] for each in found}


def rules_broken(bag, html):
    """By a run whose file was swapped for `html`."""
    done = work("compliance", bag=bag | {"report_html": bag["report_html"] | {"html": html}})
    return [finding["rule"] for finding in done.fields["compliance_result"]["findings"]]
