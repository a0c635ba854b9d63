"""The `numbers` of `/check`: a tie-out of some prose, in which a run's period and filters go without saying."""

from contextlib import suppress
from typing import Any

from iris_wot.errors import NotFound, Unavailable
from iris_wot.hive.interface import Context
from iris_wot.hive.users import User
from iris_wot.jobs.evidence import Evidence
from iris_wot.jobs.sources import glossary_at, source_at
from iris_wot.jobs.tieout.numbers import Passage
from iris_wot.jobs.tieout.tying import Original, tie_out
from iris_wot.jobs.web.pins import pin_of, reads_data, warehouse_of
from iris_wot.warehouse.access import PinStatus
from iris_wot.warehouse.scope import normalized
from iris_wot.warehouse.source import Source
from iris_wot.wot.runtime.ledger.run import Run

_SHOWN = {"text", "status", "reading", "value", "unit", "shown", "stale", "note", "start", "end"}


async def numbers_in(text: str, evidence: Evidence, hive: Context, user: User, run: Run) -> list[dict[str, Any]]:
    """Where the run's version is gone or closed to the caller, only the run's own figures are known."""
    passages, original = [Passage(text=text)], Original(evidence.material, evidence.figures, checker=evidence.checker)
    found = None
    with suppress(NotFound, Unavailable):
        if opened := await _open(hive, user, run):
            select = warehouse_of(hive).select
            found = await tie_out(passages, opened[0], select, evidence.default, names=opened[1], original=original)
    found = found or await tie_out(passages, None, None, evidence.default, original=original)
    return [number.model_dump(mode="json", include=_SHOWN) for number in found.numbers]


async def _open(hive: Context, user: User, run: Run) -> tuple[Source, Source] | None:
    """The run's data, and the same with its saved names. The run's scope lies within the caller's."""
    if not reads_data(run) or not user.covers(run.scope, run.within):
        return None
    warehouse, pin, scope = warehouse_of(hive), await pin_of(hive, run), normalized(run.scope)
    status: PinStatus = await warehouse.pin_status(pin)
    if not (status.kept and status.is_open_to(user.name)):
        return None
    if user.name != run.requester:  # who may have a right to records, and names of their own
        return (source := await source_at(warehouse, pin, scope, granted=False)), source
    glossary = await glossary_at(warehouse, pin, scope, run.inputs.get("saved", 0))
    return glossary.base, glossary.source
