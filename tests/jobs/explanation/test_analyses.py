"""A "why" of any sum or ratio of sums."""

from fractions import Fraction

import pytest

from iris_wot.jobs.explanation.comparison import inquire
from iris_wot.questions.request import Why
from iris_wot.warehouse.query import Filter
from iris_wot.warehouse.terms import Aggregate, Bands, Change, Difference, Filtered, Moved, Ratio, RecordFilter
from iris_wot.wot.agent.desk import Stop
from tests.support.relay import relay
from tests.support.tape import analysis, values
from tests.support.warehouse import source

STAGE_2 = Filtered(of="outstanding_balance", filters=[Filter(dimension="ifrs9_stage", values=["Stage 2"])])
DEFAULTS = {"along": "ifrs9_stage", "start": ["Stage 1", "Stage 2", "(new)"], "end": ["Stage 3"]}


@pytest.mark.parametrize(
    ("term", "more"),
    [
        (Ratio(of=STAGE_2, per="outstanding_balance"), {}),
        (Ratio(of="outstanding_balance", per="deposit_balance"), {"language": "fr"}),
        (Ratio(of="write_offs", per="outstanding_balance"), {}),
        (Difference(of="total_disbursed", less="lending_budget"), {}),
        (Moved(op="moved", of="outstanding_balance", **DEFAULTS), {"dimensions": "from to"}),
        ("provisions", {"dimensions": "size", "groupings": {"size": Bands(of="outstanding_balance")}}),
        ("loan_count", {"where": [RecordFilter(column="days_past_due", op=">=", value=31)]}),
    ],
)
def test_the_contributions_add_up_to_the_change(term, more):
    dimensions = more.get("dimensions", "")
    more = {name: value for name, value in more.items() if name != "dimensions"}
    asked = analysis("demo", term, dimensions, "2026-Q3", **more)
    run = relay(
        "Pourquoi ?" if "language" in more else "Why?",
        inputs={"follows": {"question": "", "parsed_query": asked.model_dump(mode="json")}},
    )
    assert run.stop is None, run.stop
    assert (run.bag["parsed_query"]["job"], run.bag["compliance_result"]["status"]) == ("explanation", "pass")
    before, now = (values(analysis("demo", term, "", when, **more))[()] for when in ("2026-Q2", "2026-Q3"))
    assert abs(
        sum(Fraction(row["contribution"]) for row in run.bag["data_result"]["rows"]) - (now - before)
    ) < Fraction(1, 10**9)


@pytest.mark.parametrize(
    ("term", "dimensions", "reason"),
    [
        (Aggregate(op="percentile", percent=50, of="outstanding_balance"), "", "Only a sum or a ratio of sums"),
        (Change(op="change", of="outstanding_balance"), "", "Only a sum or a ratio of sums"),
        (Moved(op="moved", of="loan_count", along="ifrs9_stage"), "from to", "One move"),
    ],
)
def test_what_has_no_contributions_is_declined(term, dimensions, reason):
    with pytest.raises(Stop, match=reason):
        inquire(analysis("demo", term, dimensions, "2026-Q3"), Why(), source("demo"), follows=False)
