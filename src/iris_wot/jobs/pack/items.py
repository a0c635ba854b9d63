"""What a document shows of its parts, and in which order. In an overview that follows from what moved."""

from collections.abc import Sequence
from decimal import Decimal

from iris_wot.jobs.pack.agenda import MAX_MESSAGES, Agenda, Item
from iris_wot.reports import shapes
from iris_wot.reports.answer import Answer
from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.recipes import Cell


def items_of(agenda: Agenda, parts: Sequence[Answer]) -> list[Item]:
    """An overview follows two measures over time and by group: the one that moved most for the worse, and its lead."""
    if (plan := agenda.overview) is None:
        return list(agenda.sections)
    found, unused = list[Item](), list(plan.breakdowns)
    for metric in dict.fromkeys([*worst_moves(parts[0])[:1], *known(parts[0])[:1], *worst_moves(parts[0])[1:2]]):
        if len(found) > 2:
            break
        if plan.trend is not None and parts[plan.trend].cells.whole_steps(metric)[1:]:
            found.append(Item(heading="", part=plan.trend, metric=metric))
        if cut := [at for at in unused if _is_split(parts[at], metric)]:
            # The worst move is cut where it stands out, and the other measure as the catalog would cut it first.
            is_first = len(unused) == len(plan.breakdowns)
            unused.remove(best := max(cut, key=lambda at: _unevenness(parts[at], metric)) if is_first else cut[0])
            risky = parts[0].catalog.metrics[metric].worse
            found.append(Item(heading="", part=best, show="level" if risky else "change", metric=metric))
    return [*found, *agenda.sections] or [Item(heading="", part=0)]


def known(answer: Answer) -> list[str]:
    """The metrics that have a total, or whose total is withheld."""
    cells, metrics = answer.cells, answer.query.metrics
    return [name for name in metrics if cells.value(name, TOTAL) is not None or cells.withheld(name, TOTAL)]


def worst_moves(answer: Answer) -> list[str]:
    """Measures of risk that worsened, then others that fell, each by how much of itself it moved. Then the rest."""

    def order(metric: str) -> tuple[int, Decimal]:
        worse, gap = answer.catalog.metrics[metric].worse, answer.gap(metric, TOTAL, before(TOTAL))
        if not gap or (gap > 0) != (worse == "high"):
            return 2, Decimal(answer.cells.value(metric, TOTAL) is None)
        then = answer.cells.value(metric, before(TOTAL))
        return not worse, -abs(gap / then) if then else Decimal("-Infinity")

    return sorted(known(answer), key=order)


def leading(agenda: Agenda, parts: Sequence[Answer]) -> list[tuple[int, str]]:
    """The metrics that head the document, each with its part.

    In a pack they are totals of the whole book: first those that lead a section, then those under a limit.
    """
    if agenda.overview:
        return [(0, metric) for metric in known(parts[0])]
    limited = {parts[limit.part].names.metric(parts[limit.part].query.metrics[0]).bare for limit in agenda.limits}
    found: dict[str, tuple[int, str]] = {}
    for answer in (parts[item.part] for item in agenda.sections):
        for at, metric in enumerate(() if answer.query.filters or answer.query.where else answer.query.metrics):
            label = answer.names.metric(metric).bare
            if at < MAX_MESSAGES and (not at or label in limited) and has_total(answer, metric):
                found.setdefault(label, (answer.part, metric))
    kept = sorted(found.values(), key=lambda place: place[1] != parts[place[0]].query.metrics[0])[:MAX_MESSAGES]
    return [place for place in found.values() if place in kept]


def has_total(answer: Answer, metric: str) -> bool:
    """A movement has none, and a share's is 100%."""
    cells = answer.cells
    moving = shapes.made_from(answer.catalog, metric) and answer.summary.dimensions
    return not moving and cells.tells(metric, (cells.whole_steps(metric) or [TOTAL])[-1])


def _is_split(answer: Answer, metric: str) -> bool:
    values = [group.values.get(metric) for group in answer.summary.current.groups]
    return sum(value is not None for value in values) > 1 and any(values)


def _unevenness(answer: Answer, metric: str) -> Decimal:
    """How far one group stands out: its part in the total and in the move, each set against its weight.

    A part of 50% counts for more in a tenth of the book than in four tenths, so few large groups are not favoured.
    """
    cells = answer.cells

    def sides(cell: Cell) -> tuple[Decimal, Decimal]:
        group, value = cells.group(cell), cells.value(metric, cell) or Decimal(0)
        return group.parts.get(metric, (value, value)) if group else (value, value)

    def excess(own: Decimal, whole: Decimal, weight: Decimal) -> Decimal:
        share = min(own / whole, Decimal(1)) if whole else Decimal(0)
        return share * (share / weight).ln() if share > weight > 0 else Decimal(0)

    def score(cell: Cell) -> Decimal:
        (now, size), then = sides(cell), cells.value(metric, before(cell))
        move = Decimal(0) if then is None else excess(now - sides(before(cell))[0], moved, size / base)
        return excess(now, total, size / base) + move

    total, base = sides(TOTAL)
    moved = total - sides(before(TOTAL))[0]
    return max((score(cells.cell(group)) for group in answer.summary.current.groups if base), default=Decimal(0))
