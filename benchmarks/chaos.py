"""1,000 runs of an uneven diamond, while agents, the committer, ClickHouse's owner and the whole stack get SIGKILL."""

import contextlib
import random
import time
from collections import Counter

import psutil

from benchmarks.measuring import Row, folder
from tests.support.server import DIAMOND, Server, eventually

RUNS, WAVE, WAVES_A_CRASH = 1_000, 20, 12
AGENTS = ["join", "long", "longer", "short", "start"]
HOPS = ["long longer", "longer join", "short join", "start long", "start short"]


def fault(api, run):
    run = api.wait(run)
    if run["state"] != "parked":
        return "lost"
    hops = sorted(f"{hop['from']} {hop['to']}" for hop in run["hops"])
    if hops != HOPS or sorted(event["agent"] for event in api.events(run, "produced")) != AGENTS:
        return "duplicated"
    spans = api.spans(run)
    ids, names = {span["span_id"] for span in spans}, {span["name"] for span in spans}
    rooted = [span["name"] for span in spans if span["parent_span_id"] not in ids] == ["run"]
    return None if rooted and names >= {f"invoke_agent {agent}" for agent in AGENTS} else "broken traces"


def rows():
    chance, kills, runs = random.Random(7), Counter(), []
    with folder() as home, Server(home) as server:
        (logs := home / "visits").mkdir()
        inputs = {"folder": str(logs), "long": "dawdle", "join": "dawdle"}
        for wave in range(1, RUNS // WAVE + 1):
            runs += [server.owner.start("Go", web=str(DIAMOND), inputs=inputs) for _ in range(WAVE)]
            # So that each kill meets work in progress, and not a stack that is still starting.
            eventually((logs / f"{runs[-1]['id']}.start").exists, 300)
            time.sleep(chance.uniform(0, 0.6))
            if wave % WAVES_A_CRASH == 0:
                kills["whole stack"] += 1
                server.kill()
                server.start()
                continue
            kind = chance.choice(["Host", "_Service"])
            with contextlib.suppress(psutil.NoSuchProcess, IndexError):
                chance.choice(server.actors(kind)).kill()
                kills["agent" if kind == "Host" else "committer or ClickHouse"] += 1
        faults = Counter(fault(server.owner, run) for run in runs)
    found = ", ".join(f"{faults[kind]} {kind}" for kind in ("lost", "duplicated", "broken traces"))
    killed = ", ".join(f"{kind} {count}" for kind, count in sorted(kills.items()))
    return [
        Row(
            f"{RUNS:,} runs under random kills",
            "0 lost, 0 duplicated",
            f"{found}; kills: {killed}",
            faults[None] == RUNS,
        )
    ]
