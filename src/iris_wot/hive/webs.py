"""The webs that a hive can run: the banking one, and any folder of members with a brief."""

import asyncio
import time
from functools import cached_property
from pathlib import Path

from iris_wot.assets import ASSETS
from iris_wot.wot.architect.brief import Web, load_web, verify_code
from iris_wot.wot.design.roster import load_member

#: A burst of runs reads its folder once, and an edit still shows at once to a person.
_FRESH_SECONDS = 0.5


class Webs:
    def __init__(self, generated_charts: bool) -> None:
        self._generated_charts = generated_charts
        self._loads: dict[Path, tuple[float, asyncio.Future[Web]]] = {}

    @cached_property
    def banking(self) -> Web:
        web = load_web(ASSETS, "architect/briefs/report.yaml")
        if not self._generated_charts:
            return web
        charts = load_member(ASSETS / "members" / "variants" / "charts-generated.yaml", ASSETS)
        return Web(brief=web.brief, members={**web.members, charts.name: charts})

    async def load(self, folder: Path) -> Web:
        began, load = self._loads.get(folder, (0.0, None))
        if load is None or (load.done() and time.monotonic() - began > _FRESH_SECONDS):
            load = asyncio.ensure_future(asyncio.to_thread(_load, folder))
            self._loads[folder] = time.monotonic(), load
        return await asyncio.shield(load)


def _load(folder: Path) -> Web:
    web = load_web(folder)
    verify_code(web)
    return web
