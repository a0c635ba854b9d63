"""Whole runs with a model's replies played back, and the way to record more.

    python -m tests.support.replays FOLDER [NAME ...]

For each run in `tests/jobs/replays/runs/` whose next reply is missing, that writes the request to `FOLDER/NAME.txt`.
Whoever stands in for the model answers in `FOLDER/NAME.json`, as `[{"name": "a tool", "input": {...}}]`, and runs the
command again. They see the request and nothing else.
"""

import hashlib
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from iris_wot.jobs.memo.request import find_case
from iris_wot.jobs.registry import job_class
from tests.support.model import ScriptedModel, calls
from tests.support.relay import relay
from tests.support.shared import ROOT

RUNS = ROOT / "tests/jobs/replays/runs"
AGENTS = sorted(path.stem for path in (ROOT / "members").glob("*.yaml"))


def replay(run, model, missing):
    """`missing(agent, request)` answers a request for which the run has no reply."""

    def script(agent):
        replies = (calls(*((call["name"], call["input"]) for call in each)) for each in run["replies"].get(agent, ()))
        return [*replies, lambda request: missing(agent, request)]

    model.play(**{agent: script(agent) for agent in AGENTS})
    will, inputs = job_class(run["job"]).accept(run["file"]) if "file" in run else (run["will"], {})
    if "deal" in inputs:  # as the server does when it accepts a run
        with TemporaryDirectory() as home:
            inputs = {"credit": find_case(Path(home), will, inputs)}
    return relay(will, inputs.get("catalog") or run.get("catalog", "demo"), inputs=inputs, model=model)


def _record(path, folder, model):
    run, name = json.loads(path.read_text(encoding="utf-8")), path.stem
    asked, answer, waiting = folder / f"{name}.txt", folder / f"{name}.json", []
    if asked.exists() and answer.exists():
        agent = asked.read_text(encoding="utf-8").split()[1]
        run["replies"].setdefault(agent, []).append(json.loads(answer.read_text(encoding="utf-8")))
        path.write_text(json.dumps(run, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    asked.unlink(missing_ok=True)
    answer.unlink(missing_ok=True)

    def missing(agent, request):
        waiting.append((agent, request))
        return calls(stop={"outcome": "failed", "reason": "Waiting for a reply."})

    replay(run, model, missing)
    if not waiting:
        return "finished"
    agent, request = waiting[0]
    standing = _text(request["system"]) + "\n\nTOOLS\n" + json.dumps(request["tools"], ensure_ascii=False)
    # Many requests share their system prompt and tools, which are read once.
    shared = folder / f"system-{hashlib.sha256(standing.encode()).hexdigest()[:6]}.txt"
    shared.write_text(standing, encoding="utf-8")
    turns = (f"--- {each['role']}\n{_text(each['content'])}" for each in request["messages"])
    asked.write_text(f"agent {agent} system {shared.name}\n" + "\n".join(turns), encoding="utf-8")
    return f"waits for a reply (system prompt and tools: {shared.name})"


def _text(content):
    if isinstance(content, str):
        return content
    blocks = (block for block in content if block["type"] != "thinking")
    return "\n".join(block.get("text") or json.dumps(block, ensure_ascii=False) for block in blocks)


if __name__ == "__main__":
    with ScriptedModel() as scripted:
        for each in sorted(RUNS.glob("*.json")):
            if not sys.argv[2:] or any(each.stem.startswith(name) for name in sys.argv[2:]):
                print(each.stem, _record(each, Path(sys.argv[1]), scripted), flush=True)
