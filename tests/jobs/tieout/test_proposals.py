"""A model may say what a number is of, and code checks it."""

import pytest

from iris_wot.wot.agent.gateway import ModelGateway
from iris_wot.wot.agent.model import for_one_answer
from iris_wot.wot.agent.settings import ModelSettings
from iris_wot.wot.agent.usage import Usage
from tests.support.model import MODEL, ScriptedModel, calls
from tests.support.tying import tied

TEXT = "Receivables in Lyon were €113.9m."
TIE = {"number": 0, "metric": "outstanding_balance", "words": "Receivables", "kind": "level"}
TIE |= {"groups": [0], "period": None, "base": None}


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as scripted:
        yield scripted


def with_model(model, text, *ties):
    settings = ModelSettings(model=MODEL, url=model.url)
    model.play(tie=[calls(submit={"ties": list(ties)})])

    async def ask(system, prompt, schema):
        asked = for_one_answer(ModelGateway(settings), settings, "tie", system, schema, Usage(), "submit")
        return (await asked.ask(prompt)).answer

    return tied(text, ask=ask).numbers


def test_a_proposal_that_holds_ties_the_number_and_says_who_read_it(model):
    assert tied(TEXT).numbers[0].status == "untied"
    [number] = with_model(model, TEXT, TIE)
    assert (number.status, number.value) == ("tied", "113891815")
    assert number.note == "A model took “Receivables” for this measure."
    assert TEXT in model.prompt("tie") and "113891815" not in model.prompt("tie")


@pytest.mark.parametrize(
    ("text", "ties"),
    [
        (TEXT.replace("113.9", "110.0"), [TIE]),
        (TEXT.replace("113.9", "966.5"), [TIE | {"groups": []}]),
        (TEXT, [TIE | {"words": "loan book"}]),
        (TEXT, [TIE | {"groups": [3]}]),
        (TEXT, [TIE | {"metric": "receivables"}]),
        (TEXT, [TIE | {"metric": "deposit_balance"}, TIE]),
        (TEXT, [{"number": 0}]),
        (TEXT.replace("were", "will be"), [TIE]),
        (TEXT.replace("were", "in 2024 were"), [TIE]),
    ],
)
def test_any_other_leaves_it_untied(model, text, ties):
    assert [each.status for each in with_model(model, text, *ties)] == ["untied"]
