"""What the rules say of a change."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from iris_wot.jobs.explanation.choice import paradox
from iris_wot.jobs.explanation.claims import ENDS, claim
from iris_wot.jobs.explanation.contributions import Line, Split, followed
from iris_wot.jobs.explanation.inquiry import Inquiry, exhibits_of
from iris_wot.jobs.explanation.phrases import phrases
from iris_wot.jobs.explanation.wording import within
from iris_wot.jobs.parts import MultipartSummary
from iris_wot.jobs.report import changes
from iris_wot.jobs.report.claims import in_paragraphs, point
from iris_wot.reports.answer import Answer
from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.claims.claim import Claim
from iris_wot.reports.draft import DraftSection, Point, Submission
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.nouns import capital

#: A group that moves less than this part of what the leader does gets no sentence.
NOTABLE = Decimal("0.15")
#: Amounts this close may differ by rounding alone.
LEVEL = Decimal("1e-8")

#: A section's title and its text.
Told = tuple[list[Point], list[Point]]


class Narration:
    def __init__(
        self, ask: Inquiry, summary: MultipartSummary, parts: Sequence[Answer], splits: Sequence[Split]
    ) -> None:
        self._ask, self._summary, self._parts, self._splits = ask, summary, parts, splits
        self._ratio = parts[0].catalog.metrics[ask.metric].kind == "ratio"
        self._change = splits[0].change
        # Unrounded, since a change too small to write is still no ground for a denial.
        then, now = (Fraction(above) / Fraction(below or 1) for above, below in splits[0].whole.sides)
        self._way = "rise" if now > then else "fall" if now < then else ""

    def submission(self) -> Submission:
        tellers = {"bridge": self._bridge, "effects": self._rate_and_mix, "views": self._views}
        sections = []
        for kind, part in exhibits_of(self._summary):
            title, lines = tellers[kind](part)
            sections.append(
                DraftSection(
                    title=tuple(title),
                    content=tuple(lines),
                    chart_type="table" if kind == "views" else "bar",
                    chart_columns=(self._ask.metric,),
                )
            )
        title = [Point(text=self._ask.title)]
        return Submission(title=tuple(title), executive_summary=self._opening(), sections=tuple(sections))

    def _opening(self) -> tuple[Point, ...]:
        premise, total = self._ask.premise, (self._parts[0], self._ask.metric, TOTAL, before(TOTAL))
        first = point(self._claim(f"no_{premise}")) if premise not in ("change", self._way) else []
        first += changes.moved(*total) or changes.level(*total)
        leaders = [
            (at, line) for at in range(self._summary.levels) if (line := followed(self._summary, self._splits, at))
        ]
        trail = [self._contributed(at, line, ends=not at and not self._has_share(line)) for at, line in leaders]
        # Where one group exceeds the whole change, a reader asks at once what went the other way.
        if self._change and any(line.contribution / self._change > 1 for at, line in leaders if not at):
            opposed = [line for line in self._splits[0].named if line.contribution * self._change < 0]
            trail += [self._contributed(0, line, "against") for line in opposed[:1]]
        effects = self._paradox() + self._effects() if self._ratio else []
        return in_paragraphs(first, effects, trail) if self._paradox() else in_paragraphs(first, trail, effects)

    def _bridge(self, part: int) -> Told:
        split, way = self._splits[part], -1 if self._change < 0 else 1
        floor = max(abs(line.contribution) for line in split.named) * NOTABLE
        along, against = ([x for x in split.named if x.contribution * way * side > floor] for side in (1, -1))
        lines = [self._contributed(part, line, ends=True) for line in along[:2] or split.named[:1]]
        lines += [self._contributed(part, line, "against", ends=True) for line in against[:1] if along and self._change]
        alone = along and (len(along) == 1 or abs(along[0].contribution - along[1].contribution) > LEVEL)
        if alone and self._change and len(split.named) == len(split.lines):
            return point(self._claim("largest", part, along[0].key), self._claim(self._way)), lines
        return self._heading("neutral", part), lines

    def _rate_and_mix(self, part: int) -> Told:
        split, lines = self._splits[part], self._paradox() + self._effects()
        leaders = (max(split.named, key=lambda line: abs(getattr(line, aspect))) for aspect in ("rate", "mix"))
        for line in dict.fromkeys(leaders):
            lines += point(self._claim("rate", part, line.key), self._claim("mix", part, line.key))
        lead = abs(split.whole.rate) - abs(split.whole.mix)
        if abs(lead) <= LEVEL or self._summary.parts[part].withheld:
            return self._heading("neither_leads", part), lines
        return point(self._claim("rate_leads" if lead > 0 else "mix_leads")), lines

    def _views(self, first: int) -> Told:
        parts = range(first, min(first + 2, len(self._splits)))
        return self._heading("views", 0), [self._contributed(part, self._splits[part].named[0]) for part in parts]

    def _contributed(self, part: int, line: Line, *more: str, ends: bool = False) -> Point:
        aspects, overall = ["contribution", *more], []
        if not ends and self._has_share(line):
            aspects, overall = [*aspects, "portion"], [self._claim(self._way)]
        elif ends and None not in line.values:
            aspects += ENDS
        elif ends:
            keys, cells = {self._parts[part].summary.dimensions[0]: line.key or ""}, self._parts[part].cells
            absent = (("came", True), ("left", False))
            aspects += [name for name, prior in absent if cells.group(Cell(keys=keys, prior=prior)) is None]
        return Point(claims=(*(self._claim(aspect, part, line.key) for aspect in aspects), *overall))

    def _has_share(self, line: Line) -> bool:
        """A share that is negative, or above the whole, would puzzle more than it tells."""
        return bool(self._change) and 0 < line.contribution / self._change <= 1

    def _paradox(self) -> list[Point]:
        if not (self._ratio and paradox(self._splits[0])):
            return []
        return point(self._claim("each_fell" if self._change > 0 else "each_rose"), self._claim(self._way))

    def _effects(self) -> list[Point]:
        """None beside withheld groups: they are one row, in which their mix would count as rate."""
        return [] if self._summary.parts[0].withheld else point(self._claim("rate"), self._claim("mix"))

    def _heading(self, key: str, part: int) -> list[Point]:
        names, say, own = self._parts[part].names, phrases(self._ask.language), self._summary.parts[part]
        words = say[key].format(dimension=names.dimension(own.summary.dimensions[0]))
        return [Point(text=capital(within(names, own.within) + words))]

    def _claim(self, aspect: str, part: int = 0, key: str | None = None) -> Claim:
        return claim(self._summary, aspect, part, key)
