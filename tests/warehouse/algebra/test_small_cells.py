"""Under a `min_cell`, an analysis tells no more than plain questions would."""

from collections import defaultdict
from datetime import date

import pytest

from iris_wot.warehouse.query import Filter
from iris_wot.warehouse.terms import (
    LINES,
    Aggregate,
    Bands,
    Change,
    Concentration,
    DatePart,
    EverRate,
    Filtered,
    Moved,
    Ratio,
    RecordFilter,
    RollForward,
    Share,
)
from iris_wot.wot.agent.desk import Stop
from tests.support.tape import DAYS, analysis, load_tape, random_book, values
from tests.support.warehouse import answer, query

ROWS = random_book(3, loans=400)
#: One customer has a branch to themselves.
ROWS += [
    row._replace(loan=1000 + row.loan, customer=999, branch="Pau", region="South")
    for row in ROWS
    if row.day == DAYS[-1] and row.open
][:2]


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    return load_tape(tmp_path_factory.mktemp("guarded"), "guarded_book", ROWS, min_cell=3, records=["ana"])


@pytest.mark.parametrize(
    "more",
    [
        {"terms": Aggregate(op="max", of="balance")},
        {"terms": Aggregate(op="min", of="late")},
        {"terms": "loans", "where": [RecordFilter(column="late", op=">", value=31)]},
        {"terms": Filtered(of="loans", where=[RecordFilter(column="balance", op=">=", value=500)])},
        {"terms": "loans", "dimensions": "band", "groupings": {"band": Bands(of="late", edges=[1, 30])}},
        {"terms": "loans", "dimensions": "band", "groupings": {"band": Bands(of="late", width=10)}},
        {"terms": "loans", "dimensions": "band", "groupings": {"band": Bands(of="balance")}},
    ],
)
def test_what_could_single_out_a_record_takes_the_right_to_records(guarded, more):
    with pytest.raises(Stop, match="right to records") as stop:
        answer(analysis(guarded, **more), reader="bob")
    assert stop.value.outcome == "denied"
    assert answer(analysis(guarded, **more), reader="ana")[1].restricted


def test_the_catalogs_own_bands_and_edges_are_open_to_all(guarded):
    bands = answer(analysis(guarded, "loans", "band", groupings={"band": Bands(of="late")}), reader="bob")[1]
    late = values(analysis(guarded, "loans", where=[RecordFilter(column="late", op=">=", value=31)]), reader="bob")
    assert not bands.restricted
    assert late == {(): sum((row.late or 0) >= 31 for row in ROWS if row.day == DAYS[-1] and row.open)}


def test_a_percentile_near_an_end_is_withheld_as_a_maximum_is(guarded):
    assert values(analysis(guarded, Aggregate(op="percentile", percent=90, of="balance")), reader="bob")[()] > 0
    with pytest.raises(Stop, match="withheld"):
        answer(analysis(guarded, Aggregate(op="percentile", percent="99.9", of="balance")), reader="bob")


ALL_BUT_PAU = Filtered(of="balance", filters=[Filter(dimension="branch", values=["Pau"], exclude=True)])


@pytest.mark.parametrize(
    "term",
    [
        ALL_BUT_PAU,
        Ratio(of=ALL_BUT_PAU, per="balance"),
        Concentration(of="loans", along="branch"),
        Concentration(of="balance", along="branch", top=4),
    ],
)
def test_no_measure_gives_a_withheld_group_away(guarded, term):
    with pytest.raises(Stop, match="withheld"):
        answer(analysis(guarded, term), reader="bob")


@pytest.mark.parametrize(
    "term",
    [
        Share(of="balance"),
        Change(op="change", of="balance"),
        Aggregate(op="mean", of="balance"),
        Aggregate(op="percentile", percent=50, of="balance"),
    ],
)
def test_a_measure_is_withheld_wherever_its_metric_is(guarded, term):
    shown = {row["branch"] for row in answer(query(guarded, "balance", "branch"), reader="bob")[0].rows}
    assert len(shown) == 3
    assert {branch for (branch,) in values(analysis(guarded, term, "branch"), reader="bob")} == shown


def test_a_matrix_is_suppressed_against_both_margins(guarded):
    before, after = ({row.loan: row for row in ROWS if row.day == day and row.open} for day in DAYS[-2:])
    customers = defaultdict(set)
    for loan in before.keys() | after.keys():
        was, now = before.get(loan), after.get(loan)
        customers[was.stage if was else "(new)", now.stage if now else "(closed)"].add((now or was).customer)
    summary = answer(analysis(guarded, Moved(op="moved", of="loans", along="stage"), "from to"), reader="bob")[1]
    hidden = customers.keys() - {(group.keys["from"], group.keys["to"]) for group in summary.current.groups}
    assert {pair for pair, own in customers.items() if len(own) < 3} < hidden < customers.keys()
    for at, side in enumerate(("from", "to")):
        for margin in summary.current.subtotals[side]:
            assert sum(pair[at] == margin.keys[side] for pair in hidden) != 1


def test_a_withheld_line_does_not_follow_from_the_others(guarded):
    summary = answer(analysis(guarded, RollForward(of="balance"), "branch line", "2024-12"), reader="bob")[1]
    shown = defaultdict(list)
    for group in summary.current.groups:
        shown[group.keys["branch"]].append(group.keys["line"])
    assert shown and "Pau" not in shown and summary.suppressed
    assert all(len(lines) != 7 for lines in shown.values())


def test_a_curve_shows_no_age_at_which_few_have_met_the_condition(guarded):
    term = EverRate(fact="book", filters=[Filter(dimension="stage", values=["Stage 3"])])
    asked = analysis(guarded, term, "vintage age", groupings={"vintage": DatePart(of="granted", grain="month")})
    summary = answer(asked, reader="bob")[1]
    assert summary.suppressed and summary.current.groups
    assert all(group.operands["it"][0] not in (1, 2) for group in summary.current.groups)


def steady(loans, **values):
    """Loans of as many customers, the same in November and December."""
    row = ROWS[0]._replace(branch="Lyon", region="South", balance=100, late=0, lost=0, open=True)
    return [row._replace(day=day, loan=n, customer=n)._replace(**values) for n in loans for day in DAYS[-2:]]


def test_a_line_that_is_known_anyway_hides_no_other(tmp_path):
    """Transfers net to zero, and a plain question gives the write-offs."""
    rows = steady(range(20)) + steady(range(20, 40), branch="Nice")
    rows = [r._replace(balance=90) if r.day == DAYS[-1] and r.loan % 2 else r for r in rows]
    rows = [r._replace(branch="Nice") if r.day == DAYS[-1] and r.loan in (0, 2, 4) else r for r in rows]
    rows = [r._replace(lost=10) if r.day == DAYS[-1] and r.loan in (7, 9, 11) else r for r in rows]
    rows += steady([50])[1:]
    name = load_tape(tmp_path, "one_new_loan", rows, min_cell=3)
    summary = answer(analysis(name, RollForward(of="balance"), "branch line", "2024-12"), reader="bob")[1]
    lines = {group.keys["line"] for group in summary.current.subtotals["line"]}
    assert set(LINES) - lines == {"new", "decreases"}


def test_a_small_group_that_has_gone_shows_no_zeros(tmp_path):
    rows = steady(range(9)) + steady(range(10, 15), branch="Nice") + steady([50], branch="Pau")[:1]
    name = load_tape(tmp_path, "one_gone", rows, min_cell=3)
    found = values(analysis(name, RollForward(of="balance"), "branch line", "2024-12"), reader="bob")
    assert "Pau" not in {branch for branch, _ in found}


def test_a_filter_at_a_bands_edge_meets_the_same_pools_as_the_bands(tmp_path):
    rows = steady(range(9)) + steady(range(10, 14), late=5) + steady(range(20, 29), late=40) + steady([50], late=95)
    name, bands = load_tape(tmp_path, "one_late", rows, min_cell=3), {"band": Bands(of="late")}
    shown = values(analysis(name, "loans", "band", groupings=bands), reader="bob")
    early = [RecordFilter(column="late", op="<", value=31)]
    assert len(shown) == 2
    assert values(analysis(name, "loans", "band", groupings=bands, where=early), reader="bob").keys() < shown.keys()


def test_a_half_year_of_a_date_gives_no_quarter_away(tmp_path):
    sizes = {2: 1, 5: 9, 8: 4, 11: 9}
    rows = [r for m, n in sizes.items() for r in steady(range(m * 10, m * 10 + n), granted=date(2023, m, 1))]
    name = load_tape(tmp_path, "one_early", rows, min_cell=3)
    quarters, halves = (
        values(analysis(name, "loans", "when", groupings={"when": DatePart(of="granted", grain=grain)}), reader="bob")
        for grain in ("quarter", "half")
    )
    assert ("2023-H1",) in halves and quarters.keys() == {("2023-Q3",), ("2023-Q4",)}


def test_no_percentile_is_withheld_from_an_answer_by_name(guarded):
    median = Aggregate(op="percentile", percent=50, of="balance")
    assert not answer(analysis(guarded, median, "borrower"), reader="ana")[1].withholds()
