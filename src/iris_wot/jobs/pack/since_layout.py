"""The opening of a saved pack's edition: what has changed since the last one that was published."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from iris_wot.jobs.pack.appetite import Standing
from iris_wot.jobs.pack.phrases import phrases
from iris_wot.jobs.parts import LimitChange, Restatement, Since
from iris_wot.reports.dates import period_name
from iris_wot.reports.document import house
from iris_wot.reports.document.blocks import Block, Column, Entry, Paragraph, Row, Section, Table
from iris_wot.reports.document.values import Line, Span, Status, Style, Tone, filled
from iris_wot.reports.figures import style
from iris_wot.reports.formats import EXACT, Formats
from iris_wot.reports.material import Material
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.reports.words import words

#: More restated figures than this go to an annex.
MAX_OPENING = 8

_TONES: dict[str, Tone] = {"new_breach": "severe", "cured": "good", "unassessed": "warn", "dropped": "warn"}
_NONE = Entry(("–",))


def what_changed(
    since: Since, standings: Sequence[Standing], material: Material
) -> tuple[Sequence[Section], Sequence[Section], Sequence[Table]]:
    """The opening, any annex, and the sheets."""
    say, formats = words(material.language) | phrases(material.language), material.formats
    numbers = [Column(say[name], "number", mixed=True) for name in ("as_published", "current", "limit")]
    limits = Table(
        (Column(say["measure"], "heading"), *numbers, Column(say["status"])),
        tuple(_limit(row, own, standings, material) for row, own in enumerate(since.limits)),
        title=say["limit_changes"],
        caption=say["limit_changes"],
    )
    numbers = [Column(say[name], "number", mixed=True) for name in ("as_published", "restated", "change_on_prior")]
    restated = Table(
        (Column(say["measure"], "heading"), *numbers),
        tuple(_restated(row, own, formats) for row, own in enumerate(since.restated)),
        title=say["restated_figures"],
        caption=say["restated_figures"],
        dense=True,
    )
    blocks: list[Block] = [limits] if limits.rows else [Paragraph((say["no_limit_change"],))] * bool(standings)
    if more := bool(restated.rows[MAX_OPENING:]):
        blocks.append(replace(restated, rows=restated.rows[:MAX_OPENING], notes=(say["more_restated"],)))
    elif restated.rows:
        blocks.append(restated)
    elif not since.unread:
        blocks.append(Paragraph((say["none_restated"],)))
    blocks += [Paragraph((say["unread"],))] * since.unread
    run, sha = (Span(each, "code") for each in (since.run, since.report_sha256[:12]))
    note = filled(say["since_note"], period=period_name(since.period, material.language), run=run, sha=sha)
    opening = house.titled(say["since"], *blocks, Paragraph(note, note=True), id="since")
    annex = [house.titled(say["restated_figures"], replace(restated, caption=""), id="restated", annex=True)] * more
    return [opening], annex, [table for table in (limits, restated) if table.rows]


def _source(aspect: str, row: int, metric: str) -> Recipe:
    return Recipe(kind="value", metric=metric, of=Cell(keys={"row": str(row)}), aspect=aspect)


def _limit(row: int, own: LimitChange, standings: Sequence[Standing], material: Material) -> Row:
    say, formats = phrases(material.language), material.formats
    now, then = None if own.at is None else standings[own.at], own.stood
    metric = now.recipe.metric if now else ""
    earlier, current, bound = _NONE, _NONE, Line()
    if then and then.value is not None:
        shown = _apart(then.value, then.limit, then.unit, formats)[0]
        earlier = Entry((shown.value(then.value, _source("value_then", row, metric), formats),), then.group or "")
    if now:

        def source(aspect: str) -> Recipe:
            cell = Cell(keys={"limit": str(own.at)})
            return Recipe(kind="value", metric=metric, of=cell, part=now.limit.part, aspect=aspect)

        styles = _apart(now.current, now.limit.value, now.unit, formats)
        if now.current is not None:
            value = styles[0].value(now.current, source("current"), formats)
            current = Entry((value,), now.worst or "", spot={"is": "current"})
        bound = ("≤ " if now.limit.side == "max" else "≥ ", styles[1].value(now.limit.value, source("limit"), formats))
    # A breach that is cured by moving its limit must show as that.
    if then and (not now or then.limit != now.limit.value):
        shown = _apart(then.limit, now.limit.value if now else None, then.unit, formats)[0]
        bound += (
            " (" * bool(now),
            f"{say['limit_was']} ",
            shown.value(then.limit, _source("limit_then", row, metric), formats),
        )
        bound += (")",) * bool(now)
    name = now.limit.name if now else then.name if then else ""
    status = Status(say[own.change], _TONES[own.change], _source(own.change, row, metric))
    entries = (Entry((name,)), earlier, current, Entry(tuple(filter(None, bound))), Entry((status,)))
    return Row(entries, spot={} if own.at is None else {"limit": own.at})


def _restated(row: int, own: Restatement, formats: Formats) -> Row:
    figure = own.published
    then, now = _apart(figure.value, own.now, style(figure), formats)
    gap = Style("signed", "gap" if figure.unit in ("percent", "points") else figure.unit)
    values = (
        then.value(figure.value, _source("as_published", row, figure.metric), formats),
        now.value(own.now, _source("restated", row, figure.metric), formats),
        gap.value(EXACT.subtract(own.now, figure.value), _source("restatement", row, figure.metric), formats),
    )
    return Row((Entry((figure.label,)), *(Entry((value,)) for value in values)))


def _apart(one: Decimal | None, other: Decimal | None, unit: str, formats: Formats) -> list[Style]:
    """With the digits that it takes to tell the two apart."""
    more = [0, 0] if one is None or other is None else formats.digits_apart([(one, unit), (other, unit)])
    return [Style("short", unit, digits) for digits in more]
