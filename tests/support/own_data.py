"""Scoring a question on an imported file, as the acceptance cases do."""

from decimal import Decimal, InvalidOperation

from iris_wot.questions import Decline, read_question
from iris_wot.wot.agent.desk import Stop
from tests.support.warehouse import answer


def outcome_of(question, source, earlier=""):
    """The answer's rows, or why there are none."""
    query = read_question(question, source, earlier=earlier)
    if isinstance(query, Decline):
        return query
    try:
        return answer(query)[0].rows
    except Stop as stop:
        return Decline(stop.outcome, stop.reason, tuple(stop.choices))


def holds(rows, values):
    """Whether each list's labels and number stand in a row of its own, and there is no other row."""
    left = [list(row.values()) for row in rows]
    for *labels, number in values:
        found = next((row for row in left if _has(row, labels, Decimal(str(number)))), None)
        if found is None:
            return False
        left.remove(found)
    return not left


def _has(row, labels, number):
    cells = [str(cell) for cell in row]
    if cells[: len(labels)] != labels and sorted(cells[: len(labels)]) == sorted(labels) and set(labels) <= set("123"):
        return False  # the two ends of a move, the wrong way round
    for label in labels:
        if label not in cells:
            return False
        cells.remove(label)
    return any(_is_near(cell, number) for cell in cells)


def _is_near(cell, number):
    try:
        return abs(Decimal(cell) - number) <= (Decimal("0.0051") if abs(number) >= 100 else Decimal("1e-7"))
    except InvalidOperation:
        return False
