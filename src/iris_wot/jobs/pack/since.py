"""What has changed since a pack's last published edition: its limits, and the figures that it cited."""

import asyncio
from collections.abc import Iterator, Sequence
from typing import Literal

from iris_wot.documents import Record
from iris_wot.jobs.outdated import lost_names
from iris_wot.jobs.pack.agenda import Agenda
from iris_wot.jobs.pack.appetite import Standing, standing
from iris_wot.jobs.pack.file import LimitEntry, PackFile
from iris_wot.jobs.parts import LimitChange, MultipartSummary, Part, Reach, Restatement, Since, Stood
from iris_wot.reports.answer import Answer
from iris_wot.reports.figures import Undefined, tidy
from iris_wot.reports.recipes import Figure
from iris_wot.reports.series import FigureSeries
from iris_wot.warehouse.fetching.statements import Select
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.source import Source


class Published(Record):
    reach: Reach
    restricted: bool
    figures: tuple[Figure, ...]


class Earlier(Record):
    """As much of the last published edition as a run's inputs need. It holds no rows."""

    run: str
    report_sha256: str
    period: Period
    version: str
    limits: tuple[Stood, ...]
    """Each under the name that the pack has for it today, if it still has it."""
    dropped: tuple[Stood, ...]
    parts: tuple[Published, ...]


def earlier_of(
    run: str,
    sha256: str,
    then: PackFile,
    now: PackFile,
    agenda: Agenda,
    summary: MultipartSummary,
    cited: Sequence[Figure],
) -> Earlier:
    answers = summary.answers()
    standings, series = [standing(limit, answers[limit.part]) for limit in agenda.limits], FigureSeries(answers)
    figures = [each for each in cited if not each.aspect]
    figures += [series.work_out(own.recipe) for own in standings if own.current is not None]
    distinct = {(each.label, each.value): each for each in reversed(figures)}
    entries, free = {each.name(then.language): each for each in then.limits}, list(now.limits)
    kept, dropped = list[Stood](), list[Stood]()
    # Those that keep their name choose first, since two limits may be on one measure.
    names = {each.name(then.language) for each in now.limits}
    for own in sorted(standings, key=lambda own: own.limit.name not in names):
        alike = [each for each in free if _subject(each) == _subject(entries[own.limit.name])]
        if same := next((each for each in alike if each.name(then.language) == own.limit.name), alike and alike[0]):
            free.remove(same)
            kept.append(_stood(own, same.name(now.language)))
        elif not answers[own.limit.part].summary.restricted:
            dropped.append(_stood(own, own.limit.name).model_copy(update={"group": None}))
    parts = (
        Published(
            reach=Reach.of(part),
            restricted=part.summary.restricted,
            figures=tuple(each for each in reversed(distinct.values()) if each.part == at),
        )
        for at, part in enumerate(summary.parts)
    )
    return Earlier(
        run=run,
        report_sha256=sha256,
        period=agenda.period,
        version=summary.version,
        limits=tuple(kept),
        dropped=tuple(dropped),
        parts=tuple(each for each in parts if each.figures),
    )


async def since(earlier: Earlier, agenda: Agenda, summary: MultipartSummary, source: Source, select: Select) -> Since:
    """The earlier questions are read as the requester may read them today."""
    restricted = any(part.summary.restricted for part in summary.parts)

    async def again(each: Published) -> Part | None:
        # Only a document that is marked as restricted may hold what takes the right to records.
        closed = (each.restricted and not restricted) or lost_names(each.reach.query, source)
        return None if closed else await each.reach.read(source, select)

    asked = earlier.parts if earlier.version != summary.version else ()
    parts, restated, unread = list[Part](), list[Restatement](), False
    for then, part in zip(asked, await asyncio.gather(*map(again, asked)), strict=True):
        series = FigureSeries([Answer(part.query, part.result, part.summary)] if part else [])
        changed = []
        for figure in then.figures:
            try:
                now = series.work_out(tidy(figure.recipe).model_copy(update={"part": 0})).value
            except Undefined:
                unread = True
            else:
                own = Restatement(published=figure.model_copy(update={"part": len(parts)}), now=now)
                changed += [own] * (now != figure.value)
        if part and changed:
            parts.append(part)
            restated += changed
    answers = summary.answers()
    return Since(
        run=earlier.run,
        report_sha256=earlier.report_sha256,
        period=earlier.period,
        limits=tuple(_changes(earlier, [standing(limit, answers[limit.part]) for limit in agenda.limits])),
        restated=tuple(
            sorted(restated, key=lambda each: (each.published.kind != "value", len(each.published.of.keys)))
        ),
        parts=tuple(parts),
        unread=unread,
    )


def _changes(earlier: Earlier, standings: Sequence[Standing]) -> Iterator[LimitChange]:
    stood = {each.name: each for each in earlier.limits}
    change: Literal["new_breach", "cured", "unassessed"]
    for at, own in sorted(enumerate(standings), key=lambda pair: pair[1].status != "breach"):
        then = stood.get(own.limit.name)
        if (own.status == "breach") != bool(then and then.status == "breach"):
            change = "new_breach" if own.status == "breach" else "unassessed" if own.status == "unknown" else "cured"
            yield LimitChange(change=change, at=at, stood=then)
    yield from (
        LimitChange(change="dropped", at=None, stood=each) for each in earlier.dropped if each.status == "breach"
    )


def _subject(entry: LimitEntry) -> object:
    return entry.ask.casefold(), entry.share_of, entry.share_of_top, entry.max is None


def _stood(own: Standing, name: str) -> Stood:
    limit = own.limit
    return Stood(
        name=name,
        side=limit.side,
        unit=own.unit,
        limit=limit.value,
        value=own.current,
        status=own.status,
        group=own.worst,
    )
