"""From a brief to a design, and the cache."""
