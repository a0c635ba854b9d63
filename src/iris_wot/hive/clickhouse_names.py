"""How tables are named, so that a backup can tell which to keep."""

#: Tables of work in progress. No backup holds them.
STAGE_PREFIX = "iris_stage_"


def quoted(name: str) -> str:
    """A name that has been checked, made safe from SQL's keywords."""
    return f"`{name}`"
