"""What a document's prose is read against: its parts' words and periods."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from iris_wot.language.grammar import Grammar
from iris_wot.language.lattice import Edge
from iris_wot.language.tokens import Token
from iris_wot.language.vocabulary import Vocabulary
from iris_wot.reports.claims.facts import Facts
from iris_wot.warehouse.catalog import PERIOD, Catalog, Text
from iris_wot.warehouse.source import Value


@dataclass(frozen=True)
class Dialect:
    """What a job adds to the grammar of claims, for the measures that are its own."""

    grammar: Grammar
    """It includes `sentences.CLAIMS`."""
    edges: Callable[[Sequence[Token]], Iterable[Edge]] = lambda _: ()
    """Senses that come from the document, such as a borrower's name. A name's category is `proper`."""
    context: Any = None
    """For its productions, as `m.world.dialect.context`."""


class World:
    def __init__(self, facts: Facts, dialect: Dialect | None = None) -> None:
        self.facts, self.dialect = facts, dialect
        self.catalog = facts.parts[0][1].catalog if facts.parts else _no_catalog(facts.currency)
        self.vocabulary = Vocabulary(self.catalog, self._values())

    def edges(self, tokens: Sequence[Token]) -> list[Edge]:
        return [*self.vocabulary.edges(tokens), *(self.dialect.edges(tokens) if self.dialect else ())]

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
