"""Operators inside one another: their values, and the limits on what they cost."""

import asyncio
from contextlib import closing
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import reduce

import pytest

from iris_wot.warehouse.fetching import fetch, reading
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.query import Definition, Filter, Threshold
from iris_wot.warehouse.store import Store
from iris_wot.warehouse.terms import (
    Aggregate,
    Average,
    Bands,
    Change,
    Count,
    DatePart,
    EverRate,
    Filtered,
    Moved,
    RollForward,
    Running,
)
from iris_wot.wot.agent.desk import Stop
from tests.support.tape import DAYS, analysis, load_tape, random_book, values
from tests.support.warehouse import answer, period, query, source

SLIPPED = Moved(op="moved", of="loans", along="stage", start=["Stage 1"], end=["Stage 2"])
CURVE = EverRate(fact="book", filters=[Filter(dimension="stage", values=["Stage 3"])])
VINTAGE = {"vintage": DatePart(of="granted", grain="quarter")}


def test_a_running_total_starts_again_with_each_period(book):
    found = values(analysis(book.name, Running(of="paid"), "period", "2024-Q1", "2024-Q3", grain="month"))
    assert found[("2024-08",)] == sum(row.paid for row in book.rows if row.day in DAYS[6:8])
    compared = values(analysis(book.name, Running(of="paid"), "period", "2024-Q1", "2024-Q3"))
    assert compared[("2024-Q3",)] == sum(row.paid for row in book.rows if row.day in DAYS[6:9])


@pytest.mark.parametrize("years", [["2025"], ["2024", "2025"]])
def test_a_running_total_is_set_against_the_year_befores(years):
    def lent(days):
        return Fraction(answer(query("demo", "total_disbursed", "", days))[0].rows[0]["total_disbursed"])

    term = Change(op="change", of=Running(of="total_disbursed"), against="year")
    found = values(analysis("demo", term, "period", *years, grain="quarter"))
    assert found[("2025-Q2",)] == lent("2025-H1") - lent("2024-H1")


def test_the_moves_of_an_unfinished_period_are_set_against_as_many_months():
    slipped = SLIPPED.model_copy(update={"of": "loan_count", "along": "ifrs9_stage"})
    now, then = (values(analysis("demo", slipped, "", days))[()] for days in ("2026-Q4", "2026-07-01..2026-08-31"))
    assert values(analysis("demo", Change(op="change", of=slipped), "", "2026-Q4")) == {(): now - then}
    assert answer(analysis("demo", slipped, "", "2026-Q4"))[1].prior.total.values["it"] == then


def test_a_saved_name_for_a_stock_rolls_forward_as_the_stock_does(book):
    asked = analysis(book.name, RollForward(of="mine"), "line", "2024-Q3")
    named = asked.model_copy(update={"measures": asked.measures | {"mine": Definition(term="balance", label="mine")}})
    assert values(named) == values(analysis(book.name, RollForward(of="balance"), "line", "2024-Q3"))


def test_a_record_with_several_rows_counts_once(book):
    assert values(analysis(book.name, Count(fact="flows"))) == {(): len({row.loan for row in book.rows})}


NEW_ALONE = Filtered(of=RollForward(of="balance"), filters=[Filter(dimension="line", values=["new"])])


@pytest.mark.parametrize(
    ("terms", "dimensions", "reason"),
    [
        (Running(of=Change(op="change", of="paid")), "", "reaches back"),
        (Running(of=Running(of="paid", months=3)), "", "reaches back"),
        (Average(of=Running(of="paid"), per="month"), "", "no average"),
        (Average(of=RollForward(of="balance"), per="month"), "line", "is a table"),
        (Average(of=CURVE), "vintage age", "is a table"),
        (Change(op="change", of=CURVE, against="year"), "vintage age", "is a table"),
        ({"all": RollForward(of="balance"), "it": NEW_ALONE}, "line", "its own line"),
        (
            reduce(lambda of, _: Change(op="change", of=of, against=period("2024-Q1")), range(50), "balance"),
            "",
            "at most 8 operations",
        ),
    ],
)
def test_what_would_mean_nothing_is_refused(book, terms, dimensions, reason):
    with pytest.raises(Stop, match=reason):
        answer(analysis(book.name, terms, dimensions, "2024-Q4", groupings=VINTAGE if "age" in dimensions else {}))


@pytest.mark.parametrize("limit", ["MAX_STATEMENTS", "MAX_CELLS"])
def test_a_query_that_would_read_too_much_is_refused(book, monkeypatch, limit):
    monkeypatch.setattr(reading, limit, 11)
    with pytest.raises(Stop, match="fewer measures"):
        answer(analysis(book.name, Running(of="paid"), "period", "2024", grain="month"))


def test_extreme_numbers_and_dates_are_answered_or_refused(book):
    huge = Threshold(metric="balance", op="<", value=Decimal("1E+999999999"))
    assert len(answer(query(book.name, "balance", "branch", thresholds=[huge]))[0].rows) == 4
    wide = {"band": Bands(of="balance", edges=["9" * 27 + ".0000000001"])}
    assert len(values(analysis(book.name, "loans", "band", groupings=wide))) in (1, 2)
    ever = Period(start=date.min, end=date(2025, 1, 1), label="ever")
    asked = analysis(book.name, Change(op="change", of="balance", against="year"))
    with pytest.raises(Stop, match="no comparable"):
        answer(asked.model_copy(update={"periods": (ever,)}))


def test_a_server_with_a_capped_profile_gives_the_same_analyses(clickhouse, tmp_path):
    name, scope = load_tape(tmp_path, "served_book", random_book(4, loans=300), min_cell=3), {"region": ["North"]}
    with closing(Store(clickhouse.connector())) as remote:
        remote.load(tmp_path / "catalog.yaml", tmp_path)
        for asked in (
            analysis(name, Moved(op="move_rate", of="balance", along="branch"), "from to", "2024-Q3"),
            analysis(name, RollForward(of="balance"), "band line", "2024-H2", groupings={"band": Bands(of="late")}),
            analysis(name, CURVE, "vintage age", groupings=VINTAGE),
            analysis(name, Aggregate(op="percentile", percent=75, of="balance"), "stage"),
            analysis(name, Aggregate(op="mean", of="rate", weight="balance"), "stage"),
        ):
            found = fetch(asked, source(name, scope), lambda sql: asyncio.to_thread(remote.select, sql))
            assert asyncio.run(found) == answer(asked, scope)
        remote.remove(name)
