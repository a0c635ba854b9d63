"""What the jobs of several queries share: an explanation and a pack."""

import asyncio
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, Generic, Self, TypeVar

from iris_wot.documents import parse
from iris_wot.jobs.job import Bag, Content, Job, Reread
from iris_wot.jobs.parts import MultipartQuery, MultipartSummary, Part, Reach
from iris_wot.reports.claims.claim import Unverifiable
from iris_wot.reports.compliance import rules
from iris_wot.reports.content import Finding
from iris_wot.warehouse.access import Pin
from iris_wot.warehouse.result import DataResult
from iris_wot.warehouse.source import Source
from iris_wot.wot.agent.desk import Desk, Stop

Asked = TypeVar("Asked", bound=MultipartQuery)


class MultipartJob(Job[Content], Generic[Asked, Content]):
    def __init__(self, ask: Asked, summary: MultipartSummary, result: DataResult) -> None:
        self.ask, self.summary, self.result = ask, summary, result

    @classmethod
    def gather(cls, bag: Bag, inputs: Mapping[str, Any]) -> Self:
        ask: Any = parse(cls.query_schema, bag.get("parsed_query"), "parsed_query")
        summary = parse(MultipartSummary, bag.get("data_summary"), "data_summary")
        return cls(ask, summary, parse(DataResult, bag.get("data_result"), "data_result"))

    @abstractmethod
    def result_faults(self) -> Iterator[str]:
        """How `data_result` departs from the parts."""

    def check_data(self, content: Content | None) -> Iterable[Finding]:
        fix = "No wording can mend this. Ask again."
        if not self.summary.of_one_version:
            return [rules.ROWS.finding("data_summary", "Its parts are of different versions of the data.", fix)]
        try:
            issue = next(self.result_faults(), None)
        except (Unverifiable, LookupError, TypeError, ValueError, ArithmeticError) as why:
            issue = f"It cannot be recomputed: {why}"
        return [rules.TOTALS.finding("data_result", issue, fix)] if issue else []

    async def reread(self, warehouse: Any, pin: Pin) -> Reread:
        then = self.summary
        again, changed = await read_again(then.parts, warehouse, pin, explains=bool(then.levels))
        pairs = list(zip(then.parts, again, strict=True))
        now = type(self)(self.ask, MultipartSummary.of((new or old for old, new in pairs), then.levels), self.result)
        # Every contribution rests on the totals of the first part.
        baseless = bool(then.levels) and pairs[0][1] is None
        gone = frozenset(at for at, (_, new) in enumerate(pairs) if new is None or baseless)
        return Reread(now.material.facts, changed, gone)


async def read_again(
    parts: Sequence[Part], warehouse: Any, pin: Pin, *, explains: bool = False
) -> tuple[list[Part | None], int]:
    """Each part as it is today, if it can still be read, and how many groups have changed."""
    source = await warehouse.read(await warehouse.view(pin), parts[0].summary.scope)
    again, changed = [await _again(part, source, warehouse, explains) for part in parts], 0
    for before, after in zip(map(_groups, parts), map(_groups, again), strict=True):
        changed += sum(before.get(keys) != after.get(keys) for keys in before.keys() | after.keys())
    return again, changed


async def put_data(desk: Desk, summary: MultipartSummary, tabulate: Callable[[], DataResult]) -> None:
    """Produces `data_summary`, and the `data_result` that follows from it."""
    if not summary.of_one_version:
        raise Stop("failed", "This run has no pin, and its catalog was loaded again while it was being read.")
    desk.put("data_result", await asyncio.to_thread(tabulate))
    desk.put("data_summary", summary)


async def _again(part: Part, source: Source, warehouse: Any, explains: bool) -> Part | None:
    now = await Reach.of(part).read(source, warehouse.select, explains)
    return now and now.model_copy(update={"within": part.within})


def _groups(part: Part | None) -> dict[tuple[Any, ...], Mapping[str, Decimal | None]]:
    slices = filter(None, (part.summary.current, part.summary.prior)) if part else ()
    return {(at, *g.keys.values()): g.values for at, each in enumerate(slices) for g in each.groups or (each.total,)}
