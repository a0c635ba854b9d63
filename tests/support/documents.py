"""Documents without a run."""

from iris_wot.jobs.documents import document_of
from iris_wot.jobs.report import write_report
from iris_wot.jobs.report.layout import lay_out
from iris_wot.reports.content import Presentation
from iris_wot.reports.document.html import as_html
from iris_wot.reports.document.sheets import tables
from tests.support.desk import work


def laid_out(case, content=None, question="Lending by branch", **shown):
    content = content or write_report(case.query, case.summary)
    return lay_out(case.query, case.result, case.summary, content, Presentation(question=question, **shown))


def html_of(case, content=None, **more):
    return as_html(laid_out(case, content, **more))


def tables_of(bag):
    """By title, each row as a dict."""
    found = tables(document_of(bag))
    return {each.title: [dict(zip(each.head, row, strict=True)) for row in each.rows] for each in found}


def rules_broken(bag, html):
    """By a run whose file was swapped for `html`."""
    done = work("compliance", bag=bag | {"report_html": bag["report_html"] | {"html": html}})
    return [finding["rule"] for finding in done.fields["compliance_result"]["findings"]]
