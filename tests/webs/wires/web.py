"""Books a fee, asks its requester if the inputs say so, and sends a wire that needs approval."""

import uuid
from typing import Literal

from pydantic import BaseModel

from iris_wot import Declined, Desk, Stop, Web


class Order(BaseModel):
    payee: str = "Ada"
    asks: Literal["never", "twice", "and ends"] = "never"
    times_out: bool = False


web = Web("wires", mission="Send a wire.", inputs=Order, goal="receipt")


@web.tool(once=True)
async def book_fee(cents: int) -> str:
    """Book the fee."""
    return uuid.uuid4().hex


@web.tool(approval=True)
async def wire(payee: str, cents: int, times_out: bool) -> str:
    """Send money to a payee."""
    if times_out:
        raise TimeoutError
    return f"sent to {payee}"


@web.member(produces=["fee", "told"], tools=[book_fee])
async def prepare(desk: Desk, inputs: Order) -> tuple[str, list[str]]:
    fee = await desk.call("book_fee", cents=150)
    if inputs.asks == "twice":
        return fee, [await desk.ask_requester("Which day?", ["Today", "Friday"]), await desk.ask_requester("Why?")]
    if inputs.asks == "and ends" and not desk.notes:
        raise Stop("needs_input", "Which account?", ("Savings", "Current"))
    return fee, list(desk.notes)


@web.member(produces="receipt", consumes="told", tools=[wire])
async def send(desk: Desk, inputs: Order) -> str:
    while True:
        try:
            return await desk.call("wire", payee=inputs.payee, cents=1200, times_out=inputs.times_out)
        except Declined as denial:
            return f"{'in doubt' if denial.cut_off else 'denied'}: {denial.note}"
        except TimeoutError:
            continue
