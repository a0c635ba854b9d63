"""Free text, a model's or a person's. This is the one place where it meets the claims checker.

A sentence that the checker proves is proved. Any other is commentary, and each of its numbers must be accounted for:

| Written | Status |
| --- | --- |
| `€500 [F4]`, or `[F4]` alone, which code fills in | cited |
| `€500`, by a person, where a figure is that | tied |
| `above 3%` or `top 5` in a heading, where the query says so | asked |
| `4.25% [not from the data]`, by a person | outside |
| any other, in a pack's commentary | unchecked |
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from iris_wot.language.directions import UPWARD
from iris_wot.reports.answer import Answer
from iris_wot.reports.claims import TextCheck
from iris_wot.reports.claims.claim import BOUNDS, Amount, Claim, Unit
from iris_wot.reports.claims.figures import writes
from iris_wot.reports.claims.mentions import Mentions, Written
from iris_wot.reports.content import Number, Sentence, Writer, joined
from iris_wot.reports.figures import Undefined, style
from iris_wot.reports.material import Material
from iris_wot.reports.recipes import Cell, Figure, Recipe

#: A person writes this after a number that the data does not have.
OUTSIDE = "[not from the data]"

_MARK = re.compile(r" ?\[(?:not from the data|hors données)\]", re.IGNORECASE)
_CHANGES = ("difference", "growth")
_UNITS: dict[str, Unit] = {"money": "money", "percent": "percent"}


@dataclass(frozen=True)
class Read:
    check: TextCheck
    mentions: Mentions


class FreeText:
    def __init__(self, material: Material, figures: Mapping[str, Figure]) -> None:
        """`figures` are those that the text may cite."""
        self._material, self.figures = material, figures
        self._checker = material.checker(list(figures.values()))
        self._read: dict[str, Read] = {}

    def read(self, text: str) -> Read:
        """Of one sentence, on its own: a revision may give it other neighbours."""
        if text not in self._read:
            self._read[text] = Read(self._checker.check(text), self._checker.mentions(text))
        return self._read[text]

    def claims(self, text: str) -> list[Claim]:
        """Of a sentence that is proved."""
        return [claim for each in self._checker.sentences(text) for claim in each.typed]

    def sentence(self, text: str, by: Writer, heading: bool = False) -> Sentence:
        """A number that nothing accounts for is `untied`, and compliance holds the report for it."""
        text, marked = _unmarked(self._filled(text))
        read = self.read(text)
        if read.check.verdict == "supported" and not marked:
            return Sentence(text=text, by=by, proved=True)
        numbers = []
        ends = [written.end for written in read.mentions.numbers]
        # A mark belongs to the nearest number before it.
        outside = {max((end for end in ends if end <= mark), default=-1) for mark in marked}
        for written in read.mentions.numbers:
            if cite := self.citation(written, text):
                numbers.append(Number(text=written.text, status="cited", figure=cite))
            elif heading and self.is_asked(written, text):
                numbers.append(Number(text=written.text, status="asked"))
            elif by.kind == "person" and written.end in outside:
                numbers.append(Number(text=written.text, status="outside"))
            elif by.in_pack:
                # Next period it would equal the prior figure, and pass for this period's.
                numbers.append(Number(text=written.text, status="unchecked"))
            elif by.kind == "person" and (figure := self._tied(written, read.mentions)):
                numbers.append(Number(text=written.text, status="tied", figure=figure.id))
            else:
                numbers.append(Number(text=written.text, status="untied"))
        return Sentence(text=text, by=by, numbers=tuple(numbers))

    def citation(self, written: Written, text: str) -> str | None:
        """The one beside it; or the next in the sentence, if that is its figure: `€500 in all [F4]`."""
        later = next((match[1] for match in self._material.citations.finditer(text, written.end) if match[1]), "")
        taken = {each.cite for each in self.read(text).mentions.numbers}
        fits = later in self.figures and later not in taken and self.is_figure(written.amount, self.figures[later])
        return written.cite or (later if fits else None)

    def is_figure(self, amount: Amount | None, figure: Figure) -> bool:
        unit = "plain" if figure.unit in ("count", "number", "rank") else figure.unit
        signed = figure.kind not in _CHANGES
        return amount is not None and writes(amount, Fraction(figure.value), unit, self._material.currency, signed)

    def is_asked(self, written: Written, text: str) -> bool:
        """It repeats how a query chose its groups. Said of a named group, it would be a claim."""
        mentions, amount = self.read(text).mentions, written.amount
        if amount is None or amount.loose:
            return False
        lead_in = text[: written.end].removesuffix(written.text).lower().split()[-1:]
        for part in self._material.parts:
            filtered = {(each.dimension, value) for each in part.query.filters for value in each.values}
            if mentions.denies or not filtered.issuperset(mentions.names):
                continue
            if self._is_threshold(amount, mentions, part) or _is_top_n(amount, mentions, lead_in, part):
                return True
        return False

    def _is_threshold(self, amount: Amount, mentions: Mentions, part: Answer) -> bool:
        for limit in part.query.thresholds:
            if (amount.relation, amount.value) != (limit.op, limit.value):
                continue
            unit, bare = _UNITS.get(part.names.unit(limit.metric), "plain"), replace(amount, relation="=")
            named = not mentions.metrics or limit.metric in mentions.metrics
            if named and writes(bare, Fraction(limit.value), unit, self._material.currency, True):
                return True
        return False

    def _filled(self, text: str) -> str:
        if not any(self._material.citations.findall(text)):
            return text
        mentions = self.read(text).mentions
        numbered = {self.citation(written, text) for written in mentions.numbers}

        def fill(match: re.Match[str]) -> str:
            if match[1] in numbered or not (figure := self.figures.get(match[1])):
                return match[0]
            worded = figure.kind in _CHANGES and mentions.directions == {1 if figure.value > 0 else -1}
            value = figure.value.copy_abs() if worded else figure.value
            return f"{self._material.formats.short(value, style(figure))} {match[0]}"

        return self._material.citations.sub(fill, text)

    def _tied(self, written: Written, mentions: Mentions) -> Figure | None:
        """Of the figures that it could be, the one that the sentence names best."""
        if written.amount is None or written.amount.relation in BOUNDS:
            return None

        def distance(figure: Figure) -> tuple[int, bool]:
            return len(figure.of.keys.items() ^ set(mentions.names)), figure.metric not in mentions.metrics

        equal = [f for f in (*self.figures.values(), *self._of_named(mentions)) if self.is_figure(written.amount, f)]
        return self._material.figures.add(min(equal, key=distance).recipe) if equal else None

    def _of_named(self, mentions: Mentions) -> Iterator[Figure]:
        """The values of the groups that it names, which no standard figure may have."""
        for part in self._material.parts:
            named = [{name: key} for name, key in mentions.names if name in part.summary.dimensions]
            cells = [Cell(keys=keys, prior=prior) for keys in named for prior in (False, True)]
            for cell, metric in ((cell, metric) for cell in cells for metric in part.summary.metrics):
                with suppress(Undefined):
                    yield self._material.figures.work_out(Recipe(kind="value", metric=metric, of=cell, part=part.part))


def _is_top_n(amount: Amount, mentions: Mentions, lead_in: list[str], part: Answer) -> bool:
    """`top 5`, or `the 5 largest`, where the answer has that many."""
    rank = part.query.rank
    if rank is None or (amount.relation, amount.unit) != ("=", "plain"):
        return False
    if not amount.value == rank.count == len(part.summary.shown):
        return False
    ends = {"top" if way in UPWARD else "bottom" for way in mentions.places - {"good", "bad"}}
    named = not mentions.metrics or rank.metric in mentions.metrics
    return named and ends | ({"top", "bottom"} & set(lead_in)) == {rank.order}


def with_marks(sentence: Sentence) -> str:
    """As its writer typed it, so that it can be edited and read again."""
    text, done = sentence.text, 0
    for number in sentence.numbers:
        alone = re.compile(rf"(?<![0-9])(?<![0-9][.,])(?<!\[F){re.escape(number.text)}(?![.,]?[0-9])")
        done = match.end() if (match := alone.search(text, done)) else done
        if match and number.status == "outside":
            text = f"{text[:done]} {OUTSIDE}{text[done:]}"
    return text


def editable(sentences: tuple[Sentence, ...]) -> str:
    """A place's text for a reviewer to change. What they leave as it is keeps its writer and its proof."""
    return joined(each.model_copy(update={"text": with_marks(each)}) for each in sentences)


def _unmarked(text: str) -> tuple[str, list[int]]:
    """The text without its marks, and where they stood."""
    first, *others = _MARK.split(text)
    places = []
    for piece in others:
        places.append(len(first))
        first += piece
    return first, places
