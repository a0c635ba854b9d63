import re
from datetime import date
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iris_wot.questions import MAX_QUESTION, Decline, apply_notes, read_question
from iris_wot.questions.context import Context
from iris_wot.questions.crosscheck import differences, recognise
from iris_wot.questions.proposal import proposal_of, resolve
from iris_wot.questions.wordlists import grammar
from iris_wot.warehouse.source import Value
from tests.support import warehouse
from tests.support.readings import brief, converse
from tests.support.shared import ROOT

source = cache(warehouse.source)


def table():
    catalog = None
    for line in Path(__file__).with_name("readings.txt").read_text().splitlines():
        if line.startswith("["):
            catalog = line.strip("[]")
        elif "=>" in line and not line.startswith("#"):
            question, reading = line.split(" => ")
            yield pytest.param(catalog, question.split(" >> "), reading, id=question)


def variant(name, version, values=None, **catalog):
    base = source(name)
    changes = {"catalog": base.catalog.model_copy(update=catalog), "values": base.values | (values or {})}
    return base.model_copy(update={"version": version, **changes})


def survives_submission(query, data):
    context = Context(data, query.language)
    return not differences(resolve(proposal_of(query, data), context), query, context)


@pytest.mark.parametrize(("catalog", "turns", "reading"), list(table()))
def test_a_question_is_read_as_labelled(catalog, turns, reading):
    outcome = converse(source(catalog), *turns)
    assert isinstance(outcome, Decline) if reading == "declined" else brief(outcome) == reading
    assert isinstance(outcome, Decline) or survives_submission(outcome, source(catalog))


@pytest.mark.parametrize("catalog", ["demo", "berka", "fdic", "ibrd"])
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
        for value in data.values[name][:: 1 + len(data.values[name]) // 400]:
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
    turns = ("cards issued in 1998", "in Brno and Zlin", "venkov", "by branch")
    assert brief(converse(source("berka"), *turns)) == "cards_issued / branch / @1998 / branch=Brno - venkov+Zlin"


def test_a_reply_that_is_no_choice_does_not_replace_the_question():
    assert isinstance(converse(source("berka"), "cards issued in Brno", "cards"), Decline)


def test_a_name_in_two_dimensions_is_asked_about_unless_labelled():
    data = variant("berka", "twice", {"branch": (Value(name="Prague"), Value(name="Zlin"))})
    assert read_question("cards in Prague", data).choices == ("branch Prague", "region Prague")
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
    assert french.reading.endswith("Texas ; 2022 (du 1 janvier 2022 au 31 décembre 2022), au 30 juin 2022.")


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


@pytest.mark.parametrize("text", ["", " \n", "???", "🙂", "9" * MAX_QUESTION, "loans and " * 5000, "'; DROP TABLE x"])
def test_what_is_no_question_is_declined_briefly(text):
    outcome = read_question(text, source("berka"))
    assert outcome.outcome == "unsupported"
    assert len(outcome.reason) < 800


_ONE_OF_EACH_KIND = {senses[0]: " ".join(words) for words, senses in grammar("en").items()}
PIECES = st.sampled_from(
    sorted(text for sense, text in _ONE_OF_EACH_KIND.items() if sense.kind not in ("number", "ordinal", "word"))
)
COMMON = st.sampled_from(
    ["loans", "amount", "region", "Prague", "1996", "1997", "12", "5", "0", "to", "by", "first", "-"]
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(PIECES | COMMON, max_size=6), st.booleans())
def test_any_jumble_is_declined_or_read_and_an_unknown_word_is_never_dropped(pieces, follows):
    data, text = source("berka"), " ".join(pieces)
    previous = read_question("top 3 regions by amount lent in 1997", data) if follows else None
    outcome = read_question(text if follows else f"amount lent {text}", data, previous=previous)
    assert isinstance(outcome, Decline) or survives_submission(outcome, data)
    assert isinstance(read_question(f"amount lent {text} zebra", data), Decline)
    assert "zebra" in recognise(Context(data, "en", f"{text} zebra")).unread


def test_the_manuals_examples_are_understood():
    section = (ROOT / "docs/questions.md").read_text().split("## ")[1]
    examples = re.findall(r"`([^`]+)`", section)
    assert examples
    assert [text for text in examples if isinstance(read_question(text, source("demo")), Decline)] == []
