"""Runs that were stored before the ledger kept what lists need: a title, and what their scope lies within."""

from contextlib import suppress
from functools import partial

from sqlalchemy import Connection, select

from iris_wot.errors import IrisError
from iris_wot.hive import views
from iris_wot.hive.hive import Hive
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.run import Run, Within
from iris_wot.wot.runtime.ledger.transaction import Transaction
from iris_wot.wot.runtime.progress import title_of


async def complete_earlier_runs(hive: Hive) -> None:
    """Any write gives a run its words, so they are found before anything else is written, and each only once."""

    def write(transaction: Transaction, run_id: str, title: str, within: Within) -> None:
        run = transaction.run(run_id)
        run.title, run.within = title, within

    while runs := await hive.ledger.read(_without_words):
        for run in runs:
            title, within = await hive.ledger.read(_title, run), await hive.webs.at(run.web).within(hive, run)
            await hive.ledger.write(run.id, partial(write, run_id=run.id, title=title, within=within))


def _without_words(connection: Connection) -> list[Run]:
    query = select(tables.runs.c.body).where(tables.runs.c.words.is_(None)).limit(500)
    return list(map(Run.model_validate_json, connection.execute(query).scalars()))


def _title(connection: Connection, run: Run) -> str:
    with suppress(IrisError):
        content, kind = views.document(connection, run)
        return title_of(content) if kind == "text/html" else ""
    return ""
