import re

from iris_wot.testing import Harness
from tests.support.shared import ROOT

RULES = '''
from pydantic import BaseModel

class Refund(BaseModel):
    payment: str

async def propose(desk):
    return {"proposal": "P1", "verdict": "ok"}

async def refund(desk, args: Refund):
    """Pay it back."""
    return desk.idempotency_key

def payment_of(args):
    return args.payment

async def settle(desk):
    return {"receipt": await desk.call("refund", payment=desk.bag["proposal"])}
'''
PROPOSE = """
name: propose
description: Proposes.
produces: {proposal: {type: string}, verdict: {type: string}}
rules: rules.py:propose
"""


def test_the_documented_member_needs_approval_and_pays_once(tmp_path):
    (tmp_path / "members").mkdir()
    (tmp_path / "brief.yaml").write_text("name: refunds\nmission: Refund.\ngoal: [receipt]\n")
    (tmp_path / "rules.py").write_text(RULES)
    (tmp_path / "members/propose.yaml").write_text(PROPOSE)
    [member] = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/approvals.md").read_text(), re.DOTALL)
    (tmp_path / "members/settle.yaml").write_text(member)
    with Harness(tmp_path) as iris:
        waiting = iris.run("Refund it")
        assert waiting.approval.arguments == {"payment": "P1"}
        assert iris.approve(waiting).bag["receipt"] == iris.run("Again").bag["receipt"]
