"""From a sentence to the proof that its words ask for."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from iris_wot.language.chart import Chart
from iris_wot.language.grammar import LANGUAGES, Unfit
from iris_wot.language.tokens import tokenize
from iris_wot.reports.claims.claim import Claim, Unverifiable
from iris_wot.reports.claims.prose.binding import Binder
from iris_wot.reports.claims.prose.proof import (
    Either,
    Every,
    Misfit,
    Proof,
    Soft,
    claims_of,
    either,
    every,
    verdicts,
)
from iris_wot.reports.claims.prose.said import NOTHING, Ref, Said, Saids, continuing, filled
from iris_wot.reports.claims.prose.sentences import CLAIMS
from iris_wot.reports.claims.prose.world import World
from iris_wot.warehouse.catalog import Language

#: A longer sentence is not read, which keeps the time linear in the text.
MAX_WORDS = 200


class Read(NamedTuple):
    proof: Proof | None
    """None for a heading."""
    subject: Ref = NOTHING
    """What `it` would mean in the next sentence."""


class Reader:
    def __init__(self, world: World, language: Language, cited: Mapping[str, str]) -> None:
        self._world, self._languages = world, sorted(LANGUAGES, key=lambda each: each != language)
        self._grammar = world.dialect.grammar if world.dialect else CLAIMS
        self._binders = [Binder(part, cited) for part in world.parts]

    def read(self, sentence: str, before: Ref = NOTHING) -> Read:
        """Raises `Unverifiable` unless one derivation covers it."""
        readings = self.readings(sentence)
        if not (claiming := [saids for saids in readings if saids]):
            return Read(None)
        proof = either(
            claiming, lambda saids: every(self._bind(each) for said in saids for each in _whole(said, before))
        )
        firsts = (saids[0].of for saids in claiming)
        subjects = {before if ref.pronoun and not ref.keys else _who(ref) for ref in firsts}
        return Read(proof, subjects.pop() if len(subjects) == 1 else NOTHING)

    def readings(self, sentence: str) -> list[Saids]:
        tokens = tokenize(sentence)
        if len(tokens) > MAX_WORDS:
            raise Unverifiable(f"The sentence has more than {MAX_WORDS} words. Split it.")
        edges, charts = self._world.edges(tokens), []
        for language in self._languages:
            charts.append(Chart(self._grammar, language, sentence, tokens, edges, self._world, "sentence"))
            if readings := charts[-1].readings:
                return readings
        raise Unverifiable(_why_not(min(charts, key=lambda chart: (len(chart.unknown()), -chart.reached))))

    def _bind(self, said: Said) -> Proof:
        """In a document of several parts, it must hold in one that can settle it and fail in none."""
        if said.kind == "own" and said.claim:
            return said.claim
        if len(self._binders) == 1:
            return self._binders[0].bind(said)
        settled, fault = list[Proof](), Unverifiable("This document has no such figure.")
        for part, binder in enumerate(self._binders):
            try:
                proof = _in_part(binder.bind(said), part)
            except Unfit:
                continue
            except Unverifiable as why:
                fault = fault if isinstance(why, Misfit) else why
                continue
            if {verdict for verdict, _ in verdicts(proof, self._world.facts.judge)} != {"unverifiable"} or any(
                self._world.facts.judge(claim)[0] != "unverifiable" for claim in claims_of(proof)
            ):
                settled.append(proof)
        if not settled:
            raise fault
        return either(settled, lambda proof: proof)


def _who(ref: Ref) -> Ref:
    parts = tuple(Ref(keys=part.keys) for part in ref.parts if part.keys)
    return Ref(keys=ref.keys, parts=parts, party=ref.party, whole=ref.whole, wide=ref.wide)


def _resolved(said: Said, before: Ref) -> Said:
    ref = said.of
    if ref.that and any(key.dimension == ref.that for key in before.keys):
        return said._replace(of=filled(ref, before))
    if not ref.pronoun or ref.keys or ref.parts or (ref.place and said.kind != "place"):
        return said
    if not (before.keys or before.parts or before.party == "bank"):
        raise Misfit("It does not say what “it” is.")
    return continuing(said, before)


def _whole(said: Said, before: Ref) -> Iterator[Said]:
    """It, and all that it says in passing."""
    said = _resolved(said, before)
    if said.kind == "value" and said.of.within and not said.of.facet:  # "42 of the 196 loans granted in 1997"
        said = said._replace(of=filled(said.of, said.of.within))
    host, passing = said.of, list[Said]()
    sides = [(host, NOTHING), *((part, host) for part in host.parts)]
    for other in filter(None, (said.against, host.within)):
        beside = Ref(
            host.metrics,
            host.fits,
            host.thing,
            host.deed,
            time=host.time if other.keys or other is host.within else None,
        )
        sides += [
            (other, beside if other is host.within or other.keys else host),
            *((part, beside) for part in other.parts),
        ]
    for side, source in sides:
        own = filled(side._replace(also=(), only=None, role=None, pronoun=False), source._replace(parts=(), place=None))
        if said.kind == "place" and side is host:
            own = own._replace(place=None, axis=None)
        for each in side.also:
            if each.kind == "count":
                passing.append(each._replace(of=Ref(time=own.time if each.of.axis else None, axis=each.of.axis)))
            else:
                ref = continuing(each, own._replace(tally=None)).of
                ref = (
                    ref._replace(party=ref.party or own.party)
                    if each.of.named
                    else ref._replace(facet=own.facet, within=own.within or ref.within, party=own.party)
                )
                passing.append(each._replace(of=ref))
    figure = next((each for each in host.also if each.kind in ("value", "share") and not each.of.whole), None)
    if figure and host.measure == NOTHING:
        said = said._replace(of=host._replace(fits=figure.of.fits))  # "Utah, with $944bn, is fourth"
    yield said
    for each in passing:
        yield from _whole(each, NOTHING)


def _in_part(proof: Proof, part: int) -> Proof:
    match proof:
        case Claim():
            return replace(proof, part=part)
        case Every() | Either():
            return type(proof)(tuple(_in_part(each, part) for each in proof.proofs))
        case Soft():
            return Soft(_in_part(proof.proof, part))
    return proof


def _why_not(chart: Chart) -> str:
    if unknown := chart.unknown():
        return f"It cannot be read whole: “{unknown[0].raw}” is no word of the data or of a claim."
    if reason := next((each.reason for each in reversed(chart.objections) if each.reason), None):
        return reason
    stop = chart.tokens[min(chart.reached, len(chart.tokens) - 1)] if chart.tokens else None
    return f"It cannot be read whole, from “{stop.raw}” on." if stop else "It has no words."
