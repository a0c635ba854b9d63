"""A call that waits, and a web's question, in the browser."""

import uuid

import pytest
from playwright.sync_api import expect

from tests.support.browser import SCRIPT
from tests.support.wires import judge, order


@pytest.fixture
def people(server):
    """With a scope of their own, so that the queue holds only this test's runs."""
    scope = {"branch": [uuid.uuid4().hex]}
    return server.user("analyst", **scope), server.user("reviewer", **scope)


def confirm(page, verb, note=""):
    page.locator(".verdict").get_by_role("button", name=verb).click()
    dialog = page.get_by_role("dialog")
    dialog.locator("[name=note]").fill(note)
    dialog.get_by_role("button", name=verb).click()
    return dialog


def test_a_reviewer_reads_a_call_in_the_queue_and_the_chat_goes_on_once_it_is_approved(server, visitors, people):
    analyst, reviewer = people
    run, later = order(server, analyst, SCRIPT, payee=f"FR76\u202e0001 {SCRIPT}"), order(server, analyst)
    chat = visitors.signed_in(server, analyst.name)
    chat.goto(f"/runs/{run['id']}")
    expect(chat.locator(".verdict").get_by_role("button", name="Approve")).to_be_disabled()
    chat.goto(f"/chat/{run['id']}")
    expect(chat.locator(".stop")).to_contain_text("send asks to call wire")

    page = visitors.signed_in(server, reviewer.name)
    page.goto("/review")
    expect(page.locator("#count")).to_have_text("2")
    page.get_by_role("link", name="Call of wire").first.click()
    call = page.locator("#call")
    expect(call).to_contain_text("Send money to a payee.")
    expect(call.locator("dd").first).to_have_text(f'"FR76\\u202e0001 {SCRIPT}"')
    expect(call.locator("mark")).to_have_text("\\u202e")
    expect(page.locator(".asked")).to_contain_text("characters that do not show")
    expect(page.locator(".asked")).to_contain_text("book_fee")
    expect(page.locator("#side-fields")).to_contain_text(run["bag"]["fee"])
    expect(page.locator("#next")).to_have_attribute("href", f"/runs/{later['id']}")
    assert "\u202e" not in page.content()
    confirm(page, "Approve", "Checked")
    expect(page.locator("#figures")).to_contain_text(f"Approved by {reviewer.name}")
    expect(chat.locator(".turn")).to_have_attribute("data-state", "parked")


def test_a_lost_response_is_found_out_and_a_call_that_was_cut_off_is_warned_of(server, visitors, people):
    analyst, reviewer = people
    run = order(server, analyst, times_out=True)
    page = visitors.signed_in(server, reviewer.name)
    page.goto(f"/runs/{run['id']}")
    visitors.expected.append("ERR_FAILED")
    page.route("**/approval", lambda route: (route.fetch(), route.abort()), times=1)
    confirm(page, "Approve")
    expect(page.locator(".asked")).to_contain_text("An earlier attempt was cut off")
    expect(page.locator(".asked .call", has_text="it may have happened")).to_contain_text("Idempotency key")
    confirm(page, "Deny", "It went through.")
    expect(page.locator("#figures")).to_contain_text(f"Denied by {reviewer.name}")
    run = analyst.wait(run)
    assert [each["decision"] for each in run["approvals"]] == ["approve", "deny"]
    assert run["bag"]["receipt"] == "in doubt: It went through."


def test_a_page_that_was_overtaken_approves_no_later_call(server, visitors, people):
    analyst, reviewer = people
    run, other = order(server, analyst, times_out=True), server.user("reviewer")
    page = visitors.signed_in(server, reviewer.name)
    page.goto(f"/runs/{run['id']}")
    judge(other, run, "approve").raise_for_status()
    second = analyst.wait(run)["approval"]
    visitors.expected.append("status of 409")
    expect(confirm(page, "Approve").get_by_role("alert")).to_contain_text(f"{other.name} approved this call while")
    assert analyst.wait(run)["approval"] == second


def test_the_requester_answers_in_the_chat_and_can_cancel_a_run_that_waits(server, visitors, people):
    analyst, _ = people
    waiting, ended = order(server, analyst, asks="twice"), order(server, analyst, asks="and ends")
    page = visitors.signed_in(server, analyst.name)
    page.goto(f"/chat/{waiting['id']}")
    page.get_by_role("button", name="Friday").click()
    expect(page.locator("section.stop")).to_contain_text("Why?")
    page.get_by_label("Your answer").fill(SCRIPT)
    page.keyboard.press("Enter")
    expect(page.locator(".turn")).to_have_attribute("data-state", "awaiting_approval")
    expect(page.locator("p.will")).to_have_text(["Friday", SCRIPT])
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".turn")).to_have_attribute("data-state", "cancelled")

    page.goto(f"/chat/{ended['id']}")
    page.get_by_role("button", name="Savings").click()
    expect(page.locator(".turn").nth(1)).to_have_attribute("data-state", "awaiting_approval")
    expect(page.locator(".will")).to_have_text(["Pay the rent", "Savings"])
    expect(page.get_by_label("Your answer")).to_have_count(0)
