"""Five-hop runs on IRIS and on LangGraph, in turn, with the same payloads. Both are called in-process, with no HTTP.

IRIS commits each hop with fsync, checks each token at both ends, and has stored its spans before the clock stops.
"""

import asyncio
import statistics
import time
import uuid
from itertools import pairwise
from pathlib import Path
from typing import TypedDict

from benchmarks.measuring import Row, folder
from iris_wot.hive.config import Config
from iris_wot.home import Home
from iris_wot.wot.runtime.cluster import cluster

RELAY = Path(__file__).resolve().parent / "relay"
LEGS = [f"leg{n}" for n in range(1, 6)]
#: The first rounds also start the hosts.
WARM_UPS, ROUNDS = 4, 5


class Iris:
    def __init__(self, hive):
        self.hive, self.web = hive, None

    async def batch(self, count, seconds=0):
        from iris_wot.hive.users import OWNER
        from iris_wot.wot.runtime.ledger.run import Run

        self.web = self.web or await self.hive.webs.own.latest(self.hive, OWNER, str(RELAY))
        runs = [Run(requester="local", will="Go", **self.web, inputs={"seconds": seconds}) for _ in range(count)]
        await asyncio.gather(*map(self.hive.submit, runs))
        await asyncio.gather(*self.hive.lives)
        await self.hive.tracer.drain()
        return runs

    async def bag(self, run):
        from iris_wot.hive import views

        run = await self.hive.ledger.run(run.id)
        assert run.state == "parked", run.message
        return await self.hive.ledger.read(views.bag, run, LEGS)


class LangGraph:
    def __init__(self, saver):
        from langgraph.graph import END, START, StateGraph

        def node(leg):
            async def run(state):
                at = time.time()
                if state["seconds"]:
                    await asyncio.sleep(state["seconds"])
                return {leg: {"text": "x" * 2_000, "at": at}}

            return run

        graph = StateGraph(TypedDict("State", {"seconds": float, **dict.fromkeys(LEGS, dict)}))  # type: ignore[operator]
        for leg in LEGS:
            graph.add_node(f"run_{leg}", node(leg))
        for source, target in pairwise([START, *(f"run_{leg}" for leg in LEGS), END]):
            graph.add_edge(source, target)
        self.graph = graph.compile(checkpointer=saver)

    async def batch(self, count, seconds=0):
        threads = [{"configurable": {"thread_id": uuid.uuid4().hex}} for _ in range(count)]
        return await asyncio.gather(*(self.graph.ainvoke({"seconds": seconds}, t, durability="sync") for t in threads))

    async def bag(self, state):
        return state


async def timed(side, count, seconds=0):
    began = time.perf_counter()
    runs = await side.batch(count, seconds)
    took = time.perf_counter() - began
    assert all([set(LEGS) <= set(await side.bag(run)) for run in runs]), "a run was lost"
    return took


async def one_hop(side):
    """From the start of one agent's work to the start of the next's."""
    bags = [await side.bag((await side.batch(1))[0]) for _ in range(60)]
    return 1_000 * statistics.median(bag[b]["at"] - bag[a]["at"] for bag in bags for a, b in pairwise(LEGS))


async def cached_design(hive):
    times = []
    for _ in range(200):
        began = time.perf_counter()
        await hive.designs.of(await hive.webs.built_in.load())
        times.append(time.perf_counter() - began)
    return 1_000 * statistics.median(times)


async def compare(home):
    from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

    from iris_wot.hive.stack import open_hive
    from iris_wot.jobs.web.footing import BANKING

    async with (
        open_hive(Home.open(home), Config(slots=1_200), BANKING) as (hive, started),
        AsyncSqliteSaver.from_conn_string(f"{home}/langgraph.sqlite") as saver,
    ):
        await started
        sides = Iris(hive), LangGraph(saver)
        rounds = [[await timed(side, 200) for side in sides] for _ in range(WARM_UPS + ROUNDS)][WARM_UPS:]
        ours, theirs = (200 / statistics.median(times) for times in zip(*rounds, strict=True))
        hops = [await one_hop(side) for side in sides]
        slow = [await timed(side, 1_000, seconds=1) for side in sides]
        design = await cached_design(hive)
    rates = f"{ours:.0f} runs/s; LangGraph {theirs:.0f}; {ours / theirs:.2f} times"
    alone = f"{hops[0]:.1f} ms; LangGraph {hops[1]:.1f} ms; {hops[0] / hops[1]:.2f} times"
    waits = f"{slow[0]:.1f} s, none lost; LangGraph {slow[1]:.1f} s"
    return [
        Row("200 concurrent five-hop runs", "3 times LangGraph; aim 5", rates, ours >= 3 * theirs),
        Row("1,000 runs at 1 s a hop", "sooner than LangGraph", waits, slow[0] < slow[1]),
        Row("One hop, alone", "at most 1.5 times LangGraph", alone, hops[0] <= 1.5 * hops[1]),
        Row("A cached design", "under 5 ms", f"{design:.2f} ms", design < 5),
    ]


def rows():
    with folder() as home, cluster():
        return asyncio.run(compare(home))
