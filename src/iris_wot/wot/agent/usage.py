"""Tokens and cost."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from iris_wot.documents import Record, optional
from iris_wot.wot.agent.settings import ModelSettings, Price


class Usage(Record):
    calls: int = 0
    unanswered: int = optional(0)
    """Those of the calls that failed in the end, or were called off."""
    input_tokens: int = 0
    """Cached tokens included, once, as the GenAI conventions count them. The Messages API leaves them out."""
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    cost: Decimal | None = None
    """None where no price is configured."""

    @classmethod
    def of(cls, reported: Mapping[str, Any], price: Price | None) -> "Usage":
        keys = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens")
        fresh, read, written, output = (int(reported.get(key) or 0) for key in keys)
        return cls(
            calls=1,
            input_tokens=fresh + read + written,
            cache_read_tokens=read,
            cache_write_tokens=written,
            output_tokens=output,
            cost=price
            and (fresh * price.input + read * price.cache_read + written * price.cache_write + output * price.output)
            / 1_000_000,
        )

    def __add__(self, other: "Usage") -> "Usage":
        if not other.calls:
            return self
        counts = {name: value + getattr(other, name) for name, value in self if name != "cost"}
        costs = [cost for cost in (self.cost, other.cost) if cost is not None]
        return Usage(**counts, cost=sum(costs, Decimal()) if costs else None)

    def cap_reached(self, settings: ModelSettings) -> str | None:
        if settings.run_cost is not None and (self.cost or 0) >= settings.run_cost:
            return f"the run has cost {self.cost:f}, and model.run_cost is {settings.run_cost:f}"
        if (tokens := self.input_tokens + self.output_tokens) >= settings.run_tokens:
            return f"the run has used {tokens:,} tokens, and model.run_tokens is {settings.run_tokens:,}"
        return None
