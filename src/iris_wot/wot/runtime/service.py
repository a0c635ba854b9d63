"""Services: plain objects that live in a Ray actor, which Ray restarts if it dies."""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import ray
from ray.exceptions import RayActorError, RayTaskError

from iris_wot.errors import Unavailable
from iris_wot.wot.design.code import resolve
from iris_wot.wot.runtime.batcher import Batcher
from iris_wot.wot.runtime.cluster import settle_in

#: Agents mostly wait, so they reserve no processor.
ACTOR_OPTIONS: dict[str, Any] = {"num_cpus": 0, "max_concurrency": 100_000, "enable_task_events": False}
PATIENCE_SECONDS = 90


class _Service:
    def __init__(self, factory: str, arguments: tuple[Any, ...]) -> None:
        settle_in()
        # By import path, so that the server need not import what only the actor uses.
        self._build = partial(resolve(factory), *arguments)
        self._built: Any = None
        self._threads = ThreadPoolExecutor(16)

    async def call(self, service: str, method: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if self._built is None:
            self._built = self._build()  # here, so that a failure reaches the caller and is tried again
        if not method:
            return None
        function = getattr(self._built[service] if isinstance(self._built, Mapping) else self._built, method)
        if inspect.iscoroutinefunction(function):
            return await function(*args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(self._threads, partial(function, *args, **kwargs))

    async def call_each(self, service: str, method: str, batch: list[tuple[Any, ...]]) -> list[Any]:
        return await asyncio.gather(*(self.call(service, method, args, {}) for args in batch), return_exceptions=True)


def start_service(actor: str, namespace: str, factory: str, *arguments: Any, beside_me: bool = False) -> Any:
    """`factory` makes the service, or several by name. The actor lasts as long as the handle that this returns."""
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
    options = {"name": actor, "namespace": namespace, "scheduling_strategy": here if beside_me else "DEFAULT"}
    return ray.remote(_Service).options(**ACTOR_OPTIONS, **options, max_restarts=-1).remote(factory, arguments)


class Remote:
    """A service, from any process. A call waits out a restart and is then sent again, so it must be safe to repeat."""

    def __init__(self, actor: str, namespace: str, service: str = "") -> None:
        self._actor, self._namespace, self._service = actor, namespace, service
        self._handle: Any = None

    def __getattr__(self, method: str) -> Callable[..., Awaitable[Any]]:
        return partial(self._persist, method)

    async def ready(self) -> None:
        await self._persist("")

    def submit(self, method: str, *args: Any, **kwargs: Any) -> Any:
        return self._actor_handle().call.remote(self._service, method, args, kwargs)

    def batched(self, method: str) -> Batcher[tuple[Any, ...]]:
        """For a busy method, since a Ray call costs more than most work. One try, which may raise `Unavailable`."""

        async def send(batch: list[tuple[Any, ...]]) -> list[Any]:
            try:
                return list(await self._actor_handle().call_each.remote(self._service, method, batch))
            except RayActorError as error:
                raise Unavailable(f"The {self._actor} service is down: {error}") from None

        return Batcher(send)

    def _actor_handle(self) -> Any:
        self._handle = self._handle or ray.get_actor(self._actor, self._namespace)
        return self._handle

    async def _once(self, method: str, /, *args: Any, **kwargs: Any) -> Any:
        reference = self.submit(method, *args, **kwargs)
        try:
            return await reference
        except RayTaskError as error:
            raise error.cause from None
        except asyncio.CancelledError:
            if ray.is_initialized():
                ray.cancel(reference)
            raise

    async def _persist(self, method: str, /, *args: Any, **kwargs: Any) -> Any:
        deadline = None
        while True:
            try:
                return await self._once(method, *args, **kwargs)
            except RayActorError as error:
                deadline = deadline or time.monotonic() + PATIENCE_SECONDS
                if time.monotonic() > deadline:
                    raise Unavailable(f"The {self._actor} service is down: {error}") from None
                await asyncio.sleep(0.2)
