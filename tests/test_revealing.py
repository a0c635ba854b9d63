import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iris_wot.revealing import as_json, for_terminal, hides, pieces


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("FR76\u202e0001", r'"FR76\u202e0001"'),
        ("1\u200b0\u00ad0", r'"1\u200b0\u00ad0"'),
        ("a\u3164\ufe0f\U000e0041", r'"a\u3164\ufe0f\udb40\udc41"'),
        ("a\u2028b\u00a0c\x9b\x7f", r'"a\u2028b\u00a0c\u009b\u007f"'),
        ("10\u0338", r'"10\u0338"'),
        ("P\u0430ypal", r'"P\u0430ypal"'),
        ("\\\u0430pple", r'"\\\u0430pple"'),
        ("e" + "\u0301" * 4, '"e' + "\u0301" * 3 + r'\u0301"'),
    ],
)
def test_what_does_not_show_or_looks_like_another_is_written_as_its_escape(text, shown):
    assert hides(as_json(text)) and for_terminal(as_json(text)) == shown


@pytest.mark.parametrize("text", ["Café Lumière", "Иван\nПетров", "हिन्दी", "東京 €5", r"\u202e", "e\u0301"])
def test_ordinary_text_is_left_as_it_is(text):
    assert pieces(as_json(text)) == [("plain", json.dumps(text, ensure_ascii=False))]


def test_a_name_from_right_to_left_is_kept_apart_from_the_digits_after_it():
    assert pieces("דוד לוי 12 34") == [("reversed", "דוד לוי"), ("plain", " 12 34")]
    assert not hides("דוד לוי") and for_terminal("ד 12") == r"\u05d3 12"


@given(st.text())
def test_what_is_shown_reads_back_as_the_very_value(text):
    shown = for_terminal(as_json(text))
    assert json.loads(shown) == text and shown.isprintable()
