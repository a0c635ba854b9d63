"""Figures, claim checks, charts and the document."""
