"""The check of a pack. It assesses every limit again from the rows, by arithmetic of its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from iris_wot.jobs.pack.agenda import Agenda, Limit
from iris_wot.jobs.pack.claims import STATUSES, TALLIES, key_of, limit_of
from iris_wot.jobs.parts import MultipartSummary
from iris_wot.reports.claims.claim import Claim, Unverifiable
from iris_wot.reports.claims.facts import Measured
from iris_wot.warehouse.result import DataResult, Group, Slice


@dataclass(frozen=True)
class Assessed:
    values: dict[str, Fraction | None]
    """`current`, `prior`, `limit` and `headroom`."""
    status: str
    unit: str
    worst: tuple[str, ...]
    """Under a limit on each group, those that tie for the worst."""
    at_least: bool = False
    """A top share, which a withheld group could raise."""

    @property
    def slack(self) -> Fraction:
        """Money is recorded to the cent, and a rate to ten places."""
        return Fraction(1, 200) if self.unit == "money" else Fraction(1, 10**9)


class Reassessed:
    def __init__(self, ask: Agenda, data: MultipartSummary, result: DataResult) -> None:
        self.ask, self.data, self.result = ask, data, result

    @cached_property
    def limits(self) -> list[Assessed]:
        # The row of `data_result` only settles which of several tied groups is followed.
        named = [row.get("group") for row in self.result.rows] + [None] * len(self.ask.limits)
        return [self._assess(limit, group) for limit, group in zip(self.ask.limits, named, strict=False)]

    def measure(self, claim: Claim) -> Measured:
        if (aspect := claim.aspect or "") in TALLIES:
            return self._tally(aspect)
        if (at := limit_of(self.ask, claim)) is None:
            raise Unverifiable("This pack has no such limit.")
        own, name = self.limits[at], self.ask.limits[at].name
        if aspect in STATUSES:
            return Measured(
                Fraction(aspect == own.status), "plain", f"“{name}” has the status {own.status}.", fact=True
            )
        if aspect == "worst":
            what = f"Under “{name}”, the worst is {', '.join(own.worst) or 'the total'}."
            return Measured(Fraction(key_of(claim, "group") in own.worst), "plain", what, fact=True)
        if aspect == "value" and own.at_least:
            raise Unverifiable("A withheld group could raise that share. Add “or more”.")
        column = "current" if aspect in ("value", "floor") else aspect
        if (value := own.values.get(column)) is None:
            raise Unverifiable(f"The {aspect} of “{name}” is not available.")
        unit = "points" if (aspect, own.unit) == ("headroom", "percent") else own.unit
        what, slack = f"The {column} value of “{name}”", Fraction(0) if aspect == "limit" else own.slack
        return Measured(value, "plain" if unit in ("count", "number") else unit, what, slack)

    def _tally(self, aspect: str) -> Measured:
        statuses = [own.status for own in self.limits] + ["unknown"] * len(self.ask.withheld_limits)
        if aspect == "limits":
            return Measured(Fraction(len(statuses)), "plain", "The number of limits")
        if aspect == "breaches" and "unknown" in statuses:
            raise Unverifiable("Some limits cannot be assessed.")
        return Measured(Fraction(statuses.count("breach")), "plain", "The number of limits known to be breached")

    def faults(self) -> Iterator[str]:
        if tuple(part.query for part in self.data.parts) != self.ask.queries:
            yield "The parts do not answer the pack's questions."
        if len(self.result.rows) != len(self.ask.limits) + len(self.ask.withheld_limits):
            yield "It does not have one row for each limit."
        for row in self.result.rows[len(self.ask.limits) :]:
            if (row["status"], row["current"]) != ("unknown", None):
                yield f"{row['measure']} is withheld, and is given as {row['status']}."
        for row, own in zip(self.result.rows, self.limits, strict=False):
            for name, value in own.values.items():
                cell = row[name]
                if (cell is None) != (value is None) or abs(Fraction(cell or 0) - (value or 0)) > own.slack:
                    yield f"The {name} of {row['measure']} is {cell}, which the rows do not give."
            # Earlier bundles hold a floor on such a share to be breached, by the groups shown.
            statuses = {own.status, *["breach"] * (own.at_least and (own.values["headroom"] or 0) < 0)}
            if row["status"] not in statuses or row["group"] not in (own.worst or (None,)):
                yield f"{row['measure']} is given as {row['status']} for {row['group']}, and is {own.status}."

    def _assess(self, limit: Limit, followed: Any) -> Assessed:
        summary, sign = self.data.parts[limit.part].summary, 1 if limit.side == "max" else -1
        metric = summary.metrics[0]

        def of(group: Group) -> Fraction | None:
            if (value := group.values.get(metric)) is None:
                return None
            above, below = group.parts.get(metric, (value, 1))
            return Fraction(above) / Fraction(below)

        def groups(window: Slice) -> dict[str, Fraction]:
            return {next(iter(g.keys.values())): own for g in window.groups if (own := of(g)) is not None}

        def measured(window: Slice | None, key: str | None) -> Fraction | None:
            if window is None:
                return None
            each, total = groups(window), of(window.total)
            if not limit.on_share:
                return total if key is None else each.get(key)
            if not total or total < 0 or min(each.values(), default=0) < 0:
                return None
            if limit.group is not None:
                return each[limit.group] / total if limit.group in each else None
            count = min(limit.top or 1, len(summary.current.groups))
            return sum(sorted(each.values(), reverse=True)[:count]) / total if len(each) >= count else None

        now = {} if limit.on_share else groups(summary.current)
        extreme = max((value * sign for value in now.values()), default=0)
        worst = tuple(key for key, value in now.items() if value * sign == extreme)
        key = followed if followed in worst else next(iter(worst), None)
        current, bound = measured(summary.current, key), Fraction(limit.value)
        room = None if current is None else (bound - current) * sign
        unseen = limit.group is None and summary.current.withholds(metric, summary.dimensions)
        at_least = unseen and limit.top is not None
        watched = current is not None and limit.watch is not None and (current - Fraction(limit.watch)) * sign > 0
        status = (
            "unknown"
            if room is None or (at_least and limit.side == "min")
            else "breach"
            if room < 0
            else "unknown"
            if unseen
            else "watch"
            if watched
            else "within"
        )
        values = {"current": current, "prior": measured(summary.prior, key), "limit": bound, "headroom": room}
        unit = "percent" if limit.on_share else summary.catalog.metrics[metric].unit
        return Assessed(values, status, unit, worst, at_least)
