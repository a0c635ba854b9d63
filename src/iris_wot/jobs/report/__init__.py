"""The report: one query, and what the rules state of its answer."""
