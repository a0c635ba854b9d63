"""The author of a pack: its key messages, its risk-appetite table and its document."""

from decimal import Decimal
from typing import Any

from iris_wot.jobs.dossier.author import Author, Row
from iris_wot.jobs.dossier.worded.opening import single_filters
from iris_wot.jobs.pack.agenda import MAX_MESSAGES, Agenda, leading
from iris_wot.jobs.pack.appetite import Standing, standing
from iris_wot.jobs.pack.narration import headline, write_section
from iris_wot.jobs.pack.phrases import phrases
from iris_wot.reports.content import ChartType, ReportContent, Section
from iris_wot.reports.document.charts.fit import best_chart, fit_charts, form_faults
from iris_wot.reports.dossier.parts import Aspect, Dossier
from iris_wot.reports.figures import Undefined
from iris_wot.reports.recipes import Recipe
from iris_wot.warehouse.result import DataResult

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

    def _headlines(self) -> list[str]:
        found: dict[int, list[str]] = {}
        for part, at in leading(self.agenda):
            pen = self.pens[part]
            found.setdefault(part, []).extend(headline(pen, pen.query.metrics[at]))
        return [" ".join(lines) for lines in found.values()]

    def _narrow_headlines(self) -> list[str]:
        """For a pack with no section on the whole book: those whose filter a sentence can name."""
        pens = (self.pens[item.part] for item in self.agenda.sections)
        lines = (" ".join(headline(pen, pen.query.metrics[0])) for pen in pens if single_filters(pen))
        return list(dict.fromkeys(lines))[:MAX_MESSAGES]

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
