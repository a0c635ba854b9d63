import bz2
import gzip
import io
import lzma
from datetime import date, datetime
from decimal import Decimal

import pyarrow
import pyarrow.parquet
import pytest

from iris_wot.accounts import OWNER_NAME
from iris_wot.errors import Invalid, NotFound
from iris_wot.warehouse.fetching.plan import make_plan
from iris_wot.warehouse.files import delimited, packing
from iris_wot.wot.agent.desk import Stop
from tests.support.documents import reviewed
from tests.support.importing import ask, bring, keys, reading, told, workbook
from tests.support.shared import shared
from tests.support.summaries import Case
from tests.support.warehouse import answer, query, store

HEADER = ["loan_id", "date", "country", "amount"]
ROWS = [
    ["L1", date(2024, 1, 15), "NA", 1200.5],
    ["L2", date(2024, 2, 3), "FR", 300.125],
    ["L3", date(2024, 2, 25), "NA", 99.5],
]
CLEAN = "".join(",".join(map(str, row)) + "\n" for row in (HEADER, *ROWS))
BY_COUNTRY = {"NA": 1300, "FR": Decimal("300.125")}
SNAPSHOTS = (
    "month,branch,amount,balance\n"
    "2024-10-31,Lyon,1,10\n2024-10-31,Nice,2,20\n"
    "2024-11-30,Lyon,3,30\n2024-11-30,Nice,4,40\n"
    "2024-12-31,Lyon,5,50\n2024-12-31,Nice,6,60\n"
)
FRENCH = """Portefeuille de prêts;;;;;;
Montants en milliers d'euros;;;;;;

N° de prêt;Nom du client;Agence;Date d'octroi;Montant accordé;Taux;Durée (mois)
001;Jean Dupont;Lyon;15/01/2024;1 000,00;2,0 %;12
002;Total Energies;Lyon;03/02/2024;3 000,00;4,0 %;24
Sous-total;;Lyon;;4 000,00;;
003;Jean Dupont;Évry;04/03/2024;500,50;n.d.;24
Total général;;;;4 500,50;3,5 %;
Source : entrepôt crédit
"""


def unverified(asked):
    return reviewed(Case(asked, *answer(asked))).findings


def parquet():
    columns = dict(zip(HEADER, map(list, zip(*ROWS, strict=True)), strict=True))
    columns["date"] = [datetime.combine(day, datetime.max.time()) for day in columns["date"]]
    pyarrow.parquet.write_table(pyarrow.table(columns | {"tags": [[1]] * 3}), buffer := io.BytesIO())
    return buffer.getvalue()


FORMS = {
    "clean": CLEAN,
    "tabs and a BOM": CLEAN.replace(",", "\t").encode("utf-8-sig"),
    "decimal commas": "Loans;;;\n\n" + CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n;;;\r\n"),
    "day first": CLEAN.replace("2024-01-15", "15/01/2024").replace("2024-02-03", "03/02/2024"),
    "month first": CLEAN.replace("2024-01-15", "1/15/24").replace("2024-02-03", "2/3/24"),
    "a stray spelling": CLEAN.replace("25,NA", "25,na."),
    "xz": lzma.compress(CLEAN.encode()),
    "a total": CLEAN + "Total,,,1600.125\n",
    "a bare total": CLEAN + ",,,1600.125\n",
    "xlsx": workbook(Notes=[["About"], ["An extract"]], Data=[[], ["", "Loans"], *(["", *r] for r in (HEADER, *ROWS))]),
    "packed xlsx": gzip.compress(workbook(Data=[HEADER, *ROWS])),
    "parquet": parquet(),
    "packed parquet": gzip.compress(parquet()),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_gives_one_answer_however_it_was_saved(form):
    result = bring(FORMS[form])
    assert (result["loaded"], result["rows"], keys(result)) == (True, 3, ["currency"])
    assert ask("amount by country") == BY_COUNTRY
    assert ask("number of loans in February 2024") == 2


def test_a_french_extract_is_asked_about_in_either_language():
    result = bring(FRENCH)
    assert ask("Montant accordé par agence") == ask("Amount by branch") == {"Lyon": 4_000_000, "Évry": 500_500}
    assert ask("Taux moyen") == Decimal("0.035")
    assert ask("Nombre de prêts par durée") == {"24": 2, "12": 1}
    assert ask("How many customers?") == 2
    assert "Multiplied by 1,000" in told(result) and "2 rows, the first at line 7" in told(result)
    source = store().source("mine", reader="ana")
    assert (source.catalog.currency, keys(result)) == ("EUR", [])
    assert ask("Top 1 client by amount") == {"Total Energies": 3_000_000}
    bring(FRENCH, "role.Nom du client=identifier")
    assert "Dupont" not in store().source("mine", reader="ana").model_dump_json()


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("content", [FRENCH, SNAPSHOTS], ids=["events", "snapshots"])
def test_reports_on_a_draft_pass_compliance(content, language):
    bring(content, *["kind=stock"] * (content == SNAPSHOTS))
    catalog = store().source("mine", reader="ana").catalog
    for metric in catalog.metrics:
        assert not unverified(query("mine", metric, catalog.cuts(metric)[0], language=language))


@pytest.mark.parametrize(
    "content",
    [
        SNAPSHOTS,
        SNAPSHOTS.replace("-31,", ",").replace("-30,", ","),
        SNAPSHOTS.replace("month", "day").replace("10-31", "12-02").replace("11-30", "12-17"),
        SNAPSHOTS.replace("month", "year,month").replace("-31,", ",").replace("-30,", ",").replace("-", ","),
        "".join(f"{number or 'id'},{line}\n" for number, line in enumerate(SNAPSHOTS.splitlines())),
    ],
    ids=["month ends", "months", "any days", "year and month", "numbered rows"],
)
def test_nothing_is_summed_over_snapshots_until_the_user_has_said(content):
    result = bring(content)
    assert result["loaded"] and "kind.amount" in keys(result) and "kind.balance" not in keys(result)
    assert ask("balance in 2024") == 110
    with pytest.raises(Stop, match="a stock or a flow"):
        ask("amount in 2024")
    assert not [key for key in keys(bring(content, "kind.amount=flow")) if key.startswith("kind")]
    assert (ask("amount in 2024"), ask("balance in 2024")) == (21, 110)


def test_an_undecided_amount_is_answered_only_where_both_readings_agree():
    for question in (*bring(SNAPSHOTS)["examples"], "amount by month", "amount in November 2024", "balance in 2024"):
        make_plan(reading(question), store().source("mine", reader="ana"))
    for question in ("amount in 2024", "amount by branch", "amount by quarter"):
        with pytest.raises(Stop, match="a stock or a flow"):
            make_plan(reading(question), store().source("mine", reader="ana"))
    bring(SNAPSHOTS, "kind=stock")
    make_plan(reading("amount in 2024"), store().source("mine", reader="ana"))


def test_a_running_balance_beside_payments_is_not_summed():
    rows = "".join(f"T{n},A{n % 2},2024-01-{n * n},5,{5 * n}\n" for n in range(1, 6))
    assert "kind.balance" in keys(bring("transaction_id,account_id,date,amount,balance\n" + rows))
    assert ask("total amount") == 25


@pytest.mark.parametrize(
    ("content", "given", "question", "expected"),
    [
        ("date,amount\n01/02/2024,1\n03/04/2024,2\n", "dates=dmy", "amount in February 2024", 1),
        ("date,amount\n01/02/2024,1\n03/04/2024,2\n", "dates=mdy", "amount in March 2024", 2),
        ("date,amount\n010224,1\n030424,2\n", "dates=dmy", "amount in April 2024", 2),
        ("branch;amount\nLyon;1,234\nNice;2,000\n", "decimal=point", "total amount", 3234),
        ("branch;amount\nLyon;1,234\nNice;2,000\n", "decimal=comma", "total amount", Decimal("3.234")),
        ("branch;amount\nÉvry;1\nNice;2\n".encode("cp1252"), "encoding=cp1252", "amount in Évry", 1),
        ("branch\tamount\nÉvry\t1\nNice\t2\n".encode("utf-16"), "encoding=utf-16", "amount in Évry", 1),
        ("month,branch,amount\nJan,Lyon,1\nFeb,Lyon,2\n", "date=none", "total amount", 3),
        ("date,branch,amount\n,A,1\n2024-01-31,B,2\n2024-02-29,A,3\n,B,4\n", "date=none", "total amount", 10),
        ("year,week,amount\n2024,1,1\n2024,2,2\n", "date=year", "amount in 2024", 3),
        ("borrower,amount\nTotal,7\nEngie,2\nEDF,1\n", "totals=keep", "total amount", 10),
        (workbook(A=[HEADER, *ROWS[:2]], B=[HEADER, ROWS[2]]), "sheet=*", "number of loans", 3),
    ],
    ids=range(12),
)
def test_what_has_two_readings_is_asked_and_not_loaded(content, given, question, expected):
    before = store().version(bring(CLEAN)["name"], "ana")
    result = bring(content)
    key, value = given.split("=")
    assert (result["loaded"], keys(result), store().version("mine", "ana")) == (False, [key], before)
    assert value in [choice["value"] for choice in result["questions"][0]["choices"]]
    assert bring(content, given)["loaded"] and ask(question) == expected


@pytest.mark.parametrize(
    ("content", "answers", "message"),
    [
        (CLEAN + "L4,2024-03-01,FR,abc\n", (), r"^data\.csv, line 5, column 'amount': 'abc' is not a number"),
        (CLEAN + "L4,2024-02-30,FR,1\n", (), "line 5, column 'date'.* is not a date"),
        (CLEAN + "L4,,FR,1\n", (), "line 5 has no date"),
        (CLEAN + "L4,2024-03-01,FR,1,000\n", (), "line 5 has 5 cells"),
        (workbook(Data=[HEADER, *ROWS, ["L4", ROWS[0][1], "FR", "abc"]]), (), "sheet 'Data', line 5"),
        (workbook(Data=lambda sheet: (sheet.write("A1", 1), sheet.write("XFD99999", 1))), (), "over the limit"),
        (workbook(Data=[HEADER, *ROWS])[:-40], (), "Cannot read"),
        (parquet()[:-9], (), "Cannot read data.csv as Parquet"),
        ("amount,fee\n5 €,$1\n$4,2 €\n", (), "line 2 has amounts in EUR and in USD"),
        ("1,2\n3,4\n", (), "has no header"),
        ("", (), "is empty"),
        (CLEAN, ("curency=EUR",), "No question has the key 'curency'.*currency"),
        (CLEAN, ("kind=both",), "one of: stock, flow"),
    ],
    ids=range(13),
)
def test_a_failed_import_names_its_cause_and_leaves_the_old_data(content, answers, message):
    bring(CLEAN)
    with pytest.raises(Invalid, match=message):
        bring(content, *answers)
    assert ask("amount by country") == BY_COUNTRY


@pytest.mark.parametrize("packer", [gzip, bz2, lzma])
def test_a_file_that_unpacks_too_far_is_refused_before_a_row_is_read(monkeypatch, packer):
    monkeypatch.setattr(packing, "MAX_UNPACKED_BYTES", 10_000)
    monkeypatch.delattr(delimited.Delimited, "_opened")
    # In two streams, so that the size at a gzip's end is that of the small one.
    with pytest.raises(Invalid, match="unpacks to over the limit"):
        bring(packer.compress(CLEAN.encode() + b"\n" * 20_000) + packer.compress(b"\n"))


def test_a_merged_label_is_each_rows_and_a_rate_is_weighted():
    def fill(sheet):
        sheet.write_row(0, 0, ["Encours en k€ au 31/12/2024"])
        sheet.write_row(1, 0, ["Région", "Agence", "Encours", "Taux de NPL"])
        sheet.merge_range(2, 0, 3, 0, "Sud")
        sheet.write_row(2, 1, ["Nice", 1.125, 0.01])
        sheet.write_row(3, 1, ["Toulon", 3.375, 0.05])

    bring(workbook(Encours=fill))
    assert ask("encours par région en décembre 2024") == {"Sud": 4500}
    assert ask("taux de NPL") == Decimal("0.04")


def test_cells_with_no_value_are_told_of():
    def fill(sheet):
        for number, row in enumerate([HEADER, *ROWS]):
            sheet.write_row(number, 0, row)
        sheet.write_formula("D3", "=1/0", None, "#DIV/0!")

    assert "Rows with no 'amount' (empty, or a spreadsheet's error): 1, the first at line 3" in told(
        bring(workbook(Data=fill))
    )
    bring(CLEAN.replace("99.5", "NA"))
    assert ask("average amount in NA") == Decimal("1200.5")


def test_a_total_repeated_on_each_row_of_a_customer_is_left_out():
    rows = "".join(f"L{n},C{n % 8},{n},{1000 + n % 8}\n" for n in range(24))
    assert "would count it again): 'income'" in told(bring("loan_id,customer_id,amount,income\n" + rows))


def test_any_heading_and_value_stays_text():
    bring(
        "select,Order,`x'; DROP TABLE y --,金額,True,period\n'a\\',1.5,2.5,3.5,4.5,z\n<b>,1,1,1,1,z\n",
        "scale=1000",
    )
    rows = answer(query("mine", "order x_drop_table_y column column_true", "select"))[0].rows
    assert list(rows[0].values()) == ["'a\\'", "1500", "2500", "3500", "4500"]


def test_a_draft_is_a_catalog_to_edit_and_load(tmp_path):
    bring(FRENCH, name="edited", filename="prêts.csv", importer=OWNER_NAME)
    (tmp_path / "prêts.csv").write_text(FRENCH)
    (tmp_path / "c.yaml").write_text(text := store().describe("edited", OWNER_NAME)["text"])
    assert not store().load(tmp_path / "c.yaml", tmp_path)["changed"]
    (tmp_path / "c.yaml").write_text(text.replace("times: '1000'", "times: '1'"))
    store().load(tmp_path / "c.yaml", tmp_path)
    assert ask("total amount", "edited") == Decimal("4500.5")
    with pytest.raises(Invalid, match="is taken"):
        bring(FRENCH, name="edited", importer=OWNER_NAME)


def test_an_import_replaces_only_its_senders_own():
    bring(CLEAN, name="bobs", importer="bob", quota=1)
    for name in ("bobs", "BOBS", "demo", "Demo"):
        with pytest.raises(Invalid, match="is taken"):
            bring(CLEAN, name=name)
    assert bring(SNAPSHOTS, name="bobs", importer="bob", quota=1)["loaded"]
    with pytest.raises(Invalid, match="limit of 1 imported"):
        bring(CLEAN, name="more", importer="bob", quota=1)
    store().remove("bobs")
    with pytest.raises(NotFound):
        store().version("bobs", "bob")
    assert bring(CLEAN, name="bobs")["loaded"] and ask("amount by country", "bobs") == BY_COUNTRY


def test_real_files_give_what_their_written_catalogs_give():
    def written(*asked):
        store(asked[0])
        return {row[asked[2]]: Decimal(row[asked[1]]) for row in answer(query(*asked))[0].rows}

    bring(shared("data/berka/loan.asc").read_bytes())
    assert ask("total amount by status in 1997") == written("berka", "total_disbursed", "loan_status", "1997")
    bring(next(shared("data/ibrd").glob("*.csv")).read_bytes())
    assert ask("Due to IBRD by region") == written("ibrd", "outstanding_balance", "region")
    assert "NA" in ask("number of loans by country code")


def test_a_report_on_one_stage_of_a_loan_tape_passes_the_claim_checker():
    rows = (f"2024-0{month}-30,{n},{n % 3 + 1},{100 * n + month}\n" for month in (6, 9) for n in range(1, 7))
    bring("as_of_date,loan_id,stage,ead\n" + "".join(rows))
    assert ask("exposure in stage 3") == 718
    assert not unverified(reading("exposure in stage 3"))
