"""Giving each number of a text its status. See docs/numbers.md."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from iris_wot.jobs.parts import Part
from iris_wot.jobs.tieout.engine.work import Original as Original
from iris_wot.jobs.tieout.engine.work import Work
from iris_wot.jobs.tieout.numbers import Number, Passage, Tie
from iris_wot.reports.claims.claim import Unverifiable
from iris_wot.reports.claims.facts import Facts
from iris_wot.reports.claims.model import Ask
from iris_wot.reports.claims.reasons import decimal
from iris_wot.warehouse.fetching.statements import Select
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.source import Source


@dataclass(frozen=True)
class TiedOut:
    numbers: tuple[Number, ...]
    """In the order of reading."""
    parts: tuple[Part, ...]
    """The answers that the numbers rest on, which `Number.basis` names by place. There may be none."""


async def tie_out(
    passages: Sequence[Passage],
    source: Source | None,
    select: Select | None,
    default: Period | Query | None,
    ties: Sequence[Tie] = (),
    *,
    names: Source | None = None,
    original: Original | None = None,
    ask: Ask | None = None,
) -> TiedOut:
    """Every number of `passages`, which are in the order of reading.

    What the text needs is fetched from `source` through `select`, the warehouse's own, so its scope and small-cell
    rules hold. With no source, only the figures of `original` are known. `default` is what goes without saying: a
    period, or a query's period and filters. `names` is the source with the reader's saved names (`Glossary.source`).
    `ask` is a model, which may propose ties for what is left.

    No text makes it raise: a number that cannot be read or fetched is `untied`, with the reason in its `note`.
    """
    work = await asyncio.to_thread(Work, passages, source, select, default, names, original)
    await work.follow(ties)
    await work.judge()
    await asyncio.to_thread(work.prove)
    if ask:
        await work.propose(ask)
    return TiedOut(*work.result())


def values(numbers: Sequence[Number], parts: Sequence[Part]) -> list[Decimal | None]:
    """Each number's figure, worked out from `parts` alone. None where it has none, or they do not give it."""
    facts = Facts([(part.query, part.summary) for part in parts], "")

    def value(number: Number) -> Decimal | None:
        try:
            return decimal(number.basis.value(lambda claim: facts.measure(claim).value)) if number.basis else None
        except Unverifiable:
            return None

    return list(map(value, numbers))


def faults(numbers: Sequence[Number], parts: Sequence[Part]) -> Iterator[str]:
    """Where a recorded value does not follow from `parts`. It needs no warehouse, and reads no words."""
    for number, value in zip(numbers, values(numbers, parts), strict=True):
        if number.value is not None and value != Decimal(number.value):
            yield f"{number.place}: {number.text} was held against {number.value}, which the rows do not give."
