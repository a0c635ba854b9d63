"""A top N of more groups than an answer can hold, against the same answer with all of them read."""

import pytest

from iris_wot.reports.claims.cells import Cells
from iris_wot.reports.claims.claim import Subject, Withheld
from iris_wot.warehouse.fetching import shortlist
from iris_wot.warehouse.query import Definition, Rank
from iris_wot.warehouse.terms import Records, Share
from tests.support.documents import html_of, reviewed
from tests.support.shapes import Case
from tests.support.warehouse import answer, query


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


def test_its_report_passes_and_nothing_is_proved_of_the_rest(book, monkeypatch):
    monkeypatch.setattr(shortlist, "MAX_GROUPS", 10)
    case = Case(asked := top(book, "loan"), *answer(asked, reader="ana"))
    html = html_of(case)
    assert f"The other {case.summary.suppressed} are in the total" in html and "small cells:" not in html
    assert not reviewed(case).findings
    with pytest.raises(Withheld):
        Cells(case.summary).order("balance", Subject(), "loan")
