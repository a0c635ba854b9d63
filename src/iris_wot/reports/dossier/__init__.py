"""A dossier: one document over several readings of the warehouse. Explanations and packs are dossiers.

parts.py      what the bag holds
author.py     the side that computes figures, writes and renders
auditor.py    the side that recomputes and checks; it imports nothing of the author's
forms.py      sentences of a fixed form, for claims that the general grammar lacks
sentences.py  which part each sentence is held against
"""
