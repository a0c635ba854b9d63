"""Starting and stopping a hive with all that it stands on. Ray must be up already."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable

from iris_wot.hive.config import Config
from iris_wot.hive.health import ray_ports
from iris_wot.hive.hive import Hive
from iris_wot.hive.interface import Footing
from iris_wot.hive.ledger import Ledger
from iris_wot.hive.listing import complete_earlier_runs
from iris_wot.hive.resuming import renew_plans
from iris_wot.hive.retention import keep_trimming
from iris_wot.hive.webs import Webs
from iris_wot.home import Home
from iris_wot.wot.design.code import resolve
from iris_wot.wot.runtime.cluster import tune_the_interpreter
from iris_wot.wot.runtime.committer import Committer
from iris_wot.wot.runtime.ledger.tenancy import sole_server
from iris_wot.wot.runtime.runtime import Runtime, ServiceSpec
from iris_wot.wot.trust.keys import SigningKey
from iris_wot.wot.trust.vault import Vault

_LAST_DRAIN_SECONDS = 5


@contextlib.asynccontextmanager
async def open_hive(home: Home, config: Config, footing: Footing) -> AsyncIterator[tuple[Hive, Awaitable[None]]]:
    """The hive, and its start to await. The actors that it waits for are on their way already."""
    tune_the_interpreter()
    ledger = Ledger(config.ledger(home))
    with sole_server(ledger.engine):
        where = str(home.clickhouse), config.clickhouse(), config.traces, footing.services, footing.index_tables
        store = ServiceSpec(("traces", "backups", *footing.services), "iris_wot.hive.clickhouse:services", where)
        key = SigningKey.load(home.keys / "tokens.key")
        reach = config.ledger(home), Committer(ledger.writer), ledger.wake
        runtime = Runtime(*reach, key, Vault.of(home), config.runtime, config.model, {"clickhouse": store})
        # Both get ready while the server does.
        runtime.services["traces"].submit("")
        runtime.warm(footing.warming)
        built_in = resolve(footing.web)(config)
        hive = Hive(home, config, ledger, runtime, Webs(built_in))
        chores: list[asyncio.Task[None]] = []

        async def start() -> None:
            hive.health.ray = ray_ports()
            await complete_earlier_runs(hive)
            await runtime.services["traces"].ready()
            await built_in.start(hive)
            await renew_plans(ledger, hive.designs, await built_in.load())
            if hive.webhook:
                await hive.webhook.recall()
                chores.append(asyncio.create_task(hive.webhook.deliver_forever()))
            await hive.take_up()
            tracing = hive.tracer.drain_forever(), hive.tracer.expire_forever()
            forever = *tracing, keep_trimming(hive), hive.take_up_forever()
            chores.extend(map(asyncio.create_task, forever))

        try:
            yield hive, start()
        finally:
            for task in (*chores, *hive.lives):
                task.cancel()
            await asyncio.gather(*chores, *hive.lives, return_exceptions=True)
            with contextlib.suppress(Exception):  # what is left stays in the ledger until the next start
                await asyncio.wait_for(hive.tracer.close(), _LAST_DRAIN_SECONDS if chores else 0)
            runtime.close()
