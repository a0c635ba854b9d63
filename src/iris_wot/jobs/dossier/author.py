"""The author's side of a dossier: one series of figures over all its parts, and what each job must supply."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, ClassVar

from iris_wot.jobs.dossier.worded.book import Book
from iris_wot.jobs.dossier.worded.opening import selection
from iris_wot.jobs.dossier.worded.pen import Pen
from iris_wot.reports.citations import CITATION, finder, prose
from iris_wot.reports.content import ChartType, ReportContent, Section
from iris_wot.reports.dossier.parts import Ask, Aspect, Content, Dossier, PartFigure
from iris_wot.reports.figures import Undefined, style
from iris_wot.reports.recipes import Figure, Recipe
from iris_wot.warehouse.result import DataResult

Row = list[str | Decimal | int | None]


class _Shelf(Book):
    """A part's book, whose figures are numbered with those of all the others."""

    def __init__(self, author: "Author", part: int) -> None:
        super().__init__(author.dossier.parts[part].summary, author.ask.language)
        self._author, self._part = author, part

    def add(self, recipe: Recipe) -> Figure:
        figure, author = super().add(recipe), self._author
        if figure.id not in author.figures:
            label = figure.label + author.narrowing(self._part)
            author.figures[figure.id] = PartFigure(**dict(figure) | {"label": label, "part": self._part})
        return figure

    def _next_id(self) -> str:
        return f"F{len(self._author.figures) + 1}"


class Author(ABC):
    job: ClassVar[str]
    guide: ClassVar[str]
    """For a model: what this kind of document must say, and in which sentences."""

    def __init__(self, ask: Ask, dossier: Dossier) -> None:
        self.ask, self.dossier = ask, dossier
        self.figures: dict[str, PartFigure] = {}
        self.pens = [Pen(part.query, _Shelf(self, at)) for at, part in enumerate(dossier.parts)]
        self.formats = self.pens[0].names.formats
        self._special: dict[tuple[int, Aspect, str], PartFigure] = {}

    @abstractmethod
    def draft(self) -> ReportContent:
        """What the rules would write."""

    @abstractmethod
    def result(self) -> DataResult: ...

    @abstractmethod
    def charts_for(self, index: int, section: Section) -> list[ChartType]:
        """The kinds that fit a section, best first."""

    @abstractmethod
    def work_out(self, part: int, aspect: Aspect, recipe: Recipe) -> dict[str, Any]:
        """The `value`, `unit`, `label` and `formula` of a figure that only this job defines."""

    def form_faults(self, index: int, section: Section) -> list[str]:
        """What keeps any chart of a section from being drawn."""
        return []

    def special(self, part: int, aspect: Aspect, recipe: Recipe) -> PartFigure:
        key = part, aspect, recipe.model_dump_json()
        if key not in self._special:
            period, name = self.dossier.parts[part].summary.current.period.label, f"F{len(self.figures) + 1}"
            own = self.work_out(part, aspect, recipe)
            figure = PartFigure(**dict(recipe) | own | {"id": name, "period": period, "part": part, "aspect": aspect})
            self._special[key] = self.figures[name] = figure
        return self._special[key]

    def narrowing(self, part: int) -> str:
        """` for Marseille`, where a part is about less than the whole dossier."""
        own, first = self.dossier.parts[part], self.dossier.parts[0]
        shared = self.dossier.levels and own.query.filters == first.query.filters
        return "" if shared else selection(self.pens[part])

    def written(self, figure: Figure) -> str:
        aspect = getattr(figure, "aspect", None)
        if aspect in ("contribution", "rate", "mix"):
            return self.formats.signed(figure.value, figure.unit)
        return self.formats.short(figure.value, "share" if aspect == "portion" else style(figure))

    def cite(self, figure: Figure) -> str:
        return f"{self.written(figure)} [{figure.id}]"

    def carry_over(self, earlier: Content, same_parts: bool) -> dict[str, str]:
        """Enters an earlier lap's figures, recomputed, and maps each old id to the new."""
        renamed = dict.fromkeys((figure.id for figure in earlier.figures), "withdrawn")
        for old in earlier.figures if same_parts else ():
            recipe = Recipe(**{name: getattr(old, name) for name in Recipe.model_fields})
            try:
                new = self.special(old.part, old.aspect, recipe) if old.aspect else self.pens[old.part].book.add(recipe)
            except Undefined:
                continue
            renamed[old.id] = new.id
        return renamed

    def finish(self, words: ReportContent) -> Content:
        """Attaches the cited figures, numbered in the order of reading. A citation of no figure stays one."""
        pattern = finder(self._keys())
        cited = dict.fromkeys(
            name for _, text in prose(words) for name in pattern.findall(text) if name in self.figures
        )
        ids = {old: f"F{place}" for place, old in enumerate(cited, 1)}

        def renumbered(text: str) -> str:
            return pattern.sub(lambda match: f"[{ids[match[1]]}]" if match[1] in ids else match[0], text)

        sections = [
            each.model_copy(update={"title": renumbered(each.title), "content": renumbered(each.content)})
            for each in words.sections
        ]
        return Content(
            job=self.job,
            title=renumbered(words.title),
            executive_summary=renumbered(words.executive_summary),
            sections=tuple(sections),
            methodology_note=renumbered(words.methodology_note),
            figures=tuple(self.figures[old].model_copy(update={"id": new}) for old, new in ids.items()),
        )

    def _keys(self) -> Sequence[str]:
        return [key for part in self.dossier.parts for key in part.keys if CITATION.search(key)]
