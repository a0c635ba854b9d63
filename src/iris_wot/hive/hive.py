"""The life of a run: queue, design, run, park. A restart and a human's revision both re-enter at `_live`."""

import asyncio
import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from sqlalchemy.exc import DBAPIError, IntegrityError

from iris_wot.errors import Conflict, IrisError, Overloaded
from iris_wot.hive.config import Config
from iris_wot.hive.designs import Designs
from iris_wot.hive.health import Health
from iris_wot.hive.ledger import Ledger, hold, missing
from iris_wot.hive.meters import Meters
from iris_wot.hive.slots import Slots
from iris_wot.hive.traces import Tracer
from iris_wot.hive.users import User
from iris_wot.hive.webs import Webs
from iris_wot.hive.workers import Workers
from iris_wot.home import Home
from iris_wot.wot.runtime.dispatching import Dispatcher
from iris_wot.wot.runtime.ledger import reading, tables
from iris_wot.wot.runtime.ledger.run import Run, State
from iris_wot.wot.runtime.ledger.transaction import Transaction

_TAKE_UP_SECONDS = 30

_log = logging.getLogger(__name__)


class Hive:
    def __init__(self, home: Home, config: Config, ledger: Ledger, runtime: Dispatcher, webs: Webs) -> None:
        self.home, self.config, self.ledger, self.runtime, self.webs = home, config, ledger, runtime, webs
        self.services: Mapping[str, Any] = runtime.services
        self.designs = Designs(ledger, config, runtime.services.get("model"))
        self.workers = Workers(self, config.workers, config.runtime.idle_seconds, self._start_worker, _end_worker)
        self.health = Health(ledger.engine)
        self.meters = Meters()
        self.tracer = Tracer(ledger, webs, runtime.services["traces"], self.meters.denials.inc)
        self.webhook = None
        if config.webhook:
            from iris_wot.hive.webhook import Webhook

            self.webhook = Webhook(ledger, config.webhook, webs.alerts, config.server.public_url)
        self.data_changed = asyncio.Event()
        self.lives: set[asyncio.Task[None]] = set()
        self._slots = Slots(config.slots)
        self._latest: dict[str, asyncio.Task[None]] = {}
        runtime.redelivered = self.meters.redeliveries.inc
        self._closing = False

    def require_room(self) -> None:
        if len(self.lives) >= self.config.queue + self.config.slots:
            raise Overloaded(f"The queue is at its limit of {self.config.queue:,} runs. Try again shortly.")

    async def submit(self, run: Run) -> Run:
        """Once this returns, the run is durable. Of requests that race with one key, all get the same run."""

        def store(transaction: Transaction) -> None:
            hold(transaction, self.webs.needs(run))
            transaction.open(run.model_copy())

        self.require_room()
        try:
            await self.ledger.write(None, store)
        except IntegrityError:
            if run.request_key and (rival := await self.replay(run.requester, run.request_key, run.request_digest)):
                return rival
            raise
        self.enqueue(run)
        return run

    async def replay(self, requester: str, key: str, digest: str) -> Run | None:
        """The run that this user's Idempotency-Key has made, if any."""
        same = tables.runs.c.requester == requester, tables.runs.c.request_key == key
        earlier = await self.ledger.read(reading.find_run, *same)
        if earlier and earlier.request_digest != digest:
            raise Conflict("This Idempotency-Key was used for a different request. Use a new key.")
        return earlier

    def enqueue(self, run: Run) -> None:
        def forget(_: object) -> None:
            self.lives.discard(life)
            if self._latest.get(run.id) is life:
                del self._latest[run.id]

        life = self._latest[run.id] = asyncio.create_task(self._live(run.id, run.requester, self._latest.get(run.id)))
        self.lives.add(life)
        life.add_done_callback(forget)

    async def take_up(self) -> None:
        """The active runs that nothing here drives. Those that were at work get their slots back first."""
        found = await self.ledger.read(reading.active_runs, but=set(self._latest))
        for run in sorted(found, key=lambda run: run.state != State.RUNNING):
            if run.id not in self._latest:
                self.enqueue(run)

    async def take_up_forever(self) -> None:
        """A request, a reply or a decision may be committed though its caller has gone, or never hears of it."""
        while True:
            await asyncio.sleep(_TAKE_UP_SECONDS)
            with suppress(DBAPIError):
                await self.take_up()

    async def visible(self, run_id: str, user: User) -> Run:
        run = await self.ledger.run(run_id)
        if not self.webs.sees(user, run):
            raise missing(run_id)
        return run

    async def wind_down(self, seconds: float) -> None:
        """Start no more runs, and give those at work time to end. The others wait in the ledger."""
        self._closing = True
        if self.lives:
            await asyncio.wait(self.lives, timeout=seconds)

    def _start_worker(self) -> Any:
        from iris_wot.hive import worker  # it imports Ray, which a hive in a test does without

        return worker.start(self.home, self.config, self.webs.built_in, self.runtime.setup)

    async def _live(self, run_id: str, requester: str, earlier: asyncio.Task[None] | None) -> None:
        if earlier:
            await asyncio.wait([earlier])  # a person was quicker than the end of its last lap, and a run has one driver
        async with self._slots.take(requester):
            began = time.monotonic()
            while not self._closing:
                try:
                    # The agents call each other. The hop that closes the flow also parks or holds the run.
                    await self._drive(before := await self.ledger.run(run_id))
                    run = await self.ledger.run(run_id)
                except Exception:
                    _log.exception("Run %s is waiting for the ledger", run_id)
                    await asyncio.sleep(2)
                else:
                    self.meters.ended(before, run, began)
                    if self.webhook:
                        self.webhook.tell(run)
                    _log.info("A run ended", extra={"run": run.id, "state": run.outcome, "requester": run.requester})
                    return

    async def _drive(self, run: Run) -> None:
        opening = None
        if run.state == State.QUEUED and not run.leases:
            try:
                web = await self.webs.load(self, run)
                _, opening = await self.designs.open(web, run)
            except IrisError as error:
                await self.runtime.end(run.id, State.FAILED, f"No design could be made. {error}")
                return
        await self.runtime.drive(run.id, opening)


def _end_worker(actor: Any) -> None:
    from iris_wot.hive import worker

    worker.end(actor)
