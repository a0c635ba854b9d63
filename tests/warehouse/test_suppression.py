import json
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iris_wot.warehouse.fetching.cells import Cell
from iris_wot.warehouse.fetching.suppression import withheld
from iris_wot.warehouse.query import Rank
from iris_wot.wot.agent.desk import Stop
from tests.support.desk import work
from tests.support.warehouse import answer, load_files, metric, query, small_catalog, store


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    # The hundreds of an id are its customer, so Metz has four loans and one customer.
    book = {
        "Lyon": (range(100, 700, 100), 10),
        "Nice": (range(700, 1000, 100), 1111),
        "Metz": (range(1000, 1004), 7777),
    }
    book["Pau"] = (range(1100, 1500, 100), 20)
    lines = [
        f"{number + offset},{day},{branch},{amount}"
        for offset, day in ((0, "2024-11-30"), (50, "2024-12-31"))
        for branch, (numbers, amount) in book.items()
        for number in numbers
    ]
    catalog = small_catalog("private", min_cell=3)
    for fact in catalog["facts"].values():
        fact["subject"] = "floor(id / 100)"
    catalog["facts"]["records"] = catalog["facts"]["book"] | {"subject": None}
    catalog["metrics"]["records"] = metric("records", "count", "count", companions=["balance"])
    load_files(tmp_path_factory.mktemp("private"), catalog, loans="\n".join(["id,day,branch,amount", *lines]))


@pytest.mark.parametrize(
    "asked",
    [
        query("private", "balance", "branch"),
        query("private", "lent", "branch", "2024-12"),
        query("private", "balance", "branch", rank=Rank(metric="balance", count=2)),
        query("private", "balance", "branch period", grain="month"),
        query("private", "lent", "period branch", grain="month"),
    ],
)
def test_a_small_group_and_its_complement_reach_neither_the_bag_nor_a_span(private, asked):
    done = work("fetch", bag={"parsed_query": asked}, inputs={"catalog": "private"}, services={"warehouse": store()})
    assert {row["branch"] for row in done.fields["data_result"]["rows"]} == {"Lyon", "Pau"}
    assert done.fields["data_summary"]["suppressed"] >= 2
    everything = json.dumps([done.fields, [span["attributes"] for span in done.spans]])
    assert [secret for secret in ("Metz", '"31108', '"3333', '"62216', '"6666') if secret in everything] == []


def test_a_filter_down_to_a_small_group_is_denied(private):
    with pytest.raises(Stop, match="fewer than 3") as stopped:
        answer(query("private", "balance", branch=["Metz"]))
    assert stopped.value.outcome == "denied"


def test_a_companion_is_withheld_without_taking_the_row(private):
    result, _ = answer(query("private", "records", "branch"))
    assert {row["branch"]: row["balance"] for row in result.rows} == {
        "Lyon": "60.00",
        "Pau": "80.00",
        "Metz": None,
        "Nice": None,
    }


def rank(vectors):
    rows, found = [list(map(Fraction, vector)) for vector in vectors], 0
    while rows:
        row = rows.pop()
        if (pivot := next((at for at, value in enumerate(row) if value), None)) is not None:
            rows = [[a - b * other[pivot] / row[pivot] for a, b in zip(other, row, strict=True)] for other in rows]
            found += 1
    return found


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.dictionaries(st.tuples(*[st.sampled_from("abcd")] * 2), st.sampled_from([1, 2, 5, 9, 20]), min_size=1),
    st.booleans(),
)
def test_no_small_cell_can_be_solved_for_from_the_cells_shown(sizes, stock):
    closing = max(step for _, step in sizes)
    parts = {}
    for key, step in sizes:
        whole = [(key, None), (None, None)] if not stock or step == closing else []
        for place in [(key, step), (None, step), *whole]:
            parts.setdefault(place, Counter())[key, step] = 1
    cells = {place: Cell(sum(sizes[part] for part in made_of), {}) for place, made_of in parts.items()}
    hidden = withheld(cells, 3, (1, closing) if stock else None)
    shown = [[made_of[part] for part in sizes] for place, made_of in parts.items() if place not in hidden]
    small = [place for place, cell in cells.items() if cell.size < 3]
    assert set(small) <= hidden
    assert bool(hidden) == bool(small)
    for place in small:
        assert rank([*shown, [parts[place][part] for part in sizes]]) > rank(shown), place
