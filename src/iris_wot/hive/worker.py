"""A worker's own process. `workers` says what it is for."""

import asyncio
import contextlib
import os
import uuid
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

import psutil
import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy
from sqlalchemy.exc import DBAPIError

from iris_wot.errors import Unavailable
from iris_wot.hive.config import Config
from iris_wot.hive.health import outage
from iris_wot.hive.interface import BuiltInWeb
from iris_wot.hive.ledger import Ledger
from iris_wot.hive.traces import Tracer
from iris_wot.hive.webs import Webs
from iris_wot.hive.workers import InPlace, TheHive
from iris_wot.home import Home
from iris_wot.wot.runtime.cluster import settle_in
from iris_wot.wot.runtime.service import ACTOR_OPTIONS, Remote
from iris_wot.wot.runtime.settings import Setup

#: Against a busy process it gets a quarter of a core. Any lower, and a loaded server would starve it.
_NICENESS = 5


class WorkersHive:
    """As much of the hive as a worker has. Nothing here can queue a run, or wake those who wait for one.

    Of the settings it has the ledger, the templates and the model. The others are the defaults.
    """

    def __init__(self, home: Home, config: Config, built_in: BuiltInWeb[Any], setup: Setup) -> None:
        self.home, self.config, self.ledger, self.webs = home, config, Ledger(config.ledger(home)), Webs(built_in)
        self.services = {name: Remote(actor, setup.namespace, name) for name, actor in setup.services.items()}
        self.tracer = Tracer(self.ledger, self.webs, self.services["traces"], lambda _: None)
        self.workers, self.data_changed = InPlace(), asyncio.Event()


class Worker:
    def __init__(self, home: Home, config: Config, built_in: BuiltInWeb[Any], setup: Setup) -> None:
        settle_in()
        self._given = home, config, built_in, setup
        self._hive: WorkersHive | None = None

    async def ready(self) -> None:
        pass

    async def do(self, work: Callable[..., Awaitable[Any]], args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        """Its result, and whether it set `data_changed`."""
        if self._hive is None:
            self._hive = WorkersHive(*self._given)  # here, so that a failure reaches the caller and is tried again
            _yield_the_processor()

        def own(value: Any) -> Any:
            return self._hive if value is TheHive else value

        self._hive.data_changed.clear()
        try:
            result = await work(*map(own, args), **{name: own(value) for name, value in kwargs.items()})
        except DBAPIError as error:
            if cause := outage(error):
                raise Unavailable(cause) from None  # a driver's error does not keep its code when it is pickled
            raise
        return result, self._hive.data_changed.is_set()


def start(home: Home, config: Config, built_in: BuiltInWeb[Any], setup: Setup) -> Any:
    """On the server's machine, where the home is."""
    here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
    options = {"name": f"worker-{uuid.uuid4().hex[:12]}", "namespace": setup.namespace, "scheduling_strategy": here}
    # Ray's head keeps an actor's arguments, so the other settings and their secrets stay here.
    config = Config.model_construct(ledger_url=config.ledger_url, templates=config.templates, model=config.model)
    return ray.remote(Worker).options(**ACTOR_OPTIONS, **options).remote(home, config, built_in, setup)


def end(actor: Any) -> None:
    if ray.is_initialized():
        ray.kill(actor)


def _yield_the_processor() -> None:
    """On Linux each thread has a priority, which the threads and processes that it starts inherit."""
    for thread in psutil.Process().threads():
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, thread.id, os.getpriority(os.PRIO_PROCESS, thread.id) + _NICENESS)
