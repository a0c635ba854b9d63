import pytest

from iris_wot.credit.written import load
from iris_wot.documents import parse_yaml
from iris_wot.errors import Invalid


@pytest.mark.parametrize("text", ["a:\n\tb: 1\n", "a:\n  b: 1\n\u00a0\u00a0c\n", b"a:\n  b: 1\n\tc: 2\n"])
def test_an_indent_that_is_not_spaces_is_named(text):
    with pytest.raises(Invalid, match="a tab or a no-break space"):
        parse_yaml(text, "the file")


@pytest.mark.parametrize("read", [parse_yaml, load])
@pytest.mark.parametrize(
    "value", ["!!bool x", "!!timestamp x", "!!map [1]", "!!set [1]", "!!int ''", "!!binary /w==", "2025-13-45"]
)
def test_a_value_that_belies_its_type_is_named_by_its_line(read, value):
    with pytest.raises(Invalid, match="line 2 is not valid YAML"):
        read(f"a: 1\nb: {value}", "the file")


def test_a_fault_that_only_the_reading_as_text_meets_is_plain_too():
    with pytest.raises(Invalid, match="not valid YAML"):
        load("a: !!pairs [{[1]: 2}]", "the file")
