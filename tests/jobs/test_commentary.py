"""A reviewer's words through `generate` and compliance: what they need, and that later revisions keep them."""

import pytest
from lxml import html

from iris_wot.language.sentences import split
from iris_wot.reports.commentary import editable
from iris_wot.reports.content import ReportContent
from tests.support.desk import work
from tests.support.documents import html_of, reviewed, reworded, write_report
from tests.support.model import ScriptedModel, calls
from tests.support.summaries import awkward, made

FIVE = awkward()["five"]
FIRST = write_report(FIVE.query, FIVE.summary)
REMARKS = [
    "The committee noted the memo.",
    "Members discussed the increase.",
    "Mr. Dupont will come back to this at the meeting of 12 March 2026.",
    "This is because of the weather.",
    "Le comité a pris acte de la hausse.",
]


def revised(earlier, case=FIVE, model=None, **revision):
    inputs = {"revision": {"by": "ana", **revision}} if revision else {}
    done = work("generate", bag=case.bag, previous={"report_content": earlier}, inputs=inputs, model=model)
    return ReportContent.model_validate(done.fields["report_content"])


def adding(words, earlier=FIRST, place="executive_summary"):
    return revised(earlier, place=place, text=f"{editable(earlier.sentences[place])} {words}")


def commentary(content):
    return [(place, s.text, s.by.name) for place, own in content.sentences.items() for s in own if s.commentary]


@pytest.mark.parametrize("remark", REMARKS)
def test_an_ordinary_remark_needs_no_waiver_and_the_rest_stays_proved(remark):
    content = adding(remark)
    assert commentary(content) == [("executive_summary", remark, "ana")]
    assert content.sentences["executive_summary"][:-1] == FIRST.sentences["executive_summary"]
    assert reviewed(FIVE, content).findings == ()


def test_the_page_names_who_wrote_commentary_and_no_one_for_what_is_proved():
    content = adding("North lent €500. The committee noted the memo.")
    assert [(each.proved, each.by.name) for each in content.sentences["executive_summary"][-2:]] == [
        (True, "ana"),
        (False, "ana"),
    ]
    [apart] = html.fromstring(html_of(FIVE, content)).find_class("commentary")
    assert "ana" in apart.text_content() and "noted the memo" in apart.text_content()
    assert "North" not in apart.text_content()


def test_remarks_survive_every_later_revision_until_a_person_removes_them():
    remark = [("sections.2.content", REMARKS[0], "ana")]
    content = adding(REMARKS[0], place="sections.2.content")
    assert commentary(revised(content)) == remark
    assert commentary(revised(content, place="sections.2", note="Shorter")) == remark
    assert commentary(revised(content, place="title", text=FIRST.title, by="bob")) == remark
    assert commentary(revised(content, place="sections.2.content", text=FIRST.sections[2].content, by="bob")) == []


def test_a_remark_follows_its_chart_or_else_joins_the_summary():
    content = adding(REMARKS[0], place="sections.2.content")
    assert commentary(revised(content, awkward()["ties"]))[0][0] == "sections.1.content"
    assert commentary(revised(content, awkward()["unfinished"]))[0][0] == "executive_summary"


def test_a_model_can_neither_drop_a_persons_words_nor_sign_them():
    content = adding(REMARKS[0])
    section = {"title": "Lending", "content": "Worth a look.", "chart_columns": ["lent"]}
    for summary in ("North lent €500.", f"North lent €500. {REMARKS[0]}"):
        with ScriptedModel(
            generate=[calls(submit_report={"executive_summary": summary, "sections": [section]})]
        ) as model:
            again = revised(content, model=model)
        assert [each for each in commentary(again) if each[1] == REMARKS[0]] == [
            ("executive_summary", REMARKS[0], "ana")
        ]


def test_a_persons_number_is_tied_to_the_figure_that_the_sentence_names():
    content = adding("Members asked why West stopped at €60.")
    [number] = content.sentences["executive_summary"][-1].numbers
    [figure] = [figure for figure in content.figures if figure.id == number.figure]
    assert (number.status, figure.of.keys, figure.value) == ("tied", {"branch": "West"}, 60)
    assert reviewed(FIVE, content).findings == ()


def test_a_remark_whose_number_the_new_data_lacks_holds_the_report():
    later = made({"North": 700, "South": 200})
    for words in ("Members dwelt on the €1,000 [F1].", "Members dwelt on the €1,000."):
        content = revised(adding(words), later)
        assert (commentary(content)[0][1], reviewed(later, content).status) == (words, "revise")


def test_a_number_from_elsewhere_keeps_its_mark_through_edits_and_revisions():
    content = adding("Our peers budget for 4.25% [not from the data].")
    for each in (content, revised(content), adding(REMARKS[0], content)):
        assert [finding.rule for finding in reviewed(FIVE, each).findings] == ["number-accepted"]
        assert "[not from" not in each.executive_summary


def test_code_fills_in_a_citation_that_has_no_number():
    content = reworded(FIVE, "Members dwelt on the [F1]. They saw €1,000 of it all told [F1].")
    assert content.executive_summary.endswith("on the €1,000 [F1]. They saw €1,000 of it all told [F1].")
    assert reviewed(FIVE, content).findings == ()


def test_one_place_of_a_format_1_report_is_revised_and_the_rest_is_kept_and_proved():
    summary = f"{FIRST.executive_summary} North cheerfully lent €500 [F4]."
    old = FIRST.model_copy(update={"format": 1, "sentences": {}, "executive_summary": summary})
    content = revised(old, place="sections.0.content", text=REMARKS[0])
    assert (content.format, content.executive_summary, content.sections[1:]) == (2, summary, FIRST.sections[1:])
    assert [name for _, _, name in commentary(content)] == ["an earlier author", "ana"]
    assert reviewed(FIVE, content).findings == ()


def test_a_full_stop_in_a_name_or_an_abbreviation_ends_no_sentence():
    text = "Acme Corp. Paris led, e.g. in cards. Dr. Who left! Why? It was 1.5%."
    assert split(text, ["Acme Corp. Paris"]) == [
        "Acme Corp. Paris led, e.g. in cards.",
        "Dr. Who left!",
        "Why?",
        "It was 1.5%.",
    ]
