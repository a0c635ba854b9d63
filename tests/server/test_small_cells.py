"""Small cells, as an analyst meets them."""

from collections import defaultdict

import pytest
import yaml

from iris_wot.cli.assistant import answer
from iris_wot.warehouse.demo.bank import generate
from tests.support.warehouse import metric

#: Branch, segment, how many customers, and the balance of each.
BOOK = [
    *[("Brest", "Basic", 6, 1000), ("Brest", "Premium", 1, 7001), ("Metz", "Basic", 2, 333)],
    *[("Lyon", "Basic", 9, 2000), ("Lyon", "Premium", 4, 3000), ("Lyon", "SME", 12, 50_000)],
    *[("Nice", "Basic", 9, 1500), ("Nice", "Corporate", 2, 900_000)],
]


@pytest.fixture(scope="module")
def small(server, tmp_path_factory):
    folder, cuts = tmp_path_factory.mktemp("small"), {"branch": "branch", "segment": "segment"}
    rows = [f"2024-12-31,{branch},{segment},{each}" for branch, segment, count, each in BOOK for _ in range(count)]
    (folder / "book.csv").write_text("\n".join(["day,branch,segment,balance", *rows]))
    columns = {"day": "date", "branch": "text", "segment": "text", "balance": "decimal"}
    catalog = {
        "name": "smallcells",
        "title": "A small bank",
        "currency": "EUR",
        "as_of": "2024-12-31",
        "min_cell": 3,
        "tables": {"book": {"file": "book.csv", "columns": columns}},
        "facts": {"book": {"table": "book", "date": "day", "kind": "stock", "dimensions": cuts}},
        "dimensions": {name: {"label": name} for name in cuts},
        "metrics": {"balance": metric("book", value="balance", label="balance")},
    }
    (folder / "catalog.yaml").write_text(yaml.safe_dump(catalog))
    assert server.cli("load", folder / "catalog.yaml", "--from", folder).returncode == 0
    return catalog["name"]


def test_no_amount_of_the_demo_bank_is_one_or_two_customers(server):
    bank = generate()
    customers = {customer.id: customer for customer in bank["customer"]}
    borrowers, defaulted = {loan[0]: customers[loan[1]] for loan in bank["loan"]}, defaultdict(set)
    for day, loan, balance, days, *_ in bank["loan_month"]:
        if day == "2026-11-30" and balance and days > 90 and borrowers[loan].segment == "Private banking":
            defaulted[borrowers[loan].branch].add(borrowers[loan].id)
    few = {branch for branch, ids in defaulted.items() if len(ids) < 3}
    run = server.user("analyst").ask("Non-performing balance by branch for Private banking")
    assert few and run["state"] == "parked"
    assert few.isdisjoint(row["branch"] for row in run["bag"]["data_result"]["rows"])
    assert "Some groups are withheld" in answer(run)["withheld"]
    assert "Small groups are withheld" in server.owner.of(run, "export", format="csv").text


@pytest.mark.parametrize(
    ("wide", "narrow"), [("Balance", "Balance excluding Metz"), ("Balance in Brest", "Balance in Brest for Basic")]
)
def test_the_narrower_of_two_close_answers_is_denied(server, small, wide, narrow):
    api = server.user("analyst")
    states = [api.ask(question, catalog=small)["state"] for question in (wide, narrow)]
    assert states[1] == "denied" and (states[0] == "parked" or wide != "Balance")


def test_nothing_is_said_or_proved_of_all_segments_while_one_is_withheld(server, small):
    api = server.user("analyst")
    run = api.ask("Segments with a balance over 800,000", catalog=small)
    assert run["state"] == "parked" and "No group meets" not in api.of(run, "report").text
    for text in ("No segment had a balance over €800,000.", "SME had the highest balance."):
        assert api.post(f"/api/runs/{run['id']}/check", json={"text": text}).json()["verdict"] == "unverifiable"
