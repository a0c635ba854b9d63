"""The checker shares no arithmetic with the author, nor the reader any words, so each tests the other."""

from random import Random

import pytest

from iris_wot.jobs.explanation.claims import claim
from iris_wot.jobs.explanation.dialect import CONTRIBUTIONS
from iris_wot.jobs.explanation.figures import first_cut
from iris_wot.jobs.explanation.inquiry import Inquiry
from iris_wot.jobs.explanation.job import ExplanationJob
from iris_wot.jobs.parts import MultipartSummary
from iris_wot.jobs.writing import Writing
from iris_wot.reports.claims.claim import Claim
from iris_wot.reports.composing import Faulty, opening
from iris_wot.reports.draft import Point
from tests.support.grammar import idle_examples
from tests.support.multipart import NAMES, held_for, part, read_back

BEFORE = {
    ("Safe", "Lyon"): (400, 8),
    ("Safe", "Nice"): (400, 8),
    ("Risky", "Lyon"): (150, 15),
    ("Risky", "Nice"): (50, 5),
}
NOW = {
    ("Safe", "Lyon"): (100, 1),
    ("Safe", "Nice"): (400, 4),
    ("Risky", "Lyon"): (400, 36),
    ("Risky", "Nice"): (100, 4),
}


def explained(before, now, metric="loss_rate", language="en", premise="change"):
    """By product, then by branch within a product that both periods have, and by branch beside it."""

    def cut(dimension, within=()):
        def rows(book):
            found = {}
            for (product, branch), sides in book.items():
                if not within or product == within[0][1]:
                    key = product if dimension == "product" else branch
                    found[key] = tuple(map(sum, zip(found.get(key, (0, 0)), sides, strict=True)))
            return found

        return part(metric, rows(now), rows(before), (dimension,), language, within)

    into = min({product for product, _ in before} & {product for product, _ in now})
    summary = MultipartSummary.of([cut("product"), cut("branch", (("product", into),)), cut("branch")], levels=2)
    first = summary.parts[0]
    periods = {"before": first.summary.prior.period, "now": first.summary.current.period}
    ask = Inquiry(catalog="small", language=language, title="Why", query=first.query, premise=premise, **periods)
    return ExplanationJob(ask, summary, first_cut(summary))


def at_random(seed, names=NAMES):
    """Groups come and go, tie, stay as they were, or move by next to nothing."""
    draw = Random(seed)
    products, branches = draw.sample(names[::2], 3), draw.sample(names[1::2], 3)
    amounts = draw.choice([range(1, 10**9), [100, 100, 300], range(1, 50)])

    def book():
        places = [(products[0], branches[0]), *((draw.choice(products), draw.choice(branches)) for _ in range(6))]
        return {place: (amount := draw.choice(amounts), draw.choice([0, 1, amount // 7])) for place in places}

    before = book()
    now = draw.choice(
        [book(), book(), book(), before | {(products[0], branches[0]): (before[products[0], branches[0]][0] + 1, 1)}]
    )
    asked = (["lent", "loss_rate", "loss_rate"], ["en", "fr"], ["rise", "fall", "change"])
    return explained(before, now, *map(draw.choice, asked))


def test_the_rules_are_never_held():
    assert not {seed: found for seed in range(60) if (found := held_for(at_random(seed), drawn=seed < 8))}


def test_every_wording_reads_back_as_its_claims():
    names = ["Cards", "Lyon", "Mortgages", "Branch 012", "retail", "St. Mary's Bank, N.A."]
    jobs = [explained(*books, language=each) for books in ((BEFORE, NOW), (NOW, BEFORE)) for each in ("en", "fr")]
    aspects, misread = zip(*map(read_back, [*jobs, *(at_random(seed, names) for seed in range(16))]), strict=True)
    assert not any(misread), misread
    assert set().union(*aspects) == {
        *("contribution", "portion", "rate", "mix", "before", "now", "against", "came", "left", "largest"),
        *("rate_leads", "mix_leads", "each_rose", "each_fell", "rise", "fall", "no_rise", "no_fall"),
    }


def test_each_production_is_needed_for_its_examples():
    job = explained(BEFORE, NOW)
    assert not idle_examples(CONTRIBUTIONS, CONTRIBUTIONS.own, [job.material.checker(()).world])


@pytest.mark.parametrize("language", ["en", "fr"])
def test_no_two_passages_open_alike(language):
    content = Writing(explained(BEFORE, NOW, language=language)).content()
    openings = [opening(text) for text in (content.executive_summary, *(each.content for each in content.sections))]
    assert len(set(openings)) == len(openings), openings


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Risky contributed +€300.", "supported"),
        ("Risky added €300.", "supported"),
        ("Safe took off €300.", "supported"),
        ("Within Risky, Lyon contributed +€250.", "supported"),
        ("By branch, Lyon contributed −€50.", "supported"),
        ("Risky contributed €500.", "unverifiable"),
        ("Lyon contributed +€250.", "contradicted"),
        ("Risky accounted for 50% of the change.", "unverifiable"),
        ("Risky had a rate effect of +€300 and a mix effect of €0.", "unverifiable"),
    ],
)
def test_a_contribution_to_a_sum_is_not_taken_for_a_value(text, verdict):
    assert explained(BEFORE, NOW, "lent").material.checker(()).check(text).verdict == verdict


def test_a_claim_that_is_false_or_of_no_cut_is_sent_back():
    job = explained(BEFORE, NOW)
    writing = Writing(job)
    faults = {
        claim(job.summary, "rate_leads"): "mix effect is no smaller",
        claim(job.summary, "contribution", 0, "Lyon"): "no contribution of its own",
        claim(job.summary, "popularity", 0, "Safe"): "no wording",
        Claim("value", "loss_rate", part=9, aspect="mix"): "Part 9 has no such mix",
        Claim("value", "lent", aspect="no_fall"): "no wording",
    }
    for each, words in faults.items():
        with pytest.raises(Faulty, match=words):
            writing.content(writing.draft.submission.model_copy(update={"executive_summary": (Point(claims=(each,)),)}))
