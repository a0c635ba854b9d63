import pytest

from iris_wot.reports.claims import Checker
from tests.support.summaries import made

BANK = made({"North": (500, 5), "Branch 012": (300, 30)}, prior={"North": (400, 5), "Branch 012": (350, 9)})
mentions = Checker(BANK.query, BANK.summary).mentions


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Branch 012 did about €300 [F3] of business in Q4 2025.", [("about €300", "F3")]),
        ("They signed 42 deals [F2], or 5.5 per cent [F4].", [("42", "F2"), ("5.5 per cent", "F4")]),
        ("Le comité note une hausse de 12,5 % [F1], soit 1 200 €.", [("12,5 %", "F1"), ("1 200 €", None)]),
        ("Seven branches asked for a third of it.", [("Seven", None), ("a third", None)]),
        ("One of the two branches wrote to us on 30 June 2025.", []),
        ("See note 1,23,4.", [("1,23,4", None)]),
    ],
)
def test_numbers_are_found_and_dates_and_names_are_not_numbers(text, numbers):
    assert [(each.text, each.cite) for each in mentions(text).numbers] == numbers


@pytest.mark.parametrize(
    ("text", "strangers"),
    [
        ("Gotham lent €500.", ("Gotham",)),
        ("The amount lent in Gotham fell.", ("Gotham",)),
        ("The Gotham branch deserves a look.", ("Gotham",)),
        ("Members discussed the increase.", ()),
        ("Management should review North.", ()),
        ("Overall, the KPI rose.", ()),
    ],
)
def test_a_stranger_is_written_and_placed_as_a_name(text, strangers):
    assert mentions(text).strangers == strangers


def test_names_metrics_directions_and_causes():
    found = mentions("North's loss rate fell because Branch 012 was careful.")
    assert found.names == (("branch", "North"), ("branch", "Branch 012"))
    assert (found.metrics, found.directions, found.causal) == ({"loss_rate"}, {-1}, True)
    assert not mentions("The committee noted the memo.").about_data
