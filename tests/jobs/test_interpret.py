from decimal import Decimal

import pytest

from iris_wot.tracing.spans import PAYLOADS
from iris_wot.warehouse.query import Query
from iris_wot.wot.agent.desk import Stop
from tests.support.desk import work
from tests.support.model import MODEL, ScriptedModel, calls, fails
from tests.support.readings import brief
from tests.support.shared import cases
from tests.support.warehouse import answer, store

LENT = {"metrics": ["total_disbursed"], "dimensions": ["region"], "periods": ["1997"]}


def interpret(will, catalog="berka", follows=None, **more):
    inputs = {"catalog": catalog, "follows": follows}
    return work("interpret", will=will, inputs=inputs, services={"warehouse": store(catalog)}, **more)


def query_of(done):
    return Query.model_validate(done.fields["parsed_query"])


def same_rows(rows, expected, metrics):
    def key(row):
        return [row.get(name) for name in expected[0] if name not in metrics]

    return len(rows) == len(expected) and all(
        key(row) == key(wanted)
        and all(
            abs(Decimal(row[name]) - Decimal(wanted[name])) <= tolerance(wanted[name])
            for name in wanted.keys() & metrics
        )
        for row, wanted in zip(sorted(rows, key=key), sorted(expected, key=key), strict=True)
    )


def tolerance(number):
    return Decimal("0.005") if Decimal(number) > 1 else Decimal("1e-8")


@pytest.mark.parametrize("name", ["questions", "misleading-questions"])
def test_no_acceptance_question_gets_a_wrong_answer(name):
    wrong = []
    for case in cases(name):
        done = interpret(case["question"], case["catalog"])
        try:
            result, summary = answer(query_of(done)) if done.fields else (None, None)
        except Stop:
            result = None
        if "declined" in case["expect"] or (result is None and name == "misleading-questions"):
            right = result is None and done.stop.outcome in ("unsupported", "needs_input")
        else:
            right = result and same_rows(result.rows, case["expect"]["rows"], summary.catalog.metrics.keys())
        wrong += [] if right else [case["id"]]
    assert not wrong


def test_a_choice_sent_back_answers_the_question():
    asked = interpret("deposits of Citizens Bank", "fdic").stop
    follows = {"question": "deposits of Citizens Bank", "parsed_query": None, "state": "needs_input"}
    (chosen,) = query_of(interpret(asked.choices[1], "fdic", follows)).filters
    assert asked.choices[1] == f"Citizens Bank (CERT {chosen.keys[0]})"


def test_a_follow_up_and_a_revision_build_on_the_earlier_reading():
    first = interpret("amount lent by region in 1997").fields["parsed_query"]
    follows = {"question": "amount lent by region in 1997", "parsed_query": first, "state": "parked"}
    second = query_of(interpret("And by duration?", follows=follows))
    assert brief(second) == "total_disbursed / duration / @1997"
    notes = ("Too wordy", "only the top 2")
    third = query_of(interpret("And by duration?", follows=follows, previous={"parsed_query": second}, notes=notes))
    assert (brief(third), third.notes_applied) == ("total_disbursed / duration / @1997 / top2", notes[1:])


@pytest.mark.parametrize(
    "then",
    [
        {"metrics": ["gone"]},
        {"dimensions": ["gone"]},
        {"rank": {"metric": "gone", "count": 2}},
        {"filters": [{"dimension": "gone", "values": ["x"]}]},
        {"filters": [{"dimension": "branch", "values": ["gone"]}]},
    ],
)
def test_a_reading_that_the_catalog_has_outgrown_is_unsupported_and_bars_no_new_question(then):
    will = "amount lent by region in 1997"
    first = interpret(will).fields["parsed_query"] | then
    follows = {"question": will, "parsed_query": first, "state": "parked"}
    stopped = [interpret(words, follows=follows) for words in ("and in 1996?", "Why did it rise?")]
    for done in (*stopped, interpret(will, previous={"parsed_query": first}, notes=["in 1996"])):
        assert (done.stop.outcome, "no longer has “gone”" in done.stop.reason) == ("unsupported", True)
    assert query_of(interpret("How many loans by duration in 1996?", follows=follows)).metrics == ("loan_count",)


def test_a_model_reads_words_that_the_rules_cannot_and_the_query_says_so():
    with ScriptedModel(interpret=[calls(submit_reading=LENT)]) as model:
        done = interpret("How much did we splash out by region in 1997?", model=model)
    assert (done.author, len(model.requests)) == (MODEL, 1)
    assert query_of(done).reading == "Amount disbursed by region; 1997 (1 January 1997 to 31 December 1997)."
    assert "“splash”" in query_of(done).assumptions[-1]


@pytest.mark.parametrize(
    ("will", "slip", "told"),
    [
        ("amount lent by region in 1997", {"metrics": ["disbursed"]}, "total_disbursed"),
        ("amount lent by region in 1997", {"periods": ["the good old days"]}, "is not one period"),
        ("amount lent by region in 1997", {"dimensions": ["card_type"]}, "cannot be broken down"),
        ("amount lent by region in 1997", {"filters": [{"dimension": "branch", "values": ["Zlinn"]}]}, "nearest: Zlin"),
    ],
)
def test_a_faulty_reading_is_refused_with_the_reason_and_can_be_mended(will, slip, told):
    with ScriptedModel(interpret=[calls(submit_reading=LENT | slip), calls(submit_reading=LENT)]) as model:
        done = interpret(will, model=model)
    assert told in model.prompt("interpret", 1)
    assert brief(query_of(done)) == "total_disbursed / region / @1997"


def test_where_a_model_and_the_rules_differ_the_user_picks_and_no_model_is_asked_again():
    will = "amount lent by region in 1996"
    with ScriptedModel(interpret=[calls(submit_reading=LENT)]) as model:
        stop = interpret(will, model=model).stop
        assert stop.outcome == "needs_input"
        follows = {"question": will, "parsed_query": None, "state": "needs_input", "choices": list(stop.choices)}
        picks = [
            brief(query_of(interpret(reply, follows=follows, model=model))) for reply in (stop.choices[0], "the second")
        ]
    assert picks == ["total_disbursed / region / @1996", "total_disbursed / region / @1997"]
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("will", "outcome"),
    [("amount lent in Brno by region in 1997", "needs_input"), ("amount lent by region in 2005", "unsupported")],
)
def test_a_model_does_not_overrule_a_doubt_or_a_lack_of_data(will, outcome):
    with ScriptedModel(interpret=[calls(submit_reading=LENT)]) as model:
        done = interpret(will, model=model)
    assert (done.fields, done.stop.outcome) == ({}, outcome)


def test_a_typed_query_runs_with_no_model_and_within_the_scope():
    def run(branch):
        query = {"metrics": ["loan_count"], "filters": [{"dimension": "branch", "values": [branch]}]}
        inputs, services = {"catalog": "berka", "query": query}, {"warehouse": store("berka")}
        return work(
            "interpret", will="-", inputs=inputs, services=services, scope={"region": ["south Moravia"]}, model=model
        )

    with ScriptedModel() as model:
        assert brief(query_of(run("Zlin"))) == "loan_count / branch=Zlin"
        assert [run(branch).stop.outcome for branch in ("Karvina", "Atlantis")] == ["denied", "unsupported"]
    assert not model.requests


def test_only_payloads_hold_the_words_of_a_user_a_model_or_its_provider():
    with ScriptedModel(interpret=[fails(529), calls(Prague={})]) as model:
        done = interpret("amount lent in Prague by region in 1997", model=model)
    assert "Prague" in done.named("stand_in")[0]["attributes"]["iris.reason"]
    rest = [(row["name"], [v for key, v in row["attributes"].items() if key not in PAYLOADS]) for row in done.spans]
    assert "Prague" not in str(rest) and "HTTP 529" not in str(rest)


def test_a_model_may_take_in_a_note_that_the_rules_cannot_read():
    before = interpret("amount lent by region in 1997").fields["parsed_query"]
    reading = LENT | {"filters": [{"dimension": "region", "values": ["Prague"], "exclude": True}], "notes_applied": [1]}
    with ScriptedModel(interpret=[calls(submit_reading=reading)]) as model:
        done = interpret(
            "amount lent by region in 1997", previous={"parsed_query": before}, notes=["Lose the capital"], model=model
        )
    assert brief(query_of(done)).endswith("region!=Prague")
    assert query_of(done).notes_applied == ("Lose the capital",)


def test_the_briefing_is_bounded_holds_the_names_asked_for_and_keeps_to_the_scope():
    with ScriptedModel() as model:
        interpret("Zions deposits, pronto", "fdic", model=model)
        assert "Zions Bancorporation, N.A. (CERT" in model.prompt("interpret")
        assert len(model.prompt("interpret")) < 15_000
        model.play()
        interpret("loans by branch", scope={"region": ["south Moravia"]}, model=model)
        assert "Zlin" in model.prompt("interpret")
        assert "Benesov" not in model.prompt("interpret")
