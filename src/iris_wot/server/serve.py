"""The server's process: one for a home, from the lock to the last child."""

import asyncio
import gc
import json
import os
import signal
import socket
import sys
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from typing import Any

from iris_wot.addresses import is_loopback
from iris_wot.errors import Conflict, Invalid, Unavailable
from iris_wot.hive.config import Config
from iris_wot.home import Home, write_private
from iris_wot.locks import lock
from iris_wot.wot.runtime.cluster import cluster, tune_the_interpreter

_GRACE_SECONDS = 3
#: Less than a command waits for its server to leave.
_EDITION_SECONDS = 20

#: Told the server's URL, and the sign-in links of any users that this start made.
Ready = Callable[[str, dict[str, str]], None]


def serve(home: Home, config: Config, host: str, port: int, ready: Ready, on_demand: bool) -> None:
    """Serves until a signal comes or, if `on_demand`, until the last command that uses it has left."""
    if (held := lock(home.lock, seconds=1)) is None:
        raise Conflict(f"A server is already running on {home.root}. Use it, stop it, or name another --home.")
    tune_the_interpreter()
    with ExitStack() as stack:
        # The process ends next, and would first walk its whole heap while a command waits for it.
        stack.callback(gc.freeze)
        stack.enter_context(held)
        home.require_whole()
        home.address.unlink(missing_ok=True)
        home.clear_scratch()
        listener = stack.enter_context(_listen(host, port))
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        stack.enter_context(cluster(config.ray_address, json_logs=config.logs == "json"))
        asyncio.run(_serve(home, config, host, listener, ready, on_demand))


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise Unavailable(f"Cannot listen on {host}, port {port}: {cause}. Choose another with --port.") from None
    except (TypeError, UnicodeError):
        raise Invalid(f"{host!r} is no address or host name. Give --host one such as 127.0.0.1.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def _serve(home: Home, config: Config, name: str, listener: socket.socket, ready: Ready, on_demand: bool) -> None:
    from iris_wot.hive.sessions import welcome
    from iris_wot.hive.stack import open_hive
    from iris_wot.hive.users import new_token
    from iris_wot.jobs.web.footing import BANKING
    from iris_wot.wot.runtime.ledger.database import writing

    host, port = listener.getsockname()[:2]
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"
    token = new_token()
    async with open_hive(home, config, BANKING) as (hive, started):
        # Imported while the actors start.
        import uvicorn

        from iris_wot.jobs.web.cycle import Cycle
        from iris_wot.server.app import create_app

        app = create_app(hive, token, name)
        await started
        tune_the_interpreter()
        options: dict[str, Any] = {"log_config": None, "access_log": False, "lifespan": "off", "ws": "none"}
        options["proxy_headers"] = False  # the application reads them, from server.trusted_proxies alone
        server = uvicorn.Server(uvicorn.Config(app, timeout_graceful_shutdown=_GRACE_SECONDS, **options))
        # Uvicorn raises the signal again once it has stopped, which must not cut the cleaning up short.
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: setattr(server, "should_exit", True))
        public, links = config.server.public_url or url, {}
        # Where an identity provider says who may come in, nobody else is let in by default.
        if not on_demand and not config.server.oidc:
            with writing(hive.ledger.engine) as connection:
                # What a server that others can reach prints goes to a log, which more people read than may sign in.
                links = welcome(connection, url if is_loopback(host) and not config.server.public_url else None)
        write_private(
            home.address, json.dumps({"url": url, "token": token, "pid": os.getpid(), "on_demand": on_demand})
        )
        ready(public, links)
        cycle = Cycle(hive)
        turning = asyncio.create_task(cycle.forever())
        leaving = asyncio.create_task(_leave_with_last_client(home, server, cycle.finish)) if on_demand else None
        try:
            await server.serve([listener])
        finally:
            home.address.unlink(missing_ok=True)
            turning.cancel()
            if leaving:
                leaving.cancel()
        # A second signal, or the next command's wait for this home, is reason not to linger.
        winding = asyncio.create_task(hive.wind_down(0 if on_demand else config.shutdown_seconds))
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, winding.cancel)
        await asyncio.wait([winding])


async def _leave_with_last_client(home: Home, server: Any, finish: Callable[[], Awaitable[None]]) -> None:
    while (alone := lock(home.clients)) is None:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    # Held until the process ends, so that the next command waits and then starts a server of its own.
    os.dup(alone.fileno())
    # A load may have made a saved pack due. What this cuts short goes on at the next start.
    with suppress(TimeoutError):
        await asyncio.wait_for(finish(), _EDITION_SECONDS)
    server.should_exit = True
