"""A folder as one version of a web."""

import io
import os
import sys
import zipfile

import pytest

from iris_wot.errors import Invalid
from iris_wot.wot.architect.loading import compiled
from iris_wot.wot.design import code, snapshot
from iris_wot.wot.design.design import Agent, Design
from iris_wot.wot.design.plan import Plan
from tests.support.desk import work

WEB = """
from __future__ import annotations
from pathlib import Path
import email.message
import wording.plain
from iris_wot import Web
from models import Letter

web = Web("letters", mission="Write.", goal="letter")

@web.member(produces="letter")
def write() -> Letter:
    from wording.plain import GREETING
    return Letter(text=GREETING + wording.plain.END + (Path(__file__).parent / "name.txt").read_text())
"""
FILES = {
    "web.py": WEB,
    "email.py": "raise SystemExit('the standard library comes first')",
    "models.py": "from pydantic import BaseModel\nclass Letter(BaseModel):\n    text: str",
    "wording/plain.py": "GREETING, END = 'Dear', ' '",
    "name.txt": "Ada",
}


def folder_of(path, files=()):
    for name, text in (FILES | dict(files)).items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(text)
    return path


def letter_of(web):
    design = Design(name="alone", agents=(Agent(name="write"),), goal=("letter",))
    return work("write", plan=Plan.of(design, web.members)).fields["letter"]["text"]


def test_the_same_files_give_the_same_hash_and_secrets_stay_out(tmp_path):
    private = [".env", ".git/config", "env/pyvenv.cfg", "env/lib.py", "__pycache__/web.pyc", "home/ledger.sqlite"]
    private += ["home/keys/tokens.key", "data/big.csv", "notes.log"]
    one = folder_of(tmp_path / "one")
    other = folder_of(tmp_path / "other", dict.fromkeys(private, "x") | {".irisignore": "data/\n*.log"})
    os.utime(other / "web.py", (0, 0))
    (other / "loop").symlink_to(other)
    assert snapshot.take(one) == snapshot.take(other)
    assert zipfile.ZipFile(io.BytesIO(snapshot.take(other).content)).namelist() == sorted(FILES)


def test_two_versions_in_one_process_keep_their_own_helpers_and_files(tmp_path):
    first = compiled(folder_of(tmp_path))
    second = compiled(folder_of(tmp_path, {"wording/plain.py": "GREETING, END = 'Hi', ', '", "name.txt": "Bo"}))
    assert (letter_of(first), letter_of(second)) == ("Dear Ada", "Hi, Bo")
    assert first.code != second.code and not {"web", "models", "wording"} & sys.modules.keys()


def test_a_reference_that_the_release_stored_still_resolves(tmp_path):
    (tmp_path / "rules.py").write_text("ANSWER = 42")
    assert code.resolve(f"{tmp_path}/rules.py@0123456789abcdef:ANSWER") == 42


def test_a_folder_over_the_limit_is_refused_with_the_file(tmp_path):
    with (folder_of(tmp_path) / "tape.csv").open("wb") as file:
        file.truncate(snapshot.MAX_BYTES)
    with pytest.raises(Invalid, match=r"limit of 20 MB .* at tape.csv"):
        snapshot.take(tmp_path)


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"models.py": "\n1 / 0"}, "Cannot import web.py: ZeroDivisionError: division by zero (models.py, line 2)"),
        ({"models.py": "def broken(:"}, "SyntaxError: invalid syntax (models.py, line 1)"),
        ({"models.py": ""}, "cannot import name 'Letter' from 'models' (models.py)"),
        ({"web.py": "import sys; sys.exit(3)"}, "SystemExit: 3 (web.py, line 1)"),
        ({"web.py": ""}, "web.py must declare one web"),
        ({"web.py": WEB.replace('(produces="letter")', "")}, "Say what a member produces"),
        ({"web.py": WEB.replace('goal="letter"', 'goal="leter"')}, "no produced field named 'leter'"),
        ({"ledger.sqlite": ""}, "is a home of IRIS"),
    ],
)
def test_a_broken_folder_is_told_in_its_authors_terms(tmp_path, files, told):
    with pytest.raises(Invalid) as error:
        compiled(folder_of(tmp_path, files))
    assert told in str(error.value)
