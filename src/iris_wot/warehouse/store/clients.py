"""The warehouse's ClickHouse clients, one for each thread, and their failures in plain words."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from iris_wot.errors import Unavailable
from iris_wot.warehouse import nesting_table, registry, saved

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client


class Clients:
    def __init__(self, connect: Callable[[], "Client"]) -> None:
        """`connect` makes a client, of embedded chDB or of a server."""
        self._connect = connect
        self._local = threading.local()
        self._clients: list[Client] = []
        self._connecting = threading.Lock()
        self._loading = threading.Lock()
        self._naming = threading.Lock()

    def close(self) -> None:
        with self._connecting:
            while self._clients:
                self._clients.pop().close()
            self._local = threading.local()

    @contextmanager
    def _writing(self) -> Iterator["Client"]:
        with self._loading, self._client() as client:
            yield client

    @contextmanager
    def _client(self) -> Iterator["Client"]:
        from clickhouse_connect.driver.exceptions import ClickHouseError

        try:
            if not hasattr(self._local, "client"):
                with self._connecting:
                    client = self._connect()
                    if not self._clients:
                        registry.create(client)
                        saved.create(client)
                        nesting_table.create(client)
                    self._clients.append(client)
                    self._local.client = client
            yield self._local.client
        except ClickHouseError as error:
            raise Unavailable(_explained(str(error))) from error


def _explained(message: str) -> str:
    """The limit is read from ClickHouse's own words, since the user's profile may have set another than IRIS did."""
    if "TIMEOUT_EXCEEDED" in message:
        found = re.search(r"maximum: ([0-9.]+)( ms)?", message)
        limit = f"{float(found[1]) / (1000 if found[2] else 1):g} seconds" if found else "time"
    elif "TOO_MANY_ROWS_OR_BYTES" in message:
        found = re.search(r"max rows: ([0-9.]+)( [a-z]+)?,", message)
        limit = f"{float(found[1]):g}{found[2] or ''} rows" if found else "size"
    elif "MEMORY_LIMIT_EXCEEDED" in message:
        limit = "memory"
    else:
        return f"ClickHouse failed: {message[:500]}"
    return f"The warehouse stopped a statement at its limit of {limit}. Narrow the period or the breakdown."
