"""The parser. It keeps every derivation, and a reading is one that covers the whole text, in its order."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from iris_wot.language.grammar import Compiled, Grammar, Match, Step, Unfit
from iris_wot.language.lattice import Edge
from iris_wot.language.numbers import digit_edges
from iris_wot.language.tokens import Token
from iris_wot.warehouse.catalog import Language

#: How many steps one parse may take. A text that needs more is not understood, so none can blow up the chart.
MAX_STEPS = 30_000

#: A production under way: the step that it waits at, where it began, and the values that it has so far.
_Item = tuple[Step, int, tuple[tuple[str, Any], ...]]


class Chart:
    """All that one text can be read as, in one language.

    `edges` are the senses that the grammar's own words lack, such as a catalog's. `world` is handed to each action.
    The categories in `anywhere` are also found where no reading of the whole needs them.
    """

    def __init__(
        self,
        grammar: Grammar,
        language: Language,
        text: str,
        tokens: Sequence[Token],
        edges: Iterable[Edge],
        world: Any,
        goal: str,
        anywhere: Collection[str] = (),
        without: str = "",
    ) -> None:
        self.language, self.text, self.tokens, self.world = language, text, tokens, world
        self._grammar, self._goal, self._without = grammar.compiled(language), goal, without
        self.lattice = [*edges, *self._grammar.lexicon.edges(tokens), *digit_edges(tokens, language)]
        self.edges: list[Edge] = []
        """Those of the lattice, and those that productions made."""
        self.objections: list[Objection] = []
        self.reached = 0
        """How many tokens the longest start of a reading covers."""
        self.exhausted = False
        self._waiting: list[dict[str, list[_Item]]] = [defaultdict(list) for _ in range(len(tokens) + 1)]
        self._fill(self._grammar, frozenset[str]().union(*(self._grammar.below(f"<{each}>") for each in anywhere)))

    @property
    def readings(self) -> list[Any]:
        """The distinct values of the goal over the whole text."""
        whole = (0, len(self.tokens), self._goal)
        return [] if self.exhausted else [edge.value for edge in self.edges if edge[:3] == whole]

    def longest(self, *categories: str) -> list[Edge]:
        """The edges of these categories that lie within no longer one, in the text's order."""
        found, end, span = [], 0, None
        for edge in sorted((e for e in self.edges if e.category in categories), key=lambda e: (e.start, -e.end)):
            if edge.end > end or edge[:2] == span:
                found.append(edge)
                end, span = edge.end, edge[:2]
        return found

    def unknown(self) -> list[Token]:
        """The tokens that have no sense at all."""
        covered = {at for edge in self.lattice for at in range(edge.start, edge.end)}
        return [t for at, t in enumerate(self.tokens) if at not in covered and t.text not in self._grammar.words]

    def written(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    def _fill(self, grammar: Compiled, everywhere: frozenset[str]) -> None:
        ending: list[list[tuple[int, str, Any]]] = [[] for _ in self._waiting]
        opening = [set[str]() for _ in self._waiting]
        words = ((at, at + 1, token.text, None) for at, token in enumerate(self.tokens))
        senses = ((start, end, f"<{category}>", value) for start, end, category, value in self.lattice)
        free = ((at, at + 1, "<word>", token) for at, token in enumerate(self.tokens))
        for start, end, symbol, value in (*words, *senses, *free):
            ending[end].append((start, symbol, value))
            opening[start] |= grammar.above(symbol)
        wanted, steps = [grammar.below(f"<{self._goal}>") | everywhere], 0
        for end in range(1, len(self._waiting)):
            agenda, seen, waiting, ahead = ending[end], set(), self._waiting[end], opening[end]
            while agenda:
                if (edge := agenda.pop()) in seen:
                    continue
                seen.add(edge)
                start, symbol, value = edge
                if symbol[0] == "<" and symbol[-1] == ">":
                    self.edges.append(Edge(start, end, symbol[1:-1], value))
                begun = (s for s in grammar.opening.get(symbol, ()) if s.makes in wanted[start])
                for step, origin, held in (*self._waiting[start].get(symbol, ()), *((s, start, ()) for s in begun)):
                    steps += 1
                    values = (*held, (step.capture, value)) if step.capture else held
                    for following in step.following:
                        if following.symbol in ahead:
                            waiting[following.symbol].append((following, origin, values))
                    if step.final:
                        agenda += ((origin, step.makes, made) for made in self._build(step, origin, end, values))
                    self.reached = end
                if steps > MAX_STEPS:
                    self.exhausted = True
                    return
            wanted.append(everywhere.union(*map(grammar.below, waiting)))

    def _build(self, step: Step, start: int, end: int, values: tuple[tuple[str, Any], ...]) -> list[Any]:
        if step.production.name == self._without:
            return []
        try:
            made = step.production.action(
                Match(self.world, self.language, self.text, self.tokens, start, end), **dict(values)
            )
        except Unfit as why:
            self.objections.append(Objection(start, end, str(why)))
            return []
        return made if type(made) is list else [] if made is None else [made]


class Objection(NamedTuple):
    start: int
    end: int
    reason: str
