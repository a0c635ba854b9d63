"""From a run to the file that its user asked for."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from sqlalchemy import Connection

from iris_wot.errors import Conflict, Invalid
from iris_wot.hive import copies, views
from iris_wot.hive.hive import Hive
from iris_wot.wot.agent.bag import Entry, bag_of
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger.run import Run

if TYPE_CHECKING:
    from iris_wot.reports.document.blocks import Document

Format = Literal["pdf", "docx", "pptx", "xlsx", "csv"]

MEDIA_TYPES: dict[Format, str] = {
    "pdf": "application/pdf",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
}
_PAGED = ("pdf", "docx", "pptx")


async def export(hive: Hive, run: Run, form: Format, table: int = 1) -> bytes:
    """A CSV file holds one table, and `table` says which."""
    stored, kind = await hive.ledger.read(views.document, run)
    if kind != "text/html" or (run.web and form not in _PAGED):
        raise Conflict(f"The result of this web has no {form} form. Download it as it is, from /report.")
    entries = [] if run.web else await hive.ledger.read(_live, run)
    template = hive.config.templates.path(form, hive.home) if form in ("docx", "pptx") else None
    return await asyncio.to_thread(lambda: render(run, _laid_out(run, stored, entries), form, table, template))


def _live(connection: Connection, run: Run) -> Sequence[Entry]:
    return reading.entries(connection, run.id, run.flow.live) if run.flow else []


def _laid_out(run: Run, stored: bytes, entries: Sequence[Entry]) -> "Document":
    # The server starts without these modules and their libraries, and loads each when it is first asked for.
    from iris_wot.jobs.documents import document_of
    from iris_wot.reports.content import Presentation
    from iris_wot.reports.document import pages

    if run.web:
        return pages.as_document(stored)
    bag = bag_of(entries)
    if bag["report_html"].get("presentation"):
        return document_of(bag)
    # Format 1 kept none, so it is put together from the ledger and the stored page.
    shown = Presentation(
        question=run.will,
        run=run.id,
        lap=max(entry.lap for entry in entries),
        authors={name: entry.author for entry in entries for name in entry.fields},
        stand_ins={entry.agent: entry.stand_in for entry in entries if entry.stand_in},
        notes=run.notes,
        revision=run.inputs.get("revision"),
        **pages.charts_in(stored),
    )
    return document_of(bag, shown)


def render(run: Run, document: "Document", form: Format, table: int = 1, template: Path | None = None) -> bytes:
    from iris_wot.reports.words import words

    say, draft = words(document.formats.language), copies.draft_mark(run, document.formats.language)
    origin = " · ".join((*document.badges, f"IRIS {run.id[:8]}", f"SHA-256 {(run.report_sha256 or '')[:12]}"))
    if form == "pdf":
        from iris_wot.reports.document.pdf import as_pdf

        return as_pdf(document, draft, origin, run.updated)
    if form in _PAGED:
        from iris_wot.reports.document.office import flow, slides, word

        write = word.as_docx if form == "docx" else slides.as_pptx
        return write(document, flow.Stamp(draft, origin, run.id, run.updated), template)

    from iris_wot.reports.document import sheets

    tables = sheets.tables(document, written=form == "xlsx")
    warning = " · ".join(filter(None, (draft, *document.badges, say["groups_withheld"] * document.withholds)))
    if form == "csv":
        if table > len(tables):
            titles = "; ".join(f"{number}, {each.title}" for number, each in enumerate(tables, 1))
            raise Invalid(f"This report has no table {table}. It has: {titles or 'none'}.")
        return sheets.as_csv(tables[table - 1], (say["remark"], warning) if warning else None)
    status = [(say["remark"], draft or say["published"]), (say["run"], run.id), ("SHA-256", run.report_sha256)]
    about = sheets.Sheet(say["about"], (say["item"], say["report_content"]), [*sheets.about(document), *status])
    return sheets.as_workbook([*tables, sheets.text_sheet(document), about], warning)
