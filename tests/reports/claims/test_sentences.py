"""Whole sentences against real data. The batches in `sentences/` are model-written and model-labelled."""

from pathlib import Path

import pytest

from iris_wot.questions import read_question
from iris_wot.reports.claims import Checker
from tests.support.claims import batch, checker
from tests.support.shapes import answered
from tests.support.shared import cases
from tests.support.warehouse import source

BATCHES = sorted((Path(__file__).parent / "sentences").glob("*.txt"))


def assert_scores(verdicts, floor):
    assert [text for true, text, verdict in verdicts if not true and verdict in ("supported", "no_claims")] == []
    assert [text for true, text, verdict in verdicts if true and verdict == "contradicted"] == []
    true = [verdict for true, _, verdict in verdicts if true]
    assert true.count("supported") / len(true) >= floor


@pytest.mark.parametrize("path", BATCHES, ids=lambda path: path.stem)
def test_no_false_sentence_passes_and_most_true_ones_do(path):
    assert_scores([(true, text, checker(run).check(text).verdict) for run, true, text in batch(path)], 0.85)


def test_the_acceptance_sample():
    checkers, verdicts = {}, []
    for case in cases("claims"):
        if (question := case["question"]) not in checkers:
            run = answered(read_question(question, source(case["catalog"])))
            checkers[question] = Checker(run.query, run.summary)
        verdicts.append((case["true"], case["text"], checkers[question].check(case["text"]).verdict))
    assert_scores(verdicts, 0.95)
