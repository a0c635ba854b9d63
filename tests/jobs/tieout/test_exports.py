"""The Word and PowerPoint export of each job ties out clean, and one edited number is caught."""

import io
import re
import uuid

import docx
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


def test_a_reviewer_ties_out_the_export_of_a_private_upload_against_its_report_alone(server):
    analyst, reviewer, name = server.user("analyst"), server.user("reviewer"), f"u{uuid.uuid4().hex[:8]}"
    rows = "date,branch,balance,fees\n2024-06-30,Lyon,617,77\n2024-06-30,Nice,283,88\n"
    assert analyst.post("/api/imports", params={"name": name, "filename": "t.csv"}, content=rows).json()["loaded"]
    export = reviewer.of(analyst.ask("Balance by branch", catalog=name), "export", format="docx").content
    assert {each["status"] for each in numbers(reviewer, export, "docx")} <= {"proved", "tied"}
    (file := docx.Document(io.BytesIO(edited(export, "617", "619")))).add_paragraph("Fees in Lyon were 77.")
    file.save(changed := io.BytesIO())
    left = [each for each in numbers(reviewer, changed.getvalue(), "docx") if each["status"] in ("differs", "untied")]
    assert [(each["text"], each["status"], each["value"] is None) for each in left] == [
        ("619", "differs", False),
        ("77", "untied", True),
    ]
    refused = reviewer.post("/api/tieouts", content=export, params={"filename": "a.docx", "period": "2024"})
    assert refused.status_code == 422
