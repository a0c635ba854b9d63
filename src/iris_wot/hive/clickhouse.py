"""The services of the one process that owns ClickHouse: the warehouse, and the traces."""

import json
import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import clickhouse_connect
from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import ClickHouseError

from iris_wot.errors import Unavailable
from iris_wot.tracing import overview, table
from iris_wot.tracing.spans import SpanRow
from iris_wot.warehouse.store import Store

_log = logging.getLogger(__name__)


class Traces:
    def __init__(self, connect: Callable[[], Client]) -> None:
        self._connect = connect
        self._local = threading.local()
        self._writing = threading.Lock()
        # What the last process wrote before it died is not known.
        self._unsure = True
        table.create(self._client)

    def write(self, batches: Sequence[str], maybe_written: bool) -> None:
        rows = [row for batch in batches for row in json.loads(batch)]
        with self._writing:
            table.write(self._client, rows, maybe_written=maybe_written or self._unsure)
            self._unsure = False

    def read(self, trace_id: str, *, payloads: bool, span_id: str = "", holding: Sequence[str] = ()) -> list[SpanRow]:
        with _reading():
            return table.read(self._client, trace_id, payloads=payloads, span_id=span_id, holding=holding)

    def standings(self, since: float, traces: Sequence[str] | None) -> list[overview.Standing]:
        with _reading():
            return overview.standings(self._client, since, traces)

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
        # Its words can name the server, and are for the operator.
        _log.warning("ClickHouse did not give the traces: %s", error)
        raise Unavailable("ClickHouse did not give the traces. Try again; the server's log has the cause.") from None


def services(directory: str, url: str | None) -> dict[str, Any]:
    where: dict[str, Any] = {"dsn": url} if url else {"interface": "chdb", "path": directory}
    connect = partial(clickhouse_connect.get_client, **where)
    try:
        return {"traces": Traces(connect), "warehouse": Store(connect)}
    except Exception as error:
        place = "the server that clickhouse_url names" if url else directory
        raise Unavailable(f"Cannot open ClickHouse at {place}: {str(error)[:300]}") from None
