"""A pack's runs as a series: what each takes from those before it."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection, select

from iris_wot.documents import Record, digest
from iris_wot.errors import Invalid
from iris_wot.hive import views
from iris_wot.hive.interface import Context
from iris_wot.hive.users import User
from iris_wot.jobs.pack.file import PackFile
from iris_wot.jobs.sources import pin_in
from iris_wot.jobs.web.saved_packs import SavedPack, Today
from iris_wot.warehouse.access import Pin
from iris_wot.warehouse.periods import Period
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.run import Run, State


class Edition(Record):
    """In the inputs of a saved pack's run."""

    of: str
    period: Period


def edition_in(run: Run) -> Edition | None:
    return Edition.model_validate(run.inputs["edition"]) if not run.web and "edition" in run.inputs else None


def series_of(run: Run) -> str | None:
    """The same for all editions of one pack within one scope. A pack from a file is known by its title."""
    if run.web or "pack" not in run.inputs:
        return None
    own = edition.of if (edition := edition_in(run)) else run.inputs["pack"]["title"]
    return digest([own, run.inputs.get("catalog"), run.scope])


def editions(connection: Connection, saved: SavedPack) -> list[Run]:
    """The latest period first, and within one the latest run."""
    found = [(run, edition_in(run)) for run in _runs(connection, saved.owner, f'"of":"{saved.id}"')]
    dated = [(own.period.end, run.created, run) for run, own in found if own and own.of == saved.id]
    return [run for *_, run in sorted(dated, key=lambda each: each[:2], reverse=True)]


def needed(connection: Connection) -> set[str]:
    """The runs that later ones will look at: a saved pack's editions, and any pack that dates some commentary."""
    column, saved = tables.runs.c, set(connection.execute(select(tables.packs.c.id)).scalars())
    query = select(column.body).where(column.body.contains('"edition":') | column.body.contains('"commentary":['))
    with connection.execute(query.execution_options(yield_per=200)) as rows:
        packs = filter(series_of, map(Run.model_validate_json, rows.scalars()))
        return {
            run.id for run in packs if run.inputs.get("commentary") or ((own := edition_in(run)) and own.of in saved)
        }


def written_after(connection: Connection, run: Run) -> set[str]:
    """The questions whose commentary was written or reread in a later period's edition. The key messages are ""."""
    own = Edition.model_validate(run.inputs["edition"])
    return {
        _words(other.inputs, each["section"], "")[0]
        for other in _runs(connection, run.requester, f'"of":"{own.of}"')
        if (later := edition_in(other)) and later.of == own.of and later.period.end > own.period.end
        for each in other.inputs.get("commentary", ())
        if each["written_for"] == later.period.label
    }


def grouped(connection: Connection, runs: Iterable[Run]) -> list[list[Run]]:
    """The packs among them that have several editions. Each has its latest period first, and else keeps their order."""

    def end(run: Run) -> str:
        period = (
            run.inputs["edition"] if edition_in(run) else views.bag(connection, run, {"parsed_query"})["parsed_query"]
        )
        return str(period["period"]["end"])

    found: dict[str | None, list[Run]] = {}
    for run in runs:
        found.setdefault(series_of(run), []).append(run)
    return [sorted(own, key=end, reverse=True) for series, own in found.items() if series and own[1:]]


def breaches(connection: Connection, run: Run) -> int:
    rows = views.bag(connection, run, {"data_result"}).get("data_result", {}).get("rows", ()) if series_of(run) else ()
    return sum(row.get("status") == "breach" for row in rows)


async def of_saved(
    hive: Context, user: User, saved: SavedPack, pin: Pin, period: str | None
) -> tuple[str, dict[str, Any]]:
    """The will and inputs of an edition. Its period is settled now, so that a refresh cannot move it."""
    from iris_wot.questions.flat_terms import expression

    own = await (await Today.at(hive, user, pin)).period(period or saved.pack.period)
    pack = saved.for_today(user).model_copy(update={"period": expression(own)})
    inputs = {"catalog": pin.catalog, "pack": pack.model_dump(mode="json")}
    inputs["edition"] = Edition(of=saved.id, period=own).model_dump(mode="json")

    def comparable(run: Run) -> bool:
        edition, then = edition_in(run), pin_in(run.inputs)
        alike = then and (then.catalog, then.identity, run.scope) == (pin.catalog, pin.identity, user.scope)
        return bool(alike and edition and edition.period.end <= own.end and run.state == State.PUBLISHED)

    if last := next(filter(comparable, await hive.ledger.read(editions, saved)), None):
        fields = {"parsed_query", "data_result", "data_summary", "report_content"}
        inputs["earlier"] = await asyncio.to_thread(
            _earlier, last, await hive.ledger.read(views.bag, last, fields), pack
        )
    return f"{saved.title}, {own.label}", inputs


async def commentary_for(hive: Context, user: User, inputs: dict[str, Any]) -> dict[str, Any]:
    """Further inputs of a pack's run: its commentary, each piece with the period that it was written for.

    That is the period of the last run that had the same words, unless the file or a rereading gives this one.
    """
    from iris_wot.jobs.pack.commentary import remarks_of

    pack = PackFile.model_validate(inputs["pack"])
    if not (remarks := remarks_of(pack, user.name)):
        return {}
    today = await Today.at(hive, user, Pin.model_validate(inputs["pin"]))
    labels = {text: text for text in (pack.period, *(each.written_for for each in remarks)) if text}
    for text in labels:
        # The run itself says what is wrong with its period.
        with suppress(Invalid):
            labels[text] = (await today.period(text)).label
    before = await hive.ledger.read(_written_before, user.name, inputs["catalog"])
    stamped = []
    for each in remarks:
        known = [
            *before.get(_words(inputs, each.section, each.text), ()),
            *filter(None, [labels.get(each.written_for)]),
        ]
        period = labels[pack.period] if labels[pack.period] in known or not known else known[0]
        stamped.append(each.model_copy(update={"written_for": period}).model_dump(mode="json"))
    return {"commentary": stamped}


def _earlier(run: Run, bag: dict[str, Any], pack: PackFile) -> dict[str, Any]:
    from iris_wot.jobs.pack.job import PackJob
    from iris_wot.jobs.pack.since import earlier_of

    job, then = PackJob.gather(bag, {}), PackFile.model_validate(run.inputs["pack"])
    found = earlier_of(run.id, run.report_sha256 or "", then, pack, job.ask, job.summary, job.content(bag).figures)
    return found.model_dump(mode="json")


def _written_before(connection: Connection, requester: str, catalog: str) -> dict[tuple[str, str], list[str]]:
    """The periods that each piece of their commentary was written or reread for, the latest run's first."""
    found: dict[tuple[str, str], list[str]] = {}
    for run in _runs(connection, requester, '"written_for":'):
        for each in run.inputs.get("commentary", ()) if series_of(run) and run.inputs["catalog"] == catalog else ():
            found.setdefault(_words(run.inputs, each["section"], each["text"]), []).append(each["written_for"])
    return found


def _words(inputs: dict[str, Any], section: int, text: str) -> tuple[str, str]:
    return inputs["pack"]["sections"][section - 1]["ask"] if section else "", text


def _runs(connection: Connection, requester: str, holding: str) -> Iterator[Run]:
    column = tables.runs.c
    query = select(column.body).where(column.requester == requester, column.body.contains(holding, autoescape=True))
    return map(Run.model_validate_json, connection.execute(query.order_by(column.created.desc())).scalars())
