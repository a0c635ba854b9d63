import bz2
import gzip
import io
import lzma
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iris_wot.errors import Invalid
from iris_wot.warehouse.catalog import Table
from iris_wot.warehouse.files import dates, numbers
from iris_wot.warehouse.files.blocks import texts
from iris_wot.warehouse.files.columns import usual_numbers
from iris_wot.warehouse.files.tables import files_of, read_table
from tests.support.archives import mislabelled

CLEAN = "due_date,country,amount\n2024-02-01,NA,1234.5\n2024-02-29,Côte,-7\n"
ROWS = [("2024-02-01", "NA", "1234.5"), ("2024-02-29", "Côte", "-7")]


def zipped(content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("a.csv", content)
    return buffer.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, columns=None, **options):
        (tmp_path / "a.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        columns = columns or {"due_date": "date", "country": "text", "amount": "decimal"}
        table = Table.model_validate({"file": "a.csv", "columns": columns, **options})
        batches = read_table(table, files_of(table, tmp_path))
        return [row for batch in batches for row in zip(*(cells.to_pylist() for cells in batch.columns), strict=True)]

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|").replace("\n", "\r"),
        CLEAN.replace("\n", ",\r\n").encode("utf-8-sig"),
        gzip.compress(CLEAN.encode()),
        bz2.compress(CLEAN.encode()),
        lzma.compress(CLEAN.encode()),
        zipped(CLEAN),
        "Loans, 2024\n;;\n Due Date ;COUNTRY;Amount\n\n01/02/2024;NA;1\u202f234,50 €\n;;\n29/02/2024;Côte;(7)\n",
        'amount, country, due_date\n"$1,234.50", NA, 2/1/24\n-7.0, Côte, 2/29/24\n',
        "due_date;country;amount\n1.2.2024;NA;1.234,5\n29 février 2024;Co\u0302te;7-\n",
        'due_date,country,amount\n"Feb 1, 2024",NA,1.2345E3\n2024-02-29T23:00:00-05:00,Côte,−7\n',
        "due_date,country,amount\n20240201,NA,1234.5\ndue_date,country,amount\n29-Feb-24,Côte,-7",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, content):
    assert read(content) == ROWS


def test_the_catalog_settles_what_the_file_cannot(read):
    assert read(CLEAN.encode("cp1252"), encoding="cp1252") == ROWS
    assert read(CLEAN.encode("utf-16"), encoding="utf-16") == ROWS
    assert read(CLEAN + ",Total,1227.5\nSource: the ledger\n", skip={"Country": ["Total"]}) == ROWS
    columns = {"day": {"type": "date", "format": "%m/%d/%Y"}, "amount": "decimal"}
    assert read("day;amount\n01/02/2024;1,234\n01-03-2024;?\n", columns, decimal=",", missing=["?"]) == [
        ("2024-01-02", "1.234"),
        ("2024-01-03", None),
    ]


def test_a_later_row_settles_an_earlier_one(read):
    assert read("a;b\n1,234;1,234\n0,5;1,234.5\n", {"a": "decimal", "b": "decimal"}) == [
        ("1.234", "1234"),
        ("0.5", "1234.5"),
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("01/02/2024;FR;1", "line 3, column 'due_date': '01/02/2024' could be 2024-02-01 or 2024-01-02.*`format`"),
        ("2024-01-01;FR;1,234", "line 3, column 'amount': '1,234' could be 1234 or 1.234.*`decimal`"),
        ("13/01/2024;FR;1\n01/13/2024;FR;1", "line 4.*does not fit the column's other values"),
        ("2024-01-01;FR;1.5\n2024-01-01;FR;1,5", "line 4.*does not fit the column's other values"),
        ('2024-01-01;"F\nR";1\n2023-02-29;FR;1', "line 5.*is not a date"),
        ("9999-12-31;FR;1", "outside the years"),
        ("2024-01-01;FR;NaN", "is not a number"),
        ("2024-01-01;FR;1e400", "limit of 18 digits"),
        ("2024-01-01;FR", "line 3 has 2 cells where the header has 3"),
        ("2024-01-01;F;R;1", "line 3 has 4 cells"),
        ('2024-01-01;"FR;1\n2024-01-01;FR;1', "line 3 cannot be read.*quotes"),
        ("2024-01-01;C\udcf4te;1", "line 3.*is not in UTF-8.*cp1252"),
    ],
)
def test_a_bad_or_ambiguous_row_is_refused_with_its_line(read, rows, message):
    with pytest.raises(Invalid, match=rf"a\.csv, .*{message}"):
        read(f"due_date;country;amount\n\n{rows}\n".encode(errors="surrogateescape"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("due_date;land;amount\n", "no column 'country'. Its header seems to be: 'due_date', 'land', 'amount'"),
        ("due_date,country,amount,amount\n", "several columns named 'amount'"),
        (gzip.compress(CLEAN.encode())[:-9], "Cannot read"),
        ("x" * 1_000_001, "line over the limit"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_refused(read, content, message):
    with pytest.raises(Invalid, match=message):
        read(content)


@given(
    st.from_regex(r"-?[$€]?[0-9]{1,4}([ ,.][0-9]{3}){0,2}([.,][0-9]{1,11})?( ?€| USD)?", fullmatch=True),
    st.sampled_from([".", ",", None]),
)
def test_the_quick_reading_of_a_number_is_the_full_one(text, mark):
    quick, *others = usual_numbers(texts([text, "x", "1\n2", None]), mark).to_pylist()
    assert quick in (None, numbers.readings(text).get(mark or ".")) and others == [None] * 3


@pytest.mark.parametrize(
    ("text", "pattern", "day"),
    [
        ("2024-02", None, "2024-02-29"),
        ("02/2024", None, "2024-02-29"),
        ("févr.-24", None, "2024-02-29"),
        ("aout 2024", None, "2024-08-31"),
        ("T3 2024", None, "2024-09-30"),
        ("2024Q4", None, "2024-12-31"),
        ("202402", "%Y%m", "2024-02-29"),
        ("45351", "excel", "2024-02-29"),
    ],
)
def test_a_period_stands_for_its_last_day(text, pattern, day):
    assert set(dates.readings(text, pattern).values()) == {day}


def test_a_damaged_zip_or_workbook_is_refused(read):
    book = io.BytesIO()
    with zipfile.ZipFile(book, "w") as archive:
        for name in ("xl/workbook.xml", "xl/worksheets/sheet1.xml"):
            archive.writestr(name, CLEAN * 500)
    for content in (*mislabelled(zipped(CLEAN * 500)), *mislabelled(book.getvalue())):
        with pytest.raises(Invalid, match=r"a\.csv"):
            read(content)
