"""Backing a home up while it serves, and restoring it."""
