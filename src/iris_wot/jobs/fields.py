"""A report's schemas for the fields whose shape depends on the job."""

from iris_wot.reports.content import ReportContent as Content
from iris_wot.warehouse.query import Query as ParsedQuery

__all__ = ["Content", "ParsedQuery"]
