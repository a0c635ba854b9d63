"""The durable record: runs, bag, hops, events and decisions, on SQLite or PostgreSQL."""
