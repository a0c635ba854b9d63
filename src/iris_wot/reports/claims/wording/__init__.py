"""Claims into words. A wording says exactly its claims, so a sentence that code worded never has to be read back.

[value, growth, earlier value]: The amount lent came to €1,000 [F1] in 2025, up 1.0% [F2] from €990 [F3] in 2024.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from iris_wot.errors import Invalid
from iris_wot.reports.answer import Answer
from iris_wot.reports.claims.claim import Claim, Subject, whole
from iris_wot.reports.claims.wording.clause import Clause, Unworded, cell, cited
from iris_wot.reports.claims.wording.forms import FORMS, tally
from iris_wot.reports.claims.wording.movements import movement
from iris_wot.reports.claims.wording.phrases import phrase
from iris_wot.reports.dates import during
from iris_wot.reports.formats import Formats
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.nouns import capital

_LINKS = ("overall", "other_end", "contrast")


class NoWording(Invalid):
    """Code cannot say this claim."""


@dataclass(frozen=True)
class Phrased:
    claims: Sequence[Claim]
    """Those that it says."""
    ways: Sequence[str]
    """The plainest first, each with no capital and no full stop."""


class Wording:
    def __init__(
        self,
        formats: Formats,
        parts: Sequence[Answer],
        own: Callable[[Sequence[Claim], "Wording", bool], Phrased | None] | None = None,
        filters_in_title: bool = True,
    ) -> None:
        """`own` words the claims that have an `aspect`."""
        self.formats, self.parts, self._own = formats, parts, own
        self._alone = filters_in_title and len(parts) == 1

    def split(self, claims: Sequence[Claim], heading: bool = False) -> Iterator[tuple[Claim, ...]]:
        """The claims of each sentence that it takes to say them all. Raises `NoWording`."""
        rest = list(dict.fromkeys(claims))
        while rest:
            said = self._phrase(rest, heading).claims
            yield tuple(claim for claim in rest if claim in said)
            rest = [claim for claim in rest if claim not in said]

    def ways(self, claims: Sequence[Claim], after: Sequence[Sequence[Claim]] = (), heading: bool = False) -> list[str]:
        """Every wording of one sentence, the best first. `after` are the claims of those before it in its paragraph."""
        phrased = self._phrase(claims, heading)
        if set(phrased.claims) != set(claims):
            raise NoWording("No one sentence says all these claims.")
        link = "" if heading else self._link(claims, after)
        linked = [phrase(self.formats.language, link) + phrased.ways[0]] if link else []
        return [capital(way) + "." * (not heading) for way in (*linked, *phrased.ways)]

    def all_ways(self, claims: Sequence[Claim], heading: bool = False) -> list[str]:
        """As `ways`, after any sentence. There is none if no one sentence says the claims."""
        try:
            phrased = self._phrase(claims, heading)
        except NoWording:
            return []
        links = [phrase(self.formats.language, link) + phrased.ways[0] for link in _LINKS if not heading]
        ways = (*phrased.ways, *links) if set(phrased.claims) == set(claims) else ()
        return [capital(way) + "." * (not heading) for way in ways]

    def cited(self, claim: Claim) -> str:
        """Its amount as it is written, with its citation."""
        return cited(claim, self.formats)

    def _phrase(self, claims: Sequence[Claim], heading: bool) -> Phrased:
        """The form that says the first claim and the most others. Of two such, that of the earlier head."""
        best = None
        for head in claims:
            each = self._headed(head, claims, heading)
            if each and claims[0] in each.claims and (best is None or len(each.claims) > len(best.claims)):
                best = each
                if len(best.claims) >= len(claims):
                    break
        if best is None:
            raise NoWording(f"Code has no wording for this {claims[0].aspect or claims[0].kind} claim.")
        return best

    def _headed(self, head: Claim, claims: Sequence[Claim], heading: bool) -> Phrased | None:
        if head.aspect:
            return self._own([head, *(c for c in claims if c != head)], self, heading) if self._own else None
        form = tally if head.each else FORMS.get(head.kind)
        if form is None or head.part >= len(self.parts):
            return None
        for each in (movement, form):
            clause = Clause(head, claims, self.parts[head.part], self._alone)
            try:
                each(clause)
            except Unworded:
                continue
            return Phrased(clause.taken, [*(_as_heading(clause) if heading else ()), *clause.ways()])
        return None

    def _link(self, claims: Sequence[Claim], after: Sequence[Sequence[Claim]]) -> str:
        """An opener that adds nothing to the claims, and shows how they follow from the sentences before."""
        now = claims[0]
        if now.aspect or now.of_shown or now.each or self.parts[now.part].names.moving:
            return ""
        if now.kind == "value" and now.of == Subject():
            answer = self.parts[now.part]
            whole_book = not (answer.query.filters or answer.query.where) and len(answer.summary.current.groups) > 1
            dimensions = answer.summary.dimensions if whole_book else ()
            return "overall" if PERIOD in dimensions or (dimensions and not after) else ""
        alike = [own for own in after if own and (own[0].part, own[0].metric) == (now.part, now.metric)]
        if ends := [end for own in alike if (end := _end(own[0]))]:
            return "other_end" if now.kind == "rank" and _end(now) == -ends[-1] else _contrast(claims, after)
        return _contrast(claims, after)


def _end(claim: Claim) -> int:
    """The end of its groups that a sentence puts one at: 1 for the top, -1 for the bottom."""
    if claim.kind == "rank" and claim.by == "value" and claim.amount == whole(1) and claim.along != PERIOD:
        return 1 if claim.end == "high" else -1
    rival = claim.kind == "gap" and claim.against and claim.against.keys and not _moved([claim])
    return claim.sign if rival and claim.figure else 0


def _contrast(claims: Sequence[Claim], after: Sequence[Sequence[Claim]]) -> str:
    now, before = claims[0], after[-1] if after else ()
    others = before and before[0].metric == now.metric and before[0].of != now.of and now.of.without(PERIOD).keys
    return "contrast" if others and _moved(claims) * _moved(before) < 0 else ""


def _moved(claims: Sequence[Claim]) -> int:
    """Which way a sentence says that its subject went over time."""
    for claim in claims:
        base = claim.against
        if claim.kind in ("gap", "growth") and base and claim.amount.value:
            return claim.sign if base.prior or base.key(PERIOD) != claim.of.key(PERIOD) else 0
    return 0


def _as_heading(clause: Clause) -> list[str]:
    """Shorter ways, for a heading with no number."""
    head, metric = clause.head, clause.answer.catalog.metrics[clause.head.metric]
    if len(clause.taken) > 1 or head.amount.step or clause.opener or clause.narrowing:
        return []
    if clause.keys == ["high"] and metric.additive and not (metric.worse or metric.derived or clause.slots["within"]):
        return [clause.say("title_leads")]
    if clause.keys in (["rose", "when"], ["fell", "when"]):
        cells, at = clause.answer.cells, cell(head.of)
        period = cells.steps.get(at.keys.get(PERIOD, ""), cells.slice().period)
        return [clause.say(f"title_{clause.keys[0]}", when=" " + during(period, clause.language))]
    return [clause.say("title_peak")] if clause.keys == ["peak"] else []
