"""What the benchmarks share."""

import contextlib
import statistics
import tempfile
import threading
import time
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import psutil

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


def pss(server):
    """Of the whole stack, in bytes: pages that processes share are counted once."""
    total = 0
    for process in (server.process, *server.process.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total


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
