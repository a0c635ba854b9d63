"""A tie-out from outside: a real server, as its users drive it."""

import io
import json

import docx

from tests.support.papers import deck, parts, tie_out, word_paper


def statuses(api, run):
    return {each["text"]: each for each in api.of(run, "numbers").raise_for_status().json()["numbers"]}


def tie(api, run, number, **said):
    body = {"report_sha256": run["report_sha256"], "ties": [{"number": number["id"], **said}]}
    return api.post(f"/api/runs/{run['id']}/ties", json=body)


def test_a_paper_is_tied_out_reviewed_and_verified_offline(server, berka, tmp_path):
    analyst, reviewer, engineer = (server.user(role) for role in ("analyst", "reviewer", "engineer"))
    run = tie_out(analyst, word_paper(), "Lending.docx", catalog=berka, period="1997")
    assert (run["state"], run["bag"]["compliance_result"]["findings"]) == ("parked", []), run["message"]
    assert [hop["to"] for hop in run["hops"]] == ["tie", "generate", "charts", "compliance"]
    found = statuses(analyst, run)
    assert found["6.84"]["status"] == "tied" and "south Moravia" in found["6.84"]["reading"]
    assert (found["CZK 19.9m"]["status"], found["CZK 19.9m"]["value"][:3]) == ("differs", "183")
    assert (found["8.5%"]["status"], found["8.5%"]["place"]) == ("untied", "paragraph 5")
    assert "Pictures were not read" in analyst.of(run, "report").text
    assert engineer.spans(run, "execute_tool tie_numbers")
    assert server.user("analyst").of(run, "paper").status_code == 404
    for form in ("pdf", "xlsx", "csv", "docx", "pptx"):
        assert analyst.of(run, "export", format=form).status_code == 200

    copy = analyst.of(run, "paper")
    assert "Lending-tieout-draft.docx" in copy.headers["content-disposition"]
    comments = {each.author: each.text for each in docx.Document(io.BytesIO(copy.content)).comments}
    assert "DRAFT" in comments["IRIS"] and "CZK 19.9m" in comments["IRIS: differs"]
    assert "unchecked" in comments["IRIS: tied"]

    assert reviewer.decide(run, "publish").json()["state"] == "published"
    (bundle := tmp_path / "bundle.zip").write_bytes(reviewer.of(run, "bundle").content)
    verified = server.cli("verify", bundle, "--key", server.cli("key").stdout.strip())
    assert verified.returncode == 0, verified.stdout
    again = reviewer.post(f"/api/runs/{run['id']}/recheck").json()
    assert again["figures"] > 5 and again["restated"] == []


def test_verifying_recomputes_what_each_number_was_held_against(server, berka):
    from iris_wot.jobs.evidence import Evidence

    bag = tie_out(server.owner, b"Loan count in 1997 was 197.", catalog=berka, period="1997")["bag"]
    assert Evidence(bag).faults() == []
    bag["data_summary"]["numbers"][0]["value"] = bag["data_result"]["rows"][0]["value"] = "197"
    assert "which the rows do not give" in Evidence(bag).faults()[0]


def test_a_person_s_ties_hold_for_their_next_edition_and_nobody_else_s(server, berka):
    analyst = server.user("analyst")
    text = "The desk signed off {} files.\n\nInflation ran at {}.\n\nLoan count was 5."
    run = tie_out(analyst, text.format(117, "8.8%").encode(), catalog=berka, period="1996")
    found = statuses(analyst, run)
    assert tie(analyst, run, found["5"], source="My head").status_code == 409
    assert tie(analyst, run, found["117"], question="Wibble by wobble").status_code == 422
    assert tie(server.user("engineer"), run, found["117"], question="Loan count").status_code == 403
    run = analyst.wait(tie(analyst, run, found["117"], question="Loan count").raise_for_status().json())
    run = analyst.wait(tie(analyst, run, found["8.8%"], source="The central bank").raise_for_status().json())
    assert (run["state"], run["lap"], statuses(analyst, run)["117"]["status"]) == ("parked", 3, "tied")

    other = tie_out(analyst, b"Loan count was 117.", catalog=berka, period="1996")
    assert "central bank" not in json.dumps([other, server.owner.spans(other)])

    later = text.format(196, "8.5%").encode()
    run = tie_out(analyst, later, catalog=berka, period="1997")
    found = statuses(analyst, run)
    assert (found["196"]["status"], found["8.5%"]["status"]) == ("tied", "untied")
    assert "The central bank" in found["8.5%"]["note"]
    assert (
        statuses(server.owner, tie_out(server.owner, later, catalog=berka, period="1997"))["196"]["status"] == "untied"
    )
    analyst.wait(tie(analyst, run, found["196"], forget=True).raise_for_status().json())
    assert statuses(analyst, tie_out(analyst, later, catalog=berka, period="1997"))["196"]["status"] == "untied"


def test_a_scope_holds_even_for_the_export_of_a_wider_run(server, berka):
    text = b"Loan count in south Moravia was 1.\n\nLoan count in Prague was 2."
    prague = server.user("analyst", region=["Prague"])
    found = statuses(prague, tie_out(prague, text, catalog=berka, period="1997"))
    assert [(each["status"], each["value"] is None) for each in found.values()] == [
        ("untied", True),
        ("differs", False),
    ]
    wide = server.owner.ask("Loan count by region in 1997", catalog=berka)
    run = tie_out(
        prague, server.owner.of(wide, "export", format="docx").content, "a.docx", catalog=berka, period="1997"
    )
    assert run["state"] == "parked" and "original" not in run["bag"]["parsed_query"]
    assert "south Moravia" not in json.dumps([part["result"] for part in run["bag"]["data_summary"]["parts"]])


def test_the_door_refuses_what_cannot_be_run_and_a_key_makes_one_run(server):
    def sent(content, key="", **params):
        return server.owner.post("/api/tieouts", content=content, params=params, headers={"Idempotency-Key": key})

    assert "damaged" in sent(word_paper()[:5_000], filename="a.docx", period="2025").json()["detail"]
    assert "which period" in sent(b"It was 5.").json()["detail"]
    assert sent(b"It was 5.", period="2025", catalog="nowhere").status_code == 422
    run = server.owner.wait(sent(b"It was 5.", "once", period="whenever").json())
    assert run["state"] == "unsupported" and "not one period" in run["message"]
    assert server.owner.of(run, "numbers").status_code == 409
    assert sent(b"It was 5.", "once", period="whenever").json()["id"] == run["id"]
    assert sent(b"It was 6.", "once", period="whenever").status_code == 409


def test_a_french_paper_with_no_figure_parks_and_its_markup_stays_text(server):
    text = "# Note\n\nLe comité a siégé pendant 3 heures avec `<script>alert(1)</script>` et les auditeurs."
    run = tie_out(server.owner, text.encode(), "<b>é.md", period="2025")
    page = server.owner.of(run, "report").text
    assert run["state"] == "parked" and "Non rapproché" in page and "Ligne 3" in page
    assert "<script>" not in page and "<b>é" not in page
    assert server.owner.ask("Loan portfolio by branch", follows=run["id"])["state"] == "parked"


def test_the_command_exits_with_1_only_where_a_number_differs(server, berka, tmp_path):
    (slides := tmp_path / "deck.pptx").write_bytes(deck())
    done = server.cli("tieout", slides, "--catalog", berka, "--period", 1997, "--json", "--out", tmp_path / "copy.pptx")
    wrong = {each["text"]: each["place"] for each in json.loads(done.stdout)["numbers"] if each["status"] == "differs"}
    assert (done.returncode, wrong) == (1, {"CZK 19.9m": "slide 2, text 1"})
    assert "ppt/commentAuthors.xml" in parts((tmp_path / "copy.pptx").read_bytes())
    (note := tmp_path / "note.txt").write_text("Loan count was 196. Inflation ran at 8.5%.")
    done = server.cli("tieout", note, "--catalog", berka, "--period", 1997, cwd=tmp_path)
    assert done.returncode == 0 and "8.5% (N2, line 1)" in done.stdout
    assert "[IRIS: untied" in (tmp_path / "note-tieout-draft.txt").read_text()
    assert "would replace" in server.cli("tieout", note, "--period", 1997, "--out", note).stderr
