"""The check of a pack. It assesses every limit again from the rows, by arithmetic of its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from iris_wot.jobs.pack.agenda import Agenda, Limit
from iris_wot.jobs.pack.phrases import phrases
from iris_wot.reports.claims.claim import Claim, Unverifiable
from iris_wot.reports.claims.facts import Measured
from iris_wot.reports.compliance import rules
from iris_wot.reports.compliance.rules import quote
from iris_wot.reports.content import Finding
from iris_wot.reports.dossier.auditor import TOLERANCE, Auditor
from iris_wot.reports.dossier.forms import Lexicon, Skeleton, enter, form
from iris_wot.reports.dossier.parts import PartFigure
from iris_wot.reports.dossier.sentences import Judged
from iris_wot.warehouse.catalog import Language
from iris_wot.warehouse.result import Group, Slice

_FIGURES = r"(?:, {} <N:current>(?: <E:who>)?(?P<more> or more| ou plus)? {} <N:limit>)?"
#: L is a limit's name, E a group and N a number.
_ONE = {
    "en": form(
        r"[“\"]?<L:name>[”\"]? (?:is (?:(?P<breach>in breach|breached)|(?P<watch>on watch)|(?P<within>within appetite))"
        + _FIGURES.format("at", "against a limit of")
        + r"|(?P<unknown>cannot be assessed))"
    ),
    "fr": form(
        r"la limite (?:« )?<L:name>(?: »)? (?:est "
        r"(?:(?P<breach>dépassée)|(?P<watch>sous surveillance)|(?P<within>respectée))"
        + _FIGURES.format("à", "pour une limite de")
        + r"|(?P<unknown>ne peut pas être évaluée))"
    ),
}
_TALLY = {
    "en": form(
        r"no limit is (?P<known>known to be )?breached"
        r"|(?P<least>at least )?<N:count> of the <N:all> limits (?:is|are) breached"
    ),
    "fr": form(
        r"aucune limite n’est dépassée|(?P<known>aucun dépassement de limite n’est établi)"
        r"|(?P<least>au moins )?<N:count> limites? sur <N:all> (?:est dépassée|sont dépassées)"
    ),
}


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


class Scrutineer(Auditor):
    ask: Agenda
    hint = "“NAME” is in breach, at 1 [F1] against a limit of 2 [F2]. Or “on watch”, or “within appetite”."

    @cached_property
    def assessed(self) -> list[Assessed]:
        # The row of `data_result` only settles which of several tied groups is followed.
        named = [row.get("group") for row in self.result.rows] + [None] * len(self.ask.limits)
        return [self._assess(limit, group) for limit, group in zip(self.ask.limits, named, strict=False)]

    @cached_property
    def lexicon(self) -> Lexicon:
        found: dict[str, tuple[str, list[Any]]] = {}
        for at, limit in enumerate(self.ask.limits):
            enter(found, "L", [limit.name], at)
        for limit in self.ask.limits:
            part = self.dossier.parts[limit.part]
            for dimension in part.summary.dimensions:
                unit = self.catalog.dimensions[dimension].unit
                for key in part.keys:
                    # In its brackets, so that a group named `3` is not every 3 of the text.
                    enter(found, "E", [f"({key})", *([f"({key} {unit.to(self.ask.language)})"] if unit else [])], key)
        return found

    def home(self, place: str) -> int | None:
        steps = place.split(".")
        known = steps[0] == "sections" and int(steps[1]) < len(self.ask.sections)
        return self.ask.sections[int(steps[1])].part if known else None

    def read_form(self, skeleton: Skeleton, language: Language, judged: Judged) -> bool:
        if skeleton.shape in ("this pack sets no limit", "ce dossier ne fixe aucune limite"):
            self.holds(judged, not self.ask.limits, f"Its limits: {len(self.ask.limits)}.")
            return True
        if match := _TALLY[language].fullmatch(skeleton.shape):
            statuses = [own.status for own in self.assessed]
            count, reason = statuses.count("breach"), f"Breached: {statuses.count('breach')} of {len(statuses)}."
            if not (match["least"] or match["known"]) and (match["count"] or not count) and "unknown" in statuses:
                raise Unverifiable("Some limits cannot be assessed.")
            if match["count"]:
                self.equals(judged, skeleton.tokens[match["count"]], Fraction(count), "count", "The number breached")
                self.equals(
                    judged, skeleton.tokens[match["all"]], Fraction(len(statuses)), "count", "The number of limits"
                )
            else:
                self.holds(judged, not count, reason)
            return True
        if not (match := _ONE[language].fullmatch(skeleton.shape)):
            return False
        at, *others = skeleton.tokens[match["name"]]
        if others:
            raise Unverifiable("Several limits have that name.")
        own, said = self.assessed[at], next(name for name in ("breach", "watch", "within", "unknown") if match[name])
        self.holds(judged, said == own.status, f"Its status is: {phrases('en')[own.status].lower()}.")
        judged.tells.add(f"{said} {at}")
        if match["current"] and own.at_least and not match["more"]:
            raise Unverifiable("A withheld group could raise that share. Add “or more”.")
        if match["who"]:
            self.holds(judged, bool(set(skeleton.tokens[match["who"]]) & set(own.worst)), f"The worst: {own.worst}.")
        for name in ("current", "limit"):
            if match[name] and (value := own.values[name]) is not None:
                self.equals(judged, skeleton.tokens[match[name]], value, own.unit, f"Its {name} value")
        return True

    def special(self, figure: PartFigure) -> tuple[Fraction, str]:
        if figure.aspect != "limit" or figure.count is None or not 0 <= figure.count < len(self.ask.limits):
            raise Unverifiable("This pack has no such limit.")
        return Fraction(self.ask.limits[figure.count].value), self.assessed[figure.count].unit

    def result_faults(self) -> Iterator[str]:
        if tuple(part.query for part in self.dossier.parts) != self.ask.queries:
            yield "The parts do not answer the pack's questions."
        if len(self.result.rows) != len(self.ask.limits):
            yield "It does not have one row for each limit."
        for row, own in zip(self.result.rows, self.assessed, strict=False):
            slack = Fraction(1, 200) if own.unit == "money" else TOLERANCE
            for name, value in own.values.items():
                cell = row[name]
                if (cell is None) != (value is None) or abs(Fraction(cell or 0) - (value or 0)) > slack:
                    yield f"The {name} of {row['measure']} is {cell}, which the rows do not give."
            # Earlier bundles hold a floor on such a share to be breached, by the groups shown.
            statuses = {own.status, *["breach"] * (own.at_least and (own.values["headroom"] or 0) < 0)}
            if row["status"] not in statuses or row["group"] not in (own.worst or (None,)):
                yield f"{row['measure']} is given as {row['status']} for {row['group']}, and is {own.status}."

    def duties(self, told: set[str]) -> Iterator[Finding]:
        for at, (limit, own) in enumerate(zip(self.ask.limits, self.assessed, strict=True)):
            if own.status == "breach" and f"breach {at}" not in told:
                issue = f"The breach of {quote(limit.name)} is not among the key messages."
                yield rules.BREACH.finding("executive_summary", issue, f"Add it, as: {self.hint}")

    def own(self, claim: Claim) -> Measured:
        """A value or a status of the limit whose place is the subject's key."""
        assessed, aspect = self.assessed[int(claim.of.keys[0].values[0])], claim.aspect or ""
        if aspect not in assessed.values:
            return Measured(Fraction(aspect == assessed.status), "plain")
        if (value := assessed.values[aspect]) is None:
            raise Unverifiable(f"Its {aspect} is not available.")
        return Measured(value, "points" if (aspect, assessed.unit) == ("headroom", "percent") else assessed.unit)

    def _assess(self, limit: Limit, followed: Any) -> Assessed:
        summary, sign = self.dossier.parts[limit.part].summary, 1 if limit.side == "max" else -1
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
        unit = "percent" if limit.on_share else self.catalog.metrics[metric].unit
        return Assessed(values, status, unit, worst, at_least)
