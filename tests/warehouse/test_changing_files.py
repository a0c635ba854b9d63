"""Files that differ from the ones before them, or hold what would make a sum wrong: each is right, or asked about."""

import random
from collections import defaultdict
from decimal import Decimal

import pytest

from iris_wot.errors import Invalid
from iris_wot.wot.agent.desk import Stop
from tests.support.importing import ask, keys, send, start, told
from tests.support.warehouse import answer, query, source, store

JAN, FEB, MAR = (f"tape_2026-{day}.csv" for day in ("01-31", "02-28", "03-31"))


def tape(header, *columns, first=1):
    rows = (",".join(map(str, (f"L{n}", *row))) for n, row in enumerate(zip(*columns, strict=True), first))
    return "\n".join((f"loan_id,{header}", *rows)) + "\n"


def by_month(metric="balance", *more):
    rows = answer(query("mine", metric, " ".join(("period", *more)), "2026-01-01..2026-12-31", grain="month"))[0].rows
    found = {" ".join((row["period"][-2:], *(row[name] for name in more))): row[metric] for row in rows}
    return {key: Decimal(value) for key, value in found.items() if value and Decimal(value)}


def test_a_month_in_thousands_is_asked_about_and_the_answer_is_not_for_earlier_months():
    start({JAN: tape("balance", [100_000, 200_000])})
    february = {FEB: tape("balance", [90, 190])}
    assert (keys(send(february)), by_month()) == (["scale"], {"01": 300_000})
    send(february, "scale=1000")
    assert send({MAR: tape("balance", [80, 180])})["loaded"]
    assert by_month() == {"01": 300_000, "02": 280_000, "03": 260_000}
    assert keys(send({"tape_2026-04-30.csv": tape("balance", [70_000, 170_000])})) == ["scale"]
    assert keys(send({}, "scale.balance=1")) == [f"scale.balance@{FEB}"]
    send({}, "spellings=keep")
    assert by_month() == {"01": 300_000, "02": 280_000, "03": 260_000}


def test_a_title_s_scale_that_next_month_lacks_is_asked_about():
    start({JAN: "Loans in thousands\n\n" + tape("balance", [100, 200])})
    assert keys(send({FEB: tape("balance", [90, 190])})) == ["scale"]


def test_a_scale_for_one_file_of_several_is_for_no_other():
    files = {JAN: tape("balance", [100_000, 200_000]), FEB: tape("balance", [90, 190])}
    assert keys(start(files)) == [f"scale@{FEB}"]
    start(files, f"scale@{FEB}=1000")
    assert by_month() == {"01": 300_000, "02": 280_000}


@pytest.mark.parametrize("said", [(), ("percent.rate=points",)])
def test_rates_that_turn_into_fractions_are_asked_about(said):
    start({JAN: tape("balance,rate", [100, 100], [4, 6])}, *said)
    february = {FEB: tape("balance,rate", [100, 100], [0.04, 0.08])}
    assert keys(send(february)) == ["percent.rate"]
    send(february, "percent.rate=fraction")
    assert by_month("avg_rate") == {"01": Decimal("0.05"), "02": Decimal("0.06")}


@pytest.mark.parametrize(("cells", "said"), [(["$90", "$190"], ()), ([90, 190], ("currency=USD",))])
def test_a_month_in_another_currency_is_refused(cells, said):
    start({JAN: tape("balance", [100, 200])}, "currency=EUR")
    with pytest.raises(Invalid, match="EUR and USD"):
        send({FEB: tape("balance", cells)}, *said)


def test_currencies_that_a_join_brings_are_kept_apart():
    start({JAN: tape("branch,balance", "aab", [1, 2, 4]), "branches.csv": "branch,currency\na,EUR\nb,CHF\n"})
    assert ask("balance by currency") == {"EUR": 3, "CHF": 4}
    with pytest.raises(Stop):
        ask("total balance")


def test_a_rate_of_zero_is_a_missing_rate():
    loans = tape("currency,balance", ["EUR", "USD"], [100, 100])
    assert "The rates lack 'USD'" in told(start({JAN: loans, "fx.csv": "currency,units per eur\nEUR,1\nUSD,0\n"}))


def test_each_of_several_files_of_one_name_needs_its_rates():
    def month(day):
        return {"tape.csv": tape("as_of,currency,balance", [day] * 2, ["EUR", "USD"], [100, 100])}

    start(month("2026-01-31"))
    send(month("2026-02-28"))
    rates = "date,currency,eur per unit rate\n2026-02-28,EUR,1\n2026-02-28,USD,0.9\n"
    assert "The rates lack 'USD 2026-01-31'" in told(send({"fx.csv": rates}))


def test_a_column_that_comes_empty_has_no_figure_and_empty_flags_still_count():
    start({JAN: tape("balance,provision", [100, 100], [5, 5])})
    send({FEB: tape("balance,provision,default", [100, 100], ["", ""], ["Y", ""])})
    assert ask("default rate in February 2026") == Decimal("0.5")
    for question in ("provisions in February 2026", "default rate in January 2026"):
        with pytest.raises((Stop, AssertionError)):
            ask(question)


@pytest.mark.parametrize(
    "files",
    [
        {JAN: tape("balance,default", [100, 300], ["Y", ""])},
        {JAN: tape("balance", [100, 300, 0, 0]), "bad.csv": "loan_id,default\nL1,Y\nL3,Y\n"},
    ],
)
def test_a_flag_that_only_bad_loans_have_is_a_no_for_the_others(files):
    start(files)
    assert (ask("default rate"), ask("NPL ratio")) == (Decimal("0.5"), Decimal("0.25"))


def test_empty_days_past_due_are_asked_about():
    start({JAN: tape("balance,dpd", [100, 300, 600], [120, 5, ""])})
    with pytest.raises(Stop, match="a loan with no “dpd”"):
        ask("delinquency rate")
    assert ask("balance in arrears") == 400
    for said, share in (("sound", "0.1"), ("unknown", "0.25")):
        send({}, f"blank.dpd={said}")
        assert ask("delinquency rate") == ask("NPL ratio") == Decimal(share)


def test_a_flag_with_a_new_word_is_refused():
    start({JAN: tape("balance,default", [1, 2], "YN")})
    with pytest.raises(Invalid, match="now holds 'D'"):
        send({FEB: tape("balance,default", [1, 2], "DN")})


def test_leave_to_replace_is_not_for_files_that_come_together():
    files = {"north_2026-01.csv": tape("balance", [100, 200]), "south_2026-01.csv": tape("balance", [4], first=3)}
    assert keys(start(files, "replace=yes")) == ["replace@south_2026-01.csv"]
    start(files, "replace=yes", "replace@south_2026-01.csv=add")
    assert ask("total balance") == 304


def test_other_loans_a_day_later_are_not_taken_for_the_next_book():
    start({"north_2026-01-30.csv": tape("balance", [10] * 6)})
    south = {"south_2026-01-31.csv": tape("balance", [20] * 6, first=7)}
    assert keys(send(south)) == ["as_of"]
    send(south, "as_of=2026-01-30", "replace=add")
    assert ask("total balance") == 180


def test_branches_that_close_on_two_days_in_two_files_are_asked_about():
    files = {
        "north.csv": tape("as_of,balance", ["2026-01-30"] * 6, [100] * 6),
        "south.csv": tape("as_of,balance", ["2026-01-31"] * 6, [1] * 6, first=7),
    }
    assert keys(start(files)) == ["closing@south.csv"]
    start(files, "closing@south.csv=month", "replace@south.csv=add")
    assert ask("total balance") == 606
    start(dict([*files.items()][:1]))
    send(dict([*files.items()][1:]), "closing=month", "replace=add")
    assert ask("total balance") == 606


@pytest.mark.parametrize(
    ("heading", "first", "second"),
    [("stage", ["3.0", "1.0"], ["3", "POCI"]), ("default", ["1.0", "0.0"], "YN"), ("default", "YN", ["1.0", "0.0"])],
)
def test_a_column_that_turns_from_numbers_to_text_keeps_its_defaults(heading, first, second):
    start({JAN: tape(f"balance,{heading}", [100, 300], first)})
    send({FEB: tape(f"balance,{heading}", [100, 300], second)})
    assert by_month("npl_balance") == {"01": 100, "02": 100}


def test_codes_that_lose_their_zeros_are_the_same_codes():
    start({JAN: tape("balance,branch code", [100, 300], ["01", "02"])})
    send({FEB: tape("balance,branch code", [10, 30], [1, 2])})
    assert ask("balance by branch code") == {"01": 10, "02": 30}


def test_a_doubtful_decimal_mark_is_no_change_of_scale():
    start({JAN: "loan_id;balance\nL1;1,5\nL2;2,5\n"})
    february = {FEB: "loan_id;balance\nL1;1,250\nL2;2,500\n"}
    assert keys(send(february)) == [f"decimal@{FEB}"]
    assert send(february, "decimal=comma")["loaded"] and ask("total balance") == Decimal("3.75")


def test_no_ratio_is_of_two_currencies():
    start({JAN: tape("Balance (EUR),Limit (USD),Provision (EUR)", [100, 300], [1000, 1000], [10, 30])})
    assert ask("provision rate") == Decimal("0.1")
    assert not [name for name in source("mine").catalog.metrics if "utilisation" in name]


def test_events_sent_again_replace_their_whole_span():
    def payments(*days):
        return "payment_id,date,amount\n" + "".join(f"P{n},2026-01-{day},10\n" for n, day in enumerate(days))

    start({"payments.csv": payments(13, 15, 20, 29)})
    send({"payments.csv": payments(13, 16, 20)}, "replace=yes")
    assert ask("total amount") == 30


def test_two_undated_files_of_one_name_can_each_be_dated():
    start({"tape.csv": tape("balance", [100, 200])})
    february = {"tape.csv": tape("balance", [90, 190])}
    assert keys(send(february, "as_of=2026-02-28")) == ["as_of@tape"]
    send(february, "as_of=2026-02-28", "as_of@tape=2026-01-31")
    assert by_month() == {"01": 300, "02": 280}


def test_an_actual_with_its_budget_s_headings_is_no_more_budget():
    start({"budget.csv": "month,branch,sales\n2026-01,a,10\n2026-02,a,20\n"}, "kind=flow")
    assert send({"actuals.csv": "month,branch,sales\n2026-01,a,7\n2026-02,a,8\n"}, "kind=flow")["loaded"]
    assert (ask("sales in January 2026"), ask("budget sales in January 2026")) == (7, 10)


@pytest.mark.parametrize(
    "other",
    [
        "payment_id,loan_id,date,amount\nP1,L1,2026-01-13,5.5\nP2,L2,2026-01-20,6.5\n",
        "loan_id,collateral value\nL1,500\nL2,600\n",
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_a_file_about_some_loans_does_not_cut_the_book_to_those(other, step):
    first, second = [{JAN: tape("balance", [100, 200, 400])}, {"other_2026-01-31.csv": other}][::step]
    start(first)
    send(second)
    assert ask("total balance") == 700


def test_a_joined_amount_is_not_moved_to_the_book_s_date():
    start({FEB: tape("branch,balance", "ab", [100, 200]), "ecl_2026-01-31.csv": tape("provision", [5, 1])})
    assert ask("provisions in January 2026") == 6


@pytest.mark.parametrize(("heading", "code"), [("credit score", 9999), ("credit score", 999), ("age", -1)])
def test_a_number_that_stands_for_no_value_is_asked_about(heading, code):
    start({JAN: tape(f"balance,{heading}", [1] * 5, [600, 700, 800, 700, code])})
    with pytest.raises(Stop, match=f"What is “{code}”"):
        ask(f"average {heading}")
    assert ask("total balance") == 5
    send({}, f"code.{heading}=missing")
    assert ask(f"average {heading}") == 700
    send({}, f"code.{heading}=number")
    assert ask(f"average {heading}") == Decimal(2800 + code) / 5


def test_amounts_such_as_9999_are_amounts():
    start({JAN: tape("balance", [9999, 5000, 700, 800, -1])})
    assert ask("total balance") == 16_498


@pytest.mark.parametrize("loans", [10, 40])
def test_a_loan_on_two_rows_with_its_whole_balance_is_asked_about(loans):
    rows = tape("security,balance", ["house"] * loans, range(100, 100 + loans)) + "L1,car,100\nL2,car,101\n"
    start({JAN: rows})
    with pytest.raises(Stop, match="stand on several rows"):
        ask("total balance")
    send({}, "repeats=once")
    assert (ask("total balance"), ask("number of loans")) == (sum(range(100, 100 + loans)), loans)
    send({}, "repeats=keep")
    assert ask("total balance") == sum(range(100, 100 + loans)) + 201


def test_a_month_s_impairment_may_be_a_charge():
    start({"pl.csv": "month,branch,impairment\n" + "".join(f"2026-0{m},{b},{m}\n" for m in (1, 2, 3) for b in "xy")})
    with pytest.raises(Stop, match="stock or a flow"):
        ask("impairment in Q1 2026")


def test_money_out_is_no_outstanding_balance():
    result = start({"cash.csv": "date,in,out\n2026-01-13,1.5,2.5\n2026-02-19,3.5,4.5\n"})
    assert "outstanding" not in told(result) and ask("out in January 2026") == Decimal("2.5")


@pytest.mark.parametrize("heading", ["Остаток", "2024 fees", "null", "fees " * 12 + "due"])
def test_an_answer_may_name_any_column_by_its_heading(heading):
    start({JAN: tape(f"balance,Сумма,{heading}", [1, 2], [3.5, 4.5], [5.5, 6.5])}, f"scale.{heading}=1000")
    assert send({}, f"name.{heading}=takings")["loaded"]
    assert (ask("total takings"), ask("total Сумма")) == (12_000, 8)


def test_headings_in_another_script_are_not_all_one_column():
    start({JAN: tape("Регион,balance", "aab", [1, 2, 4])})
    assert keys(send({"other.csv": "Продукт,fees\nx,1.5\ny,2.5\n"})) == ["use"]


def test_a_rare_status_is_in_no_description_that_others_get():
    start({JAN: tape("status,balance", ["Contentieux", *["Current", "Closed"] * 20], range(100, 141))})
    store().share("mine", "ana")
    assert "Contentieux" in store().describe("mine", "ana")["text"]
    assert "Contentieux" not in store().describe("mine", "bob")["text"]


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_appends_replacements_and_answers_gives_the_rows_that_stand(seed):
    chance, book, loans = random.Random(seed), defaultdict(list), iter(range(100, 10_000))
    for step in range(8):
        months, rows = sorted(chance.sample(range(1, 7), chance.choice([1, 1, 2]))), {}
        how = chance.choice(["yes", "yes", "add"])
        for month in months:
            numbers = [next(loans), next(loans)] if how == "add" and book[month] else range(1, chance.randint(3, 6))
            rows[month] = [(n, chance.choice("abc"), chance.randint(100, 999) * 1000) for n in numbers]
        scale = chance.choice([1, 1000])
        lines = (f"2026-0{m}-28,L{n},{b},{amount // scale}\n" for m in months for n, b, amount in rows[m])
        files = {f"tape {'abc'[step % 3]}.csv": "as_of,loan_id,branch,balance\n" + "".join(lines)}
        assert (send if step else start)(files, f"replace={how}", f"scale={scale}")["loaded"]
        for month in months:
            book[month] = rows[month] + (book[month] if how == "add" else [])
        if chance.random() < 0.4:
            assert send({}, chance.choice([f"missing=none{step}", "name.branch=office", "spellings=keep"]))["loaded"]
        expected = defaultdict(int)
        for month, standing in book.items():
            for _, branch, amount in standing:
                expected[f"0{month} {branch}"] += amount
        assert by_month("balance", "branch") == expected
