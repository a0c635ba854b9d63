"""From files to an immutable version of a catalog in ClickHouse."""
