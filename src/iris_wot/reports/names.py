"""What a report calls the metrics, groups and periods of one summary."""

import re
from collections.abc import Mapping
from datetime import timedelta

from iris_wot.reports import shapes
from iris_wot.reports.cells import Cells
from iris_wot.reports.dates import as_at, day_name, during, period_name
from iris_wot.reports.formats import NBSP, Formats
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.catalog import PERIOD, Language, Text
from iris_wot.warehouse.nouns import Noun, listed, noun
from iris_wot.warehouse.periods import Period, between
from iris_wot.warehouse.result import Slice
from iris_wot.warehouse.terms import CLOSED, FROM, LINE, NEW, OTHER, TO

_PERIOD = Text(en="period", fr="période")
#: By the form of a step's label.
_GRAINS = {
    r"(FY)?\d{4}": Text(en="year", fr="année"),
    r"\w+-H\d": Text(en="half-year", fr="semestre"),
    r"\w+-Q\d": Text(en="quarter", fr="trimestre"),
    r"\d{4}-\d\d": Text(en="month", fr="mois"),
}
#: The values that a migration and a roll-forward add to the data's own.
_MOVES = {
    NEW: Text(en="New", fr="Entrées"),
    CLOSED: Text(en="Closed", fr="Sorties"),
    OTHER: Text(en="Out of scope", fr="Hors périmètre"),
}
_LINES = {
    "opening": Text(en="Opening", fr="Ouverture"),
    "transfers": Text(en="Transfers", fr="Transferts"),
    "new": _MOVES[NEW],
    "increases": Text(en="Increases", fr="Hausses"),
    "decreases": Text(en="Decreases", fr="Baisses"),
    "closed": _MOVES[CLOSED],
    "written_off": Text(en="Written off", fr="Passages en pertes"),
    "closing": Text(en="Closing", fr="Clôture"),
}
#: By the ends that a cell of a migration has: in a sentence, and in a label.
_MOVED = {
    (True, True): (Text(en="the move from {0} to {1}", fr="le passage de {0} à {1}"), Text(en="{0} → {1}")),
    (True, False): (Text(en="the moves from {0}", fr="le flux issu de {0}"), Text(en="from {0}", fr="depuis {0}")),
    (False, True): (Text(en="the moves to {0}", fr="le flux vers {0}"), Text(en="to {0}", fr="vers {0}")),
}


class Names:
    def __init__(self, cells: Cells, language: Language) -> None:
        self.cells, self.catalog = cells, cells.catalog
        self.language: Language = language
        self.formats = Formats(language, cells.catalog.currency)
        self.moving = shapes.movement_axes(cells.summary)
        self._added = {name: self._added_to(name) for name in self.moving}

    def metric(self, name: str) -> Noun:
        return noun(self.catalog.metrics[name].label.to(self.language), self.language)

    def brief(self, metric: str) -> Noun:
        """The stock of a migration or a roll-forward, or a share without what it is within."""
        own = self.catalog.metrics[metric]
        return noun(((own.derived and own.derived.brief) or own.label).to(self.language), self.language)

    def unit(self, metric: str) -> str:
        return self.catalog.metrics[metric].unit

    def dimension(self, name: str) -> str:
        if name != PERIOD:
            return self.catalog.dimensions[name].label.to(self.language)
        fits = (word for form, word in _GRAINS.items() if all(re.fullmatch(form, label) for label in self.cells.steps))
        return next(fits, _PERIOD).to(self.language)

    def plural(self, name: str) -> str:
        if name == PERIOD:
            return self.dimension(name).removesuffix("s") + "s"
        plural = self.catalog.dimensions[name].plural
        if plural and (self.language == "en" or plural.fr):
            return plural.to(self.language)
        label = self.dimension(name)
        return f"valeurs de « {label} »" if self.language == "fr" else f"{label} groups"

    def by(self, dimensions: tuple[str, ...]) -> str:
        """` by region and year`, or nothing."""
        word = " par " if self.language == "fr" else " by "
        ordered = sorted(dimensions, key=lambda name: name == PERIOD)
        return word + listed([self.dimension(name) for name in ordered], self.language) if dimensions else ""

    def key(self, dimension: str, key: str, brief: bool = False) -> str:
        """A value of a dimension where a heading already says what it is."""
        if dimension == PERIOD:
            return period_name(self.cells.steps[key], self.language, brief) if key in self.cells.steps else key
        if added := self._added.get(dimension, {}).get(key):
            return added
        unit = self.catalog.dimensions[dimension].unit
        if not (unit and re.fullmatch(r"[\d.]+", key)):
            return key
        return (
            f"1 {unit.en.removesuffix('s')}"
            if (key, self.language) == ("1", "en")
            else f"{key} {unit.to(self.language)}"
        )

    def end(self, dimension: str, key: str) -> str:
        """Where a move starts or ends, in a sentence."""
        name = self.key(dimension, key)
        if re.fullmatch(r"[A-Z]\w* \d\w*|[A-Z\d+-]+", name):
            return name
        return f"«{NBSP}{name}{NBSP}»" if self.language == "fr" else f"“{name}”"

    def entity(self, dimension: str, key: str) -> str:
        """A value of a dimension in a sentence.

        A proper name stands alone in English, a code needs its dimension, and a common word is quoted. French always
        gives it a noun, so that the verb has a singular subject and the name needs no article that we cannot know.
        """
        label, name, french = self.dimension(dimension), self.key(dimension, key), self.language == "fr"
        if dimension in self.moving:
            if dimension != LINE:
                return self._move({dimension: key}, brief=False)
            return f"la ligne «{NBSP}{name}{NBSP}»" if french else f"the “{name}” line"
        if label.lower() in name.lower().split():
            return name
        if shapes.is_grouping(self.catalog, dimension):
            if " " in key or not key[:1].isalnum():
                return f"la tranche «{NBSP}{name}{NBSP}»" if french else f"the “{name}” band"
            return f"{noun(label, 'fr', 'groupe').the if french else label} {name}"
        if re.fullmatch(r"[a-zà-ÿ_ -]{3,}", key):
            return f"la catégorie «{NBSP}{name}{NBSP}»" if french else f"the “{name}” category"
        if french:
            return noun(label, "fr", "groupe").the + (f" «{NBSP}{name}{NBSP}»" if " " in label else f" {name}")
        return name if len(key) > 2 and key != key.lower() else f"{label} {name}"

    def who(self, cell: Cell) -> str:
        """The entity of a cell, without its period."""
        first, *others = self._axes(cell) or [""]
        who = first and self.entity(first, cell.keys[first])
        if move := self._move(cell.keys, brief=False):
            who, others = move, [name for name in self._axes(cell) if name not in (FROM, TO)]
        return who + f" ({', '.join(self._qualifier(name, cell.keys[name]) for name in others)})" * bool(others)

    def when(self, metric: str, cell: Cell) -> str:
        """`in 1997` for a flow, `at 31 December 1997` for a stock. A step goes by its name where it can."""
        if step := self.cells.steps.get(cell.keys.get(PERIOD, "")):
            closing = self.cells.partial(cell) and self.cells.summary.closings.get(step.label)
            if closing and self.catalog.is_stock(metric):
                return as_at(closing, self.language)
            return during(step, self.language)
        part = self.cells.slice(cell.prior)
        if self.catalog.is_stock(metric) and part.closing:
            return as_at(part.closing, self.language)
        return during(self._window(metric, part), self.language)

    def date(self, metric: str, cell: Cell) -> str:
        """As `when`, for a heading."""
        if PERIOD in cell.keys:
            if self.catalog.is_stock(metric) and (closing := self.cells.summary.closings.get(cell.keys[PERIOD])):
                return day_name(closing, self.language)
            return self.key(PERIOD, cell.keys[PERIOD])
        part = self.cells.slice(cell.prior)
        if self.catalog.is_stock(metric) and part.closing:
            return day_name(part.closing, self.language)
        return period_name(self._window(metric, part), self.language)

    def place(self, metric: str, cell: Cell) -> str:
        """`Prague (1997)`, for a label."""
        whole = "ensemble" if self.language == "fr" else "overall"
        return f"{self.group(cell) or whole} ({self.date(metric, cell)})"

    def group(self, cell: Cell) -> str:
        """`Prague, gold`, or `Stage 1 → Stage 2`."""
        move = self._move(cell.keys, brief=True)
        others = [name for name in self._axes(cell) if not (move and name in (FROM, TO))]
        return ", ".join([*[move] * bool(move), *(self.key(name, cell.keys[name]) for name in others)])

    def _window(self, metric: str, part: Slice) -> Period:
        """A movement that was asked for at a date runs from the snapshot before."""
        one_day = part.period.start == part.period.last_day
        if one_day and part.opening and shapes.made_from(self.catalog, metric):
            return between(part.opening + timedelta(days=1), part.period.end)
        return part.period

    def _move(self, keys: Mapping[str, str], brief: bool) -> str:
        if not (ends := [name for name in (FROM, TO) if name in keys and name in self.moving]):
            return ""
        written = [(self.key if brief else self.end)(name, keys[name]) for name in ends]
        return _MOVED[FROM in ends, TO in ends][brief].to(self.language).format(*written)

    def _added_to(self, dimension: str) -> dict[str, str]:
        """Where the data has a value of the same name, such as a status `Closed`, the added one keeps its brackets."""
        own = {key.casefold() for group in self.cells.summary.current.groups for key in group.keys.values()}
        if dimension == LINE:
            return {key: text.to(self.language) for key, text in _LINES.items()}
        labels = {key: text.to(self.language) for key, text in _MOVES.items()}
        return {key: f"({label})" if label.casefold() in own else label for key, label in labels.items()}

    def _qualifier(self, dimension: str, key: str) -> str:
        name = self.key(dimension, key)
        return name if len(name) > 2 else f"{self.dimension(dimension)} {name}"

    def _axes(self, cell: Cell) -> list[str]:
        return [name for name in self.cells.summary.dimensions if name in cell.keys and name != PERIOD]
