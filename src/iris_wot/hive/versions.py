"""The versions of users' webs. Each is a snapshot in the ledger, known by its SHA-256."""

import asyncio
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any

from iris_wot.errors import IrisError
from iris_wot.hive.inspector import Described, Inspector
from iris_wot.hive.ledger import Ledger
from iris_wot.wot.design.snapshot import Snapshot, take
from iris_wot.wot.runtime.batcher import Batcher
from iris_wot.wot.runtime.ledger import reading

#: How many of the versions that were used last keep their contracts in memory, and how many may keep a process.
_REMEMBERED, _AWAKE = 64, 8


class Versions:
    def __init__(self) -> None:
        self._inspectors: dict[str, Inspector] = {}
        self._kept: set[str] = set()
        # A burst of runs shares one reading of its folder, which began after each of them was asked for.
        self._reads = Batcher[Path](lambda folders: asyncio.to_thread(_take_each, folders))

    async def take(self, ledger: Ledger, folder: Path) -> str:
        """The folder as it is now, kept if it is a sound web."""
        snapshot: Snapshot = await self._reads.submit(folder)
        if snapshot.sha256 not in self._kept:

            async def content() -> bytes:
                return snapshot.content

            await self._inspector(snapshot.sha256).describe(content)
            await ledger.write(None, lambda transaction: transaction.keep_file(snapshot.sha256, snapshot.content))
            self._kept.add(snapshot.sha256)
        return snapshot.sha256

    async def describe(self, ledger: Ledger, code: str) -> Described:
        return await self._inspector(code).describe(partial(ledger.read, reading.file, code))

    async def admit(self, ledger: Ledger, code: str, inputs: dict[str, Any], files: Collection[str]) -> dict[str, Any]:
        return await self._inspector(code).admit(partial(ledger.read, reading.file, code), inputs, files)

    def _inspector(self, code: str) -> Inspector:
        found = self._inspectors[code] = self._inspectors.pop(code, Inspector(code))
        for old in list(self._inspectors)[:-_AWAKE]:
            if self._inspectors[old].rest() and len(self._inspectors) > _REMEMBERED:
                del self._inspectors[old]
        return found


def _take_each(folders: list[Path]) -> list[Snapshot | IrisError]:
    taken: dict[Path, Snapshot | IrisError] = {}
    for folder in set(folders):
        try:
            taken[folder] = take(folder)
        except IrisError as error:
            taken[folder] = error
    return [taken[folder] for folder in folders]
