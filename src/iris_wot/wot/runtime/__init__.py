"""Ray actors, the ledger and recovery."""
