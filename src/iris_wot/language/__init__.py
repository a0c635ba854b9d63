"""One parser for questions, follow-ups, notes and prose. See docs/language.md.

tokens.py      text to tokens
vocabulary.py  a catalog's words, as edges of the lattice: metrics.py and names.py index them
grammar.py     named productions, and their compiled form
chart.py       the parser
numbers.py, periods.py, groups.py, directions.py   the productions that every grammar shares
"""
