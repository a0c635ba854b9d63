"""Runs that were at work when IRIS was upgraded. Their plans name the built-in members as they were then."""

from dataclasses import replace
from functools import partial

from iris_wot.hive.designs import Designed, Designs
from iris_wot.hive.ledger import Ledger
from iris_wot.wot.architect.brief import Web
from iris_wot.wot.design.flow import Flow
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger.run import Run, State
from iris_wot.wot.runtime.ledger.transaction import Transaction


async def renew_plans(ledger: Ledger, designs: Designs, web: Web) -> None:
    """Before any hop is redelivered, since that mints tokens for the run's plan. Entries keep their own."""
    for run in await ledger.read(reading.active_runs):
        if run.web or not run.leases or not run.plan:
            continue
        today = await designs.kept(web, run)
        if today is None or not _can_go_on(run, await ledger.read(reading.plan, run.plan), today.plan):
            await ledger.write(run.id, partial(_start_again, run_id=run.id))
        elif today.plan.digest != run.plan:
            await ledger.write(run.id, partial(_go_on, run_id=run.id, today=today))


def _can_go_on(run: Run, stored: Plan, today: Plan) -> bool:
    """The agents that have finished left every field that today's members count on."""
    assert run.flow
    return all(
        today.members[agent].produces.keys() <= stored.members[agent].produces.keys()
        for agent in run.flow.live.values()
    )


def _go_on(transaction: Transaction, run_id: str, today: Designed) -> None:
    run = transaction.run(run_id)
    run.plan = today.plan.digest
    transaction.tell(run, "designed", design=run.plan, author=today.author, cached=True)


def _start_again(transaction: Transaction, run_id: str) -> None:
    """From the question, or from the report that a person sent back. No lap's number or visit's id is used again."""
    run = transaction.run(run_id)
    assert run.flow
    start, run.plan = (run.fallback.flow, run.fallback.plan) if run.fallback else (Flow(), run.plan)
    run.dropped_laps = tuple(sorted({*run.dropped_laps, *range(start.lap + 1, run.flow.lap + 1)}))
    run.flow, run.leases = replace(start, next_id=run.flow.next_id), {}
    transaction.set_state(run, State.QUEUED)
