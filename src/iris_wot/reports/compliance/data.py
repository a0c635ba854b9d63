"""The data must hold together before any words about it can."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from iris_wot.reports.answer import Answer
from iris_wot.reports.compliance import rules
from iris_wot.reports.content import Finding
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.result import DataSummary, Group, Slice
from iris_wot.warehouse.terms import LINE, RollForward

#: Money is kept to the cent, and any other quotient to at least eight places.
HALF_CENT, LAST_PLACE = Fraction(1, 200), Fraction(1, 10**8)

_REFETCH = "No wording can mend this. Check the catalog's tables and joins, then ask again."


def totals(answer: Answer) -> Iterator[Finding]:
    summary = answer.summary
    for name, part in (("current", summary.current), ("prior", summary.prior)):
        for metric in summary.metrics if part else ():
            assert part is not None
            if issue := next(_faults(summary, part, metric, _has_own_groups(answer, metric)), None):
                yield rules.TOTALS.finding(f"data_summary.{name}", issue, _REFETCH)


def rows(answer: Answer) -> Iterator[Finding]:
    summary, shown = answer.summary, answer.result.rows
    if not set(answer.query.metrics) <= set(summary.metrics) & set(answer.result.columns):
        yield rules.ROWS.finding("data_result", "A metric that was asked for is not in the data.", _REFETCH)
        return
    groups = summary.current.groups
    if not all(0 <= place < len(groups) for place in summary.shown) or len(set(summary.shown)) < len(summary.shown):
        yield rules.ROWS.finding("data_summary.shown", "It does not point at distinct groups.", _REFETCH)
        return
    sources = [groups[place] for place in summary.shown] if summary.dimensions else [summary.current.total]
    if len(sources) != len(shown):
        issue = f"There are {len(shown)} rows, and the summary has {len(sources)}."
        yield rules.ROWS.finding("data_result", issue, _REFETCH)
        return
    for index, (row, group) in enumerate(zip(shown, sources, strict=True)):
        wrong = [name for name in summary.metrics if name in row and _number(row[name]) != group.values.get(name)]
        # A summary tells groups of one name apart by adding their key.
        wrong += [name for name, key in group.keys.items() if not _same_key(row.get(name), key)]
        if wrong:
            issue = (
                f"Its {wrong[0]} is {row.get(wrong[0])}, and the summary has {(group.values | group.keys)[wrong[0]]}."
            )
            yield rules.ROWS.finding(f"data_result.rows.{index}", issue, _REFETCH)
            return


def _same_key(cell: str | int | None, key: str) -> bool:
    return cell is None or key == str(cell) or key.startswith(f"{cell} (")


def _number(cell: str | int | None) -> Decimal | str | None:
    try:
        return None if cell is None else Decimal(cell)
    except InvalidOperation:
        return str(cell)


def _has_own_groups(answer: Answer, metric: str) -> bool:
    """What was asked for decides which groups there are. A borrower who has repaid has none, and was still lent to."""
    catalog, asked = answer.catalog, answer.query.metrics
    stored = [name for name in asked if name in catalog.metrics and not catalog.metrics[name].derived]
    return metric in asked or any(catalog.facts_of(name) == catalog.facts_of(metric) for name in stored)


def _faults(summary: DataSummary, part: Slice, metric: str, has_own_groups: bool) -> Iterator[str]:
    definition = summary.catalog.metrics[metric]
    slack = HALF_CENT if definition.unit == "money" else LAST_PLACE
    everyone = (part.total, *part.groups, *(group for some in part.subtotals.values() for group in some))
    arithmetic = definition.derived.arithmetic if definition.derived else "quotient"
    for group in everyone:
        sides = group.parts.get(metric) or group.operands.get(metric)
        if sides and (value := group.values.get(metric)) is not None:
            worked = _worked(arithmetic, *map(Fraction, sides))
            if worked is None or abs(worked - Fraction(value)) > slack:
                yield f"{metric} is {value:f} for {group.keys or 'the total'}, which its parts do not give."
    if definition.derived and isinstance(definition.derived.term, RollForward) and not part.withholds(metric):
        yield from _unrolled(everyone, metric, slack)
    # Where one side of it is not available, the other is in the total and in no group.
    if definition.derived and any(g.values.get(metric) is None and metric not in g.parts for g in everyone):
        return
    if not part.groups or not (definition.additive or metric in part.total.parts):
        return
    closing = summary.catalog.is_stock(metric) and PERIOD in summary.dimensions
    withheld = part.withholds(metric) or not has_own_groups
    for level in (part.groups, *part.subtotals.values()):
        if closing and level and PERIOD in level[0].keys:
            dated = {group.keys[PERIOD] for group in level if group.values.get(metric) is not None}
            last = next((step.label for step in reversed(summary.steps) if step.label in dated), None)
            level = tuple(group for group in level if group.keys[PERIOD] == last)
        for whole, found in zip(_addends([part.total], metric), _addends(level, metric), strict=False):
            # Withheld groups are in the total, so what is left can only be said not to outnumber it.
            excess = (found - whole) * (definition.kind == "count") if withheld else abs(whole - found)
            if excess > slack * (len(level) + 1) and not (withheld and part.total.values.get(metric) is None):
                yield f"The groups of {metric} add up to {float(found):,.2f}, and its total is {float(whole):,.2f}."


def _worked(arithmetic: str | None, one: Fraction, other: Fraction) -> Fraction | None:
    if arithmetic == "difference":
        return one - other
    return (one - other * (arithmetic == "growth")) / other if arithmetic and other else None


def _unrolled(groups: Sequence[Group], metric: str, slack: Fraction) -> Iterator[str]:
    """A roll-forward's lines must lead to its closing value."""
    lines: dict[frozenset[tuple[str, str]], dict[str, Fraction]] = defaultdict(dict)
    for group in groups:
        if LINE in group.keys and (value := group.values.get(metric)) is not None:
            lines[frozenset(group.keys.items() - {(LINE, group.keys[LINE])})][group.keys[LINE]] = Fraction(value)
    for keys, own in lines.items():
        if abs(sum(own.values()) - 2 * own.get("closing", Fraction(0))) > slack:
            yield f"The lines of {metric} do not lead to its closing value for {dict(keys) or 'the total'}."


def _addends(groups: Sequence[Group], metric: str) -> list[Fraction]:
    """What must add up: a sum itself, or both sides of a ratio."""
    if any(metric in group.parts for group in groups):
        return [Fraction(sum(g.parts[metric][side] for g in groups if metric in g.parts)) for side in (0, 1)]
    return [Fraction(sum(group.values.get(metric) or 0 for group in groups))]
