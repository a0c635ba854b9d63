"""Starting a registered web from the chat."""

from playwright.sync_api import expect

from tests.support.browser import SCRIPT, settled

WEB = """
from datetime import date
from decimal import Decimal
from typing import Literal
from pydantic import BaseModel, Field
from iris_wot import Desk, File, Web

class Customer(BaseModel):
    name: str
    language: Literal["en", "fr"] = "en"

class Claim(BaseModel):
    customer: Customer
    amount: Decimal = Field(gt=0, description="In euros.")
    day: date
    count: int = 1
    urgent: bool = False
    tags: list[str] = []
    receipt: File | None = None
    extra: dict[str, int] = {}

web = Web("claims", mission="Settle a claim.", inputs=Claim, goal="receipt")

@web.member(produces="receipt")
def read(desk: Desk, inputs: Claim) -> str:
    return desk.read(inputs.receipt).decode()
"""


def test_a_form_is_made_of_the_inputs_and_starts_the_web_as_its_user(server, visitors, tmp_path):
    (tmp_path / "web.py").write_text(WEB)
    server.owner.post("/api/webs", json={"folder": str(tmp_path)}).raise_for_status()
    analyst = server.user("analyst", branch=["Lyon"])
    page = visitors.signed_in(server, analyst.name)
    page.get_by_role("button", name="Start a web").click()
    form = page.get_by_role("dialog")
    form.locator("[name=web]").select_option("claims")
    typed = {"Customer: name": SCRIPT, "Amount": "0", "Day": "2026-01-31", "Tags": "a\nb", "Extra": '{"n": 1}'}
    for label, text in (typed | {"Your request": "Charged twice"}).items():
        form.get_by_label(label).fill(text)
    form.get_by_label("Urgent").select_option("Yes")
    form.get_by_label("Receipt").set_input_files({"name": "r.txt", "mimeType": "text/plain", "buffer": b"Paid"})
    visitors.expected.append("status of 422")
    form.get_by_role("button", name="Start").click()
    expect(form.get_by_role("alert")).to_contain_text("amount: Input should be greater than 0")
    form.get_by_label("Amount").fill("12.10")
    form.get_by_role("button", name="Start").click()
    run = analyst.of({"id": settled(page, 0).get_attribute("data-run")}).json()
    assert (run["state"], run["scope"], run["bag"]) == ("parked", {"branch": ["Lyon"]}, {"receipt": "Paid"})
    assert run["inputs"] | {"receipt": None} == {
        "customer": {"name": SCRIPT},
        "amount": "12.10",
        "day": "2026-01-31",
        "count": 1,
        "urgent": True,
        "tags": ["a", "b"],
        "receipt": None,
        "extra": {"n": 1},
    }
    expect(page.locator(".given")).to_contain_text(SCRIPT)
    page.goto(f"/runs/{run['id']}")
    with page.expect_download() as download:
        page.get_by_role("link", name="r.txt").click()
    assert download.value.path().read_bytes() == b"Paid"
