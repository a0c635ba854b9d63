"""The operators of `warehouse/terms.py`, a file to each. `binding.py` turns a query's terms into measures.

Only `aggregate.py` and the movements add SQL of their own. The others ask for their operands in other frames, and
combine the cells. Every read is suppressed as a plain question would be, so no operator can give a small cell away.
"""
