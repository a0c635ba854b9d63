"""Who may do what. Signing in is tested on an application with a ledger and no Ray; the rest on the real server."""

import re
import time
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest
from fastapi import HTTPException
from fastapi.testclient import TestClient
from joserfc.jwk import RSAKey

from iris_wot.accounts import Right
from iris_wot.errors import Conflict
from iris_wot.hive import sessions, users
from iris_wot.hive.config import Config
from iris_wot.hive.health import Health
from iris_wot.hive.ledger import Ledger
from iris_wot.hive.users import User
from iris_wot.hive.webs import Webs
from iris_wot.jobs.web.banking import BankingWeb
from iris_wot.server.app import create_app
from iris_wot.server.guard import MAX_BODY_BYTES
from iris_wot.server.limits import Allowance
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.database import writing
from tests.support.papers import tie_out
from tests.support.provider import CLIENT, SECRET, Provider
from tests.support.server import Api, eventually

HERE = "http://localhost"


class AppClient(TestClient):
    def __init__(self, folder, peer="127.0.0.1", **server):
        ledger = Ledger(f"sqlite:///{folder}/ledger.sqlite")
        hive = SimpleNamespace(config=Config(server=server), ledger=ledger, webs=Webs(BankingWeb()))
        hive.health = Health(ledger.engine)
        app = create_app(hive, "owner")
        super().__init__(app, HERE, follow_redirects=False, client=(peer, 1))
        self.engine = ledger.engine
        self.token = users.add_user(self.engine, User(name="ada", roles=("reviewer",)))

    def change(self, function, *arguments):
        with writing(self.engine) as connection:
            return function(connection, *arguments)

    def sign_in(self, **fields):
        return self.post("/sign-in", data=fields or {"token": self.token})

    @property
    def csrf(self):
        return {"X-CSRF-Token": re.search(r'name="csrf" content="(\w+)"', self.get("/library").text)[1]}

    @property
    def admitted(self):
        return self.get("/api/runs").status_code == 200


@pytest.fixture
def app_client(tmp_path):
    with ExitStack() as stack:
        yield lambda **server: stack.enter_context(AppClient(tmp_path, **server))


def test_a_link_survives_a_prefetch_and_signs_in_once(app_client):
    client = app_client()
    link = client.change(sessions.link, HERE, "ada")
    secret = link.partition("link=")[2]
    assert all("Continue as ada" in client.get(link).text for _ in range(2)) and not client.admitted
    assert client.get("/api/runs", headers={"Authorization": f"Bearer {secret}"}).status_code == 401
    done = client.sign_in(link=secret)
    assert done.headers["location"] == "/review" and client.admitted
    assert {"httponly", "samesite=lax"} <= set(done.headers["set-cookie"].lower().split("; "))
    assert client.sign_in(link=secret).status_code == 401
    assert "has been used" in client.get(link).text
    stored = str(client.change(lambda connection: connection.execute(tables.tokens.select()).all()))
    assert client.token not in stored and client.cookies["iris_session"] not in stored


def test_a_session_ends_by_sign_out_by_revocation_and_by_age(app_client, monkeypatch):
    client = app_client()
    client.sign_in()
    cookie = {"Cookie": f"iris_session={client.cookies['iris_session']}"}
    assert client.post("/sign-out", headers=client.csrf).status_code == 204
    assert client.get("/api/runs", headers=cookie).status_code == 401
    client.sign_in()
    with monkeypatch.context() as patch:
        patch.setattr(users, "time", SimpleNamespace(time=lambda: time.time() + 13 * 3600))
        assert not client.admitted
    assert client.admitted
    client.change(users.revoke_tokens, "ada")
    assert not client.admitted and client.sign_in().status_code == 401


def test_a_cookie_changes_nothing_without_the_pages_own_token_and_origin(app_client):
    client = app_client()
    assert (
        client.post("/sign-in", data={"token": client.token}, headers={"Origin": "http://other.test"}).status_code
        == 403
    )
    client.sign_in()
    elsewhere = [{"Origin": "http://localhost:1"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}]
    for headers in ({}, {"X-CSRF-Token": "0"}, *(client.csrf | each for each in elsewhere)):
        assert client.post("/api/runs", json={}, headers=headers).status_code == 403
    assert "not valid" in client.post("/api/runs", json=[], headers=client.csrf | {"Origin": HERE}).text
    assert client.get("/api/runs", headers={"Authorization": "Bearer wrong"}).status_code == 401


def test_a_sign_in_leads_back_only_to_a_page_of_iris(app_client):
    client = app_client()
    assert client.get("/library?q=a").headers["location"] == "/sign-in?next=%2Flibrary%3Fq%3Da"
    for to in ("/library?q=a", "//other.test", "/\\other.test", "https://other.test", "/\t/other.test"):
        expected = to if to.startswith("/library") else "/review"
        assert client.sign_in(token=client.token, next=to).headers["location"] == expected


def test_only_first_start_users_stay_signed_in_side_by_side(app_client):
    client = app_client()
    assert client.change(sessions.welcome, HERE) == {}
    for user in users.FIRST_USERS:
        client.sign_in(token=users.add_user(client.engine, user))
    assert client.post("/switch", json={"name": "demo-reviewer"}, headers=client.csrf).headers["location"] == "/review"
    client.sign_in()
    assert client.post("/switch", json={"name": "demo-analyst"}, headers=client.csrf).status_code == 404


def test_the_first_real_user_ends_the_links_and_sessions_of_the_first_start(tmp_path):
    with writing(Ledger(f"sqlite:///{tmp_path}/ledger.sqlite").engine) as connection:
        analyst, reviewer, _ = (link.partition("link=")[2] for link in sessions.welcome(connection, HERE).values())
        session = users.issue_token(connection, sessions.redeem(connection, analyst).name, "cookie")
        users.enrol(connection, User(name="ada", roles=("analyst",)))
        assert not sessions.redeem(connection, reviewer) and not users.holder_of(connection, session, "cookie")


def test_a_user_whom_the_release_stored_opens_with_no_right(app_client):
    client = app_client()
    body = '{"name":"ada","roles":["reviewer"],"scope":{},"subject":null}'
    client.change(lambda connection: connection.execute(tables.users.update().values(body=body)))
    assert client.change(users.holder_of, client.token) == User(name="ada", roles=("reviewer",), rights=())


def test_hosts_are_loopback_addresses_or_configured(app_client):
    client = app_client(hosts=["*.bank.test"], public_url="https://iris.test")
    good = ["localhost:8470", "127.0.0.1", "[::1]:80", "a.localhost", "10.0.0.5", "IRIS.test", "x.bank.test:443"]
    bad = ["other.test", "localhost.other.test", "127.0.0.1.other.test", "iris.test@other.test", "bank.test", ""]
    assert [client.get("/sign-in", headers={"Host": host}).status_code for host in good + bad] == [200] * 7 + [400] * 6
    assert client.get("/healthz", headers={"Host": "other.test"}).status_code == 200
    assert "secure" in client.sign_in().headers["set-cookie"].lower()


def test_limits_on_size_rate_and_failed_sign_ins(app_client):
    client = app_client(requests_per_minute=3, failed_sign_ins_per_minute=2)
    ada, owner = ({"Authorization": f"Bearer {token}"} for token in (client.token, "owner"))
    large = b" " * (MAX_BODY_BYTES + 1)
    for content in (large, iter([large])):
        assert client.post("/api/runs", content=content, headers=owner).status_code == 413
    assert [client.get("/api/runs", headers=ada).status_code for _ in range(3)] == [200] * 3
    refused = client.get("/api/runs", headers=ada)
    assert (
        refused.status_code == 429 and "server.requests_per_minute" in refused.text and refused.headers["retry-after"]
    )
    assert client.get("/api/runs", headers=owner).status_code == 200
    assert [client.sign_in().status_code for _ in range(4)] == [303] * 4
    assert [client.sign_in(token="wrong").status_code for _ in range(3)] == [401, 401, 429]


@pytest.mark.parametrize(("peer", "neighbour"), [("10.1.2.3", 401), ("10.2.0.1", 429)])
def test_failed_sign_ins_count_by_the_address_that_a_trusted_proxy_gives(app_client, peer, neighbour):
    client = app_client(peer=peer, trusted_proxies=["10.1.0.0/16"], failed_sign_ins_per_minute=1)
    forwarded = ["192.0.2.1", "192.0.2.9, 192.0.2.1", "192.0.2.2"]
    tries = [client.post("/sign-in", data={"token": "wrong"}, headers={"X-Forwarded-For": each}) for each in forwarded]
    assert [each.status_code for each in tries] == [401, 429, neighbour]


def test_an_allowance_refills():
    now = [0.0]
    allowance = Allowance(2, "tries", "setting", lambda: now[0])
    allowance.spend("a"), allowance.spend("a")
    with pytest.raises(HTTPException, match="Try again in 30 s"):
        allowance.spend("a")
    now[0] = 30
    allowance.spend("a")


@pytest.fixture(scope="module")
def provider():
    with Provider() as running:
        yield running


@pytest.fixture
def sso(app_client, provider):
    roles = {"risk-committee": "reviewer", "finance": "analyst"}
    oidc = {"issuer": provider.url, "client_id": CLIENT, "client_secret": SECRET, "roles": roles}
    client = app_client(
        oidc=oidc | {"roles_claim": "realm.groups", "scope_claim": "data", "rights": {"lending": "deals"}}
    )
    person = {"sub": "1", "preferred_username": "grace", "realm": {"groups": ["risk-committee", "x"]}, "data": "*"}

    def visit(on_return=lambda: None, userinfo=None, **claims):
        provider.claims = {name: value for name, value in (person | claims).items() if value is not None}
        provider.userinfo = userinfo
        away = client.get("/sso/start?next=/library").headers["location"]
        back = httpx.get(away, trust_env=False).headers["location"]
        on_return()
        return client.get(back)

    client.visit = visit
    client.vouched = lambda: [user for user in client.change(users.list_users) if user.subject]
    return client


def test_single_sign_on_takes_roles_and_scope_from_claims_each_time(sso):
    assert "single sign-on" in sso.get("/sign-in").text
    assert sso.visit().headers["location"] == "/library" and sso.get("/review").status_code == 200
    earlier = {"Cookie": f"iris_session={sso.cookies['iris_session']}"}
    sso.cookies.clear()
    sso.visit(preferred_username="ada", realm={"groups": "finance"}, data=["region=Prague"])
    assert [(u.name, u.roles, u.scope) for u in sso.vouched()] == [("grace", ("analyst",), {"region": ["Prague"]})]
    assert sso.get("/review").status_code == 403 and sso.get("/api/runs", headers=earlier).status_code == 401
    assert sso.visit(realm={}).status_code == 403 and not sso.admitted


@pytest.mark.parametrize(
    ("claims", "status"),
    [
        ({"aud": "another"}, 401),
        ({"iss": "https://other.test"}, 401),
        ({"exp": 1}, 401),
        ({"nonce": "another"}, 401),
        ({"realm": {"groups": ["engineer"]}}, 403),
        ({"data": None}, 403),
        ({"data": ["Prague"]}, 403),
        ({"preferred_username": "ADA"}, 403),
        ({"preferred_username": "local"}, 403),
    ],
)
def test_single_sign_on_turns_away(sso, claims, status):
    assert sso.visit(**claims).status_code == status
    assert not sso.admitted and not sso.vouched()


def test_single_sign_on_needs_the_providers_key_and_the_browser_that_began(sso, provider, monkeypatch):
    assert sso.visit(on_return=sso.cookies.clear).status_code == 401
    monkeypatch.setattr(provider, "signing_key", RSAKey.generate_key(2048))
    assert sso.visit().status_code == 401 and not sso.admitted


THIN = {"preferred_username": None, "realm": None, "data": None}
ABOUT = {"sub": "1", "preferred_username": "grace", "realm": {"groups": ["finance", "lending"]}, "data": ["region=A"]}


def access(sso):
    return [(user.name, *user.roles, *user.rights, user.scope) for user in sso.vouched()]


def test_userinfo_fills_the_gaps_of_an_id_token_and_overrules_nothing(sso):
    assert sso.visit(userinfo=ABOUT, **THIN).status_code == 303
    assert access(sso) == [("grace", "analyst", "deals", {"region": ["A"]})]
    sso.visit(userinfo=ABOUT, **THIN | {"realm": {"other": 1}, "data": ["region=B"]})
    assert access(sso) == [("grace", "analyst", "deals", {"region": ["B"]})]
    sso.visit(userinfo=ABOUT, data=None)
    assert access(sso) == [("grace", "reviewer", {"region": ["A"]})]
    assert sso.visit(userinfo=ABOUT, **THIN | {"realm": {"groups": []}}).status_code == 403


@pytest.mark.parametrize(
    ("userinfo", "status"),
    [(500, 503), (401, 503), ([1], 503), ({}, 401), (ABOUT | {"sub": "2", "data": "*"}, 401)],
)
def test_a_userinfo_that_fails_or_speaks_of_another_changes_nobodys_access(sso, userinfo, status):
    assert sso.visit(userinfo=userinfo, **THIN).status_code == status and not sso.vouched()
    sso.visit(userinfo=ABOUT, **THIN)
    before = sso.vouched()
    assert sso.visit(userinfo=userinfo, data=None).status_code == status
    assert sso.vouched() == before and sso.admitted


def test_an_id_token_that_says_everything_needs_no_userinfo(sso):
    assert sso.visit(userinfo=500).status_code == 303


def test_the_provider_alone_gives_and_takes_the_rights_of_its_users(sso):
    sso.visit(realm={"groups": ["finance", "lending"]})
    with pytest.raises(Conflict, match="come from single sign-on"):
        sso.change(users.set_right, "grace", Right.DEALS, False)
    sso.visit(realm={"groups": ["finance", "deals"]})
    assert access(sso) == [("grace", "analyst", {})]


def test_the_token_of_a_single_sign_on_user_works_only_while_the_provider_vouches_for_them(sso, monkeypatch):
    sso.visit()
    token = sso.change(users.issue_token, "grace")

    def works(token):
        return sso.get("/api/runs", headers={"Authorization": f"Bearer {token}"}).status_code == 200

    assert works(token)
    for module in (users, sessions):
        monkeypatch.setattr(module, "time", SimpleNamespace(time=lambda: time.time() + 13 * 3600))
    assert works(sso.token) and not works(token) and sso.sign_in(token=token).status_code == 401
    sso.visit()
    assert works(token)


def test_a_provider_that_is_down_is_named(app_client):
    with Provider() as stopped:
        pass
    answer = app_client(oidc={"issuer": stopped.url, "client_id": CLIENT}).get("/sso/start")
    assert answer.status_code == 503 and stopped.url in answer.text


def test_every_route_needs_a_user_and_every_route_of_a_run_hides_it_from_other_scopes(server, app_client):
    """The routes are read from the application, so that a new one is covered unasked."""
    requester = server.user("analyst", branch=["Lyon"])
    outsiders = [server.user("analyst"), server.user("reviewer", "engineer", branch=["Paris"])]
    insider = server.user("reviewer", "engineer", branch=["Lyon", "Paris"])
    run = requester.ask("Loan portfolio by branch Q4")
    pack = requester.ask("", pack={"title": "Ours", "sections": ["NPL ratio by branch"]})
    paper = tie_out(requester, b"The NPL ratio was 9.99%.", period="2025-Q4")

    def address(pattern, run):
        known = {"run_id": run["id"], "conversation": run["id"], "sha256": run["report_sha256"], "at": "0"}
        known["other_id"] = run["id"]
        return re.sub(r"{(\w+)}", lambda name: (known | {"span_id": run["id"][16:]}).get(name[1], "csv"), pattern)

    routes = [(method, path) for path, methods in app_client().app.openapi()["paths"].items() for method in methods]
    assert len(routes) > 30
    for method, pattern in routes:
        path = address(pattern, run)
        if path not in ("/healthz", "/sign-in"):
            answer = httpx.request(method, server.url + path, trust_env=False)
            assert answer.status_code == (401 if path.startswith("/api") else 303), pattern
        for outsider in outsiders:
            answer = outsider.request(method, path, params={"q": "Lyon"} if "search" in path else None)
            if run["id"] in path:
                assert answer.status_code == (403 if outsider is outsiders[0] and "/traces" in path else 404), pattern
            else:
                assert run["id"] not in answer.text, pattern
        if method == "get" and "{run_id}" in pattern and not pattern.startswith("/api"):
            path = address(pattern, {"write": pack, "picker": pack, "{at}": paper}.get(pattern.split("/")[-1], run))
            answer = insider.get(path, params={"q": "Lyon", "figure": "F1"})
            assert answer.status_code == 200 and "Marseille" not in answer.text
            assert "default-src 'none'" in answer.headers["content-security-policy"]
            assert requester.get(path, params={"figure": "F1"}).status_code == (403 if "/traces" in path else 200)
    eventually(lambda: "fetch" in insider.get("/traces/overview").text)
    assert "No runs" in server.user("engineer", branch=["Nowhere"]).get("/traces/overview").text
    assert requester.get("/review").status_code == 403
    chat = requester.get("/").text
    assert "Stage 2 ratio by quarter" in chat and "Marseille" not in chat + requester.of(run).text + str(
        insider.spans(run)
    )


def test_an_old_run_fetches_nothing_new_for_a_user_whose_scope_was_narrowed(server):
    mover, reviewer = server.user("analyst"), server.user("reviewer")
    run = mover.ask("Amount disbursed in Lyon in 2025")
    with writing(engine := server.engine()) as connection:
        users.replace_user(connection, User(name=mover.name, roles=("analyst",), scope={"branch": ["Lyon"]}))
        mover = Api(server.url, users.issue_token(connection, mover.name))
    engine.dispose()
    assert mover.of(run, "report").status_code == 200
    assert mover.decide(run, "revise", note="in Marseille").status_code == 403
    assert mover.post(f"/api/runs/{run['id']}/recheck").status_code == 403
    assert mover.post("/api/runs", json={"question": "in 2026", "follows": run["id"]}).status_code == 403
    assert reviewer.decide(run, "revise", note="in Marseille").status_code == 409
    assert reviewer.post(f"/api/runs/{run['id']}/recheck").status_code == 200
    assert mover.decide(run, "refuse").status_code == 200


def test_the_command_line_prints_a_link_to_the_running_server(server):
    name = server.user("analyst").name
    link = server.cli("user", "link", name).stdout.splitlines()[-1]
    assert link.startswith(server.url) and f"Continue as {name}" in httpx.get(link, trust_env=False).text
    assert "no user named" in server.cli("user", "link", "nobody").stderr
