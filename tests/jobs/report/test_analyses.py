"""What a report shows and says of each kind of analysis."""

import asyncio
import re
from decimal import Decimal
from fractions import Fraction
from functools import cache

import pytest
from lxml import html

from iris_wot.jobs.evidence import Evidence
from iris_wot.reports.answer import Answer
from iris_wot.reports.briefing import about
from iris_wot.reports.claims import check_text
from iris_wot.reports.document import sheets
from iris_wot.reports.document.blocks import Chart, Table, walk
from iris_wot.reports.document.tables import cross_tab
from iris_wot.reports.document.values import text_of
from iris_wot.server.pages import proof
from iris_wot.server.pages.bag_fields import BagFields
from iris_wot.warehouse.terms import Aggregate, Change, Moved, RollForward
from tests.support.analyses import answer_on_demo, demo, migration
from tests.support.desk import Threaded
from tests.support.documents import html_of, job_for, laid_out, reviewed, write_report
from tests.support.shapes import answered
from tests.support.summaries import made
from tests.support.tape import DAYS, analysis, load_tape, random_book
from tests.support.warehouse import answer, store


@cache
def case(name, language="en"):
    return answer_on_demo(demo()[name], language)


@cache
def content(name, language="en"):
    return write_report(case(name, language).query, case(name, language).summary)


def said(name, language="en"):
    return re.sub(r" \[F\d+\]", "", " ".join(content(name, language).places().values()))


def summary(name, language="en"):
    return re.sub(r" \[F\d+\]", "", content(name, language).executive_summary)


def blocks(name, kind, language="en"):
    document = laid_out(case(name, language), content(name, language))
    return [block for block in walk(document.body) if isinstance(block, kind)]


def grid(table):
    rows = [*table.rows, *filter(None, [table.total])]
    return [[column.name for column in table.columns], *([text_of(e.line) for e in row.entries] for row in rows)]


def bag_of(own, written):
    return {name: field.model_dump(mode="json") for name, field in (own.bag | {"report_content": written}).items()}


def test_no_analysis_of_the_demo_is_held():
    turns = ((name, ("en", "fr")[at % 2]) for at, name in enumerate(demo()) if name not in ("list", "borrowers"))
    assert not {turn: found for turn in turns if (found := reviewed(case(*turn), content(*turn)).findings)}


def test_a_migration_is_a_heat_map_over_a_matrix_with_both_margins():
    (chart,) = blocks("migration", Chart)
    assert (chart.kind, chart.plot.columns) == ("heatmap", ("Stage 1", "Stage 2", "Stage 3", "Closed"))
    assert {(mark.row, mark.column) for mark in chart.plot.marks if mark.tone == "bad"} == {(0, 1), (0, 2), (1, 2)}
    head, *rows, total = grid(blocks("migration", Table)[0])
    assert [row[0] for row in rows] == ["Stage 1", "Stage 2", "Stage 3", "New"] and head[-1] == total[0] == "Total"
    *cells, sums = ([int(text.replace(",", "").replace("–", "0")) for text in row[1:]] for row in (*rows, total))
    assert all(sum(row[:-1]) == row[-1] for row in cells) and list(map(sum, zip(*cells, strict=True))) == sums
    assert grid(blocks("migration", Table, "fr")[0])[0][-2] == "Sorties"
    assert case("migration").result.rows[-1]["from"] == "(new)"


def test_a_roll_forward_is_a_waterfall_with_its_dates():
    (chart,) = blocks("roll-forward", Chart, "fr")
    assert chart.plot.rows == ("Ouverture", "Entrées", "Baisses", "Sorties", "Passages en pertes", "Clôture")
    assert sum(mark.number for mark in chart.plot.marks[:-1]) == chart.plot.marks[-1].number
    assert "It opens at 30 June 2026 and closes at 30 September 2026." in html_of(case("roll-forward"))
    assert blocks("roll-forward", Table)[0].total is None


def test_ordered_categories_keep_their_order_beside_prior_change_and_share():
    assert blocks("bands", Chart)[0].plot.rows[:2] == ("under 10,000", "10,000 to under 25,000")
    head, first, *_ = grid(blocks("bands", Table)[0])
    assert head[1:] == ["30 November 2026", "31 October 2026", "Change", "Change, %", "Share"]
    now, then, change = (int(text.replace(",", "").replace("−", "-")) for text in first[1:4])
    assert (first[0], now - then) == ("under 10,000", change)


def test_a_long_ranking_has_a_concentration_curve_over_all_its_groups():
    curve = next(chart for chart in blocks("borrowers", Chart) if chart.kind == "concentration")
    top = sum(Fraction(row["outstanding_balance"]) for row in case("borrowers").result.rows)
    whole = Fraction(case("borrowers").summary.current.total.values["outstanding_balance"])
    shares = {int(mark.scale): mark.number for mark in curve.plot.marks}
    assert float(shares[20]) == pytest.approx(float(top / whole)) and shares[max(shares)] == 1


@pytest.mark.parametrize(
    ("name", "opens"),
    [
        ("migration", r"\d+ loans moved from Stage 2 to Stage 3, a migration rate of "),
        ("roll-forward", r"The outstanding balance rose by .* The largest addition .* came from new loans"),
        ("curves", r".*vintage 2025-Q1 had the highest .* at 12 months"),
        ("stage mix", r"The share of outstanding balance for Stage 3 stood at "),
        ("rise", r"Overall, the change in NPL ratio .*\n\n\w+ had the largest increase in NPL ratio"),
    ],
)
def test_the_text_leads_with_risk(name, opens):
    assert re.match(opens, summary(name))


@pytest.mark.parametrize("name", ["stages", "cross-tab", "three", "share", "mix", "stage mix"])
def test_the_text_states_nothing_that_is_always_so(name):
    assert "Stage 1" not in said(name) and "100%" not in said(name)


def test_statuses_that_no_catalog_grades_are_told_from_the_worst():
    own = made({"Current": 900, "Fully Paid": 50, "Late (31-120 days)": 30, "Charged Off": 20}, metric="balance")
    text = " ".join(write_report(own.query, own.summary).places().values())
    assert "Current" not in text and text.index("Charged Off") < text.index("Late (31-120 days)")


def test_a_trend_in_risk_is_told_from_its_turn():
    own = case("ratio trend")
    groups = [
        g.model_copy(update={"values": g.values | {"it": Decimal(n) / 100}})
        for g, n in zip(own.summary.current.groups, (9, 8, 7, 5, 6, 7, 8), strict=True)
    ]
    turned = own.summary.model_copy(update={"current": own.summary.current.model_copy(update={"groups": groups})})
    assert re.search(r"from 5.00% \S+ in Q4 2025 to 8.00%", write_report(own.query, turned).executive_summary)


def test_compared_years_have_no_total():
    both = case("two years").summary.current.total.values["total_disbursed"]
    document = laid_out(case("two years"))
    assert all(both not in row for sheet in sheets.tables(document) for row in sheet.rows)
    assert f"{both / 10**6:.1f}m" not in html_of(case("two years")) and f"{both:,.0f}" not in html_of(case("two years"))
    assert all(figure.of.keys.get("period") for figure in job_for(case("two years")).material.figures.by_id.values())


def test_what_a_reader_must_know_heads_the_page_and_cannot_be_dropped():
    assert laid_out(case("borrowers"), content("borrowers")).badges[0] == "Restricted"
    assert "with days past due of at least 31" in content("late").title
    page = html_of(case("ratio trend"), question="")
    (caution,) = html.fromstring(page).find_class("caution")
    assert "“stage 2 ratio” is not yet governed: it is the definition of kim" in caution.text_content()
    found = reviewed(case("ratio trend"), html=page.replace("of kim", "of nobody")).findings
    assert any("not yet governed" in finding.issue for finding in found)


def test_evidence_gives_a_formula_or_says_that_there_is_none():
    growth, median = content("growth").figures[0], content("median").figures[0]
    assert re.fullmatch(r"\(([\d,]+) − ([\d,]+)\) ÷ \2", growth.formula)
    assert "cannot be recomputed" in median.formula
    evidence = Evidence(bag_of(case("median"), content("median")))
    assert evidence.faults() == [] and "median loan amount (F1, " in evidence.caveats()[0]
    assert Evidence(bag_of(case("growth"), content("growth"))).caveats() == ()


def test_each_cell_of_a_cross_tab_has_its_evidence_and_the_chat_shows_the_same():
    fields, table = BagFields(bag_of(case("migration"), content("migration"))), blocks("migration", Table)[0]
    for entry in (entry for row in (*table.rows, table.total) for entry in row.entries if entry.spot):
        found = proof.of_cell(fields, entry.spot["column"], entry.spot["row"])
        assert found.value == text_of(entry.line) and found.statements
    shown = fields.tables()[0][1]
    assert [list(shown.head), *map(list, shown.rows), list(shown.total)] == grid(table)


def test_a_model_is_told_how_to_read_the_rows():
    told = about(job_for(case("migration")).answer)
    assert told["opening_date"] == "2026-06-30" and "No subtotal" in told["how_to_read"][0]
    assert job_for(case("migration")).charts_for(0, content("migration").sections[0])[0] == "heatmap"


def value(name, metric, **keys):
    own = case(name).summary.current
    groups = (own.total, *own.groups, *(group for some in own.subtotals.values() for group in some))
    return next(group.values[metric] for group in groups if group.keys == keys)


def sentences():
    """With whether each is true."""
    moved = value("migration", "loan_count", **{"from": "Stage 2", "to": "Stage 3"})
    yield "migration", f"The number of loans was {value('migration', 'loan_count')}.", False
    yield "migration", f"Stage 2 had {value('migration', 'loan_count', **{'from': 'Stage 2'})} loans.", False
    yield "migration", f"{moved} loans moved from Stage 3 to Stage 2.", False
    yield "migration", f"{moved} loans moved from Stage 2 to Stage 3.", True
    yield "roll rates", f"The outstanding balance was €{value('roll rates', 'outstanding_balance'):,.0f}.", False
    new = value("roll-forward", "outstanding_balance", line="new")
    yield "roll-forward", f"The outstanding balance was €{new:,.0f}.", False
    yield "roll-forward", f"The new outstanding balance was €{new:,.0f}.", False
    yield "roll-forward", "The outstanding balance rose in Q3 2026.", True
    median, two = value("median", "it"), [value("median", "it", product_type=p) for p in ("Mortgage", "Auto loan")]
    for name in ("average loan amount", "amount disbursed", "average median loan amount"):
        yield "median", f"The {name} was €{median:,.0f}.", False
    yield "median", f"Mortgage and Auto loan together had a median loan amount of €{sum(two):,.0f}.", False
    yield "median", f"Mortgage lent €{two[0]:,.0f}.", False
    yield "average", f"The outstanding balance was €{value('average', 'it'):,.0f}.", False
    yield "average", f"The average balance was €{value('average', 'it') * 2:,.0f}.", False
    yield "cumulative", f"The bank lent €{value('cumulative', 'it', period='2025-06'):,.0f} in June 2025.", False
    yield "ratio trend", f"The NPL ratio was {value('ratio trend', 'it', period='2026-Q3'):.2%} in Q3 2026.", False
    yield "growth", f"Lyon grew by {value('growth', 'it', branch='Lyon'):.1%}.", True
    yield "late", f"The bank as a whole had {value('late', 'loan_count')} loans.", False
    yield "curves", "The 2024-Q1 vintage had the highest NPL ratio.", False


def verdict(name, text):
    return check_text(text, case(name).query, case(name).summary).verdict


def test_nothing_false_is_proved_and_nothing_true_contradicted():
    wrong = ("supported", "contradicted")
    assert [text for name, text, true in sentences() if verdict(name, text) == wrong[true]] == []


def test_a_measure_that_is_named_is_judged():
    for name, text, number in (
        ("median", "The median loan amount was €{:,.0f}.", value("median", "it")),
        ("ratio trend", "The stage 2 ratio was {:.2%} in Q3 2026.", value("ratio trend", "it", period="2026-Q3")),
        ("late", "There were {:.0f} loans.", value("late", "loan_count")),
    ):
        assert [verdict(name, text.format(number * times)) for times in (1, 2)] == ["supported", "contradicted"], text


def test_a_recheck_passes_over_later_days_and_finds_a_restatement(tmp_path):
    book = random_book(3)
    load_tape(tmp_path, "rechecked", [row for row in book if row.day < DAYS[-2]], as_of=str(DAYS[-3]))
    asked = [
        analysis("rechecked", migration("balance", "stage"), "from to"),
        analysis("rechecked", RollForward(of="balance"), "line"),
        analysis("rechecked", Change(op="change", of="balance"), "branch"),
        analysis("rechecked", Aggregate(op="percentile", of="balance", percent=50), "branch"),
    ]
    bags = [bag_of(own, write_report(own.query, own.summary)) for own in map(answered, asked)]

    def restated():
        pin = store().pin("rechecked")
        return [bool(asyncio.run(Evidence(bag).recheck(Threaded(store()), pin)).restated) for bag in bags]

    load_tape(tmp_path, "rechecked", book)
    assert restated() == [False] * 4
    load_tape(tmp_path, "rechecked", [row._replace(balance=row.balance and row.balance * 2) for row in book])
    assert restated() == [True] * 4


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize(
    ("name", "place"),
    [("migration", "executive_summary"), ("roll rates", "executive_summary"), ("roll-forward", "sections.0.content")],
)
def test_the_wording_of_a_move_is_read_back_and_not_with_its_ends_swapped(name, place, language):
    own, written = case(name, language), content(name, language)

    def judged(text):
        return check_text(text, own.query, own.summary, written.figures).verdict

    sentences = [each.text for each in written.sentences[place]]
    assert {text: judged(text) for text in sentences} == dict.fromkeys(sentences, "supported")
    swaps = {"Stage 2": "Stage 3", "Up to date": "Over 90 days", "New loans": "Closed loans", "entrées": "sorties"}
    swaps |= {other: one for one, other in swaps.items()}
    assert judged(re.sub("|".join(swaps), lambda found: swaps[found[0]], sentences[0])) != "supported"


def test_a_row_of_a_cross_tab_whose_cells_are_all_withheld_keeps_its_margin():
    query = analysis("demo", Moved(op="moved", of="loan_count", along="ifrs9_stage"), "from to")
    result, data = answer(query)
    assert "(new)" not in {row["from"] for row in result.rows}
    table = cross_tab(Answer(query, result, data), "it")
    *rows, total = ([text_of(entry.line) for entry in row.entries] for row in (*table.rows, table.total))
    assert rows[-1][:-1] == ["New", *"····"]
    assert sum(int(row[-1].replace(",", "")) for row in rows) == int(total[-1].replace(",", ""))
