"""Has an earlier release ask for memos in each way, and keeps its ledger's records for `test_memos.py`:

python -m tests.releases.make_memos /tmp/release tests/releases/57ab202
"""

import json
import sys
import tempfile
from pathlib import Path

from sqlalchemy import select

from iris_wot.wot.runtime.ledger import tables
from tests.support.deals import BORROWER, CLEAN
from tests.support.server import Api, Server


def fill(server):
    def user(*arguments):
        done = server.cli("user", "add", *arguments, "--role", "analyst", env=server.env)
        return Api(server.url, done.stdout.split()[-1])

    def keyed(key, **body):
        return ana.wait(ana.post("/api/runs", json=body, headers={"Idempotency-Key": key}).raise_for_status().json())

    ana, lyon, question = user("ana"), user("lyon", "--scope", "branch=Lyon"), f"Credit memo for {BORROWER}"
    runs = {"synthetic_menu": ana.ask("Credit memo")}
    (server.home / "deals").mkdir()
    (server.home / "deals/kite.json").write_text(json.dumps(CLEAN))
    runs["menu"] = ana.ask("Credit memo for Nobody Inc")
    runs["chosen"] = keyed("1", question=question, follows=runs["menu"]["id"])
    return runs | {
        "after": ana.ask("Credit memo for Solvane", follows=runs["chosen"]["id"]),
        "stored": ana.ask(question),
        "stored_in_chat": keyed("2", question=question, catalog="demo"),
        "sent_in_chat": keyed("3", deal=CLEAN),
        "sent_with_words": ana.ask("Have a look at this", deal=CLEAN),
        "sent_in_scope": lyon.ask("", deal=CLEAN),
        "sent_bare": ana.ask("", deal=CLEAN),
        "denied": lyon.ask(question),
    }


def main(release, out):
    env = {"PYTHONPATH": str(release.resolve() / "src")}
    with tempfile.TemporaryDirectory() as home, Server(Path(home), env=env) as server:
        runs = fill(server)
        with server.engine().connect() as connection:
            rows = {row.id: row._asdict() for row in connection.execute(select(tables.runs))}
    (out / "memos.json").write_text(json.dumps({name: rows[run["id"]] for name, run in runs.items()}, indent=1) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
