"""The whole stack's memory over 5,000 banking reports, eight at a time, and what each costs."""

import os
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

from benchmarks.measuring import GB, QUESTIONS, Row, folder, parked, sampling
from tests.support.server import Server

RUNS = int(os.environ.get("SOAK_RUNS", 5_000))


def size(*paths):
    return sum(file.stat().st_size for path in paths for file in (path, *path.rglob("*")) if file.is_file())


def rows():
    with folder() as home, Server(home) as server, ThreadPoolExecutor(8) as clients:

        def ask(count):
            list(clients.map(lambda q: parked(server.owner, q)["id"], islice(cycle(QUESTIONS), count)))

        ask(20)
        began = time.perf_counter()
        with sampling(server, 3) as memory:
            ask(RUNS)
        rate, ledger = RUNS / (time.perf_counter() - began), size(*home.glob("ledger.*")) / RUNS
    fifths = [statistics.median(memory[n * len(memory) // 5 : (n + 1) * len(memory) // 5]) / GB for n in range(5)]
    steps = ", ".join(f"{each:.2f}" for each in fifths)
    peak = max(memory) / GB
    return [
        Row("Memory of the whole stack (PSS), busy", "under 2.5 GB", f"at most {peak:.2f} GB", peak < 2.5),
        Row(
            f"The same in each fifth of {RUNS:,} reports",
            "flat",
            f"{steps} GB; {rate:.1f} reports/s; {ledger / 1_000:.0f} kB of ledger each",
            fifths[-1] < 1.05 * fifths[1],
        ),
    ]
