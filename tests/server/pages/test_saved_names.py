"""Saving, adopting and forgetting a name, through the server: in the chat, the API and the command line."""

import json
import uuid

from playwright.sync_api import expect

from tests.support.browser import ask, settled

TABLE = "date,branch,product,amount\n" + "".join(
    f"2025-{1 + n % 12:02}-15,{('Lyon', 'Nice')[n % 2]},{('Auto', 'Home', 'Boat')[n % 3]},{100 + n}.50\n"
    for n in range(120)
)


def shared_upload(user):
    name = f"named_{uuid.uuid4().hex[:6]}"
    given = {"name": name, "filename": "lending.csv", "answer": ["kind=flow", "currency=EUR"]}
    assert user.post("/api/imports", params=given, content=TABLE).json()["loaded"]
    user.post(f"/api/catalogs/{name}/share", json={"min_cell": 1}).raise_for_status()
    return name


def test_an_analyst_names_an_answer_and_the_catalogs_importer_adopts_it_in_the_glossary(server, visitors):
    importer, analyst = server.user("analyst"), server.user("analyst")
    catalog = shared_upload(importer)
    page = visitors.signed_in(server, analyst.name)
    page.goto(f"/?catalog={catalog}")
    ask(page, "amount by product in Nice")
    expect(ask(page, "call this the coast book")).to_contain_text("Saved: “coast book” means")
    turn = ask(page, "coast book by month")
    expect(turn.locator(".metric-chip")).to_contain_text("not yet governed")
    turn.get_by_label("Remove the breakdown").click()
    run = analyst.wait({"id": settled(page, 3).get_attribute("data-run")})
    assert run["bag"]["data_result"]["rows"] == [{"coast_book": f"{sum(100.5 + n for n in range(1, 120, 2)):.2f}"}]
    assert importer.ask("coast book", catalog=catalog)["state"] == "unsupported"

    path = f"/api/catalogs/{catalog}/definitions"
    assert analyst.post(f"{path}/adopt", json={"name": "coast book"}).status_code == 403
    assert importer.post(f"{path}/adopt", json={"name": "coast book", "sha256": "stale"}).status_code == 409
    assert server.user("analyst").get(path).json()["definitions"] == []
    page = visitors.signed_in(server, importer.name)
    page.goto(f"/?catalog={catalog}")
    page.get_by_role("button", name="metric").click()
    page.get_by_label("Adopt coast book").click()
    expect(page.locator("#saved .badge")).to_have_text("Adopted")

    measures = importer.ask("coast book", catalog=catalog)["bag"]["parsed_query"]["measures"]
    assert (measures["coast_book"]["label"], "by" in measures["coast_book"]) == ("coast book", False)
    assert analyst.post(f"{path}/forget", json={"name": "coast book"}).status_code == 403
    page.get_by_label("Forget coast book").click()
    expect(page.locator("#saved .metric")).to_have_count(0)
    assert analyst.wait(run)["bag"] == run["bag"]


def test_a_conversation_goes_on_past_a_naming_and_the_commands_look_after_it(server):
    analyst = server.user("analyst")
    catalog = shared_upload(analyst)
    first = analyst.ask("amount by product in Nice", catalog=catalog)
    refused = analyst.ask("call this Lyon", follows=first["id"])
    assert (refused["state"], "already names a value" in refused["message"]) == ("unsupported", True)
    done = server.cli("ask", "appelle ça le littoral", "--follows", refused["id"], "--json", "--token", analyst.token)
    saved = json.loads(done.stdout)
    assert (done.returncode, saved["state"], saved["message"][:10]) == (0, "done", "Enregistré")
    assert analyst.ask("by month", follows=saved["id"])["bag"]["parsed_query"]["filters"][0]["values"] == ["Nice"]

    assert server.cli("catalog", "adopt", catalog, "littoral").returncode == 0
    assert analyst.name in server.cli("catalog", "definitions", catalog).stdout
    assert "forgotten" in server.cli("catalog", "forget", catalog, "littoral").stdout


def test_a_typed_query_is_forbidden_without_the_right_to_records_and_invalid_if_too_deep(server):
    def send(term):
        query = {"metrics": ["it"], "measures": {"it": {"term": term}}}
        return server.user("analyst").post("/api/runs", json={"query": query})

    term = {"op": "max", "of": "outstanding_balance"}
    assert (send(term).status_code, "right to records" in send(term).text) == (403, True)
    for _ in range(400):
        term = {"op": "share", "of": term}
    assert (send(term).status_code, "nested over 30 levels" in send(term).text) == (422, True)
