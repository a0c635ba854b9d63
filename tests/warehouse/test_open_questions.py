import pytest

from iris_wot.questions import picked
from iris_wot.warehouse.access import View, as_seen
from iris_wot.warehouse.fetching.plan import make_plan
from iris_wot.warehouse.open_questions import Answer, answer_in
from iris_wot.warehouse.people import People
from iris_wot.warehouse.registry import Sharing
from iris_wot.wot.agent.desk import Stop
from tests.support.loan_tape import load_loan_tape, read
from tests.support.warehouse import answer, source, store

CHOICES = {"1": {"en": "units", "fr": "unités"}, "1000": {"en": "in thousands", "fr": "en milliers"}}
QUESTIONS = {
    "scale.original": {
        "text": {"en": "Is 4,200 in thousands?", "fr": "4 200 est-il en milliers ?"},
        "choices": CHOICES,
        "metrics": ["original", "default_rate"],
    },
    "dates.maturity": {"text": "Is 01/02/2030 in February?", "choices": {"dmy": "yes"}, "columns": "maturity"},
    "flag.secured": {"text": "Is Y yes?", "choices": {"y": "yes"}, "dimensions": "secured"},
    "date": {"text": "Which date?", "choices": {"a": "the first"}, "metrics": "new_loans", "when": "over_time"},
}


@pytest.fixture(scope="module")
def tape(tmp_path_factory):
    return load_loan_tape(tmp_path_factory.mktemp("doubts"), "doubts", open_questions=QUESTIONS)


def stopped(question, tape, scope=None):
    with pytest.raises(Stop) as stop:
        make_plan(read(question, tape), source(tape, scope))
    assert stop.value.outcome == "needs_input"
    return stop.value


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("original amount by branch", "4,200"),
        ("outstanding balance as a percentage of original amount", "4,200"),
        ("median original amount", "4,200"),
        ("number of loans with original amount above 5,000", "4,200"),
        ("number of loans by original amount band", "4,200"),
        ("number of loans by year of maturity date", "February"),
        ("outstanding balance by secured", "Y yes"),
        ("share of loans with secured Y", "Y yes"),
        ("number of new loans in 2025", "Which date"),
        ("number of new loans by year", "Which date"),
    ],
)
def test_a_query_that_depends_on_an_open_question_asks_it(tape, question, text):
    assert text in stopped(question, tape).reason


def test_it_is_asked_in_the_querys_language(tape):
    stop = stopped("montant initial par agence", tape)
    assert (stop.reason, stop.choices) == ("4 200 est-il en milliers ?", ("unités", "en milliers"))


def test_other_answers_carry_neither_the_doubtful_figure_nor_the_question(tape):
    summary = answer(read("outstanding balance by branch", tape))[1]
    assert summary.metrics == ("balance", "loans") and "4,200" not in summary.model_dump_json()
    assert answer(read("number of new loans by branch", tape))[0].rows
    offered = read("flagged original amount by branch", tape).suggestions
    assert not [each for each in offered if "original" in each.query.metrics]


@pytest.mark.parametrize(
    ("reply", "value"), [("en milliers", "1000"), ("Unités.", "1"), ("1000", "1000"), ("milliers", "1000"), ("x", None)]
)
def test_a_reply_picks_a_key_and_a_value(tape, reply, value):
    stop, catalog = stopped("montant initial par agence", tape), source(tape).catalog
    assert answer_in(catalog, stop.reason, stop.choices, reply, picked) == (value and Answer("scale.original", value))
    assert answer_in(catalog, "Which figure is meant?", stop.choices, reply, picked) is None


def test_only_the_importer_reads_a_question(tape):
    stop = stopped("original amount", tape, {"branch": ["Lyon"]})
    assert "importer has yet to answer a question about original amount" in stop.reason and not stop.choices
    own = {"catalog": tape, "version": source(tape).version}
    entry = store()._entry(tape, own["version"]).model_copy(update={"importer": "ana"})
    for view, sees in (
        (View(**own, own=True, records=True, imported=True), True),
        (View(**own, records=True, granted=True, imported=True), True),
        (View(**own, records=True, granted=True, imported=True).ungranted(), False),
        (View(**own, records=True, granted=True), False),
        (View(**own), False),
        (View(**own, sharing=Sharing(min_cell=5)), False),
    ):
        assert ("4,200" in as_seen(entry, view, People()).model_dump_json()) == sees
