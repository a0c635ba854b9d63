"""A small book that gains quarters, and a pack on it."""

import yaml

from tests.support.warehouse import metric

#: The bad part of each branch's 1,000. Lyon breaches 5% in the second quarter, and Nice in the third.
BAD = {"2024-03-31": (30, 20), "2024-06-30": (60, 20), "2024-09-30": (10, 55), "2024-12-31": (10, 20)}
PACK = {
    "title": "Quarterly risk",
    "sections": ["NPL ratio by branch", "Loan balance by quarter"],
    "limits": [
        {"title": "Lyon", "ask": "NPL ratio in Lyon", "max": "5%"},
        {"title": "Nice", "ask": "NPL ratio in Nice", "max": "5%"},
    ],
}


def write_book(into, name, quarters, **restated):
    """The catalog's file. `restated` gives the second quarter's bad part of a branch."""
    days, lines = list(BAD)[:quarters], ["day,branch,balance,bad"]
    for day in days:
        for branch, bad in zip(("Lyon", "Nice"), BAD[day], strict=True):
            lines.append(f"{day},{branch},1000,{restated.get(branch, bad) if day == '2024-06-30' else bad}")
    (into / "loans.csv").write_text("\n".join(lines) + "\n")
    columns = {"day": "date", "branch": "text", "balance": "decimal", "bad": "decimal"}
    ratio = {"value": "bad", "per": "balance", "worse": "high"}
    catalog = {
        "name": name,
        "title": "A small bank",
        "currency": "EUR",
        "as_of": days[-1],
        "tables": {"loans": {"file": "loans.csv", "columns": columns}},
        "facts": {"book": {"table": "loans", "date": "day", "kind": "stock", "dimensions": {"branch": "branch"}}},
        "dimensions": {"branch": {"label": {"en": "branch", "fr": "agence"}}},
        "metrics": {
            "balance": metric("book", value="balance", label={"en": "loan balance", "fr": "encours"}),
            "npl": metric("book", "ratio", "percent", label={"en": "NPL ratio", "fr": "taux de douteux"}, **ratio),
        },
    }
    (into / "catalog.yaml").write_text(yaml.safe_dump(catalog))
    return into / "catalog.yaml"
