"""One transaction's view of the ledger: runs to change, and rows to append. All of it commits, or none."""

import json
import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Table, bindparam, select

from iris_wot.errors import NotFound
from iris_wot.tracing.spans import SpanRow, root_span
from iris_wot.wot.agent.bag import Entry, among
from iris_wot.wot.agent.waiting import Approval
from iris_wot.wot.runtime.ledger import reading, tables
from iris_wot.wot.runtime.ledger.run import ACTIVE, SHORT, Run, State

# In the order of their ids, so that two writers cannot deadlock.
_LOCK = (
    select(tables.runs.c.body)
    .where(tables.runs.c.id.in_(bindparam("ids", expanding=True)))
    .order_by(tables.runs.c.id)
    .with_for_update()
)
_UPDATE = tables.runs.update().where(tables.runs.c.id == bindparam("run"))


class Transaction:
    def __init__(self, connection: Connection, ids: Collection[str]) -> None:
        self.connection = connection
        found = connection.execute(_LOCK, {"ids": list(ids)}).scalars() if ids else ()
        self._runs = {run.id: run for run in map(Run.model_validate_json, found)}
        self._rows: dict[Table, list[dict[str, Any]]] = defaultdict(list)

    def run(self, run_id: str) -> Run:
        if run_id not in self._runs:
            raise NotFound(f"There is no run {run_id}.")
        return self._runs[run_id]

    def open(self, run: Run) -> None:
        for sha256, content in run.arriving.items():
            self.keep_file(sha256, content)
        self.tell(run, "state", state=run.state, message=None)
        fixed = run.model_dump(include={"id", "requester", "request_key", "will", "created"})
        scope = json.dumps(run.scope, sort_keys=True)
        self.append(tables.runs, **fixed, conversation=run.conversation or run.id, scope=scope, **_changing(run))

    def append(self, table: Table, **row: Any) -> None:
        self._rows[table].append(row)

    def keep_file(self, sha256: str, content: bytes) -> None:
        """One that is there already is locked, so that retention cannot take it before this commits."""
        table = tables.papers
        there = select(table.c.sha256).where(table.c.sha256 == sha256).with_for_update(read=True)
        if not self.connection.execute(there).first():
            self.connection.execute(table.insert(), {"sha256": sha256, "content": content})

    def tell(self, run: Run, kind: str, /, **facts: Any) -> None:
        run.event_count += 1
        run.updated = time.time()
        body = json.dumps({**facts, "type": kind, "number": run.event_count, "at": run.updated})
        self.append(tables.events, run=run.id, number=run.event_count, type=kind, body=body)

    def trace(self, run: Run, spans: Sequence[SpanRow] | str) -> None:
        if spans and spans != "[]":
            self.append(tables.outbox, run=run.id, body=spans if isinstance(spans, str) else json.dumps(spans))

    def set_state(self, run: Run, state: State, message: str | None = None, choices: tuple[str, ...] = ()) -> None:
        """A human's revision that stops short does not cost the report: the run goes back to it, in this commit."""
        run.setback = None
        if run.fallback and state in SHORT:
            reason = (message or "") + f" Choices: {'; '.join(choices)}." * bool(choices)
            state, message, choices = run.fallback.state, self._fall_back(run, state, reason), ()
        elif state not in ACTIVE:
            run.fallback = None
        run.state, run.message, run.choices = state, message, choices
        self.tell(run, "state", state=state, message=message)
        if not run.active:
            run.leases = {}
        if not run.active and run.settled is None:
            run.settled = run.updated
            error = message if state == State.FAILED else None
            self.trace(run, [root_span(run.id, run.created, run.settled, _summary(run), error or "")])

    def pause(self, run: Run) -> None:
        """Every open visit waits for a person. Their leases stay, and so does the report that a revision began from."""
        run.state = State.NEEDS_INPUT
        assert run.waiting and run.flow
        visit, wait = run.waiting
        if isinstance(wait, Approval):
            asked = f"{run.flow.open[visit].agent} asks to call {wait.tool}."
            if wait.passed_over:
                asked += (
                    f" It has already called {wait.passed_over} with other arguments, before it was started again."
                    " Make sure that this does not do the same a second time."
                )
            doubt = " An earlier attempt was cut off, and may have gone through. Find out before you approve."
            run.state, run.message, run.choices = State.AWAITING_APPROVAL, asked + doubt * wait.cut_off, ()
        else:
            run.message, run.choices = wait.text, wait.choices
        self.tell(run, "state", state=run.state, message=run.message)

    def entries(self, run: Run, visits: Collection[int]) -> list[Entry]:
        """Those of this transaction too."""
        fresh = [reading.entry(row) for row in self._rows.get(tables.entries, ()) if row["run"] == run.id]
        older = set(visits) - {entry.visit for entry in fresh}
        return among([*fresh, *(reading.entries(self.connection, run.id, older) if older else ())], visits)

    def close(self) -> None:
        for table, rows in self._rows.items():
            self.connection.execute(table.insert(), rows)
        if self._runs:
            self.connection.execute(_UPDATE, [{"run": run.id, **_changing(run)} for run in self._runs.values()])

    def _fall_back(self, run: Run, outcome: State, reason: str) -> str:
        """Gives the run's new message."""
        assert run.fallback and run.flow
        kept, reached = run.fallback.model_copy(deep=True), run.flow
        laps = [lap for lap in range(kept.flow.lap + 1, reached.lap + 1) if lap not in run.dropped_laps]
        self.tell(run, "revision_dropped", outcome=outcome, message=reason, laps=laps)
        for name, value in kept:
            setattr(run, name, value)
        # A visit's id is never used again, so a late result of the dropped laps can match no lease.
        run.flow = replace(kept.flow, next_id=reached.next_id)
        run.setback, run.dropped_laps = outcome, (*run.dropped_laps, *laps)
        told = f"The revision was dropped ({outcome.replace('_', ' ')}), and the earlier report stands. {reason}"
        return f"{kept.message or ''} {told}".strip()


def _changing(run: Run) -> dict[str, Any]:
    cost = None if run.cost is None else float(run.cost)  # only to filter by; the exact cost is in the body
    return {
        "state": run.state.value,
        "cost": cost,
        "words": run.words,
        "updated": run.updated,
        "body": run.model_dump_json(),
    }


def _summary(run: Run) -> Mapping[str, Any]:
    return {
        "gen_ai.operation.name": "invoke_workflow",
        "user.name": run.requester,
        "iris.input": run.will,
        "iris.state": run.state.value,
        "iris.design": run.plan,
    }
