"""The one evaluator: a claim in, a verdict and its reason out."""

from bisect import bisect_left, bisect_right
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from iris_wot.reports import shapes
from iris_wot.reports.claims.cells import Cells, by_size, divide
from iris_wot.reports.claims.claim import Amount, Claim, Subject, Unverifiable, Verdict, Withheld, whole
from iris_wot.reports.claims.precision import matcher
from iris_wot.reports.claims.reasons import describe, name_of, show
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.result import DataSummary

_UNITS = {"share": "percent", "growth": "percent", "margin": "percent", "share_gap": "points", "ratio": "times"}
_VERDICTS: dict[bool | None, Verdict] = {True: "supported", False: "contradicted", None: "unverifiable"}


class Evaluator:
    def __init__(self, summary: DataSummary, of_shown: bool = False) -> None:
        self.cells = Cells(summary, of_shown)
        self._verdicts: dict[Claim, tuple[Verdict, str]] = {}
        self._fields: dict[Claim, dict[Subject, Fraction]] = {}
        self._sorted: dict[int, list[Fraction]] = {}
        self._open: set[int] = set()
        """The fields that a withheld group belongs in."""
        self._series: dict[tuple[Claim, str], dict[str, Fraction | None]] = {}

    @cached_property
    def of_shown(self) -> "Evaluator":
        """One that passes over withheld groups."""
        return Evaluator(self.cells.summary, of_shown=True) if self.cells.summary.withholds() else self

    def judge(self, claim: Claim) -> tuple[Verdict, str]:
        if claim.of_shown:
            return self.of_shown.judge(replace(claim, of_shown=False))
        if claim not in self._verdicts:
            try:
                if claim.metric not in self.cells.summary.metrics:
                    self.cells.value(claim.metric, Subject())
                holds, reason = self._judge_each(claim, claim.each) if claim.each else self._judge_one(claim)
            except Unverifiable as why:
                holds, reason = None, str(why)
            self._verdicts[claim] = _VERDICTS[holds], reason
        return self._verdicts[claim]

    def measure(self, claim: Claim) -> Fraction:
        if claim.of_shown:
            return self.of_shown.measure(replace(claim, of_shown=False))
        cells, metric = self.cells, claim.metric
        self._require_one_currency(claim)
        match claim.kind:
            case "value":
                return cells.value(metric, claim.of)
            case "share":
                return self._share(metric, claim.of, claim.against)
            case "count":
                return Fraction(len(cells.order(metric, claim.of, self._along(claim))))
            case "rank" | "follows" | "ties" | "margin":
                return self._standing(claim)
            case "partial":
                return Fraction(self._is_partial(claim.of))
            case "missing":
                with suppress(Unverifiable):
                    cells.value(metric, claim.of)
                    return Fraction(0)
                return Fraction(1)
        other = self.other(claim)
        if claim.kind == "share_gap":
            return self._share(metric, claim.of, None) - self._share(metric, other, None)
        first, second = cells.value(metric, claim.of), cells.value(metric, other)
        if claim.kind == "gap":
            return first - second
        if claim.kind == "growth" and second < 0:
            raise Unverifiable("A percentage change on a negative base has no agreed meaning.")
        return divide(first - second if claim.kind == "growth" else first, second)

    def _require_one_currency(self, claim: Claim) -> None:
        summary = self.cells.summary
        if claim.metric not in summary.metrics or not (axis := shapes.currencies(summary, claim.metric)):
            return
        ranked = claim.kind in ("rank", "follows", "ties", "margin") and claim.by != "growth"
        compared = claim.kind in ("gap", "growth", "ratio") and self.other(claim).key(axis) != claim.of.key(axis)
        if compared or (ranked and axis in (self._along(claim), claim.across)):
            raise Unverifiable("Amounts in different currencies cannot be compared.")

    def other(self, claim: Claim) -> Subject:
        """What the subject is held against."""
        if not claim.over_time:
            if claim.against is None:
                raise Unverifiable("It does not say what it compares with.")
            return claim.against
        if claim.against is None:
            return self.cells.before(claim.of)
        if step := claim.against.key(PERIOD):
            return claim.of.at(PERIOD, *step.values)
        return replace(claim.of, prior=claim.against.prior)

    def unit(self, claim: Claim) -> str:
        own = self.cells.catalog.metrics[claim.metric].unit
        if claim.kind in ("value", "gap"):
            rate = "percent" if claim.kind == "value" else "points"
            return {"money": "money", "percent": rate, "points": "points"}.get(own, "plain")
        return _UNITS.get(claim.kind, "plain")

    def _judge_one(self, claim: Claim) -> tuple[bool | None, str]:
        try:
            value = self.measure(claim)
        except Withheld as why:
            if why.least is None or self._unit_fault(claim) or claim.sign == -1:
                raise
            reason = f"{describe(claim, None, self.cells)} is at least {why.least}. {why}"
            return _negate(_from(why.least, claim.amount), claim), reason
        other = self.other(claim) if claim.kind in ("gap", "share_gap", "growth", "ratio") else claim.against
        what, currency = describe(claim, other, self.cells), self.cells.catalog.currency
        verdict, reason = held_against(claim, value, self.unit(claim), currency, what)
        if claim.kind == "rank" and verdict != "supported":
            reason += self._holder(claim)
        if verdict != "supported" and claim.kind == "value" and self._summed_stock(claim):
            reason += " It is a stock: its value is the closing one, never a sum over time."
        return None if verdict == "unverifiable" else verdict == "supported", reason

    def _judge_each(self, claim: Claim, dimension: str) -> tuple[bool | None, str]:
        if fault := self._unit_fault(claim):
            return None, fault
        test, series = matcher(claim.amount), self._over(claim, dimension)
        results = {n: v if v is None else _negate(test(_signed(v, claim)), claim) for n, v in series.items()}
        if claim.tally is None and not self.cells.of_shown:  # `every group` includes those that have no such cell
            results = dict.fromkeys(self.cells.chosen(claim.metric, claim.of, dimension)) | results
        passing = [name for name, result in results.items() if result]
        doubtful = sum(result is None for result in results.values())
        if len(results) == doubtful:
            raise Unverifiable("The data cannot settle that for any group.")
        tally = claim.tally or whole(len(results))
        scale = len(results) if tally.unit == "percent" else 1
        ends = {matcher(tally)(Fraction(count, scale)) for count in range(len(passing), len(passing) + doubtful + 1)}
        examples = passing if claim.tally else [name for name, result in results.items() if result is False]
        unit, currency = self.unit(claim), self.cells.catalog.currency
        listed = "; ".join(f"{n}: {show(series[n] or Fraction(), unit, currency, claim.amount)}" for n in examples[:3])
        reason = f"On {self.cells.label(claim.metric)}, that holds for {len(passing)} of {len(results)} by {dimension}"
        reason += f" ({'' if claim.tally else 'not for '}{listed})." if listed else "."
        holds = ends.pop() if len(ends) == 1 else None
        if not self.cells.unlisted(claim.metric, dimension, claim.of):
            return holds, reason
        if claim.tally:
            holds = None if tally.unit == "percent" else _from(len(passing), tally)
        elif holds:
            holds = None
        return holds, f"{reason} {Withheld()}" if holds is None else reason

    def _over(self, claim: Claim, dimension: str) -> dict[str, Fraction | None]:
        """The claim's measure for each group of a dimension."""
        claim = replace(claim, amount=whole(0), tally=None, each=None, negated=False, sign=1)
        if (claim, dimension) not in self._series:
            series: dict[str, Fraction | None] = {}
            for name in self.cells.chosen(claim.metric, claim.of, dimension):
                one = claim.of.at(dimension, name)
                if not self.cells.exists(claim.metric, one):
                    continue
                against = claim.against
                if against and not claim.over_time and claim.kind != "share" and not against.key(dimension):
                    shared = against.keys and against.along != dimension
                    against = against.at(dimension, name) if shared else against
                try:
                    series[name] = self.measure(replace(claim, of=one, against=against))
                except Unverifiable:
                    series[name] = None
            self._series[claim, dimension] = series
        return self._series[claim, dimension]

    def _share(self, metric: str, part: Subject, within: Subject | None) -> Fraction:
        if not self.cells.catalog.metrics[metric].additive:
            raise Unverifiable(f"{self.cells.label(metric).capitalize()} does not add up, so it has no shares.")
        if within is None:
            step = part.key(PERIOD)
            grouped = part.along not in (None, PERIOD) or any(key.dimension != PERIOD for key in part.keys)
            within = Subject((step,) if step and grouped else (), part.prior)
        over_time = part.along == PERIOD or part.key(PERIOD) != within.key(PERIOD)
        if over_time and self.cells.catalog.is_stock(metric):
            raise Unverifiable("A stock does not add up over time, so a period has no share of it.")
        return divide(self.cells.value(metric, part), self.cells.value(metric, within))

    def _along(self, claim: Claim) -> str:
        if claim.along is None:
            raise Unverifiable("It does not say among which groups.")
        return claim.along

    def _field(self, claim: Claim) -> dict[Subject, Fraction]:
        """The rivals in a ranking, signed so that more is earlier."""
        along, across = self._along(claim), claim.across
        field = claim.of.without(along).without(across) if across else claim.of.without(along)
        if claim.among:
            field = replace(field, keys=(*field.keys, claim.among))
        basis = Claim(claim.by, claim.metric, whole(0), field, end=claim.end, along=along, across=across)
        if claim.by != "value":
            basis = replace(basis, against=claim.against, over_time=True)
        if basis not in self._fields:
            pairs = self.cells.pairs(along, across, field) if across else None
            rivals = (
                pairs if pairs is not None else [field.at(along, name) for name in self.cells.members(along, field)]
            )
            found = self._fields[basis] = {}
            lacking = self.cells.unlisted(claim.metric, along, field)
            if across and not self.cells.of_shown:
                lacking = self.cells.withholds(claim.metric, field.prior, self.cells.summary.dimensions)
            for rival in rivals:
                try:
                    value = self.measure(replace(basis, of=rival))
                    found[rival.tidy()] = value if claim.end == "high" else -value
                except Unverifiable as why:
                    lacking |= self.cells.minds(why)
            if lacking:
                self._open.add(id(found))
            self._sorted[id(found)] = sorted(found.values(), key=by_size)
        return self._fields[basis]

    def _standing(self, claim: Claim) -> Fraction:
        field = self._field(claim)
        order = self._sorted[id(field)]
        subjects = (claim.of, self.other(claim)) if claim.kind == "follows" else (claim.of,)
        if any(subject.tidy() not in field for subject in subjects):
            raise Unverifiable("It does not rank one group that has a value.")
        own, leader = field[subjects[0].tidy()], field[subjects[-1].tidy()]
        below, through = bisect_left(order, own), bisect_right(order, own)
        counted = {"rank": len(order) - through + 1, "ties": through - below - 1}.get(claim.kind)
        if id(field) in self._open:
            raise Withheld(counted)
        if counted is not None:
            return Fraction(counted)
        if claim.kind == "margin":
            rival = order[through - 2] if through > 1 else own
            return divide(own - rival, max(abs(own), abs(rival)))
        between = max(0, bisect_left(order, max(own, leader)) - bisect_right(order, min(own, leader)))
        return Fraction(between + 1 if own <= leader else -between - 1)

    def _holder(self, claim: Claim) -> str:
        field = self._field(claim)
        order = self._sorted[id(field)]
        if not 1 <= (place := int(claim.amount.value)) <= len(order):
            return ""
        holder = next(subject for subject, value in field.items() if value == order[-place])
        return f" Place {place} goes to {name_of(holder, self.cells)}."

    def _is_partial(self, subject: Subject) -> bool:
        summary = self.cells.summary
        if step := subject.key(PERIOD):
            return set(step.values) <= set(summary.incomplete_steps)
        return not (summary.prior if subject.prior and summary.prior else summary.current).complete

    def _summed_stock(self, claim: Claim) -> bool:
        cells = self.cells
        timed = PERIOD in cells.summary.dimensions and cells.catalog.is_stock(claim.metric)
        return timed and claim.of.along is None and len(cells.members(PERIOD, claim.of)) > 1

    def _unit_fault(self, claim: Claim) -> str | None:
        return unit_fault(claim.amount, self.unit(claim), self.cells.catalog.currency)


def held_against(claim: Claim, value: Fraction, unit: str, currency: str, what: str) -> tuple[Verdict, str]:
    """The verdict on a claim whose measure is known."""
    reason = f"{what} is {show(value, unit, currency, claim.amount)}."
    if fault := unit_fault(claim.amount, unit, currency):
        return _VERDICTS[None if claim.negated else False], f"{reason} {fault}"
    holds = _negate(matcher(claim.amount)(_signed(value, claim)), claim)
    return _VERDICTS[holds], reason + " The wording is too loose to confirm." * (holds is None)


def unit_fault(amount: Amount, unit: str, currency: str) -> str | None:
    if amount.currency and currency not in amount.currency.split("/"):
        return f"The data is in {currency}, not {amount.currency.split('/')[0]}."
    if amount.unit == unit or (amount.unit == "plain" and (unit == "money" or not amount.step or not amount.value)):
        return None
    words = {"plain": "a plain number", "money": "money", "percent": "a percentage", "points": "in points"}
    return f"That is {words.get(unit, 'a multiple')}, not {words.get(amount.unit, 'a multiple')}."


def _from(least: int, amount: Amount) -> bool | None:
    """Whether an amount is true of a whole number that is only known to be `least` or more."""
    near = max(least, int(amount.value))
    found = set(map(matcher(amount), map(Fraction, (least, near, near + 1, 10 * near + 10))))
    return found.pop() if len(found) == 1 else None


def _signed(value: Fraction, claim: Claim) -> Fraction:
    return abs(value) if claim.sign == 0 else value if claim.sign == 1 else -value


def _negate(holds: bool | None, claim: Claim) -> bool | None:
    return None if holds is None else holds != claim.negated
