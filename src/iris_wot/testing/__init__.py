"""Testing a web in one process, with the real rail, gate and ledger, and no Ray, ClickHouse or model."""

from iris_wot.testing.harness import Harness
from iris_wot.testing.script import calls, produces, says

__all__ = ["Harness", "calls", "produces", "says"]
