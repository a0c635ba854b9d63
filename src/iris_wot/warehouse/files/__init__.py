"""Reading data files as people save them. Nothing here knows of ClickHouse."""
