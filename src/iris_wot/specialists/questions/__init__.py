"""The reader: a question in English or French to a `Query`, or to a `Decline` that says why not.

    tokens -> lexer (word lists + the source's vocabulary) -> quantities -> dates -> values -> nouns -> metrics
           -> draft -> compose (+ windows) -> checks -> reading

Every token ends up in the query, or is a known filler, or is named in a decline.
"""

from iris_wot.specialists.questions.context import Decline
from iris_wot.specialists.questions.conversation import MAX_QUESTION, apply_notes, read_question

__all__ = ["MAX_QUESTION", "Decline", "apply_notes", "read_question"]
