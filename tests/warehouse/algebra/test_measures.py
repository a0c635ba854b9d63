"""Each operator against a calculation on the book's rows that shares nothing with it."""

from collections import defaultdict
from fractions import Fraction
from math import floor
from statistics import mean

import pytest

from iris_wot.warehouse.query import Filter, Rank
from iris_wot.warehouse.terms import (
    Aggregate,
    Average,
    Bands,
    Change,
    Concentration,
    Count,
    DatePart,
    Difference,
    Filtered,
    Ratio,
    RecordFilter,
    Records,
    Running,
    Share,
)
from iris_wot.wot.agent.desk import Stop
from tests.support.tape import BLANK, DAYS, STAGES, analysis, values
from tests.support.warehouse import answer, period, query

CENT, FINE = Fraction(1, 200), Fraction(1, 10**9)
STAGE_2 = Filtered(of="balance", filters=[Filter(dimension="stage", values=["Stage 2"])])


def grouped(rows, names, work):
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(getattr(row, name) for name in names.split())].append(row)
    return {keys: work(own) for keys, own in groups.items()}


def column(rows, name):
    return [value for row in rows if (value := getattr(row, name)) is not None]


def summed(name):
    return lambda rows: sum(column(rows, name))


def same(found, expected, within=FINE):
    assert found.keys() == expected.keys()
    assert expected
    for keys, value in expected.items():
        assert found[keys] is None if value is None else abs(found[keys] - value) <= within, keys


def percentile(numbers, share):
    order, place = sorted(numbers), (len(numbers) - 1) * share
    low = floor(place)
    return order[low] + (order[min(low + 1, len(order) - 1)] - order[low]) * (place - low)


def weighted(rows):
    both = [row for row in rows if None not in (row.rate, row.balance)]
    return sum(row.rate * row.balance for row in both) / sum(row.balance for row in both)


@pytest.mark.parametrize(
    ("term", "work", "within"),
    [
        (Count(fact="book"), len, 0),
        (Count(fact="book", distinct="stage"), lambda rows: len(set(column(rows, "stage")) - {BLANK}), 0),
        (
            Aggregate(op="mean", of="late"),
            lambda rows: Fraction(sum(column(rows, "late")), len(column(rows, "late"))),
            FINE,
        ),
        (Aggregate(op="mean", of="rate", weight="balance"), weighted, FINE),
        (Aggregate(op="min", of="balance"), lambda rows: min(column(rows, "balance")), CENT),
        (Aggregate(op="max", of="rate"), lambda rows: max(column(rows, "rate")), 0),
        (
            Aggregate(op="percentile", percent=50, of="balance"),
            lambda rows: percentile(column(rows, "balance"), Fraction(1, 2)),
            CENT,
        ),
        (
            Aggregate(op="percentile", percent="87.5", of="rate"),
            lambda rows: percentile(column(rows, "rate"), Fraction(7, 8)),
            FINE,
        ),
        (
            Aggregate(op="mean", of="overdue"),
            lambda rows: mean(column([r for r in rows if (r.late or 0) > 30], "balance")),
            FINE,
        ),
    ],
)
def test_an_aggregate_leaves_empty_cells_out(book, term, work, within):
    for by in ("", "region"):
        same(values(analysis(book.name, term, by, "2024-Q3")), grouped(book.at(DAYS[8]), by, work), within)


def test_a_filtered_measure_is_zero_in_a_group_that_another_measure_lists(book):
    rare = Filtered(of="loans", filters=[Filter(dimension="branch", values=["Nice"])])
    found = values(analysis(book.name, {"all": "loans", "it": rare}, "branch"))
    same(found, grouped(book.at(DAYS[-1]), "branch", lambda rows: sum(row.branch == "Nice" for row in rows)), 0)


def test_a_ratio_is_of_two_totals_at_every_level(book):
    def work(rows):
        return summed("balance")([row for row in rows if row.stage == "Stage 2"]) / summed("balance")(rows)

    asked, rows = analysis(book.name, Ratio(of=STAGE_2, per="balance"), "region branch"), book.at(DAYS[-1])
    same(values(asked), grouped(rows, "region branch", work))
    summary = answer(asked)[1]
    same(
        {(g.keys["region"],): Fraction(g.values["it"]) for g in summary.current.subtotals["region"]},
        grouped(rows, "region", work),
    )
    assert abs(Fraction(summary.prior.total.values["it"]) - work(book.at(DAYS[-2]))) < FINE
    assert summary.catalog.metrics["it"].label.en == "share of balance for Stage 2"
    assert summary.catalog.metrics["it"].worse == "high"


def test_a_ratio_across_facts_sets_a_flow_against_the_closing_stock(book):
    lost = grouped([row for row in book.rows if row.day in DAYS[3:6]], "branch", summed("lost"))
    held = grouped(book.at(DAYS[5]), "branch", summed("balance"))
    term = Ratio(of="lost", per="balance")
    same(values(analysis(book.name, term, "branch", "2024-Q2")), {keys: lost[keys] / held[keys] for keys in held})
    with pytest.raises(Stop, match="cannot be broken down or filtered by stage"):
        answer(analysis(book.name, term, "stage", "2024-Q2"))
    with pytest.raises(Stop, match="Name the period"):
        answer(analysis(book.name, term))


def test_a_difference_needs_one_unit(book):
    expected = grouped(book.rows, "branch", lambda rows: sum(row.paid - row.lost for row in rows))
    same(values(analysis(book.name, Difference(of="paid", less="lost"), "branch")), expected, CENT)
    with pytest.raises(Stop, match="units differ"):
        answer(analysis(book.name, Difference(of="balance", less="loans")))


@pytest.mark.parametrize("within", ["", "region", "region stage"])
def test_a_share_is_of_its_whole_before_any_top_n(book, within):
    rows, names = book.at(DAYS[-1]), "region stage branch"
    parts, wholes = grouped(rows, names, len), grouped(rows, within, len)
    expected = {keys: Fraction(size, wholes[keys[: len(within.split())]]) for keys, size in parts.items()}
    term = Share(of="loans", within=within.split())
    same(values(analysis(book.name, term, names)), expected)
    top = values(analysis(book.name, term, names, rank=Rank(metric="it", count=2)))
    same(top, {keys: expected[keys] for keys in top})


def test_a_share_in_a_trend_is_of_each_step(book):
    expected = {}
    for quarter, day in enumerate(DAYS[2::3], 1):
        for (region,), size in grouped(book.at(day), "region", len).items():
            expected[region, f"2024-Q{quarter}"] = Fraction(size, len(book.at(day)))
    same(values(analysis(book.name, Share(of="loans"), "region period", grain="quarter")), expected)


def test_a_group_that_is_absent_is_zero_for_a_change_and_has_no_growth(book):
    now, then = (grouped(book.at(day), "customer", summed("balance")) for day in (DAYS[11], DAYS[2]))
    empty = {(row.customer,) for day in (DAYS[11], DAYS[2]) for row in book.at(day) if row.balance is None}
    assert then.keys() - now.keys() and now.keys() - then.keys()
    changes, growths = (
        values(
            analysis(book.name, Change(op=op, of="balance", against=period("2024-Q1")), "borrower", "2024-Q4"),
            reader="ana",
        )
        for op in ("change", "growth")
    )
    assert len(changes) == len(growths) == len(now.keys() | then.keys())
    for keys in (now.keys() | then.keys()) - empty:
        name, gap = (f"Borrower {keys[0]}",), now.get(keys, 0) - then.get(keys, 0)
        assert abs(changes[name] - gap) <= CENT
        assert abs(growths[name] - gap / then[keys]) <= FINE if then.get(keys, 0) > 0 else growths[name] is None


def test_a_change_in_a_trend_reaches_back_before_its_period(book):
    paid = [sum(row.paid for row in book.rows if row.day == day) for day in DAYS]
    expected = {(f"2024-{month + 1:02}",): paid[month] - paid[month - 1] for month in (6, 7, 8)}
    same(
        values(analysis(book.name, Change(op="change", of="paid"), "period", "2024-Q3", grain="month")), expected, CENT
    )
    with pytest.raises(Stop, match="no comparable earlier period"):
        answer(analysis(book.name, Change(op="growth", of="paid", against="year"), "", "2024"))


def test_a_running_total_starts_with_its_period_and_a_rolling_one_before_it(book):
    paid = [sum(row.paid for row in book.rows if row.day == day and row.region == "North") for day in DAYS]

    def found(term, window):
        return values(analysis(book.name, term, "period", window, grain="month", region=["North"]))

    same(found(Running(of="paid"), "2024-H2"), {(f"2024-{m:02}",): sum(paid[6:m]) for m in range(7, 13)}, CENT)
    same(
        found(Running(of="paid", months=4), "2024-H1"),
        {(f"2024-{m:02}",): sum(paid[m - 4 : m]) for m in (4, 5, 6)},
        CENT,
    )
    with pytest.raises(Stop, match="of a flow only"):
        found(Running(of="balance"), "2024")


def test_an_average_over_time_is_the_mean_of_the_snapshots(book):
    sums = [grouped(book.at(day), "branch stage", len) for day in DAYS[6:9]]
    expected = {keys: Fraction(sum(each.get(keys, 0) for each in sums), 3) for own in sums for keys in own}
    same(values(analysis(book.name, Average(of="loans"), "branch stage", "2024-Q3")), expected)
    monthly = {(): sum(row.paid for row in book.rows if row.day in DAYS[:6]) / 6}
    same(values(analysis(book.name, Average(of="paid", per="month"), "", "2024-H1")), monthly, CENT)


def test_concentration_is_over_all_groups(book):
    def shares(rows):
        return sorted((Fraction(size, len(rows)) for size in grouped(rows, "branch", len).values()), reverse=True)

    hhi, top = (Concentration(of="loans", along="branch", top=count) for count in (None, 2))
    same(
        values(analysis(book.name, hhi, "stage")),
        grouped(book.at(DAYS[-1]), "stage", lambda r: sum((100 * s) ** 2 for s in shares(r))),
    )
    expected = {(f"2024-Q{n}",): sum(shares(book.at(day))[:2]) for n, day in enumerate(DAYS[2::3], 1)}
    same(values(analysis(book.name, top, "period", grain="quarter")), expected)
    with pytest.raises(Stop, match="is negative"):
        answer(analysis(book.name, Concentration(of=Change(op="change", of="balance"), along="borrower")), reader="ana")


@pytest.mark.parametrize(
    ("test", "passes"),
    [
        ({"column": "late", "op": ">=", "value": 31}, lambda row: row.late >= 31),
        ({"column": "late", "op": "<", "value": 31}, lambda row: row.late < 31),
        ({"column": "late", "op": "<=", "value": 30}, lambda row: row.late <= 30),
        ({"column": "late", "op": "=", "value": 0}, lambda row: row.late == 0),
    ],
)
def test_a_filter_on_records_never_keeps_an_empty_cell(book, test, passes):
    kept = [row for row in book.at(DAYS[-1]) if row.late is not None and passes(row)]
    same(values(analysis(book.name, "loans", "region", where=[RecordFilter(**test)])), grouped(kept, "region", len), 0)


def test_no_record_that_passes_is_a_count_of_zero(book):
    assert values(analysis(book.name, "loans", where=[RecordFilter(column="late", op=">", value=999)])) == {(): 0}


def test_bands_include_their_lower_edge_and_keep_their_order(book):
    late = [row.late for row in book.at(DAYS[-1])]
    found = values(analysis(book.name, "loans", "band", groupings={"band": Bands(of="late", edges=[5, 31])}))
    assert list(found.items()) == [
        (("under 5",), late.count(0)),
        (("5 to under 31",), late.count(5) + late.count(30)),
        (("31 and over",), late.count(31) + late.count(95)),
        *[((BLANK,), late.count(None))] * (None in late),
    ]
    balances = column(book.at(DAYS[-1]), "balance")
    found = values(analysis(book.name, "loans", "band", groupings={"band": Bands(of="balance", width=50)}))
    lows = sorted({floor(balance / 50) * 50 for balance in balances})
    expected = [((f"{low} to under {low + 50}",), sum(low <= each < low + 50 for each in balances)) for low in lows]
    assert lows[0] < 0
    assert list(found.items())[: len(lows)] == expected


def test_bands_with_no_edges_are_the_catalogs_or_round_ones(book):
    own, picked = (
        answer(analysis(book.name, "loans", "band", groupings={"band": Bands(of=of)}))[1] for of in ("late", "balance")
    )
    assert own.catalog.dimensions["band"].order[:2] == ("under 1", "1 to under 31")
    assert picked.catalog.dimensions["band"].order[1:3] == ("0 to under 200", "200 to under 400")
    assert "picked round edges" in picked.catalog.dimensions["band"].description.en


def test_a_vintage_is_an_ordinary_breakdown_and_filter(book):
    quarters = defaultdict(int)
    for row in book.at(DAYS[-1]):
        quarters[(f"{row.granted.year}-Q{(row.granted.month + 2) // 3}",)] += 1
    groupings = {"vintage": DatePart(of="granted", grain="quarter")}
    assert list(values(analysis(book.name, "loans", "vintage", groupings=groupings)).items()) == sorted(
        quarters.items()
    )
    assert values(analysis(book.name, "loans", groupings=groupings, vintage=["2024-Q1"])) == {(): quarters["2024-Q1",]}


def test_an_ordered_dimension_keeps_its_order_unless_it_is_ranked(book):
    assert [row["stage"] for row in answer(query(book.name, "overdue", "stage"))[0].rows] == [*STAGES, BLANK]
    ranked = answer(query(book.name, "loans", "stage", rank=Rank(metric="loans", count=4)))[0].rows
    assert [row["loans"] for row in ranked] == sorted(grouped(book.at(DAYS[-1]), "stage", len).values(), reverse=True)


def test_a_rank_can_be_within_each_group(book):
    sums = grouped(book.at(DAYS[-1]), "region stage", summed("balance"))
    best = {region: sorted((k for k in sums if k[0] == region), key=sums.get)[-2:] for region in ("North", "South")}
    found = values(analysis(book.name, "balance", "region stage", rank=Rank(metric="it", count=2, within=["region"])))
    same(found, {keys: sums[keys] for own in best.values() for keys in own}, CENT)


def test_a_list_takes_the_right_to_records_and_is_restricted(book):
    asked = analysis(
        book.name, "balance", "loan", groupings={"loan": Records(fact="book")}, rank=Rank(metric="it", count=3)
    )
    largest = sorted((row for row in book.at(DAYS[-1]) if row.balance), key=lambda row: -row.balance)[:3]
    same(values(asked, reader="ana"), {(str(row.loan),): row.balance for row in largest}, CENT)
    assert answer(asked, reader="ana")[1].restricted
    with pytest.raises(Stop, match="right to records") as stop:
        answer(asked, reader="bob")
    assert stop.value.outcome == "denied"
    with pytest.raises(Stop, match="no dimension named 'borrower'"):
        answer(query(book.name, "balance", "borrower"), reader="bob")


def test_values_travel_as_parameters(book):
    term = Filtered(of="loans", where=[RecordFilter(column="balance", op=">", value="123.45")])
    statements = answer(analysis(book.name, term, "band", groupings={"band": Bands(of="late", edges=[77])}))[
        1
    ].statements
    assert all(
        "123.45" not in each.sql and {"123.45", "77"} <= set(map(str, each.parameters.values())) for each in statements
    )
    with pytest.raises(Stop, match="is no name"):
        answer(analysis(book.name, "loans", "a`b", groupings={"a`b": Bands(of="late")}))
