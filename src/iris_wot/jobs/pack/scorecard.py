"""An overview's table: each headline measure against the period before, and beside the whole."""

from collections.abc import Sequence

from iris_wot.jobs.pack.agenda import Overview
from iris_wot.jobs.pack.items import known
from iris_wot.jobs.pack.phrases import phrases
from iris_wot.jobs.pack.whole import everyone
from iris_wot.reports import exhibits
from iris_wot.reports.answer import Answer
from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.document.blocks import Column, Entry, Row, Table
from iris_wot.reports.document.charts.marks import shown_value
from iris_wot.reports.document.values import Value
from iris_wot.warehouse.nouns import capital

_NONE = Entry(("–",))


def scorecard(plan: Overview, parts: Sequence[Answer]) -> Table:
    own, say = parts[0], phrases(parts[0].names.language)
    columns = [Column(say["measure"], "heading"), Column(say["current"], "number", strong=True, mixed=True)]
    columns += [Column(say[name], "number", mixed=True) for name in ("prior", "change_on_prior")]
    if plan.whole is not None:
        columns += [Column(name, "number", mixed=True) for name in (capital(everyone(parts)), say["their_change"])]
    rows = []
    for metric in known(own):
        entries = [Entry((capital(own.names.metric(metric).bare),), own.names.date(metric, TOTAL))]
        entries += [_level(own, metric), _level(own, metric, prior=True), _change(own, metric)]
        if plan.whole is not None:
            entries += [_level(parts[plan.whole], metric), _change(parts[plan.whole], metric)]
        rows.append(Row(tuple(entries)))
    return Table(tuple(columns), tuple(rows), title=say["headlines"], notes=(say["headlines_note"],))


def _level(answer: Answer, metric: str, prior: bool = False) -> Entry:
    cell = before(TOTAL) if prior else TOTAL
    if answer.cells.value(metric, cell) is None and not answer.cells.withheld(metric, cell):
        return _NONE
    value = shown_value(answer.names, metric, cell, answer.part)
    return Entry((value,), spot={} if prior else {"total": metric, "part": answer.part})


def _change(answer: Answer, metric: str) -> Entry:
    """As its key figure has it, without the date."""
    change = exhibits.key_figure(answer.names, metric, answer.part).change
    values = tuple(piece for piece in change.line if isinstance(piece, Value)) if change else ()
    return Entry(values, tone=change.tone) if change and values else _NONE
