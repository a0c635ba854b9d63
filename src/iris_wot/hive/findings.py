"""The findings of any web: what its reviewers declare, and effects that are not what its result would suggest."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection

from iris_wot.wot.agent.bag import Entry
from iris_wot.wot.agent.desk import RULES
from iris_wot.wot.design.member import dig
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger.run import Run

Finding = dict[str, Any]


def of_run(connection: Connection, run: Run) -> list[Finding]:
    """Those of its current result. A held run may have blockers, and a parked one has warnings alone."""
    if not (run.report_sha256 and run.flow and run.plan):
        return []
    plan, live = reading.plan(connection, run.plan), run.flow.live
    reviewing = [visit for visit, agent in live.items() if plan.members[agent].reviews]
    entries = reading.entries(connection, run.id, reviewing) if reviewing else []
    acts = any(member.effects for member in plan.members.values())
    reused = reading.events(connection, run.id, kinds=["effect_reused"]) if acts else []
    declared = [finding for entry in last_words(entries) for finding in of_verdict(plan, entry)]
    left = _left_behind(connection, run) if run.fork_of else []
    return [*declared, *of_effects(event for event in reused if event["visit"] in live), *left]


def effects_so_far(connection: Connection, run: Run) -> list[dict[str, str]]:
    """Each `call` that may have happened in a run or in those that it is a fork of, with its `tool` and `run`."""
    attempts: list[dict[str, str]] = []
    for event in reading.events(connection, run.id, kinds=("forked", "effect_begun", "effect_ended")):
        if event["type"] == "forked":
            attempts += event.get("effects", ())
            continue
        attempt = {"call": event["call"], "tool": event["tool"], "run": event.get("reused", run.id)}
        if event["type"] == "effect_begun":
            attempts.append(attempt)
        elif event["ending"] == "refused" and attempt in attempts:
            attempts.remove(attempt)
    return list({each["call"]: each for each in attempts}.values())


def _left_behind(connection: Connection, run: Run) -> list[Finding]:
    """A fork undoes nothing, so its result may be silent on a payment that its source made."""
    forked, *own = reading.events(connection, run.id, kinds=("forked", "effect_begun", "effect_reused"))
    known, fix = {event["call"] for event in own}, "Check that the result is right, given that call."
    issue = (
        "Run {run:.8}, which this is a fork of, called {tool}. This run did not make that call, and has not undone it."
    )
    return [
        _finding("effect-left-behind", "warning", each["tool"], issue.format(**each), fix)
        for each in forked.get("effects", ())
        if each["call"] not in known
    ]


def last_words(entries: Iterable[Entry]) -> list[Entry]:
    """An agent that was visited twice is taken at its later word."""
    return list({(entry.agent, entry.part): entry for entry in entries}.values())


def of_effects(events: Iterable[Mapping[str, Any]]) -> list[Finding]:
    warned = {(event["tool"], event["warning"]): None for event in events if event.get("warning")}
    fix = "Check that the earlier call did what this run needed."
    return [_finding("effect-reused", "warning", tool, issue, fix) for tool, issue in warned]


def of_verdict(plan: Plan, entry: Entry) -> list[Finding]:
    if (review := plan.members[entry.agent].reviews) is None:
        return []

    def listed(path: str | None) -> list[Any]:
        found = dig(entry.fields, path) if path else None
        return [item for item in (found if isinstance(found, list) else [found]) if item not in (None, "", {}, False)]

    def made(item: Any, severity: str) -> Finding:
        given = item if isinstance(item, dict) and isinstance(item.get("issue"), str) else {"issue": item}
        own = {"rule": entry.agent, "place": review.field + f".{entry.part}" * (entry.part is not None), "fix": ""}
        own |= {key: given[key] for key in own if isinstance(given.get(key), str)}
        issue = given["issue"] if isinstance(given["issue"], str) else json.dumps(item, ensure_ascii=False)
        return _finding(severity=severity, issue=issue, source="code" if entry.author == RULES else "model", **own)

    found = listed(review.findings)
    warnings = listed(review.warnings)
    warnings += [item for item in found if dig(item, "severity") == "warning" and item not in warnings]
    blockers = [item for item in found if item not in warnings] or [f"{entry.agent} did not pass it."]
    failed = not review.passes.holds(entry.fields)
    return [*(made(item, "blocker") for item in blockers if failed), *(made(item, "warning") for item in warnings)]


def _finding(rule: str, severity: str, place: str, issue: str, fix: str, source: str = "code") -> Finding:
    return {"rule": rule, "severity": severity, "place": place, "issue": issue, "fix": fix, "source": source}
