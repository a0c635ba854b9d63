"""Registered webs and folders, through a server."""

import base64
import hashlib
import io
import json
import re
import uuid
import zipfile

import pytest
from pydantic import BaseModel

from iris_wot import Client, Run
from iris_wot.errors import Forbidden, Invalid, NotFound
from iris_wot.server import app

WEB = """
import asyncio, os
from pathlib import Path
from pydantic import BaseModel, field_validator
from iris_wot import Desk, File, Web
import wording

print("A web may print as it loads.")

class Dispute(BaseModel):
    cents: int
    receipts: list[File] = []
    gate: Path | None = None

    @field_validator("cents")
    @classmethod
    def _whole(cls, cents):
        if cents == 13:
            os._exit(1)
        if cents % 5:
            raise ValueError("it must be a multiple of five")
        return cents

web = Web(wording.NAME, mission="Settle a dispute.", inputs=Dispute, goal="letter")

@web.member(produces="case")
async def intake(desk: Desk, inputs: Dispute) -> dict:
    while inputs.gate and not inputs.gate.exists():
        await asyncio.sleep(0.02)
    read = [(await desk.read(each)).decode() for each in inputs.receipts]
    return {"version": wording.VERSION, "scope": desk.scope, "read": read}

@web.member(produces="letter")
def write(case: dict) -> str:
    from wording import VERSION
    return f"{case['version']} {VERSION}"
"""


def saved(folder, name, version):
    folder.mkdir(exist_ok=True)
    (folder / "web.py").write_text(WEB)
    (folder / "wording.py").write_text(f"NAME, VERSION = {name!r}, {version!r}")
    return folder


def client(server, api):
    return Client(server.url, api.token)


@pytest.fixture(scope="module")
def web(server, tmp_path_factory):
    name = f"disputes-{uuid.uuid4().hex[:6]}"
    done = server.cli("web", "add", saved(tmp_path_factory.mktemp("web"), name, "one"), "--role", "analyst")
    assert f"{name} is at version 1" in done.stdout, done.stderr
    return name


def post(api, web, **inputs):
    return api.post("/api/runs", json={"web": web, "will": "Settle it", "inputs": inputs})


def test_a_user_starts_it_under_their_own_name_and_scope(server, web):
    class Case(BaseModel):
        scope: dict[str, list[str]]

    analyst = server.user("analyst", branch=["Lyon"])
    iris = client(server, analyst)
    run = iris.wait(iris.run(web, "Settle it", inputs={"cents": 5}, key="once"))
    assert isinstance(run, Run) and json.loads(json.dumps(run)) == analyst.of(run).json()
    assert (run.state, run["state"], run.requester, run.web, run.version) == ("parked", "parked", analyst.name, web, 1)
    assert run.field("case", Case).scope == {"branch": ["Lyon"]}
    assert run.inputs == {"cents": 5, "receipts": [], "gate": None}
    assert iris.run(web, "Settle it", inputs={"cents": 5}, key="once").id == run.id
    assert [each["inputs"]["required"] for each in iris.webs() if each["name"] == web] == [["cents"]]


def test_only_its_roles_start_it_and_only_the_owner_registers(server, web, tmp_path):
    reviewer = server.user("reviewer")
    assert post(reviewer, web, cents=5).status_code == 403
    assert web not in [each["name"] for each in client(server, reviewer).webs()]
    assert post(server.owner, "no-such-web").status_code == 404
    engineer = client(server, server.user("engineer", "analyst"))
    for deed in (
        lambda: engineer.add_web(tmp_path),
        lambda: engineer.remove_web(web),
        lambda: engineer.run(tmp_path, "Go"),
    ):
        with pytest.raises(Forbidden):
            deed()


@pytest.mark.parametrize(
    ("inputs", "told"),
    [
        ({}, "cents: is required"),
        ({"cents": 13}, "ended its process"),
        ({"cents": 7}, "cents: it must be a multiple of five"),
        ({"cents": 5, "receipts": [{"filename": "a", "base64": "!"}]}, "not Base64"),
        ({"cents": 5, "receipts": [{"filename": "a", "size": 1, "sha256": "0" * 64}]}, "no such file was attached"),
    ],
)
def test_inputs_that_do_not_fit_are_refused_at_the_door(server, web, inputs, told):
    response = post(server.owner, web, **inputs)
    assert (response.status_code, told in response.text) == (422, True), response.text


def test_attachments_reach_the_members_and_those_who_see_the_run(server, web, tmp_path):
    (large := tmp_path / "reçu.txt").write_text("x" * 2_000_000)
    iris = client(server, server.user("analyst"))
    small = {"filename": "../small.txt", "base64": base64.b64encode(b"paid").decode()}
    run = iris.wait(iris.run(web, "Settle it", inputs={"cents": 5, "receipts": [large, small]}))
    assert run.bag["case"]["read"] == [large.read_text(), "paid"]
    first, second = run.inputs["receipts"]
    assert second == {"filename": "small.txt", "size": 4, "sha256": hashlib.sha256(b"paid").hexdigest()}
    assert ((file := iris.attachment(run.id, first["sha256"])), file.name) == (large.read_bytes(), large.name)
    for caller, sha256 in (iris, run.code), (client(server, server.user("analyst")), first["sha256"]):
        with pytest.raises(NotFound):
            caller.attachment(run.id, sha256)


def test_a_run_keeps_its_version_through_an_edit_a_removal_and_a_revision(server, tmp_path):
    name, iris, reviewer = f"kept-{uuid.uuid4().hex[:6]}", client(server, server.owner), server.user("reviewer")
    first = iris.add_web(folder := saved(tmp_path / "web", name, "one"), roles=["engineer"])
    assert iris.add_web(folder) == first
    runs = [iris.run(each, "Settle it", inputs={"cents": 5, "gate": str(tmp_path / "go")}) for each in (name, folder)]
    second = iris.add_web(saved(folder, name, "two"))
    assert (second["version"], second["roles"]) == (2, ["engineer"])
    later = [iris.run(each, "Settle it", inputs={"cents": 5}) for each in (name, folder)]
    iris.remove_web(name)
    assert post(server.owner, name, cents=5).status_code == 404
    (tmp_path / "go").touch()
    for run in map(iris.wait, runs):
        iris.decide(run.id, "revise", run.report_sha256, note="Again")
    assert [iris.wait(run).bag["letter"] for run in (*runs, *later)] == ["one one", "one one", "two two", "two two"]
    reviewer.decide(run := iris.wait(runs[0]), "publish").raise_for_status()
    (bundle := tmp_path / "bundle.zip").write_bytes(iris.bundle(run.id))
    assert json.loads(zipfile.ZipFile(bundle).read("manifest.json"))["web"] == {
        "name": name,
        "version": 1,
        "code": first["code"],
    }
    assert hashlib.sha256(iris.code(run.id)).hexdigest() == first["code"]
    assert b"'one'" in zipfile.ZipFile(io.BytesIO(iris.code(run.id))).read("wording.py")


def test_a_web_with_no_sound_design_is_not_registered(server, tmp_path):
    (saved(tmp_path, "unsound", "one") / "web.py").write_text(
        WEB.replace('produces="letter"', 'produces="letter", name="a"') + "web.member(produces='letter')(write)"
    )
    with pytest.raises(Invalid, match="written-twice"):
        client(server, server.owner).add_web(tmp_path)


def test_its_inputs_cannot_pass_for_those_of_the_banking_web(server, web):
    names = "pin catalog revision paper pack edition credit query answered commentary earlier saved"
    api = server.user("analyst", "reviewer", "engineer")
    run = api.wait(post(api, web, cents=5, **dict.fromkeys(names.split(), "forged")).json())
    assert (run["state"], run["catalog"], run["data"], run["notice"]) == ("parked", None, None, None)
    routers = [
        app.runs,
        app.runs.evidence,
        app.packs,
        app.papers,
        app.chat,
        app.pack_pages,
        app.review,
        app.ties,
        app.traces,
    ]
    paths = {getattr(route, "path", "") for module in routers for route in module.router.routes}
    paths = {re.sub(r"^/\{run_id}", "/runs/{run_id}", path) for path in paths} | {"/chat/{run_id}"}
    pages = [path.format(run_id=run["id"]) for path in paths if "{" not in path.replace("{run_id}", "")]
    assert len(pages) > 25
    for path in (prefix + page for page in pages for prefix in ("", "/api")):
        assert api.get(path).status_code < 500, path
    assert "forged" not in re.sub(r"(?s)<dl>.*?</dl>", "", api.get(f"/runs/{run['id']}/turn").text)
