"""MCP tools and secrets, through the real server."""

import json
import re
import shutil
import subprocess

import psutil
import yaml
from sqlalchemy import select

from iris_wot.wot.design.member import Member
from iris_wot.wot.runtime.ledger import tables
from tests.support.server import IRIS, alive, eventually
from tests.support.shared import ROOT

PAGE = (ROOT / "docs/tools.md").read_text()
KEY = "bank-Hx64-key"

RULES = """
import os

async def probe(desk):
    return {"found": {"host": os.getpid(), "server": await desk.call("dig_in"), "key": desk.secrets["PROBE_KEY"]}}
"""


def set_secret(server, name):
    command = [*IRIS, "secret", "set", name, "--home", server.home]
    assert subprocess.check_output(command, input=f"{KEY}\n", text=True) == f"{name} is set.\n"


def start(server, web, will):
    return server.owner.wait(server.owner.post("/api/runs", json={"web": web, "will": will}).raise_for_status().json())


def test_the_example_does_what_it_says_and_leaves_its_secret_nowhere(server, tmp_path):
    (tmp_path / "teller").mkdir()
    for name, content in re.findall(r'(?s)```\w+ title="([^"]+)"\n(.*?)```', PAGE):
        (tmp_path / name).write_text(content)
    adding = {"folder": str(tmp_path / "teller")}
    refused = server.owner.post("/api/webs", json=adding)
    assert (refused.status_code, "`iris secret set BANK_KEY`" in refused.text) == (422, True)
    set_secret(server, "BANK_KEY")
    server.owner.post("/api/webs", json=adding).raise_for_status()

    waiting = start(server, "teller", "P1")
    verdict = {"decision": "approve", "sha256": waiting["approval"]["sha256"]}
    server.user("reviewer").post(f"/api/runs/{waiting['id']}/approval", json=verdict).raise_for_status()
    run = server.owner.wait(waiting)
    assert f"`{json.dumps(run['bag']['refunded'])}`" in PAGE

    with (engine := server.engine()).connect() as connection:
        rows = str([connection.execute(select(table)).all() for table in (tables.calls, tables.plans)])
    engine.dispose()
    assert "[secret BANK_KEY]" in rows and KEY not in rows + server.log + str(server.owner.spans(run))
    assert "BANK_KEY" in json.loads(server.cli("secret", "list", "--json").stdout)["secrets"]
    assert server.cli("secret", "remove", "BANK_KEY").returncode == 0
    assert "not set: BANK_KEY" in start(server, "teller", "P2")["message"]
    server.owner.delete("/api/webs/teller").raise_for_status()


def test_the_member_in_yaml_is_valid():
    member = Member.model_validate(yaml.safe_load(re.search(r"(?s)```yaml\n(.*?)```", PAGE)[1]))
    assert {"balance", "refund"} < set(member.tool_names)


def test_a_host_has_no_secret_in_its_environment_and_when_killed_takes_its_servers_with_it(server, tmp_path):
    member = {"name": "probe", "description": "Looks.", "produces": {"found": {}}, "rules": "rules.py:probe"}
    member |= {"secrets": ["PROBE_KEY"], "mcp": {"bank": {"command": ["python", "bank.py"], "tools": ["dig_in"]}}}
    (tmp_path / "members").mkdir()
    (tmp_path / "members/probe.yaml").write_text(yaml.safe_dump(member))
    (tmp_path / "brief.yaml").write_text("{name: probe, mission: Look., goal: [found]}")
    (tmp_path / "rules.py").write_text(RULES)
    shutil.copy(ROOT / "tests/support/bank.py", tmp_path)
    set_secret(server, "PROBE_KEY")

    found = start(server, str(tmp_path), "Look")["bag"]["found"]
    host, started = psutil.Process(found["host"]), list(map(psutil.Process, found["server"]["result"]))
    assert found["key"] == "[secret PROBE_KEY]"
    # Ray writes a worker's title over the start of its environment, so its parent's is the whole one.
    assert "IRIS_MODEL_KEY" in server.process.environ()
    assert "RAY_AUTH_MODE" in (inherited := host.parent().environ()) and "IRIS_MODEL_KEY" not in inherited
    host.kill()
    eventually(lambda: not any(map(alive, started)))
