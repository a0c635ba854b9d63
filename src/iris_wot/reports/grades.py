"""Which way is worse, along a dimension that grades risk: stages, arrears buckets, bands of days past due."""

import re
from collections import defaultdict

from iris_wot.reports import shapes
from iris_wot.reports.answer import Answer
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.catalog import BLANK, PERIOD
from iris_wot.warehouse.result import Group
from iris_wot.warehouse.terms import AGE, CLOSED, NEW, OTHER, Bands, Moved, parts_of

#: Vintages are compared at this age in months, or else at the highest that half of them have reached.
SEASONED = 12
MAX_STATUSES = 20

_SOUND = re.compile(r"current|performing|up to date|sains?|à jour|stage ?1|stade ?1")
#: From the worst.
_TROUBLED = (
    r"(charged|written)[ -]?off|\bpertes?\b",
    r"\bdefault|défaut|non[ -]?performing|\bnpl\b|doubtful|douteux|contentieux|sta(ge|de) ?3",
    r"\blate\b|arrears|past due|overdue|delinquent|impayé|retard",
    r"grace|watch|forborne|sensible|sta(ge|de) ?2",
)


def worst_first(answer: Answer, dimension: str) -> list[str]:
    """The values that the answer has, less the best. Empty if the dimension grades no risk."""
    catalog, grouping = answer.catalog, answer.query.groupings.get(dimension)
    if dimension == PERIOD or dimension in answer.names.moving:
        return []
    own = catalog.dimensions[dimension]
    keys = sorted({g.keys[dimension] for g in answer.summary.current.groups} - {BLANK}, key=own.position)
    if grouping:
        worse = isinstance(grouping, Bands) and catalog.column(grouping.of).worse
        return keys[:0:-1] if worse == "high" else keys[:-1] if worse else []
    if not own.default and own.order in ((), "natural"):
        return _by_their_words(keys)
    listed = [] if own.order == "natural" else [key for key in reversed(own.order[1:]) if key in keys]
    return list(dict.fromkeys([*(key for key in reversed(keys) if key in own.default), *listed]))


def _by_their_words(keys: list[str]) -> list[str]:
    """For an imported file, whose catalog grades nothing. This only picks what is said first, and counts nothing."""
    if len(keys) > MAX_STATUSES or not any(_SOUND.fullmatch(key.casefold()) for key in keys):
        return []
    found = (key for words in _TROUBLED for key in reversed(keys) if re.search(words, key.casefold()))
    return list(dict.fromkeys(found))


def is_worth_cutting(answer: Answer, metric: str) -> bool:
    """Unasked, a measure of risk is not broken down by stage, where it is 0% or 100%, nor by single customer."""
    axes = [answer.catalog.dimensions[name] for name in answer.summary.dimensions if name != PERIOD]
    return metric in answer.query.metrics or not any(own.default or own.personal for own in axes[:1])


def direction(answer: Answer, start: str, end: str) -> int | None:
    """1 for a move for the worse, -1 for the better and 0 for none. None where it has no direction."""
    terms = (part for name in answer.summary.metrics for part in parts_of(shapes.term_of(answer.catalog, name)))
    along = answer.catalog.dimensions[next(term.along for term in terms if isinstance(term, Moved))]
    if start == end:
        return 0
    if {start, end} & {NEW, CLOSED, OTHER, BLANK}:
        return None
    if (start in along.default) != (end in along.default):
        return 1 if end in along.default else -1
    if along.order == "natural" or not {start, end} <= set(along.order):
        return None
    return 1 if along.position(end) > along.position(start) else -1


def at_equal_age(answer: Answer, metric: str) -> list[Group]:
    """The cohorts at one age, since an older one has had longer to go bad. Empty if no two share one."""
    ages: dict[int, list[Group]] = defaultdict(list)
    for group in answer.summary.current.groups:
        if group.values.get(metric) is not None:
            ages[int(group.keys[AGE])].append(group)
    most = max(map(len, ages.values()), default=0)
    shared = [age for age, own in ages.items() if len(own) >= max(2, most / 2)]
    return ages[SEASONED if SEASONED in shared else max(shared)] if shared else []


def worst_cohort(answer: Answer, metric: str) -> Cell | None:
    order = answer.cells.ranked(at_equal_age(answer, metric), metric)
    return order[0][0] if order and order[0][1] > order[1][1] else None
