"""Kinds of file that were misread when first seen, and answers that were once not heard."""

import random
from decimal import Decimal

import pytest

from iris_wot.errors import Invalid
from iris_wot.questions import Decline
from iris_wot.wot.agent.desk import Stop
from tests.support.importing import ask, bring, keys, send, start, told
from tests.support.own_data import holds, outcome_of
from tests.support.warehouse import source


def gives(question, values):
    found = outcome_of(question, source("mine"))
    assert not isinstance(found, Decline) and holds(found, values), found


def test_a_core_systems_headings_are_read():
    rows = "".join(f"{7001 + n},{10 + n % 2},{'AUTO' if n else 'MTG'},{100 + n},2,3\n" for n in range(4))
    bring("ACCT_NBR,BR_CD,PROD_CD,CUR_PRIN_BAL,RSV_AMT,PAYMENTS_NBR\n" + rows, "currency=USD")
    assert (ask("how many accounts"), ask("total reserves"), ask("total PAYMENTS_NBR")) == (4, 8, 12)
    assert ask("balance by branch") == ask("balance by BR_CD") == {"10": 202, "11": 204}
    assert ask("encours par produit") == {"MTG": 100, "AUTO": 306}


@pytest.mark.parametrize(("heading", "rate"), [("Class", Decimal("0.25")), ("Credit history", None)])
def test_good_and_bad_mean_default_only_as_a_loans_outcome(heading, rate):
    bring(f"loan_id,loan_amount,{heading}\nL1,10,good\nL2,20,bad\nL3,40,good\nL4,90,good\n")
    if rate:
        assert ask("default rate") == rate
    else:
        assert isinstance(outcome_of("default rate", source("mine")), Decline)


def test_a_files_own_bucket_comes_before_that_of_arrears():
    bring("loan_id,balance,dpd,Bucket IFRS9\nL1,10,0,1\nL2,20,5,1\nL3,40,100,3\n")
    assert ask("balance by bucket") == {"1": 30, "3": 40}
    assert len(ask("balance by arrears bucket")) == 3


def test_a_share_of_an_income_is_not_weighted_by_the_loan():
    bring("loan_id,balance,rate,dti,age in years\nL1,100,2,10,30\nL2,300,6,30,40\n")
    assert (ask("average dti"), ask("weighted average dti")) == (Decimal("0.2"), Decimal("0.25"))
    assert ask("weighted average rate") == ask("taux moyen pondéré") == Decimal("0.05")
    assert ask("average age") == 35


def test_loans_are_picked_by_how_long_they_run():
    bring("loan_id,balance,duration_in_month\nL1,1,12\nL2,2,36\nL3,4,48\n")
    assert ask("how many loans are longer than 2 years") == 2


def test_new_loans_may_be_those_for_new_cars():
    rows = "L1,2025-03-14,10,5,New,700\nL2,2025-04-20,20,15,Used,600\n"
    start({"t_2026-01-31.csv": "loan_id,origination_date,loan_amount,balance,condition,fico\n" + rows})
    with pytest.raises(Stop, match="more than one way"):
        ask("number of new loans")
    assert ask("weighted average fico") == 625


def test_a_flag_counts_rows_only_where_nothing_else_is_counted():
    bring("loan_id,balance,student\nL1,10,Yes\nL2,20,No\nL3,40,Yes\n")
    assert ask("how many students") == 2
    bring("loan_id,customer_id,balance,student\nL1,C1,10,Yes\nL2,C2,20,No\nL3,C1,40,Yes\n")
    assert isinstance(outcome_of("how many students", source("mine")), Decline)


def test_a_record_with_one_empty_label_is_no_subtotal():
    rows = [f"good,rent,single,{'fixed' if n != 2 else ''},{income},{amount}" for n, (income, amount) in enumerate(
        [(131, 51_703), (92, 48_911), (107, 100_614), (64, 7_001), (88, 9_350), (75, 3_127)]
    )]  # fmt: skip
    assert bring("status,home,marital,job,income,amount\n" + "\n".join(rows))["loaded"]
    assert ask("total amount") == 220_706


MIXED = "loan_id,{},balance,dpd\nL1,EUR,10,0\nL2,EUR,30,5\nL3,USD,500,9\nL4,EUR,20,0\n"


def test_amounts_with_no_currency_sign_are_still_sizes():
    bring(MIXED.format("currency"))
    gives("largest loan in EUR", [[30]])
    gives("top 2 EUR loans", [["L2", 30], ["L4", 20]])
    assert (ask("balance in euros"), ask("number of overdue loans")) == (60, 2)
    with pytest.raises(Stop, match="never added up"):
        ask("largest loan")
    bring("loan_id,balance\nL1,10\nL2,30\n")
    gives("smallest loan", [[10]])


def test_loans_with_no_amount_are_not_ranked():
    bring("loan_id,branch\nL1,a\nL2,b\nL3,a\n")
    assert isinstance(outcome_of("top 2 loans", source("mine")), Decline)


def test_any_column_can_be_said_to_hold_the_currency():
    bring(MIXED.format("denom").replace("EUR", "978").replace("USD", "840"), "means.denom=currency")
    assert ask("balance by currency") == {"978": 60, "840": 500}
    with pytest.raises(Stop, match="never added up"):
        ask("total balance")


@pytest.mark.parametrize(
    "content",
    [MIXED.format("currency"), "branch,version,balance\na,Actual,25\nb,Actual,35\na,Budget,200\nb,Budget,300\n"],
)
def test_a_control_total_is_of_rows_that_may_be_added(content):
    assert "is 60, which agrees" in told(bring(content, "control=60"))
    assert keys(bring(content, "control=560")) == ["control"]


def test_a_control_total_covers_all_rows_that_are_converted_already():
    assert bring(MIXED.format("currency"), "control=560", "currencies=converted", "currency=EUR")["loaded"]


def test_a_list_is_not_called_totals():
    assert "a list to look things up in" in told(bring("branch_code,region\nB01,North\nB02,South\n"))


def test_an_answer_can_be_taken_back_once_nothing_asks_for_it():
    start({"tape.csv": "loan_id,balance,fees\nL1,10,1\nL2,20,2\n"}, "kind.fees=flow")
    send({}, "role.fees=skip")
    assert send({}, "kind.fees=auto")["loaded"]
    with pytest.raises(Invalid, match="No question has the key"):
        send({}, "kind.feez=auto")


@pytest.mark.parametrize("first", ["loan_id", "branch"])
@pytest.mark.parametrize("role", ["skip", "dimension"])
def test_snapshots_are_not_added_up_when_their_date_is_set_aside(first, role):
    rows = "A1,2026-01-31,100\nB2,2026-01-31,200\nA1,2026-02-28,90\nB2,2026-02-28,170\n"
    start({"book.csv": f"{first},date,balance\n{rows}"})
    assert keys(send({}, f"role.date={role}")) == ["date"]
    assert ask("total balance") == 260
    send({}, f"role.date={role}", "date=none")
    assert ask("total balance") == 560


JANUARY = {"t_2026-01-31.csv": "loan_id,origination_date,balance\nL1,2025-03-14,100\nL2,2025-06-20,200\n"}


def february(*ids):
    rows = "".join(f"{each},2025-03-14,{size}\n" for each, size in zip(ids, (90, 170), strict=True))
    return {"t_2026-02-28.csv": "loan_id,origination_date,balance\n" + rows}


def test_dated_files_are_one_book_if_each_row_is_said_to_stand_once():
    start(JANUARY | february("L3", "L4"), "row=record")
    assert ask("total balance") == 560
    send({}, "row=auto")
    assert ask("total balance") == 260
    with pytest.raises(Invalid, match="not unique"):
        start(JANUARY | february("L1", "L2"), "row=record")


def test_what_was_said_of_one_date_does_not_add_the_next_to_it():
    start(JANUARY, "row=record")
    assert keys(send(february("L1", "L2"))) == ["row"]
    send(february("L1", "L2"), "row=snapshot")
    assert ask("balance by month") == {"2026-01": 300, "2026-02": 260}


def incomes(repeats):
    """Of 100 customers, some have a second loan."""
    chance = random.Random(1)
    earned = [chance.randrange(20_000, 90_000) for _ in range(100)]
    owners = [*range(100), *range(repeats)]
    rows = "".join(f"L{n},C{who},{1000 + 7 * n},{earned[who]}\n" for n, who in enumerate(owners))
    return "loan_id,customer_id,balance,income\n" + rows, sum(earned[who] for who in owners)


def test_a_customers_amount_is_not_summed_however_few_have_two_loans():
    bring(incomes(12)[0])
    assert isinstance(outcome_of("total income", source("mine")), Decline)
    content, total = incomes(2)
    bring(content)
    assert ask("total balance") == 102_000 + 7 * sum(range(102))
    with pytest.raises(Stop, match="Whose is it"):
        ask("total income")
    send({}, "role.income=amount")
    assert ask("total income") == total


@pytest.mark.parametrize("day", ["2026-02-03", "2025-12-03"])
def test_an_event_in_two_files_is_not_counted_twice(day):
    start({"a.csv": "payment_id,date,amount\nP1,2026-01-13,10\nP2,2026-01-30,20\n"})
    more = {"b.csv": f"payment_id,date,amount\nP2,{day},20\nP3,{day},40\n"}
    refused = send(more)
    assert keys(refused) == ["repeats"] and "'P2'" in refused["questions"][0]["text"]
    assert ask("total amount") == 30
    send(more, "repeats=keep")
    assert ask("total amount") == 90


@pytest.fixture
def pool():
    rows = "".join(
        f"A{n},{100 * (n + 1)}.00,{4 + n % 2}.5,{(0, 0, 35, 70)[n % 4]},{501 + n % 3},"
        f"{('Locatif', 'Principal')[n > 1]},{('TX', 'GA')[n % 2]},{10 + n}.25,"
        f"{('Fixed', 'Variable')[n > 2]},{('CONV', 'FHA')[n > 5]},{650 + n},{30 + n}.5\n"
        for n in range(12)
    )
    header = "LoanNumber,Balance,Interest rate,DPD,DealerNbr,OBJET_FIN,ST,PMT_AMT,Rate type,PROD,FICO,debt_to_income\n"
    bring(header + rows, "currency=USD")


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("60+ day delinquency rate", [[2400 / 7800]]),
        ("What % of the pool is 30+ days past due?", [[4500 / 7800]]),
        ("How many have a balance over 1,000?", [[2]]),
        ("What percentage are in TX?", [[0.5]]),
        ("Top 2 balances", [["A11", 1200], ["A10", 1100]]),
        ("Les 2 plus gros encours", [["A11", 1200], ["A10", 1100]]),
        ("Top 2 dealers by balance", [["503", 3000], ["502", 2600]]),
        ("Concentration by state", [["GA", 4200 / 7800], ["TX", 3600 / 7800]]),
        ("Part des prêts locatifs dans l'encours", [[300 / 7800]]),
        ("Balance in Georgia", [[4200]]),
        ("Total balance of the book at the last reporting date", [[7800]]),
        ("Show the 2 loans with the highest PMT_AMT", [["A11", 21.25], ["A10", 20.25]]),
        ("Balance of fixed rate loans by product", [["CONV", 600]]),
        ("Median FICO score of the borrowers", [[655.5]]),
        ("WAC", [[(3600 * 0.045 + 4200 * 0.055) / 7800]]),
    ],
)
def test_an_analysts_shorthand_is_read(pool, question, values):
    gives(question, values)


def test_a_rate_of_days_past_due_is_no_interest_rate_and_may_be_by_number(pool):
    asked = outcome_of("30+ DPD rate", source("mine"))
    answers = [outcome_of(choice, source("mine"), earlier="30+ DPD rate") for choice in asked.choices]
    assert sorted(round(float(next(iter(rows[0].values()))), 4) for rows in answers) == [0.5, round(4500 / 7800, 4)]


@pytest.mark.parametrize(
    ("question", "said", "values"),
    [
        ("Nombre de prêts par objet", "objet", [["Locatif", 2], ["Principal", 10]]),
        ("Average monthly payment", "monthly payment", [[15.75]]),
        ("How many applications?", "applications", [[12]]),
        ("Highest DTI", "DTI", [[0.415]]),
    ],
)
def test_a_column_under_another_name_is_offered_and_not_assumed(pool, question, said, values):
    declined = outcome_of(question, source("mine"))
    assert (declined.outcome, declined.suggestions[0].left_out) == ("unsupported", (said,))
    gives(declined.choices[0], values)


def test_a_dimension_after_by_is_no_other_columns_value():
    bring("loan_id,branch,channel,balance\nL1,Cork,Branch,10.5\nL2,Sligo,Broker,20\nL3,Cork,Online,5\n")
    assert ask("balance by branch") == {"Sligo": 20, "Cork": Decimal("15.5")}
    assert ask("balance for channel Branch") == Decimal("10.5")
