"""The webs that a hive can run: the built-in one that it is given, and any folder of members with a brief."""

import asyncio
import time
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from iris_wot.hive.interface import Context, WebInterface
from iris_wot.hive.requests import MAX_WILL_CHARS, RunRequest, check_will
from iris_wot.hive.users import User
from iris_wot.wot.architect.brief import Web, load_web, verify_code
from iris_wot.wot.runtime.ledger.run import Run

#: A burst of runs reads its folder once, and an edit still shows at once to a person.
_FRESH_SECONDS = 0.5


class FolderWeb(WebInterface[RunRequest]):
    def __init__(self, folder: Path) -> None:
        self._folder, self._began = folder, 0.0
        self._loading: asyncio.Future[Web] | None = None

    async def load(self) -> Web:
        if self._loading is None or (self._loading.done() and time.monotonic() - self._began > _FRESH_SECONDS):
            self._began, self._loading = time.monotonic(), asyncio.ensure_future(asyncio.to_thread(self._read))
        return await asyncio.shield(self._loading)

    async def accept(self, hive: Context, user: User, request: RunRequest, run: Run, earlier: Run | None) -> Run:
        check_will(run.will, MAX_WILL_CHARS, "Say what the web is to do.")
        await self.load()
        return run.model_copy(update={"inputs": request.inputs})

    def _read(self) -> Web:
        web = load_web(self._folder)
        verify_code(web)
        return web


class Webs:
    def __init__(self, built_in: WebInterface[Any]) -> None:
        self.built_in = built_in
        self._folders: dict[str, FolderWeb] = {}

    def at(self, folder: str | None) -> WebInterface[Any]:
        """With no folder, the built-in one."""
        if folder and folder not in self._folders:
            self._folders[folder] = FolderWeb(Path(folder))
        return self._folders[folder] if folder else self.built_in

    def sees(self, user: User, run: Run) -> bool:
        return self.at(run.web).sees(user, run)

    def alerts(self, connection: Connection, run: Run) -> list[str]:
        return self.at(run.web).alerts(connection, run)
