"""From a run's bag to its document."""

from collections.abc import Mapping
from typing import Any

from iris_wot.documents import parse
from iris_wot.jobs.registry import gather, is_package, job_of, part
from iris_wot.reports.content import Presentation, ReportHtml
from iris_wot.reports.document.blocks import Document


def document_of(bag: Mapping[str, Any], shown: Presentation | None = None) -> Document:
    """By default, as its `report_html` presents it."""
    shown = shown or ReportHtml.model_validate(bag["report_html"]).presentation or Presentation()
    if is_package(name := job_of(bag["parsed_query"])):
        return _of_package(name, bag, shown)
    job = gather(bag)
    return job.layout(job.content(bag), shown)


def _of_package(job: str, bag: Mapping[str, Any], shown: Presentation) -> Document:
    from iris_wot.credit.assessment import Assessment

    fields = part(job, "fields")
    query = parse(fields.ParsedQuery, bag["parsed_query"], "parsed_query")
    content = parse(fields.Content, bag["report_content"], "report_content")
    data = Assessment.model_validate(bag["data_summary"])
    document: Document = part(job, "layout").lay_out(query, data, content, shown)
    return document
