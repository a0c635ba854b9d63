"""Building a pack, writing in it and rereading it, in a browser."""

import uuid

import yaml
from playwright.sync_api import expect

from tests.support.browser import ask, settled
from tests.support.quarters import PACK, write_book
from tests.support.server import eventually

MARKUP = "<img src=x onerror=alert()>"


def test_a_pack_is_built_from_an_answer_written_in_and_reread_next_quarter(server, visitors, tmp_path):
    ana, committee, name = server.user("analyst"), server.user("reviewer"), f"q{uuid.uuid4().hex[:8]}"

    def load(quarters, **restated):
        body = {"catalog": str(write_book(tmp_path, name, quarters, **restated)), "directory": str(tmp_path)}
        server.owner.post("/api/catalogs", json=body).raise_for_status()

    def publish():
        run = ana.wait({"id": page.url.split("/")[-2]})
        committee.decide(run, "publish").raise_for_status()

    load(2)
    visitors.expected.append("status of 422")
    page = visitors.signed_in(server, ana.name)
    page.goto(f"/?catalog={name}")
    ask(page, "NPL ratio by branch in Q1 2024").get_by_role("button", name="Add to pack").click()
    page.get_by_label("Title of the new pack").fill(f"Risk {MARKUP}")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator("#adding .notice")).to_contain_text("now asks “NPL ratio by branch”, for last quarter")
    page.get_by_role("link", name="Open the pack").click()

    page.wait_for_load_state()
    page.get_by_role("button", name="Add a limit").click()
    page.get_by_label("Measure").fill("NPL ratio in Lyon")
    page.get_by_label("Limit", exact=True).fill("5")
    page.get_by_label("Run by itself").check()
    page.get_by_role("button", name="Save and run").click()
    expect(page.locator("#problem")).to_contain_text("Write the limit with its unit")
    page.get_by_label("Limit", exact=True).fill("5%")
    page.get_by_role("button", name="Save and run").click()

    section, report = page.locator("[data-section='1']"), page.frame_locator(".paper")
    section.get_by_role("textbox").fill(f"{MARKUP} One borrower takes Lyon to")
    page.wait_for_load_state()
    section.get_by_role("button", name="Live figure").click()
    page.get_by_label("Find a figure").fill("lyon")
    page.locator("[data-write='{{NPL ratio | Lyon}}']").click()
    page.keyboard.type(".")
    page.get_by_role("button", name="Save and check").click()
    expect(report.locator(".commentary")).to_contain_text(f"{MARKUP} One borrower takes Lyon to 6.00%")
    publish()

    load(3, Nice=25)
    [saved] = ana.get("/api/packs").json()["packs"]
    ana.wait(eventually(lambda: ana.get(f"/api/packs/{saved['id']}").json()["editions"][:-1])[0])
    page.get_by_role("link", name="Packs").click()
    page.get_by_role("link", name=f"Risk {MARKUP}").click()
    page.get_by_role("link", name="Write").click()
    expect(report.locator("#since")).to_contain_text("Cured")
    expect(report.locator(".commentary")).to_contain_text("To reread: it was written for 2024-Q2.")
    expect(report.locator(".commentary")).to_contain_text("takes Lyon to 1.00%")
    page.wait_for_load_state()
    page.get_by_label("I have reread it").check()
    page.get_by_role("button", name="Save and check").click()
    expect(report.locator(".commentary .byline")).to_have_text(
        f"Commentary by {ana.name}. Its wording is not checked against the data."
    )
    publish()
    page.get_by_role("link", name="Library").click()
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_text("2 editions").click()
    page.locator(".editions").get_by_role("link", name="Q2 2024").click()
    expect(page.locator("h1")).to_contain_text("Q2")

    (file := tmp_path / "pack.yaml").write_text(yaml.safe_dump(PACK | {"catalog": "demo"}))
    page.goto(f"/?catalog={name}")
    page.locator("#file").set_input_files(file)
    uploaded = ana.of({"id": settled(page, 0).get_attribute("data-run")}).json()
    assert (uploaded["catalog"], uploaded["state"]) == (name, "parked")
