"""ClickHouse's own HTTP handler, which chDB holds, in a process of its own and on loopback."""

import contextlib
import os
import re
import socket
import sys
from xml.sax.saxutils import escape

import httpx

from iris_wot.hive.clickhouse import connector
from tests.support.server import eventually
from tests.support.services import running
from tests.support.shared import ROOT
from tests.support.tls import self_signed, terminator

PASSWORD = "s3cret-word"
#: Exactly what the manual tells an operator to grant.
GRANTS = re.findall(r"(?m)^(GRANT .*) TO iris;", (ROOT / "docs/clickhouse.md").read_text())

_LISTEN = "SYSTEM START LISTEN HTTP; SELECT sleepEachRow(1) FROM numbers(86400) SETTINGS max_block_size = 1"
_SERVE = f"import os, chdb; exit(chdb._chdb.query({_LISTEN!r}, 'TSV', path=os.path.abspath('data')).error_message())"


def xml(tag, value):
    if isinstance(value, list):
        return "".join(xml(tag, each) for each in value)
    inner = "".join(xml(*each) for each in value.items()) if isinstance(value, dict) else escape(str(value))
    return f"<{tag}>{inner}</{tag}>"


def fixed(**values):
    return {**values, "constraints": {name: {"const": ""} for name in values}}


def capped(**values):
    return {**values, "constraints": {name: {"max": value} for name, value in values.items()}}


#: A careful operator's profile. Each constraint excludes the value that IRIS would send.
CAREFUL = {
    "max_execution_time": 30,
    "max_memory_usage": 2**30,
    "max_result_rows": 200_000,
    "max_block_size": 8_192,
    "max_partitions_per_insert_block": 1,
    "max_bytes_before_external_group_by": 2**30,
    "constraints": {
        "max_execution_time": {"min": 1, "max": 30},
        "max_memory_usage": {"max": 2**30},
        "max_result_rows": {"max": 200_000},
        "max_block_size": {"min": 4_096, "max": 8_192},
        "max_bytes_before_external_group_by": {"min": 2**30},
        "max_partitions_per_insert_block": {"min": 1},
        "max_query_size": {"const": ""},
        "result_overflow_mode": {"readonly": ""},
    },
}
#: Each user's profile and grants. Each has a database of the same name.
USERS = {
    "iris": (CAREFUL, GRANTS),
    "restored": (CAREFUL, GRANTS),
    "importer": (CAREFUL, GRANTS),
    "hurried": (capped(max_execution_time=0.2), GRANTS),
    "cut_short": ({"max_rows_to_read": 20_000, "read_overflow_mode": "break", "limit": 50}, GRANTS),
    "always_cut": (fixed(limit=5_000), GRANTS),
    "filtered": ({"additional_table_filters": "{'bank.versions': 'loan_id = 2'}"}, GRANTS),
    "few_rows": (capped(max_result_rows=300_000), GRANTS),
    "no_nulls": (fixed(join_use_nulls=0, final=0), GRANTS),
    "read_only": ({"readonly": 1}, GRANTS),
    "no_engine": ({}, GRANTS[:1]),
    "reader": ({}, ["GRANT SELECT, CREATE TABLE ON iris.*"]),
}


class ClickHouse:
    def __init__(self, port):
        self.port = port

    def url(self, user="iris"):
        return f"http://{user}:{PASSWORD}@127.0.0.1:{self.port}/{user}"

    def connector(self, user="iris"):
        return connector("", self.url(user))

    def admin(self, *statements):
        """Gives the last one's output."""
        for sql in statements:
            done = httpx.post(f"http://127.0.0.1:{self.port}", content=sql, auth=("admin", PASSWORD), trust_env=False)
            assert done.is_success, done.text
        return done.text.strip()

    def is_up(self):
        with contextlib.suppress(httpx.TransportError):
            return self.admin("SELECT 1")


@contextlib.contextmanager
def clickhouse_server(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        server = ClickHouse(free.getsockname()[1])
    common = {"password": PASSWORD, "networks": {"ip": "127.0.0.1"}}
    users = {
        name: {**common, "profile": name, "grants": {"query": [g.replace(" iris.*", f" {name}.*") for g in grants]}}
        for name, (_, grants) in USERS.items()
    }
    access = {
        "profiles": {"default": {}, **{name: profile for name, (profile, _) in USERS.items()}},
        # The engine signs in to itself as `default`.
        "users": {"default": {**common, "password": ""}, "admin": common, **users},
    }
    folder.mkdir(exist_ok=True)
    (folder / "users.xml").write_text(xml("clickhouse", access))
    config = {"listen_host": "127.0.0.1", "http_port": server.port, "users_config": folder / "users.xml"}
    (folder / "config.xml").write_text(xml("clickhouse", config))
    with running([sys.executable, "-c", _SERVE], cwd=folder) as process:
        eventually(lambda: process.poll() is not None or server.is_up())
        assert process.poll() is None, "ClickHouse did not start; its standard error says why"
        server.admin(*(f"CREATE DATABASE {name}" for name in ("bank", *USERS)))
        yield server


@contextlib.contextmanager
def clickhouse_url(folder):
    """Of a database that tests may fill: IRIS_TEST_CLICKHOUSE_URL, or a careful operator's new server, over TLS."""
    if url := os.environ.get("IRIS_TEST_CLICKHOUSE_URL"):
        yield url
        return
    with clickhouse_server(folder) as server, terminator(server.port, files := self_signed(folder), []) as port:
        yield f"https://iris:{PASSWORD}@127.0.0.1:{port}/iris?ca_cert={files[0]}"
