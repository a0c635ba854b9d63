"""A model in a tie-out's run: it proposes ties through the rail, and does nothing else."""

import pytest

from iris_wot.jobs.tieout.fields import Bulk, Sent
from iris_wot.jobs.tieout.files.formats import read_paper
from tests.support.model import MODEL, ScriptedModel, calls, fails
from tests.support.relay import relay


def run_with(model, count, **more):
    bulk = Bulk(paper=read_paper(f"Loan count was 196.\n\nThe desk signed off {count} files.".encode(), "paper.md"))
    sent = Sent(name="paper.md", sha256="0" * 64, period="1997", bulk=bulk.packed())
    run = relay("Tie out paper.md", "berka", inputs={"paper": sent.model_dump(mode="json")}, model=model, **more)
    assert run.findings == []
    return run, [each["status"] for each in run.bag["data_summary"]["numbers"]]


@pytest.mark.parametrize(("count", "status"), [(196, "tied"), (197, "untied")])
def test_a_proposal_ties_a_number_only_where_code_finds_it_equal(count, status):
    proposal = {"number": 1, "metric": "loan_count", "words": "files", "kind": "level", "groups": []}
    with ScriptedModel(tie=[calls(submit={"ties": [proposal | {"period": None, "base": None}]})]) as model:
        run, statuses = run_with(model, count)
        assert [agent for agent, _ in model.requests] == ["tie"]
    assert statuses == ["proved", status]
    assert f"the model {MODEL}. Code checked" in run.html


def test_the_rules_go_on_where_the_model_fails_if_they_may():
    with ScriptedModel(tie=[fails(400)]) as model:
        run, statuses = run_with(model, 196, settings={"fall_back_to_rules": True})
    assert statuses == ["proved", "untied"] and "Ties proposed by" not in run.html
