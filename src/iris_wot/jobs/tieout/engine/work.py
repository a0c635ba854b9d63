"""One tie-out, step by step: read, fetch, judge, prove."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from iris_wot.jobs.parts import Part
from iris_wot.jobs.tieout.basis import Basis
from iris_wot.jobs.tieout.engine import proving
from iris_wot.jobs.tieout.engine.answers import Answers
from iris_wot.jobs.tieout.engine.exports import Export
from iris_wot.jobs.tieout.engine.judging import Judge, Outcome, softened
from iris_wot.jobs.tieout.engine.limits import Limits
from iris_wot.jobs.tieout.engine.marks import Marker
from iris_wot.jobs.tieout.engine.naming import Naming
from iris_wot.jobs.tieout.engine.proposals import Open, proposed
from iris_wot.jobs.tieout.engine.questions import answered
from iris_wot.jobs.tieout.engine.reading import Found, Reader, Said
from iris_wot.jobs.tieout.numbers import Number, Passage, Tie
from iris_wot.questions.lexicon import lexicon_of
from iris_wot.reports.claims import Checker
from iris_wot.reports.claims.checker import Checked
from iris_wot.reports.claims.model import Ask
from iris_wot.reports.document.blocks import Document
from iris_wot.reports.material import Material
from iris_wot.reports.recipes import Figure
from iris_wot.warehouse.catalog import NO_CURRENCY, Catalog, Text
from iris_wot.warehouse.fetching.statements import Select
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.source import Source

#: The language of a paper is told from so many of its passages.
_SAMPLE = 300
#: So many tied numbers show that their headings were read rightly.
_BORNE_OUT = 3


@dataclass(frozen=True)
class Original:
    """The run that a text is about, or that a paper was exported from."""

    material: Material
    figures: Sequence[Figure] = ()
    document: Document | None = None
    """For an export. Where the paper still has its words, each number is of the figure that stood there."""
    checker: Checker | None = None
    """That of `material` and `figures`, if one is at hand."""


class Work:
    def __init__(
        self,
        passages: Sequence[Passage],
        source: Source | None,
        select: Select | None,
        default: Period | Query | None,
        names: Source | None,
        original: Original | None,
    ) -> None:
        material, query = original.material if original else None, default if isinstance(default, Query) else None
        self._passages = passages
        self._checker = (original.checker or original.material.checker(original.figures)) if original else None
        names = _names(names or source, self._checker, query)
        marker = Marker(lexicon_of(names), material.dialect.edges if material and material.dialect else None)
        worded = [each.text for each in passages if any(map(str.isalpha, each.text))]
        lean = sum(map(marker.lean, worded[:_SAMPLE]))
        marker.language = "fr" if lean > 0 or (not lean and material and material.language == "fr") else "en"
        self._naming = Naming(marker, default)
        own = [
            Part(query=a.query, result=a.result, summary=a.summary, withheld=a.summary.withholds())
            for a in (material.parts if material else ())
        ]
        self._answers = Answers(source, select, names, query, own)
        self._judge = Judge(self._answers, self._naming)
        export = (
            Export(original.document, original.material, original.figures, marker)
            if original and original.document
            else None
        )
        self._said = list(Reader(self._naming, Limits(material), export).read(passages))
        self._numbers = [number for said in self._said for number in said.numbers]
        self._told: set[Found] = set()
        """Those that a person has tied, or said to be from elsewhere."""

    async def follow(self, ties: Sequence[Tie]) -> None:
        by_anchor = {tie.anchor: tie for tie in ties}
        for number in self._numbers:
            if tie := by_anchor.get(number.anchor):
                written = number.reading
                found = await answered(tie, written, self._naming, self._answers)
                number.reading = replace(found, amount=written.amount)
                self._told.add(number)

    async def judge(self) -> None:
        """What else a number may mean is fetched only where it is not its own figure."""
        judge, numbers = self._judge, self._numbers

        def first() -> list[Found]:
            for number in numbers:
                number.outcome = judge.first(number.reading)
            return [number for number in numbers if number.outcome is None]

        await self._answers.fetch(each.reading.figure for each in numbers if each.reading.figure)
        left = await asyncio.to_thread(first)
        self._weigh_headings()
        await self._answers.fetch(figure for each in left for figure in judge.rivals(each.reading))
        for number in left:
            number.outcome = judge.second(number.reading)
        for said in (each for each in self._said if len(each.numbers) > 1):
            own = [(each, each.outcome) for each in said.numbers if each.outcome]
            figures = [each.reading.figure for each in said.numbers]
            listed = len({each and each.spot and (each.spot.metric, each.spot.days) for each in figures} - {None}) == 1
            listed &= all(each and each.spot and each.spot.who.keys for each in figures)
            sure = all(o.status == "differs" and not n.reading.loosely for n, o in own)
            if not (
                listed or sure or any(o.status == "tied" or o.stale or n.exported or n in self._told for n, o in own)
            ):
                for number, outcome in own:
                    number.outcome = softened(outcome)

    def _weigh_headings(self) -> None:
        """Where most numbers under some headings are their figures, the headings' unknown words change nothing."""
        sections = defaultdict[tuple[str, ...], list[Found]](list)
        for said in self._said:
            sections[self._passages[said.passage].headings] += said.numbers
        for numbers in sections.values():
            tied = sum(bool(each.outcome and each.outcome.status == "tied") for each in numbers)
            if tied < max(_BORNE_OUT, 2 * sum(each.outcome is None for each in numbers)):
                for number in (each for each in numbers if each.reading.adrift):
                    number.reading = replace(number.reading, loosely=True)

    def prove(self) -> None:
        prover, checked = proving.Prover(self._answers, self._naming.marker.language), dict[int, dict[str, Checked]]()
        for said in (each for each in self._said if each.is_prose and self._passages[each.passage].kind != "cell"):
            if self._checker:
                if said.passage not in checked:
                    checked[said.passage] = proving.checked_by(self._checker, self._passages[said.passage].text)
                if own := checked[said.passage].get(said.text):
                    self._take(said, self._checker, own)
            outcomes = [each.outcome for each in said.numbers if each.outcome and each.outcome.status == "tied"]
            plain = not any(each.exported or each in self._told for each in said.numbers)
            bases = [each.basis for each in outcomes if each.basis]
            if plain and len(outcomes) == len(said.numbers) and prover.proves(said.text, bases):
                for number, outcome in zip(said.numbers, outcomes, strict=True):
                    number.outcome = replace(outcome, status="proved")

    def _take(self, said: Said, checker: Checker, checked: Checked) -> None:
        """The checker reads a sentence by itself, so it gives way where other words say what the sentence is of."""
        for number, theirs in zip(
            said.numbers, proving.outcomes(checker, checked, [each.mark.amount for each in said.numbers]), strict=True
        ):
            own, reading = number.outcome or Outcome(), number.reading
            if theirs is None or number in self._told:
                continue
            if theirs.status == "proved":
                if not (own.status == "differs" and (reading.leans or number.exported)):
                    number.outcome = (
                        replace(own, status="proved")
                        if (own.status == "tied" and own.value == theirs.value)
                        or (own.status == "tied" and not theirs.basis)
                        else theirs
                    )
            elif own.status == "untied" and not reading.leans and not number.exported:
                number.outcome = theirs

    async def propose(self, ask: Ask) -> None:
        left, marker = dict[int, Open](), self._naming.marker
        for at, (said, number) in enumerate([(own, each) for own in self._said for each in own.numbers]):
            passage, amount = self._passages[said.passage], number.reading.amount
            if amount and number.outcome and number.outcome.status == "untied" and number not in self._told:
                labels = (*passage.row, *passage.column)
                marks = [*(mark for label in labels for mark in marker.marks(label)), *said.marks]
                left[at] = Open(number.mark, amount, (*passage.headings, *labels, said.text), marks, said.setting)
        readings = await proposed(ask, left, self._naming)
        await self._answers.fetch(each.figure for each in readings.values() if each.figure)
        for at, reading in readings.items():
            if (outcome := self._judge.first(reading)) and outcome.status == "tied":
                self._numbers[at].outcome = outcome

    def result(self) -> tuple[tuple[Number, ...], tuple[Part, ...]]:
        """With only the parts that some number rests on."""
        places: dict[int, int] = {}

        def renumbered(basis: Basis) -> Basis:
            claim = basis.claim and replace(basis.claim, part=places.setdefault(basis.claim.part, len(places)))
            return basis.model_copy(update={"claim": claim, "of": tuple(map(renumbered, basis.of))})

        def number(said: Said, found: Found) -> Number:
            own, mark = found.outcome or Outcome(), found.mark
            return Number(
                text=mark.text,
                status=own.status,
                reading=own.reading,
                value=own.written,
                unit=own.unit,
                shown=own.shown,
                basis=own.basis and renumbered(own.basis),
                stale=own.stale,
                note=own.note,
                place=self._passages[said.passage].place,
                passage=said.passage,
                start=said.start + mark.start,
                end=said.start + mark.end,
                anchor=found.anchor,
            )

        numbers = tuple(number(said, found) for said in self._said for found in said.numbers)
        return numbers, tuple(self._answers.parts[at] for at in places)


def _names(source: Source | None, checker: Checker | None, query: Query | None) -> Source:
    """What the words are read against: the source, with any measures and groupings that are the run's own."""
    world = checker.world if checker and checker.facts.parts else None
    if source is None:
        currency = checker.facts.currency if checker else NO_CURRENCY
        empty = {"name": "", "title": Text(en=""), "currency": currency, "as_of": "2100-01-01", "facts": {}}
        catalog = world.catalog if world else Catalog.model_validate(empty | {"dimensions": {}, "metrics": {}})
        return Source(
            catalog=catalog, version="", scope={}, values=world.vocabulary.values if world else {}, coverage={}
        )
    if not (world and query and (query.measures or query.groupings)):
        return source
    own = {name: getattr(world.catalog, name) | getattr(source.catalog, name) for name in ("metrics", "dimensions")}
    values = world.vocabulary.values | source.values
    return source.model_copy(update={"catalog": source.catalog.model_copy(update=own), "values": values})
