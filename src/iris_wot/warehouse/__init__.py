"""Catalogs, periods, the SQL compiler and loading."""
