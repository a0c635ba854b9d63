"""A million rows through `iris import`, from the command to its exit, with no server running beforehand."""

import json
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

from benchmarks.measuring import Row, folder, seconds
from tests.support.server import iris

ROWS = 1_000_000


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


def rows():
    found = []
    for french in (False, True):
        with folder() as place:
            total = write(place / "payments.csv", french=french)
            home = "--home", place / "home"
            took = seconds(iris, "import", place / "payments.csv", "--name=payments", *home)
            run = json.loads(iris("ask", "Total amount", "--catalog=payments", "--json", *home).stdout)
        assert Decimal(run["bag"]["data_result"]["rows"][0]["amount"]) == total
        found.append(took)
    text = f"{found[0]:.1f} s; {found[1]:.1f} s with French dates and numbers"
    return [Row("`iris import` of a million rows, with no server", "under 30 s", text, max(found) < 30)]
