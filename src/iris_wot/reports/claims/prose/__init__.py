"""The grammar of claims. See docs/claims.md.

Productions build what a sentence says (said.py), and binding.py turns that into claims about one part of a document.
"""
