"""The API, with no model."""

import hashlib
import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from iris_wot.client import Client
from tests.support.server import DIAMOND, assert_whole_trace

QUESTION = "Loan portfolio by branch Q4"


@pytest.fixture(scope="module")
def analyst(server):
    return server.user("analyst")


@pytest.fixture(scope="module")
def reviewer(server):
    return server.user("reviewer")


@pytest.fixture(scope="module")
def parked(analyst):
    return analyst.ask(QUESTION)


def test_a_question_parks_as_a_checked_report(analyst, parked):
    assert (parked["state"], parked["message"]) == ("parked", None)
    assert [hop["to"] for hop in parked["hops"]] == ["fetch", "generate", "charts", "compliance"]
    assert parked["bag"]["compliance_result"]["findings"] == []
    assert re.fullmatch(r"\d+\.\d\d", parked["bag"]["data_result"]["rows"][0]["outstanding_balance"])
    report = analyst.of(parked, "report")
    assert hashlib.sha256(report.content).hexdigest() == parked["report_sha256"]
    assert "sandbox" in report.headers["content-security-policy"]


def test_a_typed_query_gives_the_rows_of_the_question_that_it_came_from(server, analyst, parked):
    client = Client(server.url, analyst.token)
    run = client.wait(client.query(parked["bag"]["parsed_query"] | {"reading": "Made up"}, catalog="demo")["id"])
    client.close()
    assert (run["state"], run["bag"]["data_result"]) == ("parked", parked["bag"]["data_result"])
    assert run["bag"]["parsed_query"]["reading"] == parked["bag"]["parsed_query"]["reading"]


def test_a_typed_query_and_completion_are_held_to_the_catalog_and_the_scope(server, analyst):
    paris, npl = server.user("analyst", branch=["Paris"]), {"metrics": ["npl_ratio"]}
    for user, body, status, said in (
        (analyst, {"query": {"metrics": ["npl"]}}, 422, "npl_ratio"),
        (
            analyst,
            {"query": npl | {"periods": [{"start": "9999-12-01", "end": "9999-12-30", "label": ""}]}},
            422,
            "years",
        ),
        (analyst, {"query": npl | {"catalog": "a\x00"}}, 422, "control character"),
        (analyst, {"query": {}}, 422, "metrics"),
        (analyst, {"query": npl | {"catalog": "other"}, "catalog": "demo"}, 422, "other"),
        (analyst, {"query": npl, "question": "Deposits"}, 422, "no question"),
        (paris, {"query": npl | {"filters": [{"dimension": "branch", "values": ["Lyon"]}]}}, 403, "Paris"),
        (paris, {"query": npl | {"filters": [{"dimension": "branch", "values": ["Lyo"]}]}}, 422, "Paris"),
    ):
        refused = user.post("/api/runs", json=body)
        assert (refused.status_code, said in refused.text, "Lyon" in refused.text) == (status, True, False)
    for user, sees in ((analyst, True), (paris, False)):
        found = user.post("/api/catalogs/demo/completions", json={"text": "NPL ratio in Ly"}).json()["completions"]
        assert ("NPL ratio in Lyon" in found) == sees


def test_the_trace_is_one_tree_with_payloads_for_engineers_alone(server, analyst, parked):
    engineer = server.user("engineer")
    spans = engineer.spans(parked)
    assert_whole_trace(spans)
    assert {span["name"].split()[0] for span in spans} >= {"design", "gate", "invoke_agent", "execute_tool", "hop"}
    money = parked["bag"]["data_result"]["rows"][0]["outstanding_balance"]
    assert money in engineer.spans(parked, "hop fetch")[0]["attributes"]["iris.output"]
    assert any("SELECT" in span["attributes"].get("db.query.text", "") for span in spans)
    assert money not in engineer.of(parked, "spans", payloads=False).text
    assert analyst.of(parked, "spans").status_code == 403


def test_events_resume_after_the_run_has_ended(analyst, parked):
    events = analyst.events(parked)
    assert [event["number"] for event in events] == list(range(1, len(events) + 1))
    assert (events[0]["state"], events[-1]["state"]) == ("queued", "parked")
    assert analyst.events(parked, after=5) == events[5:]


def test_a_run_goes_on_when_its_stream_is_closed(analyst):
    run = analyst.start(QUESTION)
    with analyst.stream("GET", f"/api/runs/{run['id']}/events") as stream:
        next(stream.iter_lines())
    assert analyst.wait(run)["state"] == "parked"


def test_the_same_question_gives_the_same_bytes_but_for_the_footer(analyst, parked):
    def body(run):
        return re.sub(rb'(?s)<footer id="provenance".*?</footer>', b"", analyst.of(run, "report").content)

    again = analyst.ask(QUESTION)
    assert again["report_sha256"] != parked["report_sha256"]
    assert body(again) == body(parked)


def test_an_idempotency_key_is_honoured_for_each_user(analyst, reviewer):
    def post(api, question=QUESTION):
        return api.post("/api/runs", json={"question": question}, headers={"Idempotency-Key": "once"})

    with ThreadPoolExecutor(4) as pool:
        [only] = {response.json()["id"] for response in pool.map(post, [analyst] * 4)}
    assert post(reviewer).json()["id"] != only
    assert post(analyst, "Deposits").status_code == 409


@pytest.mark.parametrize(
    ("body", "status", "told"),
    [
        ({"question": " "}, 422, "empty"),
        ({}, 422, "empty"),
        ({"question": "x" * 2_001}, 422, "the limit is 2,000"),
        ({"question": "x" * 2_000_000}, 413, "limit"),
        ({"question": "a\x00b"}, 422, "control character"),
        ({"question": 7}, 422, "question"),
        ({"question": QUESTION, "catalogue": "demo"}, 422, "catalogue: unknown key"),
        ({"question": QUESTION, "catalog": "nope"}, 422, "demo"),
        ({"question": QUESTION, "follows": "nope"}, 404, "no run"),
        ({"question": QUESTION, "web": "."}, 403, "owner"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_told_its_cause(analyst, body, status, told):
    response = analyst.post("/api/runs", json=body)
    assert (response.status_code, told in response.json()["detail"]) == (status, True)


@pytest.mark.parametrize("content", [b"{", b"[" * 100_000, b'{"question": "\\ud800"}', b"\xff"], ids=len)
def test_a_broken_body_is_refused(analyst, content):
    assert analyst.post("/api/runs", content=content, headers={"content-type": "application/json"}).status_code in (
        400,
        422,
    )


def test_declines_are_told_apart(server, analyst):
    joke = analyst.ask("What will the weather be in Lyon?")
    assert (joke["state"], joke["report_sha256"], bool(joke["message"])) == ("unsupported", None, True)
    assert analyst.of(joke, "report").status_code == 409
    assert server.user("analyst", branch=["Atlantis"]).ask(QUESTION)["state"] == "denied"
    scoped = server.user("analyst", branch=["Lyon"])
    assert scoped.ask("Loan portfolio of Marseille")["state"] == "denied"
    assert scoped.ask("Loan portfolio for branch Atlantis")["state"] == "unsupported"
    assert [row["branch"] for row in scoped.ask(QUESTION)["bag"]["data_result"]["rows"]] == ["Lyon"]


def test_a_follow_up_builds_on_the_reading_before(analyst, parked):
    query = analyst.ask("only the top 5", follows=parked["id"])["bag"]["parsed_query"]
    assert (query["dimensions"], query["rank"]["count"]) == (["branch"], 5)
    assert query["periods"] == parked["bag"]["parsed_query"]["periods"]


def test_only_health_is_open(server, parked):
    with httpx.Client(base_url=server.url, trust_env=False) as nobody:
        assert nobody.get("/healthz").status_code == 200
        assert nobody.get(f"/api/runs/{parked['id']}").status_code == 401
        assert nobody.get("/api/runs", headers={"Authorization": "Bearer wrong"}).status_code == 401


def test_a_run_is_unknown_to_those_who_may_not_see_it(server, parked):
    for stranger in (server.user("analyst"), server.user("reviewer", "engineer", branch=["Lyon"])):
        for part in ("", "events", "report", "spans", "laps", "bundle", "design"):
            assert stranger.of(parked, part).status_code == 404
        assert stranger.decide(parked, "refuse").status_code == 404
        assert parked["id"] not in stranger.get("/api/runs").text


def test_the_wrong_person_is_told_before_the_wrong_hash(server, reviewer, parked):
    both = server.user("analyst", "reviewer")
    assert both.decide(both.ask(QUESTION), "publish", report_sha256="stale").status_code == 403
    assert server.user("engineer").decide(parked, "refuse", report_sha256="stale").status_code == 403
    assert reviewer.decide(parked, "publish", report_sha256="stale").status_code == 409


def test_a_revision_keeps_the_id_and_outdates_the_hash(analyst, reviewer):
    first = analyst.ask(QUESTION)
    assert reviewer.decide(first, "revise", note="excluding Lyon").json()["id"] == first["id"]
    second = analyst.wait(first)
    assert (second["state"], second["lap"]) == ("parked", 2)
    assert "Lyon" not in {row["branch"] for row in second["bag"]["data_result"]["rows"]}
    assert reviewer.decide(first, "publish").status_code == 409
    diff = analyst.of(second, "laps").json()["laps"][1]["diff"]
    assert diff["text"] and any(figure["before"] and figure["after"] for figure in diff["figures"])
    refused = analyst.decide(second, "refuse", note="Not needed").json()
    assert (refused["state"], refused["message"]) == ("refused", f"Refused by {analyst.name}: Not needed")


def test_a_reviewers_own_words_are_checked_like_any_others(analyst, reviewer):
    run = first = analyst.ask(QUESTION)
    assert reviewer.decide(run, "revise", place="sections.9", text="Hello").status_code == 422
    for text, state in [("Lyon holds €735.0m.", "held"), ("Paris had the highest outstanding balance.", "parked")]:
        assert reviewer.decide(run, "revise", place="sections.0", text=text).status_code == 200
        run = analyst.wait(run)
        assert (run["state"], run["bag"]["report_content"]["sections"][0]["content"]) == (state, text)
    assert run["bag"]["report_content"]["sections"][1:] == first["bag"]["report_content"]["sections"][1:]
    assert f"Reworded by {reviewer.name}" in analyst.of(run, "report").text


def test_a_reviewer_cannot_waive_warnings_while_their_own_words_stand(analyst, reviewer):
    run = analyst.ask(QUESTION)
    outside = "Our peers budget for 47.25% [not from the data]."
    for api, place, text in [(reviewer, "sections.0", outside), (analyst, None, None)]:
        run = analyst.wait(api.decide(run, "revise", place=place, text=text).raise_for_status().json())
        assert reviewer.decide(run, "publish", note="Fine").status_code == 403


def test_a_note_that_the_rules_cannot_act_on_is_said_to_be_so(analyst, reviewer):
    run = analyst.ask(QUESTION)
    reviewer.decide(run, "revise", note="Make it <b>sing</b>")
    run = analyst.wait(run)
    assert "“Make it <b>sing</b>” was not acted on" in run["notice"]
    assert "sing&lt;" not in analyst.of(run, "report").text
    run = analyst.wait(reviewer.decide(run, "revise", note="only the top 3").json())
    assert run["notice"] is None and "only the top 3" in analyst.of(run, "report").text
    run = analyst.wait(reviewer.decide(run, "revise", note="Shorter", place="executive_summary").json())
    assert "“Shorter” was not acted on" in run["notice"] and "Shorter" not in analyst.of(run, "report").text


def test_a_reason_that_shows_nothing_is_no_reason(analyst, reviewer):
    run = analyst.ask(QUESTION)
    for blank in (" ", "\n\t", "\u00a0", "\u200b"):
        assert "reason is blank" in reviewer.decide(run, "refuse", note=blank).json()["detail"]
        assert reviewer.decide(run, "publish", waivers=[{"finding": 0, "reason": blank}]).status_code == 422
    assert reviewer.decide(run, "refuse", note=" No. ").json()["message"].endswith(": No.")


def test_cancelling_a_revision_brings_the_report_back(server, tmp_path):
    api, go = server.owner, tmp_path / "go"
    go.touch()
    run = api.ask("Go", web=str(DIAMOND), inputs={"folder": str(tmp_path), "long": "wait"})
    go.unlink()
    assert api.decide(run, "revise").status_code == 200
    back = api.post(f"/api/runs/{run['id']}/cancel").raise_for_status().json()
    assert (back["state"], back["bag"], "Cancelled by local" in back["message"]) == ("parked", run["bag"], True)
    assert hashlib.sha256(api.of(run, "report").content).hexdigest() == run["report_sha256"]
    assert api.decide(run, "refuse").json()["state"] == "refused"


def test_rival_decisions_have_one_outcome(server, analyst):
    run = analyst.ask(QUESTION)
    rivals = [(server.user("reviewer"), verb) for verb in ("publish", "publish", "refuse", "publish")]
    with ThreadPoolExecutor(4) as pool:
        statuses = sorted(pool.map(lambda rival: rival[0].decide(run, rival[1]).status_code, rivals))
    assert (statuses, len(analyst.wait(run)["decisions"])) == ([200, 409, 409, 409], 1)
