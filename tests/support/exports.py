"""Reading exported files back, with other tools than wrote them."""

import io
import shutil
import subprocess

import pytest
from python_calamine import CalamineWorkbook


def squeezed(text):
    return "".join(text.replace("\u200b", "").split())


def pages(content, squeeze=squeezed):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext, of poppler-utils, is not installed")
    text = subprocess.run(["pdftotext", "-raw", "-", "-"], input=content, capture_output=True, check=True).stdout
    return [squeeze(page) for page in text.decode().split("\f")[:-1]]


def sheets(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}
