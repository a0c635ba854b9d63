"""Telling another system that a report or a call waits, in the Standard Webhooks scheme. See docs/webhooks.md.

A notice names a run and says nothing of what it holds. It waits in the ledger until it is taken, so it is delivered at
least once, always under one id. No run ever waits for it.
"""

import asyncio
import base64
import hmac
import json
import logging
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import httpx
from sqlalchemy import Connection, Row, select

from iris_wot.documents import digest
from iris_wot.hive.ledger import Ledger
from iris_wot.hive.views import moment
from iris_wot.hive.webhook_settings import WebhookSettings
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.run import FOR_REVIEW, Run
from iris_wot.wot.runtime.ledger.transaction import Transaction

_AT_ONCE = 8
#: A start looks for reports that parked just before a crash: those up to this long before the last to park.
_MISSED_SECONDS = 3_600

_log = logging.getLogger(__name__)


def signature(key: bytes, notice: str, timestamp: int, body: bytes) -> str:
    return "v1," + base64.b64encode(hmac.digest(key, f"{notice}.{timestamp}.".encode() + body, "sha256")).decode()


class Webhook:
    def __init__(
        self,
        ledger: Ledger,
        settings: WebhookSettings,
        alerts: Callable[[Connection, Run], Iterable[str]],
        public_url: str | None = None,
    ) -> None:
        """`alerts` gives the types of event that a run's result is cause for, beside its waiting."""
        self._ledger, self._settings, self._alerts, self._public_url = ledger, settings, alerts, public_url
        self._ended: list[Run] = []
        self._work = asyncio.Event()

    def tell(self, run: Run) -> None:
        if run.state in FOR_REVIEW:
            self._ended.append(run)
            self._work.set()

    async def recall(self) -> None:
        """Before anyone can decide on a report."""
        self._ended += await self._ledger.read(_lately_parked)

    async def deliver_forever(self) -> None:
        # The bare transport follows no redirect, takes no proxy from the environment, and logs no address.
        async with httpx.AsyncHTTPTransport() as transport:
            while True:
                self._work.clear()
                try:
                    wait = await self._round(transport)
                except Exception:
                    _log.exception("The webhook is waiting for the ledger")
                    wait = 5
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._work.wait(), wait)

    async def _round(self, transport: httpx.AsyncHTTPTransport) -> float | None:
        """Gives how long it is until more is due."""
        while self._ended:
            notices = await self._ledger.read(self._notices, self._ended[0])
            await self._ledger.write(None, partial(_enter, notices=notices))
            del self._ended[0]
        waiting = await self._ledger.read(_earliest)
        if due := [notice for notice in waiting if notice.due <= time.time()]:
            await asyncio.gather(*(self._attempt(transport, notice) for notice in due))
            return 0
        return waiting[0].due - time.time() if waiting else None

    def _notices(self, connection: Connection, run: Run) -> dict[str, str]:
        """Each body by its id. Every new report or call is told, and an alert once for its run."""
        try:
            alerts = dict.fromkeys(self._alerts(connection, run))
        except (LookupError, TypeError, ValueError):
            _log.exception("The webhook cannot read the result of run %s", run.id)
            alerts = {}
        own = (
            {"approval.requested": run.waiting[1].sha256} if run.waiting else {f"report.{run.state}": run.report_sha256}
        )
        data = {"run": run.id, "url": self._public_url and f"{self._public_url}/runs/{run.id}"}
        return {
            f"msg_{digest([run.id, kind, version])[:32]}": json.dumps(
                {"type": kind, "timestamp": moment(run.updated), "data": data}
            )
            for kind, version in {**own, **alerts}.items()
            if kind in self._settings.events
        }

    async def _attempt(self, transport: httpx.AsyncHTTPTransport, notice: Row[Any]) -> None:
        fault, waits = await self._send(transport, notice.id, notice.body.encode()), self._settings.retry_seconds
        due = time.time() + waits[notice.attempts] if fault and notice.attempts < len(waits) else None
        if fault:
            _log.warning("The webhook did not take %s (%s). %s", notice.id, fault, "Retrying." if due else "Given up.")
        update = tables.notices.update().where(tables.notices.c.id == notice.id)
        update = update.values(attempts=notice.attempts + 1, due=due)
        await self._ledger.write(None, lambda transaction: transaction.connection.execute(update).close())

    async def _send(self, transport: httpx.AsyncHTTPTransport, notice: str, body: bytes) -> str | None:
        """Gives what went wrong, in words that hold nothing of the address or of the reply."""
        now = int(time.time())
        headers = {
            "Content-Type": "application/json",
            "webhook-id": notice,
            "webhook-timestamp": str(now),
            "webhook-signature": signature(self._settings.key, notice, now, body),
        }
        try:
            async with asyncio.timeout(self._settings.timeout_seconds):
                request = httpx.Request("POST", self._settings.url.get_secret_value(), headers=headers, content=body)
                response = await transport.handle_async_request(request)
                await response.aclose()
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
            return type(error).__name__
        return None if response.is_success else f"HTTP {response.status_code}"


def _lately_parked(connection: Connection) -> list[Run]:
    bodies = connection.execute(select(tables.runs.c.body).where(tables.runs.c.state.in_(FOR_REVIEW))).scalars()
    runs = sorted(map(Run.model_validate_json, bodies), key=lambda run: run.updated)
    return [run for run in runs if run.updated > runs[-1].updated - _MISSED_SECONDS]


def _enter(transaction: Transaction, notices: dict[str, str]) -> None:
    column = tables.notices.c.id
    known = set(transaction.connection.execute(select(column).where(column.in_(notices))).scalars())
    for notice in notices.keys() - known:
        transaction.append(tables.notices, id=notice, body=notices[notice], attempts=0, due=time.time())


def _earliest(connection: Connection) -> Sequence[Row[Any]]:
    due = tables.notices.c.due
    return connection.execute(select(tables.notices).where(due.is_not(None)).order_by(due).limit(_AT_ONCE)).all()
