"""One part of a dossier, with its checker."""

from dataclasses import dataclass
from functools import cached_property

from iris_wot.reports.answer import Answer
from iris_wot.reports.claims import Checker
from iris_wot.reports.recipes import Figure


@dataclass(frozen=True)
class Papers(Answer):
    figures: tuple[Figure, ...] = ()

    @cached_property
    def checker(self) -> Checker:
        return Checker(self.query, self.summary, self.figures)
