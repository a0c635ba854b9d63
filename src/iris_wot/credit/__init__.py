"""Ratios, ownership and policy."""
