"""Members that log each visit, and break things at a named window when the run's inputs ask them to."""

import asyncio
import contextlib
import ctypes
import dataclasses
import logging
import os
import signal
import time
from pathlib import Path

import ray

from iris_wot.wot.runtime.host import Host


def die(*_, **__):
    os.kill(os.getpid(), signal.SIGKILL)


async def inside(desk, actor, function):
    service = ray.get_actor(actor, desk.service("traces")._namespace)
    await service.__ray_call__.remote(function)


def die_at(service, method, after):
    """Built here, so that Ray sends it by value."""

    def arm(actor):
        target = actor._built[service]
        real = getattr(target, method)

        async def dying(*args, **kwargs):
            if after:
                await (real(*args, **kwargs) if asyncio.iscoroutinefunction(real) else asyncio.to_thread(real, *args))
            os.kill(os.getpid(), signal.SIGKILL)

        setattr(target, method, dying)

    return arm


def tamper_once(change):
    real = Host._send

    def send(self, packet):
        Host._send = real
        return real(self, dataclasses.replace(packet, tokens=change(dict(packet.tokens))))

    Host._send = send


def hog(folder, *, computing):
    """It never yields to its event loop."""
    while not (folder / "go").exists():
        sum(range(10**6)) if computing else time.sleep(0.02)


async def work(desk):
    folder = Path(desk.inputs["folder"])
    log = folder / f"{desk.run}.{desk.agent}"
    first = not log.exists()
    with log.open("a") as file:
        file.write(f"{os.getpid()}\n")
    act = desk.inputs.get(desk.agent)
    if act == "always crash" or (first and act == "crash before commit"):
        die()
    elif act == "fail":
        while desk.inputs.get("short") and not (folder / f"{desk.run}.short").exists():  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        raise ValueError("the baton fell")
    elif act == "wait":
        while not (folder / "go").exists():  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    elif act == "fail beside short":
        while not (folder / f"{desk.run}.short").exists():  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        raise ValueError("the baton fell")
    elif act == "outlast":
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
    elif act == "speak":
        print("printed in", desk.run)
        logging.getLogger("baton").warning("logged in %s", desk.run)
    elif act == "dawdle":
        await asyncio.sleep(0.3)
    elif first and act == "crash after commit":
        Host._send = die
    elif first and act == "stall":
        os.kill(os.getpid(), signal.SIGSTOP)
    elif act in ("block", "compute"):
        hog(folder, computing=act == "compute")
    elif act == "hold the interpreter":
        ctypes.PyDLL(None).sleep(desk.inputs["seconds"])
    elif act == "exit":
        raise SystemExit(3)
    elif first and act in ("clickhouse dies before write", "clickhouse dies after write"):
        await inside(desk, "clickhouse", die_at("traces", "write", "after" in act))
    elif first and act == "swap tokens":
        tamper_once(lambda tokens: {**tokens, "longer": tokens["long"]})
    return {f"{desk.agent}_out": {"pid": os.getpid(), "saw": sorted(desk.bag)}}
