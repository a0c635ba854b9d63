import pytest

from iris_wot.documents import parse_yaml
from iris_wot.errors import Invalid


@pytest.mark.parametrize("text", ["a:\n\tb: 1\n", "a:\n  b: 1\n\u00a0\u00a0c\n", b"a:\n  b: 1\n\tc: 2\n"])
def test_an_indent_that_is_not_spaces_is_named(text):
    with pytest.raises(Invalid, match="a tab or a no-break space"):
        parse_yaml(text, "the file")
