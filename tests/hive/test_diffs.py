from hypothesis import given
from hypothesis import strategies as st

from iris_wot.hive import diffs

TEXT = st.text(" \nab", max_size=30)


def sides(parts):
    return ["".join(words for kind, words in parts if kind != other) for other in ("added", "removed")]


@given(TEXT, TEXT)
def test_both_texts_can_be_read_from_their_diff(before, after):
    assert sides(diffs.words(before, after)) == [before, after]


def test_a_long_text_is_matched_where_it_differs_little_and_else_replaced_whole():
    same = "".join(f"w{number} " for number in range(50_000))
    assert diffs.words(f"{same}old {same}", f"{same}new {same}") == [
        ("same", same),
        ("removed", "old "),
        ("added", "new "),
        ("same", same),
    ]
    assert [kind for kind, _ in diffs.words(f"a {same}b", f"c {same}d")] == ["removed", "added"]


def test_no_change_of_a_value_is_missed_and_those_past_the_limit_are_counted():
    found = diffs.of_fields({"a": {"n": 1, "z": None, "e": [], "t": ""}}, {"a": {"n": True, "e": {}}})
    assert {each["label"]: (each["before"], each["after"]) for each in found["figures"]} == {
        "a.n": ("1", "true"),
        "a.e": ("[]", "{}"),
        "a.z": ("null", None),
        "a.t": ('""', None),
    }
    assert diffs.of_fields({"a": [0] * 250}, {"a": [1] * 250})["left_out"] == 250 - diffs.MAX_CHANGES
