"""Names that users save, from the turn that saves one to the report that uses it."""

import uuid
from fractions import Fraction

import pytest

from iris_wot.errors import Forbidden, Invalid, Refusal
from iris_wot.jobs.registry import job_class
from iris_wot.questions import validate_query
from iris_wot.questions.glossary import glossary_of
from iris_wot.questions.grammar.saving import SAVING, orders_in
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.saved import Saved
from iris_wot.warehouse.store import saving
from tests.support.desk import work
from tests.support.relay import relay, revise
from tests.support.tape import DAYS, load_tape, random_book
from tests.support.warehouse import answer, store

ROWS = random_book(4)
LAST = [row for row in ROWS if row.day == DAYS[-1] and row.open]
SOUTH = {"op": "filtered", "of": "balance", "filters": [{"dimension": "region", "values": ["South"]}]}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return load_tape(tmp_path_factory.mktemp("naming"), "naming", ROWS)


class Analyst:
    """Turns, with the inputs that the server would give them."""

    def __init__(self, catalog, name=None, **scope):
        self.catalog, self.name, self.scope = catalog, name or uuid.uuid4().hex[:8], scope

    @property
    def pin(self):
        return store().pin(self.catalog, self.name)

    def inputs(self, after=None, **more):
        follows = after and {"question": "", "parsed_query": after.model_dump(mode="json")}
        pinned = {"pin": self.pin.model_dump(), "saved": store().last_saving(self.pin)}
        return {"catalog": self.catalog, "follows": follows, **pinned, **more}

    def say(self, will="", after=None, **more):
        inputs = self.inputs(after, **more)
        done = work("interpret", will=will, inputs=inputs, scope=self.scope, services={"warehouse": store()})
        return done.stop or Query.model_validate(done.fields["parsed_query"])

    def saves(self, will, after=None):
        stop = self.say(will, after)
        assert stop.outcome == "done", stop.reason
        return stop.reason


def total(rows):
    return sum(row.balance or 0 for row in rows)


def test_each_example_of_a_production_is_read():
    examples = [text for each in SAVING.own if each.makes in ("order", "turn") for text in each.examples]
    assert [text for text in examples if not orders_in(text)] == []


@pytest.mark.parametrize(
    ("text", "name", "meaning"),
    [
        ("call this the stage 2 ratio", "stage 2 ratio", ""),
        ("Could you please save this as “Sound book”? ", "Sound book", ""),
        ("Great, let's call this measure LDR, thanks", "LDR", ""),
        ("call that ratio the L/D ratio", "L/D ratio", ""),
        ("define the LDR as loans over deposits.", "LDR", "loans over deposits"),
        ("save balance for “Stage 2” as watch book", "watch book", "balance for “Stage 2”"),
        ("when I say outlets, I mean branches", "outlets", "branches"),
        ("Appelle ça l'encours sain", "encours sain", ""),
        ("appelle-le ratio de vigilance", "ratio de vigilance", ""),
        ("enregistre cette mesure sous le nom de LDR svp", "LDR", ""),
        ("Définis le matelas comme les provisions à Lyon", "matelas", "les provisions à Lyon"),
        ("guichets veut dire agences", "guichets", "agences"),
    ],
)
def test_a_turn_gives_one_name_and_its_meaning(text, name, meaning):
    assert {(each.name, each.meaning) for each in orders_in(text)} == {(name, meaning)}


def test_a_measure_is_saved_with_its_filters_and_used_at_once_by_its_author_alone(book):
    ann = Analyst(book)
    told = ann.saves("call this the sunny book", ann.say("balance by stage in the South in June 2024"))
    assert "“sunny book” means balance for South. Its breakdown and period are no part of it." in told
    query = ann.say("sunny book by stage")
    assert (query.measures["sunny_book"].label, query.measures["sunny_book"].by) == ("sunny book", ann.name)
    for row in answer(query)[0].rows:
        own = [each for each in LAST if (each.region, each.stage) == ("South", row["stage"])]
        assert abs(Fraction(row["sunny_book"]) - total(own)) <= Fraction(1, 200)
    assert ann.say("and by branch?", query).measures == query.measures
    assert Analyst(book).say("sunny book by stage").outcome == "unsupported"
    assert "- sunny book: balance for South" in ann.saves("list my definitions")
    ann.saves("forget the sunny book")
    assert ann.say("sunny book by stage").outcome == "unsupported"


def test_a_synonym_is_taught_for_a_metric_a_dimension_or_values(book):
    ann = Analyst(book)
    for lesson in ("call branches outlets", "exposure means balance", "define the Riviera as Nice", "Grand Est = Metz"):
        ann.saves(lesson)
    query = ann.say("exposure by outlet excluding the Riviera")
    assert (query.metrics, query.dimensions, query.filters[0].values) == (("balance",), ("branch",), ("Nice",))
    assert query.measures == {}


@pytest.mark.parametrize(
    ("will", "told"),
    [
        ("call this overdue balance", "already names the metric “overdue balance”"),
        ("call this branches", "already names the dimension “branch”"),
        ("call this Lille", "already names a value of “branch”"),
        ("call this days past due", "already names the column"),
        ("call this last year", "already has a meaning in questions"),
        ("call this top", "already has a meaning in questions"),
        ("call this Lille balance", "already read as something else"),
        ("call this <b>bold</b>", "cannot be a name"),
        ("call this one two three four five six seven eight", "cannot be a name"),
        ("define wobble as zorglub", "Nothing was saved"),
        ("forget wobble", "saved nothing"),
    ],
)
def test_a_name_is_refused_with_the_reason(book, will, told):
    ann = Analyst(book)
    stop = ann.say(will, ann.say("balance in the South"))
    assert (stop.outcome, told in stop.reason, store().saved(ann.pin)) == ("unsupported", True, ()), stop.reason


def test_a_run_keeps_its_own_copy_and_no_other_saved_name(book):
    ann = Analyst(book)
    ann.saves("define the sunny book as balance in the South")
    ann.saves("define the secret plan as balance in Metz")
    run = relay("sunny book by stage", book, inputs=ann.inputs())
    first = run.bag["data_result"]
    assert run.bag["data_summary"]["catalog"]["metrics"]["sunny_book"]["derived"]["by"] == ann.name
    assert (run.bag["compliance_result"]["status"], "secret" in str(run.bag)) == ("pass", False)
    assert "replaces" in ann.saves("define the sunny book as balance in the North")
    revised = revise(run, "by branch")
    assert {row["branch"] for row in revised.bag["data_result"]["rows"]} == {"Lyon", "Nice"}
    assert answer(Query.model_validate(run.entries[0].fields["parsed_query"]))[0].model_dump(mode="json") == first
    # A follow-up stays on the figure that it follows, which no longer goes by that name.
    later = ann.say("by region", Query.model_validate(revised.bag["parsed_query"]))
    assert (later.reading.startswith("Balance"), [row["region"] for row in answer(later)[0].rows]) == (True, ["South"])


def test_a_saved_measure_inside_another_is_copied_and_makes_it_ungoverned(book):
    ann = Analyst(book)
    ann.saves("define the sunny book as balance in the South")
    share = {"metrics": ["it"], "measures": {"it": {"term": {"op": "ratio", "of": "sunny_book", "per": "balance"}}}}
    query = ann.say(query=share)
    assert (query.measures["it"].by, query.measures["sunny_book"].by) == (ann.name, ann.name)
    ann.saves("call this the sunny weight", query)
    ann.saves("forget sunny book")
    expected = total(row for row in LAST if row.region == "South") / total(LAST)
    for each, name in ((query, "it"), (ann.say("sunny weight"), "sunny_weight")):
        assert abs(Fraction(answer(each)[0].rows[0][name]) - expected) < Fraction(1, 10**6)
    assert answer(query)[1].catalog.metrics["sunny_book"].derived.by == ann.name


def test_a_name_may_be_what_its_words_say_anyway_and_one_move_takes_a_name(book):
    ann = Analyst(book)
    ann.saves("call this the stage 2 ratio", ann.say("stage 2 ratio by branch"))
    assert ann.say("stage 2 ratio by month").measures["stage_2_ratio"].by == ann.name
    assert "already read as something else" in ann.say("define the stage 3 ratio as stage 2 ratio").reason
    ann.saves("define slippage as number of loans moved from stage 1 to stage 2")
    stages = [{row.loan: row.stage for row in ROWS if row.day == day and row.open} for day in DAYS[-2:]]
    moved = [loan for loan, stage in stages[1].items() if (stages[0].get(loan), stage) == ("Stage 1", "Stage 2")]
    assert answer(ann.say("slippage in December 2024"))[0].rows[0]["slippage"] == len(moved) > 0
    assert "is a table" in ann.say("call this the grid", ann.say("stage migration matrix")).reason


def test_a_pack_takes_a_saved_name(book):
    ann = Analyst(book)
    ann.saves("define the sunny book as balance in the South")
    limits = [{"ask": "sunny book", "max": "1"}, {"ask": "overdue balance as a percentage of balance", "max": "99%"}]
    file = {
        "title": "Risk",
        "period": "2024-Q4",
        "sections": [{"ask": "sunny book by stage"}, {"ask": "sunny book as a percentage of balance by quarter"}],
        "limits": limits,
    }
    will, inputs = job_class("pack").accept(file)
    run = relay(will, book, inputs=ann.inputs(**inputs))
    assert run.stop is None and run.bag["compliance_result"]["status"] == "pass"
    assert [row["status"] for row in run.bag["data_result"]["rows"]] == ["breach", "within"]
    assert run.bag["parsed_query"]["queries"][0]["measures"]["sunny_book"]["by"] == ann.name


def test_a_typed_query_cannot_pass_another_formula_off_under_a_saved_name(book):
    saved = Saved(name="sunny book", by="ann", term=SOUTH)
    source = glossary_of(store().source(book), [saved], "ann").source
    sent = {"metrics": ["sunny_book"], "measures": {"sunny_book": {"term": SOUTH, "label": "governed book"}}}
    assert validate_query(sent, source).reading.startswith("Sunny book")
    sent["measures"]["sunny_book"]["term"] = SOUTH | {"of": "overdue"}
    with pytest.raises(Refusal, match="saved with another definition"):
        validate_query(sent, source)


def test_an_adopted_name_is_everyones_within_their_scope_and_outlasts_a_load(tmp_path):
    book = load_tape(tmp_path, "adopting", ROWS)
    ann, bob, owner = Analyst(book), Analyst(book), Analyst(book, "local")
    ann.saves("define the coast book as balance in Nice")
    ann.saves("define the inland book as balance excluding Nice")
    ann.saves("define the steel book as balance in Metz")
    with pytest.raises(Forbidden):
        store().adopt(bob.pin, store().saved(ann.pin)[0])
    for each in store().saved_by_all(owner.pin):
        store().adopt(owner.pin, each)
    load_tape(tmp_path, "adopting", [row for row in ROWS if row.branch != "Metz"])
    assert bob.say("coast book by stage").measures["coast_book"].by == ""
    assert "already names the metric “coast book”" in bob.say("define coast book as balance in Lyon").reason
    assert "“steel book” cannot be used. There is no branch named 'Metz'" in ann.say("steel book by stage").reason
    lyon = Analyst(book, branch=["Lyon"])
    for will in ("coast book", "inland book"):
        stop = lyon.say(will)
        assert (stop.outcome, "Nice" in stop.reason) == ("denied", False)
    assert "Nice" not in lyon.saves("my definitions")
    store().remove(book)
    assert store().saved(Analyst(load_tape(tmp_path, "adopting", ROWS)).pin) == ()


def test_definitions_are_bounded(book, monkeypatch):
    ann = Analyst(book)
    monkeypatch.setattr(saving, "MAX_OWN", 1)
    ann.saves("call branches outlets")
    ann.saves("call regions outlets")
    assert "which is the limit" in ann.say("exposure means balance").reason
    with pytest.raises(Invalid, match="too long"):
        store().save(ann.pin, Saved(name="outlets", by=ann.name, dimension="branch", values=["x" * 9000]))


def test_a_breakdown_by_customer_is_denied_without_the_right_and_a_name_tells_nothing():
    known = store().source("demo", None, "local").values["borrower"][0].name
    ann = Analyst("demo")
    stop = ann.say("Top 20 borrowers by outstanding balance")
    assert (stop.outcome, "right to records" in stop.reason) == ("denied", True)
    assert ann.say(f"Outstanding balance for {known}").outcome == "unsupported"
