"""For a job that words claims of its own."""

from collections.abc import Sequence
from dataclasses import replace

from iris_wot.reports.claims.claim import OPEN, Claim, whole
from iris_wot.reports.claims.wording.clause import is_figure


class Taking:
    """The claims of one sentence. One is taken only by building its equal, so that no part of it goes unsaid."""

    def __init__(self, claims: Sequence[Claim]) -> None:
        self._claims = claims
        self.taken: list[Claim] = []

    def fact(self, wanted: Claim) -> bool:
        """Takes the claim that this is so."""
        if found := (so := replace(wanted, amount=whole(1))) in self._claims:
            self.taken.append(so)
        return found

    def figures(self, *wanted: Claim) -> list[Claim]:
        """Takes a claim that gives a figure for each of these, or takes none."""
        given = {replace(claim, amount=OPEN, figure=None): claim for claim in self._claims if is_figure(claim)}
        found = [given[each] for each in wanted] if given.keys() >= set(wanted) else []
        self.taken += found
        return found
