"""The life of a run outside the web: queue, design, run, park, decide."""
