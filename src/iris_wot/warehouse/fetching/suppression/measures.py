"""The amounts that a metric gives away, each as the SQL test of a row that contributes to it."""

from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse.fetching.frame import Frame
from iris_wot.warehouse.layout import amount, summed_columns
from iris_wot.warehouse.source import Source

#: Even a zero says something of a group of one, so being in the group counts as a measure too.
_PRESENT = "true"


def measures_of(frame: Frame, name: str) -> list[str]:
    guards = frame.reckonings[name].guards if name in frame.reckonings else ()
    return list(dict.fromkeys(test for each in (name, *guards) for test in _measures(frame.source, each)))


def _measures(source: Source, name: str) -> list[str]:
    """Its sum, or each side of its ratio; and what subtracting leaves, where one amount is part of another.

    Of a part and a whole, one must answer for their difference. The widest whole never does, and nor does the
    narrowest part for anything between: the balance and the non-performing balance are withheld last.
    """
    metric = source.catalog.metrics[name]
    if metric.kind in ("distinct", "derived"):
        return [_PRESENT, f"{quoted(name)} IS NOT NULL"]
    nesting = source.nesting[metric.fact]
    part_of, same, wholes = nesting.part_of, nesting.same, nesting.wholes
    sides = list(map(same, summed_columns(name, metric)))
    pairs = [set(sides)] if metric.unit == "percent" else []
    for side in sides:
        pairs += [{side, whole} for whole in sorted(wholes(side)) if not wholes(whole)]
        pairs += [{side, same(part)} for part in part_of if wholes(side) and side in wholes(same(part))]
    amounts = [[amount(side), "0"] for side in sides] + [sorted(map(amount, pair)) for pair in pairs if len(pair) > 1]
    return list(dict.fromkeys([_PRESENT, *map(" != ".join, amounts)]))
