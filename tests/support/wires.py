"""Driving tests/webs/wires, registered on a server."""

from tests.support.shared import ROOT

WIRES = ROOT / "tests" / "webs" / "wires"


def order(server, user, will="Pay the rent", **inputs):
    if server.owner.get("/api/webs/wires").status_code == 404:
        server.owner.post("/api/webs", json={"folder": str(WIRES)}).raise_for_status()
    return user.ask(will, web="wires", inputs=inputs)


def judge(reviewer, run, decision, **more):
    body = {"decision": decision, "sha256": run["approval"]["sha256"], **more}
    return reviewer.post(f"/api/runs/{run['id']}/approval", json=body)
