"""How an answer with several breakdowns lies in rows and columns, for a cross-tab or a heat map."""

from dataclasses import dataclass

from iris_wot.reports import shapes
from iris_wot.reports.cells import Cells
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.result import Group
from iris_wot.warehouse.terms import AGE, FROM, LINE, TO

MAX_ROWS, MAX_COLUMNS = 60, 12
#: More columns than this are taken only if the other way round has more still.
FEW_COLUMNS = 8


@dataclass(frozen=True)
class Grid:
    down: tuple[str, ...]
    across: str
    rows: tuple[dict[str, str], ...]
    columns: tuple[str, ...]
    width: int
    """How many values `across` has. A curve's columns are only some of its ages."""

    @property
    def sides(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """What the lower margin runs over, and what the right one does."""
        return self.down, (self.across,)


def keys_of(cells: Cells, dimension: str) -> list[str]:
    """The values that have a group: in time order or their own, else largest first."""
    present = dict.fromkeys(group.keys[dimension] for group in _listed(cells) if dimension in group.keys)
    if dimension == PERIOD:
        return [label for label in cells.steps if label in present]
    if shapes.is_ordered(cells.catalog, dimension):
        return sorted(present, key=cells.catalog.dimensions[dimension].position)
    ranked = (group.keys[dimension] for group in cells.level([dimension]))
    return [key for key in dict.fromkeys([*ranked, *present]) if key in present]


def grid_of(cells: Cells, metric: str) -> Grid | None:
    """None for one breakdown, for too many groups, and where a top N or a threshold has left holes."""
    dimensions, groups = cells.summary.dimensions, cells.summary.current.groups
    if len(dimensions) < 2 or cells.cut or not 1 < len(groups) <= MAX_ROWS * MAX_COLUMNS * 4:
        return None
    keys, moving = {name: keys_of(cells, name) for name in dimensions}, shapes.movement_axes(cells.summary)
    curve = shapes.movement(cells.catalog, metric) == "curve"
    # Time reads across and a roll-forward's lines read down, wherever they fit.
    preferred = sorted(dimensions, key=lambda n: (n != PERIOD, n == LINE and n in moving, -dimensions.index(n)))
    across = next((name for name in preferred if len(keys[name]) <= FEW_COLUMNS), None)
    across = AGE if curve else TO if TO in moving else across or min(dimensions, key=lambda name: len(keys[name]))
    down = tuple(
        sorted((name for name in dimensions if name != across), key=lambda name: name in moving & {FROM, LINE})
    )
    places = {name: {key: at for at, key in enumerate(own)} for name, own in keys.items()}
    found = {
        tuple(places[name][group.keys[name]] for name in down)
        for group in _listed(cells)
        if set(down) <= group.keys.keys()
    }
    columns = _some_ages(keys[AGE]) if curve else keys[across]
    if len(found) > MAX_ROWS or not 0 < len(columns) <= MAX_COLUMNS:
        return None
    rows = tuple({name: keys[name][at] for name, at in zip(down, row, strict=True)} for row in sorted(found))
    return Grid(down, across, rows, tuple(columns), len(keys[across]))


def _listed(cells: Cells) -> list[Group]:
    """A row or a column whose cells are all withheld still has its margin."""
    own = cells.summary.current
    return [*own.groups, *(group for some in own.subtotals.values() for group in some if own.withholds())]


def _some_ages(ages: list[str]) -> list[str]:
    """Every month, quarter, half-year or year: the finest that fits."""
    spaced = ([age for age in ages if int(age) % months == 0 and (int(age) or months == 1)] for months in (1, 3, 6, 12))
    return next((some for some in spaced if len(some) <= MAX_COLUMNS), ages[12::24])
