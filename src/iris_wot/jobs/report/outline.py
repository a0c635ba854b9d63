"""What a question is about, as the author sees it."""

from dataclasses import dataclass

from iris_wot.jobs.report.standings import Field, within
from iris_wot.reports import shapes
from iris_wot.reports.answer import Answer
from iris_wot.reports.cells import before
from iris_wot.reports.draft import Point
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.terms import Share

#: Further metrics appear in the key figures and the data table only.
MAX_METRICS = 6


@dataclass(frozen=True)
class Outline:
    lead: str
    """The metric that the answer is ordered or cut by."""
    asked: tuple[str, ...]
    risks: tuple[str, ...]
    """The measures of risk that were fetched, asked for or not."""
    axes: tuple[str, ...]
    """The dimensions other than time. None if there is but one group, which is then the total."""
    timed: bool
    lowest: bool
    """The question is about the low end."""
    within: tuple[str, ...] = ()
    """The dimensions in each of whose groups a rank or a share is taken."""

    @property
    def metrics(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.asked, *self.risks]))


def outline(answer: Answer) -> Outline:
    query, summary = answer.query, answer.summary
    lead = query.rank.metric if query.rank else query.thresholds[0].metric if query.thresholds else query.metrics[0]
    under = any(limit.metric == lead and limit.op in ("<", "<=") for limit in query.thresholds)
    lone = len(summary.current.groups) == 1 and not summary.current.withholds()
    term = shapes.term_of(answer.catalog, lead)
    risks = (name for name in summary.metrics if answer.catalog.metrics[name].worse)
    return Outline(
        lead=lead,
        asked=tuple(dict.fromkeys([lead, *query.metrics]))[:MAX_METRICS],
        risks=tuple(name for name in risks if not shapes.currencies(summary, name))[:MAX_METRICS],
        axes=() if lone else tuple(name for name in summary.dimensions if name != PERIOD),
        timed=PERIOD in summary.dimensions,
        lowest=query.rank.order == "bottom" if query.rank else under,
        within=(query.rank and query.rank.within) or (term.within if isinstance(term, Share) else ()),
    )


def field_of(answer: Answer, metric: str, axes: tuple[str, ...]) -> Field:
    """The groups of a breakdown; in a trend, those of its last whole step."""
    if PERIOD not in answer.summary.dimensions:
        peers = answer.cells.level(axes)
        return Field(peers, answer.cells.shown(axes) or peers)
    steps = _steps(answer, metric)
    if not steps:
        return Field((), ())
    label = steps[-1].keys[PERIOD]
    peers, pool = (
        tuple(group for group in groups if group.keys[PERIOD] == label)
        for groups in (answer.cells.level([*axes, PERIOD]), answer.cells.shown([*axes, PERIOD]))
    )
    return Field(peers, pool or peers, steps[-1])


def leaders_within(answer: Answer, plan: Outline, metric: str, count: int) -> list[Point]:
    """The leader of each of the first groups that a rank or a share is taken within."""
    free = [name for name in answer.summary.dimensions if name not in plan.within]
    rows = answer.cells.shown(answer.summary.dimensions)
    groups = list(dict.fromkeys(tuple((name, group.keys[name]) for name in plan.within) for group in rows))
    if len(free) != 1 or PERIOD in free:
        return []
    return [line for keys in groups[:count] for line in within(answer, metric, dict(keys), free[0], plan.lowest)]


def pairs_of(answer: Answer, metric: str, axes: tuple[str, ...]) -> list[tuple[Cell, Cell]]:
    """Each group now and before: over the last two whole steps of a trend, else against the prior period."""
    if PERIOD not in answer.summary.dimensions:
        groups = (
            (*answer.cells.level(axes), *answer.cells.level(axes, prior=True))
            if answer.cells.comparable(metric)
            else ()
        )
        cells = {tuple(group.keys[name] for name in axes): answer.cells.cell(group) for group in groups}
        return [(cell, before(cell)) for cell in cells.values()]
    steps = _steps(answer, metric)
    if len(steps) < 2 or shapes.is_cumulative(answer.catalog, metric):
        return []
    entities = dict.fromkeys(tuple((name, g.keys[name]) for name in axes) for g in answer.cells.level([*axes, PERIOD]))
    return [(Cell(keys=dict(keys) | steps[-1].keys), Cell(keys=dict(keys) | steps[-2].keys)) for keys in entities]


def _steps(answer: Answer, metric: str) -> list[Cell]:
    """The whole steps. A measure may have values for its groups in a step, and none for the step itself."""
    cells = answer.cells
    valued = {group.keys[PERIOD] for group in answer.summary.current.groups if group.values.get(metric) is not None}
    own = [Cell(keys={PERIOD: label}) for label in cells.steps if label in valued]
    derived = answer.catalog.metrics[metric].derived
    return cells.whole_steps(metric) or [step for step in own if derived and cells.whole(metric, step)]
