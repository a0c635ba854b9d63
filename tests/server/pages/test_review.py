"""The queue, the library, and deciding from a page."""

import re
import uuid

import pytest
from playwright.sync_api import expect

from tests.support.deals import BREACHED

QUESTION = "Loan portfolio by product Q4"


@pytest.fixture
def desk(server):
    """An analyst and a reviewer whose scope no other test's runs have, so that the lists hold only theirs."""
    scope = {"branch": ["Lille", uuid.uuid4().hex]}
    return server.user("analyst", **scope), server.user("reviewer", **scope)


def listed(page):
    return [each.get_attribute("href")[6:] for each in page.locator("tbody td:first-child a").all()]


def test_next_goes_through_the_whole_queue_and_the_library_is_in_the_order_of_its_dates(server, visitors, desk):
    analyst, reviewer = desk
    runs = [analyst.ask(question) for question in ("Encours par trimestre en 2025", "loan portfolio", "NPL ratio")]
    assert [run["message"] for run in runs] == [None] * 3
    ids = [run["id"] for run in runs]
    page = visitors.signed_in(server, reviewer.name)
    page.goto("/review")
    queue = listed(page)
    assert queue[-3:] == ids
    expect(page.locator("tbody tr").last).to_contain_text("Branch: Lille")
    page.goto(f"/runs/{ids[0]}")
    for following in (ids[1], ids[2], queue[0]):
        page.get_by_role("link", name="Next").click()
        page.wait_for_url(f"**/runs/{following}")

    for at in (1, 2, 0):
        reviewer.decide(runs[at], "publish").raise_for_status()
    page.goto("/library")
    assert listed(page)[:3] == [ids[0], ids[2], ids[1]]
    page.get_by_label("Search reports").fill("balance lille")
    page.keyboard.press("Enter")
    page.wait_for_url("**/library?q=*")
    assert ids[1] in listed(page) and ids[2] not in listed(page)


def test_a_search_needs_no_accent_and_minds_none(server):
    analyst = server.user("analyst")
    run = analyst.ask("Dépôts par agence")
    for text, found in [("DEPOTS", True), ("dépots AGÉNCE", True), ("depots%x", False), ("d_pots", False)]:
        assert bool(analyst.get("/api/runs", params={"text": text}).json()["runs"]) == found
    shown = run["title"].replace("’", "'")
    assert [each["id"] for each in analyst.get("/api/runs", params={"text": shown}).json()["runs"]] == [run["id"]]


@pytest.mark.parametrize("question", [QUESTION, "Why did the NPL ratio change in Q3 2026?", "How are we doing?"])
def test_a_part_of_the_bank_says_so_in_its_title_and_its_reading(server, question):
    analyst = server.user("analyst", region=["Bretagne"])
    run = analyst.ask(question)
    assert run["title"].split() == f"{run['bag']['report_content']['title']} (region = Bretagne)".split()
    assert "within region = Bretagne" in run["bag"]["parsed_query"]["reading"]
    assert "(region = Bretagne)</h1>" in analyst.of(run, "report").text


def test_a_reviewer_whose_answer_is_lost_is_shown_what_they_decided(server, visitors):
    reviewer, run = server.user("reviewer"), server.user("analyst").ask(QUESTION)
    page = visitors.signed_in(server, reviewer.name)
    page.goto(f"/runs/{run['id']}")
    visitors.expected += ["ERR_FAILED", "status of 409"]
    page.route("**/decision", lambda route: (route.fetch(), route.abort()), times=1)
    page.route(f"**/api/runs/{run['id']}", lambda route: route.abort(), times=1)
    page.keyboard.press("p")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("dialog")).to_contain_text("not known whether this was recorded")
    page.get_by_role("dialog").get_by_role("button", name="Publish").click()
    expect(page.locator(".notice.good")).to_contain_text(f"Published by {reviewer.name}")
    assert len(reviewer.wait(run)["decisions"]) == 1


def test_a_note_that_came_to_nothing_is_told_and_a_space_is_no_reason(server, visitors):
    reviewer, run = server.user("reviewer"), server.user("analyst").ask(QUESTION)
    page = visitors.signed_in(server, reviewer.name)
    page.goto(f"/runs/{run['id']}")
    page.keyboard.press("r")
    page.keyboard.type("Make it sing")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".notice.bad").first).to_contain_text("“Make it sing” was not acted on")
    expect(page.frame_locator("iframe").locator("footer")).not_to_contain_text("sing")
    page.wait_for_load_state()
    page.get_by_role("tab", name="History").click()
    expect(page.locator("blockquote")).to_have_text("Make it sing Not acted on")
    page.keyboard.press("x")
    page.get_by_label("Reason").fill(" ")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#refuse textarea:invalid")).to_be_focused()
    assert reviewer.wait(run)["state"] == "parked"


def test_a_memo_that_is_held_shows_no_raw_name_and_can_still_be_revised(server, visitors):
    analyst, reviewer = server.user("analyst"), server.user("reviewer")
    run = analyst.ask("", deal=BREACHED)
    summary = run["bag"]["report_content"]["executive_summary"]
    for place, text in [("executive_summary", f"{summary}\n\nWe met them."), ("verdict", "approve")]:
        run = analyst.wait(reviewer.decide(run, "revise", place=place, text=text).raise_for_status().json())
        assert "executive_summary" not in re.sub("<[^>]*>", "", analyst.of(run, "report").text)
    page = visitors.signed_in(server, reviewer.name)
    page.goto(f"/runs/{run['id']}")
    expect(page.locator(".notice.bad").first).to_contain_text("You can still revise it")
    page.get_by_role("tab", name="Changes").click()
    page.locator(".changes").first.wait_for()
    shown = page.locator("body").text_content()
    assert re.findall(r"[a-z]+_[a-z_]+|budget is spent", shown) == []
    assert "sent it back (Executive summary)" in shown
