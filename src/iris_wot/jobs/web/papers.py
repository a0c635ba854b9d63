"""A paper at the door: reading it, and the ties that each user has made on a catalog."""

import asyncio
import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from pydantic import Field
from sqlalchemy import Connection, func, select

from iris_wot.errors import Forbidden, Invalid, NotFound
from iris_wot.hive import views
from iris_wot.hive.interface import Context
from iris_wot.hive.requests import Decision, PlainText, RunRequest
from iris_wot.hive.users import User
from iris_wot.jobs.tieout.fields import JOB, Bulk, Sent
from iris_wot.jobs.tieout.numbers import Tie
from iris_wot.jobs.web import inputs, pins
from iris_wot.jobs.web.deals import tells_of_stored_deals
from iris_wot.warehouse.access import Pin
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.run import Run
from iris_wot.wot.runtime.ledger.transaction import Transaction

#: Of one user, on one catalog.
MAX_TIES = 2_000

_ORIGINAL = {"parsed_query", "data_result", "data_summary", "report_content", "report_html"}


class PaperRequest(RunRequest):
    filename: PlainText
    catalog: PlainText | None = None
    period: PlainText = ""
    sha256: str
    content: bytes = Field(exclude=True, repr=False)

    @property
    def is_heavy(self) -> bool:
        return True

    @classmethod
    def of(cls, content: bytes, filename: str, catalog: str | None, period: str) -> "PaperRequest":
        name = " ".join(filename.split())[-120:] or "paper"
        digest = hashlib.sha256(content).hexdigest()
        return cls(filename=name, catalog=catalog or None, period=period.strip(), sha256=digest, content=content)


class Retying(Decision):
    """A revision that a person's ties bring about. One with neither a question nor a source is taken back."""

    ties: tuple[Tie, ...]


async def accept(hive: Context, user: User, request: PaperRequest, run: Run, sees: Callable[[User, Run], bool]) -> Run:
    from iris_wot.jobs.tieout.files.formats import read_paper

    paper = await asyncio.to_thread(read_paper, request.content, request.filename)
    origin, bag = None, None
    with suppress(NotFound):
        origin = await hive.ledger.run(paper.exported_from) if paper.exported_from else None
    # Whoever sees this run will see that one's figures, so its scope must be no narrower than that one's.
    if (
        origin
        and origin.report_sha256
        and not origin.web
        and sees(user, origin)
        and user.covers(origin.scope, origin.within)
    ):
        bag = await _bag_of(hive, origin, request.catalog)
    origin = origin if bag else None
    if not (request.period or origin):
        raise Invalid("Say which period the paper is about, such as 2026-Q3, 2026-09 or 2026.")
    catalog = request.catalog or (origin.inputs["catalog"] if origin else inputs.DEFAULT_CATALOG)
    alone = bool(origin and not pins.reads_data(origin))
    pin = None
    if origin and not alone:
        with suppress(NotFound):
            pin = await pins.latest_for(hive, user, origin)
        if pin is None and request.period:
            origin, bag = None, None  # it may be a later edition, and another catalog may have taken the name
        elif pin is None:
            alone, catalog = True, inputs.DEFAULT_CATALOG
    pin = pin or await inputs.pin_for(hive, user, catalog, None)
    sent = Sent(
        name=request.filename,
        sha256=request.sha256,
        period=request.period,
        bulk=await asyncio.to_thread(Bulk(paper=paper, original=bag).packed),
        original=origin.id if origin else "",
        alone=alone,
        of_stored_deal=bool(origin and tells_of_stored_deals(origin)),
        ties=await hive.ledger.read(remembered, user.name, pin),
        requester=user.name,
    )
    run.arriving = {request.sha256: request.content}
    run.will = f"Tie out {request.filename}" + f" for {request.period}" * bool(request.period)
    run.inputs = {"catalog": catalog, "paper": sent.model_dump(mode="json"), **await inputs.pinning(hive, pin)}
    return run


def remembered(connection: Connection, user: str, pin: Pin) -> tuple[Tie, ...]:
    query = select(tables.ties.c.body).where(*_held(user, pin)).order_by(tables.ties.c.anchor)
    return tuple(map(Tie.model_validate_json, connection.execute(query).scalars()))


def check_room(connection: Connection, user: str, pin: Pin, ties: Sequence[Tie]) -> None:
    others = tables.ties.c.anchor.not_in([tie.anchor for tie in ties])
    kept = connection.execute(select(func.count()).where(*_held(user, pin), others)).scalar_one()
    if kept + sum(map(_says, ties)) > MAX_TIES:
        raise Invalid(
            f"You have made {kept:,} ties on {pin.catalog}, and the limit is {MAX_TIES:,}. Forget some first."
        )


def remember(transaction: Transaction, user: str, pin: Pin, ties: Sequence[Tie]) -> None:
    table = tables.ties
    transaction.connection.execute(
        table.delete().where(*_held(user, pin), table.c.anchor.in_([t.anchor for t in ties]))
    )
    for tie in filter(_says, ties):
        row = {"owner": user, "catalog": _key(pin), "anchor": tie.anchor, "body": tie.model_dump_json()}
        transaction.connection.execute(table.insert(), row)


def retied(given: dict[str, Any], decision: Retying, can_requery: bool) -> dict[str, Any]:
    """`inputs.paper` for the next lap."""
    if not can_requery:
        raise Forbidden("This tie-out's data is not open to you, or is gone, so you cannot tie its numbers.")
    sent = Sent.model_validate(given)
    ties = {tie.anchor: tie for tie in (*sent.ties, *decision.ties)}
    return sent.model_copy(update={"ties": tuple(filter(_says, ties.values()))}).model_dump(mode="json")


def _says(tie: Tie) -> bool:
    return bool(tie.question or tie.source)


def _key(pin: Pin) -> str:
    """A catalog's identity outlasts a new load, and not a removal."""
    return f"{pin.catalog} {pin.identity}"


def _held(user: str, pin: Pin) -> tuple[Any, ...]:
    return tables.ties.c.owner == user, tables.ties.c.catalog == _key(pin)


async def _bag_of(hive: Context, origin: Run, catalog: str | None) -> dict[str, Any] | None:
    """None where the run can say nothing of the catalog that was named."""
    if pins.reads_data(origin) and catalog not in (None, origin.inputs["catalog"]):
        return None
    bag = await hive.ledger.read(views.bag, origin, _ORIGINAL)
    if bag["parsed_query"].get("job") == JOB:
        return None
    return bag | {"report_html": {"presentation": bag["report_html"].get("presentation")}}
