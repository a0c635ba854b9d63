"""Slots for runs, imports or other heavy work, shared fairly between users."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Slots:
    """A free slot goes to the waiting user who holds the fewest. Nobody holds more than `share`, or seven eighths."""

    def __init__(self, count: int, share: int | None = None) -> None:
        self._free, self._share = count, share or count - count // 8
        self._held = Counter[str]()
        self._waiting: dict[str, deque[asyncio.Future[None]]] = {}

    def has_room(self, user: str) -> bool:
        """Whether `take` would not wait."""
        return self._free > 0 and self._held[user] < self._share

    def wanted(self, user: str) -> int:
        """How many they hold or wait for."""
        return self._held[user] + sum(not turn.cancelled() for turn in self._waiting.get(user, ()))

    @asynccontextmanager
    async def take(self, user: str) -> AsyncIterator[None]:
        turn = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(user, deque()).append(turn)
        self._hand_out()
        try:
            await turn
            yield
        finally:
            if turn.done() and not turn.cancelled():
                self._free += 1
                self._held -= Counter([user])
                self._hand_out()

    def _hand_out(self) -> None:
        while self._free and self._waiting:
            user = min(self._waiting, key=self._held.__getitem__)
            if self._held[user] >= self._share:
                return
            turns = self._waiting.pop(user)
            turn = turns.popleft()
            if turns:
                self._waiting[user] = turns  # last, so that equals take turns
            if not turn.cancelled():
                self._free -= 1
                self._held[user] += 1
                turn.set_result(None)
