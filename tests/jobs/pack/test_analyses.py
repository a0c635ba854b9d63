"""Analyses as a pack's sections and limits, on a book whose rows the test has."""

import asyncio
import copy
from collections import Counter
from fractions import Fraction
from statistics import median

import pytest

from iris_wot.accounts import OWNER_NAME
from iris_wot.jobs.evidence import Evidence
from iris_wot.jobs.pack.agenda import Agenda, Item
from iris_wot.jobs.pack.appetite import table_of
from iris_wot.jobs.pack.job import PackJob
from iris_wot.jobs.parts import MultipartSummary, Part
from tests.support.analyses import OPERATORS, at_random
from tests.support.desk import Threaded
from tests.support.multipart import held_for
from tests.support.relay import relay
from tests.support.tape import DAYS, load_tape, random_book
from tests.support.warehouse import store

ROWS = random_book(11)
THEN, NOW = ({row.loan: row for row in ROWS if row.day == day and row.open} for day in (DAYS[-4], DAYS[-1]))
SECTIONS = [
    *("Stage migration matrix", "Roll-forward of balance", "Vintage curves", "Top 5 borrowers by balance"),
    *("Balance by branch and stage", "Growth in balance by branch", "Write-offs as a percentage of balance"),
]
LIMITS = {
    "Stage 2 ratio": "1%",
    "Roll rate from stage 1 to stage 2": "99%",
    "Number of loans moved from stage 1 to stage 3": "1",
    "HHI of balance by branch": "2500",
    "Share of balance of the top 10 branches": "100%",
    "Growth in balance": "-50%",
    "Median interest rate": "1%",
}


def run_pack(name, **more):
    limits = [{"ask": ask, "max": bound} for ask, bound in LIMITS.items()]
    will, inputs = PackJob.accept({"title": "All", "period": "2024-Q4", "sections": SECTIONS, "limits": limits} | more)
    return relay(will, name, inputs=inputs | {"pin": store().pin(name, OWNER_NAME).model_dump()})


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return load_tape(tmp_path_factory.mktemp("analysed"), "analysed", ROWS, records=[OWNER_NAME])


@pytest.fixture(scope="module")
def packed(book):
    run = run_pack(book)
    assert run.stop is None, run.stop.reason
    return run


def test_each_limit_is_on_the_value_that_the_rows_give(packed):
    def total(rows):
        return sum(row.balance or 0 for row in rows)

    started = [row for row in THEN.values() if row.stage == "Stage 1"]
    went = Counter(NOW[row.loan].stage for row in started if row.loan in NOW)
    whole, branches = total(NOW.values()), {row.branch for row in NOW.values()}
    shares = [total(row for row in NOW.values() if row.branch == name) / whole for name in branches]
    expected = [
        (total(row for row in NOW.values() if row.stage == "Stage 2") / whole, "breach"),
        (Fraction(went["Stage 2"], len(started)), "within"),
        (went["Stage 3"], "breach"),
        (sum((100 * share) ** 2 for share in shares), "breach"),
        (1, "within"),
        (whole / total(THEN.values()) - 1, "breach"),
        (median(row.rate for row in NOW.values() if row.rate is not None), "breach"),
    ]
    found = [(float(row["current"]), row["status"]) for row in packed.bag["data_result"]["rows"]]
    assert found == [(pytest.approx(float(value), rel=1e-5), status) for value, status in expected]
    assert (packed.findings, Evidence(packed.bag).faults()) == ([], [])


def test_the_check_of_each_limit_finds_a_changed_value(packed):
    for at in range(len(LIMITS)):
        bag = copy.deepcopy(packed.bag)
        bag["data_result"]["rows"][at]["current"] = "0.123"
        assert Evidence(bag).faults(), at


def test_a_pack_that_names_customers_is_restricted_in_either_language(book, packed):
    french = run_pack(book, language="fr")
    assert ">Restricted<" in packed.html and ">Diffusion restreinte<" in french.html and french.findings == []


def test_a_recheck_reads_every_analysis_again(book, packed, tmp_path):
    def recheck():
        pin = store().pin(book, OWNER_NAME)
        return asyncio.run(Evidence(packed.bag).recheck(Threaded(store()), pin))

    assert (recheck().restated, recheck().rows_changed) == ((), 0)
    load_tape(tmp_path, book, [row for row in ROWS if row.loan % 3], records=[OWNER_NAME])
    try:
        parts = {figure["id"]: figure["part"] for figure in packed.bag["report_content"]["figures"]}
        assert {parts[each.id] for each in recheck().restated if each.now is not None} >= set(range(len(SECTIONS)))
    finally:
        load_tape(tmp_path, book, ROWS, records=[OWNER_NAME])


def test_a_table_is_no_limit(book):
    run = run_pack(book, limits=[{"ask": "Roll-forward of balance", "max": "1"}])
    assert run.stop.outcome == "unsupported" and "Name one move" in run.stop.reason


@pytest.mark.parametrize("seed", range(2 * len(OPERATORS)))
def test_no_section_by_the_rules_is_held(book, seed):
    case = at_random(book, seed)
    summary = MultipartSummary.of([Part(query=case.query, result=case.result, summary=case.summary)])
    agenda = Agenda(
        catalog=book,
        language=case.query.language,
        title="Pack",
        period=case.summary.current.period,
        queries=(case.query,),
        sections=(Item(heading="Section", part=0, show="change" if seed % 3 else "level"),),
    )
    assert held_for(PackJob(agenda, summary, table_of(agenda, summary.answers())), drawn=seed % 4 == 0) == []
