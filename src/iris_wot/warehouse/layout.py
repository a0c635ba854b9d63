"""How a loaded catalog lies in ClickHouse, and how values travel to and from it.

Each fact is one table with every join and expression already worked out, so a query only filters, groups and sums:
`_day`, `_subject`, a column for each dimension and for each metric, and the `__` columns named below.
"""

from typing import Any

from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse.catalog import Catalog, Metric

FORMAT = 1
#: The name of the built-in bank's catalog.
DEMO = "demo"
REGISTRY = "iris_catalogs"
FACT_PREFIX = "iris_fact_"
SUBJECT = "_subject"

#: Numbers are kept to this many decimal places. Money is rounded to the cent once, after summing.
SCALE = 10
#: The value of a dimension where the data has none. Such rows stay, so that groups add up to the total.
BLANK = "(blank)"

_NONZERO = " != 0"

Rows = list[tuple[Any, ...]]


def fact_table(version: str, fact: str) -> str:
    return f"{FACT_PREFIX}{version[:16]}_{fact}"


def key_column(dimension: str) -> str:
    return f"{dimension}__key"


def former_column(dimension: str) -> str:
    return f"{dimension}__was"


def per_column(metric: str) -> str:
    return f"{metric}__per"


def summed_columns(name: str, metric: Metric) -> list[str]:
    """A metric's own, then a ratio's denominator. A distinct count sums none."""
    return [] if metric.kind == "distinct" else [name, *[per_column(name)] * (metric.kind == "ratio")]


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
