from types import SimpleNamespace

import pytest

from tests.support.tape import load_tape, random_book


@pytest.fixture(scope="session", params=[1, 2])
def book(request, tmp_path_factory):
    rows = random_book(request.param)
    name = load_tape(tmp_path_factory.mktemp("book"), f"random{request.param}", rows, records=["ana"])

    def at(day):
        return [row for row in rows if row.day == day and row.open]

    return SimpleNamespace(name=name, rows=rows, at=at)
