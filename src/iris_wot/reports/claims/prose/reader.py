"""From a sentence to the proof that its words ask for."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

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
    softly,
    verdicts,
)
from iris_wot.reports.claims.prose.said import NOTHING, Ref, Said, Saids, continuing, filled, merged
from iris_wot.reports.claims.prose.sentences import CLAIMS
from iris_wot.reports.claims.prose.world import World
from iris_wot.warehouse.catalog import Language

#: A longer sentence is not read, which keeps the time linear in the text.
MAX_WORDS = 200


class Unread(Unverifiable):
    """No derivation covers the sentence, which may be only a remark."""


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
        """Raises `Unread` unless one derivation covers it, and `Unverifiable` if none of its readings fits the data."""
        readings = [each for each in self.readings(sentence) if each]
        own = [every(each) for each in readings if isinstance(each[0], Claim)]
        general = [each for each in readings if isinstance(each[0], Said)]
        if own:
            # The job's sense comes first, but what is true in the general one is not called false.
            return Read(softly(either(own, lambda proof: proof), self._holds(general, before)))
        if not general:
            return Read(None)
        dialect = self._world.dialect
        if dialect and (words := dialect.reserved.intersection(token.text for token in tokenize(sentence))):
            raise Unverifiable(f"Here “{min(words)}” has a sense of its own, in which this cannot be read.")
        firsts = (saids[0].of for saids in general)
        subjects = {before if ref.pronoun and not ref.keys else _who(ref) for ref in firsts}
        return Read(self._prove(general, before), subjects.pop() if len(subjects) == 1 else NOTHING)

    def _prove(self, readings: list[Saids], before: Ref) -> Proof:
        """`It` may or may not keep the period of the sentence before."""
        return either(
            product(readings, dict.fromkeys([before._replace(time=None), before])),
            lambda way: every(self._bind(each) for said in way[0] for each in _whole(said, way[1])),
        )

    def _holds(self, readings: list[Saids], before: Ref) -> bool:
        try:
            found = verdicts(self._prove(readings, before), self._world.facts.judge)
        except Unverifiable:
            return False
        return all(verdict == "supported" for verdict, _ in found)

    def readings(self, sentence: str) -> list[Any]:
        """Each is Saids, or a dialect's claims."""
        tokens = tokenize(sentence)
        if len(tokens) > MAX_WORDS:
            raise Unread(f"The sentence has more than {MAX_WORDS} words. Split it.")
        edges, charts = self._world.edges(tokens), []
        for language in self._languages:
            charts.append(Chart(self._grammar, language, sentence, tokens, edges, self._world, "sentence"))
            if readings := charts[-1].readings:
                return readings
        raise Unread(_why_not(min(charts, key=lambda chart: (len(chart.unknown()), -chart.reached))))

    def _bind(self, said: Said) -> Proof:
        """In a document of several parts, it must hold in one that can settle it and fail in none."""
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
    time = ref.time if ref.time and ref.time.kind == "at" else None
    return Ref(keys=ref.keys, time=time, parts=parts, party=ref.party, whole=ref.whole, wide=ref.wide)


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
        part = said.of if said.of.parts else merged(said.of, Ref(keys=said.of.within.keys))
        said = said._replace(of=filled(part, said.of.within))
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
