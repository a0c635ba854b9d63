"""What the benchmarks share."""

import compileall
import contextlib
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.support.shared import ROOT

RELEASE = "57ab202"
QUESTION = "Loan portfolio by branch Q4"
QUESTIONS = (
    QUESTION,
    "NPL ratio by product",
    "Deposit balance by region",
    "Total disbursed by quarter in 2025",
    "Top 5 branches by outstanding balance",
)
GB = 10**9


class Row(NamedTuple):
    measure: str
    target: str
    found: str
    met: bool


def call(name):
    return import_module(f"benchmarks.{name}").rows()


@contextlib.contextmanager
def folder():
    with tempfile.TemporaryDirectory(prefix="iris-bench-") as made:
        yield Path(made)


def check_out(place: Path) -> dict[str, str]:
    """Gives the environment in which `iris` is the release. Both sides are compiled, as an install is."""
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
    subprocess.run(["tar", "-x", "-C", place], input=archive, check=True)
    env = {"PYTHONPATH": str(place / "src")}
    where = [sys.executable, "-c", "import iris_wot; print(iris_wot.__file__)"]
    assert subprocess.run(where, env=env, capture_output=True, text=True, check=True).stdout.startswith(str(place))
    for source in (place / "src", ROOT / "src"):
        compileall.compile_dir(source, quiet=1)
    return env


def seconds(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def median(work, times):
    return statistics.median(seconds(work) for _ in range(times))


def parked(api, question, **body):
    run = api.ask(question, **body)
    assert run["state"] == "parked", (question, run["message"])
    return run


def _summed(server, measure):
    total = 0
    for process in (server.process, *server.process.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            total += measure(process)
    return total


def pss(server):
    """Of the whole stack, in bytes: pages that processes share are counted once."""
    return _summed(server, lambda process: process.memory_full_info().pss)


def processor_seconds(server):
    return _summed(server, lambda process: sum(process.cpu_times()[:4]))


@contextlib.contextmanager
def sampling(server, pause):
    samples, done = [], threading.Event()

    def sample():
        while not done.wait(pause):
            samples.append(pss(server))

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield samples
    finally:
        done.set()
        thread.join()
