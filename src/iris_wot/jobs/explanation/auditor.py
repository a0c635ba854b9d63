"""The check of an explanation. Its arithmetic is its own: a contribution is taken in one step, and mix is what is left.

contribution = change in (numerator / overall denominator) - mean overall ratio * change in weight
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

from iris_wot.jobs.explanation import forms
from iris_wot.jobs.explanation.inquiry import Inquiry
from iris_wot.reports.claims.claim import Claim, Unverifiable
from iris_wot.reports.claims.facts import Measured
from iris_wot.reports.compliance import rules
from iris_wot.reports.content import Finding
from iris_wot.reports.dossier.auditor import TOLERANCE, Auditor
from iris_wot.reports.dossier.forms import Lexicon, Skeleton
from iris_wot.reports.dossier.parts import PartFigure
from iris_wot.reports.dossier.sentences import Judged
from iris_wot.warehouse.catalog import Language
from iris_wot.warehouse.result import Group

#: A numerator and a denominator, before and now.
Pair = list[tuple[Fraction, Fraction]]

_COLUMNS = {
    "before": "before",
    "now": "now",
    "contribution": "contribution",
    "rate_effect": "rate",
    "mix_effect": "mix",
}


class Examiner(Auditor):
    ask: Inquiry
    hint = (
        "“Within A, B contributed +1 [F1], or 2% [F2] of the rise”, “By branch, the rate effect was +1 [F3] and the "
        "mix effect was +2 [F4]” or “B had a rate effect of +1 [F5] and a mix effect of +2 [F6]”."
    )

    @cached_property
    def lexicon(self) -> Lexicon:
        return forms.lexicon(self)

    @cached_property
    def ratio(self) -> bool:
        return self.catalog.metrics[self.ask.metric].kind == "ratio"

    @cached_property
    def change(self) -> Fraction:
        return self.value(0, None, "contribution")

    @cached_property
    def groups(self) -> list[dict[str, Pair]]:
        """For each part, the groups whose figures are known in both periods."""
        found = []
        for part in self.dossier.parts:
            slices = (part.summary.prior, part.summary.current)
            windows = [{next(iter(g.keys.values())): self._read(g) for g in s.groups} if s else {} for s in slices]
            absent = None if part.withheld else (Fraction(0), Fraction(0))
            pairs = {key: [each.get(key, absent) for each in windows] for window in windows for key in window}
            found.append({key: [a, b] for key, (a, b) in pairs.items() if a and b})
        return found

    def read_form(self, skeleton: Skeleton, language: Language, judged: Judged) -> bool:
        return forms.read(self, skeleton, language, judged)

    def unit(self, aspect: str) -> str:
        own = self.catalog.metrics[self.ask.metric].unit
        if aspect == "portion" or aspect.startswith("weight"):
            return "percent"
        return "points" if own == "percent" and aspect not in ("before", "now") else own

    def value(self, part: int, key: str | None, aspect: str) -> Fraction:
        """Of a group or, with no key, of the whole part."""
        if key is not None and key not in self.groups[part]:
            raise Unverifiable(f"{key} has no contribution of its own here: it is absent or withheld.")
        if aspect in ("rate", "mix") and not self.ratio:
            raise Unverifiable("Only a ratio has rate and mix effects.")
        if aspect == "portion":
            if not self.change:
                raise Unverifiable("Nothing is a share of a change of zero.")
            return self.value(part, key, "contribution") / self.change
        if key is None and aspect in ("rate", "mix"):
            return sum((self._of(pair, aspect) for pair in (*self.groups[part].values(), self._rest(part))), Fraction())
        return self._of(self._total(part) if key is None else self.groups[part][key], aspect)

    def special(self, figure: PartFigure) -> tuple[Fraction, str]:
        dimensions = self.dossier.parts[figure.part].summary.dimensions
        if figure.aspect in (None, "limit") or not set(figure.of.keys) <= set(dimensions):
            raise Unverifiable("An explanation has no such figure.")
        return self.value(figure.part, figure.of.keys.get(dimensions[0]), figure.aspect), self.unit(figure.aspect)

    def tolerance(self, figure: PartFigure) -> Fraction:
        """The last place of each term of a sum may have moved, and a small divisor magnifies that."""
        if figure.aspect == "portion":
            return TOLERANCE * (1 + abs(Fraction(figure.value))) / min(Fraction(1), abs(self.change))
        return TOLERANCE * (len(self.groups[figure.part]) if figure.aspect and not figure.of.keys else 1)

    def result_faults(self) -> Iterator[str]:
        for at, part in enumerate(self.dossier.parts):
            whole = self.groups[len(part.within) - 1][part.within[-1][1]] if part.within else self._total(0)
            if whole != self._total(at):
                yield f"The total of part {at} is not that of what it looks into."
        dimension, rows = self.dossier.parts[0].summary.dimensions[0], self.result.rows
        if sorted(str(row[dimension]) for row in rows if row[dimension] is not None) != sorted(self.groups[0]):
            yield "Its rows are not the groups of the first cut."
        for row in rows:
            key = row[dimension]
            pair = self._rest(0) if key is None else self.groups[0][str(key)]
            for column, aspect in _COLUMNS.items():
                slack = Fraction(1, 200) if aspect in ("before", "now") and self.unit(aspect) == "money" else TOLERANCE
                if (cell := row.get(column)) is not None and abs(Fraction(cell) - self._of(pair, aspect)) > slack:
                    yield f"The {column} of {key or 'the rest'} is {cell}, which the parts do not give."
        if abs(sum(Fraction(row["contribution"] or 0) for row in rows) - self.change) > TOLERANCE / 10:
            yield "The contributions do not add up to the change."

    def duties(self, told: set[str]) -> Iterator[Finding]:
        premise = self.ask.premise
        if premise != "change" and self.change * (1 if premise == "rise" else -1) <= 0 and "denial" not in told:
            issue = f"The question assumes a {premise}, there was none, and the summary does not say so."
            yield rules.PREMISE.finding("executive_summary", issue, f"Open with the draft's “… did not {premise}.”")

    def own(self, claim: Claim) -> Measured:
        aspect, key = claim.aspect or "", claim.of.keys[0].values[0] if claim.of.keys else None
        return Measured(self.value(claim.part, key, aspect), self.unit(aspect))

    def _read(self, group: Group) -> tuple[Fraction, Fraction] | None:
        if self.ask.metric in group.parts:
            above, below = group.parts[self.ask.metric]
            return Fraction(above), Fraction(below)
        own = group.values.get(self.ask.metric)
        return None if own is None else (Fraction(own), Fraction(0))

    def _total(self, part: int) -> Pair:
        summary = self.dossier.parts[part].summary
        before, now = summary.prior and self._read(summary.prior.total), self._read(summary.current.total)
        if not (before and now):
            raise Unverifiable("The metric is not available in both periods.")
        return [before, now]

    def _rest(self, part: int) -> Pair:
        pairs = self.groups[part].values()
        return [
            (above - sum(pair[when][0] for pair in pairs), below - sum(pair[when][1] for pair in pairs))
            for when, (above, below) in enumerate(self._total(part))
        ]

    def _of(self, pair: Pair, aspect: str) -> Fraction:
        (n0, d0), (n1, d1) = pair
        if not self.ratio:
            return {"before": n0, "now": n1}.get(aspect, n1 - n0)
        if aspect in ("before", "now"):
            above, below = pair[aspect == "now"]
            if not below:
                raise Unverifiable("The ratio is not available there.")
            return above / below
        (all0, base0), (all1, base1) = self._total(0)
        whole = n1 / base1 - n0 / base0 - (all0 / base0 + all1 / base1) / 2 * (d1 / base1 - d0 / base0)
        rate = (d0 / base0 + d1 / base1) * (n1 / d1 - n0 / d0) / 2 if d0 and d1 else Fraction(0)
        weights = {"weight_before": d0 / base0, "weight_now": d1 / base1}
        return {"contribution": whole, "rate": rate, "mix": whole - rate, **weights}[aspect]
