"""The Word and PowerPoint export of each job ties out clean, and one edited number is caught."""

import re

import pytest

from tests.support.deals import CLEAN
from tests.support.papers import edited, tie_out

PACK = {
    "title": "Credit risk",
    "period": "2025-Q4",
    "sections": ["NPL ratio by branch", "Outstanding balance by quarter"],
    "limits": [{"ask": "NPL ratio", "max": "3.5%", "watch": "3%"}],
}
REQUESTS = {
    "report": {"question": "Loan portfolio by branch Q4"},
    "long table": {"question": "Vintage curves by quarter"},
    "french": {"question": "Encours par produit en 2025"},
    "explanation": {"question": "Why did the NPL ratio rise in 2025?"},
    "overview": {"question": "How is Marseille doing?"},
    "pack": {"question": "", "pack": PACK},
    "memo": {"question": "", "deal": CLEAN},
}


def numbers(api, content, form):
    run = tie_out(api, content, f"paper.{form}")
    assert run["state"] == "parked", (run["message"], run["bag"].get("compliance_result"))
    return api.of(run, "numbers").json()["numbers"]


@pytest.mark.parametrize("job", REQUESTS)
def test_an_export_ties_out_clean_and_one_edited_number_is_caught(server, job):
    run = server.owner.ask(**REQUESTS[job])
    written = re.search(r"\d+[.,]\d+", run["bag"]["report_content"]["executive_summary"])[0]
    wrong = written[:-1] + str((int(written[-1]) + 3) % 10)
    for form in ("docx", "pptx"):
        export = server.owner.of(run, "export", format=form).raise_for_status().content
        found = numbers(server.owner, export, form)
        assert len(found) > 20
        assert [(each["place"], each["text"]) for each in found if each["status"] in ("differs", "untied")] == []
        caught = [
            each for each in numbers(server.owner, edited(export, written, wrong), form) if each["status"] == "differs"
        ]
        assert len(caught) == 1 and wrong in caught[0]["text"]


def test_an_export_that_is_retitled_for_the_next_period_is_held_against_that_period(server):
    run = server.owner.ask("", pack=PACK)
    export = edited(
        server.owner.of(run, "export", format="docx").content, "Credit risk, Q4 2025", "Credit risk, Q1 2026"
    )
    later = tie_out(server.owner, export, "paper.docx", period="2026-Q1")["bag"]["parsed_query"]
    assert "original" not in later and "later edition" in later["assumptions"][-1]


def test_the_tie_out_of_a_stored_deal_s_memo_takes_the_right_to_deals(server, stored_deal):
    memo = server.owner.ask(stored_deal)
    run = tie_out(server.owner, server.owner.of(memo, "export", format="docx").content, "memo.docx")
    assert run["state"] == "parked" and "Restricted" in server.owner.of(run, "report").text
    assert [server.user(role).of(run).status_code for role in ("engineer", "reviewer")] == [404, 200]
