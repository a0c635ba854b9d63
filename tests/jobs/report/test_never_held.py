"""The evaluator shares no arithmetic with the author, so compliance passing the rules' reports tests both."""

import pytest

from iris_wot.jobs.writing import Writing
from iris_wot.reports.claims import recompute
from iris_wot.reports.compliance import UnderReview, of_text
from iris_wot.reports.composing import opening
from iris_wot.reports.content import ReportContent
from iris_wot.warehouse.nouns import noun
from tests.support import analyses
from tests.support.documents import job_for, reviewed
from tests.support.shapes import answered, queries
from tests.support.summaries import at_random, awkward
from tests.support.tape import load_tape, random_book
from tests.support.warehouse import source

CATALOGS = ("demo", "berka", "fdic", "ibrd")


def in_its_text(case):
    """What compliance finds in the text as it is stored, which takes no drawing."""
    job = job_for(case)
    content = ReportContent.model_validate_json(Writing(job).content().model_dump_json())
    assert not any(sentence.by for sentences in content.sentences.values() for sentence in sentences)
    review = UnderReview(job_for(case).material, content)
    return [*of_text(review), *job.check(review)]


def test_over_random_catalogs_names_currencies_and_queries():
    assert not {seed: found for seed in range(200) if (found := in_its_text(at_random(seed)))}


def test_whole_documents_at_random():
    assert not {seed: found for seed in range(200, 230) if (found := reviewed(at_random(seed)).findings)}


@pytest.mark.parametrize("min_cell", [0, 3])
def test_analyses_of_every_operator_at_random(tmp_path, min_cell):
    book = load_tape(tmp_path, f"analysed{min_cell}", random_book(1), min_cell=min_cell)
    seeds = range(min_cell * 100, min_cell * 100 + 2 * len(analyses.OPERATORS))
    assert not {seed: found for seed in seeds if (found := reviewed(analyses.at_random(book, seed)).findings)}


@pytest.mark.parametrize("language", ["en", "fr"])
def test_on_awkward_data(language):
    assert not {name: found for name, case in awkward(language).items() if (found := reviewed(case).findings)}


@pytest.mark.parametrize("catalog", CATALOGS)
def test_on_real_data(catalog):
    """Every query's text, and one whole document of each shape, in the two languages by turns."""
    small = {name: query for name, query in queries(catalog).items() if "bank" not in query.dimensions}
    cases = {name: answered(query, ("en", "fr")[turn % 2]) for turn, (name, query) in enumerate(small.items())}
    assert not {name: found for name, case in cases.items() if (found := in_its_text(case))}
    shapes = {name.rpartition(" ")[0]: case for name, case in cases.items()}
    assert not {name: found for name, case in shapes.items() if (found := reviewed(case).findings)}


@pytest.mark.parametrize("language", ["en", "fr"])
def test_no_two_passages_open_alike(language):
    for name, case in awkward(language).items():
        content = Writing(job_for(case)).content()
        openings = [opening(text) for text in (content.executive_summary, *(s.content for s in content.sections))]
        assert len(set(openings)) == len(openings), (name, openings)


def test_every_standard_figure_is_recomputed_alike():
    for case in awkward().values():
        for figure in Writing(job_for(case)).job.material.figures.by_id.values():
            assert float(recompute(figure, case.summary)) == pytest.approx(float(figure.value), abs=1e-9), figure


@pytest.mark.parametrize("catalog", CATALOGS)
def test_the_gender_of_every_shipped_label_is_known(catalog):
    entries = source(catalog).catalog
    labels = [entry.label.to("fr") for entry in (*entries.metrics.values(), *entries.dimensions.values())]
    assert [noun(label, "fr").text for label in labels] == labels
