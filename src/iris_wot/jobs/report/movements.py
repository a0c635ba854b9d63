"""What the rules say of a migration, a roll-forward and a vintage curve, for a report or for one part of a document."""

from dataclasses import dataclass, replace
from decimal import Decimal

from iris_wot.jobs.report import changes, standings
from iris_wot.jobs.report.claims import about, first_place, in_paragraphs, point, section
from iris_wot.reports import shapes
from iris_wot.reports.answer import Answer
from iris_wot.reports.cells import before
from iris_wot.reports.claims.wording.movements import among_movements
from iris_wot.reports.draft import DraftSection, Point
from iris_wot.reports.grades import at_equal_age, worst_first
from iris_wot.reports.highlights import highlights, latest, lines_of, moves_of
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.terms import AGE, CLOSED, FROM, LINE, NEW, TO

MAX_GROUPS = 3


@dataclass(frozen=True)
class Told:
    summary: tuple[Point, ...]
    sections: tuple[DraftSection, ...]


def told(answer: Answer) -> Told | None:
    """None for an answer that is no movement, or that has too little of one to be told as such."""
    metric = answer.query.metrics[0]
    kind = shapes.movement(answer.catalog, metric)
    found = kind and {"migration": _migration, "roll_forward": _roll_forward, "curve": _curves}[kind](answer, metric)
    if not (found and found.summary and found.sections):
        return None
    # Any other metric that was asked for is given where the text starts.
    said = {claim.metric for line in found.summary for claim in line.claims}
    cells = [answer.cells.cell(group) for group in latest(answer)]
    first = next(iter(highlights(answer, metric) or cells), None)
    others = [name for name in answer.query.metrics if name not in said]
    more = [line for name in others if first for line in changes.level(answer, name, first)]
    return replace(found, summary=(*found.summary, *more))


def _migration(answer: Answer, metric: str) -> Told | None:
    """The moves for the worse; then those for the better, and what came and went."""
    if not {FROM, TO} <= answer.names.moving:
        return None
    moved = [name for name in answer.query.metrics if shapes.movement(answer.catalog, name) == "migration"]
    rate = next((name for name in moved if shapes.is_move_rate(answer.catalog, name)), None)
    size = next((name for name in moved if name != rate), metric)

    def say(cells: list[Cell]) -> list[Point]:
        own = [[n for n in dict.fromkeys([size, rate]) if n and answer.cells.value(n, cell)] for cell in cells]
        return [
            Point(claims=tuple(about(answer, "value", n, c) for n in names))
            for c, names in zip(cells, own, strict=True)
        ]

    worse, better, stayed, others = (moves_of(answer, size, way) for way in (1, -1, 0, None))
    leading = highlights(answer, size) or stayed[:1]
    ends = [Cell(keys=keys) for keys in ({FROM: NEW}, {TO: CLOSED}) if answer.cells.value(size, Cell(keys=keys))]
    came_and_went = [line for cell in ends if size != rate for line in point(about(answer, "value", size, cell))]
    pace = [line for cell in leading[:2] if rate for line in _against_before(answer, rate, cell)]
    rest = [cell for cell in (*worse, *better[1:], *stayed[::-1], *others) if cell not in leading]
    summary = in_paragraphs(say(leading), say(better[:1]), came_and_went)
    body = list(in_paragraphs([*pace, *say(rest[:MAX_GROUPS])])) or say(leading)
    drawn = rate if rate and len(answer.summary.current.groups) > 1 else size
    return Told(summary, (section(answer, None, body, (drawn,), answer.summary.dimensions),))


def _against_before(answer: Answer, metric: str, cell: Cell) -> list[Point]:
    steps, base = list(answer.cells.steps), before(cell)
    if PERIOD in cell.keys:
        base = Cell(keys=cell.keys | {PERIOD: steps[max(0, steps.index(cell.keys[PERIOD]) - 1)]})
    return changes.level(answer, metric, cell, base) if base != cell and answer.gap(metric, cell, base) else []


def _roll_forward(answer: Answer, metric: str) -> Told | None:
    """The net change and the largest lines; then each line, and the groups that are worst or moved most."""
    lines, dimensions = lines_of(answer, metric), answer.summary.dimensions
    axis = next((name for name in dimensions if name not in (LINE, PERIOD)), None)
    groups: dict[str, dict[str, Cell]] = {}
    for group in latest(answer, shown=False) if axis else ():
        if axis and group.values.get(metric) is not None:
            groups.setdefault(group.keys[axis], {})[group.keys[LINE]] = answer.cells.cell(group)

    def size(key: str) -> Decimal:
        own = groups[key]
        return abs((own.keys() >= {*shapes.ENDS} and answer.gap(metric, own["closing"], own["opening"])) or Decimal(0))

    graded = [key for key in worst_first(answer, axis) if key in groups] if axis else []
    chosen = [groups[key] for key in (graded or sorted(groups, key=size, reverse=True))[:MAX_GROUPS]]
    by_group = [_net(answer, metric, own) + _largest(answer, metric, own)[:1] for own in chosen]
    whole = _net(answer, metric, lines) + _largest(answer, metric, lines)
    each, sections = _each_line(answer, metric, lines) or whole, []
    if each:
        sections.append(section(answer, None, each, (metric,), dimensions if PERIOD in dimensions else (LINE,)))
    if any(by_group):
        sections.append(section(answer, None, list(in_paragraphs(*by_group)), (metric,), dimensions))
    return Told(in_paragraphs(whole or each, *(own[:1] for own in by_group[:1])), tuple(sections))


def _net(answer: Answer, metric: str, lines: dict[str, Cell]) -> list[Point]:
    ends = [lines[name] for name in ("closing", "opening") if name in lines]
    values = [about(answer, "value", metric, cell) for cell in ends]
    if len(ends) < 2 or answer.gap(metric, ends[0], ends[1]) is None:
        return [Point(claims=(claim,)) for claim in values]
    return point(about(answer, "gap", metric, ends[0], ends[1]), *values)


def _moves(answer: Answer, metric: str, lines: dict[str, Cell]) -> list[Cell]:
    """The lines that moved it, largest first."""
    moved = {
        name: abs(answer.cells.value(metric, cell) or Decimal(0))
        for name, cell in lines.items()
        if name not in shapes.ENDS
    }
    return [lines[name] for name in sorted(moved, key=lambda name: -moved[name]) if moved[name]]


def _largest(answer: Answer, metric: str, lines: dict[str, Cell]) -> list[Point]:
    """The largest line each way, the larger first. While one is withheld, none can be called that."""
    among = among_movements(answer)
    if not lines.keys() >= set(among.values) or any(answer.cells.hides(metric, cell.keys) for cell in lines.values()):
        return []
    found: dict[bool, list[Point]] = {}
    for cell in _moves(answer, metric, lines):
        lowest = (answer.cells.value(metric, cell) or 0) < 0
        rank = replace(first_place(answer, metric, cell, lowest, LINE), among=among)
        found.setdefault(lowest, point(rank, about(answer, "value", metric, cell)))
    return [line for own in found.values() for line in own]


def _each_line(answer: Answer, metric: str, lines: dict[str, Cell]) -> list[Point]:
    moved = _moves(answer, metric, lines)
    return point(*(about(answer, "value", metric, cell) for cell in moved)) if moved else []


def _curves(answer: Answer, metric: str) -> Told | None:
    """The worst and the best cohort at equal age; then where the worst and the youngest have got to."""
    peers, cells, dimensions = at_equal_age(answer, metric), answer.cells, answer.summary.dimensions
    axes = [name for name in dimensions if name != AGE]
    reached = {
        tuple(group.keys[name] for name in axes): cells.cell(group)
        for group in sorted(answer.summary.current.groups, key=lambda group: int(group.keys[AGE]))
        if group.values.get(metric) is not None
    }
    order, summary = cells.ranked(peers, metric), list[Point]()
    if order and len(axes) == 1:
        field = standings.Field(peers, peers, along=axes[0])
        for lowest in (False, True)[: 1 + (order[0][1] != order[-1][1])]:
            summary += standings.standing(answer, metric, field, lowest, "none")
    else:
        summary = [line for cell, _ in (*order[:1], *order[-1:]) for line in changes.level(answer, metric, cell)]
    chosen = [*(tuple(cell.keys[name] for name in axes) for cell, _ in order[:1]), *sorted(reached)[:1]]
    chosen += [max(reached, key=lambda key: cells.value(metric, reached[key]) or 0)] if reached else []
    body = [line for key in dict.fromkeys(chosen) for line in changes.level(answer, metric, reached[key])]
    return Told(in_paragraphs(summary or body), (section(answer, None, body, (metric,), dimensions),))
