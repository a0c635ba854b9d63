"""The evaluator shares no arithmetic with the author, so compliance passing the rules' reports tests both."""

import random
from dataclasses import replace
from decimal import Decimal

import pytest

from iris_wot.jobs.writing import Writing
from iris_wot.reports.claims import recompute
from iris_wot.reports.compliance import UnderReview, of_text
from iris_wot.reports.composing import opening
from iris_wot.reports.content import ReportContent
from iris_wot.reports.nouns import noun
from iris_wot.warehouse.catalog import Text
from tests.support.documents import job_for, reviewed
from tests.support.shapes import answered, queries
from tests.support.summaries import awkward, made
from tests.support.warehouse import source

CATALOGS = ("demo", "berka", "fdic", "ibrd")
NAMES = [
    *("North", "Branch 012", "2024", "A", "Total", "No", "Rose", "the highest", "St. Mary's Bank, N.A.", "Fund [F2]"),
    *("1st Source", "50% Club", "<b>A&B</b>", "{m}", "Île-de-France", "東京", "prior", "€5m", "up 3.0%", "x_y"),
]
LABELS = ["amount lent", "net interest income", "loans over 90 days", "Tier 1 capital", "fees", "top-up value", "EAD"]
CURRENCIES = ["EUR", "TWD", "USD", "JPY", "CHF", "XOF", "BRL", "INR", "CAD", "XXX"]
AMOUNTS = [None, 0, 1, 7, 7, -7, "0.004", "999999.6", 412_490_000, 412_510_000, 1_540_000_000, 10**15 + 1]


def at_random(seed):
    """A result with ties, zeros, negatives and gaps, on a catalog with its own labels and currency."""
    draw = random.Random(seed)
    dimensions = draw.choice([(), ("branch",), ("branch",), ("period",), ("branch", "period"), ("branch", "product")])
    years = [str(year) for year in range(2025 - draw.randint(1, 5), 2026)]
    values = {"branch": draw.sample(NAMES, draw.randint(1, 7)), "product": draw.sample(NAMES, 3), "period": years}
    risky, amounts = draw.random() < 0.6, draw.choice([AMOUNTS, AMOUNTS[1:5], range(1, 10**10)])

    def rows():
        last = {tuple(values[name][-1] for name in dimensions): draw.randint(1, 10**9)}
        keys = (tuple(draw.choice(values[name]) for name in dimensions) for _ in range(12))
        found = {key: draw.choice(amounts) for key in keys} | last
        return {key: (amount, draw.choice([0, 1, 3])) if risky else amount for key, amount in found.items()}

    metric, now = "lent" if risky else draw.choice(["lent", "balance"]), rows()
    shape = {"dimensions": dimensions, "metric": metric, "language": draw.choice(["en", "fr"])}
    if "period" not in dimensions:
        shape["prior"] = rows() if draw.random() < 0.7 else None
    elif draw.random() < 0.3:
        shape["incomplete_steps"] = ("2025",)
    case = made(now, **shape)
    known = [(at, value) for at, g in enumerate(case.summary.current.groups) if (value := g.values[metric]) is not None]
    if dimensions and (cut := draw.choice([None, None, "top", "bottom", "limit"])):
        count, limit = draw.randint(1, 3), Decimal(draw.choice([0, 7, 10**6, "1234.5"]))
        order = [at for at, _ in sorted(known, key=lambda pair: pair[1], reverse=cut == "top")]
        asked, shown = {"rank": {"metric": metric, "count": count, "order": cut}}, order[:count]
        if cut == "limit":
            asked = {"thresholds": [{"metric": metric, "op": ">", "value": limit}]}
            shown = [at for at, value in known if value > limit]
        case = made(now, **shape, shown=sorted(shown), asked=asked)
    elif dimensions == ("branch",) and draw.random() < 0.3:
        case = made(now, **shape, suppressed=2)
    catalog = case.summary.catalog
    own = catalog.metrics[metric].model_copy(update={"label": Text(en=draw.choice(LABELS))})
    changes = {"currency": draw.choice(CURRENCIES), "metrics": catalog.metrics | {metric: own}}
    return replace(case, summary=case.summary.model_copy(update={"catalog": catalog.model_copy(update=changes)}))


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
