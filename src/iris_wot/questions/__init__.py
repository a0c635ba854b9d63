"""A question in English or French to a `Query`, or to a `Decline` that says why not and what could be asked.

parse.py      text -> requests, by grammar/ over the senses of lexicon.py
followups.py  a request, over the one before it
compose.py    -> a query, with windows.py and comparing.py for its periods, recasting.py and definitions.py for its
              own measures, and checks.py for what the data can answer
reading.py    a query -> words, with wording.py for its terms
"""

from iris_wot.questions.completion import complete
from iris_wot.questions.context import Decline, Suggestion, picked
from iris_wot.questions.conversation import MAX_QUESTION, apply_notes, read_question, stands_alone, understand
from iris_wot.questions.proposal import validate_query
from iris_wot.questions.reading import word_query

__all__ = [
    "MAX_QUESTION",
    "Decline",
    "Suggestion",
    "apply_notes",
    "complete",
    "picked",
    "read_question",
    "stands_alone",
    "understand",
    "validate_query",
    "word_query",
]
