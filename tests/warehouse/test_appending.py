"""Next month's file, and files of other kinds: lookups, budgets and rates."""

import csv
from collections import defaultdict
from decimal import Decimal

import pytest

from iris_wot.accounts import OWNER_NAME
from iris_wot.errors import Invalid
from iris_wot.warehouse import registry
from iris_wot.warehouse.importing import shelf
from iris_wot.warehouse.layout import KEPT_PREFIX, fact_table
from iris_wot.wot.agent.desk import Stop
from tests.support.importing import ask, keys, reading, send, start, told, workbook
from tests.support.shared import shared
from tests.support.warehouse import answer, connect, query, source, store

HEADER = "loan_id,branch_code,origination_date,original_amount,balance\n"
JANUARY = {"tape_2026-01-31.csv": HEADER + "L1,B1,2025-03-04,500,100\nL2,B2,2025-06-15,700,200\n"}
FEBRUARY = {"tape_2026-02-28.csv": HEADER + "L1,B1,2025-03-04,500,90\nL3,B3,2026-02-17,50,50\n"}
MARCH = {"tape_2026-03-31.csv": HEADER + "L1,B1,2025-03-04,500,80\nL3,B3,2026-02-17,50,40\nL4,B1,2026-03-20,9,9\n"}


def by_month(metric="balance"):
    rows = answer(query("mine", metric, "period", "2026-01-01..2026-12-31", grain="month"))[0].rows
    return {row["period"][-2:]: Decimal(row[metric]) for row in rows if row[metric] and Decimal(row[metric])}


def tapes(*names):
    return {path.name: path.read_bytes() for name in names for path in sorted(shared("data/tapes").glob(name))}


def rows_of(name):
    return list(csv.DictReader((shared("data/tapes") / name).open()))


def summed(rows, key, value):
    found = defaultdict(Decimal)
    for row in rows:
        found[key(row)] += Decimal(row[value])
    return dict(found)


def kept_files():
    return {name for name in registry.tables(connect()) if name.startswith(KEPT_PREFIX)}


def test_months_added_one_by_one_give_what_one_history_gives(monkeypatch):
    def contents():
        catalog, version = source("mine").catalog, source("mine").version
        rows = [
            connect().query(f"SELECT * FROM {fact_table(version, f)} ORDER BY ALL").result_rows for f in catalog.facts
        ]
        return rows, [each.model_copy(update={"edges": {}}) for each in source("mine").coverage.values()]

    start(tapes("history.csv"), "currency=EUR")
    whole, months = contents(), list(tapes("tape_*").items())
    start(dict(months[:2]), "currency=EUR")
    # A later month is added without reading an earlier one.
    monkeypatch.setattr(shelf.Shelf, "path", lambda self, digest: self._paths[digest])
    for files in (months[2:3], months[3:7], months[7:]):
        result = send(dict(files))
        assert (result["loaded"], result["questions"]) == (True, [])
    assert result["rows"] == 391
    assert contents() == whole


def test_an_earlier_month_can_come_last():
    start(MARCH)
    send(JANUARY | FEBRUARY)
    assert by_month() == {"01": 300, "02": 140, "03": 129}
    assert ask("amount lent in 2025") == 1200
    assert "Loans that were closed" in source("mine").catalog.metrics["amount_lent"].description.en


def test_the_same_date_twice_replaces_that_date_alone_after_asking():
    history = "as_of,loan_id,balance\n" + "".join(f"2026-0{m}-28,L{n},{m * n}\n" for m in (1, 2, 3) for n in (1, 2))
    start({"history.csv": history})
    corrected = {"february.csv": "as_of,loan_id,balance\n2026-02-28,L1,70\n"}
    refused = send(corrected)
    assert (refused["loaded"], keys(refused), by_month()) == (False, ["replace"], {"01": 3, "02": 6, "03": 9})
    assert send(corrected, "replace=yes")["loaded"] and by_month() == {"01": 3, "02": 70, "03": 9}
    assert send({}, "scale=1000")["loaded"] and by_month() == {"01": 3000, "02": 70_000, "03": 9000}


def test_leave_to_replace_is_not_remembered():
    start(JANUARY | FEBRUARY)
    send({"tape_2026-02-28 (1).csv": HEADER + "L1,B1,2025-03-04,500,1\n"}, "replace=yes")
    assert keys(send({}, "as_of@tape_2026-02-28 (1).csv=2026-01-31")) == ["replace@tape_2026-02-28 (1).csv"]
    assert by_month() == {"01": 300, "02": 1}


def test_more_rows_of_one_date_are_added_only_if_no_loan_is_there_twice():
    start(JANUARY)
    with pytest.raises(Invalid, match="counted twice"):
        send(JANUARY, "replace=add")
    with pytest.raises(Invalid, match=r"not unique.*L1"):
        send({"more_2026-01-31.csv": HEADER + "L1,B1,2025-03-04,500,7\n"}, "replace=add")
    send({"more_2026-01-31.csv": HEADER + "L9,B1,2025-03-04,500,7\n"}, "replace=add")
    assert ask("total balance") == 307


def test_a_failed_append_leaves_the_catalog_and_keeps_no_file():
    start(JANUARY | FEBRUARY)
    before = store().version("mine", "ana"), kept_files()
    with pytest.raises(Invalid, match=r"tape_2026-04-30.csv, line 2.*'abc' is not a number"):
        send(MARCH | {"tape_2026-04-30.csv": HEADER + "L1,B1,2025-03-04,500,abc\nL3,B3,2026-02-17,50,4\n"})
    assert (store().version("mine", "ana"), kept_files()) == before


def test_a_file_is_kept_only_while_its_catalog_has_it():
    store().sweep(())
    others = (start(JANUARY, name="gone") and store().remove("gone")) or kept_files()
    start(JANUARY | FEBRUARY, name="gone")
    send({"tape_2026-02-28.csv": HEADER + "L1,B1,2025-03-04,500,1\n"}, "replace=yes", name="gone")
    store().sweep(())
    assert len(kept_files() - others) == 3  # two files, and their study
    store().remove("gone")
    assert kept_files() == others


def test_changed_columns_are_named_and_a_renaming_is_never_guessed():
    start(JANUARY)
    renamed = "loan_id,branch_code,origination_date,original_amount,CRD,provision\nL1,B1,2025-03-04,500,90,3\n"
    (question,) = send({"tape_2026-02-28.csv": renamed})["questions"]
    assert (question["key"], [each["value"] for each in question["choices"]]) == (
        "same.balance",
        ["CRD", "provision", "none"],
    )
    assert "new, and have no value in the earlier files: 'provision'" in told(
        send({"tape_2026-02-28.csv": renamed}, "same.balance=CRD")
    )
    assert send({"tape_2026-03-31.csv": renamed.replace("90,3", "80,4")})["loaded"]
    assert by_month() == {"01": 300, "02": 90, "03": 80}
    assert ask("provisions") == 4
    with pytest.raises((Stop, AssertionError)):
        ask("provisions in January 2026")


@pytest.mark.parametrize(
    ("first", "second", "key"),
    [
        (JANUARY, {"tape.csv": FEBRUARY["tape_2026-02-28.csv"]}, "as_of"),
        ({"a.csv": JANUARY["tape_2026-01-31.csv"]}, FEBRUARY, "as_of@a.csv"),
    ],
)
def test_a_file_that_nothing_dates_is_asked_about(first, second, key):
    start(first)
    (question,) = send(second)["questions"]
    assert question["key"] == key
    assert send(second, f"{key}={question['choices'][0]['value']}")["loaded"]
    assert by_month() == {"01": 300, "02": 140}


def test_sheets_named_for_months_are_so_many_snapshots():
    sheets = {
        name: [["loan_id", "balance"], ["L1", n], ["L2", n]] for n, name in enumerate(["Jan 2026", "Feb 2026"], 1)
    }
    assert start({"tapes.xlsx": workbook(**sheets)}, "sheet=*")["loaded"]
    assert by_month() == {"01": 2, "02": 4}


def test_a_join_counts_unmatched_rows_and_multiplies_none():
    start(JANUARY | FEBRUARY)
    result = send({"branches.csv": "Branch code,Region\nb1,North\nb2,North\nb8,South\nb9,South\n"})
    assert "Rows of tape with no match: 1 of 4" in told(result) and "that match none: 2" in told(result)
    assert ask("balance by region") == {"North": 90, "(blank)": 50}
    send(MARCH)
    assert ask("balance by region") == {"North": 89, "(blank)": 40}
    assert str(source("mine").catalog.as_of) == "2026-03-31"


def test_a_file_with_several_rows_for_a_loan_takes_the_loan_s_groups():
    start(JANUARY)
    send({"guarantees.csv": "loan_id,kind,cover amount\nL1,house,10.5\nL1,cash,20\nL2,cash,40\n"})
    assert ask("cover amount by branch") == {"B1": Decimal("30.5"), "B2": 40}
    assert ask("balance by branch") == {"B1": 100, "B2": 200}


def test_a_joined_amount_stays_at_its_own_date():
    start(JANUARY)
    send({"ecl.csv": "loan_id,provision\nL1,5\nL2,1\nL7,100\n"})
    assert (ask("provisions"), ask("provision rate")) == (6, Decimal("0.02"))
    send(FEBRUARY)
    assert by_month("provision") == {"01": 6}


def test_a_file_that_shares_nothing_is_asked_about():
    start(JANUARY)
    other = {"staff.csv": "team,headcount\nA,3\nB,4\n"}
    assert keys(send(other)) == ["use"]
    assert send(other, "use=separate")["loaded"] and ask("total balance") == 300


def test_a_year_s_files_answer_by_region_and_against_budget():
    assert start(tapes("tape_*", "branches.csv", "budget.csv"), "currency=EUR")["questions"] == []
    regions = {row["branch_code"]: row["region"] for row in rows_of("branches.csv")}
    book = rows_of("tape_2026-08-31.csv")
    assert ask("loan portfolio by region") == summed(
        book, lambda row: regions[row["branch_code"]], "outstanding_balance"
    )
    budget = [row for row in rows_of("budget.csv") if row["month"] in ("2026-04", "2026-05", "2026-06")]
    metrics = source("mine").catalog.metrics
    assert (metrics["outstanding_balance"].budget, metrics["amount_lent"].budget) == (
        "budget_balance",
        "budget_new_lending",
    )
    assert ask("budget new lending in Q2 2026") == sum(Decimal(row["budget_new_lending"]) for row in budget)
    compared = answer(reading("balance against budget for branch B03"))[0].rows[0]
    assert Decimal(compared["budget_balance"]) == Decimal(rows_of("budget.csv")[-4]["budget_balance"])
    closing = summed(budget[-6:], lambda row: regions[row["branch_code"]], "budget_balance")
    assert ask("budget balance by region in Q2 2026") == closing


def test_currencies_stay_apart_until_rates_convert_them():
    assert keys(start(tapes("multi_*"))) == ["currencies"]
    own = summed(rows_of("multi_currency_2026-08-31.csv"), lambda row: row["currency"], "outstanding_balance")
    assert ask("outstanding balance by currency") == own
    with pytest.raises(Stop):
        ask("total outstanding balance")
    lacking = b"".join(line for line in tapes("rates.csv")["rates.csv"].splitlines(True) if b"08-31,CHF" not in line)
    assert "The rates lack 'CHF 2026-08-31'" in told(send({"rates.csv": lacking}))
    send(tapes("rates.csv"), "replace=yes")
    assert (ask("total outstanding balance"), source("mine").catalog.currency) == (Decimal("2710153.26"), "EUR")
    send(tapes("tape_2026-08-31.csv"), "replace=add", "same.currency=none")
    assert ask("total outstanding balance") == Decimal("2710153.26") + Decimal("36887911.49")


def test_a_label_that_is_no_currency_is_not_what_the_rates_lead_to():
    start(tapes("multi_*") | {"rates.csv": tapes("rates.csv")["rates.csv"] + b"2026-08-31,Home unit,1.0000\n"})
    assert (ask("total outstanding balance"), source("mine").catalog.currency) == (Decimal("2710153.26"), "EUR")
    start(tapes("multi_*") | {"rates.csv": tapes("rates.csv")["rates.csv"].replace(b"EUR,", b"Home unit,")})
    assert (ask("total outstanding balance"), source("mine").catalog.currency) == (Decimal("2710153.26"), "EUR")


def test_which_way_a_rate_goes_is_asked_unless_its_heading_says():
    loans = {"loans_2026-01-31.csv": "loan_id,currency,balance\nL1,EUR,100\nL2,USD,100\n"}
    start(loans | {"fx.csv": "currency,rate\nEUR,1\nUSD,1.25\n"})
    with pytest.raises(Stop, match="What does “rate” give"):
        ask("total balance")
    assert send({}, "rates@loans=divide")["loaded"] and ask("total balance") == 180


def test_a_draft_of_several_files_is_a_catalog_to_load(tmp_path):
    files = JANUARY | FEBRUARY | {"branches.csv": "branch_code,region\nB1,North\nB2,South\n"}
    start(files, name="several", importer=OWNER_NAME)
    for name, content in (files | {"c.yaml": store().describe("several", OWNER_NAME)["text"]}).items():
        (tmp_path / name).write_text(content)
    assert not store().load(tmp_path / "c.yaml", tmp_path)["changed"]


def test_only_the_importer_can_add_or_answer():
    start(JANUARY)
    for files in (FEBRUARY, {}):
        with pytest.raises(Invalid, match="is taken"):
            send(files, "currency=USD", importer="bob")


@pytest.mark.parametrize(("told", "total"), [("EUR", 5), ("converted", 7)])
def test_several_currencies_can_be_narrowed_to_one(told, total):
    start({"a.csv": "currency,amount\nEUR,1\nUSD,2\nEUR,4\n"}, f"currencies={told}")
    assert ask("total amount") == total


@pytest.mark.parametrize(
    ("stages", "order"),
    [(("3", "1", "2"), ("1", "2", "3")), (("S2", "POCI", "S1"), ("S1", "S2")), (("2a", "2b", "1"), "natural")],
)
def test_a_tapes_stages_run_from_the_best_to_the_worst(stages, order):
    rows = "".join(f"L{number},{stages[number % 3]},{100.5 + number}\n" for number in range(12))
    start({"tape_2026-01-31.csv": "loan_id,stage,balance\n" + rows})
    assert source("mine").catalog.dimensions["stage"].order == order
