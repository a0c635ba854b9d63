"""The author of an explanation: its figures, its words and its rows."""

from decimal import Decimal, localcontext
from typing import Any

from iris_wot.jobs.dossier.author import Author, Row
from iris_wot.jobs.dossier.worded import changes, opening
from iris_wot.jobs.dossier.worded.pen import value
from iris_wot.jobs.explanation.choice import paradox
from iris_wot.jobs.explanation.contributions import Line, followed, shown_lines, splits
from iris_wot.jobs.explanation.inquiry import Inquiry, layout
from iris_wot.jobs.explanation.phrases import phrases
from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.content import ChartType, ReportContent, Section
from iris_wot.reports.dossier.parts import Aspect, Dossier
from iris_wot.reports.figures import PLACES, Undefined
from iris_wot.reports.formats import EXACT
from iris_wot.reports.nouns import capital, listed
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.warehouse.result import DataResult

#: A group that moves less than this part of what the leader does gets no sentence.
NOTABLE = Decimal("0.15")


class Explainer(Author):
    job = "explanation"
    guide = (
        "This is an explanation of a change. Say where it sits and never why it happened. If the draft opens by "
        "saying that the metric did not rise or fall, keep that sentence. A contribution, a share of the change, a "
        "rate effect or a mix effect can be checked only in the draft's own kinds of sentence: keep their wording, "
        "and choose which to give, about which groups and in which order. Write a contribution with its sign. Name "
        "every group that was drilled into: `Within A and B, C contributed ...`."
    )

    def __init__(self, ask: Inquiry, dossier: Dossier) -> None:
        super().__init__(ask, dossier)
        self.inquiry, self.metric, self.words = ask, ask.metric, phrases(ask.language)
        self.splits, self.names = splits(dossier.parts), self.pens[0].names
        self.ratio = self.names.catalog.metrics[self.metric].kind == "ratio"
        own = self.names.unit(self.metric)
        self.unit = "points" if own == "percent" else own
        self.change = self.splits[0].change
        self.moved = "rise" if self.change > 0 else "fall" if self.change else "change"

    def draft(self) -> ReportContent:
        pen, prior = self.pens[0], before(TOTAL)
        where = opening.single_filters(pen)
        first = [self._say(f"not_{self.inquiry.premise}")] if self.inquiry.premise not in ("change", self.moved) else []
        first += changes.moved(pen, self.metric, TOTAL, prior, where=where) or [
            changes.state(pen, self.metric, TOTAL, prior, where)
        ]
        leaders = [(at, line) for at in range(self.dossier.levels) if (line := self.followed(at))]
        trail = [self._contributed(at, line, went=not at and not self._has_share(line)) for at, line in leaders]
        trail += self._offset()
        effects = [*self._paradox(), *self._effects()] if self.ratio else []
        paragraphs = (first, effects, trail) if self._paradox() else (first, trail, effects)
        summary = "\n\n".join(" ".join(lines) for lines in paragraphs if lines)
        writers = {"bridge": self._bridge, "effects": self._rate_and_mix, "views": self._views}
        sections = []
        for kind, part in layout(self.dossier):
            title, lines = writers[kind](part)
            sections.append(
                Section(
                    title=title.removesuffix("."),
                    content=" ".join(lines),
                    chart_type="table" if kind == "views" else "bar",
                    chart_columns=(self.metric,),
                )
            )
        for part, split in enumerate(self.splits[: self.dossier.levels]):
            for line in shown_lines(split):
                self._contributed(part, line, went=True)
        return ReportContent(title=self.ask.title, executive_summary=summary, sections=tuple(sections))

    def charts_for(self, index: int, section: Section) -> list[ChartType]:
        return ["table" if layout(self.dossier)[index][0] == "views" else "bar"]

    def result(self) -> DataResult:
        """The first cut. What is withheld is one row, whose group is null."""
        columns, rows = self._rows(0)
        cells = ([f"{cell:f}" if isinstance(cell, Decimal) else cell for cell in row] for row in rows)
        return DataResult(columns=tuple(columns), rows=tuple(dict(zip(columns, row, strict=True)) for row in cells))

    def work_out(self, part: int, aspect: Aspect, recipe: Recipe) -> dict[str, Any]:
        split, key = self.splits[part], next(iter(recipe.of.keys.values()), None)
        line = split.whole if key is None else split.line(key)
        if line is None or aspect == "limit" or (aspect == "portion" and not self.change):
            raise Undefined(f"{key} has no contribution of its own.")
        dimension = self.dossier.parts[part].summary.dimensions[0]
        who = (
            self.names.key(dimension, key)
            if key
            else self.words["by"].format(dimension=self.names.dimension(dimension))
        )
        path = [self.names.key(*step) for step in self.dossier.parts[part].within]
        label = f"{capital(self.words['share' if aspect == 'portion' else aspect])}: {' › '.join([*path, who])}"
        with localcontext(EXACT):
            amount = (
                (line.contribution / self.change).quantize(PLACES) if aspect == "portion" else getattr(line, aspect)
            )
        unit = "percent" if aspect == "portion" else self.unit
        formula = self.words["sum"] if key is None else self._formula(aspect, line)
        return {"value": amount, "unit": unit, "label": label.removesuffix(", "), "formula": formula}

    def _formula(self, aspect: Aspect, line: Line) -> str:
        def exact(number: Decimal | None, unit: str = self.names.unit(self.metric)) -> str:
            text = self.formats.exact(number or Decimal(0), unit)
            return f"({text})" if number and number < 0 else text

        (r0, r1), (w0, w1) = line.values, (exact(weight, "percent") for weight in line.weights)
        if aspect == "portion":
            return f"{exact(line.contribution, self.unit)} ÷ {exact(self.change, self.unit)}"
        if not self.ratio:
            return f"{exact(r1)} − {exact(r0)}"
        if aspect == "contribution":
            return (
                f"{self.words['rate']} {exact(line.rate, self.unit)} + {self.words['mix']} {exact(line.mix, self.unit)}"
            )
        r0, r1 = r1 if r0 is None else r0, r0 if r1 is None else r1
        if aspect == "rate":
            return f"({w0} + {w1}) ÷ 2 × ({exact(r1)} − {exact(r0)})"
        all0, all1 = map(exact, self.splits[0].whole.values)
        return f"({w1} − {w0}) × ({exact(r0)} + {exact(r1)} − {all0} − {all1}) ÷ 2"

    def _rows(self, part: int) -> tuple[list[str], list[Row]]:
        columns = [self.dossier.parts[part].summary.dimensions[0], "before", "now", "contribution"]
        rows: list[Row] = []
        for line in self.splits[part].lines:
            amounts = [line.contribution, *[line.rate, line.mix] * self.ratio]
            money = self.unit == "money" and not self.ratio
            amounts = [a.quantize(Decimal("0.01"), context=EXACT) if money else a.normalize(EXACT) for a in amounts]
            rows.append([line.key, *line.values, *(Decimal(f"{amount:f}") for amount in amounts)])
        return columns + ["rate_effect", "mix_effect"] * self.ratio, rows

    def _say(self, *keys: str, part: int = 0, **slots: object) -> str:
        """A sentence about a part, which opens with the groups that it lies within."""
        own = self.dossier.parts[part]
        dimension = self.names.dimension(own.summary.dimensions[0])
        path = listed([self.names.entity(*step) for step in own.within], self.ask.language)
        within = self.words["within"].format(who=path) if path else ""
        slots |= {"m": self.names.metric(self.metric), "dimension": dimension, "change": self.words[self.moved]}
        return capital(within + "".join(self.words[key] for key in keys).format_map(slots)) + "."

    def _cell(self, part: int, line: Line) -> Cell:
        return Cell(keys={} if line.key is None else {self.dossier.parts[part].summary.dimensions[0]: line.key})

    def _figure(self, part: int, aspect: Aspect, line: Line) -> str:
        recipe = Recipe(kind="difference", metric=self.metric, of=self._cell(part, line))
        return self.cite(self.special(part, aspect, recipe))

    def _who(self, part: int, line: Line) -> str:
        return self.pens[part].names.who(self._cell(part, line))

    def _has_share(self, line: Line) -> bool:
        """A share that is negative, or above the whole, would puzzle more than it tells."""
        return bool(self.change) and 0 < line.contribution / self.change <= 1

    def _contributed(self, part: int, line: Line, *opening: str, went: bool = False) -> str:
        keys, slots = [*opening, "contributed"], {"amount": self._figure(part, "contribution", line)}
        if not went and self._has_share(line):
            keys.append("portion")
            slots["portion"] = self._figure(part, "portion", line)
        if went and None not in line.values:
            cell, book = self._cell(part, line), self.pens[part].book
            ends = [book.add(value(self.metric, each)) for each in (before(cell), cell)]
            texts = self.formats.apart([(end.value, end.unit) for end in ends])
            keys.append("went")
            slots["before"], slots["now"] = (f"{text} [{end.id}]" for text, end in zip(texts, ends, strict=True))
        elif went:
            present = (
                self.pens[part].cells.group(Cell(keys=self._cell(part, line).keys, prior=p)) for p in (True, False)
            )
            keys += [key for key, group in zip(("came", "left"), present, strict=True) if group is None]
        return self._say(*keys, part=part, who=self._who(part, line), **slots)

    def followed(self, part: int) -> Line | None:
        return followed(self.dossier, self.splits, part)

    def _offset(self) -> list[str]:
        """Where one group exceeds the whole change, a reader asks at once what went the other way."""
        first, split = self.followed(0), self.splits[0]
        if not (first and self.change and first.contribution / self.change > 1):
            return []
        return [self._contributed(0, x, "against") for x in split.named if x.contribution * self.change < 0][:1]

    def _paradox(self) -> list[str]:
        return [self._say(f"paradox_{self.moved}")] if self.ratio and paradox(self.splits[0]) else []

    def _effects(self) -> list[str]:
        """None beside withheld groups: they are one row, in which their mix would count as rate."""
        if self.dossier.parts[0].withheld:
            return []
        whole = self.splits[0].whole
        return [self._say("by", "effects", rate=self._figure(0, "rate", whole), mix=self._figure(0, "mix", whole))]

    def _bridge(self, part: int) -> tuple[str, list[str]]:
        split, way = self.splits[part], -1 if self.change < 0 else 1
        floor = max(abs(line.contribution) for line in split.named) * NOTABLE
        along, against = ([x for x in split.named if x.contribution * way * side > floor] for side in (1, -1))
        lines = [self._contributed(part, line, went=True) for line in along[:2] or split.named[:1]]
        lines += [self._contributed(part, line, "against", went=True) for line in against[:1] if along and self.change]
        alone = along and (len(along) == 1 or along[0].contribution != along[1].contribution)
        if alone and self.change and len(split.named) == len(split.lines):
            return self._say("largest", part=part, who=self._who(part, along[0])), lines
        return self._say("neutral", part=part), lines

    def _rate_and_mix(self, part: int) -> tuple[str, list[str]]:
        split, lines = self.splits[part], [*self._paradox(), *self._effects()]
        rate, mix = abs(split.whole.rate), abs(split.whole.mix)
        leaders = (max(split.named, key=lambda line: abs(getattr(line, aspect))) for aspect in ("rate", "mix"))
        for line in dict.fromkeys(leaders):
            figures = {"rate": self._figure(part, "rate", line), "mix": self._figure(part, "mix", line)}
            lines.append(self._say("own_effects", part=part, who=self._who(part, line), **figures))
        told = rate != mix and not self.dossier.parts[part].withheld
        return self._say("neither_leads" if not told else "rate_leads" if rate > mix else "mix_leads"), lines

    def _views(self, first: int) -> tuple[str, list[str]]:
        parts = range(first, min(first + 2, len(self.splits)))
        by = ["by"] * (self.ask.language == "en")  # French names a group with its dimension
        return self._say("views"), [self._contributed(part, self.splits[part].named[0], *by) for part in parts]
