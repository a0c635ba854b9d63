"""The rule-based author's sentences are all supported, and none survives a change to what it asserts."""

import random
import re
from functools import cache

import pytest

from iris_wot.reports.citations import CITATION, prose
from iris_wot.reports.claims import Checker
from tests.support.documents import write_report
from tests.support.summaries import made

NAMES = ["Arles", "Brest", "Colmar", "Dijon", "Evian", "Foix"]
SWAPS = {
    "scale": [("m [", "bn ["), ("M€", "Md€")],
    "currency": [("€", "£")],
    "period": [("2025", "2024"), ("2024", "2025"), ("2023", "2022"), ("2021", "2023")],
    "metric": [("amount lent", "loss rate"), ("loss rate", "amount lent"), ("montant prêté", "taux de perte")],
    "direction": [
        pair
        for one, other in [
            ("highest", "lowest"),
            (" rose", " fell"),
            (" up ", " down "),
            (" led ", " trailed "),
            ("increase", "decrease"),
            ("hausse", "baisse"),
            ("augmente", "diminue"),
            ("élevé", "faible"),
        ]
        for pair in ((one, other), (other, one))
    ],
}


@cache
def sentences(seed):
    """From a bank whose numbers are all different, so that no change leaves a sentence true."""
    chance, language = random.Random(seed), ("en", "fr")[seed % 2]

    def rows(keys):
        return {key: (amount := chance.randrange(10**7, 10**8), chance.randrange(amount // 3)) for key in keys}

    years = [str(year) for year in range(2021, 2026)]
    shape = [
        {"rows": rows(NAMES), "prior": rows(NAMES)},
        {"rows": rows(years), "dimensions": ("period",)},
        {"rows": rows((name, year) for name in NAMES[:3] for year in years), "dimensions": ("branch", "period")},
    ][seed % 3]
    case = made(language=language, **shape)
    content = write_report(case.query, case.summary)
    cited, plain = Checker(case.query, case.summary, content.figures), Checker(case.query, case.summary)
    return [(cited, plain, each.text) for _, text in prose(content) for each in cited.sentences(text) if each.claims]


def uncited(text):
    return CITATION.sub("", text)


def mutants(kind, text):
    if kind == "digit":
        for match in re.finditer(r"(\d)\D{0,24}\[F", text):
            yield f"{text[: match.start()]}{(int(match[1]) + 5) % 10}{text[match.start() + 1 :]}"
    elif kind == "entity":
        absent = [name for name in [*NAMES[:3], "Vichy"] if name not in text]
        yield from (text.replace(name, other, 1) for name in NAMES if name in text for other in absent)
    else:
        yield from (text.replace(old, new, 1) for old, new in SWAPS[kind] if old in text and "[F" in text)


@pytest.mark.parametrize("seed", range(12))
def test_the_authors_sentences_are_supported_with_citations_and_without(seed):
    for cited, plain, text in sentences(seed):
        assert (cited.check(text).verdict, plain.check(uncited(text)).verdict) == ("supported",) * 2, text


@pytest.mark.parametrize("kind", ["digit", "entity", *SWAPS])
def test_no_mutant_is_supported(kind):
    tried = [(plain, each) for seed in range(12) for _, plain, text in sentences(seed) for each in mutants(kind, text)]
    assert len(tried) > 50
    assert [text for plain, text in tried if plain.check(uncited(text)).verdict in ("supported", "no_claims")] == []
