"""The laps of any web: the fields that each ended with, its findings, and its diff from the one before."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection

from iris_wot.hive import diffs, findings, history
from iris_wot.hive.history import Step
from iris_wot.wot.agent.bag import Entry, among, bag_of
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger.run import Run


def laps(connection: Connection, run: Run) -> list[dict[str, Any]]:
    """Oldest first, without those that were dropped or came to no end. All but the first have a `diff`."""
    past, entries = history.read(connection, run), reading.entries(connection, run.id)
    steps = {step.visit.id: step for step in past.steps}
    found: list[dict[str, Any]] = []
    before: Mapping[str, Any] = {}
    for lap, visits in past.bags.items():
        if run.flow and lap == run.flow.lap and not run.report_sha256:
            continue
        own = among(entries, visits)
        reviews = [steps[visit].plan.members[agent].reviews for visit, agent in visits.items()]
        # A verdict is told by its findings.
        verdicts = {review.passes.field for review in reviews if review}
        fields = {name: value for name, value in bag_of(own).items() if name not in verdicts}
        texts, values = diffs.texts_and_values(fields)
        figures = [{"label": place, "value": value} for place, value in values.items()]
        judged = _judgement(own, steps)
        diff = None
        if found:
            diff = diffs.of_fields(before, fields)
            diff["findings"] = diffs.of_findings(found[-1]["findings"], judged["findings"])
        found.append({"lap": lap, "text": texts, "figures": figures, **judged, "diff": diff})
        before = fields
    return found


def _judgement(entries: Sequence[Entry], steps: Mapping[int, Step]) -> dict[str, Any]:
    """The status is that of the first verdict that failed, or else of the last."""
    latest = findings.last_words(entries)
    verdicts = [verdict for entry in latest for verdict in steps[entry.visit].told("verdict")]
    last = next((verdict for verdict in verdicts if not verdict["passed"]), verdicts[-1] if verdicts else None)
    return {
        "status": last and ("pass" if last["passed"] else "reject" if last["final_because"] else "revise"),
        "final_because": last and last["final_because"],
        "findings": [
            *(finding for entry in latest for finding in findings.of_verdict(steps[entry.visit].plan, entry)),
            *findings.of_effects(event for entry in entries for event in steps[entry.visit].told("effect_reused")),
        ],
    }
