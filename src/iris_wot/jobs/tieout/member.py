"""What the web does for a tie-out: `interpret` settles its period, and `tie` gives each number its status."""

import asyncio
from collections.abc import Mapping
from typing import Any

from iris_wot.documents import digest
from iris_wot.jobs.carrying import carry_data
from iris_wot.jobs.documents import document_of
from iris_wot.jobs.fetch import Nothing
from iris_wot.jobs.pack.reading import period_of
from iris_wot.jobs.registry import gather, job_of
from iris_wot.jobs.sources import glossary_over, open_source
from iris_wot.jobs.tieout.fields import Bulk, Errand, Origin, Sent, TieOutSummary, table_of
from iris_wot.jobs.tieout.tying import Original, tie_out
from iris_wot.jobs.tieout.words import phrases
from iris_wot.questions.context import Context
from iris_wot.questions.parse import language_of
from iris_wot.reports.content import Presentation
from iris_wot.reports.dates import period_name
from iris_wot.warehouse.periods import Period
from iris_wot.wot.agent.desk import Desk

#: Of a paper's prose, enough to tell its language.
_SAMPLE = 3_000


async def errand_of(desk: Desk) -> Errand:
    sent = Sent.model_validate(desk.inputs["paper"])
    bulk = await asyncio.to_thread(Bulk.unpacked, sent.bulk)
    prose = sorted(bulk.paper.passages, key=lambda each: each.kind != "prose")
    language = await asyncio.to_thread(language_of, " ".join(each.text for each in prose)[:_SAMPLE])
    say, period, assumptions = phrases(language), None, list[str]()
    replaced = False
    if not sent.alone:
        context = Context(await open_source(desk), language)
        replaced = bool(bulk.original) and (bulk.original or {})["data_summary"]["version"] != context.source.version
        period = await asyncio.to_thread(period_of, sent.period, context, "The paper's") if sent.period else None
        assumptions += context.assumptions
    original = sent.original
    if bulk.original:
        moved_on = period is not None and await asyncio.to_thread(_is_later_edition, bulk, period)
        assumptions.append(say["later_edition" if moved_on else "export"].format(run=original[:8]))
        assumptions += [say["replaced"]] * (replaced and not moved_on)
        original = "" if moved_on else original
    catalog, named = desk.inputs["catalog"], period_name(period, language) if period else ""
    of_deal = job_of(bulk.original["parsed_query"]) == "memo" if bulk.original else False
    against = "reading_deal" if of_deal else "reading_alone" if sent.alone else "reading"
    reading = say[against].format(name=sent.name, catalog=catalog)
    return Errand(
        catalog=catalog,
        language=language,
        title=say["title"].format(name=sent.name) + f", {named}" * bool(named),
        reading=reading + f" {say['period'].format(period=named)}" * bool(named),
        assumptions=tuple(assumptions),
        file=sent.name,
        sha256=sent.sha256,
        period=period,
        original=original,
        ties_sha256=digest([tie.model_dump() for tie in sent.ties]) if sent.ties else "",
    )


async def tie_numbers(desk: Desk, args: Nothing) -> dict[str, int]:
    """Hold each number of the paper against the warehouse, within the requester's scope. Produces data_result and
    data_summary."""
    if not carry_data(desk):
        summary = await _tied(desk)
        desk.put("data_result", table_of(summary.numbers))
        desk.put("data_summary", summary)
    statuses = [row["status"] for row in desk.produced["data_result"]["rows"]]
    return {status: statuses.count(status) for status in dict.fromkeys(statuses)}


async def rules(desk: Desk) -> None:
    await desk.call("tie_numbers")


async def _tied(desk: Desk) -> TieOutSummary:
    sent, errand = Sent.model_validate(desk.inputs["paper"]), Errand.model_validate(desk.bag["parsed_query"])
    bulk = await asyncio.to_thread(Bulk.unpacked, sent.bulk)
    original = await asyncio.to_thread(_original, bulk.original) if bulk.original and errand.original else None
    parts = original.material.parts if original else ()
    if original and sent.alone:
        tied = await tie_out(bulk.paper.passages, None, None, None, sent.ties, original=original, ask=desk.ask)
        catalog, version = (parts[0].catalog, parts[0].summary.version) if parts else (None, "")
    else:
        # A reviewer's question must not reach records by the requester's right.
        source = await open_source(desk, granted=all(tie.by == sent.requester for tie in sent.ties if tie.question))
        tied = await tie_out(
            bulk.paper.passages,
            source,
            desk.service("warehouse").select,
            errand.period or (parts[0].query if parts else None),
            sent.ties,
            names=(await glossary_over(desk, source)).source,
            original=original,
            ask=desk.ask,
        )
        catalog, version = source.catalog, source.version
    if catalog:
        origin = Origin(
            owner=catalog.title.to(errand.language),
            currency=catalog.currency,
            as_of=catalog.as_of,
            note=catalog.source,
            synthetic=catalog.synthetic,
            restricted=any(part.summary.restricted for part in tied.parts) or any(a.summary.restricted for a in parts),
        )
    else:
        origin = Origin(owner="IRIS", currency=original.material.currency if original else "", restricted=True)
    anchors = {number.anchor for number in tied.numbers}
    statements = {each.model_dump_json(): each for part in tied.parts for each in part.summary.statements}
    return TieOutSummary(
        version=version,
        origin=origin,
        paper=bulk.paper,
        numbers=tied.numbers,
        parts=tied.parts,
        statements=tuple(statements.values()),
        ties=tuple(tie for tie in sent.ties if tie.anchor in anchors),
    )


def _original(bag: Mapping[str, Any]) -> Original:
    job, shown = gather(bag), Presentation.model_validate(bag["report_html"]["presentation"] or {})
    return Original(job.material, job.content(bag).figures, document_of(bag, shown))


def _is_later_edition(bulk: Bulk, period: Period) -> bool:
    """An export that was retitled for a later period keeps its run's id. Its old figures are the very slip to catch."""
    bag = bulk.original or {}
    ended = all(part.summary.current.period.end <= period.start for part in gather(bag).material.parts)
    title = bag["report_content"]["title"].split()
    return ended and not any(each.text.split() == title for each in bulk.paper.passages)
