"""The dates in a file's name, and when one file may take another's place."""

import pytest

from iris_wot.warehouse import registry
from iris_wot.warehouse.drafting.named_dates import named_dates, possible_days
from tests.support.importing import ask, bring, keys, told

JANUARY = [
    *("tape_2026-01-31", "tape 2026-01-31", "tape-2026-01-31", "tape_2026_01_31", "tape.2026.01.31", "tape_20260131"),
    *("tape20260131", "tape_20260131_093000", "tape_20260131093000", "tape_2026-01-31T09-30-00", "tape_31012026"),
    *("tape_2026-01", "tape_202601", "tape_01-2026", "tape_2026M01", "encours_31-01-2026", "tape_01-31-2026"),
    *("encours 31.01.2026", "Loans January 2026", "tape_31jan2026", "tape_2026_Jan", "Loans at January 31, 2026"),
    *("encours_janvier_2026", "31st January 2026", "tape_v2_2026-01-31 (1)", "At 31/01/2026 ; tape_2026-01"),
]


@pytest.mark.parametrize(
    ("name", "days"),
    [
        *((name, ["2026-01-31"]) for name in JANUARY),
        ("tape_Q1_2026", ["2026-03-31"]),
        ("tape_2026Q1", ["2026-03-31"]),
        ("1er février 2026 ; tape_01-02-2026", ["2026-02-01"]),
        ("tape_01-02-2026", ["2026-01-02", "2026-02-01"]),
        ("tape_01022026", ["2026-01-02", "2026-02-01"]),
        ("2026-01-01_2026-01-31", ["2026-01-01", "2026-01-31"]),
        *((name, []) for name in ("tape_2026", "tape_2026_1", "26-01-31", "260131", "201201", "2026-02-30", "jan_26")),
    ],
)
def test_the_days_that_a_name_may_mean(name, days):
    assert list(map(str, possible_days(named_dates(f"{name}.csv").values()))) == days


def undated(amount):
    return f"Loan ID,Branch,Balance\nL0,Lyon,{amount}\nL1,Nice,0\n"


def granted(amount):
    return f"Loan ID,Branch,Origination date,Balance\nL0,Lyon,2024-01-13,{amount}\nL1,Nice,2026-01-31,0\n"


def titled(month):
    return lambda amount: f"Loan tape, {month} 2026,,,\n\n{granted(amount)}"


def again(content, filename, *answers):
    return bring(content, "replace=no", "currency=EUR", *answers, filename=filename)


@pytest.mark.parametrize(
    ("first", "name", "second", "next_name"),
    [
        (undated, "tape_2026-01-31.csv", undated, "tape_2026-02-28.csv"),
        (undated, "one.csv", undated, "two.csv"),
        (granted, "tape_2026-01-31.csv", granted, "tape_2026-02-28.csv"),
        (granted, "tape_01-02-2026.csv", granted, "tape_01-03-2026.csv"),
        (granted, "tape_jan.csv", granted, "tape_feb.csv"),
        (granted, "tape_260131.csv", granted, "tape.csv"),
        (titled("January"), "tape.csv", titled("February"), "tape.csv"),
    ],
)
def test_february_does_not_erase_january_unasked(first, name, second, next_name):
    bring(first(1), filename=name)
    assert again(first(1), name, "currency=USD")["loaded"]
    refused = again(second(2), next_name)
    assert (refused["loaded"], keys(refused)) == (False, ["replace"])
    assert ask("balance") == 1
    assert again(second(2), next_name, "replace=yes")["loaded"]


@pytest.mark.parametrize(
    ("file", "name", "next_name"),
    [
        (undated, "tape_2026-01-31.csv", "tape_2026-01-31.csv"),
        (undated, "tape_2026-01-31.csv", "tape_20260131_v2.csv"),
        (granted, "tape_jan.csv", "tape_jan.csv"),
        (granted, "tape.csv", "tape.csv"),
        (undated, "export.csv", "export.csv"),
    ],
)
def test_a_corrected_file_goes_through(file, name, next_name):
    bring(file(1), filename=name)
    assert again(file(2), next_name)["loaded"]


def test_a_history_that_keeps_the_earlier_snapshot_goes_through():
    january = "Reporting date,Branch,Balance\n2026-01-31,Lyon,1\n"
    bring(january, filename="history_2026-01.csv")
    assert again(f"{january}2026-02-28,Lyon,2\n", "history_2026-02.csv")["loaded"]


def test_a_name_with_two_readings_is_asked_about():
    result = bring(undated(1), "currency=EUR", filename="tape_01-02-2026.csv")
    (question,) = (each for each in result["questions"] if each["key"] == "as_of")
    assert [choice["value"] for choice in question["choices"]] == ["2026-01-02", "2026-02-01"]
    assert "which is today" in told(result)
    assert "as of 2026-02-01" in told(again(undated(1), "tape_01-02-2026.csv", "as_of=2026-02-01"))
    assert again(undated(2), "tape_01-02-2026.csv", "as_of=2026-02-01")["loaded"]


@pytest.mark.parametrize(("file", "name"), [(undated, "tape.csv"), (granted, "tape_2026-01-31.csv")])
def test_an_import_stored_with_no_dating_is_kept_too(file, name, monkeypatch):
    with monkeypatch.context() as patch:
        register = registry.register
        patch.setattr(registry, "register", lambda to, entry: register(to, entry.model_copy(update={"dating": None})))
        bring(file(7), filename=name)
    assert keys(again(file(8), "tape_2026-02-28.csv" if file is granted else "other.csv")) == ["replace"]
