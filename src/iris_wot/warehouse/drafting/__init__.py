"""Drafting a catalog from data. Each guess is told to the user, and one that could make a figure wrong is asked."""
