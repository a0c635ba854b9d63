"""From a run to the file that its user asked for."""

import asyncio
from contextlib import nullcontext
from typing import Any, Literal

from iris_wot.errors import Conflict, Invalid
from iris_wot.hive import copies, views
from iris_wot.hive.hive import Hive
from iris_wot.jobs.jobs import evidence_of
from iris_wot.warehouse.result import rows_are_partial
from iris_wot.wot.runtime.ledger.run import Run

Format = Literal["pdf", "xlsx", "csv"]

MEDIA_TYPES: dict[Format, str] = {
    "pdf": "application/pdf",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
}
_WORDS = {
    "en": ("About", "Item", "Text", "Report", "Note", "Run", "Published"),
    "fr": ("À propos", "Élément", "Texte", "Rapport", "Remarque", "Exécution", "Publié"),
}
_WITHHELD = {"en": "Small groups are withheld", "fr": "De petits groupes sont masqués"}
_FIELDS = {"parsed_query", "data_result", "data_summary", "report_content"}


async def export(hive: Hive, run: Run, form: Format, table: int = 1) -> bytes:
    """A CSV file holds one table, and `table` says which."""
    document, kind = await hive.ledger.read(views.document, run)
    if kind != "text/html" or (run.web and form != "pdf"):
        raise Conflict(f"The result of this web has no {form} form. Download it as it is, from /report.")
    bag = {} if form == "pdf" else await hive.ledger.read(views.bag, run, _FIELDS)
    # Typst uses every core, so PDFs take turns. They wait here, where waiting holds no thread.
    async with hive.typesetting if form == "pdf" else nullcontext():
        return await asyncio.to_thread(render, run, document, bag, form, table)


def render(run: Run, document: bytes, bag: dict[str, Any], form: Format, table: int = 1) -> bytes:
    # The server starts without these libraries, and loads each when it is first asked for.
    from iris_wot.hive.exports.outline import language_of, parse, text_of

    page = parse(document)
    language = language_of(page)
    draft = copies.draft_mark(run, language)
    # "Synthetic data" and "Restricted" go wherever a page or a sheet goes.
    badges = [text_of(badge) for masthead in page.find_class("masthead") for badge in masthead.find_class("badge")]
    if form == "pdf":
        from iris_wot.hive.exports.pdf import pdf

        origin = (*badges, f"IRIS {run.id[:8]}", f"SHA-256 {(run.report_sha256 or '')[:12]}")
        return pdf(page, draft, " · ".join(origin), run.updated)

    from iris_wot.hive.exports.sheets import as_csv, as_workbook

    about, item, text, report, note, run_word, published = _WORDS[language]
    tables = evidence_of(bag).tables()
    withheld = _WITHHELD[language] * rows_are_partial(bag["data_summary"])
    warning = " · ".join(filter(None, (draft, *badges, withheld)))
    if form == "csv":
        if table > len(tables):
            titles = "; ".join(f"{number}, {each[0]}" for number, each in enumerate(tables, 1))
            raise Invalid(f"This report has no table {table}. It has: {titles or 'none'}.")
        return as_csv(tables[table - 1], (note, warning) if warning else None)
    # What the report's head tells its reader, so that the numbers do not travel without it.
    terms = page.xpath("body/header//dt[following-sibling::dd]")
    lines = [line for caution in page.find_class("caution") for line in caution.iter("p")]
    told: list[list[str | None]] = [[report, page.findtext("head/title")]]
    told += [[text_of(term), text_of(term.getnext())] for term in terms]
    told += [[note, text_of(line)] for line in (*lines, *page.xpath("//*[@id='sources']/p"))]
    told += [[note, draft or published], [run_word, run.id], ["SHA-256", run.report_sha256]]
    return as_workbook(tables, (about, [item, text], told), warning)
