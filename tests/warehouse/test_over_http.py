"""The store over HTTP: against the server at IRIS_TEST_CLICKHOUSE_URL, or else a loopback front over chDB."""

import asyncio
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from iris_wot.warehouse.fetching import fetch
from iris_wot.warehouse.store import Store
from tests.support.shared import ROOT, shared
from tests.support.warehouse import answer, connect, folder, query, source

DATABASE = "iris_over_http"


class Front(BaseHTTPRequestHandler):
    """As much of ClickHouse's HTTP interface as clickhouse-connect uses."""

    def do_POST(self):
        import chdb

        given = dict(parse_qsl(urlsplit(self.path).query))
        sql = given.get("query", "") + "\n" + self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        parameters = {name[6:]: value for name, value in given.items() if name.startswith("param_")}
        ending = re.search(r"FORMAT (\w+)\s*$", sql)
        engine = chdb.connect(self.server.folder)
        try:
            engine.query(f"USE {DATABASE}")
            for name in given.keys() & {"join_use_nulls", "max_result_rows", "max_execution_time"}:
                engine.query(f"SET {name} = {given[name]}")
            status, body = 200, engine.query(sql.strip(), ending[1] if ending else "TSV", params=parameters).bytes()
        except Exception as error:
            status, body = 500, str(error).encode()
        finally:
            engine.close()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST

    def log_message(self, *args):
        pass


@pytest.fixture
def url():
    if real := os.environ.get("IRIS_TEST_CLICKHOUSE_URL"):
        yield real
        return
    with connect() as client, ThreadingHTTPServer(("127.0.0.1", 0), Front) as server:
        client.command(f"CREATE DATABASE IF NOT EXISTS {DATABASE}")
        server.folder = folder()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_server_gives_the_same_version_and_answers_as_the_embedded_engine(url):
    import clickhouse_connect

    remote = Store(lambda: clickhouse_connect.get_client(dsn=url, compress=False))
    remote.load(ROOT / "examples/berka/catalog.yaml", shared("data/berka"))
    scope = {"region": ["Prague", "south moravia"]}
    asked = query("berka", "default_rate cards_issued", "region period", "1996", "1997", owner_gender=["female"])
    opened = remote.source("berka", scope)
    assert opened == source("berka", scope)
    assert asyncio.run(fetch(asked, opened, lambda sql: asyncio.to_thread(remote.select, sql))) == answer(asked, scope)
    remote.close()
