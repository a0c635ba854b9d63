"""A published run's evidence: a signed zip that verifies with no home, server or network."""
