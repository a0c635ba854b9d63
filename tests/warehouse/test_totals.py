from random import Random

import pytest

from tests.support.importing import workbook
from tests.support.shared import shared
from tests.support.tidying import Tidy


def csv(text):
    """Rows are parted by slashes. One that starts with `*` is no data."""
    rows = [row.strip() for row in text.split(" / ")]
    return "\n".join(row.lstrip("*") for row in rows), [
        at for at, row in enumerate(rows, 1) if at > 1 and row[0] != "*"
    ]


TOTALS = {
    "all": "Branch,Amount / A,100 / B,210 / C,400 / *All branches,710",
    "any label": "Branch,Amount / A,1034.17 / B,2107.50 / C,411.03 / *France,3552.70",
    "any label above": "Branch,Amount / *Réseau,3552.70 / A,1034.17 / B,2107.50 / C,411.03",
    "no labels": "Region,Branch,Amount / S,A,100 / S,B,210 / *S,,310 / N,C,400 / N,D,830 / *N,,1230 / *,,1540",
    "above": "Region,Branch,Amount / *,,1540 / *S,,310 / S,A,100 / S,B,210 / *N,,1230 / N,C,400 / N,D,830",
    "grand total above": (
        "Region,Branch,Amount / *Bank,x,1540 / S,A,100 / S,B,210 / *S,,310 / N,C,400 / N,D,830 / *N,,1230"
    ),
    "all at the end": "Region,Branch,Amount / S,A,101 / N,C,400 / S,B,210 / N,D,830 / *S,,311 / *N,,1230",
    "unmarked subtotals": (
        "Name,Amount / A,101.5 / B,210.25 / *South,311.75 / C,400.1 / D,830 / E,7 / *North,1237.1 / *Bank,1548.85"
    ),
    "unmarked above": "Name,Amount / *South,311.75 / A,101.5 / B,210.25 / *North,1237.1 / C,400.1 / D,830 / E,7",
    "a group of one": "Region,Branch,Amount / E,F,55 / S,A,100 / S,B,210 / *Total S,,310 / *Total,,365",
    "one for each month": (
        "Month,Branch,Amount / 2025-01,A,11 / 2025-02,A,23 / 2025-01,B,57 / 2025-02,B,79 / "
        "*2025-01,All,68 / *2025-02,All,102"
    ),
    "rounded": "Branch,Amount / A,1200 / B,2300 / C,4100 / *Total,7601",
    "without cents": "Id,Branch,Amount / L1,A,1200.40 / L2,B,2300.31 / *Total,,3501",
    "with a rate": "Loan no,Amount,Rate,Term / 1,100,2.5,12 / 2,300,3.5,24 / *Total,400,3.25,18",
    "numbered rows": "Loan id,Amount / 17,100 / 18,300 / 19,50 / *,450",
    "an average": "Branch,Amount / A,100 / B,300 / *Total,400 / *Average,200",
    "French": "Agence;Encours / A;1 000,50 / B;(200,25) / C;30 / *Ensemble;830,25",
    "a company": "Id,Borrower,Amount / L1,Total Energies,5 / L2,EDF,7 / L3,Engie,9 / *Total,,21",
    "statement": (
        "Date,Text,Amount / *2025-01-01,Opening balance,5000 / 2025-01-10,Pay,2000 / "
        "2025-01-15,Rent,-800 / *2025-01-31,Closing balance,6200"
    ),
    "debits and credits": (
        "Date;Libellé;Débit;Crédit / *01/01/2025;Solde au 01/01;;500 / 13/01/2025;Loyer;80; / "
        "15/01/2025;Paie;;200 / *31/01/2025;Solde au 31/01;;620"
    ),
    "a side": "Text,Side,Amount / *Brought forward,C,500 / Rent,D,80 / Pay,C,200 / *Carried forward,C,620",
    "a running balance": (
        "Text,Amount,Balance / *Opening balance,,500 / Rent,-80,420 / Pay,200,620 / *Closing balance,,620"
    ),
    "two accounts": (
        "Account,Text,Amount / *A,Opening balance,50 / A,Fee,-5 / *A,Closing balance,45 / "
        "*B,Opening balance,7 / B,Pay,9 / *B,Closing balance,16"
    ),
}
DATA = {
    "two others": "Branch,Amount / A,100 / B,200 / C,300",
    "in the middle": "Branch,Amount / A,120.5 / B,230.25 / C,350.75 / D,17 / E,45",
    "a loan": "Loan id,Branch,Amount / L1,A,100 / L2,B,200 / L3,A,300 / L4,C,600",
    "a loan with no branch": "Loan id,Branch,Amount / L1,A,100 / L2,B,200 / L3,,300",
    "another amount says no": "Branch,Amount,Provision / A,101.5,3 / B,207.25,4 / C,300,9 / D,608.75,5",
    "equal rows": "Branch,Amount / A,50 / B,50 / C,50 / D,50 / E,50 / F,50",
    "a fee": "Text,Amount / Opening fee,50 / Rent,80 / Closing costs,20",
    "a company": "Borrower,Amount / EDF,1 / Engie,2 / Total Energies,3",
}


@pytest.mark.parametrize("case", TOTALS)
def test_a_total_or_a_balance_is_left_out_and_its_rows_are_said_to_agree(case):
    content, data = csv(TOTALS[case])
    found = Tidy(content)
    assert found.question is None and found.lines == data
    assert " agree with the file's " in found.reconciled[0].en and " concordent avec " in found.reconciled[0].fr
    assert not any(sign.isdigit() for text in found.reconciled for sign in text.en)
    assert len(Tidy(content, "totals=keep", "balances=keep").lines) == content.count("\n")


@pytest.mark.parametrize("case", DATA)
def test_a_row_that_is_a_sum_by_chance_is_kept(case):
    content, data = csv(DATA[case])
    found = Tidy(content)
    assert found.question is None and (found.lines, found.reconciled) == (data, ())


def test_ordinary_tables_raise_no_alarm():
    random = Random(1)
    for _ in range(60):
        top, step = random.choice([(5, 1), (30, 1000), (10**6, 1)])
        rows = [
            f"{random.choice(['A', 'B', 'C', 'D', ''])},{random.choice('wxyz')},{random.randint(1, top) * step}"
            for _ in range(random.choice([15, 40, 300]))
        ]
        found = Tidy("Branch,Product,Amount\nA,w,1\n" + "\n".join(rows))
        assert found.question is None and len(found.lines) == len(rows) + 1, rows


@pytest.mark.parametrize(
    ("text", "key", "said"),
    [
        ("Branch,Amount / A,100 / B,200 / C,300 / *France,600", "sums=skip", "Line 5 is equal to the sum"),
        ("Branch,Amount / A,100 / B,210 / C,400 / *All branches,760", "sums=skip", "a difference of -50"),
        ("Id,Branch,Amount / L1,A,100 / L2,B,210 / *,,400", "sums=skip", "a difference of -90"),
        ("Branch,Amount / A,100 / B,210 / *Total,400", "totals=skip", "a difference of -90"),
        (
            "Id,Branch,Amount / L1,A,100.5 / L2,B,210 / *Total,,400",
            "difference=89.5",
            "Line 4 gives 400.0 for 'Amount'",
        ),
        ("Id,Branch,Amount,Provision / L1,A,1,5 / L2,B,2,6 / *Total,,3,12", "difference=1", "for 'Provision'"),
        (
            "R,B,Amount / S,A,1 / S,B,2 / *S,,3 / N,C,4 / N,D,8 / *N,,19 / E,F,30 / E,G,11 / *E,,41",
            "difference=7",
            "Line 7",
        ),
        ("Text,Amount / *Opening balance,50 / Pay,20 / *Closing balance,75", "difference=5", "closing balance of 75"),
        ("Text,Amount / *Opening balance,50 / Pay,20 / Rent,-5", "balances=skip", "labelled as a balance"),
        (
            "Date,Text,Amount / *2025-01-01,Saldo,51 / 2025-01-02,A,20 / 2025-01-03,B,-5 / *2025-01-31,Saldo,66",
            "sums=balances",
            "equal",
        ),
    ],
)
def test_a_doubt_or_a_difference_stops_the_import_until_it_is_answered(text, key, said):
    content, data = csv(text)
    found, (name, value) = Tidy(content), key.split("=")
    assert found.question["key"] == name and value in found.choices and said in found.question["text"]
    answered = Tidy(content, key)
    assert answered.lines == data
    assert any("do not agree" in text.en for text in answered.reconciled) == ("difference" in found.question["text"])


def test_subtotals_of_which_only_some_add_up_are_asked_about():
    content = "R,B,Amount\nS,A,100\nS,B,170\nS,,310\nN,C,400\nN,D,830\nN,,1230"
    assert Tidy(content).question["key"] == "sums"
    assert Tidy(content, "sums=skip").choices == ["40"]


def test_an_accepted_difference_accepts_no_other():
    assert Tidy("Id,Branch,Amount\nL1,A,1\nL2,B,2\nTotal,,9", "difference=5").choices == ["6"]


def test_hidden_rows_that_the_total_lacks_are_named_as_the_cause():
    content = shared("cases/files/hidden-rows.xlsx").read_bytes()
    asked = Tidy(content)
    assert asked.choices == ["210", "hidden"] and "hidden in the sheet make it up" in asked.question["text"]
    assert Tidy(content, "difference=210").lines == [2, 3, 4, 5]
    shown = Tidy(content, "difference=hidden")
    assert shown.lines == [2, 4, 5] and "agree with the file's own total" in shown.reconciled[0].en


def test_each_sheet_has_its_own_totals():
    header = ["Branch", "Amount"]
    book = workbook(A=[header, ["A", 1], ["B", 2], ["", 3]], B=[header, ["A", 4], ["B", 5], ["C", 7], ["", 16]])
    found = Tidy(book, "sheet=*")
    assert (found.columns["Amount"], found.table["skip_lines"]) == (["1", "2", "4", "5", "7"], {"A": [4], "B": [5]})
