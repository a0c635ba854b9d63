"""Headings and remarks, which name things and assert nothing of them: `Amount disbursed by region, 1997`."""

from contextlib import suppress
from dataclasses import replace

from iris_wot.reports.claims.claim import Claim, Subject, Unverifiable
from iris_wot.reports.claims.clauses import MENTION, PREDICATE, Clause
from iris_wot.reports.claims.frame import Frame, Reading
from iris_wot.reports.claims.logic import census
from iris_wot.reports.claims.metrics import CUES
from iris_wot.reports.claims.times import Days

_DATA = f"{MENTION} | {' | '.join(CUES)} | period | span | book | group | stranger | census"
_VERB = "verb | portion | reach"


def is_heading(clause: Clause) -> bool:
    if clause.has("^ group colon .* order") and not clause.has(f"{_VERB} | amount | entity .* order"):
        return not any(term.kind != "order" for term in clause.find(*PREDICATE.split(" | ")))
    changes = clause.has("^ the? move") and clause.find("move")[0].value == "any" and not clause.has(_VERB)
    asserted = [term for term in clause.find(*PREDICATE.split(" | ")) if not (changes and term.kind == "move")]
    # `Two regions had defaults` has no predicate of its own, and is a claim all the same.
    counts = clause.has("quantifier .* (verb | portion) .* (topic | thing | metric)")
    return not (asserted or counts or (clause.opens("followed") and clause.has("entity | period")))


def read_heading(frame: Frame) -> list[Reading]:
    """What it names must be in the data, and a count of groups must be right."""
    clause, words = frame.clause, frame.world.vocabulary
    about_data = clause.has(_DATA)
    counts = [term for term in clause.find("quantifier") if term.value.tally]
    if not about_data and not clause.has("quality | share | much | total"):
        # A remark may use any word, though not a name or a sign that could be a figure.
        clause.taken.update(term for term in clause.find("unknown") if term.value.islower() or term.value == "?")
        clause.take("other", "any", "than", "versus", "edge", "step", "each", "little", "cause", "per", "until")
    if clause.find("unknown"):
        return []
    groups = [term.value for term in clause.find("entity") if term.value.dimension in frame.world.axes]
    filtered = (
        words.fixed.get(key.dimension) or words.excluded.get(key.dimension) or frozenset[str]() for key in groups
    )
    singled_out = any(not set(key.values) <= values for key, values in zip(groups, filtered, strict=True))
    if singled_out or (clause.has(_VERB) and about_data and not (clause.has("meta") or counts or clause.has("census"))):
        raise Unverifiable("It says something of the data that has no exact meaning.")
    for term in clause.take("period", "span"):
        for days in term.value if term.kind == "period" else [Days(term.value[0].start, term.value[1].end)]:
            _dated(frame, days)
    readings = census(frame, Subject(), [])
    for term in counts:
        along = frame.dimension(term.value.dimension, Subject(), free=True)
        readings.append(Reading(Claim("count", frame.metric, term.value.tally, along=along)))
    clause.take("entity", "best", "except", "share", "before", "quantifier", "selection", "only", "move", "order")
    return readings


def _dated(frame: Frame, days: Days) -> None:
    """A period must be in the data, for one of its metrics."""
    for metric in frame.world.binder.fetched[1:]:
        with suppress(Unverifiable):
            replace(frame, metric=metric).when([days])
            return
    frame.when([days])
