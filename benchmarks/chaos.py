"""2,000 runs of every job and of payments, while hosts, services and the whole stack get SIGKILL or are starved."""

import contextlib
import random
import time
from collections import Counter

import psutil

from benchmarks.measuring import QUESTIONS, Row, folder
from tests.support import payments
from tests.support.deals import CLEAN
from tests.support.server import Server, starved

RUNS, WAVE = 2_000, 32
WAVES_A_CRASH, WAVES_A_FAMINE = 12, 21
PACK = {
    "title": "Quarter",
    "period": "2025-Q4",
    "sections": [{"title": each, "ask": each} for each in (*QUESTIONS[1:3], QUESTIONS[4])],
}
PAPER = b"In Q4 2025 the NPL ratio was 2.24%."
#: Of each twenty runs.
MIX = {"payment": 9, "report": 7, "explanation": 1, "pack": 1, "memo": 1, "tie-out": 1}


def start(api, bank, job, chance):
    if job == "payment":
        dies = chance.choice(payments.WINDOWS) if chance.random() < 0.04 else None
        return payments.order(api, bank, keyed=chance.random() < 0.5, dies=dies)
    if job == "tie-out":
        sent = api.post("/api/tieouts", content=PAPER, params={"filename": "paper.md", "period": "2025-Q4"})
        return sent.raise_for_status().json()
    body = {
        "report": {"question": chance.choice(QUESTIONS)},
        "explanation": {"question": "Why did the NPL ratio change in Q4?"},
        "pack": {"pack": PACK},
        "memo": {"deal": CLEAN},
    }[job]
    return api.post("/api/runs", json=body).raise_for_status().json()


def fault(api, bank, job, run):
    if run["state"] != "parked":
        print(job, run["state"], run["message"])
        return "failed"
    events = api.events(run)
    produced = [event["visit"] for event in events if event["type"] == "produced"]
    if sorted(produced) != sorted(event["visit"] for event in events if event["type"] == "started"):
        return "doubled"
    if job == "payment" and payments.transfers(bank, run) != 1:
        return "doubled" if payments.transfers(bank, run) else "lost"
    spans = api.spans(run)
    ids, names = {span["span_id"] for span in spans}, {span["name"] for span in spans}
    rooted = [span["name"] for span in spans if span["parent_span_id"] not in ids] == ["run"]
    worked = {f"invoke_agent {event['agent']}" for event in events if event["type"] == "produced"}
    return None if rooted and names >= worked else "broken traces"


class Storm:
    def __init__(self, server, bank):
        self.server, self.bank, self.chance = server, bank, random.Random(7)
        self.reviewer = server.user("reviewer")
        self.kills, self.faults, self.cut_off = Counter(), Counter(), 0

    def wave(self, number):
        jobs = self.chance.choices(list(MIX), list(MIX.values()), k=min(WAVE, RUNS - (number - 1) * WAVE))
        runs = [start(self.server.owner, self.bank, job, self.chance) for job in jobs]
        paying = [run for run, job in zip(runs, jobs, strict=True) if job == "payment"]
        if number % 2:
            self.strike(number)
        for run in map(self.server.owner.wait, paying):
            self.faults["paid without approval"] += payments.transfers(self.bank, run)
        for run in map(self.server.owner.wait, paying):
            payments.judge(self.reviewer, self.bank, run).raise_for_status()
        if not number % 2:
            self.strike(number)
        for job, run in zip(jobs, runs, strict=True):
            while (run := self.server.owner.wait(run))["state"] == "awaiting_approval":
                self.cut_off += 1
                payments.judge(self.reviewer, self.bank, run).raise_for_status()
            self.faults[fault(self.server.owner, self.bank, job, run)] += 1

    def strike(self, number):
        time.sleep(self.chance.uniform(0, 0.1))
        if number % WAVES_A_CRASH == 0:
            self.kills["whole stack"] += 1
            self.server.kill()
            self.server.start()
            self.reviewer.base_url = self.server.url
            return
        kind = self.chance.choice(["Host", "Host", "_Service"])
        with contextlib.suppress(psutil.NoSuchProcess, IndexError):
            self.chance.choice(self.server.actors(kind)).kill()
            self.kills["hosts" if kind == "Host" else "services"] += 1


def rows():
    with folder() as home, Server(home, server={"requests_per_minute": 10**6}) as server:
        (bank := home / "bank").mkdir()
        storm, hunger = Storm(server, bank), 0.0
        for number in range(1, -(-RUNS // WAVE) + 1):
            began = time.monotonic()
            with starved(server) if number % WAVES_A_FAMINE == 1 else contextlib.nullcontext():
                storm.wave(number)
            hunger += (time.monotonic() - began) * (number % WAVES_A_FAMINE == 1)
        storm.kills["in a payment's window"] = len(list(bank.glob("*.died")))
    kinds = "lost", "doubled", "failed", "paid without approval", "broken traces"
    found = ", ".join(f"{storm.faults[kind]} {kind}" for kind in kinds)
    killed = ", ".join(f"{kind} {count}" for kind, count in sorted(storm.kills.items()))
    told = f"{found}; kills: {killed}; {storm.cut_off} calls went back to a reviewer; {hunger:.0f} s starved"
    met = storm.faults[None] == RUNS and not storm.faults["paid without approval"]
    return [
        Row(
            f"{RUNS:,} runs of every job, with approvals, killed and starved", "none lost, doubled or failed", told, met
        )
    ]
