"""The banking web, as the hive knows it."""

from collections.abc import Awaitable, Callable, Mapping
from functools import cached_property
from typing import Any

from sqlalchemy import Connection

from iris_wot.accounts import Right
from iris_wot.assets import ASSETS
from iris_wot.hive.config import Config
from iris_wot.hive.interface import BuiltInWeb, Context, Revision
from iris_wot.hive.requests import Decision
from iris_wot.hive.users import User
from iris_wot.jobs.web import deals, editions, inputs, laps, papers, pins, replaying, review
from iris_wot.jobs.web.bundles import BankingEvidence
from iris_wot.jobs.web.inputs import BankingRequest
from iris_wot.jobs.web.papers import PaperRequest
from iris_wot.wot.architect.brief import Web, load_web
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.design.roster import load_member
from iris_wot.wot.runtime.ledger.run import Run, Within


class BankingWeb(BuiltInWeb[BankingRequest | PaperRequest]):
    document_fields = frozenset({"report_html"})
    evidence = BankingEvidence()

    def __init__(self, generated_charts: bool = False) -> None:
        self._generated_charts = generated_charts

    @cached_property
    def web(self) -> Web:
        web = load_web(ASSETS, "architect/briefs/report.yaml")
        if not self._generated_charts:
            return web
        charts = load_member(ASSETS / "members" / "variants" / "charts-generated.yaml", ASSETS)
        return Web(brief=web.brief, members={**web.members, charts.name: charts})

    async def load(self) -> Web:
        return self.web

    async def accept(
        self, hive: Context, user: User, request: BankingRequest | PaperRequest, run: Run, earlier: Run | None
    ) -> Run:
        if isinstance(request, PaperRequest):
            return await papers.accept(hive, user, request, run, self.sees)
        return await inputs.accept(hive, user, request, run, earlier)

    async def start(self, hive: Context) -> None:
        await pins.pin_open_runs(hive)

    async def within(self, hive: Context, run: Run) -> Within:
        return await pins.within(hive, run)

    def sees(self, user: User, run: Run) -> bool:
        if deals.tells_of_stored_deals(run) and Right.DEALS not in user.rights:
            return deals.seen_without_the_right(user, run)
        return super().sees(user, run)

    async def findings(self, hive: Context, user: User, run: Run) -> list[dict[str, Any]]:
        return await review.findings(hive, user, run)

    async def revision(self, hive: Context, user: User, run: Run, decision: Decision) -> Revision:
        return await review.revision(hive, user, run, decision)

    def alerts(self, connection: Connection, run: Run) -> list[str]:
        return ["limit.breached"] if editions.breaches(connection, run) else []

    def quotes(self, run: Run) -> set[str]:
        return {quoted} if (quoted := pins.quoted(run)) else set()

    def files(self, run: Run) -> set[str]:
        return {run.inputs["paper"]["sha256"]} if "paper" in run.inputs else set()

    def kept(self, connection: Connection) -> set[str]:
        return editions.needed(connection)

    def laps(self, connection: Connection, run: Run) -> list[dict[str, Any]]:
        return laps.laps(connection, run)

    async def fork_inputs(self, hive: Context, user: User, run: Run) -> dict[str, Any]:
        return await replaying.fork_inputs(hive, user, run)

    async def request_of(self, hive: Context, run: Run, find: Callable[[str], Awaitable[Run]]) -> dict[str, Any]:
        return await replaying.request_of(run, find)

    def expectation(self, plan: Plan, bag: Mapping[str, Any]) -> dict[str, Any]:
        return replaying.expectation(bag)


def banking_web(config: Config) -> BankingWeb:
    return BankingWeb(generated_charts=config.charts == "generated")
