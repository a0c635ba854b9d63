"""Reading exported files back, with other tools than wrote them."""

import io
import shutil
import subprocess
from itertools import count, takewhile

import pytest
from python_calamine import CalamineWorkbook


def squeezed(text):
    return "".join(text.replace("\u200b", "").split())


def _poppler(content, program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"{program}, of poppler-utils, is not installed")
    return subprocess.run([program, *arguments], input=content, capture_output=True, check=True).stdout


def pages(content, squeeze=squeezed):
    return [squeeze(page) for page in _poppler(content, "pdftotext", "-raw", "-", "-").decode().split("\f")[:-1]]


def pixels(content):
    """Of every page, three bytes each."""
    return _poppler(content, "pdftoppm", "-r", "40", "-")


def sheets(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}


def csv_files(api, run):
    """The lines of each of a run's tables."""
    answers = (api.of(run, "export", format="csv", table=number) for number in count(1))
    found = takewhile(lambda answer: answer.is_success, answers)
    return [answer.content.decode("utf-8-sig").splitlines() for answer in found]
