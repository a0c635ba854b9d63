"""The webs that a hive can run: the built-in one, those that are registered, and the owner's folders."""

import asyncio
import re
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from iris_wot.errors import NotFound
from iris_wot.hive import registry
from iris_wot.hive.attachments import detach
from iris_wot.hive.interface import BuiltInWeb, Context, WebInterface
from iris_wot.hive.requests import MAX_WILL_CHARS, RunRequest, check_will, require_owner
from iris_wot.hive.users import OWNER, User
from iris_wot.hive.versions import Versions
from iris_wot.wot.architect.brief import Web
from iris_wot.wot.runtime.ledger.run import Run


class OwnWebs(WebInterface[RunRequest]):
    """Every web but the built-in one. A run's `web` is a registered name, or the absolute path of a folder."""

    def __init__(self) -> None:
        self.versions = Versions()

    async def accept(self, hive: Context, user: User, request: RunRequest, run: Run, earlier: Run | None) -> Run:
        run = run.model_copy(update=await self.latest(hive, user, run.web))
        check_will(run.will, MAX_WILL_CHARS, "Say what the web is to do.", "will")
        inputs, files = await asyncio.to_thread(detach, request.inputs) if request.inputs else ({}, {})
        run.inputs, run.files = await self.versions.admit(hive.ledger, run.code, inputs, files), tuple(files)
        run.arriving = files
        return run

    async def latest(self, hive: Context, user: User, web: str) -> dict[str, Any]:
        """The `web`, `code` and `version` of a run that this user starts now."""
        if re.fullmatch(r"[A-Za-z][\w-]*", web):
            try:
                found = await hive.ledger.read(registry.to_start, web, user)
                return {"web": web, "code": found.code, "version": found.version}
            except NotFound:
                if user != OWNER or not await asyncio.to_thread(Path(web).is_dir):
                    raise
        require_owner(user, "run a web from a folder")
        folder = Path(web).absolute()  # noqa: ASYNC240
        return {"web": str(folder), "code": await self.versions.take(hive.ledger, folder), "version": None}


class Webs:
    def __init__(self, built_in: BuiltInWeb[Any]) -> None:
        self.built_in, self.own = built_in, OwnWebs()

    def at(self, web: str | None) -> WebInterface[Any]:
        return self.own if web else self.built_in

    async def load(self, hive: Context, run: Run) -> Web:
        """The brief and members of the run's own version, in each of its laps."""
        if not run.web:
            return await self.built_in.load()
        code = run.code
        if not code:  # it was stored before there were snapshots, and keeps this one from now on
            code = await self.own.versions.take(hive.ledger, Path(run.web))
            await hive.ledger.write(run.id, lambda transaction: setattr(transaction.run(run.id), "code", code))
        return (await self.own.versions.describe(hive.ledger, code)).web

    async def forked(self, hive: Context, user: User, run: Run, *, latest: bool) -> Run:
        """A copy of the run, on its own version or the latest, if the user may start its web. `load` takes it.

        The latest version checks the inputs again. The built-in web has one version.
        """
        if not run.web:
            return run.model_copy()
        if run.code and not latest:
            if run.version is None:
                require_owner(user, "run a web from a folder")
            else:
                await hive.ledger.read(registry.to_start, run.web, user)
            return run.model_copy()
        fork = run.model_copy(update=await self.own.latest(hive, user, run.web))
        fork.inputs = await self.own.versions.admit(hive.ledger, fork.code, run.inputs, run.files)
        return fork

    def sees(self, user: User, run: Run) -> bool:
        return self.at(run.web).sees(user, run)

    def needs(self, run: Run) -> set[str]:
        """The earlier runs that must last as long as this one."""
        return {run.follows or "", run.fork_of or "", run.family, *self.at(run.web).quotes(run)} - {""}

    def alerts(self, connection: Connection, run: Run) -> list[str]:
        return self.at(run.web).alerts(connection, run)
