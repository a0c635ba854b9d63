"""A ClickHouse server as an operator sets it up: TLS, a password, the least grants and a profile with caps."""

import json
import logging
import time
from contextlib import closing
from unittest.mock import patch
from zipfile import ZipFile

import pytest
import sqlglot
from clickhouse_connect.driver.exceptions import ClickHouseError

from iris_wot.errors import Invalid, Unavailable
from iris_wot.hive.backup import tables
from iris_wot.hive.clickhouse import Traces, connector, services
from iris_wot.hive.clickhouse_url import client_options
from iris_wot.hive.config import load_config
from iris_wot.home import Home
from iris_wot.jobs.web.footing import BANKING
from iris_wot.server import clickhouse_grants
from iris_wot.server.doctor import examine
from iris_wot.tracing.settings import TraceSettings
from iris_wot.tracing.spans import PAYLOADS, root_span
from iris_wot.warehouse.result import Statement
from iris_wot.warehouse.store import Store
from tests.support.clickhouse import GRANTS, PASSWORD
from tests.support.server import iris
from tests.support.tls import listening, self_signed, terminator

DAY = 86_400


@pytest.fixture
def doctor(tmp_path, monkeypatch):
    def check(url):
        monkeypatch.setenv("IRIS_CLICKHOUSE_URL", url)
        return next(result for result in examine(Home(tmp_path)) if result.check == "clickhouse")

    return check


def test_https_sends_no_plain_text_on_any_port():
    received = []
    with listening(lambda connection: received.append(connection.recv(2**16))) as port, pytest.raises(ClickHouseError):
        connector("", f"https://iris:{PASSWORD}@127.0.0.1:{port}/iris")()
    assert {data[:2] for data in received} == {b"\x16\x03"}  # each is a TLS handshake
    assert not any(b"Authorization" in data or b"SELECT" in data for data in received)


def test_a_tls_session_with_a_private_ca(clickhouse, tmp_path, doctor):
    files = self_signed(tmp_path)
    with terminator(clickhouse.port, files, []) as port:
        found = doctor(f"https://iris:{PASSWORD}@127.0.0.1:{port}/iris?ca_cert={files[0]}")
    assert found.ok, found.message
    assert "over TLS; it takes writes" in found.message


@pytest.mark.parametrize(("address", "trusted"), [("127.0.0.1", False), ("127.0.0.2", True)])
def test_a_certificate_of_an_unknown_ca_or_another_host_gets_nothing(clickhouse, tmp_path, address, trusted):
    files, passed = self_signed(tmp_path, address), []
    with terminator(clickhouse.port, files, passed) as port, pytest.raises(ClickHouseError, match="CERTIFICATE_VERIFY"):
        connector("", f"https://iris:{PASSWORD}@127.0.0.1:{port}/iris" + f"?ca_cert={files[0]}" * trusted)()
    assert passed == []


@pytest.mark.parametrize(
    ("url", "interface"),
    [("HTTPS://h", "https"), ("https://h:8123", "https"), ("http://h:8443", "https"), ("http://u:p@ss@h/d", "http")],
)
def test_which_urls_use_tls(url, interface):
    assert client_options(url)["interface"] == interface


@pytest.mark.parametrize(
    ("url", "fault"),
    [
        ("clickhouse://u:s3cret@h:9000/d", "must start with https://"),
        ("htps://u:s3cret@h/d", "must start with https://"),
        ("u:s3cret@h/d", "must start with https://"),
        ("https://u:s3cret/x@h/d", "percent-encode"),
        ("https://u:123?s3cret@h/d", "percent-encode"),
        ("https://u:#s3cret@h/d", "percent-encode"),
        ("https://u:[s3cret]@h:x/d", "percent-encode"),
        ("https:///s3cret", "host"),
        ("https://u:s3cret@h/d?verify=false", "always checked"),
        ("https://h/d?user=u&password=s3cret", "unknown option"),
        ("https://u:s3cret@h/d?interface=http", "unknown option"),
        ("http://u:s3cret@h/d?ca_cert=/ca.pem", "must start with https://"),
    ],
)
def test_a_bad_url_is_refused_without_its_password(tmp_path, monkeypatch, url, fault):
    monkeypatch.setenv("IRIS_CLICKHOUSE_URL", url)
    with pytest.raises(Invalid, match=f"clickhouse_url: .*{fault}") as refused:
        load_config(Home(tmp_path))
    assert "s3cret" not in str(refused.value)


@pytest.mark.parametrize(
    ("right", "wrong"), [(PASSWORD, f"{PASSWORD}2"), ("http:", "https:"), ("/iris$", "/none"), ("iris:", "nobody:")]
)
def test_no_failure_to_connect_shows_the_password(clickhouse, doctor, caplog, right, wrong):
    caplog.set_level(logging.DEBUG)
    url = f"{clickhouse.url()}$".replace(right, wrong).removesuffix("$")
    with pytest.raises(Unavailable, match="Cannot open ClickHouse") as refused:
        services("", url, TraceSettings(), {}, ())
    assert not (found := doctor(url)).ok
    assert PASSWORD not in f"{refused.value}{found.message}{caplog.text}"


def test_a_server_that_is_refused_by_clickhouse_says_so_without_the_password(clickhouse, tmp_path):
    url = clickhouse.url().replace(PASSWORD, f"{PASSWORD}2")
    done = iris("serve", "--port=0", "--home", tmp_path, env={"IRIS_CLICKHOUSE_URL": url})
    assert (done.returncode, "Cannot open ClickHouse" in done.stderr) == (1, True), done.stderr
    assert PASSWORD not in done.stdout + done.stderr
    assert not [file for file in tmp_path.rglob("*") if file.is_file() and PASSWORD.encode() in file.read_bytes()]


def test_the_least_grants_serve_traces_retention_backup_and_restore(clickhouse, tmp_path):
    opened = services(
        "",
        clickhouse.url(),
        TraceSettings(payload_days=10, span_days=200),
        BANKING.services,
        BANKING.index_tables,
    )
    traces, now = opened["traces"], time.time()
    ids = {age: f"{age:032x}" for age in (1, 20, 300)}
    for age, trace in ids.items():
        traces.write([json.dumps([root_span(trace, now - age * DAY, now, {PAYLOADS[0]: "Brest"})])], True)
    traces.expire()

    def payloads(age, **options):
        return [row["attributes"].get(PAYLOADS[0]) for row in traces.read(ids[age], payloads=True, **options)]

    assert (payloads(1), payloads(20), payloads(300)) == (["Brest"], [None], [])
    assert (payloads(1, span_id=ids[1][16:]), payloads(1, span_id="other")) == (["Brest"], [])
    assert (payloads(1, holding=["bREST"]), payloads(1, holding=["Lyon"])) == (["Brest"], [])
    assert traces.agent_stats(0, {ids[1]: "parked"}) == []

    dumped = opened["backups"].dump(tmp_path / "backup.zip")
    with clickhouse.connector("restored")() as client, ZipFile(tmp_path / "backup.zip") as backup:
        assert tables.is_empty(client)
        tables.restore(client, backup, dumped)
        assert client.command("SELECT count() FROM otel_traces") == 2
        client.command("ALTER TABLE otel_traces ADD COLUMN IF NOT EXISTS added String")
        client.command("ALTER TABLE otel_traces MODIFY COLUMN added String DEFAULT ''")


def test_no_trace_query_has_a_column_on_the_right_of_in(clickhouse):
    """ClickHouse 25.8 refuses that, and the version under test does not."""
    with clickhouse.connector("no_nulls")() as client, patch.object(client, "query", wraps=client.query) as query:
        traces = Traces(lambda: client, TraceSettings(payload_days=1))
        traces.write([json.dumps([root_span("f" * 32, time.time(), time.time(), {})])], True)
        traces.read("f" * 32, payloads=True)
        traces.agent_stats(0, {"f" * 32: "parked"})
        traces.expire()
    statements = [sqlglot.parse_one(call.args[0], "clickhouse") for call in query.call_args_list]
    found = [each for statement in statements for each in statement.find_all(sqlglot.exp.In)]
    assert found
    assert not [each.sql() for each in found if any(side.find(sqlglot.exp.Column) for side in each.expressions)]


def test_settings_take_the_nearest_value_that_the_profile_allows(clickhouse):
    wanted_and_had = [
        ("max_execution_time", 60, "30"),
        ("max_execution_time", 0, "30"),
        ("max_execution_time", 10, "10"),
        ("max_block_size", 1_000, "4096"),
        ("max_query_size", 2**23, "262144"),
        ("max_partitions_per_insert_block", 0, str(2**31 - 1)),
    ]
    with clickhouse.connector()() as client:
        for name, wanted, had in wanted_and_had:
            found = client.query(f"SELECT value FROM system.settings WHERE name = '{name}'", settings={name: wanted})
            assert found.result_rows == [(had,)]


@pytest.mark.parametrize(
    ("sql", "limit"), [("SELECT sum(sleepEachRow(0.5)) FROM numbers(4)", "0.2 seconds"), (None, "300 thousand rows")]
)
def test_a_message_names_the_limit_that_held(clickhouse, monkeypatch, sql, limit):
    monkeypatch.setattr("iris_wot.warehouse.store.reading.MAX_ROWS", 10**6)
    store = Store(clickhouse.connector("hurried" if sql else "few_rows"))
    with closing(store), pytest.raises(Unavailable, match=f"its limit of {limit}"):
        store.select(Statement(sql=sql or "SELECT number FROM numbers(400000)"))


def test_a_profile_never_cuts_a_result_short_in_silence(clickhouse):
    clickhouse.admin("CREATE TABLE cut_short.n ENGINE = MergeTree ORDER BY n AS SELECT number n FROM numbers(200000)")
    with closing(Store(clickhouse.connector("cut_short"))) as store:
        assert len(store.select(Statement(sql="SELECT n FROM n WHERE n < 6000"))) == 6_000
        with pytest.raises(Unavailable, match="TOO_MANY_ROWS"):
            store.select(Statement(sql="SELECT sum(n) FROM n"))


def test_a_backup_that_reaches_a_cap_halfway_fails(clickhouse, tmp_path):
    rows = "SELECT randomPrintableASCII(20) AS text FROM numbers(600000)"
    clickhouse.admin(f"CREATE TABLE few_rows.iris_large ENGINE = MergeTree ORDER BY tuple() AS {rows}")
    with pytest.raises(Unavailable, match="no backup was made"):
        tables.Dumper(clickhouse.connector("few_rows")).dump(tmp_path / "backup.zip")


@pytest.mark.parametrize(
    ("user", "fault"),
    [
        (
            "reader",
            "GRANT INSERT, DROP TABLE, ALTER UPDATE, ALTER DELETE, ALTER ADD COLUMN, ALTER MODIFY COLUMN "
            "ON reader.* TO reader",
        ),
        ("no_engine", "grant TABLE ENGINE ON MergeTree"),
        ("read_only", "readonly"),
        ("always_cut", "limit should not be changed"),
        ("no_nulls", "needs the setting join_use_nulls = 1"),
    ],
)
def test_the_doctor_names_what_a_user_lacks_and_leaves_no_table(clickhouse, doctor, user, fault):
    found = doctor(clickhouse.url(user))
    assert (found.ok, fault in found.message) == (False, True), found.message
    assert "trial" not in clickhouse.admin(f"SHOW TABLES FROM {user}")


def test_the_manual_lists_the_grants_that_the_doctor_checks():
    assert GRANTS[0] == f"GRANT {', '.join(clickhouse_grants.GRANTS)} ON iris.*"
