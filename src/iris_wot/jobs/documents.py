"""From a run's bag to its document."""

from collections.abc import Mapping
from typing import Any

from iris_wot.jobs.registry import gather
from iris_wot.reports.content import Presentation, ReportHtml
from iris_wot.reports.document.blocks import Document


def document_of(bag: Mapping[str, Any], shown: Presentation | None = None) -> Document:
    """By default, as its `report_html` presents it."""
    shown = shown or ReportHtml.model_validate(bag["report_html"]).presentation or Presentation()
    job = gather(bag)
    return job.layout(job.content(bag), shown)
