"""`python -m benchmarks [NAME ...]` prints the table of docs/benchmarks.md. Leave the machine alone meanwhile."""

import os
import platform
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import psutil

from benchmarks.measuring import call

NAMES = (
    "language",
    "tying",
    "peers",
    "reports",
    "neighbours",
    "prompts",
    "warehouse",
    "migration",
    "load",
    "append",
    "history",
    "soak",
    "chaos",
)


def main(names):
    if unknown := set(names) - set(NAMES):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from {', '.join(NAMES)}.")
    memory = psutil.virtual_memory().total / 2**30
    print(f"{os.cpu_count()} cores, {platform.machine()}, {memory:.0f} GB, Python {platform.python_version()}\n")
    print("| Measure | Target | Measured | Met |\n| --- | --- | --- | --- |", flush=True)
    for name in names:
        # Each in a process of its own, since a process can own Ray and chDB only once.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            for row in process.submit(call, name).result():
                print(f"| {row.measure} | {row.target} | {row.found} | {'yes' if row.met else '**no**'} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or NAMES)
