"""The checker shares no arithmetic with the author, so its verdict on the rules' reports tests both."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iris_wot.jobs.report import write_report
from iris_wot.jobs.report.standard import standard_figures
from iris_wot.reports.citations import prose
from iris_wot.reports.claims import Checker, recompute
from iris_wot.reports.compliance import Papers, review
from iris_wot.reports.nouns import noun
from tests.support.documents import html_of
from tests.support.shapes import answered, queries
from tests.support.summaries import awkward, made
from tests.support.warehouse import source

CATALOGS = ("demo", "berka", "fdic", "ibrd")


@cache
def cases(catalog):
    # Thousands of banks make a slow case, and one is enough.
    quick = {
        name: q for name, q in queries(catalog).items() if "bank" not in q.dimensions or name.startswith("top dep")
    }
    return {name: answered(query) for name, query in quick.items()}


def unverified(case, language):
    query = case.query.model_copy(update={"language": language})
    content = write_report(query, case.summary)
    checker = Checker(query, case.summary, content.figures)
    claims = [claim for _, text in prose(content) for claim in checker.check(text).claims]
    assert claims
    return [(claim.text, claim.reason) for claim in claims if claim.verdict != "supported"]


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("catalog", CATALOGS)
def test_every_sentence_on_real_data_is_verified(catalog, language):
    assert not {name: faults for name, case in cases(catalog).items() if (faults := unverified(case, language))}


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_sentence_on_awkward_data_is_verified(language):
    assert not {name: faults for name, case in awkward().items() if (faults := unverified(case, language))}


_amounts = st.one_of(st.none(), st.sampled_from([0, 1, 7, -7, 412_490_000, 412_510_000]))
_values = st.tuples(_amounts, st.sampled_from([0, 1, 3]))
_branches = st.sampled_from(["North", "South", "East", "West", "Centre"])
_rows = st.dictionaries(_branches, _values, min_size=1)
_grids = st.dictionaries(st.tuples(_branches, st.sampled_from(["2023", "2024", "2025"])), _values, min_size=1)


@settings(derandomize=True, max_examples=120, deadline=None)
@given(
    st.builds(made, _rows, st.none() | _rows) | st.builds(made, _grids, dimensions=st.just(("branch", "period"))),
    st.sampled_from(["en", "fr"]),
)
def test_ties_zeros_negatives_and_gaps_in_any_mix_are_verified(case, language):
    if case.summary.current.total.values["lent"] is not None:
        assert not unverified(case, language)


@pytest.mark.parametrize("shape", ["by", "total", "top", "trend", "trend by", "compared", "two", "limit"])
def test_the_whole_document_passes_compliance(shape):
    case = next(case for name, case in cases("demo").items() if name.rpartition(" ")[0] == shape)
    query = case.query.model_copy(update={"language": "fr" if len(shape) % 2 else "en"})
    content = write_report(query, case.summary)
    page = html_of(case, content)
    assert review(Papers(query, case.result, case.summary, content, page)).findings == ()


def test_every_standard_figure_is_recomputed_alike():
    for case in awkward().values():
        for figure in standard_figures(case.query, case.summary)[0].figures.values():
            assert float(recompute(figure, case.summary)) == pytest.approx(float(figure.value), abs=1e-9), figure


@pytest.mark.parametrize("catalog", CATALOGS)
def test_the_gender_of_every_shipped_label_is_known(catalog):
    entries = source(catalog).catalog
    labels = [entry.label.to("fr") for entry in (*entries.metrics.values(), *entries.dimensions.values())]
    assert [noun(label, "fr").text for label in labels] == labels
