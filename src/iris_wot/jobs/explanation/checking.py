"""The check of an explanation. Its arithmetic is its own: a contribution is taken in one step, and mix is what is left.

contribution = change in (numerator / overall denominator) - mean overall ratio * change in weight
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

from iris_wot.jobs.explanation.claims import ENDS, place_of
from iris_wot.jobs.parts import MultipartSummary
from iris_wot.reports.claims.claim import Claim, Unverifiable
from iris_wot.reports.claims.facts import Measured
from iris_wot.warehouse.result import DataResult, Group

#: Contributions are kept to ten places and made to add up, which may move the last.
TOLERANCE, HALF_CENT = Fraction(1, 10**9), Fraction(1, 200)

#: A numerator and a denominator, before and now.
Pair = list[tuple[Fraction, Fraction]]

_COLUMNS = {
    "before": "before",
    "now": "now",
    "contribution": "contribution",
    "rate_effect": "rate",
    "mix_effect": "mix",
}
_AMOUNTS = {
    "contribution": "contribution",
    "portion": "share of the change",
    "rate": "rate effect",
    "mix": "mix effect",
    "before": "earlier value",
    "now": "later value",
    "weight_before": "earlier weight",
    "weight_now": "later weight",
}


class Recomputed:
    def __init__(self, data: MultipartSummary) -> None:
        first = data.parts[0].summary
        self.data, self.metric = data, first.metrics[0]
        self._definition = first.catalog.metrics[self.metric]
        self.ratio = self._definition.kind == "ratio"

    @cached_property
    def change(self) -> Fraction:
        return self.value(0, None, "contribution")

    @cached_property
    def groups(self) -> list[dict[str, Pair]]:
        """For each part, the groups whose figures are known in both periods."""
        found = []
        for part in self.data.parts:
            slices = (part.summary.prior, part.summary.current)
            windows = [{next(iter(g.keys.values())): self._read(g) for g in s.groups} if s else {} for s in slices]
            absent = None if part.withheld else (Fraction(0), Fraction(0))
            pairs = {key: [each.get(key, absent) for each in windows] for window in windows for key in window}
            found.append({key: [a, b] for key, (a, b) in pairs.items() if a and b})
        return found

    def went(self, way: str) -> bool:
        """Whether the metric as a whole had a `rise`, or a `fall`."""
        return self.change * (1 if way == "rise" else -1) > 0

    def measure(self, claim: Claim) -> Measured:
        if (place := place_of(self.data, claim)) is None:
            raise Unverifiable("No table of this explanation is of that metric and that cut.")
        (part, key), aspect = place, claim.aspect or ""
        if key is None and aspect in ("rate", "mix"):
            self._everyone(part)  # in one row, the mix among withheld groups would count as rate
        try:
            if (aspect := aspect.removeprefix("lumped_")) not in _AMOUNTS:
                so, what = self._fact(part, key, aspect)
                return Measured(Fraction(so), "plain", what, fact=True)
            value, unit = self.value(part, key, aspect), self.unit(aspect)
        except ZeroDivisionError:
            raise Unverifiable("The ratio is not available in both periods.") from None
        what = f"The {_AMOUNTS[aspect]}" + ("" if key is None else f" of {key}")
        slack = self._slack(aspect) * (len(self.groups[part]) if key is None else 1)
        if aspect == "portion":  # a small divisor magnifies what rounding moved
            slack *= (1 + abs(value)) / min(Fraction(1), abs(self.change))
        return Measured(value, "plain" if unit in ("count", "number") else unit, what, slack)

    def _fact(self, part: int, key: str | None, aspect: str) -> tuple[bool, str]:
        """Whether it is so, and what the data has instead."""
        way = -1 if self.change < 0 else 1
        match aspect, key:
            case "rise" | "fall" | "no_rise" | "no_fall", None:
                moved = "rose" if self.change > 0 else "fell" if self.change else "did not change"
                return self.went(aspect.removeprefix("no_")) != aspect.startswith("no_"), f"Overall, it {moved}."
            case "rate_leads" | "mix_leads", None:
                self._everyone(part)
                lead = abs(self.value(part, None, "rate")) - abs(self.value(part, None, "mix"))
                so = lead > 0 if aspect == "rate_leads" else lead < 0
                return so, f"The {'rate' if lead > 0 else 'mix'} effect is no smaller than the other."
            case "each_rose" | "each_fell", None:
                moves = {k: self.value(part, k, "now") - self.value(part, k, "before") for k in self._everyone(part)}
                others = [k for k, move in moves.items() if move * (1 if aspect == "each_rose" else -1) <= 0]
                return not others, f"It is not so of {others[0]}." if others else "It is so of every group."
            case "against", str():
                so = self.value(part, key, "contribution") * self.change < 0
                return so, f"{key} {'goes' if so else 'does not go'} against the overall change."
            case "came" | "left", str():
                self.value(part, key, "contribution")
                summary = self.data.parts[part].summary
                window = summary.prior if aspect == "came" else summary.current
                there = window is not None and any(key in group.keys.values() for group in window.groups)
                return not there, f"{key} has {'' if there else 'no '}rows in that period."
            case "largest", str():
                scores = {each: self.value(part, each, "contribution") * way for each in (*self._everyone(part), key)}
                best = max(scores, key=lambda each: (scores[each], each != key))
                return best == key and scores[best] > 0, f"{best} contributed most, or as much as any other."
        raise Unverifiable(f"An explanation has no {aspect} of {key or 'a whole cut'}.")

    def _everyone(self, part: int) -> list[str]:
        if self.data.parts[part].withheld:
            raise Unverifiable("Some groups are withheld, so nothing can be said of them all.")
        return list(self.groups[part])

    def _slack(self, aspect: str) -> Fraction:
        """An average amount is reported to the cent."""
        return HALF_CENT if self.ratio and aspect in ENDS and self.unit(aspect) == "money" else TOLERANCE

    def unit(self, aspect: str) -> str:
        own = self._definition.unit
        if aspect == "portion" or aspect.startswith("weight"):
            return "percent"
        return "points" if own == "percent" and aspect not in ("before", "now") else own

    def value(self, part: int, key: str | None, aspect: str) -> Fraction:
        """Of a group or, with no key, of the whole part."""
        if key is not None and key not in self.groups[part]:
            raise Unverifiable(f"{key} has no contribution of its own here: it is absent or withheld.")
        if aspect.startswith(("rate", "mix", "weight")) and not self.ratio:
            raise Unverifiable("Only a ratio has weights, and rate and mix effects.")
        if aspect == "portion":
            if not self.change:
                raise Unverifiable("Nothing is a share of a change of zero.")
            return self.value(part, key, "contribution") / self.change
        if key is None and aspect in ("rate", "mix"):
            return sum((self._of(pair, aspect) for pair in (*self.groups[part].values(), self._rest(part))), Fraction())
        return self._of(self._total(part) if key is None else self.groups[part][key], aspect)

    def faults(self, result: DataResult) -> Iterator[str]:
        for at, part in enumerate(self.data.parts):
            whole = self.groups[len(part.within) - 1][part.within[-1][1]] if part.within else self._total(0)
            if whole != self._total(at):
                yield f"The total of part {at} is not that of what it looks into."
        dimension, rows = self.data.parts[0].summary.dimensions[0], result.rows
        if sorted(str(row[dimension]) for row in rows if row[dimension] is not None) != sorted(self.groups[0]):
            yield "Its rows are not the groups of the first cut."
        for row in rows:
            key = row[dimension]
            pair = self._rest(0) if key is None else self.groups[0][str(key)]
            for column, aspect in _COLUMNS.items():
                slack = self._slack(aspect)
                if (cell := row.get(column)) is not None and abs(Fraction(cell) - self._of(pair, aspect)) > slack:
                    yield f"The {column} of {key or 'the rest'} is {cell}, which the parts do not give."
        if abs(sum(Fraction(row["contribution"] or 0) for row in rows) - self.change) > TOLERANCE / 10:
            yield "The contributions do not add up to the change."

    def _read(self, group: Group) -> tuple[Fraction, Fraction] | None:
        if self.metric in group.parts:
            above, below = group.parts[self.metric]
            return Fraction(above), Fraction(below)
        own = group.values.get(self.metric)
        return None if own is None else (Fraction(own), Fraction(0))

    def _total(self, part: int) -> Pair:
        summary = self.data.parts[part].summary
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
