"""Has an earlier release fill a small home, and keeps its backup for `test_upgrade.py`:

    mkdir /tmp/release && git archive 57ab202 | tar -x -C /tmp/release
    uv pip install --target /tmp/release/src cssselect2  # the release needs it, and today's code does not
    python -m tests.releases.make_home /tmp/release tests/releases/57ab202

It writes `home.zip`, as `iris backup` made it; `runs.json`, each run's id and what the release said of it; and
`tables.json`, the CSV files of each published run. All the data is made up, and the home's keys sign nothing else.
"""

import json
import sys
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from tests.support.exports import csv_files
from tests.support.server import Api, Server, eventually
from tests.support.tapes import PACK, load_book, tape

USERS = {"ana": "analyst", "bob": "analyst", "committee": "reviewer"}
LIMIT = {"title": "Any segment", "ask": "NPL ratio by segment", "max": "7.5%"}


def fill(server, folder):
    def cli(*arguments):
        done = server.cli(*arguments, env=server.env)
        assert done.returncode == 0, done.stderr
        return done.stdout

    ana, bob, committee = (
        Api(server.url, cli("user", "add", name, "--role", role).split()[-1]) for name, role in USERS.items()
    )
    (folder / "tape.csv").write_text(tape())
    cli("import", folder / "tape.csv", "--name", "anas", "--answer", "currency=EUR", "--token", ana.token)
    cli("import", folder / "tape.csv", "--name", "owners", "--answer", "currency=EUR")
    load_book(server, folder, "book", min_cell=3)
    load_book(server, folder, "swept")
    load_book(server, folder, "moved")

    runs = {
        "upload": ana.ask("Balance by borrower", catalog="anas"),
        "others_upload": bob.ask("Balance by branch", catalog="anas"),
        "names": bob.ask("Balance by borrower", catalog="owners"),
        "moved": ana.ask("Loan balance by branch", catalog="moved"),
        "demo": ana.ask("Loan portfolio by product"),
        "memo": ana.ask("Credit memo for Solvane"),
        "published_report": ana.ask("NPL ratio by segment", catalog="book"),
        "published_explanation": ana.ask("Why did the NPL ratio rise in Q4 2024?", catalog="book"),
        "published_pack": ana.ask("", pack={**PACK, "catalog": "book", "limits": [LIMIT]}),
        "published_memo": ana.ask("Credit memo for Solvane"),
    }
    for name in ("book", "swept"):
        runs[f"{name}_report"] = ana.ask("Loan balance by branch", catalog=name)
        runs[f"{name}_explanation"] = ana.ask("Why did the NPL ratio rise in Q4 2024?", catalog=name)
        runs[f"{name}_pack"] = ana.ask("", pack={**PACK, "catalog": name})
    assert runs["book_report"]["bag"]["data_summary"]["suppressed"]
    assert {run["state"] for run in runs.values()} == {"parked"}, {k: run["message"] for k, run in runs.items()}
    tables = {}
    for name in [name for name in runs if name.startswith("published")]:
        runs[name] = committee.decide(runs[name], "publish", note="Read.").raise_for_status().json()
        tables[name] = csv_files(committee, runs[name])
    held = ana.ask("NPL ratio by segment", catalog="book")
    false = {"place": "executive_summary", "text": "The NPL ratio was 99%."}
    runs["held"] = ana.wait(ana.decide(held, "revise", **false).raise_for_status().json())
    assert runs["held"]["state"] == "held"
    for name in ("swept", "moved"):
        load_book(server, folder, name, factor=2)

    # With the agents frozen, one run takes the only slot and the next one waits.
    for agent in (agents := server.actors("Host")):
        agent.suspend()
    try:
        running = ana.start("Balance by branch", catalog="anas")
        runs["running"] = eventually(lambda: (now := ana.of(running).json())["state"] == "running" and now)
        runs["queued"] = ana.start("Loan balance by segment", catalog="book")
        server.owner.post("/api/backups", json={"path": str(folder / "home.zip")}).raise_for_status()
        assert [ana.of(runs[state]).json()["state"] for state in ("running", "queued")] == ["running", "queued"]
    finally:
        for agent in agents:
            agent.resume()
    return runs, tables


def without_rows(backup, versions, out):
    """As if they had been swept: the demo bank's are too large to keep, and a sweep would take an hour to come."""
    with ZipFile(backup) as whole, ZipFile(out, "w", ZIP_DEFLATED, compresslevel=9) as kept:
        manifest = json.loads(whole.read("manifest.json"))
        gone = tuple(f"iris_fact_{version[:16]}" for version in versions)
        manifest["tables"] = [table for table in manifest["tables"] if not table["name"].startswith(gone)]
        kept.writestr("manifest.json", json.dumps(manifest, indent=2))
        for name in whole.namelist():
            if name not in ("manifest.json", "home/test.log") and not name.removeprefix("clickhouse/").startswith(gone):
                kept.writestr(name, whole.read(name))


def main(release, out):
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as folder:
        with Server(Path(home), env={"PYTHONPATH": str(release.resolve() / "src")}, slots=1) as server:
            runs, tables = fill(server, Path(folder))
        out.mkdir(exist_ok=True)
        swept = [runs[name]["bag"]["data_summary"]["version"] for name in ("demo", "swept_report")]
        without_rows(Path(folder) / "home.zip", swept, out / "home.zip")
    told = {
        name: {key: run[key] for key in ("id", "state", "requester", "report_sha256")} for name, run in runs.items()
    }
    (out / "runs.json").write_text(json.dumps(told, indent=1) + "\n")
    (out / "tables.json").write_text(json.dumps(tables, indent=1) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
