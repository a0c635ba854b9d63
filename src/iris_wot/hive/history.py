"""A run's visits, worked out again from its events by the functions that moved it on."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import Connection, select

from iris_wot.wot.design import flow
from iris_wot.wot.design.flow import Flow, Move, Visit
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.runtime.ledger import reading, tables
from iris_wot.wot.runtime.ledger.run import Run

Event = dict[str, Any]

#: The rail's own events name no visit. They are committed just before one that does.
_OF_THE_RAIL = ("verdict", "stood_in", "refused")


@dataclass(frozen=True)
class Step:
    """One visit."""

    visit: Visit
    plan: Plan
    """The one that it ran under, which for a reused visit is another run's."""
    events: tuple[Event, ...]
    """From its `started` on."""

    def told(self, kind: str) -> list[Event]:
        return [event for event in self.events if event["type"] == kind]

    @property
    def produced(self) -> Event | None:
        return next(iter(self.told("produced")), None)

    @property
    def objection(self) -> str | None:
        """Why its failed verdict stands, if it has one that does."""
        return next((each["final_because"] for each in self.told("verdict") if not each["passed"]), None)

    @property
    def move(self) -> Move:
        if hops := self.told("hop"):
            return Move(hops[0]["pattern"], tuple(dict.fromkeys(hop["to"] for hop in hops)))
        return flow.HALT if self.objection and self.plan.downstream[self.visit.agent] else Move()

    @property
    def parts(self) -> int:
        return sum("part" in hop for hop in self.told("hop"))


@dataclass
class Round:
    """The laps from one request, or one person's revision, until the run stopped."""

    before: Flow
    """What `flow.begin` was given."""
    decision: Event | None
    designed: Event
    steps: list[Step] = field(default_factory=list)
    """Those that finished, in the order of their commits, and then the others."""


@dataclass(frozen=True)
class History:
    rounds: list[Round]
    bags: dict[int, dict[int, str]]
    """For each lap, the visits whose fields it ended with."""

    @property
    def steps(self) -> list[Step]:
        return [step for each in self.rounds for step in each.steps]


def read(connection: Connection, run: Run) -> History:
    """Dropped laps are left out."""
    events = [event for event in reading.events(connection, run.id) if event["number"] <= run.event_count]
    own, column = _by_visit(events, run.dropped_laps), tables.entries.c
    ran_under = dict(connection.execute(select(column.visit, column.plan).where(column.run == run.id)).all())
    plans = {
        digest: reading.plan(connection, digest)
        for digest in {*ran_under.values(), *(event["design"] for event in events if event["type"] == "designed")}
    }
    found, now, latest = History([], {}), Flow(), dict[str, Event]()
    for event in events:
        latest[event["type"]] = event
        if event["type"] not in ("started", "produced") or (number := event["visit"]) not in own:
            continue
        plan = plans[latest["designed"]["design"]]
        if event["type"] == "produced":
            step = Step(now.open[number], plans[ran_under[number]], tuple(own[number]))
            found.rounds[-1].steps.append(step)
            found.bags[step.visit.lap] = {**now.live, number: step.visit.agent}
            now = flow.advance(plan, now, number, step.move, step.parts)
        elif number not in now.open:
            before = replace(now, lap=event["lap"] - 1, next_id=number)
            found.rounds.append(Round(before, latest.get("decision"), latest["designed"]))
            now = flow.begin(plan, before)
    for number, visit in now.open.items():
        found.rounds[-1].steps.append(Step(visit, plans[run.plan or ""], tuple(own[number])))
    return found


def _by_visit(events: list[Event], dropped: tuple[int, ...]) -> dict[int, list[Event]]:
    kept = {event["visit"] for event in events if event["type"] == "started" and event["lap"] not in dropped}
    found, pending = defaultdict[int, list[Event]](list), list[Event]()
    for event in events:
        if event["type"] in _OF_THE_RAIL:
            pending.append(event)
        elif event["type"] != "denied":
            if event.get("visit") in kept:
                found[event["visit"]] += [*(each for each in pending if each["agent"] == event.get("agent")), event]
            pending = []
    return dict(found)
