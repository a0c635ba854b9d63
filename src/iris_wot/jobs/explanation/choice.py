"""Which cut says most about a change."""

from decimal import Decimal

from iris_wot.documents import Record
from iris_wot.jobs.explanation.contributions import ZERO, Line, Split
from iris_wot.jobs.parts import Part

LEADERS = 4


class Leader(Record):
    """In whole percents: enough to choose by, and too coarse to set one cut against another."""

    group: str
    movement: int
    """Its share of the change, which is over 100 where others go the other way."""
    overall: int
    """Below the first level, `movement` is of the group looked into. This is of the whole change."""
    size: int
    """Its share of the denominator or, for a sum, of the amount."""
    open: bool
    """It has data in both periods, so it can be looked into."""


class Lead(Record):
    dimension: str
    groups: int
    leaders: tuple[Leader, ...]
    """The largest of those that go the way of the change."""
    surprise: int
    """By how many points a group's share of the change exceeds its size, at most."""
    paradox: bool = False
    """Every group's ratio went against the whole's."""
    restates: bool = False
    """It only says again what the metric is, as a cut by `non-performing or not` does of the NPL ratio."""
    withheld: bool = False


def lead_of(part: Part, split: Split) -> Lead:
    ratio = any(side[1] for side in split.whole.sides)

    def size(line: Line) -> Decimal:
        return sum((abs(side[ratio]) for side in line.sides), ZERO)

    moved = abs(split.whole.contribution) or sum(abs(line.contribution) for line in split.lines)
    sized = sum(map(size, split.lines))
    leaders = [
        Leader(
            group=line.key or "",
            movement=round(100 * abs(line.contribution) / moved),
            overall=round(100 * abs(line.contribution / (split.change or moved))),
            size=round(100 * size(line) / (sized or 1)),
            open=None not in line.values,
        )
        for line in split.named[:LEADERS]
        if line.contribution * split.way > 0
    ]
    return Lead(
        dimension=part.summary.dimensions[0],
        groups=len(split.named),
        leaders=tuple(leaders),
        surprise=max((leader.movement - leader.size for leader in leaders[:1]), default=0),
        paradox=ratio and not part.within and paradox(split),
        restates=ratio and not part.within and _restates(split),
        withheld=len(split.named) < len(split.lines),
    )


def paradox(split: Split) -> bool:
    """Simpson's: there is no group, seen or unseen, whose own ratio did not go the other way."""
    pairs = [line.values for line in split.lines]
    return bool(split.change) and all(a is not None and b is not None and (b - a) * split.way < 0 for a, b in pairs)


def _restates(split: Split) -> bool:
    """Some group is always at 0%, and either all are at 0% or 100%, or those at 100% hold most of the numerator."""
    nil, full = ([line for line in split.named if set(line.values) - {None} == {end}] for end in (0, 1))
    most = 2 * sum(line.sides[1][0] for line in full) > split.whole.sides[1][0]
    return bool(nil) and (most or len(nil) + len(full) == len(split.named))
