"""What a hive counts for Prometheus. No label holds a user's or the warehouse's words."""

import time

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from sqlalchemy import Connection, func, select

from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.run import Run, State

_SECONDS = (0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 900)


class Meters:
    def __init__(self) -> None:
        own = self._registry = CollectorRegistry()
        self._runs = Gauge("iris_runs", "Runs in the ledger.", ["state"], registry=own)
        self._backlog = Gauge("iris_span_backlog", "Commits whose spans are not yet in ClickHouse.", registry=own)
        self._took = Histogram("iris_run_seconds", "From a slot to an end.", ["state"], buckets=_SECONDS, registry=own)
        self._calls = Counter("iris_model_calls", "Model calls of runs that have ended.", registry=own)
        self._tokens = Counter("iris_model_tokens", "Their tokens.", ["direction"], registry=own)
        self._cost = Counter("iris_model_cost", "Their cost, at the configured prices.", registry=own)
        self.actors = Gauge("iris_actors", "Ray actors, services included.", registry=own)
        self.denials = Counter("iris_denials", "Hops and tool calls that the gate denied.", registry=own)
        self.redeliveries = Counter("iris_redeliveries", "Hops that were delivered again.", registry=own)

    def ended(self, before: Run, after: Run, began: float) -> None:
        self._took.labels(after.outcome.value).observe(time.monotonic() - began)
        self._calls.inc(after.usage.calls - before.usage.calls)
        self._tokens.labels("input").inc(after.usage.input_tokens - before.usage.input_tokens)
        self._tokens.labels("output").inc(after.usage.output_tokens - before.usage.output_tokens)
        self._cost.inc(float((after.cost or 0) - (before.cost or 0)))

    def scrape(self, connection: Connection) -> bytes:
        counted = connection.execute(select(tables.runs.c.state, func.count()).group_by(tables.runs.c.state))
        found = {row[0]: row[1] for row in counted}
        for state in State:
            self._runs.labels(state.value).set(found.get(state.value, 0))
        self._backlog.set(connection.execute(select(func.count()).select_from(tables.outbox)).scalar_one())
        return generate_latest(self._registry)
