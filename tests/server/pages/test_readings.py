"""The chat's chips and offers, against what the grammar and `interpret` really give."""

import pytest

from iris_wot.questions import read_question, validate_query
from iris_wot.server.pages.chips import chips, options
from iris_wot.server.pages.readings import is_models, offered
from tests.jobs.test_interpret import LENT, interpret, query_of
from tests.questions.test_proposal import ANALYSES, BALANCE, typed
from tests.support.model import ScriptedModel, calls
from tests.support.readings import brief
from tests.support.warehouse import source

TOP = "Top 3 branches by NPL ratio in Q4 2025, excluding Lyon"


def test_removing_a_chip_takes_what_depends_on_it_and_nothing_else():
    demo = source("demo")
    left = {
        c.label: c.without and brief(validate_query(c.without, demo)) for c in chips(read_question(TOP, demo), demo)
    }
    assert left == {
        "NPL ratio": None,
        "by branch": "npl_ratio / @2025-Q4 / branch!=Lyon",
        "excluding branch Lyon": "npl_ratio / branch / @2025-Q4 / top3",
        "2025-Q4": "npl_ratio / branch / branch!=Lyon / top3",
        "top 3 by NPL ratio": "npl_ratio / branch / @2025-Q4 / branch!=Lyon",
    }


@pytest.mark.parametrize(
    ("kind", "index", "sought", "reading"),
    [
        ("metric", 0, "deposit bal", "deposit_balance / branch / @2025-Q4 / branch!=Lyon / top3"),
        ("breakdown", 0, "month", "npl_ratio / period:month / @2025-Q4 / branch!=Lyon / top3"),
        ("filter", 0, "", "npl_ratio / branch / @2025-Q4 / branch=Lyon / top3"),
        ("filter", 0, "PARIS", "npl_ratio / branch / @2025-Q4 / branch!=Paris / top3"),
        ("filter", None, "paris", "npl_ratio / branch / @2025-Q4 / branch!=Lyon+Paris / top3"),
        ("period", 0, "march 2025", "npl_ratio / branch / @2025-03 / branch!=Lyon / top3"),
        ("period", None, "Q2 2025", "npl_ratio / branch period / @2025-Q2 @2025-Q4 / branch!=Lyon"),
        ("period", 0, "1850", None),
        ("period", 0, "zorglub", None),
    ],
)
def test_a_chip_is_changed_or_added(kind, index, sought, reading):
    demo = source("demo")
    found = options(read_question(TOP, demo), demo, kind, index, sought)
    assert (brief(found[0].query) if found else None) == reading


def test_a_chip_offers_no_value_outside_the_scope():
    paris = source("demo", {"branch": ["Paris"]})
    query = read_question("NPL ratio", paris)
    assert [each.label for each in options(query, paris, "filter", None, "branch")] == ["for branch Paris"]


@pytest.mark.parametrize(
    ("question", "lead", "left_out"),
    [
        ("Zorglub NPL ratio by branch", "You could ask:", "leaves out “Zorglub”"),
        ("Encours de dépôts par produit zorglub", "Vous pouvez demander :", "sans « zorglub »"),
    ],
)
def test_each_offered_reading_takes_the_words_that_it_leaves_out_from_the_message(question, lead, left_out):
    declined = read_question(question, source("demo"))
    message, choices = offered(declined.reason, declined.choices)
    assert (message.endswith(lead), tuple(choices), choices[declined.choices[0]]) == (True, declined.choices, left_out)
    assert offered("Which is meant?", ["A (x)"]) == ("Which is meant?", {"A (x)": ""})


@pytest.mark.parametrize(
    ("will", "marked"),
    [
        ("How much did we splash out by region in 1997?", True),
        ("Combien avons-nous claqué par région en 1997 ?", True),
        ("Amount disbursed by region in 1997", False),
    ],
)
def test_a_reading_is_the_models_only_where_the_rules_have_none(will, marked):
    with ScriptedModel(interpret=[calls(submit_reading=LENT)]) as model:
        assert is_models(query_of(interpret(will, model=model)).assumptions) == marked


def analysis_chips(document):
    demo = source("demo", reader="local")
    query = validate_query(document, demo)
    return query, demo, {chip.label: chip for chip in chips(query, demo)}


def test_every_analysis_has_chips_and_each_cross_leaves_a_valid_query():
    for document in ANALYSES:
        query, demo, found = analysis_chips(document)
        assert {"metric", "period"} <= {chip.kind for chip in found.values()}
        for chip in found.values():
            assert not chip.without or validate_query(chip.without, demo) != query


def test_a_share_cannot_lose_its_breakdown_and_a_rank_loses_only_its_within():
    assert analysis_chips(typed({"op": "share", "of": BALANCE}, ["sector"]))[2]["by sector"].without is None
    ranked = analysis_chips(ANALYSES[-1])[2]
    assert ranked["by branch"].without.rank.model_dump() == {"metric": BALANCE, "count": 2, "order": "top"}
    assert (ranked["by loan"].without.rank, ranked["by loan"].without.groupings) == (None, {})


def test_a_migration_changes_its_dimension_or_its_amount_as_a_whole():
    query, demo, found = analysis_chips(ANALYSES[-2])
    assert [chip.kind for chip in found.values()] == ["metric", "metric", "movement", "period"]
    staged = options(query, demo, "movement", 0, "stage")[0].query
    assert {each.term.along for each in staged.measures.values()} == {"ifrs9_stage"}
    amounts = options(query, demo, "metric", 0, "outstanding balance")[0].query
    assert {name: each.term.of for name, each in amounts.measures.items()} == {BALANCE: BALANCE, "rate": BALANCE}


def test_bands_and_conditions_are_added_and_take_the_numbers_typed():
    query, demo, _ = analysis_chips({"metrics": ["npl_ratio"]})
    banded = options(query, demo, "breakdown", None, "days past due band")[0].query
    (bands,) = options(banded, demo, "breakdown", 0, "60, 10")[0].query.groupings.values()
    assert (bands.of, bands.edges) == ("days_past_due", (10, 60))
    dear = options(query, demo, "condition", None, "interest 4.5")[0]
    assert (dear.label, str(dear.query.where[0].value)) == ("with interest rate of at least 4.5%", "0.045")
    # Without the right to records, only the catalog's own edges are offered.
    assert options(query, source("demo"), "condition", None, "past due 45") == []
    assert len(options(query, source("demo"), "condition", None, "past due 31")) == 2
