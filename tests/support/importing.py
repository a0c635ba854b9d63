"""Importing a file into this process's warehouse, and asking about it in words."""

import io
import tempfile
from decimal import Decimal
from pathlib import Path

import xlsxwriter

from iris_wot.accounts import OWNER_NAME
from iris_wot.questions import Decline, read_question
from iris_wot.warehouse.order import ImportRequest, Upload
from iris_wot.wot.agent.desk import Stop
from tests.support.warehouse import answer, importer_of, store


def bring(content, *answers, name="mine", filename="data.csv", importer="ana", **more):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "upload").write_bytes(content.encode() if isinstance(content, str) else content)
        given = {"replace": "yes"} | dict(pair.split("=", 1) for pair in answers)
        return store().bring(
            ImportRequest(name=name, importer=importer, files=[Upload(path=path, name=filename)], answers=given, **more)
        )


def send(files, *answers, name="mine", importer="ana", append=True, **more):
    """Several files by name, or none, for answers alone. Unless it appends, it starts the catalog anew."""
    if not append and name in store().listed(OWNER_NAME):
        store().remove(name)
    with tempfile.TemporaryDirectory() as folder:
        uploads = [Upload(path=Path(folder) / str(number), name=own) for number, own in enumerate(files)]
        for upload, content in zip(uploads, files.values(), strict=True):
            upload.path.write_bytes(content.encode() if isinstance(content, str) else content)
        given = dict(pair.split("=", 1) for pair in answers)
        order = ImportRequest(name=name, importer=importer, files=uploads, answers=given, append=append, **more)
        return store().bring(order)


def start(files, *answers, **more):
    return send(files, *answers, append=False, **more)


def reading(question, name="mine"):
    query = read_question(question, store().source(name, reader=importer_of(name)))
    if isinstance(query, Decline) and query.outcome == "needs_input":
        raise Stop(query.outcome, query.reason, query.choices)
    assert not isinstance(query, Decline), query
    return query


def ask(question, name="mine"):
    """The first metric: by group, or alone where there is no breakdown."""
    query = reading(question, name)
    rows = answer(query)[0].rows
    found = {" ".join(row[d] for d in query.dimensions): Decimal(row[query.metrics[0]]) for row in rows}
    return found if query.dimensions else found[""]


def keys(result):
    return [question["key"] for question in result["questions"]]


def told(result):
    return "\n".join(result["assumptions"])


def workbook(**sheets):
    """Each sheet is its rows, or a function that fills it."""
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if callable(rows):
                rows(sheet)
                continue
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return buffer.getvalue()
