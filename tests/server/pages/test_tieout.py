"""A paper, from the chat's upload to a person's tie."""

from playwright.sync_api import expect

from tests.support.browser import SCRIPT, settled
from tests.support.papers import word_paper


def test_an_analyst_uploads_a_paper_reads_its_evidence_and_ties_what_is_left(server, berka, visitors):
    page = visitors.signed_in(server, server.user("analyst").name)
    visitors.expected.append("status of 422")
    page.locator("#file").set_input_files({"name": "Lending.docx", "mimeType": "", "buffer": word_paper()})
    dialog = page.locator("#tieout")
    dialog.get_by_label("Against which catalog").select_option(berka)
    dialog.get_by_role("button", name="Tie out").click()
    expect(dialog.get_by_role("alert")).to_contain_text("which period")
    dialog.get_by_label("Which period").fill("1997")
    page.keyboard.press("Enter")
    page.wait_for_url("**/chat/*")
    turn = settled(page, 0)
    expect(turn.frame_locator(".paper").locator("#paper .differs")).to_have_text("CZK 19.9m≠")
    turn.get_by_text("Download").click()
    with page.expect_download() as download:
        turn.get_by_text("Your file, with comments").click()
    assert download.value.suggested_filename == "Lending-tieout-draft.docx"

    turn.get_by_role("link", name="Evidence").click()
    page.wait_for_load_state()
    paper, proof = page.frame_locator(".paper").locator("#paper"), page.locator("#proof")
    paper.get_by_role("link", name="6.84").click()
    for said in ("south Moravia, 1997", "The words around it are unchecked.", "6,843,936", "SELECT"):
        expect(proof).to_contain_text(said)
    expect(proof.locator("form")).to_have_count(0)

    page.get_by_role("button", name="All figures").click()
    page.locator(".listed-number", has_text="8.5%").click()
    proof.get_by_label("Tie it to a question").fill("Wibble by wobble")
    proof.get_by_role("button", name="Tie", exact=True).click()
    expect(proof.get_by_role("alert")).to_contain_text("ibble")
    proof.get_by_label("where it is from").fill(SCRIPT)
    proof.get_by_role("button", name="Mark").click()
    expect(proof.get_by_role("button", name="Forget what")).to_be_visible()
    expect(proof).to_contain_text(SCRIPT)

    run, page = page.url.split("#")[0], visitors.signed_in(server, server.user("reviewer").name)
    page.goto("/review?q=Lending.docx")
    expect(page.locator("tr", has=page.locator(f"a[href$='{run[-32:]}']"))).to_contain_text("1 differing from the data")
    page.goto(run)
    page.get_by_role("button", name="Publish").click()
    expect(page.locator("#publish")).to_contain_text("1 differing from the data")
