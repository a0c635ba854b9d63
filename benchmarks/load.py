"""A million rows through `iris import`, from the command to its exit, with no server running beforehand.

python -m benchmarks.load
"""

import json
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import Any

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


def _iris(*arguments: object) -> Any:
    command = [sys.executable, "-m", "iris_wot", *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def measure() -> dict[str, float]:
    seconds = {}
    for name, french in (("import_million_rows_s", False), ("import_million_french_rows_s", True)):
        with tempfile.TemporaryDirectory() as folder:
            file, home = Path(folder) / "payments.csv", Path(folder) / "home"
            total = write(file, french=french)
            began = time.perf_counter()
            _iris("import", file, "--name", "payments", "--home", home)
            seconds[name] = round(time.perf_counter() - began, 1)
            (row,) = _iris("ask", "Total amount", "--catalog", "payments", "--home", home)["bag"]["data_result"]["rows"]
            if Decimal(row["amount"]) != total:
                raise AssertionError(f"The file sums to {total}, and IRIS answered {row}.")
    return seconds


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
