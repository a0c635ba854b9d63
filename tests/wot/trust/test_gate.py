from datetime import UTC, datetime, timedelta

import pytest
from biscuit_auth import Biscuit, BlockBuilder, PublicKey

from iris_wot.errors import Unavailable
from iris_wot.wot.trust.gate import Denied, Gate
from iris_wot.wot.trust.keys import SigningKey
from iris_wot.wot.trust.tokens import mint_all
from tests.support.plans import plan

KEY = SigningKey()
PLAN = plan("a > b, b > c")
SOON = datetime.now(UTC) + timedelta(days=1)


def token(agent="a", key=KEY, run="r", scope=None, expires=SOON):
    return mint_all(key, PLAN, run, scope or {}, expires)[agent]


def admit(given, design=PLAN.digest):
    return Gate(KEY.public).admit(given, run="r", design=design, agent="a")


@pytest.mark.parametrize(
    ("code", "attempt"),
    [
        ("missing", lambda: admit(None)),
        ("forged", lambda: admit("not a token")),
        ("forged", lambda: admit(token(key=SigningKey()))),
        ("expired", lambda: admit(token(expires=SOON - timedelta(days=2)))),
        ("run", lambda: admit(token(run="another"))),
        ("design", lambda: admit(token(), design="another")),
        ("agent", lambda: admit(token("b"))),
        ("edge", lambda: admit(token()).allow_hop("c", "chain")),
        ("edge", lambda: admit(token()).allow_hop("b", "route")),
        ("edge", lambda: admit(token()).allow_hop('b"); allow if true; //', "chain")),
        ("tool", lambda: admit(token()).allow_tool("publish")),
        ("tool", lambda: admit(token()).allow_tool("\ud800")),
    ],
)
def test_the_gate_denies(code, attempt):
    with pytest.raises(Denied) as denial:
        attempt()
    assert denial.value.code == code


def test_a_holder_cannot_widen_a_token():
    widened = Biscuit.from_base64(token(), PublicKey(KEY.public)).append(BlockBuilder('edge("c", "chain");'))
    permit = admit(widened.to_base64())
    permit.allow_hop("b", "chain")
    with pytest.raises(Denied):
        permit.allow_hop("c", "chain")


def test_a_scope_travels_as_text():
    scope = {"region": ['"); tool("publish', "Île-de-France"]}
    permit = admit(token(scope=scope))
    assert permit.scope == scope
    with pytest.raises(Denied):
        permit.allow_tool("publish")


def test_a_key_is_kept_private_and_survives_a_restart(tmp_path):
    path = tmp_path / "tokens.key"
    assert SigningKey.load(path).public == SigningKey.load(path).public
    assert path.stat().st_mode & 0o077 == 0
    path.write_text("rubbish")
    with pytest.raises(Unavailable, match="holds no key"):
        SigningKey.load(path)
