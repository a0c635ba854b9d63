import pytest

from iris_wot.jobs.explanation.inquiry import Inquiry
from tests.support.desk import work
from tests.support.warehouse import store


def read(will, catalog="demo"):
    return work("interpret", will=will, inputs={"catalog": catalog}, services={"warehouse": store(catalog)})


@pytest.mark.parametrize(
    ("will", "expected"),
    [
        ("Why did the NPL ratio rise?", "npl_ratio rise 2025-11-30 2026-11-30"),
        ("why is the NPL ratio lower than last year", "npl_ratio fall 2025-11-30 2026-11-30"),
        ("What drove the increase in cost of risk in 2025?", "cost_of_risk rise 2024-12-31 2025-12-31"),
        ("Why are deposits down in Lille since January 2026?", "deposit_balance fall 2025-12-31 2026-11-30"),
        ("Why did the coverage ratio get worse last quarter?", "coverage_ratio fall 2026-06-30 2026-09-30"),
        ("Explain the change in lending, Q3 2026 vs Q3 2025", "total_disbursed change 2025-09-30 2026-09-30"),
        ("How come lending went up this year?", "total_disbursed rise 2025-11-30 2026-11-30"),
        ("Why did write-offs fall?", "write_offs fall 2026-06-30 2026-09-30"),
        ("Why did arrears grow from March 2025 to June 2026?", "arrears_balance rise 2025-03-31 2026-06-30"),
        ("Pourquoi les dépôts ont-ils baissé au T2 2026 ?", "deposit_balance fall 2026-03-31 2026-06-30"),
        ("Qu'est-ce qui explique la hausse du coût du risque en 2025 ?", "cost_of_risk rise 2024-12-31 2025-12-31"),
        ("Pourquoi le taux de couverture s'est-il dégradé ?", "coverage_ratio fall 2025-11-30 2026-11-30"),
        ("D'où vient la baisse du montant décaissé au T1 2026 ?", "total_disbursed fall 2025-12-31 2026-03-31"),
    ],
)
def test_a_why_is_read_as_a_metric_a_premise_and_two_periods(will, expected):
    ask = Inquiry.model_validate(read(will).fields["parsed_query"])
    assert f"{ask.metric} {ask.premise} {ask.before.last_day} {ask.now.last_day}" == expected


@pytest.mark.parametrize(
    ("will", "outcome", "words"),
    [
        ("Why is the NPL ratio so high?", "unsupported", "must be about a change"),
        ("Why is the NPL ratio higher in Marseille than in Lyon?", "unsupported", "not a gap between groups"),
        ("Why did the NPL ratio not rise?", "unsupported", "“not rise”"),
        ("Why will the NPL ratio rise?", "unsupported", "future"),
        ("Why did the NPL ratio rise in 2023?", "unsupported", "no earlier period"),
        ("Why did lending fall, Q4 2026 versus Q3 2026?", "unsupported", "92 days of one period and 61"),
        ("Why did the NPL ratio and deposits rise?", "needs_input", "One figure"),
    ],
)
def test_what_cannot_be_explained_is_declined(will, outcome, words):
    stop = read(will).stop
    assert stop.outcome == outcome and words in stop.reason


def test_a_question_without_a_why_stays_a_report():
    assert "job" not in read("How did the NPL ratio change in 2025?").fields["parsed_query"]
