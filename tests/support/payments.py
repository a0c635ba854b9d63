"""Driving tests/webs/payments as its requester and a careful reviewer would."""

import uuid

from tests.support.shared import ROOT

PAYMENTS = ROOT / "tests" / "webs" / "payments"
WINDOWS = ("after the intent", "before the result", "before the commit")


def order(api, bank, **more):
    return api.start("Pay", web=str(PAYMENTS), inputs={"bank": str(bank), "payment": uuid.uuid4().hex, **more})


def transfers(bank, run):
    log = bank / run["inputs"]["payment"]
    return len(log.read_text().split()) if log.exists() else 0


def judge(reviewer, bank, run):
    """After a call that was cut off, the reviewer looks at the bank first."""
    went = run["approval"]["cut_off"] and transfers(bank, run)
    body = {"decision": "deny" if went else "approve", "sha256": run["approval"]["sha256"], "note": "I looked."}
    return reviewer.post(f"/api/runs/{run['id']}/approval", json=body)
