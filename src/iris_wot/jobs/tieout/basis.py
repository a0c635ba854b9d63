"""The figure that a number was held against, as a sum that can be done again from the answers alone."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Literal

from iris_wot.documents import Record, optional
from iris_wot.reports.claims.cells import divide
from iris_wot.reports.claims.claim import Claim, Unverifiable
from iris_wot.warehouse.result import Number

Operation = Literal["claim", "given", "sum", "difference", "growth", "ratio"]


class Basis(Record):
    """| op | value |
    | --- | --- |
    | claim | what `claim` measures in the part that it names |
    | given | `given`, which no query answers: a pack's limit, or a deal's terms |
    | sum | all of `of` |
    | difference, growth, ratio | the first of `of`, against the second |
    """

    op: Operation
    claim: Claim | None = optional(None)
    given: Number | None = optional(None)
    of: tuple["Basis", ...] = optional(())

    def claims(self) -> Iterator[Claim]:
        if self.claim:
            yield self.claim
        for each in self.of:
            yield from each.claims()

    @property
    def parts(self) -> tuple[int, ...]:
        """The answers that it rests on, by place."""
        return tuple(dict.fromkeys(claim.part for claim in self.claims()))

    def value(self, measure: Callable[[Claim], Fraction]) -> Fraction:
        """Raises `Unverifiable` where the answers do not have it."""
        if self.op == "claim" and self.claim:
            return measure(self.claim)
        if self.op == "given" and self.given is not None:
            return Fraction(self.given)
        values = [each.value(measure) for each in self.of]
        if self.op == "sum" and values:
            return sum(values, Fraction())
        if len(values) != 2:
            raise Unverifiable("It lacks what it is worked out from.")
        first, second = values
        if self.op == "difference":
            return first - second
        if self.op == "growth" and second < 0:
            raise Unverifiable("A percentage change on a negative base has no agreed meaning.")
        return divide(first - second if self.op == "growth" else first, second)
