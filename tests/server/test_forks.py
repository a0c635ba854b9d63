"""Forks, comparisons and cases, through a real server."""

import io
import json
import shutil
import zipfile
from collections import Counter

import pytest

from iris_wot.hive.bundle.keys import signing_key
from iris_wot.hive.bundle.verify import verify
from iris_wot.home import Home
from iris_wot.jobs.web.bundles import BankingEvidence
from tests.support.deals import CLEAN
from tests.support.server import DIAMOND, assert_whole_trace, eventually
from tests.support.shared import ROOT

NOTES = ROOT / "examples/release-notes"
#: Two parts, a headline that is shortened four times, and a second lap.
WILL = "feat: simply export every report as a spreadsheet or as a deck of slides; fix: crash on start"
QUESTION = "Loan portfolio by branch Q4"


def post(api, run, at, **more):
    return api.post(f"/api/runs/{run['id']}/fork", json={"at": at, **more})


def fork(api, run, at, **more):
    answer = post(api, run, at, **more)
    assert answer.status_code == 202, answer.text
    return api.wait(answer.json())


def worked(server, run):
    return Counter(span["name"].split()[1] for span in server.owner.spans(run, "invoke_agent"))


def verified(server, run, tmp_path):
    (path := tmp_path / "bundle.zip").write_bytes(server.owner.of(run, "bundle").raise_for_status().content)
    found = verify(path, signing_key(Home(server.home)).public_key(), BankingEvidence())
    assert found.ok, found.faults
    return found.manifest, json.loads(zipfile.ZipFile(io.BytesIO(path.read_bytes())).read("hops.json"))


@pytest.fixture(scope="module")
def notes(server):
    run = server.owner.ask(WILL, web=str(NOTES))
    assert (run["state"], run["lap"]) == ("parked", 2)
    return run


ENDING = {"compose": 2, "proofread": 2}
TITLE = {"headline": 5, "shorten": 4}


@pytest.mark.parametrize(
    ("at", "lap", "again"),
    [
        ("sort", None, {"sort": 1, "group": 1, "write": 2, "version": 1, **TITLE, **ENDING}),
        ("write", None, {"write": 2, "version": 1, **TITLE, **ENDING}),
        ("version", None, {"version": 1, **ENDING}),
        ("headline", None, TITLE | ENDING),
        ("shorten", None, TITLE | ENDING | {"headline": 4}),
        ("compose", 1, ENDING),
        ("proofread", 1, {"compose": 1, "proofread": 2}),
        ("compose", None, {"compose": 1, "proofread": 1}),
        ("proofread", None, {"proofread": 1}),
    ],
)
def test_a_fork_does_only_what_follows_its_agent_under_each_pattern(server, notes, at, lap, again):
    made = fork(server.owner, notes, at, lap=lap)
    assert worked(server, made) == again
    assert (made["state"], made["fork_of"], made["lap"], made["bag"]) == ("parked", notes["id"], 2, notes["bag"])
    assert server.owner.of(made, "laps").json() == server.owner.of(notes, "laps").json()
    compared = server.owner.of(notes, f"compare/{made['id']}").json()["visits"]
    assert all(row["same"] for row in compared) and len(compared) == worked(server, notes).total()
    assert Counter(row["agent"] for row in compared if not row["b"]["reused"]) == again
    assert_whole_trace(server.owner.spans(made))


def test_the_bundle_of_a_fork_of_a_fork_verifies_and_names_the_run_of_each_visit(server, notes, tmp_path):
    first = fork(server.owner, notes, "version")
    second = fork(server.owner, first, "proofread")
    assert server.user("reviewer").decide(second, "publish").json()["state"] == "published"
    manifest, hops = verified(server, second, tmp_path)
    assert (manifest.fork.of, manifest.fork.at, manifest.fork.by) == (first["id"], "proofread", ("local",))
    origins = {(each.agent, each.lap): each.run for each in manifest.fork.reused}
    assert {origins[agent, 1] for agent in ("sort", "write", "headline")} == {notes["id"]}
    assert {origins["version", 1], origins["compose", 2]} == {first["id"]} and ("proofread", 2) not in origins
    assert [hop.get("run") for hop in hops] == [hop.get("reused") for hop in second["hops"]]
    assert manifest.authors["sort"].run == notes["id"] and manifest.authors["proofread"].run is None


def test_a_failed_run_goes_on_with_mended_code_and_keeps_its_finished_branch(server, tmp_path):
    web = shutil.copytree(NOTES, tmp_path / "notes")
    good = (web / "notes.py").read_text()
    (web / "notes.py").write_text(good.replace("desk.bag['step']", "desk.bag['stpe']"))
    run = server.owner.ask("feat: a dark theme", web=str(web))
    assert run["state"] == "failed"
    saved = server.cli("case", run["id"][:8], cases := tmp_path / "cases.jsonl")
    assert saved.returncode == 0 and json.loads(cases.read_text())["expect"] == {"state": "parked"}
    (web / "notes.py").write_text(good)

    assert "KeyError('stpe')" in fork(server.owner, run, "compose")["message"]
    assert post(server.user("engineer"), run, "compose", code="latest").status_code == 403
    mended = json.loads(server.cli("fork", run["id"][:8], "--at", "compose", "--latest", "--json").stdout)
    assert (mended["state"], worked(server, mended)) == ("parked", {"compose": 1, "proofread": 1})
    told = server.cli("compare", mended["id"][:8]).stdout
    assert "They differ in their code." in told and "They first differ at compose, in lap 1." in told
    assert "failed" in told and "not visited" in told and "reused" in told and "The member" not in told

    # The bundle has the plan of each version.
    assert server.user("reviewer").decide(mended, "publish").status_code == 200
    manifest, _ = verified(server, mended, tmp_path)
    assert manifest.design not in {each.design for each in manifest.fork.reused}
    case = server.owner.of(mended, "case").json()
    assert set(case["expect"]["fields"]) == {"notes", "proof"}
    other = case | {"id": "other", "question": "feat: a light theme"}
    cases.write_text("\n".join([cases.read_text(), json.dumps(case), json.dumps(other)]))
    score = json.loads(server.cli("eval", cases, "--json").stdout)["cases"]
    assert [each["outcome"] for each in score] == ["right", "right", "wrong"] and "light" in score[2]["reason"]

    member = web / "members/version.yaml"
    member.write_text(member.read_text().replace("[major, minor, patch]", "[major, minor, patch, none]"))
    refused = post(server.owner, run, "compose", code="latest")
    assert refused.status_code == 409 and "Fork at version" in refused.text
    assert worked(server, fork(server.owner, run, "version", code="latest")).keys() == {"version", *ENDING}


def test_an_open_branch_runs_again_and_a_run_at_work_is_not_forked(server, tmp_path):
    run = server.owner.start("Go", web=str(DIAMOND), inputs={"folder": str(tmp_path), "longer": "wait"})
    eventually(lambda: {"short_out", "long_out"} <= server.owner.of(run).json()["bag"].keys())
    assert post(server.owner, run, "short").status_code == 409
    server.owner.post(f"/api/runs/{run['id']}/cancel").raise_for_status()
    assert post(server.user("engineer"), run, "short").status_code == 403
    for at, more, status, told in [
        ("join", {}, 409, "has not come to join"),
        ("nobody", {}, 422, "Known: join, long"),
        ("short", {"lap": 2}, 409, "only in: 1"),
        ("short", {"code": "newest"}, 422, "code"),
    ]:
        answer = post(server.owner, run, at, **more)
        assert answer.status_code == status and told in answer.text
    (tmp_path / "go").touch()
    made = fork(server.owner, run, "short")
    assert (made["state"], worked(server, made)) == ("parked", {"short": 1, "longer": 1, "join": 1})
    assert made["bag"]["join_out"]["saw"] == ["long_out", "longer_out", "short_out", "start_out"]


def test_a_fork_lets_nobody_publish_their_own_request_or_see_more(server, tmp_path):
    asker = server.user("analyst", "reviewer", branch=["Lyon"])
    engineer, reviewer = server.user("engineer", "reviewer"), server.user("reviewer")
    run = asker.ask(QUESTION)
    assert post(reviewer, run, "fetch").status_code == 403
    for outsider in (server.user("engineer", branch=["Paris"]), server.user("analyst")):
        assert post(outsider, run, "fetch").status_code == 404
        own = outsider.ask("What is the weather?")
        assert outsider.of(own, f"compare/{run['id']}").status_code in (403, 404)
        assert outsider.get(f"/traces/{own['id']}/compare?other={run['id'][:8]}").status_code in (403, 404)
    made = fork(engineer, run, "interpret")
    assert (made["requester"], made["scope"]) == (asker.name, {"branch": ["Lyon"]})
    assert made["bag"]["data_result"] == run["bag"]["data_result"]
    again = fork(asker, made, "charts")
    assert worked(server, again) == {"charts": 1, "compliance": 1}
    assert [api.decide(each, "publish").status_code for api in (asker, engineer) for each in (made, again)] == [403] * 4
    assert "You forked this run" in engineer.get(f"/runs/{again['id']}").text
    assert reviewer.decide(again, "publish").status_code == 200
    assert verified(server, again, tmp_path)[0].fork.by == (engineer.name, asker.name)
    assert asker.of(run).json()["state"] == "parked"


def test_an_engineer_cannot_have_a_private_upload_read_for_them(server):
    owner = server.user("analyst")
    sent = {"file": ("sales.csv", b"day,shop,amount\n2025-01-05,North,10\n2025-02-05,South,20\n")}
    name = f"forked_{owner.name[-6:]}"
    owner.post("/api/imports", params={"name": name}, files=sent).raise_for_status()
    run = owner.ask("Amount by shop", catalog=name)
    assert post(server.user("engineer"), run, "fetch").status_code == 403
    assert fork(owner, run, "fetch")["bag"]["data_result"] == run["bag"]["data_result"]


def test_a_fork_of_a_revised_report_keeps_the_note_and_skips_a_dropped_revision(server, tmp_path):
    analyst, reviewer = server.user("analyst"), server.user("reviewer")
    first = analyst.ask("Amount disbursed by branch in 2025")
    run = analyst.wait(reviewer.decide(first, "revise", note="excluding Lyon").json())
    dropped = analyst.wait(reviewer.decide(run, "revise", note="only Agriculture on 2025-03-30").json())
    assert "dropped" in dropped["message"]
    assert post(analyst, run, "generate", lap=1).status_code == 409
    assert analyst.of(run, "case").status_code == 409
    made = fork(analyst, run, "interpret")
    assert made["bag"]["data_result"] == run["bag"]["data_result"] and made["decisions"] == run["decisions"]
    assert [lap["lap"] for lap in analyst.of(made, "laps").json()["laps"]] == [1, 2]
    later = analyst.wait(reviewer.decide(made, "revise", note="only the top 2").json())
    last = fork(analyst, later, "generate")
    assert (last["lap"], last["bag"]["data_result"]) == (3, later["bag"]["data_result"])
    assert reviewer.decide(last, "publish").status_code == 200
    verified(server, last, tmp_path)


def test_no_model_is_paid_again_for_what_came_before(model_server, scripted):
    scripted.play()
    run = model_server.owner.ask(QUESTION)
    scripted.play()
    made = fork(model_server.owner, run, "charts")
    assert {agent for agent, _ in scripted.requests} == {"charts", "compliance"}
    assert 0 < made["usage"]["calls"] == len(scripted.requests) < run["usage"]["calls"]
    rows = model_server.owner.of(run, f"compare/{made['id']}").json()["visits"]
    assert sum(row["b"]["calls"] for row in rows) == made["usage"]["calls"]


def test_each_kind_of_banking_run_is_a_case_that_passes(server, tmp_path):
    analyst = server.user("analyst")
    first = analyst.ask(QUESTION)
    runs = [
        analyst.ask("only the top 3", follows=first["id"]),
        analyst.ask("", query=first["bag"]["parsed_query"]),
        analyst.ask("", pack={"title": "Ours", "sections": ["NPL ratio by branch"]}),
        analyst.ask("", deal=CLEAN),
        analyst.ask("What is the weather?"),
    ]
    cases = [analyst.of(run, "case").raise_for_status().json() for run in runs]
    assert cases[0]["after"] == [QUESTION] and cases[-1]["expect"] == {"declined": True}
    (file := tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    done = server.cli("eval", file, "--token", (tester := server.user("analyst")).token)
    assert "5 of 5 right" in done.stdout, done.stdout
    assert tester.get("/api/runs", params={"state": "parked"}).json()["runs"] == []


JUDGE = """
async def write(desk):
    return {"letter": {"text": "Dear Ann, it is paid." if desk.previous else "Hey Ann, it is paid.", "cents": desk.lap}}

async def judge(desk):
    faults = ["Too familiar."] * ("Hey" in desk.bag["letter"]["text"] or desk.will == "stubborn")
    doubts = ["<b>No reference.", {"issue": "Late.", "fix": "Say why."}]
    return {"verdict": {"ok": not faults, "faults": faults, "doubts": doubts}}

async def send(desk):
    return {"sent": "yes"}
"""
MEMBERS = {
    "write": {"produces": {"letter": {"type": "object"}}},
    "judge": {
        "consumes": ["letter"],
        "produces": {"verdict": {"type": "object"}},
        "reviews": {
            "field": "letter",
            "passes": {"path": "verdict.ok", "is": [True]},
            "findings": "verdict.faults",
            "warnings": "verdict.doubts",
        },
    },
    "send": {"consumes": ["verdict"], "produces": {"sent": {"type": "string"}}},
}


@pytest.fixture(scope="module")
def letters(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("letters")).joinpath("members").mkdir()
    (folder / "rules.py").write_text(JUDGE)
    (folder / "brief.yaml").write_text(json.dumps({"name": "letters", "mission": "Write.", "goal": ["sent"]}))
    for name, member in MEMBERS.items():
        declared = {"name": name, "description": name, "rules": f"rules.py:{name}", **member}
        (folder / f"members/{name}.yaml").write_text(json.dumps(declared))
    return str(folder)


def test_any_web_has_lap_diffs_and_warnings_to_waive(server, letters, tmp_path):
    run, reviewer = server.owner.ask("Ann", web=letters), server.user("reviewer")
    first, second = reviewer.of(run, "laps").json()["laps"]
    assert (first["status"], first["diff"], second["status"]) == ("revise", None, "pass")
    changed = {change["place"]: change["parts"] for change in second["diff"]["text"]}
    assert changed["letter.text"] == [["removed", "Hey "], ["added", "Dear "], ["same", "Ann, it is paid."]]
    assert second["diff"]["figures"] == [{"label": "letter.cents", "unit": None, "before": "1", "after": "2"}]
    assert [finding["issue"] for finding in second["diff"]["findings"]["resolved"]] == ["Too familiar."]
    assert "<ins>Dear </ins>" in reviewer.get(f"/runs/{run['id']}/changes").text

    assert [(each["severity"], each["issue"]) for each in run["findings"]] == [
        ("warning", "<b>No reference."),
        ("warning", "Late."),
    ]
    page = reviewer.get(f"/runs/{run['id']}").text
    assert page.count("data-waives") == 2 and "&lt;b&gt;No reference." in page
    waivers = [{"finding": number, "reason": f"Reason {number}"} for number in (0, 1)]
    assert reviewer.decide(run, "publish", waivers=waivers[:1]).status_code == 409
    assert reviewer.decide(fork(server.owner, run, "send"), "publish").status_code == 409
    assert reviewer.decide(run, "publish", waivers=waivers).status_code == 200
    assert "Reason 1" in reviewer.get(f"/runs/{run['id']}").text
    verified(server, run, tmp_path)


def test_no_fork_gets_round_a_failed_verdict(server, letters):
    run = server.owner.ask("stubborn", web=letters)
    assert (run["state"], run["findings"][0]["severity"]) == ("held", "blocker")
    assert post(server.owner, run, "send").status_code == 409
    assert fork(server.owner, run, "judge")["state"] == "held"


PAYING = """
from pydantic import BaseModel
from iris_wot import Desk, File, Web

class Claim(BaseModel):
    payment: str
    proof: File

class Refund(BaseModel):
    payment: str

web = Web("NAME", mission="Pay.", inputs=Claim, goal=["letter", "verdict"])

@web.tool(approval=True, once=lambda refund: refund.payment)
async def pay(desk: Desk, refund: Refund) -> str:
    '''Pay it back.'''
    with open("PAID", "a") as paid:
        paid.write(refund.payment + "\\n")
    return "receipt"

@web.member(produces="case")
async def intake(inputs: Claim) -> str:
    return inputs.payment

@web.member(produces="receipt", tools=[pay])
async def settle(desk: Desk, case: str) -> str:
    return await desk.call("pay", payment=case) if WORDS != "No." else "none"

@web.member(produces="letter")
async def write(receipt: str) -> str:
    return WORDS + ""

@web.member(produces="verdict", reviews="letter", passes={"verdict.ok": True}, warnings="verdict.doubts")
async def judge(letter: str) -> dict:
    return {"ok": True, "doubts": ["It is short."]}
"""


def test_forks_share_their_effects_and_whoever_forks_approves_nothing(server, tmp_path):
    analyst, engineer, reviewer = server.user("analyst"), server.user("engineer", "reviewer"), server.user("reviewer")
    name, paid, folder = f"paying-{analyst.name[-6:]}", tmp_path / "paid", tmp_path / "web"
    folder.mkdir()

    def register(words):
        (folder / "web.py").write_text(PAYING.replace("NAME", name).replace("PAID", str(paid)).replace("WORDS", words))
        added = server.owner.post("/api/webs", json={"folder": str(folder)})
        assert added.is_success, added.text

    def judge(api, run, decision):
        body = {"decision": decision, "sha256": run["approval"]["sha256"]}
        return api.post(f"/api/runs/{run['id']}/approval", json=body)

    register("Web")
    inputs = {"payment": "P1", "proof": {"filename": "proof.txt", "base64": "aGk="}}
    run = analyst.ask("Refund", web=name, inputs=inputs)
    assert post(analyst, run, "intake").status_code == 409
    assert '<em class="badge void">waited for a person' in engineer.get(f"/traces/{run['id']}").text
    case = analyst.of(run, "case").json()
    assert (case["inputs"], case["expect"]) == (inputs, {"approval": {"tool": "pay", "arguments": {"payment": "P1"}}})
    (cases := tmp_path / "cases.jsonl").write_text(json.dumps(case))
    [scored] = json.loads(server.cli("eval", cases, "--json").stdout)["cases"]
    assert (scored["outcome"], server.owner.get(f"/api/runs/{scored['run']}").json()["state"]) == ("right", "cancelled")

    assert analyst.wait(judge(reviewer, run, "deny").json())["state"] == "denied" and not paid.exists()
    again = fork(engineer, run, "settle")
    assert [judge(api, again, "approve").status_code for api in (analyst, engineer)] == [403, 403]
    assert analyst.wait(judge(reviewer, again, "approve").json())["state"] == "failed"
    register('"Paid."')
    forks = [fork(analyst, again, at, code="latest") for at in ("write", "settle", "intake")]
    assert {(each["state"], each["version"], each["bag"]["letter"]) for each in forks} == {("parked", 2, "Paid.")}
    assert paid.read_text() == "P1\n"
    assert [each["by"] for each in analyst.events(forks[0], "approval")] == [reviewer.name]
    assert reviewer.decide(forks[0], "publish", note="Short is fine.").status_code == 200
    assert {each.code for each in verified(server, forks[0], tmp_path)[0].fork.reused} == {run["code"]}

    assert [each["rule"] for made in forks for each in made["findings"]] == ["judge"] * 3

    # Another run of the same payment is warned, and so is a fork that reuses the visit that was.
    twice = fork(analyst, analyst.ask("Refund", web=name, inputs=inputs), "write")
    assert [each["rule"] for each in twice["findings"]] == ["judge", "effect-reused"]

    register('"No."')
    unpaid = fork(analyst, fork(analyst, again, "settle", code="latest"), "write")
    assert [each["rule"] for each in unpaid["findings"]] == ["judge", "effect-left-behind"]
    assert again["id"][:8] in unpaid["findings"][1]["issue"]


def test_an_edit_of_a_python_web_is_no_change_to_its_members_declarations(server, tmp_path):
    source = "from iris_wot import Web\nweb = Web('note', mission='A note.', goal='text')\n"
    source += "@web.member(produces='text')\ndef write() -> str:\n    return {!r}\n"
    runs = []
    for text in ("Hello", "Goodbye"):
        (tmp_path / "web.py").write_text(source.format(text))
        runs.append(server.owner.ask("Go", web=str(tmp_path)))
    [visit] = server.owner.of(runs[0], f"compare/{runs[1]['id']}").json()["visits"]
    assert visit["fields"] and not visit["member"]
