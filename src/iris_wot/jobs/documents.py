"""From a run's bag to its document."""

from collections.abc import Mapping
from typing import Any

from iris_wot.documents import parse
from iris_wot.jobs.jobs import REPORT, job_of, part
from iris_wot.reports.content import Presentation, ReportHtml
from iris_wot.reports.document.blocks import Document
from iris_wot.warehouse.result import DataResult, DataSummary


def document_of(bag: Mapping[str, Any], shown: Presentation | None = None) -> Document:
    """By default, as its `report_html` presents it."""
    from iris_wot.credit.assessment import Assessment
    from iris_wot.jobs.report.layout import lay_out
    from iris_wot.reports.dossier.parts import Dossier

    job = job_of(bag["parsed_query"])
    fields = part(job, "fields")
    shown = shown or ReportHtml.model_validate(bag["report_html"]).presentation or Presentation()
    query = parse(fields.ParsedQuery, bag["parsed_query"], "parsed_query")
    content = parse(fields.Content, bag["report_content"], "report_content")
    if job == REPORT:
        result, summary = DataResult.model_validate(bag["data_result"]), DataSummary.model_validate(bag["data_summary"])
        return lay_out(query, result, summary, content, shown)
    data = (Assessment if job == "memo" else Dossier).model_validate(bag["data_summary"])
    document: Document = part(job, "layout").lay_out(query, data, content, shown)
    return document
