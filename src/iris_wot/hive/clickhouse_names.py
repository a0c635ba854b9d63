"""How tables are named, so that a backup can tell which to keep."""

#: Tables of work in progress. No backup holds them.
STAGE_PREFIX = "iris_stage_"
#: A profile's defaults are meant for queries, and a whole table is larger.
UNLIMITED = {"max_execution_time": 0, "max_result_rows": 0, "max_result_bytes": 0}


def quoted(name: str) -> str:
    """A name that has been checked, made safe from SQL's keywords."""
    return f"`{name}`"
