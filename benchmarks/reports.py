"""A question to its parked report: over HTTP on a warm server, and from the command line with none."""

import statistics

from benchmarks.measuring import QUESTION, QUESTIONS, Row, folder, median, parked, seconds
from tests.support.server import Server, iris


def rows():
    with folder() as home:

        def ask():
            assert iris("ask", QUESTION, "--home", home / "home", cwd=home).returncode == 0

        first, later = seconds(ask), median(ask, 3)
        with Server(home / "home") as server:
            times = [seconds(parked, server.owner, question) for question in QUESTIONS * 9][len(QUESTIONS) :]
    warm, helped = statistics.median(times), median(lambda: iris("--help"), 9)
    return [
        Row(
            "Question to parked report, warm",
            "under 1 s; aim 0.3 s",
            f"{warm:.2f} s; slowest {max(times):.2f} s",
            warm < 1,
        ),
        Row("`iris ask` on a new home", "under 30 s", f"{first:.1f} s", first < 30),
        Row("`iris ask` with no server, after that", "under 12 s", f"{later:.1f} s", later < 12),
        Row("`iris --help`", "under 0.3 s", f"{helped:.2f} s", helped < 0.3),
    ]
