"""A paper's file: reading its passages, and writing a copy with comments. `formats.py` is the way in."""
