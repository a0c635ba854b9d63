"""What must be so of the grammar of claims, whatever its productions."""

import random
from functools import cache

import pytest

from iris_wot.jobs.writing import Writing
from iris_wot.language.chart import MAX_STEPS, Chart
from iris_wot.language.groups import SHARED
from iris_wot.language.tokens import tokenize
from iris_wot.reports.claims.prose.reader import MAX_WORDS
from iris_wot.reports.claims.prose.sentences import CLAIMS
from tests.support.analyses import answer_on_demo, demo
from tests.support.claims import checker, sentences
from tests.support.documents import job_for
from tests.support.grammar import idle_examples
from tests.support.summaries import at_random

PLACES = ["North", "Arles", "Brest", "Colmar", "Branch 012", "St. Mary's Bank, N.A.", "Île-de-France"]
PRODUCTS = ["Cards", "Home loans", "Leasing"]
WORLDS = (
    *("regions", "years", "durations", "cards", "states", "texas", "quarters", "offices"),
    "berka: Defaulted amount by region",
    "ibrd: Outstanding balance and undisbursed amount by region",
    "stored: Outstanding balance and NPL ratio by segment and product",
)
#: Each changes what a sentence says, wherever it stands.
MEANINGFUL = (
    *("not", "never", "hardly", "overdue", "secured", "corporate", "forecast", "target", "net", "former"),
    *("half", "million", "lowest"),
)


@cache
def proved():
    return [(run, text) for run, mark, text in sentences() if mark == "T"]


def test_each_example_needs_its_production():
    movements = [job_for(answer_on_demo(demo()[n])).material.checker(()).world for n in ("migration", "roll-forward")]
    own = [each for each in CLAIMS.productions if each not in SHARED.productions]
    assert idle_examples(CLAIMS, own, [*(checker(name).world for name in WORLDS), *movements]) == []


def worded(seed):
    """Every way to word each sentence of a report by the rules, with its claims."""
    job = job_for(at_random(seed, PLACES, PRODUCTS, labels=["net interest income", "Tier 1 capital", "fees", "EAD"]))
    content = Writing(job).content()
    reader = job.material.checker(content.figures)
    for sentence in (each for passage in content.sentences.values() for each in passage if each.claims):
        for way in job.material.wording.all_ways(sentence.claims, heading=not sentence.text.endswith("."))[:-2]:
            yield reader, way, sentence.claims


@pytest.mark.parametrize("first", [0, 20])
def test_every_claim_parses_back_from_its_wording(first):
    faults = []
    for reader, text, claims in (each for seed in range(first, first + 20) for each in worded(seed)):
        (read,) = reader.sentences(text)
        found = {(each.metric, abs(each.amount.value), each.figure) for each in read.typed}
        lost = [
            c
            for c in claims
            if c.figure and (c.metric, abs(c.amount.value), c.figure) not in found and c.kind != "count"
        ]
        if lost or read.citations or {each.verdict for each in read.claims} != {"supported"}:
            faults.append(text)
    assert faults == []


def test_a_word_put_into_a_proved_sentence_is_never_ignored():
    chance, ignored = random.Random(1), []
    for run, text in chance.choices(proved(), k=600):
        words, word = text.split(" "), chance.choice(MEANINGFUL)
        words.insert(chance.randrange(1, len(words)), word)
        (before,), (*_, after) = (checker(run).sentences(each) for each in (text, " ".join(words)))
        if set(after.typed) == set(before.typed):
            ignored.append(" ".join(words))
    assert ignored == []


def test_shuffled_sentences_are_not_proved():
    chance, passed = random.Random(2), []
    for run, text in chance.choices([each for each in proved() if each[1].count(" ") > 7], k=600):
        words = text.removesuffix(".").split(" ")
        chance.shuffle(words)
        if checker(run).check(" ".join(words)).verdict in ("supported", "no_claims"):
            passed.append(" ".join(words))
    assert passed == []


@pytest.mark.parametrize(
    "piece",
    ["Prague and ", "in Prague ", "loan ", "rose by 5% and ", "CZK 5m, ", "the share of ", "not ", "Prague (", "5 "],
)
def test_the_longest_sentence_cannot_blow_up_the_chart(piece):
    world = checker("regions").world
    text = "Lending " + piece * (MAX_WORDS // len(tokenize(piece)) - 1)
    tokens = tokenize(text)
    chart = Chart(CLAIMS, "en", text, tokens, world.edges(tokens), world, "sentence")
    assert len(chart.edges) < 2 * MAX_STEPS
    assert checker("regions").check(text).verdict in ("unverifiable", "no_claims")
