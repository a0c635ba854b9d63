"""Keys, tokens and the gate."""
