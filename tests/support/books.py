"""Small loan books at two dates, for explanations and packs."""

from tests.support.warehouse import load_files, metric

DAYS = ("2024-09-30", "2024-12-31")


def load_book(into, name, before, now, **more):
    """Each date is a list of `(segment, branch, how many loans, balance of each, bad part of each)`."""
    lines = ["day,segment,branch,balance,bad"]
    for day, groups in zip(DAYS, (before, now), strict=True):
        for segment, branch, count, balance, bad in groups:
            lines += [f'{day},"{segment}","{branch}",{balance},{bad}'] * count
    columns = {"day": "date", "segment": "text", "branch": "text", "balance": "decimal", "bad": "decimal"}
    cuts = {"segment": "segment", "branch": "branch"}
    ratio = {"value": "bad", "per": "balance", "worse": "high"}
    catalog = {
        "name": name,
        "title": "A small bank",
        "currency": "EUR",
        "as_of": DAYS[1],
        "tables": {"loans": {"file": "loans.csv", "columns": columns}},
        "facts": {"book": {"table": "loans", "date": "day", "kind": "stock", "dimensions": cuts}},
        "dimensions": {"segment": {"label": "segment"}, "branch": {"label": {"en": "branch", "fr": "agence"}}},
        "metrics": {
            "balance": metric("book", value="balance", label={"en": "loan balance", "fr": "encours"}),
            "npl": metric("book", "ratio", "percent", label={"en": "NPL ratio", "fr": "taux de douteux"}, **ratio),
        },
        **more,
    }
    load_files(into, catalog, loans="\n".join(lines) + "\n")
    return name


def paradox(into, name="paradox"):
    """Safe goes from 2% to 1% and Risky from 10% to 8%, while the book goes from 3.6% to 4.5%."""
    before = [("Safe", "Lyon", 4, 100, 2), ("Safe", "Nice", 4, 100, 2), ("Risky", "Lyon", 2, 100, 10)]
    now = [("Safe", "Lyon", 1, 100, 1), ("Safe", "Nice", 4, 100, 1), ("Risky", "Lyon", 5, 100, 8)]
    return load_book(into, name, before, now)
