"""A top N of more groups than an answer can hold, against the same answer with all of them read."""

import asyncio

import pytest

from iris_wot.jobs.pack.agenda import Agenda, Item
from iris_wot.jobs.pack.appetite import table_of
from iris_wot.jobs.pack.job import PackJob
from iris_wot.jobs.parts import MultipartSummary, Part
from iris_wot.jobs.writing import Writing
from iris_wot.reports.claims.cells import Cells
from iris_wot.reports.claims.claim import Subject, Withheld
from iris_wot.reports.content import Presentation
from iris_wot.reports.document.html import as_html
from iris_wot.warehouse.fetching import shortlist
from iris_wot.warehouse.query import Definition, Rank
from iris_wot.warehouse.terms import Records, Share
from tests.support.documents import html_of, reviewed
from tests.support.multipart import held_for
from tests.support.shapes import Case
from tests.support.warehouse import answer, query, source, store


def top(book, by, metric="balance", order="top"):
    return query(
        book.name,
        f"{metric} share",
        by,
        measures={"share": Definition(term=Share(of="balance"))},
        groupings={"loan": Records(fact="book")} if by == "loan" else {},
        rank=Rank(metric=metric, count=5, order=order),
    )


@pytest.mark.parametrize("scope", [None, {"region": ["North"]}])
@pytest.mark.parametrize("by", ["loan", "borrower"])
@pytest.mark.parametrize(("metric", "order"), [("balance", "top"), ("balance", "bottom"), ("loans", "top")])
def test_it_has_the_same_rows_totals_and_ties(book, monkeypatch, scope, by, metric, order):
    asked = top(book, by, metric, order)
    rows, whole = answer(asked, scope, "ana")
    monkeypatch.setattr(shortlist, "MAX_GROUPS", 10)
    result, short = answer(asked, scope, "ana")
    assert (result, short.current.total, short.tied) == (rows, whole.current.total, whole.tied)
    assert short.shortlisted and len(short.current.groups) + short.suppressed == len(whole.current.groups)
    kept = [group.keys for group in short.current.groups]
    assert short.prior.total == whole.prior.total
    assert list(short.prior.groups) == [group for group in whole.prior.groups if group.keys in kept]
    assert {each.groups for each in short.prior.withheld} == {len(whole.prior.groups) - len(short.prior.groups)}


@pytest.mark.parametrize("show", ["level", "change"])
@pytest.mark.parametrize("order", ["top", "bottom"])
def test_it_is_a_section_of_a_pack(book, monkeypatch, show, order):
    async def select(statement):
        return store().select(statement)

    monkeypatch.setattr(shortlist, "MAX_GROUPS", 10)
    part = asyncio.run(Part.read(asked := top(book, "loan", order=order), source(book.name, None, "ana"), select))
    assert part.summary.shortlisted and part.summary.prior
    summary, sections = MultipartSummary.of([part]), (Item(heading="Largest", part=0, show=show),)
    period = part.summary.current.period
    agenda = Agenda(catalog=book.name, title="Pack", period=period, queries=(asked,), sections=sections)
    job = PackJob(agenda, summary, table_of(agenda, summary.answers()))
    assert held_for(job, drawn=True) == []
    html = as_html(job.layout(Writing(job).content(), Presentation()))
    assert f"The other {part.summary.suppressed} are in the total" in html and "Small groups are withheld" not in html


def test_its_report_passes_and_nothing_is_proved_of_the_rest(book, monkeypatch):
    monkeypatch.setattr(shortlist, "MAX_GROUPS", 10)
    case = Case(asked := top(book, "loan"), *answer(asked, reader="ana"))
    html = html_of(case)
    assert f"The other {case.summary.suppressed} are in the total" in html and "small cells:" not in html
    assert "Withheld values" not in html
    assert not reviewed(case).findings
    with pytest.raises(Withheld):
        Cells(case.summary).order("balance", Subject(), "loan")
