"""Analyses through the one path of typed readings: as a model submits them, and as a program sends them."""

import json

import pytest

from iris_wot.errors import Invalid, Refusal
from iris_wot.questions import validate_query
from iris_wot.questions.context import Context
from iris_wot.questions.proposal import Denied, Proposal, proposal_of, resolve, substance
from iris_wot.warehouse.query import Query
from tests.jobs.test_interpret import interpret, query_of
from tests.support.model import ScriptedModel, calls
from tests.support.warehouse import source

BALANCE = "outstanding_balance"
Q3 = {"start": "2026-07-01", "end": "2026-10-01", "label": "2026-Q3"}
Q1 = {"start": "2026-01-01", "end": "2026-04-01", "label": "2026-Q1"}
LYON = {"dimension": "branch", "values": ["Lyon"]}
LATE = {"column": "days_past_due", "op": ">=", "value": 31}
PART = {"op": "filtered", "of": BALANCE, "filters": [LYON], "where": [LATE]}
MOVED = {"op": "moved", "of": "loan_count", "along": "performance"}
SIZE = {"size": {"kind": "bands", "of": BALANCE, "edges": [1000, 5000]}}
VINTAGE = {"vintage": {"kind": "date", "of": "origination_date", "grain": "quarter"}}


def typed(term, dimensions=(), **more):
    return {"metrics": ["it"], "measures": {"it": {"term": term}}, "dimensions": list(dimensions), **more}


ANALYSES = [
    typed({"op": "count", "fact": "loans", "distinct": "sector"}, ["branch"]),
    typed({"op": "percentile", "of": "days_past_due", "percent": "99.5"}, where=[LATE]),
    typed({"op": "mean", "of": "interest_rate", "weight": BALANCE}, ["size"], groupings=SIZE),
    typed({"op": "ratio", "of": PART, "per": {"op": "sum", "of": BALANCE}, "percent": False}),
    typed({"op": "difference", "of": "total_disbursed", "less": "lending_budget"}, periods=[Q3]),
    typed({"op": "share", "of": BALANCE, "within": ["region"]}, ["region", "sector"]),
    typed({"op": "share", "of": "total_disbursed"}, ["period"], periods=[Q1, Q3]),
    typed({"op": "growth", "of": PART, "against": Q1}, periods=[Q3]),
    typed({"op": "running", "of": "write_offs", "months": 12}, ["period"], grain="month"),
    typed({"op": "average", "of": "total_disbursed", "per": "month"}, periods=[Q3]),
    typed({"op": "concentration", "of": BALANCE, "along": "sector", "top": 3}),
    typed({"op": "roll_forward", "of": BALANCE}, ["line"], periods=[Q3]),
    typed({"op": "ever_rate", "fact": "loans", "where": [LATE]}, ["vintage", "age"], groupings=VINTAGE),
    {
        "metrics": ["loan_count", "rate"],
        "measures": {"loan_count": {"term": MOVED}, "rate": {"term": MOVED | {"op": "move_rate"}}},
        "dimensions": ["from", "to"],
    },
    {
        "metrics": [BALANCE],
        "dimensions": ["branch", "loan"],
        "groupings": {"loan": {"kind": "records", "fact": "loans"}},
        "rank": {"metric": BALANCE, "count": 2, "within": ["branch"]},
    },
]


@pytest.fixture(scope="module")
def demo():
    return source("demo", reader="local")


def test_every_analysis_comes_back_whole_through_the_tool_and_is_like_no_other(demo):
    substances = set()
    for document in ANALYSES:
        given, query = Query(catalog="demo", **document), validate_query(document, demo)
        parts = {"metrics", "measures", "dimensions", "groupings", "periods", "filters", "where", "rank"}
        assert query.model_dump(include=parts) == given.model_dump(include=parts)
        sent = Proposal.model_validate_json(proposal_of(query, demo).model_dump_json())
        assert substance(resolve(sent, Context(demo, "en")), demo) == substance(query, demo)
        substances.add(substance(query, demo))
    assert len(substances) == len(ANALYSES)


def test_substance_ignores_names_and_order(demo):
    def read(measure, grouping, filters):
        term = {"op": "share", "of": PART | {"filters": filters}, "within": [grouping]}
        named = {"metrics": [measure], "measures": {measure: {"term": term}}, "groupings": {grouping: SIZE["size"]}}
        return substance(validate_query(named | {"dimensions": [grouping, "sector"]}, demo), demo)

    other = {"dimension": "product_type", "values": [demo.values["product_type"][0].name]}
    assert read("a", "b", [LYON, other]) == read("c", "d", [other, LYON]) != read("a", "b", [LYON])


def test_the_tools_schema_neither_recurs_nor_branches():
    schema = Proposal.model_json_schema()
    assert "oneOf" not in json.dumps(schema)
    assert [name for name, each in schema["$defs"].items() if f'/{name}"' in json.dumps(each)] == []


@pytest.mark.parametrize(
    ("measures", "told"),
    [
        ([{"name": "it", "op": "ratio", "of": BALANCE}], "ratio takes of, per"),
        ([{"name": "it", "op": "share", "of": "it"}], "earlier measure named 'it'. Known: account_count"),
        ([{"name": "it", "op": "max", "of": "dpd"}], "no column named 'dpd'.*days_past_due"),
        ([{"name": "it", "op": "count", "fact": "book"}], "no fact named 'book'.*loans"),
        ([{"name": "it", "op": "percentile", "of": BALANCE, "percent": 140}], "less than 100"),
        ([{"name": "it", "op": "change", "of": BALANCE, "against": "the old days"}], "is not one period"),
        ([{"name": each, "op": "max", "of": BALANCE} for each in ("it", "idle")], "Nothing uses the measure idle"),
        (
            [
                {"name": f"m{n}", "op": "ratio", **dict.fromkeys(("of", "per"), f"m{n - 1}" if n else BALANCE)}
                for n in range(50)
            ]
            + [{"name": "it", "op": "share", "of": "m49"}],
            "over 60 terms",
        ),
    ],
)
def test_a_refusal_names_what_is_valid(demo, measures, told):
    with pytest.raises(Refusal, match=told):
        resolve(Proposal(metrics=["it"], measures=measures), Context(demo, "en"))


def test_no_formula_goes_by_a_metrics_name_or_a_label_of_the_senders(demo):
    with pytest.raises(Refusal, match="npl_ratio is one of the catalog's metrics"):
        validate_query({"metrics": ["npl_ratio"], "measures": {"npl_ratio": {"term": PART}}}, demo)
    query = validate_query(
        {"metrics": ["it"], "measures": {"it": {"term": PART, "label": "NPL ratio", "by": "x"}}}, demo
    )
    assert (query.measures["it"].label, query.measures["it"].by, "NPL" in query.reading) == ("", "", False)


def test_a_deep_query_is_refused_before_it_is_read(demo):
    term = BALANCE
    for _ in range(5000):
        term = {"op": "share", "of": term}
    with pytest.raises(Invalid, match="nested over 30 levels"):
        validate_query(typed(term), demo)


def test_what_takes_the_right_to_records_is_denied():
    with pytest.raises(Denied, match="right to records"):
        validate_query(typed({"op": "max", "of": BALANCE}), source("demo"))
    largest = {"metrics": ["it"], "measures": [{"name": "it", "op": "max", "of": BALANCE}]}
    with ScriptedModel(interpret=[calls(submit_reading=largest)]) as model:
        assert interpret("Our whopper of a loan?", "demo", model=model).stop.outcome == "denied"


def test_a_model_is_briefed_for_an_analysis_and_submits_one():
    steps = [
        {"name": "late", "op": "filtered", "of": BALANCE, "where": [LATE]},
        {"name": "late_growth", "op": "growth", "of": "late", "against": "Q1 2026"},
    ]
    reading = {"metrics": ["late_growth"], "measures": steps, "periods": ["last quarter"]}
    with ScriptedModel(interpret=[calls(submit_reading=reading)]) as model:
        query = query_of(interpret("How much has the wobbly stuff swollen?", "demo", model=model))
    term = query.measures["late_growth"].term
    assert (term.against.label, term.of.where[0].value, query.periods[0].label) == ("2026-Q1", 31, "2026-Q3")
    told = json.dumps(model.requests[0])
    for line in (
        "days_past_due (days past due",
        "In order:",
        "Default is:",
        "which can be followed",
        "lacks the right",
    ):
        assert line in told


@pytest.mark.parametrize("label", ["2025", "2025-H2", "2025-Q1", "2025-Q4", "2025-12"])
def test_a_periods_own_label_is_that_period(demo, label):
    query = resolve(Proposal(metrics=["total_disbursed"], periods=[label]), Context(demo, "en"))
    assert [period.label for period in query.periods] == [label]
