"""Migrations, roll-forwards and vintage curves, against following each loan by hand."""

from collections import defaultdict
from fractions import Fraction

import pytest

from iris_wot.warehouse.query import Filter
from iris_wot.warehouse.terms import LINES, DatePart, EverRate, Moved, RecordFilter, RollForward
from iris_wot.wot.agent.desk import Stop
from tests.support.tape import DAYS, STAGES, analysis, values
from tests.support.warehouse import answer, load_files, small_catalog

CENT, FINE = Fraction(1, 200), Fraction(1, 10**9)


def ends(book, opening=5, closing=8):
    """Each loan's rows at both ends of the third quarter."""
    before, after = ({row.loan: row for row in book.at(DAYS[month])} for month in (opening, closing))
    return {loan: (before.get(loan), after.get(loan)) for loan in before.keys() | after.keys()}


def matrix(book, amount, keep=lambda row: True, **months):
    cells = defaultdict(Fraction)
    for was, now in ends(book, **months).values():
        if keep(now or was):
            cells[was.stage if was else "(new)", now.stage if now else "(closed)"] += amount(was or now)
    return cells


def migration(of, **sides):
    return {
        "it": Moved(op="moved", of=of, along="stage", **sides),
        "rate": Moved(op="move_rate", of=of, along="stage", **sides),
    }


@pytest.mark.parametrize(("of", "amount"), [("loans", lambda row: 1), ("balance", lambda row: row.balance or 0)])
@pytest.mark.parametrize("narrowed", ["not", "by filter", "by scope"])
def test_a_migration_has_a_row_for_each_pair_and_its_rows_add_up_to_the_opening(book, of, amount, narrowed):
    expected = matrix(book, amount, lambda row: narrowed == "not" or row.region == "North")
    asked = analysis(
        book.name, migration(of), "from to", "2024-Q3", **({"region": ["North"]} if narrowed == "by filter" else {})
    )
    result, summary = answer(asked, {"region": ["North"]} if narrowed == "by scope" else None)
    assert result.columns == ("from", "to", "it", "rate")
    assert (summary.current.opening, summary.current.closing) == (DAYS[5], DAYS[8])
    assert {(row["from"], row["to"]) for row in result.rows} == expected.keys()
    for row in result.rows:
        cell, whole = (
            expected[row["from"], row["to"]],
            sum(v for (start, _), v in expected.items() if start == row["from"]),
        )
        assert abs(Fraction(row["it"]) - cell) <= CENT
        assert row["rate"] is None if row["from"] == "(new)" else abs(Fraction(row["rate"]) - cell / whole) <= FINE
    assert list(dict.fromkeys(row["from"] for row in result.rows)) == [*STAGES, "(blank)", "(new)"]
    if narrowed == "not":
        opening = values(analysis(book.name, of, "stage", "2024-Q2"))
        rows = {(g.keys["from"],): Fraction(g.values["it"]) for g in summary.current.subtotals["from"]}
        assert {keys: rows[keys] for keys in opening} == opening


def test_one_move_is_one_row_with_the_rate_of_its_whole_from_row(book):
    cells = matrix(book, lambda row: 1)
    (row,) = answer(analysis(book.name, migration("loans", start=["Stage 1"], end=["Stage 2"]), "from to", "2024-Q3"))[
        0
    ].rows
    assert row["it"] == cells["Stage 1", "Stage 2"]
    assert (
        abs(Fraction(row["rate"]) - row["it"] / sum(v for (start, _), v in cells.items() if start == "Stage 1")) < FINE
    )


def test_cures_are_a_measure_like_any_other(book):
    cures = migration("loans", start=["Stage 3"], end=["Stage 1", "Stage 2", "(blank)"])
    result, summary = answer(analysis(book.name, cures, "period", grain="quarter"))
    assert [row["period"] for row in result.rows] == ["2024-Q2", "2024-Q3", "2024-Q4"]
    for row, month in zip(result.rows, (2, 5, 8), strict=True):
        out = {
            to: n
            for (start, to), n in matrix(book, lambda row: 1, opening=month, closing=month + 3).items()
            if start == "Stage 3"
        }
        assert row["it"] == sum(n for to, n in out.items() if to not in ("Stage 3", "(closed)"))
        assert abs(Fraction(row["rate"]) - row["it"] / sum(out.values())) < FINE
    assert (summary.catalog.metrics["it"].label.en, summary.catalog.metrics["it"].worse) == (
        "number of loans cured",
        "low",
    )


def test_a_migration_with_no_period_is_of_the_last_two_snapshots_and_needs_two(book, tmp_path):
    assert values(analysis(book.name, migration("loans"), "from to")) == matrix(
        book, lambda row: 1, opening=10, closing=11
    )
    with pytest.raises(Stop, match="last snapshot before its period"):
        answer(analysis(book.name, migration("loans"), "from to", "2024-Q1"))
    load_files(
        tmp_path, small_catalog("unfollowed"), loans="id,day,branch,amount\n1,2024-01-31,A,1\n2,2024-02-29,A,1\n"
    )
    for of, reason in (("balance", "not found again"), ("lent", "no history")):
        with pytest.raises(Stop, match=reason):
            answer(analysis("unfollowed", Moved(op="moved", of=of, along="branch"), "from to"))


def test_a_migration_names_no_group_outside_the_scope(book):
    asked = analysis(book.name, Moved(op="moved", of="loans", along="branch"), "from to", "2024-H2")
    starts = {start for start, _ in values(asked, {"region": ["North"]})}
    assert starts == {"Lille", "Metz", "(other)", "(new)"}


def lines(book, by, keep=lambda row: True):
    found, pairs, lost = defaultdict(Fraction), ends(book), defaultdict(Fraction)
    flows = {row.loan: row for row in book.rows if row.day in DAYS[6:9] and row.lost}
    for row in book.rows:
        lost[row.loan] += row.lost if row.day in DAYS[6:9] else 0
    for loan in pairs.keys() | flows.keys():
        was, now = pairs.get(loan, (None, None))
        if not keep(last := now or was or flows[loan]):
            continue
        group = () if not by else (getattr(last, by) if was or now or by != "stage" else "(blank)",)
        origin = (getattr(was, by),) if by and was else group
        opening, closing = ((row.balance or 0) if row else 0 for row in (was, now))
        change = closing + lost[loan] - opening
        own = "new" if not was else "closed" if not now else "increases" if change > 0 else "decreases"
        entries = [(origin, "opening", opening), (origin, "transfers", -opening), (group, "transfers", opening)]
        for where, line, amount in [
            *entries,
            (group, own, change),
            (group, "written_off", -lost[loan]),
            (group, "closing", closing),
        ]:
            found[(*where, line)] += amount
    return found


@pytest.mark.parametrize("by", ["", "stage", "branch"])
@pytest.mark.parametrize("region", [None, "South"])
def test_a_roll_forward_has_every_line_and_adds_up_to_the_cent(book, by, region):
    asked = analysis(
        book.name, RollForward(of="balance"), f"{by} line", "2024-Q3", **({"region": [region]} if region else {})
    )
    found, expected = values(asked), lines(book, by, lambda row: region in (None, row.region))
    names = [name for name in LINES if by or name != "transfers"]
    for group in {keys[:-1] for keys in expected}:
        assert [keys[-1] for keys in found if keys[:-1] == group] == names
        assert sum(found[(*group, name)] for name in names[:-1]) == found[(*group, "closing")]
        for name in names:
            assert abs(found[(*group, name)] - expected[(*group, name)]) <= (
                CENT if name in ("opening", "closing") else 8 * CENT
            )
    assert {keys[:-1] for keys in found} == {keys[:-1] for keys in expected}
    if by:
        transfers = next(g for g in answer(asked)[1].current.subtotals["line"] if g.keys["line"] == "transfers")
        assert transfers.values["it"] == 0


def test_a_roll_forward_within_a_scope_has_no_row_outside_it(book):
    found = values(analysis(book.name, RollForward(of="loans"), "branch line", "2024-H2"), {"region": ["North"]})
    assert {branch for branch, _ in found} == {"Lille", "Metz"}
    assert "written_off" not in {line for _, line in found}
    assert sum(n for (_, line), n in found.items() if line == "transfers") == 0
    assert sum(n for (_, line), n in found.items() if line == "closing") == sum(
        r.region == "North" for r in book.at(DAYS[-1])
    )


@pytest.mark.parametrize(("grain", "months"), [("month", 1), ("quarter", 3)])
@pytest.mark.parametrize(
    ("condition", "meets"),
    [
        ({"filters": [Filter(dimension="stage", values=["Stage 3"])]}, lambda row: row.stage == "Stage 3"),
        ({"where": [RecordFilter(column="late", op=">", value=90)]}, lambda row: (row.late or 0) > 90),
    ],
)
def test_a_vintage_curve_counts_what_ever_met_the_condition_over_the_whole_cohort(
    book, grain, months, condition, meets
):
    cohorts = defaultdict(lambda: defaultdict(list))
    for row in (row for row in book.rows if row.open and row.granted.year == 2024):
        cohorts[(row.granted.month - 1) // months + 1][row.loan] += [row.day.month - row.granted.month] * meets(row)
    expected = {
        (f"2024-Q{number}" if months == 3 else f"2024-{number:02}", str(age)): Fraction(
            sum(min(ages, default=99) <= age for ages in loans.values()), len(loans)
        )
        for number, loans in sorted(cohorts.items())
        for age in range(12 - number * months + 1)
    }
    groupings = {"vintage": DatePart(of="granted", grain=grain)}
    found = values(analysis(book.name, EverRate(fact="book", **condition), "vintage age", groupings=groupings))
    assert list(found) == list(expected)
    assert all(abs(found[keys] - rate) < FINE for keys, rate in expected.items())
