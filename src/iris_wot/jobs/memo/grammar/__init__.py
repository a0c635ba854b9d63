"""How free text speaks of a deal. Each `statement` is a tuple of claims, and `dialect.py` joins them."""
