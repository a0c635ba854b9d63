from lxml import html

from tests.support.desk import work
from tests.support.documents import write_report
from tests.support.model import MODEL, ScriptedModel, calls
from tests.support.summaries import awkward

FIVE = awkward()["five"]
CONTENT = write_report(FIVE.query, FIVE.summary)
BAG = FIVE.bag | {"report_content": CONTENT}


def page(done):
    return html.fromstring(done.fields["report_html"]["html"])


def kinds(done):
    return page(done).xpath("//figure/@class")


def test_the_rules_keep_a_choice_that_fits_and_mend_one_that_does_not():
    pies = tuple(section.model_copy(update={"chart_type": "pie"}) for section in CONTENT.sections)
    done = work("charts", will="Lending?", bag=BAG | {"report_content": CONTENT.model_copy(update={"sections": pies})})
    assert kinds(done) == ["pie", "bar", "bar"]
    assert page(done).xpath("//header//em/text()") == ["Lending?"]


def test_a_model_picks_in_one_call_and_the_footer_says_so():
    with ScriptedModel(charts=[calls(render_report={"charts": ["bar", "table", "bar"]})]) as model:
        done = work("charts", bag=BAG, model=model)
    assert (kinds(done), len(model.requests)) == (["bar", "table", "bar"], 1)
    assert '"kinds_that_fit": ["pie", "bar", "table"]' in model.prompt("charts")
    assert MODEL in page(done).get_element_by_id("provenance").text_content()


def test_an_unfit_choice_is_refused_with_the_fit_ones():
    picks = [["line", "bar", "pie"], ["table"] * 3]
    with ScriptedModel(charts=[calls(render_report={"charts": pick}) for pick in picks]) as model:
        done = work("charts", bag=BAG, model=model)
    refusal = model.prompt("charts", 1)
    assert "Section 0: no line" in refusal
    assert "are not parts of a whole. Use: bar, table." in refusal
    assert kinds(done) == ["table"] * 3


def test_every_section_needs_a_chart():
    with ScriptedModel(charts=[calls(render_report={"charts": ["table"] * count}) for count in (1, 3)]) as model:
        work("charts", bag=BAG, model=model)
    assert "has 3 sections" in model.prompt("charts", 1)


def test_two_runs_differ_in_the_footer_alone():
    first, second = (work("charts", bag=BAG).fields["report_html"]["html"] for _ in range(2))
    assert first != second
    assert first.partition('<footer id="provenance">')[0] == second.partition('<footer id="provenance">')[0]


def test_with_no_model_a_note_that_changed_nothing_is_left_out():
    query = FIVE.query.model_copy(update={"notes_applied": ("Use 2025",)})
    done = work("charts", bag=BAG | {"parsed_query": query}, notes=["Use 2025", "Be <b>bolder</b>"])
    notes = [item.text_content() for item in page(done).xpath("//footer//dd[q]")]
    assert notes[0].startswith("Use 2025 Acted on")
    assert len(notes) == 1 and "bolder" not in done.fields["report_html"]["html"]
