"""Small loan files with customers in them. Every name is a placeholder."""

from tests.support.warehouse import metric

HEADINGS = "Loan ID,Customer ID,Borrower Name,Branch,Status,As of,Balance"
#: What every customer's name holds, and nothing else does.
NAME = "Zorblat"
#: For each branch, how many customers it has and how many loans each of them.
BRANCHES = {"Lyon": (12, 1), "Nice": (8, 2), "Lille": (6, 1), "Metz": (2, 3)}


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
