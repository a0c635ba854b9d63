"""The two parts of a hive that a test replaces: where hosts run, and where a web's code comes from."""

from collections.abc import Collection, Mapping
from typing import Any

from iris_wot.hive.inspector import Described
from iris_wot.hive.interface import Context
from iris_wot.hive.ledger import Ledger
from iris_wot.hive.users import User
from iris_wot.hive.versions import Versions
from iris_wot.hive.webs import OwnWebs, Webs
from iris_wot.wot.agent.settings import ModelSettings
from iris_wot.wot.architect.brief import Web
from iris_wot.wot.architect.inputs import admitted
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.runtime.committer import Committer
from iris_wot.wot.runtime.dispatching import Dispatcher
from iris_wot.wot.runtime.host import Host
from iris_wot.wot.runtime.ledger.run import Run
from iris_wot.wot.runtime.packet import Delivery, Packet, Receipt
from iris_wot.wot.runtime.settings import RuntimeSettings, Setup
from iris_wot.wot.trust.keys import SigningKey
from iris_wot.wot.trust.vault import Vault


class OneHost(Dispatcher):
    def __init__(
        self, ledger: Ledger, settings: RuntimeSettings, model: ModelSettings, services: Mapping[str, Any], vault: Vault
    ) -> None:
        key, committer = SigningKey(), Committer(ledger.writer)
        super().__init__(Setup("", key.public, settings, model, {}), committer, ledger.wake, key, vault)
        self.services = services
        self._host = Host("", self.setup, committer, services, ledger.wake)

    async def carry(self, plan: Plan, delivery: Delivery, packet: Packet) -> Receipt:
        return await self._host.carry(packet)

    def call_off(self, run: str) -> None:
        self._host.call_off(run)

    def actors(self) -> list[str]:
        return []

    def close(self) -> None:
        self._host.close()


class _OneVersion(Versions):
    def __init__(self, web: Web) -> None:
        self.web = web

    async def describe(self, ledger: Ledger, code: str) -> Described:
        return Described(self.web, None)

    async def admit(self, ledger: Ledger, code: str, inputs: dict[str, Any], files: Collection[str]) -> dict[str, Any]:
        return admitted(self.web.brief, inputs, files)


class _OwnWeb(OwnWebs):
    def __init__(self, web: Web) -> None:
        self.versions, self._code = _OneVersion(web), web.code or web.digest

    async def latest(self, hive: Context, user: User, web: str) -> dict[str, Any]:
        return {"web": web, "code": self._code, "version": 1}


class OneWeb(Webs):
    """Anyone may start it, and there is no built-in web beside it."""

    def __init__(self, web: Web) -> None:
        self.own = _OwnWeb(web)

    async def forked(self, hive: Context, user: User, run: Run, *, latest: bool) -> Run:
        return run.model_copy()
