"""Uploads, memos, packs and explanations in a real browser, from the chat to their evidence and exports."""

import re

from playwright.sync_api import expect

from tests.support.browser import SCRIPT, ask, settled
from tests.support.exports import pages, sheets
from tests.support.shared import ROOT

PACK = """
title: Small pack
period: 2026-Q3
sections: [NPL ratio by product, Deposit balance by product]
limits:
  - {ask: NPL ratio, max: 3%}
"""


def upload(page, name, text):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def download(page, label):
    page.locator("summary", has_text="Download").click()
    with page.expect_download() as saved:
        page.get_by_role("link", name=label).click()
    assert "-draft." in saved.value.suggested_filename
    return saved.value.path().read_bytes()


def proved(page, selector):
    """Clicks a number of the report, and gives its evidence, whose value must be that number."""
    cell = page.frame_locator("iframe").locator(selector).first
    with page.expect_response(re.compile("/proof/")):
        cell.click()
    expect(page.locator("#proof")).not_to_have_attribute("aria-busy", "true")
    shown, exact = (number(each.text_content()) for each in (cell, page.locator("#proof .value")))
    assert round(exact, len(str(shown).partition(".")[2])) == shown
    return page.locator("#proof")


def number(text):
    return float(re.sub(r"[^\d.-]", "", text.replace("−", "-")))


def test_a_table_is_uploaded_asked_back_about_and_then_asked_about(server, visitors):
    analyst = server.user("analyst")
    page = visitors.signed_in(server, analyst.name)
    name = analyst.name.replace("-", "_")
    visitors.expected.append("status of 422")
    upload(page, f"{name}.csv", "")
    page.get_by_role("button", name="Import").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("alert")).to_contain_text(f"{name}.csv")
    page.keyboard.press("Escape")

    rows = [f"01/02/2025;{SCRIPT};100,50", "03/04/2025;Nice;200,25", "05/06/2025;Nice;1,00"]
    upload(page, f"{name}.csv", "\n".join(["Date;Branch;Amount lent", *rows]))
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text(f"Loaded 3 rows as {name}.")).to_be_visible()
    page.get_by_label("1 February 2025").check()
    with page.expect_navigation():
        page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("region", name="Open questions")).to_have_count(0)
    page.locator(".examples button", has_text=re.compile("by branch", re.I)).first.click()
    turn = settled(page, 0)
    turn.get_by_role("tab", name="Table").click()
    expect(turn.locator(".data tbody tr")).to_contain_text(["201.25", SCRIPT])
    analyst.delete(f"/api/catalogs/{name}").raise_for_status()


def test_a_deal_becomes_a_memo_that_is_proved_exported_and_published(server, visitors):
    analyst = server.user("analyst")
    page = visitors.signed_in(server, analyst.name)
    visitors.expected.append("status of 422")
    upload(page, "deal.yaml", "borrower: Nobody\nebitda: plenty")
    expect(page.locator("#problem")).to_contain_text("ebitda")
    upload(page, "deal.yaml", (ROOT / "examples/deal.yaml").read_text())
    turn = settled(page, 0)
    run = analyst.wait({"id": turn.get_attribute("data-run")})
    turn.get_by_role("tab", name="Tables").click()
    expect(turn.locator(".data").first).to_contain_text("CP-1.02")
    printed = pages(download(page, "Report (PDF)"))
    assert all("Restricted" in each and "DRAFT" in each for each in printed)
    for holding in run["bag"]["data_summary"]["deal"]["owners"]:
        assert f"{holding['percent']}%{holding['holder']}".replace(" ", "") in "".join(printed)
    assert "Restricted" in sheets(download(page, "All tables"))["Ratios"][1][0]

    page.get_by_role("link", name="Evidence").click()
    expect(proved(page, "td[data-fact='value:CP-1.02']")).to_contain_text("EBITDA")
    page.frame_locator("iframe").locator(".cited").first.click()
    expect(page.locator("#proof .badge")).to_have_text(re.compile(r"F\d+"))
    server.user("reviewer").decide(run, "publish").raise_for_status()
    page.get_by_role("link", name="Library").click()
    expect(page.locator(".list tbody tr")).to_contain_text([run["bag"]["report_content"]["title"]])


def test_each_number_of_a_pack_leads_to_its_own_query(server, visitors):
    page = visitors.signed_in(server, server.user("analyst", "engineer").name)
    upload(page, "pack.yml", PACK)
    expect(settled(page, 0)).to_have_attribute("data-state", "parked")
    assert {"Risk appetite", "Cited figures", "Text", "About"} < set(sheets(download(page, "All tables")))
    page.get_by_role("link", name="Evidence").click()
    for aspect in ("current", "prior", "limit", "headroom"):
        proved(page, f"#appetite [data-is={aspect}]")
    proof = proved(page, "article[data-part='1'] td[data-column=deposit_balance]")
    expect(proof.locator("pre")).to_contain_text(["deposit_balance"])
    proof.get_by_role("link").click()
    expect(page.locator("#side-detail")).to_contain_text("deposit_balance")
    expect(page.locator("#side-detail")).to_contain_text("2026-09-30")


def test_each_contribution_of_an_explanation_has_its_formula(server, visitors):
    page = visitors.signed_in(server, server.user("analyst").name)
    expect(ask(page, "Why did the NPL ratio rise in 2025?")).to_have_attribute("data-state", "parked")
    assert "Contribution" in "".join(pages(download(page, "Report (PDF)")))
    page.get_by_role("link", name="Evidence").click()
    for aspect in ("before", "now", "rate", "mix", "contribution"):
        proof = proved(page, f"tr[data-line=group] [data-is={aspect}]")
    expect(proof.locator("pre")).to_have_count(2)
    expect(proof.get_by_role("link")).to_have_count(2)
    proved(page, "tr[data-line=whole] [data-is=contribution]")
