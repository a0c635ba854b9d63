"""Sending a table's batches to ClickHouse, which parses one while the next is being read."""

import hashlib
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pyarrow  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]
import pyarrow.csv  # type: ignore[import-untyped]

from iris_wot.warehouse.files.tables import Batch

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

# Arrow quotes every text and leaves a null bare, which ClickHouse reads as the column's default: no value.
_WRITING = pyarrow.csv.WriteOptions(include_header=False, batch_size=16_384)


class Inserts:
    def __init__(self, client: "Client", table: str, types: list[str]) -> None:
        self._client, self._table, self._types, self.rows = client, table, types, 0
        #: For each column its lengths and its bytes, which do not depend on where one batch ends.
        self._hashes = [(hashlib.sha256(), hashlib.sha256()) for _ in types]
        self._sender = ThreadPoolExecutor(1)
        self._sent: Future[Any] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        self._sender.shutdown()
        if self._sent and not kind:
            self._sent.result()

    def add(self, batch: Batch, origin: int) -> None:
        if self._sent:
            self._sent.result()
        self.rows += len(batch.lines)
        self._sent = self._sender.submit(self._send, batch, origin)

    def digest(self) -> str:
        return hashlib.sha256(b"".join(each.digest() for pair in self._hashes for each in pair)).hexdigest()

    def _send(self, batch: Batch, origin: int) -> None:
        for (lengths, content), cells in zip(self._hashes, batch.columns, strict=True):
            lengths.update(pc.binary_length(cells).fill_null(-1).to_numpy().tobytes())
            whole = pyarrow.ListArray.from_arrays([0, len(cells) - cells.null_count], cells.drop_null())
            content.update(pc.binary_join(whole, "")[0].as_buffer())
        size = len(batch.lines)
        # ClickHouse reads no boolean in quotes.
        typed = zip(batch.columns, self._types, strict=True)
        own = [cells.cast(pyarrow.bool_()) if kind == "boolean" else cells for cells, kind in typed]
        columns = [*own, np.full(size, origin), batch.lines, np.full(size, batch.part)]
        text = pyarrow.BufferOutputStream()
        pyarrow.csv.write_csv(pyarrow.table(columns, names=list(map(str, range(len(columns))))), text, _WRITING)
        self._client.raw_insert(self._table, insert_block=text.getvalue().to_pybytes(), fmt="CSV", settings=_READING)


#: Whatever the server's own settings, the first row is data and an empty cell is no value.
_READING = {"input_format_csv_detect_header": 0, "input_format_csv_empty_as_default": 1}
