"""Pays into a bank that is a folder, and kills its host in a named window around the payment."""

import asyncio
import os
import signal
from pathlib import Path

from pydantic import BaseModel

from iris_wot import Declined, Desk, Web


class Order(BaseModel):
    bank: str
    payment: str
    keyed: bool = False
    dies: str | None = None


web = Web("payments", mission="Pay once.", inputs=Order, goal="receipt")


def window(order, name):
    mark = Path(order.bank, f"{order.payment}.died")
    if order.dies == name and not mark.exists():
        mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)


def book(log, key):
    """The bank logs each transfer, and ignores one whose key it has seen."""
    if not (key and log.exists() and key in log.read_text().split()):
        with log.open("a") as file:
            file.write(f"{key or 'unkeyed'}\n")


async def transfer(order, key):
    window(order, "after the intent")
    await asyncio.sleep(0.05)
    book(Path(order.bank, order.payment), key)
    await asyncio.sleep(0.05)
    window(order, "before the result")
    return "paid"


@web.tool(approval=True, once=lambda order: order.payment)
async def pay(order: Order) -> str:
    """Pay through a system that takes no key."""
    return await transfer(order, None)


@web.tool(approval=True, once=lambda order: order.payment, idempotent=True)
async def pay_keyed(desk: Desk, order: Order) -> str:
    """Pay through a system that honours a key."""
    return await transfer(order, desk.idempotency_key)


@web.member(produces="order")
async def take(inputs: Order) -> Order:
    return inputs


@web.member(produces="receipt", tools=[pay, pay_keyed])
async def settle(desk: Desk, order: Order) -> str:
    try:
        receipt = await desk.call("pay_keyed" if order.keyed else "pay", **dict(order))
    except Declined as denial:
        return f"denied: {denial.note}"
    window(order, "before the commit")
    return receipt
