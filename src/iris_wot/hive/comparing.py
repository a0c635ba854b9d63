"""Two runs, visit by visit: who worked, what it cost, where it went next, and how its fields differ."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection

from iris_wot.hive import diffs, history, views
from iris_wot.hive.diffs import Json
from iris_wot.hive.history import Step
from iris_wot.hive.hive import Hive
from iris_wot.hive.users import User
from iris_wot.tracing.spans import SpanRow
from iris_wot.tracing.tree import as_tree
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger.run import Run

#: A visit's lap, agent and part, and how many such came before it.
Place = tuple[int, str, int | None, int]


async def compare(hive: Hive, user: User, a: Run, b: Run) -> Json:
    """The user must be allowed both runs' traces."""
    hive.workers.require_room(user.name)
    return await hive.workers.run_on(a if await hive.workers.is_large(a) else b, user.name, _read, hive, a, b)


async def _read(hive: Hive, a: Run, b: Run) -> Json:
    spans = [await hive.tracer.spans(run, payloads=False) for run in (a, b)]
    long = hive.webs.at(a.web).document_fields | hive.webs.at(b.web).document_fields
    return await hive.ledger.read(_compare, (a, b), spans, long)


def _compare(connection: Connection, runs: Sequence[Run], spans: Sequence[list[SpanRow]], long: frozenset[str]) -> Json:
    placed = [_placed(history.read(connection, run).steps) for run in runs]
    fields = [{entry.visit: entry.fields for entry in reading.entries(connection, run.id)} for run in runs]
    spent = [_spent(own) for own in spans]

    def order(place: Place) -> tuple[Any, ...]:
        """Each after all that it saw. Which of two branches was faster makes no difference."""
        depth = max(len(own[place].visit.past) for own in placed if place in own)
        return place[0], depth, place[1], place[2] or 0, place[3]

    rows = []
    for place in sorted({*placed[0], *placed[1]}, key=order):
        steps = [own.get(place) for own in placed]
        a, b = (step and _side(run, step, own) for run, step, own in zip(runs, steps, spent, strict=True))
        made = [own.get(step.visit.id) if step else None for step, own in zip(steps, fields, strict=True)]
        row = {"lap": place[0], "agent": place[1], "part": place[2], "a": a, "b": b, "fields": None, "member": None}
        if made[0] is not None and made[1] is not None:
            row["fields"] = _changes(made[0], made[1], long)
        if steps[0] and steps[1]:
            contracts = [_contract(step) for step in steps if step]
            row["member"] = _changes(contracts[0], contracts[1])
        alike = a and b and all(a[key] == b[key] for key in ("outcome", "error", "pattern", "to"))
        rows.append(row | {"same": bool(alike and not row["fields"])})
    plans = [views.plan_of(connection, run) if run.plan else None for run in runs]
    # The server writes the built-in web's inputs, and they hold more than its runs show.
    asked = [
        run.model_dump(mode="json", include={"will", "notes", "scope", *["inputs"] * bool(run.web)}) for run in runs
    ]
    return {
        "a": views.heading(runs[0]),
        "b": views.heading(runs[1]),
        "request": _changes(asked[0], asked[1]),
        "same_design": plans[0].design == plans[1].design if plans[0] and plans[1] else None,
        "same_code": plans[0].code == plans[1].code if plans[0] and plans[1] and plans[0].code else None,
        "visits": rows,
    }


def _placed(steps: Sequence[Step]) -> dict[Place, Step]:
    seen, found = Counter[tuple[int, str, int | None]](), {}
    for step in sorted(steps, key=lambda step: step.visit.id):
        where = step.visit.lap, step.visit.agent, step.visit.part
        found[*where, seen[where]] = step
        seen[where] += 1
    return found


def _contract(step: Step) -> Json:
    """Without the snapshot that each reference to code names, which any edit of the folder changes."""
    text = step.plan.members[step.visit.agent].model_dump_json(by_alias=True)
    found: Json = json.loads(re.sub(f"@{step.plan.code}(?=[:#])", "", text))
    return found


def _side(run: Run, step: Step, spent: Mapping[int, Json]) -> Json:
    done, own = step.produced, spent.get(step.visit.id, {})
    verdicts = ["passed" if verdict["passed"] else "did not pass" for verdict in step.told("verdict")]
    unfinished = "at work" if run.active else "waiting" if run.leases else own.get("outcome") or "unfinished"
    return {
        "outcome": (verdicts or ["done"])[-1] if done else unfinished.replace("_", " "),
        "error": None if done else own.get("error"),
        "mind": done and done["author"],
        "reused": done and done.get("reused"),
        "pattern": step.move.pattern if step.move.targets else None,
        "to": list(step.move.targets),
        "span_id": own.get("span_id"),
        "seconds": own.get("seconds"),
        "calls": own.get("calls", 0),
        "tokens": own.get("tokens", 0),
        "cost": f"{own['cost']:f}" if "cost" in own else None,
    }


def _spent(spans: Sequence[SpanRow]) -> dict[int, Json]:
    """By visit, over all its deliveries. The span and the outcome are its last one's."""
    found: dict[int, Json] = defaultdict(dict)
    own: Json = {}
    for node in as_tree(spans):
        given = node.row["attributes"]
        if node.row["name"].startswith("invoke_agent "):
            own = found[int(given["iris.visit"])]
            own["seconds"] = own.get("seconds", 0) + node.row["duration_ns"] / 1e9
            own |= {"span_id": node.row["span_id"], "outcome": given.get("iris.outcome")}
            own["error"] = node.row["status_message"] or None
        elif node.depth <= 1:
            own = {}
        elif node.row["name"].startswith("chat "):
            tokens = sum(int(given.get(f"gen_ai.usage.{way}_tokens", 0)) for way in ("input", "output"))
            own |= {"calls": own.get("calls", 0) + 1, "tokens": own.get("tokens", 0) + tokens}
            if "iris.cost" in given:
                own["cost"] = own.get("cost", 0) + Decimal(given["iris.cost"])
    return found


def _changes(before: Json, after: Json, long: Collection[str] = ()) -> Json | None:
    """Of a field that only carries a document, it says no more than that it differs."""
    found = diffs.of_fields(*({name: own[name] for name in own if name not in long} for own in (before, after)))
    found["documents"] = [name for name in long if before.get(name) != after.get(name)]
    return found if any(found.values()) else None
