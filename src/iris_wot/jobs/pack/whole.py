"""In an overview of some groups, the claim that sets them beside the whole: its figure, its check and its words."""

from collections.abc import Sequence
from dataclasses import replace

from iris_wot.jobs.pack.agenda import Agenda
from iris_wot.jobs.pack.phrases import phrases
from iris_wot.reports.answer import Answer
from iris_wot.reports.cells import TOTAL
from iris_wot.reports.claims.claim import Claim, Unverifiable
from iris_wot.reports.claims.facts import Facts, Measured
from iris_wot.reports.claims.wording import Phrased, Wording
from iris_wot.reports.claims.wording.taking import Taking
from iris_wot.reports.recipes import Recipe
from iris_wot.warehouse.nouns import listed

WHOLE = "whole"


def of_whole(agenda: Agenda, metric: str) -> Claim | None:
    part = agenda.overview.whole if agenda.overview else None
    known = part is not None and metric in agenda.queries[part].metrics
    return Claim("value", metric, part=part or 0, aspect=WHOLE) if known else None


def everyone(parts: Sequence[Answer]) -> str:
    """`all branches`. Under a scope that is not all that there are, and it says so."""
    first, say = parts[0], phrases(parts[0].names.language)
    groups = listed([first.names.plural(each.dimension) for each in first.query.filters], first.names.language)
    return say["all_in_scope" if first.summary.scope else "all_groups"].format(groups=groups)


def recipe(claim: Claim) -> Recipe:
    return Recipe(kind="value", metric=claim.metric, part=claim.part)


def measure(agenda: Agenda, facts: Facts, claim: Claim) -> Measured:
    wanted = of_whole(agenda, claim.metric)
    if wanted is None or (claim.kind, claim.part, claim.of) != (wanted.kind, wanted.part, wanted.of):
        raise Unverifiable("Only an overview of some groups has a `whole`, in the part that is listed as that.")
    return facts.measure(replace(claim, aspect=None))


def word(agenda: Agenda, claims: Sequence[Claim], wording: Wording) -> Phrased | None:
    taking, wanted = Taking(claims), of_whole(agenda, claims[0].metric)
    if not (wanted and (found := taking.figures(wanted))):
        return None
    names = wording.parts[wanted.part].names
    slots = {"all": everyone(wording.parts), "metric": names.metric(wanted.metric), "value": wording.cited(found[0])}
    said = phrases(agenda.language)["across"].format(**slots, when=names.when(wanted.metric, TOTAL))
    return Phrased(taking.taken, [said])
