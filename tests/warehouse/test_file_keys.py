"""A table's keys for several files, counted days, scales and layouts, as `iris load` applies them."""

import csv
import io
from decimal import Decimal
from random import Random

import pytest
import yaml

from iris_wot.accounts import OWNER_NAME
from iris_wot.errors import Invalid
from iris_wot.warehouse.catalog import Table
from iris_wot.warehouse.files import delimited
from iris_wot.warehouse.files.tables import files_of, read_table
from tests.support.importing import ask, bring
from tests.support.shared import shared
from tests.support.warehouse import store


@pytest.fixture
def read(tmp_path):
    def read(content, columns, **options):
        (tmp_path / "a.csv").write_text(content, newline="")
        table = Table.model_validate({"file": "a.csv", "columns": columns, **options})
        batches = read_table(table, files_of(table, tmp_path))
        return [row for b in batches for row in zip(b.lines.tolist(), *(c.to_pylist() for c in b.columns), strict=True)]

    return read


@pytest.mark.parametrize(
    ("column", "cells", "values"),
    [
        ({"type": "decimal", "times": 1000}, "1.5 -2 7%", "1500 -2000 0.07"),
        ({"type": "decimal", "times": "0.01"}, "4.5 4.5%", "0.045 0.045"),
        ({"type": "date", "format": "sas"}, "0 -1 17000", "1960-01-01 1959-12-31 2006-07-18"),
        ({"type": "date", "format": "unix"}, "1 19782", "1970-01-02 2024-02-29"),
        ({"type": "date", "latest_year": 2030}, "13/1/67 13/1/30 13/1/2067", "1967-01-13 2030-01-13 2067-01-13"),
        ({"type": "date", "month_end": True}, "2024-02-27 2025-03-31", "2024-02-29 2025-03-31"),
        ({"type": "date", "value": "2026-01-31"}, "x y", "2026-01-31 2026-01-31"),
    ],
)
def test_a_columns_keys_say_how_its_cells_are_read(read, column, cells, values):
    content = "id,cell\n" + "".join(f"L,{cell}\n" for cell in cells.split())
    assert [row[2] for row in read(content, {"id": "text", "cell": column})] == values.split()


def test_lines_are_skipped_only_in_the_file_that_they_were_counted_in(read):
    keys = {"columns": {"a": "text", "b": "integer"}, "skip_lines": [3], "rows": 1}
    assert read("a,b\nx,1\n,1\n", **keys) == [(2, "x", "1")]
    with pytest.raises(Invalid, match="gives 2 rows, and the table's `rows` is 1"):
        read("a,b\nx,1\ny,2\n,3\n", **keys)


def test_cells_and_lines_are_the_same_wherever_a_piece_ends(read, monkeypatch):
    random = Random(1)
    for _ in range(40):
        odd = random.choice([[], ['x"y', "a,b"], ["a\nb", "é\r\nz", '"']])
        rows = [[random.choice(["p", "é", "", *odd]), str(n)] for n in range(20)]
        text = io.StringIO(newline="")
        writer = csv.writer(
            text, lineterminator=random.choice(["\n", "\r\n", "\r"]), quoting=csv.QUOTE_ALL if odd else 0
        )
        writer.writerow(["a", "b"])
        expected, label = [], None
        for row in rows:
            writer.writerows([[]] * (random.random() < 0.1))
            expected.append((len(text.getvalue().splitlines()) + 1, label := row[0] or label, row[1]))
            writer.writerow(row)
        monkeypatch.setattr(delimited, "PIECE_CHARS", random.choice([7, 30, 100]))
        assert read(text.getvalue(), {"a": "text", "b": "integer"}, fill_down="a") == expected


def test_each_file_of_a_table_is_read_by_its_own_keys_and_a_record_counts_once(tmp_path):
    (tmp_path / "jan.csv").write_text("id,branch,granted,lent\nL1,\\N,2025-12-05,100\nL2,,2026-01-09,20\n,,,120\n")
    (tmp_path / "feb.csv").write_text(
        "id;branch;granted;Lent (k€)\nL1;B;2025-12-05;0,9\n;B;2026-02-02;0\nL3;;2026-02-02;0,5\n"
    )
    columns = {"day": {"type": "date", "value": "2026-01-31"}, "id": "text", "branch": "text", "granted": "date"}
    second = {
        "day": {"type": "date", "value": "2026-02-28"},
        "lent": {"type": "decimal", "header": "Lent (k€)", "times": 1000},
    }
    also = [{"file": "feb.csv", "columns": second, "skip_lines": [3], "fill_down": "branch"}]
    table = {"file": "jan.csv", "key": ["day", "id"], "columns": columns | {"lent": "decimal"}, "skip_lines": [4]}
    fact = {"table": "loan", "kind": "flow", "date": "granted", "once": "day", "dimensions": {"branch": "branch"}}
    catalog = {
        **{"name": "parts", "title": "Parts", "currency": "EUR", "as_of": "2026-02-28"},
        "tables": {"loan": table | {"also": also}},
        "facts": {"lending": fact | {"record": {"key": "id", "label": "loan", "plural": "loans"}}},
        "dimensions": {"branch": {"label": "branch"}},
        "metrics": {
            "lent": {
                "label": "lent",
                "description": "Lent.",
                "fact": "lending",
                "kind": "sum",
                "value": "lent",
                "unit": "money",
            }
        },
    }
    (tmp_path / "c.yaml").write_text(yaml.safe_dump(catalog))
    assert store().load(tmp_path / "c.yaml", tmp_path)["tables"] == {"loan": 4}
    assert ask("lent by branch", "parts") == {"\\N": 100, "(blank)": 20, "B": 500}


@pytest.mark.parametrize(
    ("name", "content", "question", "expected"),
    [
        ("subtotals-unlabelled.csv", None, "Total amount", 1540),
        ("opening-balance.csv", None, "Total amount in January 2025", 1050),
        ("merged-saved-as-csv.csv", None, "Amount in South", 365),
        ("two-row-header.xlsx", None, "Deposits amount by branch", {"Lyon": 5200, "Nice": 6400, "Metz": 800}),
        ("currency-formats.xlsx", None, "Amount by currency", {"EUR": 930, "JPY": 21000, "USD": 400}),
        (
            "wide.csv",
            "Deposits by branch\nBranch,Jan-25,Feb-25\nA,1.5,2\nB,10,20\n,11.5,22\n",
            "Deposits in January 2025",
            Decimal("11.5"),
        ),
    ],
)
def test_a_load_of_a_draft_gives_the_imports_own_data(tmp_path, name, content, question, expected):
    content = content.encode() if content else shared(f"cases/files/{name}").read_bytes()
    assert bring(content, name="laid", filename=name, importer=OWNER_NAME)["loaded"]
    assert ask(question, "laid") == expected
    (tmp_path / name).write_bytes(content)
    (tmp_path / "c.yaml").write_text(store().describe("laid", OWNER_NAME)["text"])
    assert not store().load(tmp_path / "c.yaml", tmp_path)["changed"]


@pytest.mark.parametrize("rows", ["Amount\n5 €\n9 SEK", "Amount,Currency\n$5,EUR\n$9,SEK"])
def test_amounts_in_two_currencies_are_kept_apart_whatever_their_signs(rows):
    bring(rows)
    assert {
        metric.apart for metric in store().source("mine", reader="ana").catalog.metrics.values() if metric.value
    } == {"currency"}
    assert ask("amount by currency") == {"EUR": 5, "SEK": 9}
