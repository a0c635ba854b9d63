"""How a number gets its status. `jobs/tieout/tying.py` is the way in."""
