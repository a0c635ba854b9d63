"""Traces, and the pages over them, held against what happened in the runs."""

import re
from collections import Counter

from sqlalchemy import select

from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.database import writing
from tests.support.model import calls, fails
from tests.support.server import DIAMOND, eventually


def test_a_failed_run_shows_the_traceback_and_calls_the_other_branch_off(server, tmp_path):
    inputs = {"folder": str(tmp_path), "short": "wait", "longer": "fail beside short"}
    api = server.owner
    run = api.ask("Go", web=str(DIAMOND), inputs=inputs)
    [waiting] = eventually(lambda: api.spans(run, "invoke_agent short"))
    assert (waiting["status"], waiting["attributes"]["iris.outcome"]) == ("Unset", "called_off")
    [broken] = api.spans(run, "invoke_agent longer")
    shown = api.get(f"/traces/{run['id']}/spans/{broken['span_id']}").text
    assert "Traceback" in shown and "baton.py" in shown and "ValueError: the baton fell" in shown
    page = api.get(f"/traces/{run['id'][:8]}").text
    assert re.findall(r'<span>([^<]*)</span><em class="badge (\w+)">([^<]*)', page) in (
        [("run", "bad", "error"), *order]
        for each in [[("invoke_agent short", "void", "called off"), ("invoke_agent longer", "bad", "error")]]
        for order in (each, each[::-1])
    )
    drawn = server.cli("trace", run["id"][:8]).stdout
    assert "~ called off" in drawn and f"--span {broken['span_id'][:8]}" in drawn
    gate = api.spans(run, "gate longer")[0]["attributes"]
    assert [gate[f"iris.hop.{key}"] for key in ("from", "to", "pattern")] == ["long", "longer", "chain"]
    assert gate["iris.token"]
    eventually(lambda: f"longer broke in run {run['id']}" in server.log)


def test_a_visit_that_ends_too_late_is_set_aside_and_has_made_no_hop(server, tmp_path):
    api = server.owner
    run = api.start("Go", web=str(DIAMOND), inputs={"folder": str(tmp_path), "short": "outlast"})
    eventually((tmp_path / f"{run['id']}.short").exists)
    api.post(f"/api/runs/{run['id']}/cancel").raise_for_status()
    [late] = eventually(lambda: api.spans(run, "invoke_agent short"))
    assert (late["status"], late["attributes"]["iris.outcome"]) == ("Unset", "set_aside")
    assert api.spans(run, "hop short") == [] and "short_out" not in api.of(run).json()["bag"]
    assert '<em class="badge void">set aside' in api.get(f"/traces/{run['id']}").text


def test_a_run_is_found_by_the_start_of_its_id_and_by_part_of_a_name(server):
    analyst, engineer = server.user("analyst", branch=["Lyon"]), server.user("engineer")
    run, outsider = analyst.ask("What is the weather?"), server.user("engineer", branch=["Paris"])

    def listed(api, **filters):
        return re.findall(r'href="/traces/(\w{32})"', api.get("/traces", params=filters).text)

    for start in (run["id"], run["id"][:8], f" {run['id'][:12].upper()} "):
        assert listed(engineer, q=start) == [run["id"]] and listed(outsider, q=start) == []
    for name in (analyst.name[-6:], analyst.name.upper().replace("-", " ")):
        assert listed(engineer, requester=name) == [run["id"]]
    assert listed(engineer, requester="%") == []
    assert [api.get(f"/traces/{run['id'][:10]}").status_code for api in (engineer, outsider)] == [200, 404]
    assert [each["id"] for each in analyst.get("/api/runs", params={"id": run["id"][:1]}).json()["runs"]] == [run["id"]]


def test_the_overview_agrees_with_the_runs_that_it_sums(model_server, scripted):
    """A scope of its own keeps out the runs of other tests."""
    scope = {"branch": ["Rouen"]}
    analyst, engineer = model_server.user("analyst", **scope), model_server.user("engineer", **scope)
    scripted.play(generate=[calls(no_such_tool={})])
    report = analyst.ask("Loan portfolio by branch Q4")
    analyst.post(f"/api/runs/{report['id']}/check", json={"text": "Things went as they tend to."}).raise_for_status()
    analyst.ask("Loan portfolio of Paris")
    scripted.play(generate=[fails(500), fails(400)])
    broken = analyst.wait(analyst.post(f"/api/runs/{report['id']}/fork", json={"at": "generate"}).json())

    runs = engineer.get("/api/runs").json()["runs"]
    states, usage = Counter(run["state"] for run in runs), [run["usage"] for run in runs]
    expected = {
        "denials": sum(len(engineer.events(run, "denied")) for run in runs),
        "runs_denied": states["denied"],
        "runs_failed": states["failed"],
        "model_calls": sum(each["calls"] for each in usage),
        "unanswered": sum(each.get("unanswered", 0) for each in usage),
        "tokens": sum(each["input_tokens"] + each["output_tokens"] for each in usage),
    }
    assert len(runs) == 3 and all(expected.values()), expected
    page = engineer.get("/traces/overview").text
    assert "All 3 runs" in page and "In no agent" not in page

    def sums(part):
        found = Counter()
        for key, number in re.findall(r'data-sum="(\w+)">([\d,]+)<', page.split(f"<{part}>")[1].split(f"</{part}>")[0]):
            found[key] += int(number.replace(",", ""))
        return {key: found[key] for key in expected}

    assert sums("tbody") == sums("tfoot") == expected
    [failed] = [span for span in engineer.spans(broken, "chat") if span["status"] == "Error"]
    assert failed["attributes"]["iris.retries"] == "1"
    assert "(1 unanswered)" in engineer.get(f"/traces/{broken['id']}").text


def test_a_request_that_breaks_has_its_cause_in_the_log(server):
    run, engine, table = server.user("analyst").ask("What is the weather?"), server.engine(), tables.events
    first = table.c.run == run["id"], table.c.number == 1
    with writing(engine) as connection:
        kept = connection.execute(select(table.c.body).where(*first)).scalar_one()
        connection.execute(table.update().where(*first).values(body="{"))
    answer = server.owner.get(f"/traces/{run['id']}", headers={"Connection": "close"})
    with writing(engine) as connection:
        connection.execute(table.update().where(*first).values(body=kept))
    engine.dispose()
    assert answer.status_code == 500 and "log has the cause" in answer.text
    eventually(lambda: "JSONDecodeError" in server.log)
