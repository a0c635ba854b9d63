"""A hive in the test's own process. Each call returns when the run has ended or waits for a person."""

import asyncio
import tempfile
import threading
from collections.abc import Coroutine, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self, TypeVar

from iris_wot.client import sendable
from iris_wot.client_types import Run
from iris_wot.documents import parse
from iris_wot.errors import Invalid, unknown
from iris_wot.hive import decisions, forking, replies, submitting, views
from iris_wot.hive.config import Config
from iris_wot.hive.hive import Hive
from iris_wot.hive.ledger import Ledger
from iris_wot.hive.requests import Decision, RunRequest
from iris_wot.hive.users import Role, User, enrol
from iris_wot.home import Home
from iris_wot.testing.inside import OneHost, OneWeb
from iris_wot.testing.script import Script, ScriptedModel
from iris_wot.tracing.spans import SpanRow
from iris_wot.wot.architect.declaring import Web
from iris_wot.wot.architect.loading import compiled
from iris_wot.wot.design.member import secrets_of
from iris_wot.wot.design.plan import Budgets
from iris_wot.wot.design.snapshot import take
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger import run as stored
from iris_wot.wot.runtime.ledger.database import sqlite_url
from iris_wot.wot.runtime.settings import RuntimeSettings
from iris_wot.wot.trust.vault import Vault

T = TypeVar("T")

_REVIEWER = User(name="reviewer", roles=(Role.REVIEWER,))


class Harness:
    def __init__(
        self,
        web: Web | Path | str,
        *,
        model: Script | None = None,
        scope: Mapping[str, Sequence[str]] | None = None,
        secrets: Mapping[str, str] | None = None,
        revisions: int = 1,
        seconds: float = 60,
    ) -> None:
        """`web` may be a folder. `scope` is the requester's, and `seconds` the longest that a visit may take."""
        self._snapshot = None if isinstance(web, Web) else take(Path(web))
        self._web = compiled(self._snapshot or web)
        for member in model or ():
            if member not in self._web.members:
                raise Invalid(unknown("member", member, self._web.members))
        self._vault, needed = Vault(secrets or {}), secrets_of(self._web.members.values())
        if missing := sorted(needed - self._vault.given.keys()):
            raise Invalid(f"The web declares {', '.join(missing)}. Give a test's value for each, in `secrets`.")
        self._vault.read(needed)
        self._model = ScriptedModel(model or {})
        self._requester = parse(User, {"name": "requester", "roles": [Role.ANALYST], "scope": scope or {}}, "scope")
        # Constructed, so that no IRIS_* variable reaches it: one could name a real model or ledger.
        self._config = Config.model_construct(
            model=self._model.settings,
            budgets=Budgets(revisions=revisions),
            runtime=RuntimeSettings(visit_seconds=seconds),
        )
        self._ends = ExitStack()
        self._loop = asyncio.new_event_loop()
        # A thread of its own, so that it serves an async test as well as a plain one.
        thread = threading.Thread(target=self._loop.run_forever, name="harness", daemon=True)
        thread.start()
        self._ends.callback(self._loop.close)
        self._ends.callback(thread.join)
        self._ends.callback(self._loop.call_soon_threadsafe, self._loop.stop)
        self._hive = self._await(self._open())

    def run(self, will: str, inputs: Any = None) -> Run:
        """`inputs` is as for `Client.run`, and is checked as at the door."""
        given = {"web": self._web.brief.name, "will": will, "inputs": sendable(inputs or {}, [])}
        return self._settle(submitting.start(self._hive, self._requester, parse(RunRequest, given, "The run"), None))

    def approve(self, run: Run, note: str | None = None) -> Run:
        return self._judge(run, "approve", note)

    def deny(self, run: Run, note: str | None = None) -> Run:
        return self._judge(run, "deny", note)

    def answer(self, run: Run, answer: str) -> Run:
        """Gives a new run if this one ended on its question."""
        request = parse(RunRequest, {"question": answer, "follows": run.id}, "The answer")
        return self._settle(submitting.start(self._hive, self._requester, request, None))

    def publish(self, run: Run, note: str | None = None) -> Run:
        """The note is the reason for waiving any warnings."""
        return self._decide(run, "publish", note)

    def revise(self, run: Run, note: str | None = None) -> Run:
        return self._decide(run, "revise", note)

    def cancel(self, run: Run) -> Run:
        return self._settle(decisions.cancel(self._hive, self._requester, run.id))

    def fork(self, run: Run, at: str) -> Run:
        source = self._await(self._hive.ledger.run(run.id))
        return self._settle(forking.fork(self._hive, self._requester, source, forking.Fork(at=at)))

    def events(self, run: Run, *types: str) -> list[dict[str, Any]]:
        return self._await(self._hive.ledger.read(reading.events, run.id, kinds=types))

    def spans(self, run: Run) -> list[SpanRow]:
        return sorted(self._await(self._hive.ledger.read(reading.undrained_spans, run.id)), key=lambda s: s["start_ns"])

    def bundle(self, run: Run) -> bytes:
        from iris_wot.hive.bundle import build

        if (found := self._await(self._hive.ledger.read(build.stored, run.id))) is None:
            raise Invalid("Only a published run has a bundle.")
        return found

    def requests(self, member: str) -> list[dict[str, Any]]:
        """What the scripted model was sent for this member."""
        return self._model.requests.get(member, [])

    def close(self) -> None:
        self._ends.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def _open(self) -> Hive:
        home = Home(Path(self._ends.enter_context(tempfile.TemporaryDirectory(prefix="iris-harness-"))))
        ledger = Ledger(sqlite_url(home.ledger))
        self._ends.callback(ledger.engine.dispose)
        await ledger.write(None, lambda transaction: enrol(transaction.connection, self._requester))
        if snapshot := self._snapshot:
            await ledger.write(None, lambda transaction: transaction.keep_file(snapshot.sha256, snapshot.content))
        # No service takes the spans, so they stay in the ledger.
        host = OneHost(
            ledger, self._config.runtime, self._config.model, {"model": self._model, "traces": None}, self._vault
        )
        self._ends.callback(host.close)
        return Hive(home, self._config, ledger, host, OneWeb(self._web))

    def _judge(self, run: Run, decision: str, note: str | None) -> Run:
        given = {"decision": decision, "sha256": run.approval.sha256 if run.approval else "", "note": note}
        return self._settle(replies.judge(self._hive, _REVIEWER, run.id, parse(replies.Verdict, given, "The verdict")))

    def _decide(self, run: Run, decision: str, note: str | None) -> Run:
        given = {"decision": decision, "report_sha256": run.report_sha256, "note": note}
        return self._settle(decisions.decide(self._hive, _REVIEWER, run.id, parse(Decision, given, "The decision")))

    def _settle(self, step: Coroutine[Any, Any, stored.Run]) -> Run:
        async def settled() -> Run:
            run = await step
            await asyncio.gather(*self._hive.lives)
            now = await self._hive.ledger.run(run.id)
            return Run(await self._hive.ledger.read(views.whole, self._hive.webs, now))

        return self._await(settled())

    def _await(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()
