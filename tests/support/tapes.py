"""Small loan files with customers in them. Every name is a placeholder."""

import yaml

from tests.support.warehouse import metric

HEADINGS = "Loan ID,Customer ID,Borrower Name,Branch,Status,As of,Balance"
#: What every customer's name holds, and nothing else does.
NAME = "Zorblat"
#: For each branch, how many customers it has and how many loans each of them.
BRANCHES = {"Lyon": (12, 1), "Nice": (8, 2), "Lille": (6, 1), "Metz": (2, 3)}
PACK = {"title": "Small pack", "period": "Q4 2024", "sections": ["Loan balance by branch", "NPL ratio by segment"]}


def tape(headings=HEADINGS, days=("2024-12-31",), amount=100):
    """Metz has six loans, but only two customers. A column whose heading is empty is left out."""
    customers = [(branch, loans) for branch, (count, loans) in BRANCHES.items() for _ in range(count)]
    rows = [headings.split(",")]
    for day in days:
        for number, (branch, loans) in enumerate(customers):
            name = f"{NAME} {chr(65 + number % 26)}{'aeiou'[number // 26]}x"
            status = "Performing" if number % 2 else "Defaulted"
            rows += [[f"L{number}{n}0", f"C{number:04}", name, branch, status, day, amount] for n in range(loans)]
    return "".join(",".join(str(cell) for cell, kept in zip(row, rows[0], strict=True) if kept) + "\n" for row in rows)


def book_rows(factor=1):
    """Two quarter-ends, between which Risky turns worse. Metz has one customer."""
    lines = ["day,customer,segment,branch,balance,bad"]
    for day, bad in (("2024-09-30", 5), ("2024-12-31", 20)):
        for number, branch in enumerate(["Lyon"] * 12 + ["Nice"] * 10 + ["Lille"] * 8 + ["Metz"]):
            segment = "Risky" if number % 2 else "Safe"
            lines.append(f"{day},C{number},{segment},{branch},{(100 + number) * factor},{bad if number % 2 else 1}")
    return "\n".join(lines) + "\n"


def book_catalog(name, **more):
    columns = {"day": "date", "customer": "text", "segment": "text", "branch": "text"}
    cuts = {"segment": "segment", "branch": "branch"}
    return {
        "name": name,
        "title": "A small bank",
        "currency": "EUR",
        "as_of": "2024-12-31",
        "tables": {"loans": {"file": "loans.csv", "columns": columns | {"balance": "decimal", "bad": "decimal"}}},
        "facts": {
            "book": {"table": "loans", "date": "day", "kind": "stock", "subject": "customer", "dimensions": cuts}
        },
        "dimensions": {name: {"label": name} for name in cuts},
        "metrics": {
            "balance": metric("book", value="balance", label="loan balance"),
            "npl": metric("book", "ratio", "percent", label="NPL ratio", value="bad", per="balance", worse="high"),
        },
        **more,
    }


def upload(api, name, content, *answers, **more):
    given = {"name": name, "filename": "tape.csv", "answer": ["currency=EUR", *answers], **more}
    return api.post("/api/imports", params=given, content=content).raise_for_status().json()


def load_book(server, folder, name, factor=1, **more):
    (folder / "loans.csv").write_text(book_rows(factor))
    (folder / "catalog.yaml").write_text(yaml.safe_dump(book_catalog(name, **more), sort_keys=False))
    body = {"catalog": str(folder / "catalog.yaml"), "directory": str(folder)}
    return server.owner.post("/api/catalogs", json=body).raise_for_status().json()


def by_branch(run):
    assert run["state"] == "parked", run["message"]
    return {row["branch"]: row["balance"] for row in run["bag"]["data_result"]["rows"] if row["balance"]}


def figures(run):
    assert run["state"] == "parked" and not run["message"], run["message"]
    return run["bag"]["data_result"], [
        (each["label"], each["value"]) for each in run["bag"]["report_content"]["figures"]
    ]


def revised(api, run, **body):
    return api.wait(api.decide(run, "revise", **body).raise_for_status().json())
