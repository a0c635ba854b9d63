"""Whole sentences against real data. Those in `sentences/` are model-written and model-labelled."""

import pytest

from tests.support.claims import BATCHES, batch, checker
from tests.support.shared import cases

ALLOWED = {"T": {"supported"}, "U": {"supported", "unverifiable"}, "F": {"contradicted", "unverifiable"}}


def faults(marked):
    verdicts = ((mark, text, checker(run).check(text).verdict) for run, mark, text in marked)
    return [f"{verdict}: {text}" for mark, text, verdict in verdicts if verdict not in ALLOWED[mark]]


def run_of(case):
    return f"{case['catalog']}: {case['question']}"


@pytest.mark.parametrize("path", BATCHES, ids=lambda path: path.stem)
def test_each_sentence_gets_a_verdict_that_its_mark_allows(path):
    assert faults(batch(path)) == []


@pytest.mark.parametrize("name", ["claims", "false-prose", "commentary"])
def test_no_false_case_passes_and_no_true_one_is_contradicted(name):
    marked = [(run_of(case), "U" if case["true"] else "F", case["text"]) for case in cases(name)]
    twins = [(run_of(case), "F", case["twin"]) for case in cases(name) if "twin" in case]
    assert faults(marked + twins) == []


def test_most_true_claims_are_supported():
    verdicts = [checker(run_of(case)).check(case["text"]).verdict for case in cases("claims") if case["true"]]
    assert verdicts.count("supported") / len(verdicts) >= 0.75
