"""An analyst's words in a pack, and the live figures among them."""

import pytest
import yaml
from lxml import html

from iris_wot.documents import parse
from iris_wot.errors import Invalid
from iris_wot.jobs.pack.commentary import remarks_of
from iris_wot.jobs.pack.file import PackFile, as_yaml, read_pack
from iris_wot.jobs.pack.job import PackJob
from tests.support.browser import SCRIPT
from tests.support.model import MODEL, ScriptedModel, calls, draft_in
from tests.support.quarters import PACK, write_book
from tests.support.relay import relay, revise
from tests.support.shared import ROOT
from tests.support.warehouse import store


@pytest.fixture(scope="module", autouse=True)
def book(tmp_path_factory):
    store().load(write_book(into := tmp_path_factory.mktemp("written"), "written", 3), into)


def run_with(text, period="2024-Q2", section=0, relayed=None, **more):
    sections = [{"ask": ask, "commentary": text if at == section else None} for at, ask in enumerate(PACK["sections"])]
    document = PACK | {"catalog": "written", "period": period, "sections": sections} | more
    will, inputs = PackJob.accept(document)
    inputs["commentary"] = [each.model_dump() for each in remarks_of(PackFile.model_validate(document), "ana")]
    return relay(will, inputs=inputs, **relayed or {})


def shown(run):
    """Each passage of commentary: its byline and its words, without citations."""
    page = html.fromstring(run.html)
    for link in page.xpath("//a[@data-figure]"):
        link.drop_tree()
    return [
        [" ".join(p.text_content().split()).replace(" .", ".") for p in each] for each in page.find_class("commentary")
    ]


def found(run):
    return [(each["rule"], each["severity"]) for each in run.findings]


def test_words_stay_text_under_their_writers_name_and_live_figures_follow_the_period():
    text = (
        f"Collections in Lyon leave us at {{{{ npl RATIO | lyon }}}}.\n\n{SCRIPT.replace('1', 'a').replace('2', 'b')}"
    )
    first, second = run_with(text), run_with(text, "2024-Q3", written_for="2024-Q2")
    [(byline, words, markup)] = shown(first)
    assert byline == "Commentary by ana. Its wording is not checked against the data."
    assert words == "Collections in Lyon leave us at 6.00%." and markup.startswith("<img src=x") and not first.findings
    [(byline, words, _)] = shown(second)
    assert byline.endswith("To reread: it was written for 2024-Q2.") and words.endswith("at 1.00%.")
    assert found(second) == [("commentary-reread", "warning")]


@pytest.mark.parametrize(
    ("text", "reads", "findings"),
    [
        ("The NPL ratio in Nice was 5.5%.", "The NPL ratio in Nice was 5.5%.", []),
        ("The NPL ratio in Nice was 2.0%.", None, [("claim-holds", "blocker")]),
        # It is the prior quarter's figure, which the pack also has.
        ("Nice is cruising at 2.0%.", "Nice is cruising at 2.0% (not checked).", [("number-accepted", "warning")]),
        ("Peers have 4% [not from the data].", "Peers have 4% (not from the data).", [("number-accepted", "warning")]),
        ("Metz has {{NPL ratio | Metz}}.", None, [("citation-matches", "blocker")]),
        ("Write to ana@bank.example.", None, [("text-confidential", "blocker")]),
    ],
)
def test_a_typed_number_passes_only_where_its_sentence_is_proved(text, reads, findings):
    run = run_with(text, "2024-Q3")
    assert found(run) == findings
    assert len(shown(run)) == 1 and reads in (None, shown(run)[0][1])


def test_a_change_keeps_its_sign_where_the_words_give_the_other_direction():
    text = "Sadly Lyon rose, we fear, by {{NPL ratio | Lyon | change}}."
    assert "by 3.0" in shown(run_with(text))[0][1]
    turned = run_with(text, "2024-Q3")
    assert "by −5.0" in shown(turned)[0][1] and turned.findings


def test_each_kind_of_live_figure_has_the_value_that_the_rows_give():
    live = PackJob.gather(run_with(None, "2024-Q3").bag, {}).live
    wanted = {
        (1, "NPL ratio"): 0.0325,
        (1, "npl | Nice | prior"): 0.02,
        (1, "taux de douteux | Nice | variation"): 0.035,
        (2, "loan balance | growth"): 0,
        (2, "NPL ratio by branch | NPL ratio | Lyon"): 0.01,
        (0, "Nice"): 0.055,
        (0, "Nice | limit"): 0.05,
        (0, "Nice | headroom"): -0.005,
    }
    assert {key: float(live.figure(key[1], key[0]).value) for key in wanted} == wanted
    for written in ("", "NPL ratio | growth", "NPL ratio | Lyon | Nice", "Nice | share", "profit", "|"):
        with pytest.raises(Invalid):
            live.figure(written, 1)
    assert [(each.write, each.shown) for each in live.offers(1, "nice prior")] == [
        ("{{NPL ratio | Nice | prior}}", "2.00%")
    ]


def test_what_the_picker_offers_in_the_credit_risk_pack_passes_compliance():
    document = read_pack(ROOT / "examples/packs/credit-risk.yaml", period="2026-Q3", language="fr")
    will, inputs = PackJob.accept(document)
    run = relay(will, inputs=inputs)
    job = PackJob.gather(run.bag, {})
    texts = {n: " ".join(f"Voir {each.write}." for each in job.live.offers(n)[:12:3]) for n in (0, *job.ask.numbered())}
    run.inputs["commentary"] = [{"section": n, "text": text, "by": "ana"} for n, text in texts.items()]
    revise(run, place="commentary")
    assert len(shown(run)) == 14 and run.findings == []


def test_no_model_is_asked_to_write_it_and_a_rewording_elsewhere_keeps_it():
    def write(request):
        return calls(submit_report=draft_in(request))

    script = {"generate": [write], "charts": [calls(render_report={"charts": ["table"] * 2})]}
    with ScriptedModel(**script, compliance=[calls(submit_review={})]) as model:
        run = run_with("Lyon is being watched.", relayed={"model": model})
        assert MODEL in run.html and "being watched" in model.prompt("compliance") and len(shown(run)) == 1
        model.play(**script, compliance=[calls(submit_review={})])
        assert len(shown(revise(run, place="commentary", model=model))) == 1 and not model.asked("generate")
    run = run_with("Lyon is being watched.")
    revise(run, place="executive_summary", text=run.bag["report_content"]["executive_summary"] + "\n\nNoted.")
    assert [each[1] for each in shown(run)] == ["Noted.", "Lyon is being watched."]
    del run.inputs["revision"]
    run.inputs["commentary"] = []
    assert [each[1] for each in shown(revise(run))] == ["Noted."]


@pytest.mark.parametrize(
    ("text", "fault"),
    [("See [F3].", "another figure next time"), ("At {{NPL ratio.", "not closed"), ({"Note": "x"}, "quotes")],
)
def test_a_mistake_in_the_file_is_named(text, fault):
    with pytest.raises(Invalid, match=fault):
        parse(PackFile, PACK | {"commentary": text}, "The pack")


def test_a_file_keeps_its_commentary_and_another_period_marks_it(tmp_path):
    words = {"en": "One: {{NPL ratio}}.\r\n\r\nTwo\r\nlines.", "fr": "Un."}
    pack = PackFile.model_validate(PACK | {"period": "2024-Q2", "commentary": words})
    (path := tmp_path / "pack.yaml").write_text(as_yaml(pack))
    assert PackFile.model_validate(yaml.safe_load(path.read_text())) == pack
    [remark] = remarks_of(PackFile.model_validate(read_pack(path, period="2024-Q3")), "ana")
    assert (remark.text, remark.written_for) == ("One: {{NPL ratio}}.\n\nTwo lines.", "2024-Q2")
