from datetime import date

import pytest

from iris_wot.errors import Invalid, Refusal
from iris_wot.questions import Decline, apply_notes, complete, read_question, understand, validate_query
from iris_wot.warehouse.source import Value
from tests.support import warehouse
from tests.support.readings import CATALOGS, brief, converse, labelled, source


def variant(name, version, values=None, **catalog):
    base = source(name)
    changes = {"catalog": base.catalog.model_copy(update=catalog), "values": base.values | (values or {})}
    return base.model_copy(update={"version": version, **changes})


@pytest.mark.parametrize(
    "kind", ["metrics", "filters", "periods", "selections", "follow_ups", "analyses", "declined", "unread"]
)
def test_questions_are_read_as_labelled(kind):
    misread = []
    for catalog, turns, reading in labelled(kind):
        outcome = converse(source(catalog), *turns)
        may_decline = reading == "declined" or kind == "unread"
        if brief(outcome) != reading and not (may_decline and isinstance(outcome, Decline)):
            misread.append((turns, brief(outcome)))
    assert misread == []


@pytest.mark.parametrize("catalog", CATALOGS)
def test_a_catalog_understands_its_own_words(catalog):
    data = source(catalog)
    for example in data.catalog.examples:
        assert not isinstance(read_question(example, data), Decline), example
    for name, metric in data.catalog.metrics.items():
        for words in (metric.label.en, metric.label.fr, *metric.synonyms):
            outcome = read_question(words, data)
            assert brief(outcome) == name or {metric.label.en, metric.label.fr} & set(outcome.choices), words
    for name, dimension in data.catalog.dimensions.items():
        metric = next(metric for metric in data.catalog.metrics if name in data.catalog.cuts(metric))
        label = data.catalog.metrics[metric].label.en
        for words in (dimension.label.en, dimension.label.fr, *dimension.synonyms):
            assert brief(read_question(f"{label} by {words}", data)) == f"{metric} / {name}", words
        for value in data.values[name][:: 1 + len(data.values[name]) // 60]:
            outcome = read_question(f"{label} for {dimension.label.en} {value.name}", data)
            if isinstance(outcome, Decline):
                assert dimension.key_label, (value, outcome)
            else:
                assert (outcome.metrics, [one.values for one in outcome.filters]) == ((metric,), [(value.name,)])


@pytest.mark.parametrize(
    ("catalog", "question"),
    [
        ("fdic", "deposits of First State Bank in 2022"),
        ("fdic", "Essex deposits"),
        ("fdic", "deposits in Maine and Ohio"),
        ("fdic", "top 5 by deposits"),
        ("berka", "top 3 regions by loans"),
        ("berka", "loan count in 1995 and 1996"),
        ("berka", "amount lent last year"),
        ("berka", "par région en 1997"),
        ("berka", "cards issued on 03/04/1998"),
        ("ibrd", "loans approved in Peru"),
    ],
)
def test_every_choice_settles_its_doubt_in_its_own_way(catalog, question):
    asked = read_question(question, source(catalog))
    assert asked.outcome == "needs_input"
    readings = {converse(source(catalog), question, choice).reading for choice in asked.choices}
    assert len(readings) == len(asked.choices)


def test_doubts_are_settled_one_after_another_and_after_a_follow_up():
    turns = ("cards issued in 1998", "in Brno in 1995 and 1996", "venkov", "the first")
    assert brief(converse(source("berka"), *turns)) == "cards_issued / period / @1995 @1996 / branch=Brno - venkov"


def test_a_reply_that_is_no_choice_does_not_replace_the_question():
    assert isinstance(converse(source("berka"), "cards issued in Brno", "cards"), Decline)


def test_a_name_in_two_dimensions_is_asked_about_unless_labelled():
    data = variant("berka", "twice", {"branch": (Value(name="Prague"), Value(name="Zlin"))})
    assert read_question("cards in Prague", data).choices == tuple(
        f"Number of cards issued, for {each} Prague" for each in ("branch", "region")
    )
    assert brief(read_question("cards in the Prague region", data)) == "cards_issued / region=Prague"


@pytest.mark.parametrize(
    ("as_of", "year_start", "words", "first", "last"),
    [
        ("1998-01-15", 1, "Q4", "1997-10-01", "1997-12-31"),
        ("1998-01-15", 1, "last quarter", "1997-10-01", "1997-12-31"),
        ("1998-12-30", 1, "Q4", "1997-10-01", "1997-12-31"),
        ("1998-05-20", 1, "last 3 months", "1998-02-01", "1998-04-30"),
        ("1998-05-20", 1, "YTD 1996", "1996-01-01", "1996-05-20"),
        ("1998-05-20", 1, "from November to February", "1997-11-01", "1998-02-28"),
        ("1998-05-20", 1, "February 1996", "1996-02-01", "1996-02-29"),
        ("1998-05-20", 1, "the year ended June 1997", "1996-07-01", "1997-06-30"),
        ("1998-05-20", 4, "FY97", "1996-04-01", "1997-03-31"),
        ("1998-05-20", 4, "Q4", "1998-01-01", "1998-03-31"),
        ("1998-05-20", 4, "year to date", "1998-04-01", "1998-05-20"),
        ("1998-05-20", 4, "calendar year 1997", "1997-01-01", "1997-12-31"),
    ],
)
def test_periods_count_from_the_catalogs_date_and_year(as_of, year_start, words, first, last):
    data = variant("berka", "dated", as_of=date.fromisoformat(as_of), fiscal_year_start=year_start)
    (period,) = read_question(f"amount lent, {words}", data).periods
    assert (str(period.start), str(period.last_day)) == (first, last)


def test_the_reading_says_everything_in_the_questions_language():
    english = read_question("top 2 regions by amount lent in Q4 1997, except Prague", source("berka"))
    assert english.reading == (
        "Amount disbursed by region; excluding region Prague; top 2 by amount disbursed; "
        "1997-Q4 (1 October 1997 to 31 December 1997)."
    )
    french = read_question("dépôts au Texas en 2022", source("fdic"))
    assert french.language == "fr"
    assert french.reading.endswith("Texas ; 2022 (du 1er janvier 2022 au 31 décembre 2022), au 30 juin 2022.")


def test_a_correction_is_echoed_and_never_turns_one_place_into_another():
    assert read_question("deposits in Nebraksa", source("fdic")).assumptions == ("“Nebraksa” was read as “Nebraska”.",)
    for place in ("Gambia", "Columbia", "Niger"):
        assert read_question(f"outstanding balance in {place}", source("ibrd")).unread == (place,)


def test_a_decline_under_a_scope_names_nothing_outside_it():
    data = warehouse.source("berka", {"region": ["south Moravia"]})
    for place in ("Karvina", "Karvinna", "Atlantis"):
        reason = read_question(f"loans in {place}", data).reason
        assert "access is limited" in reason
        assert "Karvina" not in reason.replace(place, "")


@pytest.mark.parametrize(
    ("note", "reading"),
    [
        ("Exclude Prague", "total_disbursed / region / @1997 / region!=Prague"),
        ("Please use 1996 instead", "total_disbursed / region / @1996"),
        ("Add the default rate", "default_rate total_disbursed / region / @1997"),
        ("Check the Prague figure", None),
        ("The summary is too long", None),
        ("Use 1980", None),
    ],
)
def test_a_note_changes_the_query_only_if_it_asks_for_other_data(note, reading):
    before = read_question("amount lent by region in 1997", source("berka"))
    after = apply_notes(before, [note], source("berka"))
    assert (brief(after), after.notes_applied) == ((reading, (note,)) if reading else (brief(before), ()))
    assert apply_notes(after, [note], source("berka")) == after


@pytest.mark.parametrize(
    ("catalog", "question", "first", "left_out"),
    [
        ("demo", "Flagged transactions by channel", "Number of transactions by channel", ("Flagged",)),
        ("demo", "deposits by channel in Lyon", "Deposit balance, for branch Lyon", ("by channel",)),
        ("berka", "loans by region in 2005", "Number of loans by region", ("in 2005",)),
        ("berka", "Nombre de prêts refusés par région", "Nombre de prêts par région", ("refusés",)),
        (
            "demo",
            "Why did deposits balloon in 2025?",
            "Explain the change in deposit balance, in 2025",
            ("Why did", "balloon"),
        ),
    ],
)
def test_what_is_not_understood_gets_whole_readings_to_pick(catalog, question, first, left_out):
    decline = read_question(question, source(catalog))
    assert (decline.outcome, decline.choices[0], decline.suggestions[0].left_out) == ("unsupported", first, left_out)
    assert len(decline.choices) <= 3 and len(decline.reason) < 600 and left_out[0] in decline.reason
    for each in decline.suggestions:
        assert understand(each.sentence, source(catalog), earlier=question).outcome.reading == each.query.reading


def test_a_whole_new_question_is_never_refused_as_a_follow_up():
    for before in ("deposits in Atlantis", "deposits in Lyon and Paris", "transactions by channel"):
        for question in ("And what is the NPL ratio in Lille?", "NPL ratio in Lille"):
            assert brief(converse(source("demo"), before, question)) == "npl_ratio / branch=Lille", (before, question)


def test_a_value_with_no_rows_says_so():
    data = variant("demo", "closed", {"branch": (Value(name="Paris"),)})
    assert "knows the branch “Lyon”, but the data has no rows" in read_question("deposits in Lyon", data).reason
    assert "No row that you can see is named “Atlantis”" in read_question("deposits in Atlantis", data).reason


@pytest.mark.parametrize(
    ("typed", "whole"),
    [
        ("NPL ra", "NPL ratio"),
        ("NPL ratio by se", "NPL ratio by sector"),
        ("deposits in Mars", "deposits in Marseille"),
        ("deposits ", "deposits by branch"),
        ("Encours par ag", "Encours par agence"),
    ],
)
def test_a_half_typed_question_is_completed(typed, whole):
    assert whole in complete(typed, source("demo"))


def test_completions_keep_to_the_metrics_breakdowns_and_to_the_scope():
    assert complete("deposits by cha", source("demo")) == []
    assert complete("loans in Karv", source("berka")) == ["loans in Karvina"]
    assert complete("loans in Karv", warehouse.source("berka", {"region": ["south Moravia"]})) == []


@pytest.mark.parametrize(
    ("change", "error", "told"),
    [
        ({"metrics": ["profit"]}, Refusal, "loan_count"),
        ({"metrics": []}, Invalid, "metrics"),
        ({"catalog": "demo"}, Refusal, "berka"),
        ({"filters": [{"dimension": "branch", "values": ["Karvina"]}]}, Refusal, "access is limited"),
        ({"filters": [{"dimension": "shop", "values": ["x"]}]}, Refusal, "shop"),
        ({"periods": [{"start": "1997-01-01", "end": "1996-01-01", "label": "x"}]}, Invalid, "ends after"),
        ({"rank": {"metric": "loan_count", "count": 2}}, Refusal, "one breakdown"),
    ],
)
def test_a_typed_query_is_held_to_the_catalog_and_the_scope(change, error, told):
    with pytest.raises(error, match=told):
        validate_query({"metrics": ["loan_count"]} | change, warehouse.source("berka", {"region": ["south Moravia"]}))


def test_a_typed_query_cannot_bring_its_own_words():
    period = {"start": "1997-01-01", "end": "1998-01-01", "label": "1990"}
    query = validate_query(
        {"metrics": ["loan_count"], "periods": [period], "reading": "Profit", "assumptions": ["Audited"]},
        source("berka"),
    )
    assert (query.reading, query.assumptions) == (
        "Number of loans, in total; 1997 (1 January 1997 to 31 December 1997).",
        (),
    )


def test_a_french_reading_names_its_dates_in_french():
    query = read_question("Montant décaissé au troisième trimestre 2026", source("demo"))
    assert query.reading.endswith("T3 2026 (du 1er juillet 2026 au 30 septembre 2026).")


@pytest.mark.parametrize(
    ("question", "readings"),
    [
        ("I need the number of loans this month", {"loan_count", "loan_count / @1998-12"}),
        ("Default rate for the Olomouc office", {"default_rate", "default_rate / branch=Olomouc"}),
        ("Default rate for the 1997 audit", {"default_rate", "default_rate / @1997"}),
    ],
)
def test_a_place_or_date_that_may_be_the_askers_is_asked_about(question, readings):
    asked = read_question(question, source("berka"))
    assert asked.outcome == "needs_input"
    assert {brief(converse(source("berka"), question, choice)) for choice in asked.choices} == readings
