"""The cycle: a saved pack runs by itself when its catalog gains a period.

What is due is worked out from the ledger and the warehouse alone, so nothing is lost while no server runs. A run's
request key is its pack and period, and the ledger takes a key once.
"""

import asyncio
import logging
from contextlib import suppress

from sqlalchemy import Connection

from iris_wot.errors import Invalid, IrisError, NotFound
from iris_wot.hive import submitting
from iris_wot.hive.hive import Hive
from iris_wot.hive.users import OWNER, User, can_sign_in, find_user
from iris_wot.jobs.web import saved_packs
from iris_wot.jobs.web.inputs import BankingRequest
from iris_wot.jobs.web.saved_packs import SavedPack, Today

#: Not all that a pack can wait for is a load: its owner may sign in again, or its catalog be shared again.
RETRY_SECONDS = 300

_log = logging.getLogger(__name__)


class Cycle:
    def __init__(self, hive: Hive) -> None:
        self._hive, self._turning, self._started = hive, asyncio.Lock(), list[str]()

    async def forever(self) -> None:
        while True:
            self._hive.data_changed.clear()
            settled = await self.turn()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._hive.data_changed.wait(), None if settled else RETRY_SECONDS)

    async def turn(self) -> bool:
        """Starts what is due, and says whether no pack is left waiting."""
        async with self._turning:
            try:
                automatic = [each for each in await self._hive.ledger.read(saved_packs.stored) if each.through]
            except Exception:
                _log.exception("The saved packs are waiting for the ledger")
                return False
            return all([await self._attend(each) for each in automatic])

    async def finish(self) -> None:
        """Returns once the runs that it has started have ended."""
        await self.turn()
        while self._started:
            await self._hive.ledger.until(self._started.pop(), lambda run: not run.active)

    async def _attend(self, saved: SavedPack) -> bool:
        try:
            try:
                waiting = ""
                await self._start_if_due(saved)
            except IrisError as why:
                waiting = str(why)
            if waiting != saved.waiting:
                _log.warning("Saved pack %s %s", saved.id, "cannot run by itself" if waiting else "can run again")
                with suppress(NotFound):
                    await saved_packs.amend(self._hive, saved.id, lambda _: {"waiting": waiting})
        except Exception:
            # One pack's fault must not hold up the others.
            _log.exception("Saved pack %s could not be looked at", saved.id)
            return False
        return not waiting

    async def _start_if_due(self, saved: SavedPack) -> None:
        from iris_wot.questions.flat_terms import expression

        hive, user = self._hive, await self._hive.ledger.read(_present, saved.owner)
        today = await Today.at(hive, user, await saved_packs.latest_pin(hive, saved))
        period = await today.period(saved.pack.period)
        if saved.through and period.end < saved.through:
            # A file with a wrong date was taken back. The periods that it skipped are still to come.
            await saved_packs.amend(
                hive, saved.id, lambda now: {"through": period.end} if now.through == saved.through else {}
            )
        elif saved.through and period.end > saved.through:
            # A period that only some of the tables have yet must not use up its one run.
            await today.agenda(saved.pack)
            request = BankingRequest(saved_pack=saved.id, period=expression(period))
            run = await submitting.start(hive, user, request, f"edition {saved.id} {period.label}")
            self._started = [*self._started[-saved_packs.MAX_SAVED :], run.id]
            await saved_packs.amend(
                hive, saved.id, lambda now: {"through": now.through and max(now.through, period.end)}
            )


def _present(connection: Connection, name: str) -> User:
    """The owner as they are today. Nothing runs in the name of someone who could not run it themselves."""
    if name == OWNER.name:
        return OWNER
    if (user := find_user(connection, name)) is None or not can_sign_in(connection, user):
        raise Invalid(f"Its owner, {name}, has no valid token or sign-in. It will run once they have.")
    return user
