import json

import pytest

from iris_wot.cli.scoring import difference, read_cases
from iris_wot.errors import Invalid

GIVEN = [
    {"code": "01", "mean": "10.33", "rate": "0.1538461538", "count": 3},
    {"code": "1", "mean": None, "rate": "0.5000000000", "count": 0},
]
DECLINE = {"declined": True}


def write(path, *cases):
    path.write_text("\n".join(json.dumps({"question": question, "expect": expect}) for question, expect in cases))
    return path


@pytest.mark.parametrize(
    ("expected", "fault"),
    [
        ([{"code": "1", "mean": None}, {"code": "01", "mean": "10.3333333"}], ""),
        ([{"rate": "0.5"}, {"rate": "0.15384615"}], ""),
        ([{"code": "1", "count": "3"}, {"code": "01", "count": "0"}], "count is 3 for 01, and 0 was expected"),
        ([{"mean": "0"}, {"mean": "10.33"}], "mean is"),
        ([{"mean": None}, {"mean": "10.34"}], "mean is 10.33"),
        ([{"rate": "0.5"}, {"rate": "0.154"}], "rate is"),
        ([{"count": "0"}, {"count": "3.004"}], "count is"),
        ([{"count": "0"}, {"count": "NaN"}], "count is"),
        ([{"count": 3}], "2 row(s), and 1 expected"),
        ([{"total": 3}, {"total": 0}], "no column total"),
    ],
)
def test_rows_match_in_any_order_to_the_cent_and_to_eight_places(expected, fault):
    found = difference(expected, GIVEN, ["code"])
    assert fault in found and bool(found) == bool(fault)


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("[1]", "line 3 is no JSON object"),
        ("[" * 100_000, "line 3 is no JSON object"),
        ('{"question": "q"}', "expect: is required"),
        ('{"question": "q", "expect": {}}', 'either "rows" or "declined"'),
        ('{"question": "q", "expect": {"rows": [{"a": 1}, {"b": 1}]}}', "same columns"),
    ],
    ids=range(5),
)
def test_a_bad_case_is_named_by_its_line(tmp_path, line, told):
    file = tmp_path / "cases.jsonl"
    good = '\ufeff{"id": 1, "question": "q", "expect": {"rows": []}, "author": "me"}\r\n\r\n'
    file.write_text(good)
    assert [case.id for case in read_cases(file)] == ["1"]
    file.write_text(good + line)
    with pytest.raises(Invalid, match=told):
        read_cases(file)


def test_right_declined_and_wrong_are_told_apart_and_only_wrong_fails(server, tmp_path):
    analyst, question = server.user("analyst"), "Number of loans by product"
    rows = server.owner.ask(question)["bag"]["data_result"]["rows"]
    harmless = [(question, {"rows": rows[::-1]}), ("What is the weather?", DECLINE), ("Tell a joke", {"rows": rows})]
    done = server.cli("eval", write(tmp_path / "a.jsonl", *harmless), "--token", analyst.token)
    assert done.returncode == 0 and "2 of 3 right (66.7%); 1 declined, 0 wrong, 0 failed." in done.stdout

    file = write(tmp_path / "b.jsonl", (question, {"rows": rows[1:]}), (question, DECLINE))
    done = server.cli("eval", file, "--json", "--token", analyst.token)
    assert (done.returncode, json.loads(done.stdout)["wrong"]) == (1, 2)
    assert analyst.get("/api/runs", params={"state": "parked"}).json()["runs"] == []

    file.write_text(json.dumps({"question": question, "catalog": "nowhere", "expect": DECLINE}))
    assert "iris load" in server.cli("eval", file).stderr


def test_a_model_is_scored_and_is_not_credited_with_the_rules_work(server, model_server, scripted, tmp_path):
    question = "Outstanding balance by branch in 2025"
    file = write(tmp_path / "a.jsonl", (question, {"rows": server.owner.ask(question)["bag"]["data_result"]["rows"]}))
    scripted.play()  # It answers every agent with idle prose.
    score = json.loads(model_server.cli("eval", file, "--json").stdout)
    assert (score["right"], score["stood_in"]) == (1, 1)
    assert "interpret" in score["cases"][0]["stood_in"] and score["model_calls"] > 0
