"""Settling a disputed card payment.

          +- unauthorized -> check_device, check_habits -> weigh -+
intake ---+- duplicate ----> find_twin ---------------------------+-> propose <-> check -> settle -> reply <-> proofread
          +- not_received -> chase_merchant ----------------------+

No edge is written here. The architect derives them from what each member takes and gives.
"""

from typing import Literal

import bank
from pydantic import BaseModel, Field

from iris_wot import Declined, Desk, Refusal, Web

#: Above this, a dispute goes to the claims team.
LIMIT_CENTS = 500_000

Kind = Literal["unauthorized", "duplicate", "not_received"]


class Dispute(BaseModel):
    payment: str = Field(description="Its reference, such as P-1002.")
    kind: Kind


class Case(BaseModel):
    kind: Kind
    payment: bank.Payment


class Finding(BaseModel):
    upheld: bool
    reason: str


class Proposal(BaseModel):
    cents: int = Field(ge=0)
    reason: str


class Verdict(BaseModel):
    ok: bool
    faults: list[str]


class Refund(BaseModel):
    payment: str
    cents: int = Field(gt=0)


class Outcome(BaseModel):
    """All that the writer of the reply is told."""

    customer: str
    merchant: str
    reason: str
    refunded: str | None = None
    reference: str | None = None


web = Web("disputes", mission="Settle a disputed card payment.", inputs=Dispute, goal=["letter", "proof"])


@web.member(produces="case")
async def intake(desk: Desk, inputs: Dispute) -> Case:
    """Finds the payment."""
    reference = inputs.payment
    while reference not in bank.PAYMENTS:
        reference = await desk.ask_requester(f"There is no payment {reference[:40]}. What is its reference?")
    return Case(kind=inputs.kind, payment=bank.PAYMENTS[reference])


@web.member(produces="new_device", when={"case.kind": "unauthorized"})
async def check_device(case: Case) -> bool:
    """Tells whether it was paid from a device that the customer had never used."""
    return not case.payment.known_device


@web.member(produces="new_country", when={"case.kind": "unauthorized"})
async def check_habits(case: Case) -> bool:
    """Tells whether it was the customer's first payment in that country."""
    others = [each for each in bank.history(case.payment.customer) if each != case.payment]
    return bool(others) and all(each.country != case.payment.country for each in others)


@web.member(produces="finding")
async def weigh(new_device: bool, new_country: bool) -> Finding:
    """Decides whether it looks like fraud."""
    if new_device or new_country:
        return Finding(upheld=True, reason="The payment does not match how you use your card.")
    return Finding(upheld=False, reason="The payment was made from your usual device, and in a usual place.")


@web.member(produces="finding", when={"case.kind": "duplicate"})
async def find_twin(case: Case) -> Finding:
    """Looks for an earlier payment of the same amount, to the same merchant, on the same day."""
    paid = case.payment
    for other in bank.history(paid.customer):
        if other.id < paid.id and (other.merchant, other.cents, other.day) == (paid.merchant, paid.cents, paid.day):
            return Finding(upheld=True, reason=f"The payment repeats {other.id}.")
    return Finding(upheld=False, reason="We found no earlier payment that it repeats.")


@web.member(produces="finding", when={"case.kind": "not_received"})
async def chase_merchant(desk: Desk, case: Case) -> Finding:
    """Asks whether the merchant has had the chance to put it right."""
    question, answer = f"Has the customer asked {case.payment.merchant} for the goods or a refund?", ""
    while answer not in ("yes", "no"):
        answer = (await desk.ask_requester(question, ["Yes", "No"])).lower()
    if answer == "yes":
        return Finding(upheld=True, reason="The merchant has neither delivered nor refunded your order.")
    return Finding(upheld=False, reason="Please ask the merchant first, and come back to us if that fails.")


@web.member(produces="proposal")
async def propose(case: Case, finding: Finding) -> Proposal:
    """Says how much to refund."""
    return Proposal(cents=case.payment.cents if finding.upheld else 0, reason=finding.reason)


@web.member(produces="verdict", reviews="proposal", passes={"verdict.ok": True}, findings="verdict.faults")
async def check(case: Case, proposal: Proposal) -> Verdict:
    """Holds the proposal to the policy. Nothing is paid unless it passes."""
    faults = []
    if proposal.cents > case.payment.cents:
        faults.append("The refund is more than was paid.")
    if proposal.cents > LIMIT_CENTS:
        faults.append(f"A refund above {euros(LIMIT_CENTS)} goes to the claims team.")
    return Verdict(ok=not faults, faults=faults)


@web.tool(approval=True, once=lambda order: order.payment, idempotent=True)
def refund(desk: Desk, order: Refund) -> tuple[str, int]:
    """Pay a disputed payment back to the customer's card. The amount is in euro cents."""
    if order.payment not in bank.PAYMENTS:
        raise Refusal(f"There is no payment {order.payment}.")
    return bank.refund(order.payment, order.cents, key=desk.idempotency_key), order.cents


@web.member(produces="outcome", consumes="verdict", tools=[refund])
async def settle(desk: Desk, case: Case, proposal: Proposal) -> Outcome:
    """Pays the refund, if there is one and a reviewer approves it."""
    told = {"customer": case.payment.customer, "merchant": case.payment.merchant}
    if not proposal.cents:
        return Outcome(**told, reason=proposal.reason)
    try:
        # An earlier run may have refunded this payment, so the amount is taken from the result.
        reference, cents = await desk.call("refund", payment=case.payment.id, cents=proposal.cents)
    except Declined as denial:
        if denial.cut_off:
            raise  # the bank may have paid, so no letter can say that it has not
        # The reviewer's note is for the bank, and stays out of the letter.
        return Outcome(**told, reason="After a review, we could not uphold your claim.")
    return Outcome(**told, reason=proposal.reason, refunded=euros(cents), reference=reference)


@web.member(
    produces="letter",
    prompt="Write a short, kind letter that tells the customer the outcome. Quote any amount and reference exactly.",
)
async def reply(outcome: Outcome) -> str:
    """Writes to the customer. With no model, these rules do."""
    result = f"We have refunded {outcome.refunded} (reference {outcome.reference})."
    return (
        f"Dear {outcome.customer},\n\nWe have looked into your payment to {outcome.merchant}. {outcome.reason} "
        f"{result if outcome.refunded else 'We have made no refund.'}\n\nYour bank"
    )


@web.member(produces="proof", reviews="letter", passes={"proof.ok": True}, findings="proof.faults")
async def proofread(outcome: Outcome, letter: str) -> Verdict:
    """Sends back a letter that leaves out the refund, or names an amount where none was paid."""
    faults = [f"Quote {fact}." for fact in (outcome.refunded, outcome.reference) if fact and fact not in letter]
    if "€" in letter and not outcome.refunded:
        faults.append("Nothing was refunded, so name no amount.")
    return Verdict(ok=not faults, faults=faults)


def euros(cents: int) -> str:
    return f"€{cents // 100:,}.{cents % 100:02}"
