"""The start, a report, many reports, memory and idling, each beside the same with the last release."""

import statistics
import time
from typing import NamedTuple

from benchmarks.measuring import (
    QUESTION,
    QUESTIONS,
    RELEASE,
    Row,
    check_out,
    folder,
    median,
    parked,
    processor_seconds,
    pss,
    seconds,
)
from tests.support.server import Server, iris

WHY = "Why did the NPL ratio rise in 2025?"
STARTS, AT_ONCE, IDLE_SECONDS = 3, 60, 10


class Served(NamedTuple):
    memory: int
    idle: float
    warm: float
    rate: float


def ask(home, env):
    done = iris("ask", QUESTION, "--home", home, cwd=home.parent, env=env)
    assert done.returncode == 0, done.stderr


def burst(api, count):
    runs = [api.start(QUESTIONS[at % len(QUESTIONS)]) for at in range(count)]
    assert {api.wait(run)["state"] for run in runs} == {"parked"}


def served(home, env):
    with Server(home, env=env) as server:
        parked(server.owner, QUESTION)
        parked(server.owner, WHY)
        time.sleep(2)  # their spans reach ClickHouse
        memory, used = pss(server), processor_seconds(server)
        idle = seconds(time.sleep, IDLE_SECONDS)
        used = processor_seconds(server) - used
        times = [seconds(parked, server.owner, question) for question in QUESTIONS * 5][len(QUESTIONS) :]
        burst(server.owner, AT_ONCE // 2)  # what load starts has started
        return Served(memory, used / idle, statistics.median(times), AT_ONCE / seconds(burst, server.owner, AT_ONCE))


def against(measure, now, before, form, *, most=None, least=None):
    ratio, target = now / before, f"at most {most:.0%} of" if most else f"{least} times"
    found = f"{form.format(now)} against {form.format(before)}: " + (f"{ratio:.0%}" if most else f"{ratio:.1f} times")
    return Row(measure, f"{target} release {RELEASE}'s", found, ratio <= most if most else ratio >= least)


def rows():
    with folder() as place:
        sides = (place / "now", {}), (place / "before", check_out(place))
        first, *later = [[seconds(ask, *side) for side in sides] for _ in range(1 + STARTS)]
        now, before = (served(*side) for side in sides)
    starts, helped = map(statistics.median, zip(*later, strict=True)), median(lambda: iris("--help"), 9)
    return [
        against("`iris ask` with no server", *starts, "{:.1f} s", most=0.5),
        Row("The same on a new home", "under 30 s", "{:.1f} s against {:.1f} s".format(*first), first[0] < 30),
        against("Question to parked report, warm", now.warm, before.warm, "{:.2f} s", most=0.5),
        against(f"Reports a second, {AT_ONCE} at once", now.rate, before.rate, "{:.1f}", least=3),
        against(
            "Memory after a report and an explanation", now.memory / 1e9, before.memory / 1e9, "{:.2f} GB", most=0.6
        ),
        Row("An idle server", "under 5% of a core", f"{now.idle:.1%} against {before.idle:.1%}", now.idle < 0.05),
        Row("`iris --help`", "under 0.3 s", f"{helped:.2f} s", helped < 0.3),
    ]
