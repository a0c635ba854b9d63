"""Each module's `measure()` gives rows of the table in docs/benchmarks.md."""
