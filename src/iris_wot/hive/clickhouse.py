"""The services of the one process that owns ClickHouse: the traces, backups, and those that a web declares."""

import json
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import clickhouse_connect
from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import ClickHouseError

from iris_wot.errors import Unavailable
from iris_wot.hive.backup.tables import Dumper
from iris_wot.hive.clickhouse_profile import keep_within_profile
from iris_wot.hive.clickhouse_url import client_options
from iris_wot.tracing import overview, retention, table
from iris_wot.tracing.settings import TraceSettings
from iris_wot.tracing.spans import SpanRow
from iris_wot.wot.design.code import resolve


class Traces:
    def __init__(self, connect: Callable[[], Client], settings: TraceSettings) -> None:
        self._connect, self._settings = connect, settings
        self._forwarder = None
        if settings.otlp:
            from iris_wot.tracing.otlp import Forwarder

            self._forwarder = Forwarder(settings.otlp)
        self._local = threading.local()
        self._writing = threading.Lock()
        # What the last process wrote before it died is not known.
        self._unsure = True
        table.create(self._client)

    def write(self, batches: Sequence[str], maybe_written: bool) -> int:
        """Gives the number of denials among them."""
        rows = [row for batch in batches for row in json.loads(batch)]
        with self._writing:
            table.write(self._client, rows, maybe_written=maybe_written or self._unsure)
            self._unsure = False
        if self._forwarder:
            self._forwarder.send(rows)
        return sum("iris.denied" in row["attributes"] for row in rows)

    def flush(self) -> None:
        if self._forwarder:
            self._forwarder.flush()

    def expire(self) -> None:
        retention.expire(self._client, self._settings, time.time())

    def remove(self, traces: Sequence[str]) -> None:
        retention.remove(self._client, traces)

    def read(self, trace_id: str, *, payloads: bool, span_id: str = "", holding: Sequence[str] = ()) -> list[SpanRow]:
        with _reading():
            return table.read(self._client, trace_id, payloads=payloads, span_id=span_id, holding=holding)

    def agent_stats(self, since: float, states: Mapping[str, str]) -> list[overview.AgentStats]:
        with _reading():
            return overview.agent_stats(self._client, since, states)

    @property
    def _client(self) -> Client:
        if not hasattr(self._local, "client"):
            self._local.client = self._connect()
        client: Client = self._local.client
        return client


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except ClickHouseError as error:
        raise table.Unreadable(str(error)) from None


def connector(directory: str, url: str | None) -> Callable[[], Client]:
    """Every client is made here."""
    if not url:
        return partial(clickhouse_connect.get_client, interface="chdb", path=directory)
    return partial(_connect_to_server, url)


def _connect_to_server(url: str) -> Client:
    return keep_within_profile(clickhouse_connect.get_client(**client_options(url)))


def services(
    directory: str, url: str | None, traces: TraceSettings, declared: Mapping[str, str], index_tables: Sequence[str]
) -> dict[str, Any]:
    connect = connector(directory, url)
    own = {name: resolve(path)(connect) for name, path in declared.items()}
    try:
        return {"traces": Traces(connect, traces), "backups": Dumper(connect, index_tables), **own}
    except Exception as error:
        place = "the server that clickhouse_url names" if url else directory
        raise Unavailable(f"Cannot open ClickHouse at {place}: {str(error)[:300]}") from None
