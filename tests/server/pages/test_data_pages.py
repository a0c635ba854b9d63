"""Sharing, replacing and refreshing in a real browser."""

from playwright.sync_api import expect

from tests.support.tapes import by_branch, load_book, tape, upload


def test_an_uploader_shares_takes_back_and_is_asked_before_replacing(server, visitors):
    ana, bob = server.user("analyst"), server.user("analyst")
    for name in (ana.name, f"{ana.name}-2"):
        upload(ana, name, tape(days=["2024-11-30"]), "role.borrower_name=dimension")
    page = visitors.signed_in(server, ana.name)
    page.goto(f"/?catalog={ana.name}")
    dialog = page.get_by_role("dialog")
    page.get_by_role("button", name="Private").click()
    expect(dialog.get_by_label("borrower")).to_be_disabled()
    dialog.get_by_label("status").check()
    dialog.get_by_label("Fewest customers").fill("3")
    dialog.get_by_role("button", name="Share").click()
    expect(page.get_by_role("button", name="Shared")).to_be_visible()
    theirs = bob.get(f"/api/catalogs/{ana.name}").json()
    assert (theirs["dimensions"], theirs["min_cell"]) == (["branch"], 3)
    assert f"by {ana.name}</span>" in bob.get("/", params={"catalog": ana.name}).text
    page.get_by_role("button", name="Shared").click()
    dialog.get_by_label("status").uncheck()
    with page.expect_navigation():
        dialog.get_by_role("button", name="Save").click()
    assert bob.get(f"/api/catalogs/{ana.name}").json()["dimensions"] == ["branch", "status"]
    page.get_by_role("button", name="Shared").click()
    dialog.get_by_role("button", name="Make it private").click()
    expect(page.get_by_role("button", name="Private", exact=False).first).to_contain_text("· Share")
    assert bob.get(f"/api/catalogs/{ana.name}").status_code == 404

    page.locator("#file").set_input_files(
        {"name": "tape.csv", "mimeType": "text/csv", "buffer": tape(amount=2).encode()}
    )
    for name in (f"{ana.name}-2", ana.name):
        dialog.get_by_label("Name of its catalog").fill(name)
        dialog.get_by_label("Replace its data").check()
        dialog.get_by_role("button", name="Import").click()
        expect(dialog).to_contain_text(f"{name} has rows at a date that the new data lacks: 2024-11-30")
        dialog.get_by_label("Yes: replace it").check()
    dialog.get_by_role("button", name="Answer").click()
    expect(page.locator("#told")).to_contain_text(f"Loaded 40 rows as {ana.name}.")
    assert by_branch(ana.ask("Balance by branch", catalog=f"{ana.name}-2"))["Nice"] == "1600.00"


def test_a_reviewer_sees_what_newer_data_would_change_and_refreshes_or_waives(server, visitors, tmp_path):
    ana, reviewer = server.user("analyst"), server.user("reviewer")
    load_book(server, tmp_path, ana.name)
    refreshed, kept = (ana.ask("Loan balance by branch", catalog=ana.name) for _ in range(2))
    load_book(server, tmp_path, ana.name, factor=2)
    page = visitors.signed_in(server, reviewer.name)
    page.goto(f"/runs/{refreshed['id']}")
    newer = page.get_by_role("region", name="Newer data")
    newer.get_by_text("What would change").click()
    expect(newer.locator("dd").filter(has_text="3,565").first).to_contain_text("7,130")
    newer.get_by_role("button", name="Refresh").click()
    page.get_by_role("dialog").get_by_role("button", name="Refresh").click()
    expect(page.locator(".heading")).to_contain_text("lap 2")
    expect(page.locator(".heading .badge")).to_have_text("Parked")
    expect(newer).to_have_count(0)
    assert by_branch(ana.wait(refreshed))["Nice"] == "2330.00"

    page.goto(f"/runs/{kept['id']}")
    page.get_by_role("button", name="Publish").click()
    page.get_by_label("Why this warning can be waived").fill("The minutes quote it.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".heading .badge")).to_have_text("Published")
    expect(page.locator("#side-findings")).to_contain_text(f"Waived by {reviewer.name}: The minutes quote it.")
