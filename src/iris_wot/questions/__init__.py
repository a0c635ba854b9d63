"""The reader: a question in English or French to a `Query`, or to a `Decline` that says why not.

    parse.py    tokens -> lexer -> quantities -> dates -> codes, values -> nouns -> metrics -> breakdowns, selections
    compose.py  the draft, over the query before it if any (followups) -> windows -> checks -> reading

Every token ends up in the query, or is a known filler, or is named in a decline.
"""

from iris_wot.questions.context import Decline
from iris_wot.questions.conversation import MAX_QUESTION, apply_notes, read_question, stands_alone

__all__ = ["MAX_QUESTION", "Decline", "apply_notes", "read_question", "stands_alone"]
