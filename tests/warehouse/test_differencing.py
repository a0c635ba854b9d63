"""Small cells by brute force: on random books, no sum of multiples of the cells shown is about too few customers.

Each cell that is shown is a row of a matrix, with a 1 for each loan that it adds up. Some combination of rows is about
two customers alone exactly when the matrix loses rank without their columns.
"""

from datetime import date
from itertools import combinations
from random import Random
from typing import NamedTuple

import numpy as np
import pytest

from iris_wot.warehouse.query import Filter
from iris_wot.wot.agent.desk import Stop
from tests.support.warehouse import answer, load_files, metric, query

BOOKS = range(3)
REGIONS = {"Lille": "North", "Metz": "North", "Nice": "South", "Pau": "South"}
DAYS = [date(2024, month, day) for month in (8, 9, 10, 12) for day in (5, 20)]


class Loan(NamedTuple):
    customer: int
    day: date
    region: str
    branch: str
    segment: str
    amount: int
    bad: int
    stage: str


def make_book(seed):
    chance = Random(seed)
    weights = [chance.choice([1, 4, 9]) for _ in REGIONS], [chance.choice([1, 6]) for _ in DAYS]
    loans = []
    for customer in range(chance.randint(18, 30)):
        for _ in range(chance.choice([1, 1, 2])):
            (branch,), (day,) = chance.choices(list(REGIONS), weights[0]), chance.choices(DAYS, weights[1])
            segment, amount = chance.choice("AAAABBC"), chance.randint(1, 999)
            bad = amount * (chance.random() < 0.4)
            stage = chance.choice("333334" if bad else "1111111112")
            loans.append(Loan(customer, day, REGIONS[branch], branch, segment, amount, bad, stage))
    return loans


def load(into, seed):
    loans, cuts = make_book(seed), ("region", "branch", "segment", "stage")
    columns = dict.fromkeys(Loan._fields, "integer") | dict.fromkeys(cuts, "text") | {"day": "date"}
    fact = {"table": "loans", "date": "day", "kind": "flow", "subject": "customer", "dimensions": {c: c for c in cuts}}
    catalog = {
        "name": f"random{seed}",
        "title": "A random bank",
        "currency": "EUR",
        "as_of": "2024-12-31",
        "min_cell": 3,
        "tables": {"loans": {"file": "loans.csv", "columns": columns}},
        "facts": {"lending": fact},
        "dimensions": {name: {"label": name} for name in cuts},
        "metrics": {
            "amount": metric("lending", value="amount"),
            "bad": metric("lending", value="bad"),
            "rate": metric("lending", "ratio", "percent", value="bad", per="amount"),
        },
    }
    load_files(into, catalog, loans="\n".join(",".join(map(str, row)) for row in [Loan._fields, *loans]))
    return catalog["name"], loans


@pytest.fixture(scope="module", params=BOOKS)
def book(request, tmp_path_factory):
    return load(tmp_path_factory.mktemp("random"), request.param)


def cells_shown(book, dimensions="", *periods, **more):
    """Of each amount that the answer gives, which loans it adds up. The amount must be theirs."""
    name, loans = book
    asked = query(name, "amount bad rate", dimensions, *periods, **more)
    try:
        _, summary = answer(asked)
    except Stop as stop:
        assert stop.outcome == "denied" or "no data" in str(stop)
        return
    steps = {step.label: step for step in summary.steps}
    for part in filter(None, (summary.current, summary.prior)):
        for group in (part.total, *part.groups, *(group for some in part.subtotals.values() for group in some)):
            windows = part.period, steps.get(group.keys.get("period"), part.period)
            inside = [
                all(window.start <= loan.day < window.end for window in windows)
                and all(getattr(loan, key) == value for key, value in group.keys.items() if key != "period")
                and all((getattr(loan, each.dimension) in each.values) != each.exclude for each in asked.filters)
                for loan in loans
            ]
            given = [(column, group.values[column]) for column in ("amount", "bad") if group.values[column] is not None]
            for column, value in [*given, *zip(("bad", "amount"), group.parts.get("rate", ()), strict=False)]:
                assert value == sum(getattr(loan, column) for loan, own in zip(loans, inside, strict=True) if own)
                yield column, inside


def isolated(book, cells, only=None):
    """The pairs of customers of whom some amount can be worked out. With `only`, as the sum of one of those sets."""
    _, loans = book
    for column in ("amount", "bad"):
        counted = [at for at, loan in enumerate(loans) if getattr(loan, column)]
        rows = {tuple(inside[at] for at in counted) for own, inside in cells if own == column}
        matrix, owners = np.array([*rows, [0] * len(counted)], float), np.array([loans[at].customer for at in counted])
        rank = np.linalg.matrix_rank(matrix)
        for inside in only or ():
            row = np.array([inside[at] for at in counted])
            if 0 < len(few := set(owners[row])) < 3 and np.linalg.matrix_rank(np.vstack([matrix, row])) == rank:
                yield column, few
        for pair in () if only else combinations(set(owners), 2):
            if np.linalg.matrix_rank(matrix * ~np.isin(owners, pair)) < rank:
                yield column, pair


def filters_on(dimension, values):
    subsets = (subset for size in range(1, len(values)) for subset in combinations(values, size))
    return [Filter(dimension=dimension, values=subset) for subset in subsets] + [
        Filter(dimension=dimension, values=[value], exclude=True) for value in values
    ]


def present(book, dimension):
    return sorted({getattr(loan, dimension) for loan in book[1]})


@pytest.mark.parametrize("within", [[], [Filter(dimension="segment", values=["A"])]], ids=["all", "one segment"])
def test_answers_that_differ_in_branches_or_regions_isolate_nobody(book, within):
    narrowed = [[], *([each] for name in ("branch", "region") for each in filters_on(name, present(book, name)))]
    cells = [cell for each in narrowed for cell in cells_shown(book, filters=[*within, *each])]
    cells += [cell for by in ("branch", "region", "region branch") for cell in cells_shown(book, by, filters=within)]
    assert list(isolated(book, cells)) == []


def test_a_part_and_the_groups_of_its_whole_isolate_nobody(book):
    """The bad amount is also the amount of stages 3 and 4, so both metrics go in one matrix."""
    cells = [*cells_shown(book), *cells_shown(book, "stage")]
    cells += [
        cell for each in filters_on("stage", present(book, "stage")) for cell in cells_shown(book, filters=[each])
    ]
    as_amounts = [
        ("amount", [own and bool(getattr(loan, column)) for own, loan in zip(inside, book[1], strict=True)])
        for column, inside in cells
    ]
    assert list(isolated(book, as_amounts)) == []


def test_answers_that_differ_in_their_dates_isolate_nobody(book):
    ranges = [f"{first}..{last}" for first, last in Random(0).sample(list(combinations(DAYS, 2)), 8)]
    periods = ["2024", "2024-H2", "2024-Q3", "2024-Q4", "2024-08", "2024-09", "2024-10", "2024-12", *ranges]
    cells = [*cells_shown(book), *(cell for period in periods for cell in cells_shown(book, "", period))]
    cells += [cell for grain in ("month", "quarter") for cell in cells_shown(book, "period", grain=grain)]
    assert len(cells) > 4
    assert list(isolated(book, cells)) == []


@pytest.mark.parametrize("dimensions", ["branch segment", "branch period", "region segment period"])
def test_no_small_cell_of_one_answer_follows_from_its_others(book, dimensions):
    cells = list(cells_shown(book, dimensions, grain="quarter" if "period" in dimensions else None))

    def place(loan, names):
        return [loan.day.month < 10 if name == "period" else getattr(loan, name) for name in names]

    levels = [dimensions.split(), *([name] for name in dimensions.split())]
    groups = [[place(other, by) == place(loan, by) for other in book[1]] for by in levels for loan in book[1]]
    assert list(isolated(book, cells, only=groups)) == []


def test_a_cell_differs_by_enough_from_the_one_without_any_one_filter(book):
    for branch in present(book, "branch"):
        for segment in present(book, "segment")[:2]:
            narrow = {"branch": [branch], "segment": [segment]}
            cells = list(cells_shown(book, "", "2024-Q4", **narrow))
            for wider in (
                cells_shown(book, "", "2024-Q4", branch=[branch]),
                cells_shown(book, "", "2024-Q4", segment=[segment]),
                cells_shown(book, "", **narrow),
            ):
                assert list(isolated(book, [*cells, *wider] if cells else [])) == []
