"""The author of a pack: its key messages, its risk-appetite table and its document."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

from iris_wot.jobs.dossier.author import Author, Row, Table
from iris_wot.jobs.pack.agenda import Agenda, Item
from iris_wot.jobs.pack.appetite import Standing, standing
from iris_wot.jobs.pack.narration import headline, write_section
from iris_wot.jobs.pack.phrases import phrases
from iris_wot.jobs.report.opening import single_filters
from iris_wot.reports import exhibits
from iris_wot.reports.content import ChartType, ReportContent, Section
from iris_wot.reports.document.charts.draw import Chart, draw
from iris_wot.reports.document.charts.fit import best_chart, fit_charts, form_faults
from iris_wot.reports.document.html import LONG_TABLE, Provenance
from iris_wot.reports.dossier.parts import Aspect, Content, Dossier
from iris_wot.reports.figures import Undefined
from iris_wot.reports.nouns import capital
from iris_wot.reports.recipes import Recipe
from iris_wot.reports.words import words
from iris_wot.warehouse.result import DataResult

MAX_MESSAGES = 6
COLUMNS = ("measure", "group", "current", "prior", "side", "limit", "headroom", "status")


class Secretary(Author):
    job = "pack"
    guide = (
        "This is a committee pack. Its executive summary is the key messages, one short paragraph each, the limits "
        "first. Every breach must be among them. A statement about a limit can be checked only in the draft's own "
        "kinds of sentence, so keep their wording. Each section is about its own table and has one chart. In a key "
        "message, name the metric in every sentence, and the period too where the figure comes from a trend."
    )

    def __init__(self, ask: Agenda, dossier: Dossier) -> None:
        super().__init__(ask, dossier)
        self.agenda, self.words = ask, phrases(ask.language)
        self.standings = [standing(limit, self.pens[limit.part].book) for limit in ask.limits]

    def draft(self) -> ReportContent:
        body: list[Section] = []
        for item in self.agenda.sections:
            body.append(write_section(self.pens[item.part], item.show == "change", [each.title for each in body]))
        messages = [*self._on_limits(), *(self._headlines() or self._narrow_headlines())] or [self.words["no_limits"]]
        for at in range(len(self.standings)):
            self._on_limit(at)  # so that a model has the figures of those that the draft passes over
        return ReportContent(title=self.ask.title, executive_summary="\n\n".join(messages), sections=tuple(body))

    def form_faults(self, index: int, section: Section) -> list[str]:
        return form_faults(section, self.pens[self.agenda.sections[index].part].cells)

    def charts_for(self, index: int, section: Section) -> list[ChartType]:
        cells = self.pens[self.agenda.sections[index].part].cells
        return list(dict.fromkeys([best_chart(section, cells), *fit_charts(section, cells)]))

    def work_out(self, part: int, aspect: Aspect, recipe: Recipe) -> dict[str, Any]:
        if aspect != "limit" or recipe.count is None or recipe.count >= len(self.standings):
            raise Undefined("This pack has no such limit.")
        own = self.standings[recipe.count]
        label = self.words["worst"].format(end=self.words["limit"], who=own.limit.name)
        return {"value": own.limit.value, "unit": own.unit, "label": label, "formula": self.words["from_file"]}

    def result(self) -> DataResult:
        """The risk-appetite table."""
        cells = ([f"{cell:f}" if isinstance(cell, Decimal) else cell for cell in row] for row in self._appetite())
        return DataResult(columns=COLUMNS, rows=tuple(dict(zip(COLUMNS, row, strict=True)) for row in cells))

    def tables(self) -> list[Table]:
        found: list[Table] = [(self.words["appetite"], list(COLUMNS), self._appetite())] if self.standings else []
        for item in self.agenda.sections:
            part = self.dossier.parts[item.part]
            columns, metrics = list(part.result.columns), part.summary.metrics
            rows: list[Row] = [
                [Decimal(cell) if isinstance(cell := row[name], str) and name in metrics else cell for name in columns]
                for row in part.result.rows
            ]
            found.append((item.heading, columns, rows))
        return found

    def render(self, question: str, content: Content, origin: Provenance) -> str:
        items, house = self.agenda.sections, words(self.ask.language)
        tiles = self._leading()
        withheld = [self.words["withheld"]] * any(part.summary.withholds() for part in self.dossier.parts)
        method = self.method(range(len(self.pens)))
        method = [(head, withheld[0] if withheld and head == house["suppression"] else text) for head, text in method]
        limited = [line for pen in self.pens for line in exhibits.cautions(pen.names, withheld=False)]
        return self.page(
            "pack.html",
            question,
            content,
            origin,
            say=house | self.words,
            items=items,
            asked=[self.dossier.parts[item.part] for item in items],
            key_figures=[exhibits.key_figures(self.pens[part].book)[at] for part, at in tiles],
            tile_parts=[part for part, _ in tiles],
            cautions=[*dict.fromkeys(limited), *withheld],
            suppressions=[exhibits.suppression(self.pens[item.part].names) for item in items],
            appetite=[self._shown(own) for own in self.standings],
            charts=[self._chart(*pair) for pair in zip(items, content.sections, strict=True)],
            tables=[exhibits.data_table(self.dossier.parts[i.part].result, self.pens[i.part].names) for i in items],
            long_rows=LONG_TABLE,
            method=method,
        )

    def _leading(self) -> list[tuple[int, int]]:
        """The metrics of the whole book that head the pack, each as its part and its place there.

        Those that lead a section come first, then those under a limit.
        """
        limited = {self.agenda.queries[limit.part].metrics[0] for limit in self.agenda.limits}
        found: dict[str, tuple[int, int]] = {}
        for item in self.agenda.sections:
            for at, metric in enumerate(() if (query := self.agenda.queries[item.part]).filters else query.metrics):
                if at < exhibits.MAX_KEY_FIGURES and (not at or metric in limited):
                    found.setdefault(metric, (item.part, at))
        kept = sorted(found.values(), key=lambda place: place[1] > 0)[:MAX_MESSAGES]
        return [place for place in found.values() if place in kept]

    def _headlines(self) -> list[str]:
        found: dict[int, list[str]] = {}
        for part, at in self._leading():
            pen = self.pens[part]
            found.setdefault(part, []).extend(headline(pen, pen.query.metrics[at]))
        return [" ".join(lines) for lines in found.values()]

    def _narrow_headlines(self) -> list[str]:
        """For a pack with no section on the whole book: those whose filter a sentence can name."""
        pens = (self.pens[item.part] for item in self.agenda.sections)
        lines = (" ".join(headline(pen, pen.query.metrics[0])) for pen in pens if single_filters(pen))
        return list(dict.fromkeys(lines))[:MAX_MESSAGES]

    def _chart(self, item: Item, section: Section) -> Chart:
        pen = self.pens[item.part]
        chart = draw(section, pen.query, pen.names)
        return replace(chart, caption=chart.caption + (f",{where}" if (where := self.narrowing(item.part)) else ""))

    def _on_limits(self) -> list[str]:
        if not self.standings:
            return []
        by_status = {
            status: [at for at, own in enumerate(self.standings) if own.status == status]
            for status in ("breach", "watch", "unknown")
        }
        count = len(by_status["breach"])
        key = {0: "none_known" if by_status["unknown"] else "none_breached", 1: "one_breached"}.get(count, "breached")
        key += "_or_more" * bool(count and by_status["unknown"])
        tally = [self.words[key].format(count=count, all=len(self.standings))] * (len(self.standings) > 1 or not count)
        breaches, *others = ([self._on_limit(at) for at in places] for places in by_status.values())
        return [" ".join(lines) for lines in ([*tally, *breaches], *others) if lines]

    def _on_limit(self, at: int) -> str:
        own = self.standings[at]
        if own.status == "unknown":
            return self.words["says_unknown"].format(name=own.limit.name)
        pen = self.pens[own.limit.part]
        bound = self.special(own.limit.part, "limit", Recipe(kind="value", metric=own.recipe.metric, count=at))
        value, (written, limit) = pen.book.add(own.recipe), self._apart(own)
        who = "" if own.worst is None else f" ({pen.names.key(pen.query.dimensions[0], own.worst)})"
        who += self.words["or_more"] * (own.unseen and own.limit.top is not None)
        return self.words[f"says_{own.status}"].format(
            name=own.limit.name, value=f"{written} [{value.id}]", who=who, limit=f"{limit} [{bound.id}]"
        )

    def _apart(self, own: Standing) -> list[str]:
        """With the digits that it takes to see on which side of the limit the value lies."""
        if own.current is None:
            return ["–", self.formats.short(own.limit.value, own.unit)]
        return self.formats.apart([(own.current, own.unit), (own.limit.value, own.unit)])

    def _appetite(self) -> list[Row]:
        return [
            [s.limit.name, s.worst, s.current, s.prior, s.limit.side, s.limit.value, s.headroom, s.status]
            for s in self.standings
        ]

    def _shown(self, own: Standing) -> dict[str, Any]:
        limit, names, say = own.limit, self.pens[own.limit.part].names, self.words
        current, bound = self._apart(own)
        notes = []
        if own.worst is not None:
            who = names.key(names.cells.summary.dimensions[0], own.worst)
            notes.append(say["worst"].format(end=say[limit.side], who=who))
        if own.unseen:
            notes.append(say["of_shown"])
        if limit.watch is not None:
            notes.append(say[f"watch_{limit.side}"].format(level=self.formats.short(limit.watch, own.unit)))
        room = own.headroom
        return {
            "name": limit.name,
            "note": capital(" · ".join(notes)),
            "current": current,
            "prior": "–" if own.prior is None else self.formats.short(own.prior, own.unit),
            "side": "≤" if limit.side == "max" else "≥",
            "limit": bound,
            "headroom": "–" if room is None else self.formats.short(room, "gap" if own.unit == "percent" else own.unit),
            "status": own.status,
        }
