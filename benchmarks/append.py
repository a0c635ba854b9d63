"""`iris import --append` of one month's tape, to a short history and to a long one, on a running server."""

import json
import statistics
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

from benchmarks.measuring import Row, folder, seconds
from tests.support.server import Server

LOANS = 50_000
HISTORIES = (3, 60)
ROUNDS = 5
#: What the long history may cost beyond the short one, which is about the spread between two runs.
MARGIN = 1.2


def write(place: Path, month: int) -> tuple[Path, Decimal]:
    """The tape of a month counted from January 2020, and its total balance."""
    day = date(2020 + (month + 1) // 12, (month + 1) % 12 + 1, 1) - timedelta(days=1)
    random, total, path = Random(month), 0, place / f"tape_{day}.csv"
    with path.open("w") as file:
        file.write("loan_id,branch,product,origination_date,original_amount,outstanding_balance,days_past_due\n")
        # Each month, a hundred loans close and a hundred come.
        for loan in range(100 * month, 100 * month + LOANS):
            total += (cents := random.randrange(10**5, 10**7))
            granted = date(2015, 1, 1) + timedelta(days=loan % 1800)
            late = random.choice((0,) * 17 + (30, 60, 90))
            product = ("auto", "mortgage", "personal")[loan % 3]
            file.write(f"L{loan:07},Branch {loan % 40},{product},{granted},{10**5 + loan},{cents / 100:.2f},{late}\n")
    return path, Decimal(total) / 100


def rows():
    with folder() as place:
        tapes = [write(place, month) for month in range(max(HISTORIES) + ROUNDS)]
        (place / "home").mkdir()
        server = Server(place / "home")

        def bring(name, files, *flags):
            done = server.cli("import", *(path for path, _ in files), f"--name={name}", "--json", *flags)
            assert json.loads(done.stdout)["rows"] == LOANS * len(files), done.stdout + done.stderr

        try:
            for months in HISTORIES:
                bring(f"book{months}", tapes[max(HISTORIES) - months : max(HISTORIES)], "--answer=currency=EUR")
            rounds = [
                [seconds(bring, f"book{months}", [tape], "--append") for months in HISTORIES]
                for tape in tapes[max(HISTORIES) :]
            ]
            for months in HISTORIES:
                run = server.owner.ask("Total outstanding balance", catalog=f"book{months}")
                assert list(map(Decimal, run["bag"]["data_result"]["rows"][0].values()))[:1] == [tapes[-1][1]]
        finally:
            server.stop()
    short, long = map(statistics.median, zip(*rounds, strict=True))
    text = f"{short:.2f} s after {HISTORIES[0]} months; {long:.2f} s after {HISTORIES[1]}"
    target = f"the same whatever the history, within {MARGIN - 1:.0%}"
    return [Row(f"Appending a month of {LOANS:,} loans", target, text, long <= MARGIN * short)]
