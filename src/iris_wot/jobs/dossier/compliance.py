"""`compliance`, for a dossier."""

import asyncio

from iris_wot.jobs.compliance import END_ROWS, Review, blocks, conclude, ends_of
from iris_wot.jobs.documents import document_of
from iris_wot.jobs.dossier.papers import auditor_of
from iris_wot.reports.compliance import RULES, verdict
from iris_wot.reports.content import Finding
from iris_wot.reports.dossier.auditor import Auditor
from iris_wot.wot.agent.desk import Desk

__all__ = ["briefing", "rules", "submit_review"]


async def rules(desk: Desk) -> None:
    await desk.call("submit_review")


async def submit_review(desk: Desk, args: Review) -> str:
    auditor, found = await _examine(desk)
    return conclude(desk, args, auditor.places, found, RULES)


async def briefing(desk: Desk) -> str:
    auditor, found = await _examine(desk)
    parts = auditor.dossier.parts
    tables = [
        {
            "reading": part.query.reading,
            "within": part.within,
            **ends_of(part.result, max(3, 2 * END_ROWS // len(parts))),
        }
        for part in parts
    ]
    return blocks(
        verdict(found),
        rules={rule.name: rule.requires for rule in RULES.values()},
        query={"job": auditor.content.job, "reading": auditor.ask.reading, "currency": auditor.currency},
        rows=ends_of(auditor.result, END_ROWS),
        tables=tables,
        prose=auditor.places,
    )


async def _examine(desk: Desk) -> tuple[Auditor, list[Finding]]:
    def examine() -> tuple[Auditor, list[Finding]]:
        auditor = auditor_of(desk.bag)
        return auditor, auditor.findings(lambda: document_of(desk.bag), desk.bag["report_html"]["html"])

    if "examined" not in desk.scratch:
        desk.scratch["examined"] = await asyncio.to_thread(examine)
    examined: tuple[Auditor, list[Finding]] = desk.scratch["examined"]
    return examined
