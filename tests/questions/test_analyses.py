"""Analyses, from the words to the rows."""

from decimal import Decimal, InvalidOperation

from iris_wot.questions import Decline, read_question
from iris_wot.wot.agent.desk import Stop
from tests.support.readings import source
from tests.support.shared import cases
from tests.support.warehouse import answer


def holds(row, wanted):
    *labels, number = wanted
    cells, near = list(row.values()), Decimal("0.005") if abs(Decimal(number)) > 1 else Decimal("1e-8")
    return all(label in cells for label in labels) and any(
        abs(each - Decimal(number)) <= near for each in numbers(cells)
    )


def numbers(cells):
    for cell in cells:
        try:
            yield Decimal(cell)
        except (InvalidOperation, TypeError):
            continue


def rows_of(case):
    query = read_question(case["question"], source(case["catalog"]))
    try:
        return None if isinstance(query, Decline) else answer(query)[0].rows
    except Stop:
        return None


def test_the_acceptance_analyses_have_their_values():
    wrong = []
    for case in cases("analyses"):
        rows, values = rows_of(case), case["expect"].get("values")
        if rows is None or values is None:
            right = rows is values
        else:
            right = len(rows) == len(values) and all(any(holds(row, each) for row in rows) for each in values)
        wrong += [] if right else [case["id"]]
    assert wrong == []
