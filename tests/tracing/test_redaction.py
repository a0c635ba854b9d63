import base64
import html
import json
import logging
import threading
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from iris_wot.tracing.redaction import excerpt, redact, redacting
from iris_wot.tracing.spans import MAX_PAYLOAD_CHARS, recording, span

KEY = "sk/9f+Qé \"x'\\\\<7>&\n=Zt41?~~~"
HIDDEN = "[secret KEY]"
SPELLINGS = {
    "plain": str,
    "json": lambda text: json.dumps(text)[1:-1],
    "json in utf-8": lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
    "json with slashes": lambda text: json.dumps(text)[1:-1].replace("/", "\\/"),
    "json in json": lambda text: json.dumps(json.dumps(text)[1:-1])[1:-1],
    "repr": lambda text: repr(text)[1:-1],
    "bytes": lambda text: repr(text.encode())[2:-1],
    "url": quote,
    "form": quote_plus,
    "url in a url": lambda text: quote(quote(text, safe="")),
    "html": html.escape,
    "hex": lambda text: text.encode().hex(),
    "base64": lambda text: base64.b64encode(text.encode()).decode().rstrip("="),
    "base64 for urls": lambda text: base64.urlsafe_b64encode(text.encode()).decode().rstrip("="),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_each_spelling_is_found(spelling):
    with redacting({"KEY": KEY}):
        assert redact(f"a {SPELLINGS[spelling](KEY)} z") == f"a {HIDDEN} z"


@settings(max_examples=40)
@given(st.text(st.characters(codec="utf-8"), min_size=8, max_size=20))
def test_so_it_is_for_any_value(value):
    with redacting({"KEY": value}):
        assert [name for name, spell in SPELLINGS.items() if HIDDEN not in redact(spell(value))] == []


@pytest.mark.parametrize("user", ["a", "ab", "abc"])
def test_a_password_is_found_inside_basic_authentication(user):
    with redacting({"KEY": KEY}):
        left = redact(base64.b64encode(f"{user}:{KEY}!".encode()).decode())
    assert HIDDEN in left and len(left) <= len(HIDDEN) + 11


def test_the_ends_that_pydantic_quotes_are_found():
    long = "".join(f"{n:02}x" for n in range(30))
    with pytest.raises(ValidationError) as caught:
        TypeAdapter(int).validate_python(long)
    with redacting({"KEY": long}):
        assert f"'{HIDDEN}...{HIDDEN}'" in redact(str(caught.value))


def test_keys_numbers_passwords_in_urls_and_one_secret_in_another():
    with redacting({"PIN": "12345678", "DB": "postgres://app:hunter2%21x@db/12345678"}):
        found = redact({"12345678": [12345678, 7, None, "postgres://app:hunter2%21x@db/12345678", "for hunter2!x"]})
    assert found == {"[secret PIN]": ["[secret PIN]", 7, None, "[secret DB]", "for [secret DB]"]}


def test_a_long_line_of_a_secret_is_found_alone():
    with redacting({"KEY": f"{{\n  {'Ab+9' * 16}\n}}"}):
        assert redact(f"wrote {{ {'Ab+9' * 16}") == f"wrote {{ {HIDDEN}"


def test_a_text_is_redacted_before_it_is_cut():
    with redacting({"KEY": KEY}), recording("0" * 32) as rows:
        assert excerpt(f"key {KEY}", 11) == "key [secret"
        with span("long", {"iris.output": "." * (MAX_PAYLOAD_CHARS - 7) + KEY}):
            pass
    assert rows[0]["attributes"]["iris.output"].lstrip(".").startswith("[secret…")


def test_the_log_is_redacted_in_any_thread(caplog):
    def work():
        try:
            raise OSError(KEY)
        except OSError:
            logging.getLogger("library").exception("with %s", KEY)

    with redacting({"KEY": KEY}):
        (thread := threading.Thread(target=work)).start()
        thread.join()
    assert f"with {HIDDEN}" in caplog.text and f"OSError: {HIDDEN}" in caplog.text and "Zt41" not in caplog.text


def test_with_no_secrets_nothing_is_searched_or_copied():
    value = {"key": KEY}
    with redacting({}):
        assert redact(value) is value
