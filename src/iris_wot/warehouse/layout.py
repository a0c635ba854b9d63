"""How a loaded catalog lies in ClickHouse, and how values travel to and from it.

Each fact is one table with every join and expression already worked out, so a query only filters, groups and sums:
`_day`, `_subject`, `_record`, a column for each dimension and for each metric, and the `__` columns named below.

Format 1 has no `_record`, `__own` or `__in`. It is read as it lies, and what needs those asks for a new load.
"""

from typing import Any

from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse.catalog import BLANK as BLANK
from iris_wot.warehouse.catalog import Catalog, Metric

FORMAT = 2
#: The name of the built-in bank's catalog.
DEMO = "demo"
REGISTRY = "iris_catalogs"
FACT_PREFIX = "iris_fact_"
KEPT_PREFIX = "iris_file_"
SUBJECT = "_subject"
RECORD = "_record"

#: Numbers are kept to this many decimal places. Money is rounded to the cent once, after summing.
SCALE = 10

_NONZERO = " != 0"

Rows = list[tuple[Any, ...]]


def fact_table(version: str, fact: str) -> str:
    return f"{FACT_PREFIX}{version[:16]}_{fact}"


def kept_table(digest: str) -> str:
    """It holds the bytes of an imported file, or of what was understood of those files."""
    return f"{KEPT_PREFIX}{digest}_bytes"


def key_column(dimension: str) -> str:
    return f"{dimension}__key"


def former_column(dimension: str) -> str:
    return f"{dimension}__was"


def per_column(metric: str) -> str:
    return f"{metric}__per"


def own_column(column: str) -> str:
    """Of one of the catalog's `columns`, which may have a dimension's name."""
    return f"{column}__own"


def counted_column(metric: str) -> str:
    """For a sum with a `where`, whether a row meets it."""
    return f"{metric}__in"


def record_value(catalog: Catalog, column: str) -> str:
    """SQL for what one record has in a column, or adds to a sum. It is NULL for a record that the sum passes over."""
    if column in catalog.columns:
        return quoted(own_column(column))
    passed_over = catalog.metrics[column].where
    return f"if({counted_column(column)}, {quoted(column)}, NULL)" if passed_over else quoted(column)


def summed_columns(name: str, metric: Metric) -> list[str]:
    """A metric's own, then a ratio's denominator. A distinct count or a median sums none."""
    return [] if metric.kind in ("distinct", "derived") else [name, *[per_column(name)] * (metric.kind == "ratio")]


def identity_column(catalog: Catalog, dimension: str) -> str:
    return quoted(key_column(dimension) if catalog.dimensions[dimension].key_label else dimension)


def amount(column: str) -> str:
    return f"ifNull({quoted(column)}, 0)"


def nonzero(column: str) -> str:
    """The name of a dimension that no catalog lists: whether a row adds to this summed column."""
    return f"{column}{_NONZERO}"


def axis_column(catalog: Catalog, name: str) -> str:
    """Of a dimension, or of a `nonzero`."""
    return (
        f"({amount(name.removesuffix(_NONZERO))} != 0)" if name.endswith(_NONZERO) else identity_column(catalog, name)
    )
