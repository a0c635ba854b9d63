"""A million rows through `iris import`, from the command to its exit, beside the same with the last release."""

import json
import statistics
from contextlib import nullcontext
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

from benchmarks.measuring import RELEASE, Row, check_out, folder, seconds
from tests.support.server import Server, iris

ROWS = 1_000_000
ROUNDS = 3
#: What is measured, whether the file is French, and whether a server is running.
CASES = (
    ("`iris import` of a million rows, on a running server", False, True),
    ("The same with French dates and numbers", True, True),
    ("The first of these with no server", False, False),
)


def write(path: Path, *, french: bool) -> Decimal:
    """Payments whose identifier, time and amount hardly repeat, which is the slow case. Gives their total."""
    random, total, start = Random(1), 0, datetime(2024, 1, 1)  # noqa: DTZ001
    separator, form = (";", "%d/%m/%Y %H:%M") if french else (",", "%Y-%m-%d %H:%M:%S")
    with path.open("w", encoding="utf-8") as file:
        print("payment_id", "date", "customer_id", "branch", "channel", "amount_eur", sep=separator, file=file)
        for number in range(ROWS):
            total += (cents := random.randrange(100, 10**8))
            amount = f"{cents // 100:,}".replace(",", " ") + "," if french else f"{cents // 100}."
            cells = (
                f"P{number:07}",
                f"{start + timedelta(seconds=61 * number):{form}}",
                f"C{random.randrange(50_000)}",
                f"Branch {random.randrange(200)}",
                random.choice(("Web", "Mobile", "Counter")),
                f"{amount}{cents % 100:02}",
            )
            file.write(separator.join(cells) + "\n")
    return Decimal(total) / 100


def importing(file: Path, home: Path, env: dict[str, str]) -> float:
    done = []
    took = seconds(lambda: done.append(iris("import", file, "--name=payments", "--home", home, env=env)))
    assert f"{ROWS:,} rows" in done[0].stdout, done[0].stderr
    return took


def timed(file: Path, env: dict[str, str], *, served: bool, total: Decimal | None = None) -> float:
    with folder() as home, Server(home, env=env) if served else nullcontext():
        took = importing(file, home, env)
        if total:
            run = json.loads(iris("ask", "Total amount", "--catalog=payments", "--json", "--home", home).stdout)
            assert list(map(Decimal, run["bag"]["data_result"]["rows"][0].values()))[:1] == [total]
    return took


def rows():
    found = []
    with folder() as place:
        release = check_out(place)
        for what, french, served in CASES:
            total = write(file := place / "payments.csv", french=french)
            rounds = [
                (timed(file, {}, served=served, total=None if turn else total), timed(file, release, served=served))
                for turn in range(ROUNDS)
            ]
            now, before = map(statistics.median, zip(*rounds, strict=True))
            text = f"{now:.1f} s against {before:.1f} s"
            found.append(Row(what, f"at most half of release {RELEASE}'s time", text, now <= before / 2))
    return found
