"""The calls in a bundle, and what `iris verify` finds in ones that a key's holder has signed wrongly."""

import hashlib
import io
import json
import zipfile

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from iris_wot import Desk, File, Refusal, Web
from iris_wot.hive.bundle.evidence import Evidence
from iris_wot.hive.bundle.verify import verify
from iris_wot.testing import Harness


def paying(*failures, **effect):
    """Its tool raises each of `failures` in turn, and its member tries until it has paid."""
    web, left = Web("pay", mission="Pay.", goal="receipt"), list(failures)

    @web.tool(**effect)
    async def pay(cents: int) -> str:
        """Pay."""
        if left:
            raise left.pop(0)
        return "R-1"

    @web.member(produces="reason")
    async def ask(desk: Desk) -> str:
        return await desk.ask_requester("Why?") if desk.inputs.get("asks") else "none"

    @web.member(produces="receipt", tools=[pay])
    async def settle(desk: Desk, reason: str) -> str:
        try:
            return await desk.call("pay", cents=desk.inputs["cents"])
        except TimeoutError:
            return await desk.call("pay", cents=desk.inputs["cents"])

    return web


def published(iris, run):
    while run.approval:
        run = iris.approve(run)
    with zipfile.ZipFile(io.BytesIO(iris.bundle(iris.publish(run, "Seen.")))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def files_of(*failures, **effect):
    with Harness(paying(*failures, **effect)) as iris:
        return published(iris, iris.run("Pay", {"cents": 5}))


@pytest.fixture
def faults(tmp_path):
    def signed_again(files, change=lambda attempts: None):
        calls, manifest = json.loads(files["calls.json"]), json.loads(files["manifest.json"])
        change(calls[0]["attempts"])
        files, key = files | {"calls.json": json.dumps(calls).encode()}, Ed25519PrivateKey.generate()
        manifest["files"]["calls.json"] = hashlib.sha256(files["calls.json"]).hexdigest()
        files["manifest.json"] = json.dumps(manifest).encode()
        files["manifest.sig"] = key.sign(files["manifest.json"])
        with zipfile.ZipFile(tmp_path / "bundle.zip", "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return " ".join(verify(tmp_path / "bundle.zip", key.public_key(), Evidence()).faults)

    return signed_again


UNAPPROVED = {"approval": None, "approved_by": None, "token": None}


def test_it_holds_the_inputs_their_files_the_answers_and_the_calls(faults, tmp_path):
    (scan := tmp_path / "scan.txt").write_bytes(b"Paid")
    with Harness(paying(approval=True)) as iris:
        files = published(iris, iris.answer(iris.run("Pay", {"cents": 5, "asks": True, "scan": scan}), "Rent"))
    inputs, [answer], [call] = (json.loads(files[f"{name}.json"]) for name in ("inputs", "answers", "calls"))
    assert inputs["cents"] == 5 and files[f"attachment-{File(**inputs['scan']).sha256}"] == b"Paid"
    assert (answer["question"], answer["answer"], answer["by"]) == ("Why?", "Rent", "requester")
    assert (call["tool"], call["result"], call["attempts"][0]["approved_by"]) == ("pay", "R-1", "reviewer")
    assert faults(files) == ""


def test_an_approval_holds_only_for_its_call_its_time_and_its_approver(faults):
    files = files_of(approval=True)
    for change, fault in (
        ({"arguments": {"cents": 500}}, "is not for this call of pay"),
        ({"approval": "0" * 64}, "is not for this call of pay"),
        ({"at": "2100-01-01T00:00:00Z"}, "has expired"),
        ({"token": None}, "has no token"),
        ({"approved_by": "chair"}, "its token names reviewer"),
        ({"asked_by": ["reviewer"]}, "who asked for its run"),
        ({"agent": "ask"}, "is not in its design"),
        (UNAPPROVED, "needed an approval, and has none"),
    ):
        assert fault in faults(files, lambda attempts, change=change: attempts[0].update(change))
    assert "lacks that attempt" in faults(files, list.clear)
    assert "used for two attempts" in faults(files, lambda attempts: attempts.append(attempts[0]))


def test_only_an_idempotent_repeat_needs_no_approval_of_its_own(faults):
    files = files_of(TimeoutError(), approval=True, idempotent=True)
    assert [each["approved_by"] for each in json.loads(files["calls.json"])[0]["attempts"]] == ["reviewer", None]
    assert faults(files) == ""
    for change in ({"idempotency_key": "another"}, {"arguments": {"cents": 500}}):
        assert "Attempt 2" in faults(files, lambda attempts, change=change: attempts[1].update(change))
    for effect in ({"approval": True}, {"once": True}):
        files = files_of(TimeoutError(), **effect)
        assert faults(files) == "" and "Attempt 2" in faults(files, lambda attempts: attempts[1].update(UNAPPROVED))


@pytest.mark.parametrize("at", ["ask", "settle", None])
def test_a_call_that_another_run_made_is_there_with_its_approval(faults, at):
    with Harness(paying(approval=True, once=lambda cents: "the payment")) as iris:
        first = iris.approve(iris.run("Pay", {"cents": 5}))
        files = published(iris, iris.fork(first, at) if at else iris.run("Pay", {"cents": 7}))
    [attempt] = json.loads(files["calls.json"])[0]["attempts"]
    assert (attempt["run"], attempt["asked_by"][0], attempt["arguments"]) == (first.id, "requester", {"cents": 5})
    assert faults(files) == "" and "lacks that call" in faults(files, list.clear)


def test_another_runs_refused_attempt_is_not_given_away(faults):
    with Harness(paying(Refusal("No."), once=lambda cents: "the payment")) as iris:
        assert iris.run("Pay", {"cents": 999}).state == "failed"
        files = published(iris, iris.run("Pay", {"cents": 5}))
    assert [each["arguments"] for each in json.loads(files["calls.json"])[0]["attempts"]] == [{"cents": 5}]
    assert faults(files) == ""
