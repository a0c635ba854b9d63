"""The three journeys, in a real browser."""

import hashlib
import re
import uuid
import zipfile

from playwright.sync_api import expect

from tests.support.browser import SCRIPT, ask, link_for, settled, sign_in
from tests.support.server import DIAMOND, eventually
from tests.support.shared import ROOT

QUESTION = "Loan portfolio by branch Q4"


def reword(api, run, sentence):
    text = f"{run['bag']['report_content']['executive_summary']} {sentence}"
    return api.wait(api.decide(run, "revise", place="executive_summary", text=text).raise_for_status().json())


def test_a_newcomer_walks_from_question_to_trace_as_the_first_users(server, visitors):
    # The printed links ended when another test added a user.
    printed = dict(re.findall(r"(demo-\w+) +(http\S+)", server.log))
    links = {name: server.cli("user", "link", name).stdout.split()[-1] for name in printed}
    page = visitors.anonymous(server.url)
    sign_in(page, links["demo-analyst"])
    page.get_by_role("button", name=QUESTION).click()
    turn = settled(page, 0)
    run_id = turn.get_attribute("data-run")
    expect(turn).to_contain_text("Unreviewed")

    sign_in(page, links["demo-reviewer"])
    page.goto(f"/runs/{run_id}")
    page.get_by_role("button", name="Publish").click()
    page.get_by_role("dialog").get_by_role("button", name="Publish").click()
    expect(page.locator(".notice.good")).to_contain_text("Published by demo-reviewer")

    sign_in(page, links["demo-engineer"])
    page.locator(f"a[href='/traces/{run_id}']").click()
    expect(page.get_by_role("treeitem").filter(has_text="invoke_agent compliance")).to_have_count(1)

    page.get_by_label("Account:").click()
    page.get_by_role("button", name="Switch to demo-analyst").click()
    page.get_by_role("link", name=QUESTION).click()
    expect(page.locator(".turn")).to_contain_text("Published.")
    page.get_by_label("Account:").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert page.context.cookies() == []


def test_an_analyst_asks_follows_up_and_finds_the_conversation_again(server, visitors):
    analyst = server.user("analyst")
    page = visitors.signed_in(server, analyst.name)
    page.get_by_role("button", name="metrics").click()
    page.get_by_label("Find a metric").fill("npl_ratio")
    expect(page.locator(".metric:visible")).to_have_count(1)
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")

    turn = ask(page, QUESTION)
    run = analyst.wait({"id": turn.get_attribute("data-run")})
    expect(turn.locator(".reading")).to_contain_text(run["bag"]["parsed_query"]["reading"])
    expect(turn.frame_locator("iframe").locator("h1")).to_contain_text("Outstanding balance by branch")
    turn.get_by_role("tab", name="Table").click()
    expect(turn.locator(".data tbody tr")).to_have_count(len(run["bag"]["data_result"]["rows"]))
    page.keyboard.press("ArrowRight")
    expect(turn.locator("pre").first).to_contain_text(run["bag"]["data_summary"]["statements"][0]["sql"])
    turn.get_by_text("Download").click()
    with page.expect_download() as saved:
        turn.get_by_role("link", name="Report (HTML)").click()
    assert "draft" in saved.value.suggested_filename

    expect(ask(page, SCRIPT).locator(".will")).to_have_text(SCRIPT)
    expect(ask(page, "only the top 3").locator(".reading")).to_contain_text(re.compile("by branch.*top 3"))
    page.get_by_role("button", name="Change the breakdown").last.click()
    page.keyboard.type("prod")
    page.keyboard.press("Enter")
    expect(settled(page, 3).locator(".reading")).to_contain_text(re.compile("by product.*top 3"))

    page.get_by_role("link", name="New conversation").click()
    expect(ask(page, "Encours de dépôts par produit").locator(".chips")).to_contain_text("par produit")
    expect(page.locator("#conversations a")).to_have_count(2)
    page.get_by_label("Search conversations").fill("DÉPÔTS")
    expect(page.locator("#conversations a span")).to_have_text(["Encours de dépôts par produit"])
    page.get_by_label("Search conversations").fill("top only")
    expect(page.locator("#conversations a span")).to_have_text([QUESTION])
    page.locator("#conversations a").click()
    expect(page.locator(".turn")).to_have_count(4)


def test_a_narrow_screen_completes_a_question_and_offers_readings_to_click(server, visitors):
    page = visitors.signed_in(server, server.user("analyst").name, viewport={"width": 375, "height": 700})
    box = page.get_by_label("Your question")
    box.fill("NPL ratio by bra")
    expect(page.get_by_role("listbox").get_by_role("option").first).to_have_text("NPL ratio by branch")
    page.keyboard.press("ArrowDown")
    expect(box).to_have_attribute("aria-activedescendant", "completion-0")
    page.keyboard.press("Enter")
    expect(box).to_have_value("NPL ratio by branch ")
    turn = ask(page, "Encours de dépôts par produit zorglub")
    expect(turn.locator(".choices small").first).to_have_text("sans « zorglub »")
    turn.locator(".choices button").first.click()
    expect(settled(page, 1)).to_have_attribute("data-state", "parked")
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.get_by_role("link", name="Evidence").click()
    page.locator(".figure").first.click()
    expect(page.locator("#proof .value")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_progress_is_live_and_outlasts_a_closed_tab_and_a_lost_connection(server, visitors, tmp_path):
    run = server.owner.start("relay", web=str(DIAMOND), inputs={"folder": str(tmp_path), "longer": "wait"})
    owner = {"Authorization": f"Bearer {server.owner.token}"}
    first = visitors.anonymous(server.url, extra_http_headers=owner)
    first.goto(f"/chat/{run['id']}")
    expect(first.locator("[data-agent=longer]")).to_contain_class("working")
    expect(first.locator("[data-agent=long]")).to_contain_class("done")
    expect(first.locator("[data-agent=join]")).to_contain_class("unvisited")
    page = first.context.new_page()
    first.close()

    visitors.expected.append("net::ERR_FAILED")
    page.route(re.compile("/(events|turn)$"), lambda route: route.abort())
    page.goto(f"/chat/{run['id']}")
    expect(page.get_by_role("alert").filter(has_text="The connection is lost")).to_be_visible()
    (tmp_path / "go").touch()
    assert server.owner.wait(run)["state"] == "parked"
    page.unroute_all()
    expect(settled(page, 0).frame_locator("iframe").locator("body")).to_contain_text("join_out")
    expect(page.locator(".agent.done")).to_have_count(5)


def test_a_reviewer_follows_figures_to_their_evidence_revises_and_publishes(server, visitors):
    analyst, reviewer = server.user("analyst"), server.user("reviewer", "engineer")
    run = analyst.ask(QUESTION)
    page = visitors.signed_in(server, reviewer.name)
    page.goto(f"/runs/{run['id']}")
    report, proof = page.frame_locator("iframe"), page.locator("#proof")
    assert "allow-scripts" not in page.locator("iframe").get_attribute("sandbox")
    framed = page.request.get(page.locator("iframe").get_attribute("src")).body()
    assert hashlib.sha256(framed).hexdigest() == run["report_sha256"]

    cell = report.locator("td[data-row='1'][data-column=outstanding_balance]")
    cell.click()
    expect(proof.locator(".value")).to_have_text(cell.inner_text())
    expect(proof.locator("tbody tr td:first-child")).to_have_text([run["bag"]["data_result"]["rows"][1]["branch"]])
    figures = run["bag"]["report_content"]["figures"]
    share = next(figure for figure in figures if figure["kind"] == "share")
    report.locator(f"[data-figure={share['id']}]").first.click()
    expect(proof.locator(".formula")).to_have_text(share["formula"])
    earlier = next(figure for figure in figures if figure["of"]["prior"] and figure["metric"] == "outstanding_balance")
    report.locator(f"[data-figure={earlier['id']}]").first.click()
    closing = run["bag"]["data_summary"]["prior"]["closing"]
    expect(proof.locator("pre")).to_contain_text([closing])
    proof.get_by_role("link").click()
    expect(page.locator("#side-detail")).to_contain_text(closing)

    page.goto(f"/runs/{run['id']}")
    page.keyboard.press("c")
    page.get_by_role("button", name="Add a remark").first.click()
    page.keyboard.type("The committee noted the memo. Strike <b>this</b>.")
    page.keyboard.press("Control+Enter")
    page.locator(".remark", has_text="<b>this</b>").get_by_role("button", name="Remove").click()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".remark")).to_have_count(1)
    page.wait_for_load_state()
    page.keyboard.press("r")
    page.keyboard.type("only the top 5")
    page.keyboard.press("Control+Enter")
    expect(report.locator("h1")).to_contain_text("Top 5")
    expect(report.locator(".commentary")).to_contain_text(re.compile(f"{reviewer.name}.*noted the memo", re.S))
    page.get_by_role("tab", name="Changes").click()
    expect(page.locator("ins").first).to_contain_text("Top 5")
    page.keyboard.press("p")
    page.keyboard.type(SCRIPT)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".notice.good")).to_contain_text(f"Published by {reviewer.name}")
    page.get_by_role("tab", name="History").click()
    expect(page.locator("blockquote")).to_contain_text(["only the top 5", SCRIPT])

    page.get_by_role("link", name="Library").click()
    with page.expect_download() as saved:
        page.locator(f"a[href='/api/runs/{run['id']}/bundle']").click()
    published = zipfile.ZipFile(saved.value.path()).read("report.html")
    assert hashlib.sha256(published).hexdigest() == analyst.wait(run)["report_sha256"]


def test_a_held_report_cannot_be_published_and_a_warning_needs_a_waiver(server, visitors):
    analyst, reviewer = server.user("analyst"), server.user("reviewer")
    run = analyst.ask(QUESTION)
    summary = run["bag"]["report_content"]["executive_summary"]
    assert reword(analyst, run, "Lyon had the lowest outstanding balance.")["state"] == "held"
    page = visitors.signed_in(server, reviewer.name)
    page.goto(f"/runs/{run['id']}")
    expect(page.locator("#side-findings")).to_contain_text("Blocker")
    expect(page.get_by_role("button", name="Publish")).to_be_disabled()

    page.get_by_role("button", name="Revise").click()
    page.get_by_label("What to revise").select_option("executive_summary")
    page.get_by_label("Its words").fill(f"{summary} Our peers budget for 47.25%.")
    page.keyboard.press("Control+Enter")
    passage = page.get_by_role("region", name="Executive summary", include_hidden=True)
    expect(passage.locator(".number")).to_contain_text("Matches no figure")
    page.get_by_role("tab", name="Commentary").click()
    passage.get_by_role("button", name="Mark as not from the data").click()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".heading .badge")).to_have_text("Parked")
    expect(passage.locator(".remark")).to_be_visible()
    expect(passage.locator(".remark")).to_contain_text(re.compile(f"by {reviewer.name}.*Not from the data", re.S))
    expect(page.get_by_role("button", name="Publish")).to_be_disabled()
    assert reviewer.decide(analyst.wait(run), "publish", note="My own words").status_code == 403

    reviewer = server.user("reviewer")
    page = visitors.signed_in(server, reviewer.name)
    page.goto(f"/runs/{run['id']}")
    page.get_by_role("button", name="Publish").click()
    page.keyboard.press("Control+Enter")
    assert analyst.wait(run)["state"] == "parked"
    page.get_by_label("To accept this number").fill("The committee knows.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".heading .badge")).to_have_text("Published")
    expect(page.locator("#side-findings")).to_contain_text(f"Waived by {reviewer.name}: The committee knows.")
    expect(page.locator(".number")).to_contain_text(f"Accepted by {reviewer.name}")


def test_the_second_of_two_reviewers_is_told_who_decided(server, visitors):
    first, second = server.user("reviewer"), server.user("reviewer")
    run = server.user("analyst").ask(QUESTION)
    page = visitors.signed_in(server, second.name)
    page.goto(f"/runs/{run['id']}")
    first.decide(run, "publish").raise_for_status()
    visitors.expected.append("status of 409")
    page.keyboard.press("x")
    page.keyboard.type("Not this quarter.")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("dialog")).to_contain_text(f"{first.name} published this report while you were reading")
    expect(page.get_by_label("Reason")).to_have_value("Not this quarter.")
    assert [each["by"] for each in first.wait(run)["decisions"]] == [first.name]


def test_an_engineer_reads_the_trace_of_a_web_of_nine_agents(server, visitors):
    word = uuid.uuid4().hex
    will = f"feat: simply add a theme that is dark enough for {word}; fix: {SCRIPT}"
    run = server.owner.ask(will, web=str(ROOT / "examples/release-notes"))
    page = visitors.signed_in(server, server.user("engineer").name, color_scheme="dark")
    page.get_by_label("Question").fill(word)
    page.get_by_label("State").select_option("failed")
    page.get_by_role("button", name="Filter").click()
    expect(page.get_by_text("No run matches")).to_be_visible()
    page.get_by_label("State").select_option("parked")
    page.get_by_label("User").fill("local")
    page.get_by_label("Time", exact=False).first.select_option("hour")
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("link", name=word).click()

    expect(page.get_by_role("treeitem")).to_have_count(len(server.owner.spans(run)))
    expect(page.locator(".agent")).to_have_count(9)
    expect(page.locator(".agent.unvisited text")).to_have_text(["quiet"])
    expect(page.locator(".clickable .edge.taken")).to_have_count(len({(h["from"], h["to"]) for h in run["hops"]}))
    expect(page.locator(".lap")).to_have_text(["Lap 1", "Lap 2"])
    page.locator(".lap").last.click()
    start = page.locator(".lap + [role=treeitem]").last.get_attribute("data-start")
    assert float(page.locator("#waterfall").evaluate("tree => tree.style.getPropertyValue('--from')")) == float(start)
    page.locator("[data-part=agent-proofread]").click()
    expect(page.locator("#side-detail")).to_contain_text("Sends back notes")
    page.locator(".edge.taken.evaluate_optimize[data-part]").press("Enter")
    page.get_by_role("button", name="Go to its span").click()
    expect(page.locator("[role=treeitem][aria-selected=true]")).to_contain_text("sent back")
    expect(page.locator("#side-detail")).to_contain_text("iris.output")

    page.keyboard.press("/")
    page.keyboard.type(SCRIPT)
    page.keyboard.press("Enter")
    expect(page.locator("#hits .notice")).to_contain_text("This run called no model")
    page.locator(".hit").first.click()
    expect(page.locator("#side-detail mark").first).to_have_text(SCRIPT)

    page.locator("#waterfall").press("Home")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("treeitem")).to_have_count(1)
    page.get_by_role("link", name="Report").click()
    expect(page.frame_locator("iframe").locator("body")).to_contain_text(SCRIPT)
    eventually(lambda: "proofread" in page.request.get("/traces/overview").text())


def test_an_engineer_follows_a_link_to_a_span_through_sign_in_and_forks_the_run(server, visitors, tmp_path):
    inputs = {"folder": str(tmp_path), "join": "fail"}
    run, engineer = server.owner.ask(SCRIPT, web=str(DIAMOND), inputs=inputs), server.user("engineer")
    address = f"/traces/{run['id']}#span-{server.owner.spans(run, 'invoke_agent join')[0]['span_id']}"
    for by_token in (True, False):
        page = visitors.anonymous(server.url)
        page.goto(address)
        if by_token:
            page.get_by_label("Your token").fill(engineer.token)
            page.keyboard.press("Enter")
        else:
            sign_in(page, link_for(server, engineer.name))
        expect(page.locator("#side-detail")).to_contain_text("ValueError: the baton fell")

    page.locator("[data-part=agent-longer]").click()
    page.get_by_role("button", name="Fork from here").click()
    page.locator("[name=code]").select_option("latest")
    visitors.expected.append("status of 403")
    page.get_by_role("button", name="Start the fork").click()
    expect(page.locator("#fork [role=alert]")).to_contain_text("Only the home's owner")
    page.locator("[name=code]").select_option("same")
    page.get_by_role("button", name="Start the fork").click()
    expect(page.locator(".heading")).to_contain_text("It reuses 3 visits")
    expect(page.locator(".agent.reused")).to_have_count(3)
    engineer.wait({"id": page.locator("#main").get_attribute("data-run")})
    page.get_by_role("button", name="Compare", exact=True).click()
    page.get_by_role("button", name="Compare them").click()
    expect(page.locator("#visits tbody")).to_have_count(5)
    expect(page.get_by_role("link", name="Reused")).to_have_count(3)
