"""Each typed value of a document, held against the data by the independent evaluator."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction

from iris_wot.reports.cells import Cells
from iris_wot.reports.claims.claim import Unverifiable
from iris_wot.reports.claims.facts import Facts
from iris_wot.reports.claims.figures import as_claim
from iris_wot.reports.compliance.rules import quote
from iris_wot.reports.document.blocks import Chart, Document, Table, walk
from iris_wot.reports.document.reading_order import lines
from iris_wot.reports.document.values import Line, Name, Source, Status, Sum, Value
from iris_wot.reports.formats import EXACT
from iris_wot.reports.names import Names
from iris_wot.reports.recipes import Recipe

#: A value of the warehouse, or a quotient of two, is recorded to at least this precision.
TOLERANCE = Fraction(1, 10**12)
#: A job's own measures are stored to ten places and made to add up over thousands of groups, or to the cent.
OWN_TOLERANCE, HALF_CENT = Fraction(1, 10**7), Fraction(1, 200)

_PLAIN = ("count", "number", "rank")


def value_faults(document: Document, facts: Facts, figures: Mapping[str, tuple[Decimal, str]]) -> Iterator[str]:
    """`figures` has the value and unit of each cited one. Another rule recomputes those."""
    names = [Names(Cells(summary), document.formats.language) for _, summary in facts.parts]
    for line in _typed_lines(document):
        groups = [piece for piece in line if isinstance(piece, Name)]
        for name in groups:
            if name.text != names[name.part].key(name.dimension, name.key):
                yield f"It shows {quote(name.key)} under the name {quote(name.text)}."
        for piece in line:
            if isinstance(piece, Status) and not ((found := _measured(piece.source, facts, figures)) and found[0] == 1):
                yield f"It gives the status {quote(piece.text)}, which the data does not."
            elif isinstance(piece, Value):
                if not _holds(piece, document, _measured(piece.source, facts, figures)):
                    yield f"It shows {quote(piece.text)} for {_about(piece.source)}, which the data does not give."
                recipes = piece.source.added if isinstance(piece.source, Sum) else (piece.source,)
                cells = [each.of.keys if isinstance(each, Recipe) else {} for each in recipes]
                if strangers := [name for name in groups if any(k.get(name.dimension) != name.key for k in cells)]:
                    yield f"It shows {quote(piece.text)} beside {quote(strangers[0].text)}, whose value it is not."


def _typed_lines(document: Document) -> Iterator[Line]:
    yield from lines(document)
    printed = set()
    for block in walk(document.blocks):
        if isinstance(block, Chart):
            yield from ((mark.value,) for mark in block.plot.marks)
            yield tuple(filter(None, [block.plot.overall]))
        elif isinstance(block, Table) and block.head == list(block.columns):
            printed.add(id(block))
    for table in (table for table in document.sheets if id(table) not in printed):
        yield from (tuple(piece for entry in row.entries for piece in entry.line) for row in table.rows)


def _holds(value: Value, document: Document, measured: tuple[Fraction, str, Fraction] | None) -> bool:
    if value.number is None or measured is None:
        return value.number is None and measured is None and not any(map(str.isdigit, value.text))
    real, unit, tolerance = measured
    if abs(Fraction(value.number) - real) > tolerance or _kind(unit) != _kind(value.unit):
        return False
    # A number that is stored rounded may have been written from the exact one.
    exact = (
        EXACT.divide(Decimal(each.numerator), Decimal(each.denominator)) for each in (Fraction(value.number), real)
    )
    return any(value.text == value.style.write(number, document.formats) for number in exact)


def _kind(unit: str) -> str:
    return "plain" if unit in _PLAIN else unit


def _measured(
    source: Source, facts: Facts, figures: Mapping[str, tuple[Decimal, str]]
) -> tuple[Fraction, str, Fraction] | None:
    """The value, its unit and how near to it a recorded one must be. None where the data has none."""
    if isinstance(source, str):
        return (Fraction(figures[source][0]), figures[source][1], Fraction(0)) if source in figures else None
    added, taken = (source.added, source.taken) if isinstance(source, Sum) else ((source,), ())
    try:
        terms = [facts.measure(as_claim(each)) for each in (*added, *taken)]
    except Unverifiable:
        return None
    total = sum(term.value for term in terms[: len(added)]) - sum(term.value for term in terms[len(added) :])
    unit = terms[0].unit
    return Fraction(total), unit, TOLERANCE if not added[0].aspect else HALF_CENT if unit == "money" else OWN_TOLERANCE


def _about(source: Source) -> str:
    if not isinstance(source, Recipe):
        return source if isinstance(source, str) else "a sum of groups"
    where = ", ".join([*source.of.keys.values(), *["the prior period"] * source.of.prior])
    return f"the {source.aspect or source.kind} of {source.metric}" + f" ({where})" * bool(where)
