"""What a clause's numbers require of its metric: money, a count, a rate, or a sum that has shares."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from iris_wot.reports.claims.claim import BOUNDS, Unverifiable
from iris_wot.reports.claims.clauses import Clause
from iris_wot.reports.claims.frame import Context, World
from iris_wot.reports.claims.metrics import CUES, NARROWING, Need


def metrics_of(
    clause: Clause, hints: tuple[str, ...], world: World, context: Context, cited: Mapping[str, str]
) -> list[str]:
    bind, amounts = world.binder.bind, [*clause.find("amount"), *(t for s in clause.find("score") for t in s.value)]
    units = {amount.unit for term in amounts for amount in term.value if amount.value or amount.unit != "plain"}
    need = Need(hints=hints, cited=next((cited[c] for term in amounts for c in term.cites if c and c in cited), None))
    vague = any(amount.relation in BOUNDS or amount.step > 1 for term in amounts for amount in term.value)
    if "money" in units or ("plain" in units and not clause.has("ratio | by_factor")):
        found = bind(clause.terms, replace(need, unit="money" if "money" in units else "plain", vague=vague))
        # In `leads on default rate, with 5m` the number is offered as that metric's, which it cannot be.
        shown_for = context.last and context.last.kind != "value" and not clause.has(" | ".join(CUES))
        if shown_for and context.metrics and tuple(found) != context.metrics:
            raise Unverifiable("Its number is not in the unit of the metric that it names.")
        return found
    percents = [term for term in clause.find("amount") if term.value[0].unit == "percent"]
    # In `rose 5%` or `5% more`, the percentage says nothing of the metric.
    relative = clause.has("move | compare | lead | as") and not any(
        clause.before(t, "to | at | from") for t in percents
    )
    if "points" not in units and (not percents or relative):
        return _with_sums(clause, bind(clause.terms, replace(need, additive=clause.has("share"))), world)
    if _is_rate(clause, hints, world, context):
        with suppress(Unverifiable):
            return bind(clause.terms, replace(need, unit="percent"))
    return bind(clause.terms, replace(need, additive=True))


def _with_sums(clause: Clause, found: list[str], world: World) -> list[str]:
    """`Defaults fell` is of their amount as much as of their rate, and `most defaults` of their number."""
    metrics, profiles = world.cells.catalog.metrics, world.binder.profiles
    topics = {term.value for term in clause.find("topic")} & NARROWING
    rated = clause.has("metric | risk | share") or any(term.value == "percent" for term in clause.find("facet"))
    if rated or not topics or not clause.has("move | compare | order | lead") or metrics[found[0]].kind != "ratio":
        return found
    if clause.has("many (thing | topic)"):
        raise Unverifiable(f"It speaks of how many there are, and the data has the {metrics[found[0]].label.en}.")
    return [*found, *(name for name in metrics if metrics[name].additive and topics <= profiles[name].core)]


def _is_rate(clause: Clause, hints: tuple[str, ...], world: World, context: Context) -> bool:
    """Whether a percentage is a rate's own value, as in `13% of loans defaulted`, or a share: `13% of defaults`."""
    metrics = world.cells.catalog.metrics
    for term in clause.find("topic"):
        if term.value in NARROWING and clause.before(
            term, "(amount | share) of (the | all | total | house | own | facet)*"
        ):
            return False
    for term in clause.find("metric"):
        summed = all(metrics[name].additive for name in term.value.metrics) and term.value.concepts
        narrow = any(value in NARROWING for _, value in term.value.concepts)
        if summed and narrow and clause.before(term, "(amount | share) of (the | all | total)*"):
            return False
    for term in clause.terms:
        if term.kind == "metric" and all(metrics[name].unit == "percent" for name in term.value.metrics):
            return True
        said = term.value.concepts if term.kind == "metric" else ((term.kind, term.value),)
        if any(tag == ("facet", "percent") or (tag[0] == "topic" and tag[1] in NARROWING) for tag in said):
            return term.kind != "metric" or not clause.has("share | portion")
    restated = clause.opens("or") and not clause.has("compare | move | gap")
    if restated or clause.has("share | portion | amount of | metric | topic"):
        return False
    if context.last and context.last.kind in ("share", "share_gap"):
        return False
    return any(metrics[name].unit == "percent" for name in hints[:1] or world.binder.asked)
