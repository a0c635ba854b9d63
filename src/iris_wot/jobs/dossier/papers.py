"""A dossier's bag, as its author and its auditor take it."""

import asyncio
from collections.abc import Mapping
from typing import Any

from iris_wot.documents import parse
from iris_wot.jobs.dossier.author import Author
from iris_wot.jobs.registry import job_of, part
from iris_wot.reports.dossier.auditor import Auditor
from iris_wot.reports.dossier.parts import Ask, Content, Dossier
from iris_wot.warehouse.result import DataResult
from iris_wot.wot.agent.desk import Desk, Stop


def author_of(bag: Mapping[str, Any]) -> Author:
    author: Author = _fields(bag).Author(*_asked(bag))
    return author


def auditor_of(bag: Mapping[str, Any]) -> Auditor:
    blank = {"job": job_of(bag["parsed_query"]), "title": "", "executive_summary": "", "sections": ()}
    result = parse(DataResult, bag.get("data_result"), "data_result")
    content = parse(Content, bag.get("report_content", blank), "report_content")
    auditor: Auditor = _fields(bag).Auditor(*_asked(bag), result, content)
    return auditor


async def publish(desk: Desk, dossier: Dossier) -> None:
    """Produces `data_summary`, and the `data_result` that follows from it."""
    if any(each.summary.version != dossier.version for each in dossier.parts):
        raise Stop("failed", "This run has no pin, and its catalog was loaded again while it was being read.")
    author = await asyncio.to_thread(author_of, {**desk.bag, "data_summary": dossier})
    desk.put("data_result", await asyncio.to_thread(author.result))
    desk.put("data_summary", dossier)


def _fields(bag: Mapping[str, Any]) -> Any:
    return part(job_of(bag["parsed_query"]), "fields")


def _asked(bag: Mapping[str, Any]) -> tuple[Ask, Dossier]:
    ask = parse(_fields(bag).ParsedQuery, bag["parsed_query"], "parsed_query")
    return ask, parse(Dossier, bag.get("data_summary"), "data_summary")
