"""What an import makes of a tape's rows and columns, and what it leaves open."""

from decimal import Decimal

import pytest

from iris_wot.errors import Invalid
from iris_wot.wot.agent.desk import Stop
from tests.support.documents import reviewed
from tests.support.importing import ask, keys, send, start, told
from tests.support.summaries import Case
from tests.support.warehouse import answer, query, source, store

TAPE = """N° de prêt;Emprunteur;Agence;Date d'octroi;Montant initial;CRD;Taux;Jours de retard;Stade;Provision;Garantie
P1;Durand;Lyon;15/01/2024;1000;600;2,0;0;1;6;1200
P2;Martin;Lyon;20/03/2025;400;300;4,0;45;2;30;
P3;Durand;Nice;25/03/2025;200;100;8,0;120;3;50;800
"""


def tape(content=TAPE, *answers, **more):
    return start({"encours_2025-12-31.csv": content}, "currency=EUR", *answers, **more)


def waits(question, words):
    with pytest.raises(Stop, match=words):
        ask(question)


def test_the_usual_measures_come_with_a_tape_in_both_languages():
    assert tape()["questions"] == []
    expected = {
        "Total balance": 1000,
        "Loan portfolio by branch": {"Lyon": 900, "Nice": 100},
        "Encours par agence": {"Lyon": 900, "Nice": 100},
        "Outstanding balance by branch Q4 2025": {"Lyon": 900, "Nice": 100},
        "How many loans": 3,
        "Nombre d'emprunteurs": 2,
        "Taux de créances douteuses": Decimal("0.1"),
        "Delinquency rate": Decimal("0.4"),
        "Average interest rate": Decimal("0.032"),
        "LTV": Decimal("0.35"),
        "Amount lent in 2025": 600,
        "Nombre de nouveaux prêts en 2024": 1,
        "Balance by arrears bucket": {"Up to date": 600, "30-59 days": 300, "90 days or more": 100},
    }
    assert {question: ask(question) for question in expected} == expected
    assert round(ask("Default rate"), 4) == Decimal("0.3333")


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_report_on_each_measure_passes_compliance(language):
    tape(TAPE, "coverage=defaulted")
    for metric in source("mine").catalog.metrics:
        asked = query("mine", metric, "agence", "2025", language=language)
        assert not reviewed(Case(asked, *answer(asked))).findings, metric


@pytest.mark.parametrize(
    ("content", "total"),
    [
        ("issue_month,grade,balance\nJan-2018,A,1\nJan-2018,B,2\nFeb-2018,A,4\nFeb-2018,B,8\n", 15),
        ("loan_id,date,balance\nL1,2025-01-31,1\nL2,2025-01-31,2\nL3,2025-02-28,4\nL4,2025-02-28,8\n", 15),
        ("loan_id,date,balance\nL1,2025-01-31,1\nL2,2025-01-31,2\nL1,2025-02-28,4\nL2,2025-02-28,8\n", 12),
        ("loan_id,dt_x,balance\nL1,2025-01-31,1\nL2,2025-01-31,2\nL1,2025-02-28,4\nL2,2025-02-28,8\n", 12),
        ("loan_id,opened,balance\nL1,2025-01-31,1\nL2,2025-01-31,2\nL3,2025-02-28,4\nL4,2025-02-28,8\n", 15),
    ],
)
def test_keys_and_values_say_whether_a_date_is_a_snapshot(content, total):
    start({"tape.csv": content})
    assert ask("total balance") == total


def test_a_doubt_holds_up_only_the_figures_that_rest_on_it_and_is_asked_once():
    header = "loan_id,loan_amount,funded_amount,status,balance\n"
    start({"t_2026-01-31.csv": header + "L1,10,9,Current,5\nL2,20,20,Late,7\nL3,40,30,Charged Off,0\n"}, "currency=EUR")
    assert (ask("total balance"), ask("total funded_amount"), ask("total loan_amount")) == (12, 59, 70)
    waits("original amount", "Which column is the original amount")
    waits("number of defaults", "When is a loan in default")
    send({}, "which.lent=funded_amount", "default=status")
    assert (ask("original amount"), ask("number of defaults")) == (59, 1)
    send({"t_2026-02-28.csv": header + "L1,10,9,Current,4\nL2,20,20,Charged Off,0\nL3,40,30,Charged Off,0\n"})
    assert ask("number of defaults") == 2
    send({}, "default=auto")
    waits("number of defaults", "When is a loan in default")


def test_an_order_of_day_and_month_waits_unless_it_decides_the_snapshot():
    assert start({"a.csv": "granted,age,amount\n06/02/2024,30,1\n09/04/2024,41,2\n"})["loaded"]
    assert ask("total amount") == 3
    for question in ("amount in February 2024", "median age in February 2024", "amount by origination month"):
        waits(question, "Which day is")
    snapshots = "as of,loan_id,balance\n01/02/2024,L1,1\n02/01/2024,L1,2\n"
    result = start({"a.csv": snapshots})
    assert (result["loaded"], keys(result)) == (False, ["dates"])


def test_what_is_never_summed():
    columns = {
        "x": lambda n: n + 1,
        "num_accounts": lambda n: n % 5,
        "open_credit_lines": lambda n: n * 7 % 40,
        "term_months": lambda n: 12 * (1 + n % 3),
        "months_since_last_credit_check": lambda n: n * 3,
        "first_credit": lambda n: 1980 + n,
        "share": lambda n: f"0.{n + 10}",
        "fico": lambda n: 600 + n,
        "balance": lambda n: 100 * n,
    }
    tape("\n".join([",".join(columns), *(",".join(str(cell(n)) for cell in columns.values()) for n in range(40))]))
    summed = {name: metric.unit for name, metric in source("mine").catalog.metrics.items() if metric.kind == "sum"}
    assert summed == {"num_accounts": "count", "open_credit_lines": "count", "balance": "money"}


def test_actual_and_budget_rows_are_never_added():
    rows = "2026-08,Lyon,Actual,100\n2026-08,Lyon,Budget,120\n2026-09,Lyon,Actual,110\n2026-09,Lyon,Budget,130\n"
    start({"a.csv": "month,branch,scenario,amount\n" + rows + "2026-10,Lyon,Budget,140\n"}, "kind=flow")
    waits("total amount", "never added")
    assert (ask("actual amount in Q3 2026"), ask("budget in Q3 2026")) == (210, 250)
    assert source("mine").catalog.metrics["actual_amount"].budget == "budget_amount"


def test_debits_and_credits_sign_the_amounts_once_the_user_has_said_how():
    start({"a.csv": "date,sens,amount\n2025-01-15,C,1000\n2025-01-20,D,300\n"})
    waits("total amount", "their sign")
    assert [send({}, f"signs={way}") and ask("total amount") for way in ("credit", "debit", "none")] == [
        700,
        -700,
        1300,
    ]


def test_a_column_of_numbers_and_words_can_be_read_as_text():
    content = "loan_id,tier,balance\n" + "".join(f"L{n},{['1', '2', '2b', 'x'][n % 4]},{n}\n" for n in range(8))
    tape(content)
    assert ask("balance by tier") == {"1": 4, "2": 6, "2b": 8, "x": 10}


def test_a_control_total_that_differs_stops_the_load_and_one_that_agrees_is_in_the_sources():
    result = tape(TAPE, "control=1 250")
    assert not result["loaded"] and "a difference of -250" in result["questions"][0]["text"]
    assert "agrees with your control total" in told(tape(TAPE, "control=1000", "control.rows=3"))
    assert "“CRD” agrees with the control total" in source("mine").catalog.reconciled[-1].en
    # It was this file's, and is not held against the next.
    assert send({"encours_2026-01-31.csv": TAPE.replace("600", "550")})["loaded"]


def test_a_column_is_renamed_or_recast_with_no_second_upload():
    tape("loan_id,x1,x2\nL1,5.5,1\nL2,7,2\n")
    send({}, "name.x1=fees due", "role.x2=dimension")
    assert ask("fees due by x2") == ask("x1 by x2") == {"1": Decimal("5.5"), "2": 7}
    send({}, "means.x1=balance", "name.x1=auto")
    assert ask("loan book") == Decimal("12.5")
    with pytest.raises(Invalid, match=r"No question has the key 'role\.x3'"):
        send({}, "role.x3=amount")


def test_a_bank_adds_its_own_words(tmp_path):
    (own := tmp_path / "lending.yaml").write_text("meanings:\n  balance:\n    headings: [ktosaldo]\n")
    tape("loan_id,KTOSALDO,other\nL1,5.5,1.5\nL2,7,2\n", vocabulary=own)
    assert ask("outstanding balance") == Decimal("12.5")
    own.write_text("meanings: [balance]\n")
    with pytest.raises(Invalid, match="meanings must hold"):
        tape(vocabulary=own)


def test_other_users_get_no_borrower_of_a_shared_tape():
    tape()
    store().share("mine", "ana", min_cell=1)
    assert "Durand" in source("mine").model_dump_json()
    assert "Durand" not in source("mine", reader="bob").model_dump_json()


def test_an_amount_with_an_odd_heading_is_never_taken_for_a_flow():
    content = "loan_id,start date,x_amt\nL1,2025-01-04,5\nL2,2025-09-20,6\n"
    start({"tape_2026-01-31.csv": content})
    assert ask("x_amt in January 2026") == 11
    start({"tape.csv": content})
    assert ask("total x_amt") == 11
    waits("x_amt in Q3 2025", "when it was granted")
    assert send({}, "row=event")["loaded"] and ask("x_amt in Q3 2025") == 6


def test_a_month_written_before_its_year_is_no_day():
    start({"a.csv": "loan_id,period,balance\nL1,012024,5\nL1,022024,4\n"})
    assert str(source("mine").catalog.as_of) == "2024-02-29"
