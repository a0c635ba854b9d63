"""What a document is made from, whatever its job."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from iris_wot.reports.answer import Answer
from iris_wot.reports.citations import finder
from iris_wot.reports.claims import Checker
from iris_wot.reports.claims.claim import Claim
from iris_wot.reports.claims.facts import Facts, Measured
from iris_wot.reports.claims.figures import as_recipe
from iris_wot.reports.claims.prose.world import Dialect
from iris_wot.reports.claims.wording import Phrased, Wording
from iris_wot.reports.exhibits import group_names
from iris_wot.reports.formats import Formats
from iris_wot.reports.recipes import Figure, Recipe
from iris_wot.reports.series import Defined, FigureSeries
from iris_wot.warehouse.catalog import Language


class Aspects(Protocol):
    """The measures that only one job has, such as a contribution or a limit."""

    def measure(self, claim: Claim) -> Measured:
        """The checker's side, which shares no arithmetic with `define`. Raises `Unverifiable`."""

    def recipe(self, claim: Claim) -> Recipe | None:
        """The figure that a claim's amount cites. None for a fact that is so or not, which measures 1 or 0."""

    def define(self, recipe: Recipe) -> Defined:
        """The author's side. Raises `Undefined`."""

    def word(self, claims: Sequence[Claim], wording: Wording, heading: bool) -> Phrased | None:
        """One sentence that says `claims[0]`, and any of the others that go with it."""


@dataclass(frozen=True)
class Material:
    language: Language
    currency: str
    parts: Sequence[Answer] = ()
    """A report has one, a pack many and a memo none."""
    aspects: Aspects | None = None
    dialect: Dialect | None = None
    """How free text speaks of the aspects. With none, such a sentence is commentary."""
    proper_names: Sequence[str] = ()
    """Those that no part has, such as a borrower's."""
    filters_in_title: bool = True
    """The title gives the filters of a lone part, so that its sentences need not."""

    def checker(self, figures: Sequence[Figure]) -> Checker:
        """For free text, which may cite `figures`."""
        return Checker.of(self.facts, figures, self.language, self.dialect)

    def recipe(self, claim: Claim) -> Recipe | None:
        """The figure that a claim's amount is, if a recipe can give it."""
        return self.aspects.recipe(claim) if claim.aspect and self.aspects else as_recipe(claim)

    def recite(self, text: str, renamed: Mapping[str, str]) -> str:
        return self.citations.sub(lambda match: f"[{renamed[match[1]]}]" if match[1] in renamed else match[0], text)

    @cached_property
    def names(self) -> list[str]:
        """Every name that a text may hold."""
        groups = (name for part in self.parts for name in group_names(part.query, part.names))
        return list(dict.fromkeys([*self.proper_names, *groups]))

    @cached_property
    def citations(self) -> re.Pattern[str]:
        return finder(self.names)

    @cached_property
    def formats(self) -> Formats:
        return Formats(self.language, self.currency)

    @cached_property
    def facts(self) -> Facts:
        parts = [(part.query, part.summary) for part in self.parts]
        return Facts(parts, self.currency, self.aspects.measure if self.aspects else None)

    @cached_property
    def figures(self) -> FigureSeries:
        return FigureSeries(self.parts, self.aspects.define if self.aspects else None)

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.formats, self.parts, self.aspects.word if self.aspects else None, self.filters_in_title)
