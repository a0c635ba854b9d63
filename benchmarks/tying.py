"""How long a paper with 500 numbers takes to tie out, on the demo bank with its small-cell rules."""

import asyncio
import time
from decimal import Decimal

from benchmarks.measuring import Row
from iris_wot.jobs.tieout.files.formats import read_paper
from iris_wot.jobs.tieout.tying import tie_out
from tests.support.warehouse import answer, period, query, source, store

QUARTERS = ("2025-Q4", "2026-Q1", "2026-Q2", "2026-Q3")
MEASURES = {"outstanding_balance": "Loan book", "deposit_balance": "Deposits", "total_disbursed": "New lending"}


def paper():
    """Tables by branch and quarter, and a sentence on each branch, in which every tenth level is last quarter's."""
    lines, count = ["# Risk committee"], 0
    for metric, name in MEASURES.items():
        rows = [answer(query("demo", metric, "branch", each))[0].rows for each in QUARTERS]
        values = [{row["branch"]: Decimal(row[metric]) / 10**6 for row in each if row[metric]} for each in rows]
        branches = [each for each in values[0] if all(each in own for own in values)]
        lines += ["", f"## {name} (EUR m)", "", f"| Branch | {' | '.join(QUARTERS)} |", "| --- " * 5 + "|"]
        lines += [f"| {each} | {' | '.join(f'{own[each]:.2f}' for own in values)} |" for each in branches]
        for each in branches:
            now, before, count = values[-1][each], values[-2][each], count + 1
            verb, share = "rose" if now > before else "fell", now / sum(values[-1].values())
            lines += [
                "",
                f"{name} in {each} {verb} by €{abs(now - before):.2f}m ({abs(now / before - 1):.1%}) QoQ to "
                f"€{now if count % 10 else before:.2f}m, or {share:.1%} of the total. In {each} it had stood at "
                f"€{values[0][each]:.2f}m in Q4 2025, €{values[1][each]:.2f}m in Q1 and €{before:.2f}m in Q2. "
                f"{each}'s share of {name.lower()} was {before / sum(values[-2].values()):.1%} in Q2 2026.",
            ]
    return "\n".join(lines).encode()


def rows():
    content, data = paper(), source("demo")

    async def select(statement):
        return await asyncio.to_thread(store().select, statement)

    start = time.perf_counter()
    found = asyncio.run(tie_out(read_paper(content, "paper.md").passages, data, select, period(QUARTERS[-1])))
    spent, statuses = time.perf_counter() - start, [each.status for each in found.numbers]
    told = ", ".join(f"{statuses.count(each)} {each}" for each in ("proved", "tied", "differs", "untied"))
    measure = f"Reading and tying out a paper with {len(statuses)} numbers, in one process"
    return [Row(measure, "under 30 s", f"{spent:.1f} s: {told}", len(statuses) >= 500 and spent < 30)]
