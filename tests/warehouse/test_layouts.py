import io

import pytest
import xlsxwriter

from iris_wot.errors import Invalid
from iris_wot.warehouse.files.currencies import of_format
from tests.support.shared import shared
from tests.support.tidying import Tidy


def lines(text):
    return text.replace(" / ", "\n")


LAYOUTS = {
    "two rows": (
        "Report,,,, / Branch,Loans,,Deposits, / ,Number,Amount,Number,Amount / A,3,10,7,52",
        "Branch,Loans number,Loans amount,Deposits number,Deposits amount / A,3,10,7,52",
    ),
    "groups above": (
        ",Loans,,Deposits, / Branch,New,Old,Sight,Term / A,3,10,7,52",
        "Branch,Loans new,Loans old,Deposits sight,Deposits term / A,3,10,7,52",
    ),
    "a fuller upper row": (
        "Region,Branch,City,Loans, / ,,,Number,Amount / S,A,X,3,10",
        "Region,Branch,City,Loans number,Loans amount / S,A,X,3,10",
    ),
    "three rows": (
        "Branch,Loans,,, / ,Retail,,Firms, / ,New,Old,New,Old / A,1,2,3,4",
        "Branch,Loans retail new,Loans retail old,Loans firms new,Loans firms old / A,1,2,3,4",
    ),
    "units": ("Branch,Amount,Rate / ,k€,% / A,1,2 / B,3,4", "Branch,Amount k€,Rate % / A,1,2 / B,3,4"),
    "units beside words": ("Id,Amount,Rate / text,$, / L1,1,2", "Id text,Amount $,Rate / L1,1,2"),
    "a rule": ("Id,Amount / ---,--- / L1,1 / L2,5", "Id,Amount / L1,1 / L2,5"),
    "a title in two cells": (
        "Loan book,,Confidential, / Id,Branch,Amount,Rate / L1,A,1,2",
        "Id,Branch,Amount,Rate / L1,A,1,2",
    ),
    "a title with dates": (
        "From,2024-01-01,to,2024-12-31 / Id,Branch,Amount,Rate / L1,A,1,2",
        "Id,Branch,Amount,Rate / L1,A,1,2",
    ),
    "a first row with no label": ("Branch,Amount / ,n/a / B,3 / C,4", "Branch,Amount / ,n/a / B,3 / C,4"),
    "repeated": ("Branch,Amount,Amount / A,1,2", "Branch,Amount (1),Amount (2) / A,1,2"),
    "empty": (",Amount,Fee, / A,1,2, / B,3,4,", "Column 1,Amount,Fee / A,1,2 / B,3,4"),
    "an index": (",Branch,Amount / 0,A,5 / 1,B,7 / 3,C,1", "Branch,Amount / A,5 / B,7 / C,1"),
    "sep": ("sep=^ / Branch^Amount / A^1;5", "Branch,Amount / A,1;5"),
    "sep, a comma": ("sep=, / Branch,Amount / A,1", "Branch,Amount / A,1"),
    "years": (
        "Branch,2023,2024 / A,1,2 / B,,4",
        "Branch,Date,Amount / A,2023-12-31,1 / A,2024-12-31,2 / B,2024-12-31,4",
    ),
    "months with totals": (
        (
            "Deposits by branch,,,, / Branch code,Jan-25,Feb-25,Q1 2025,Total / 7,1,2,3,3 / 8,10,20,30,30 / "
            "Total,11,22,33,33"
        ),
        "Branch code,Date,Deposits / 7,2025-01-31,1 / 7,2025-02-28,2 / 8,2025-01-31,10 / 8,2025-02-28,20",
    ),
    "the year in the title": (
        "Budget 2026;; / Agence;janv.;févr. / A;1;2",
        "Agence,Date,Amount / A,2026-01-31,1 / A,2026-02-28,2",
    ),
    "a measure and a period": (
        "loan_id,balance_2025_01,balance_2025_02 / L1,5,4",
        "loan_id,Date,Balance / L1,2025-01-31,5 / L1,2025-02-28,4",
    ),
    "measures over periods": (
        "Branch,Loans,,Deposits, / ,2024,2025,2024,2025 / A,1,2,3,4",
        "Branch,Date,Loans,Deposits / A,2024-12-31,1,3 / A,2025-12-31,2,4",
    ),
    "periods over measures": (
        ",31/01/2025,,28/02/2025, / Branch,Actual,Budget,Actual,Budget / A,1,2,3,4",
        "Branch,Date,Actual,Budget / A,2025-01-31,1,2 / A,2025-02-28,3,4",
    ),
    "a tape with two years": (
        "Id,Amount,Income 2023,Income 2024 / L1,5,1,2",
        "Id,Amount,Income 2023,Income 2024 / L1,5,1,2",
    ),
    "written once": (
        "Region,Branch,Amount / S,A,1 / ,B,2 / N,C,4 / ,D,8",
        "Region,Branch,Amount / S,A,1 / S,B,2 / N,C,4 / N,D,8",
    ),
    "at two levels": (
        "Year,Region,Branch,Amount / 2024,S,A,1 / ,,B,2 / ,N,C,4 / 2025,S,A,8 / ,,B,17",
        "Year,Region,Branch,Amount / 2024,S,A,1 / 2024,S,B,2 / 2024,N,C,4 / 2025,S,A,8 / 2025,S,B,17",
    ),
    "with subtotals": (
        "Region,Branch,Amount / S,A,1 / ,B,2 / S total,,3 / N,C,4 / ,D,8 / N total,,12 / Grand total,,15",
        "Region,Branch,Amount / S,A,1 / S,B,2 / N,C,4 / N,D,8",
    ),
    "named by subtotals": (
        "Region,Branch,Amount / S,,3 / ,A,1 / ,B,2 / N,,12 / ,C,4 / ,D,8",
        "Region,Branch,Amount / S,A,1 / S,B,2 / N,C,4 / N,D,8",
    ),
    "named on a row of their own": (
        "Region,Branch,Amount / South,, / ,A,1 / ,B,2 / North,, / ,C,4",
        "Region,Branch,Amount / South,A,1 / South,B,2 / North,C,4",
    ),
    "signs": ("Branch,Amount / A,5 € / B,$4 / C,9 SEK", "Branch,Amount,Currency / A,5 €,EUR / B,$4,USD / C,9 SEK,SEK"),
}
PLAIN = [
    "Region,Branch,Amount / S,A,1 / ,B,2 / S,C,4 / ,D,8",
    "Id,Collateral,Branch,Amount / L1,House,A,1 / L2,,B,2 / L3,Car,A,4 / L4,,B,8",
    "Branch,Amount,Remark / A,1,late / B,2, / C,4,",
    "Branch,Fee,Amount / A,5,1 / B,,2 / C,,4",
    "Branch,Amount / A,5 € / B,4 EUR",
    "Currency,Amount / EUR,5 € / CAD,$4",
]


@pytest.mark.parametrize("case", LAYOUTS)
def test_a_layout_becomes_a_plain_table(case):
    written, plain = LAYOUTS[case]
    assert Tidy(lines(written)).rows == plain.split(" / ")


@pytest.mark.parametrize("written", PLAIN)
def test_a_plain_table_stays_as_it_is(written):
    found = Tidy(lines(written))
    assert (found.rows, found.table) == (written.split(" / "), {})


def test_each_guess_can_be_overruled():
    assert Tidy(lines(LAYOUTS["written once"][0]), "fill.region=no").columns["Region"] == ["S", "", "N", ""]
    assert Tidy(lines(PLAIN[0]), "fill.region=yes").columns["Region"] == ["S"] * 4
    assert Tidy(lines(LAYOUTS["years"][0]), "across=Deposits").rows[0] == "Branch,Date,Deposits"
    assert Tidy(lines(LAYOUTS["years"][0]), "across=no").rows[0] == "Branch,2023,2024"
    assert Tidy(lines(LAYOUTS["groups above"][0]), "header_rows=1").rows[0] == "Branch,New,Old,Sight,Term"


def test_months_with_no_year_need_one():
    assert Tidy("Branch,Jan,Feb\nA,1,2").question["key"] == "year"
    assert Tidy("Branch,Jan,Feb\nA,1,2", "year=2024").columns["Date"] == ["2024-01-31", "2024-02-29"]
    with pytest.raises(Invalid, match="run over a year's end"):
        Tidy("Branch,Nov,Dec,Jan\nA,1,2,3", "year=2024")


def test_a_row_in_two_currencies_is_refused():
    with pytest.raises(Invalid, match="line 3 has amounts in USD and in EUR"):
        Tidy("Amount,Fee\n$1,$2\n$3,4 €\n5 €,6 €")


def test_a_workbook_is_read_as_it_shows():
    assert Tidy(shared("cases/files/two-row-header.xlsx").read_bytes()).columns["Deposits amount"] == [
        "5200",
        "6400",
        "800",
    ]
    assert Tidy(shared("cases/files/currency-formats.xlsx").read_bytes()).columns["Currency"] == [
        "EUR",
        "JPY",
        "USD",
        "EUR",
    ]
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("C2:D2", "Loans")
        sheet.merge_range("B2:B3", "Branch")
        sheet.write_row("C3", ["Amount", "Yield", "Staff"])
        sheet.write_row("B4", ["A", 0, 0, 3])
        sheet.write("C4", -1.125, book.add_format({"num_format": '#,##0.00 "€"'}))
        sheet.write("D4", 0.04125, book.add_format({"num_format": 10}))
    assert Tidy(buffer.getvalue()).rows == ["Branch,Loans amount,Loans yield,Staff", "A,-1.1250 EUR,4.1250%,3"]


@pytest.mark.parametrize(
    ("written", "code"),
    [
        ("[$$-1009]#,##0", "CAD"),
        ("[$¥-804]#,##0", "CNY"),
        ("#,##0 [$kr-41D]", "SEK"),
        ("[$CHF] #,##0", "CHF"),
        ("[$$-en-AU]#,##0", "AUD"),
        ("[$$-40C]#,##0", "USD"),
        ('_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "USD"),
        ("#,##0.00\\ \\€", "EUR"),
        ("_-* #,##0\\ _€_-;\\-* #,##0\\ _€_-", None),
        ("[$-40C]d mmm yyyy", None),
        ('0 "days"', None),
    ],
)
def test_a_format_names_its_currency(written, code):
    assert of_format(written) == code
