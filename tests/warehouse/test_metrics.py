"""Every metric of every catalog, against a calculation in plain Python that shares no code with the warehouse."""

import csv
import lzma
from collections import defaultdict
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import cache

import pytest

from iris_wot.warehouse.demo.bank import generate
from tests.support.shared import shared
from tests.support.warehouse import answer, period, query, source


def total(field, keep=lambda row: True):
    return lambda rows: sum(row[field] for row in rows if keep(row))


def ratio(above, below):
    return lambda rows: Fraction(above(rows)) / Fraction(below(rows)) if below(rows) else None


def distinct(field):
    return lambda rows: len({row[field] for row in rows})


def count(keep):
    return lambda rows: sum(map(keep, rows))


def late(days):
    return lambda row: row["late"] > days


def defaulted(row):
    return row["loan_status"] in "BD"


@cache
def berka():
    def table(name):
        return list(csv.DictReader(shared(f"data/berka/{name}.asc").read_text().splitlines(), delimiter=";"))

    def day(text):
        return date(1900 + int(text[:2]), int(text[2:4]), int(text[4:6]))

    districts = {row["A1"]: row for row in table("district")}
    women = {row["client_id"] for row in table("client") if int(row["birth_number"][2:4]) > 12}
    owners = {row["account_id"]: row["client_id"] for row in table("disp") if row["type"] == "OWNER"}
    holders = {row["disp_id"]: row["account_id"] for row in table("disp")}
    accounts = {
        row["account_id"]: {
            "day": day(row["date"]),
            "branch": districts[row["district_id"]]["A2"],
            "region": districts[row["district_id"]]["A3"],
            "owner_gender": "female" if owners[row["account_id"]] in women else "male",
        }
        for row in table("account")
    }
    loans = [
        accounts[row["account_id"]]
        | {"day": day(row["date"]), "amount": int(row["amount"])}
        | {"loan_status": row["status"], "duration": row["duration"]}
        for row in table("loan")
    ]
    cards = [
        accounts[holders[row["disp_id"]]] | {"day": day(row["issued"]), "card_type": row["type"]}
        for row in table("card")
    ]
    return {
        "total_disbursed": ("flow", loans, total("amount")),
        "loan_count": ("flow", loans, len),
        "avg_loan_amount": ("flow", loans, ratio(total("amount"), len)),
        "defaulted_amount": ("flow", loans, total("amount", defaulted)),
        "default_rate": ("flow", loans, ratio(count(defaulted), len)),
        "accounts_opened": ("flow", list(accounts.values()), len),
        "cards_issued": ("flow", cards, len),
    }


@cache
def fdic():
    offices = []
    for year in (2021, 2022, 2023):
        with lzma.open(shared(f"data/fdic/sod_{year}.csv.xz"), "rt", encoding="utf-8") as file:
            rows = csv.reader(file)
            cert, state, deposits = map(next(rows).index, ("CERT", "STNAMEBR", "DEPSUMBR"))
            day = date(year, 6, 30)
            offices += [
                {"day": day, "bank": row[cert], "state": row[state], "usd": int(row[deposits]) * 1000} for row in rows
            ]
    return {
        "deposit_balance": ("stock", offices, total("usd")),
        "branch_count": ("stock", offices, len),
        "bank_count": ("stock", offices, distinct("bank")),
    }


@cache
def ibrd():
    with shared("data/ibrd/ibrd-statement-of-loans-latest-available-snapshot.csv").open(encoding="utf-8") as file:
        loans = [
            {name: row[name.replace("_", " ").title()] for name in ("region", "country", "loan_type", "loan_status")}
            | {name: Decimal(row[name]) for name in ("Due to IBRD", "Disbursed Amount", "Undisbursed Amount")}
            | {"day": date(2020, 11, 30)}
            for row in csv.DictReader(file)
        ]
    return {
        "outstanding_balance": ("stock", loans, total("Due to IBRD")),
        "total_disbursed": ("stock", loans, total("Disbursed Amount")),
        "undisbursed_amount": ("stock", loans, total("Undisbursed Amount")),
        "loan_count": ("stock", loans, len),
    }


@cache
def demo():
    tables, day, start = generate(), date.fromisoformat, date(2023, 12, 1)
    regions = dict(tables["branch"])
    customers = {
        who: {"who": who, "branch": branch, "region": regions[branch], "day": day(joined)}
        | {"customer_segment": segment, "sector": sector}
        for who, branch, segment, sector, joined, _ in tables["customer"]
    }
    loans = {
        loan: customers[who] | {"product_type": product, "day": day(when), "amount": amount, "rate": Decimal(str(rate))}
        for loan, who, product, when, amount, rate in tables["loan"]
    }
    months = [
        loans[loan]
        | {"day": day(when), "balance": balance, "late": days, "provision": provision, "lost": lost, "charge": charge}
        | {"ifrs9_stage": f"Stage {stage}", "interest": balance * loans[loan]["rate"]}
        | {"performance": "Non-performing" if stage == 3 else "Performing"}
        | {
            "arrears_bucket": ["Up to date", "1-30 days", "31-90 days", "Over 90 days"][
                sum(days > d for d in (0, 30, 90))
            ]
        }
        for when, loan, balance, days, stage, provision, lost, charge in tables["loan_month"]
    ]
    book = [row for row in months if row["balance"]]
    granted = [row for row in loans.values() if row["day"] >= start]
    accounts = [
        customers[who] | {"day": day(when), "product_type": product, "balance": balance}
        for when, _, who, product, balance in tables["account_month"]
    ]
    payments = [
        customers[who] | {"day": day(when), "transaction_type": kind, "channel": channel, "eur": Decimal(cents) / 100}
        for when, who, kind, channel, cents in tables["payment"]
    ]
    budget = [
        {"day": day(when), "branch": branch, "region": regions[branch], "product_type": product, "amount": amount}
        for when, branch, product, amount in tables["budget"]
    ]
    balance, bad = total("balance"), total("balance", late(90))
    return {
        "outstanding_balance": ("stock", book, balance),
        "loan_count": ("stock", book, len),
        "borrower_count": ("stock", book, distinct("who")),
        "avg_interest_rate": ("stock", book, ratio(total("interest"), balance)),
        "npl_balance": ("stock", book, bad),
        "npl_ratio": ("stock", book, ratio(bad, balance)),
        "arrears_balance": ("stock", book, total("balance", late(0))),
        "delinquency_rate": ("stock", book, ratio(total("balance", late(30)), balance)),
        "avg_days_past_due": ("stock", book, ratio(total("late"), count(late(0)))),
        "provisions": ("stock", book, total("provision")),
        "coverage_ratio": ("stock", book, ratio(total("provision", late(90)), bad)),
        "total_disbursed": ("flow", granted, total("amount")),
        "lending_budget": ("flow", budget, total("amount")),
        "new_loans": ("flow", granted, len),
        "avg_loan_amount": ("flow", granted, ratio(total("amount"), len)),
        "write_offs": ("flow", months, total("lost")),
        "cost_of_risk": ("flow", months, total("charge")),
        "cost_of_risk_rate": ("flow", months, ratio(total("charge"), lambda rows: Fraction(balance(rows), 12))),
        "deposit_balance": ("stock", accounts, balance),
        "account_count": ("stock", accounts, len),
        "avg_account_balance": ("stock", accounts, ratio(balance, len)),
        "customer_count": ("stock", accounts, distinct("who")),
        "new_customers": ("flow", [row for row in customers.values() if row["day"] >= start], len),
        "transaction_volume": ("flow", payments, total("eur")),
        "transaction_count": ("flow", payments, len),
        "avg_transaction_amount": ("flow", payments, ratio(total("eur"), len)),
    }


ORACLES = {
    "berka": (berka, [None, "1997", "1996-Q1", "1995-11-03..1996-02-29"]),
    "fdic": (fdic, [None, "2021", "2021-01-01..2022-12-31"]),
    "ibrd": (ibrd, [None, "2020"]),
    "demo": (demo, [None, "2025-Q4", "2024-02-01..2025-02-28"]),
}


def agrees(written, exact, declared):
    if exact is None or written is None:
        return exact is None and written is None
    places = 10 if declared.kind == "ratio" else 2
    return abs(Fraction(written) - Fraction(exact)) <= Fraction(1, 2 * 10**places)


@pytest.mark.parametrize(("name", "when"), [(name, when) for name, (_, whens) in ORACLES.items() for when in whens])
def test_each_metric_matches_an_independent_calculation(name, when):
    oracle, catalog = ORACLES[name][0](), source(name).catalog
    assert set(oracle) == set(catalog.metrics)
    for fact, declared in catalog.facts.items():
        metrics = [metric for metric in oracle if catalog.metrics[metric].fact == fact]
        kind, rows, _ = oracle[metrics[0]]
        if window := when and period(when):
            rows = [row for row in rows if window.start <= row["day"] < window.end]
        if kind == "stock":
            closing = max(row["day"] for row in rows)
            rows = [row for row in rows if row["day"] == closing]
        # Every dimension once, and the first over every range.
        for dimension in list(declared.dimensions)[: 1 if when else None]:
            groups = defaultdict(list)
            for row in rows:
                groups[row[dimension]].append(row)
            result, summary = answer(query(name, " ".join(metrics), dimension, *filter(None, [when])))
            found = {row.get(f"{dimension}_key", row[dimension]): row for row in result.rows}
            assert set(found) == set(groups)
            withheld = [group.withheld for group in summary.current.groups]
            for metric in metrics:
                calculate, declared_metric = oracle[metric][2], catalog.metrics[metric]
                assert agrees(summary.current.total.values[metric], calculate(rows), declared_metric), metric
                for (key, row), lacking in zip(found.items(), withheld, strict=True):
                    exact = None if metric in lacking else calculate(groups[key])
                    assert agrees(row[metric], exact, declared_metric), (metric, key)
                assert not all(metric in lacking for lacking in withheld)


def test_a_trend_by_two_dimensions_matches_cell_by_cell():
    expected = defaultdict(int)
    for row in berka()["total_disbursed"][1]:
        quarter = f"{row['day'].year}-Q{(row['day'].month + 2) // 3}"
        expected[row["region"], quarter, row["owner_gender"]] += row["amount"]
    result, summary = answer(query("berka", "total_disbursed", "region period owner_gender", grain="quarter"))
    found = {(row["region"], row["period"], row["owner_gender"]): row["total_disbursed"] for row in result.rows}
    assert found == {key: f"{amount}.00" for key, amount in expected.items()}
    assert [row["period"] for row in result.rows] == sorted(key[1] for key in expected)
    for groups in summary.current.subtotals.values():
        assert sum(group.values["total_disbursed"] for group in groups) == 103_261_740


def test_the_demo_bank_tells_its_stories():
    def values(metric, dimension, when, **filters):
        return {
            row[dimension]: Decimal(row[metric])
            for row in answer(query("demo", metric, dimension, when, **filters))[0].rows
        }

    assert next(iter(values("npl_ratio", "branch", "2025-Q4"))) == "Marseille"
    assert next(iter(values("npl_ratio", "branch", "2026-11"))) == "Marseille"
    assert next(iter(values("npl_balance", "sector", "2026-Q3", branch=["Marseille"]))) == "Construction"
    assert next(iter(values("total_disbursed", "branch", "2025", product_type=["Mortgage"]))) == "Lyon"
    before, after = values("deposit_balance", "branch", "2025"), values("deposit_balance", "branch", "2026")
    assert [branch for branch in after if after[branch] < before[branch]] == ["Lille"]
    assert [next(iter(values("transaction_count", "channel", year))) for year in ("2024", "2026")] == [
        "Counter",
        "Mobile",
    ]
    assert len(source("demo").coverage["loans"].snapshots) == 36
