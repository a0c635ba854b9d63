"""Tie-out: each number of a paper, against the data."""
