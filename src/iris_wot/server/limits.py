"""A limit on how often something may happen, for each of many keys."""

import math
import time
from collections.abc import Callable

from fastapi import HTTPException

_MAX_KEYS = 10_000


class Allowance:
    """A token bucket for each key. It holds a minute's worth, and refills evenly."""

    def __init__(self, per_minute: int, what: str, setting: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute, self._what, self._setting, self._clock = per_minute, what, setting, clock
        self._buckets: dict[str, tuple[float, float]] = {}

    def spend(self, key: str) -> None:
        if (left := self._left(key)) < 1:
            seconds = math.ceil((1 - left) * 60 / self._per_minute)
            limit = f"{self._per_minute:,} {self._what} a minute ({self._setting})"
            message = f"You are over the limit of {limit}. Try again in {seconds} s."
            raise HTTPException(429, message, {"Retry-After": str(seconds)})
        self._keep(key, left - 1)

    def refund(self, key: str) -> None:
        self._keep(key, self._left(key) + 1)

    def _left(self, key: str) -> float:
        left, then = self._buckets.get(key, (self._per_minute, self._clock()))
        return min(self._per_minute, left + (self._clock() - then) * self._per_minute / 60)

    def _keep(self, key: str, left: float) -> None:
        # In order of use, so that the one to forget is the one that has had longest to refill.
        self._buckets.pop(key, None)
        self._buckets[key] = left, self._clock()
        if len(self._buckets) > _MAX_KEYS:
            del self._buckets[next(iter(self._buckets))]
