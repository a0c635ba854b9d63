import asyncio
import json

import jsonschema
import pytest

from iris_wot.reports.claims import check_text_with_model
from tests.support.summaries import made

BANK = made({"North": (500, 5), "South": (300, 30)}, prior={"North": (400, 5), "South": (350, 9)})


def who(branch=None, prior=False):
    keys = [{"dimension": "branch", "values": [branch], "exclude": False}] if branch else []
    return {"keys": keys, "prior": prior, "along": None, "top": None, "end": "high", "mean": False}


def said(kind="value", of="North", **more):
    empty = dict.fromkeys(["against", "along", "place", "each", "tally"])
    usual = {"metric": "lent", "number": 0, "lower": False, "end": "high", "negated": False}
    return {"kind": kind, "of": who(of), **empty, **usual, **more}


def check(text, *claims, answer=None):
    prompts = []

    async def ask(system, prompt, schema):
        prompts.append(prompt)
        reply = {"sentences": [{"sentence": 0, "claims": list(claims)}]}
        jsonschema.validate(reply, schema)
        return reply if answer is None else answer

    return asyncio.run(check_text_with_model(text, BANK.query, BANK.summary, ask)), prompts


def test_a_reading_is_judged_by_the_evaluator_and_the_model_sees_no_value():
    result, (prompt,) = check("North shovelled out €500.", said())
    assert (result.verdict, result.claims[0].reader) == ("supported", "model")
    assert json.loads(prompt)["sentences"][0]["numbers"] == ["= 500 (money)"]
    assert "300" not in prompt


def test_a_change_can_be_read():
    fall = said("gap", "South", against=who("South", prior=True), lower=True)
    assert check("South wilted by €50.", fall)[0].verdict == "supported"
    assert check("South wilted by €60.", fall)[0].verdict == "contradicted"


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("North shovelled out €500 and pocketed €7.", said()),
        ("South and North jostled over €500.", said()),
        ("South wilted by €500.", said()),
        ("North did not shovel out €500.", said()),
        ("Gotham shovelled out €800.", said(of=None)),
        ("North wobbled by €500 in 2024.", said()),
        ("North, the lowest, wobbled by €500.", said()),
        ("North wobbled by €500 because of a campaign.", said()),
        ("North wobbled by €500.", said(number=3)),
        ("North wobbled by €500.", said(metric="nonsense")),
        ("North wobbled by €400.", said() | {"of": who("North", prior=True)}),
        ("South undercuts North by €200.", said("gap", "North", against=who("South"))),
    ],
)
def test_a_reading_that_leaves_something_out_supports_nothing(text, claim):
    assert check(text, claim)[0].verdict == "unverifiable"


@pytest.mark.parametrize("text", ["North lent €300.", "North lent €500."])
def test_the_model_is_not_asked_where_code_has_an_answer(text):
    result, prompts = check(text, said(of="South"))
    assert prompts == []
    assert (result.verdict == "supported") == ("500" in text)


def test_an_answer_of_the_wrong_form_changes_nothing():
    assert check("North shovelled out €500.", answer={"verdict": "supported"})[0].verdict == "unverifiable"
