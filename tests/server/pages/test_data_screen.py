"""The screen for an import, in a real browser."""

import json
import os

from playwright.sync_api import expect

from tests.support.browser import SCRIPT, ask, settled
from tests.support.model import calls, fails
from tests.support.shared import shared

FEES = "month,branch,fees\n2024-11-30,Lyon,10\n2024-11-30,Nice,20\n2024-12-31,Lyon,30\n2024-12-31,Nice,40\n"


def shot(page, name):
    if folder := os.environ.get("IRIS_TEST_SHOTS"):
        page.screenshot(path=f"{folder}/{name}.png", full_page=True)


def csv(name, content):
    return {"name": name, "mimeType": "text/csv", "buffer": content.encode()}


def press(page, name):
    """A button that ends on the page for the data."""
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def total(page, label):
    return page.locator(".totals > div").filter(has=page.get_by_text(label, exact=True)).first


def test_an_analyst_uploads_tapes_checks_them_and_adds_next_months(server, visitors):
    ana, folder = server.user("analyst"), shared("data/tapes")
    *earlier, august = sorted(folder.glob("tape_*.csv"))
    page = visitors.signed_in(server, ana.name)
    dialog = page.get_by_role("dialog")
    page.locator("#file").set_input_files(earlier)
    expect(dialog.get_by_label("Name of its catalog")).to_have_value("tape")
    dialog.get_by_label("Name of its catalog").fill(ana.name)
    press(page, "Import")
    expect(page.get_by_label("A row is")).to_have_value("snapshot")
    shot(page, "uploaded")
    page.get_by_label("EUR", exact=True).check()
    page.get_by_label("Name of provision").fill("reserve")
    press(page, "Save")
    expect(total(page, "Reserve")).to_contain_text("EUR")

    page.locator("#file").set_input_files([august, folder / "branches.csv", folder / "budget.csv"])
    press(page, "Import")
    expect(total(page, "Outstanding balance")).to_contain_text("36,887,911.49 EUR")
    page.get_by_text("By date").first.click()
    expect(page.get_by_role("row", name="2026-01-31 350")).to_contain_text("29,732,747.28")
    page.get_by_label("Your control total").first.fill("36,887,900.00")
    page.get_by_role("button", name="Check").first.click()
    expect(page.locator("#save")).to_contain_text("a difference of +11.49")
    page.get_by_label("Your control total").first.fill("36,887,911.49")
    press(page, "Save")
    expect(page.locator(".files").first).to_contain_text("agrees with the control total")
    shot(page, "wide")

    page.set_viewport_size({"width": 390, "height": 800})
    shot(page, "narrow")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.locator("#file").set_input_files(august)
    dialog.get_by_role("button", name="Import").click()
    dialog.get_by_label("Replace the earlier rows of that date").check()
    shot(page, "blocked")
    press(page, "Answer")
    expect(total(page, "Outstanding balance")).to_contain_text("36,887,911.49")
    page.locator(".examples button").first.click()
    expect(settled(page, 0)).to_have_attribute("data-state", "parked")
    shot(page, "chat-narrow")
    page.get_by_role("link", name="Data", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(ana.name)


def test_a_role_a_scale_and_a_date_are_corrected_and_taken_back(server, visitors):
    ana = server.user("analyst")
    page = visitors.signed_in(server, ana.name)
    book = f"loan_id,{SCRIPT},balance,x7\nL1,{SCRIPT},10.25,2.75\nL2,Nice,20.5,4.5\n"
    page.locator("#file").set_input_files(csv(f"{ana.name}.csv", book))
    press(page, "Import")
    expect(total(page, "X7")).to_contain_text("7.25")
    page.get_by_label("Role of x7").select_option("average")
    page.get_by_label("Scale of balance").select_option("1000")
    page.get_by_label("Date of").fill("2024-12-31")
    press(page, "Save")
    expect(total(page, "Balance")).to_contain_text("30,750")
    expect(total(page, "Balance")).to_contain_text("at 2024-12-31")
    expect(total(page, "X7")).to_have_count(0)
    page.get_by_text("Your answers").click()
    page.get_by_label("Take back scale.balance").check()
    page.get_by_label("Meaning of x7").select_option("provision")
    press(page, "Save")
    expect(total(page, "Balance")).to_contain_text("30.75")
    expect(total(page, "Provisions")).to_contain_text("7.25")

    page.locator("#file").set_input_files(csv("next.csv", book))
    page.get_by_role("button", name="Import").click()
    page.get_by_label("Another day").fill("2025-03-31")
    press(page, "Answer")
    expect(total(page, "Balance")).to_contain_text("at 2025-03-31")


def test_a_click_in_the_chat_answers_an_open_question(server, visitors):
    ana = server.user("analyst")
    ana.post("/api/imports", params={"name": ana.name, "answer": "currency=EUR"}, content=FEES).raise_for_status()
    page = visitors.signed_in(server, ana.name)
    page.goto(f"/data/{ana.name}")
    expect(page.get_by_role("region", name="Open questions")).to_contain_text("a stock or a flow")
    shot(page, "open")
    page.get_by_role("link", name="Ask about it").click()
    page.wait_for_load_state()
    ask(page, "Fees by branch in Q4 2024").get_by_role("button", name="What happened in each period").click()
    turn = settled(page, 1)
    expect(turn).to_contain_text("Your answer is remembered")
    shot(page, "answered")
    rows = ana.wait({"id": turn.get_attribute("data-run")})["bag"]["data_result"]["rows"]
    assert {row["branch"]: row["fees"] for row in rows} == {"Lyon": "40.00", "Nice": "60.00"}
    assert ana.get(f"/api/catalogs/{ana.name}/data").json()["questions"] == []


def test_a_model_proposes_from_headings_alone_and_only_once_the_user_agrees(model_server, scripted, visitors):
    ana = model_server.user("analyst", "engineer")
    book = "loan_id,borrower,ag,kx\nL1,Zorblat A,Lyon,1234.5\nL2,Zorblat B,Nice,2000.25\n"
    ana.post("/api/imports", params={"name": ana.name, "filename": "secret.csv"}, content=book).raise_for_status()
    proposed = [
        {"column": 4, "name": "capital owed", "meaning": "balance"},
        {"column": 3, "name": "agency", "role": "amount"},
        {"column": 2, "name": "segment", "role": "dimension"},
        {"column": 1, "name": "AG", "role": "boss", "meaning": ["x"]},
        {"column": 9, "name": "nothing"},
        "nonsense",
    ]
    scripted.play(namer=[calls(submit_columns={"columns": proposed})])
    path = f"/api/catalogs/{ana.name}/proposals"
    page = visitors.signed_in(model_server, ana.name)
    page.goto(f"/data/{ana.name}")
    assert ana.post(path, json={"agreed": False}).status_code == 422 and not scripted.requests
    shown = json.loads(page.locator(".code pre").text_content())
    page.get_by_role("button", name="Agree and send").click()
    expect(page.locator("#proposals label")).to_have_count(3)
    assert json.dumps(shown) in scripted.prompt("namer")
    assert not any(cell in json.dumps(scripted.requests) for cell in ("Zorblat", "Lyon", "1234", "secret"))
    assert ana.get(f"/api/catalogs/{ana.name}/data").json()["answers"] == {}
    page.get_by_label("kx: meaning").check()
    page.get_by_label("ag: name").uncheck()
    shot(page, "proposed")
    press(page, "Save")
    answers = ana.get(f"/api/catalogs/{ana.name}/data").json()["answers"]
    assert answers == {"name.kx": "capital owed", "means.kx": "balance"}

    (run,) = ana.get("/api/runs", params={"requester": ana.name}).json()["runs"]
    (call,) = ana.spans(run, "chat")
    assert (run["state"], call["attributes"]["gen_ai.usage.input_tokens"]) == ("done", "100")
    assert all(ana.get(f"/{screen}/{run['id']}").is_success for screen in ("traces", "chat", "runs"))
    scripted.play(namer=[fails(400)])
    assert ana.post(path, json={"agreed": True}).status_code == 503
