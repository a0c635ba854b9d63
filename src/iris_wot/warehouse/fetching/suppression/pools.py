"""Pools: small groups are tied to others, and an answer holds all of a pool or none of it.

    region   branch   customers
    South    Nice            40
    South    Pau              9   in a pool with Metz, or else Metz = South - Nice - Pau
    South    Metz             1
    North    Lille           30

So Nice, Lille, South, and Metz and Pau together, are shown. Metz, Pau, and "all but Metz" are not. The pools follow
from the data alone and not from the question, so whatever is added and subtracted, only whole pools come out.

Each level is pooled without a look at those below it. So a question by region meets the same pools as one by branch.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

#: From the coarsest level down: a region and its branch, or a year, its quarter and its month.
Path = tuple[Any, ...]


class Tally(NamedTuple):
    """Who contributes to a measure."""

    rows: int
    few: frozenset[int] | None
    """The subjects, or None if they are `min_cell` or more."""

    @property
    def small(self) -> bool:
        return self.rows > 0 and self.few is not None


def together(tallies: Iterable[Tally], least: int) -> Tally:
    """One subject may be in several of them, and counts once."""
    rows = 0
    few: frozenset[int] | None = frozenset()
    for tally in tallies:
        rows += tally.rows
        few = None if few is None or tally.few is None else few | tally.few
        few = None if few is not None and len(few) >= least else few
    return Tally(rows, few)


def pools(leaves: Mapping[Path, Tally], least: int) -> list[list[Path]]:
    """Of the leaves that have contributors. One that is in no pool is large, and stands alone."""
    found: list[list[Path]] = []

    def descend(paths: list[Path], depth: int, pool: list[Path] | None) -> None:
        """`pool` is the one that their parent is in. Some of them must join it, or they would add up to the parent."""
        if len(paths) == 1:
            if pool is not None:
                pool += paths
            return
        children = defaultdict(list)
        for path in paths:
            children[path[depth]].append(path)
        tallies = {
            name: together(map(leaves.__getitem__, own), least) if own[1:] else leaves[own[0]]
            for name, own in children.items()
        }
        tied = {name for name, tally in tallies.items() if tally.small}
        if tied and pool is None:
            found.append(pool := [])
        if pool is not None and together(map(tallies.__getitem__, tied), least).few is not None:
            tied.update(sorted(tallies.keys() - tied, key=lambda name: (tallies[name].rows, name))[:1])
        for name, own in children.items():
            if name in tied or own[1:]:
                descend(own, depth + 1, pool if name in tied else None)

    descend(list(leaves), 0, None)
    return found
