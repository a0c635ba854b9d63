"""What a document's prose is read against: its parts' words and periods."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from iris_wot.language.grammar import Grammar, Unfit
from iris_wot.language.lattice import Edge, Phrases
from iris_wot.language.metrics import spoken
from iris_wot.language.periods import Days, When
from iris_wot.language.tokens import Token, phrase
from iris_wot.language.vocabulary import Vocabulary
from iris_wot.reports import shapes
from iris_wot.reports.claims.facts import Facts
from iris_wot.reports.claims.prose.locating import RECORDS, Locator
from iris_wot.reports.claims.prose.measures import Measures
from iris_wot.warehouse.catalog import PERIOD, Catalog, Text
from iris_wot.warehouse.source import Value


@dataclass(frozen=True)
class Dialect:
    """What a job adds to the grammar of claims, for the measures that are its own."""

    grammar: Grammar
    """For a document with parts, it includes `sentences.CLAIMS`.

    A `sentence` of its own is a tuple of claims, ready made, so nothing can be set around one and then dropped.
    """
    edges: Callable[[Sequence[Token]], Iterable[Edge]] = lambda _: ()
    """Senses that come from the document, such as a borrower's name. A name's category is `proper`."""
    context: Any = None
    """For its productions, as `m.world.dialect.context`."""
    reserved: frozenset[str] = frozenset()
    """Words that have only its own sense in this document, so that no general reading of them is proved."""
    apart: bool = False
    """Each part has a question of its own, so no part's filter or trend goes without saying."""


class World:
    def __init__(self, facts: Facts, dialect: Dialect | None = None) -> None:
        self.facts, self.dialect = facts, dialect
        self.catalog = facts.parts[0][1].catalog if facts.parts else _no_catalog(facts.currency)
        self.vocabulary = Vocabulary(self.catalog, self._values())
        self.measures = Measures(self.vocabulary)
        self._movements = self._movement_words()
        self.parts = [
            Locator(query, evaluator.cells, self.measures)
            for (query, _), evaluator in zip(facts.parts, facts.evaluators, strict=True)
        ]
        apart = dialect is not None and dialect.apart
        for part in self.parts:
            own = {name for name, kept in part.filters.items() if any(p.filters.get(name) != kept for p in self.parts)}
            own |= {each.dimension for each in part.query.filters if apart}
            own |= {RECORDS} & part.filters.keys() if apart else set()
            dated = part.calendar.steps if apart else part.calendar.window != self.parts[0].calendar.window
            part.must_name = frozenset(own | {PERIOD} if dated else own)

    def days(self, when: When) -> Days:
        """Raises `Unfit` unless it is one period."""
        found = {days for part in self.parts for days in part.calendar.named(when)}
        if not self.parts and (days := when.days(1)):
            return days
        if len(found) != 1:
            raise Unfit("It does not say in which year." if found or not when.year else "There is no such day.")
        return found.pop()

    def edges(self, tokens: Sequence[Token]) -> list[Edge]:
        """A metric's name within another's names nothing: `loan amount` in `average loan amount`."""
        edges = [*self.vocabulary.edges(tokens), *(self.dialect.edges(tokens) if self.dialect else ())]
        edges += self._movements.edges(tokens)
        names = [edge for edge in edges if edge.category == "metric"]
        around = defaultdict[int, list[Edge]](list)
        for name in names:
            for at in range(name.start, name.end):
                around[at].append(name)
        inner = {
            name
            for name in names
            for other in around[name.start]
            if name.end <= other.end and name[:2] != other[:2] and name.value != other.value
        }
        return [edge for edge in edges if edge.category != "metric" or edge not in inner]

    def senses(self, tokens: Sequence[Token]) -> set[str]:
        """The categories that the catalog gives to exactly these words."""
        return {edge.category for edge in self.vocabulary.edges(tokens) if edge[:2] == (0, len(tokens))}

    @property
    def axis(self) -> str:
        """The dimension that `anywhere` means. Raises `Unfit` unless there is just one."""
        names = {name for part in self.parts for name in part.axes} - {PERIOD}
        if len(names) != 1:
            raise Unfit("It does not say among which groups.")
        return names.pop()

    def _movement_words(self) -> Phrases:
        """`followed` is what a migration counts or sums, and `records` what a roll-forward's lines are of."""
        found = Phrases()
        for catalog, name in ((summary.catalog, name) for _, summary in self.facts.parts for name in summary.metrics):
            own, kind = catalog.metrics[name], shapes.movement(catalog, name)
            if kind == "migration" and own.derived and not shapes.is_move_rate(catalog, name):
                for label in spoken(own.derived.brief):
                    found.add(phrase(shapes.counted(label) or label), "followed", name)
            elif kind == "roll_forward" and (record := catalog.facts[own.fact].record):
                for label in spoken(record.plural):
                    found.add(phrase(label), "records")
        return found

    def _values(self) -> dict[str, list[Value]]:
        """Those that the parts hold. One that shares an alias with them is added, since `Bohemia` names it too."""
        names: dict[str, dict[str, None]] = defaultdict(dict)
        for (query, summary), evaluator in zip(self.facts.parts, self.facts.evaluators, strict=True):
            held = [(name, evaluator.cells.every(name)) for name in summary.dimensions if name != PERIOD]
            for name, values in (*held, *summary.scope.items(), *((f.dimension, f.values) for f in query.filters)):
                names[name] |= dict.fromkeys(values)
        for name, known in names.items():
            aliases = self.catalog.dimensions[name].aliases if name in self.catalog.dimensions else {}
            used = {alias for value in known for alias in aliases.get(value, ())}
            known.update((value, None) for value, others in aliases.items() if used.intersection(others))
        return {name: [Value(name=value) for value in values] for name, values in names.items()}


def _no_catalog(currency: str) -> Catalog:
    """A memo has no warehouse."""
    return Catalog.model_construct(title=Text(en=""), currency=currency, metrics={}, dimensions={})  # type: ignore[call-arg]
