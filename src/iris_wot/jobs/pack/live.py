"""Live figures: `{{NPL ratio | Lyon | change}}` in commentary, which each edition fills from its own parts.

Nothing is fetched for one, so it can show no more than the pack does.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from iris_wot.documents import Record
from iris_wot.errors import unknown
from iris_wot.jobs.pack.agenda import Agenda
from iris_wot.jobs.pack.appetite import Standing
from iris_wot.jobs.pack.claims import about_limit
from iris_wot.jobs.pack.figures import recipe_of
from iris_wot.jobs.pack.items import leading
from iris_wot.language.tokens import phrase
from iris_wot.reports.answer import Answer
from iris_wot.reports.cells import before
from iris_wot.reports.figures import Undefined, style
from iris_wot.reports.material import Material
from iris_wot.reports.recipes import Cell, Figure, Recipe
from iris_wot.warehouse.catalog import PERIOD

#: In English, then in French.
_ASPECTS = (
    *(("value", "valeur"), ("prior", "précédent"), ("change", "variation"), ("growth", "croissance")),
    *(("share", "part"), ("limit", "limite"), ("headroom", "marge")),
)
_OF_METRIC, _OF_LIMIT = ("value", "prior", "change", "growth", "share"), ("value", "limit", "headroom")
MAX_OFFERED = 60


class Offer(Record):
    write: str
    shown: str
    label: str


class LiveFigures:
    """A `section` is a number in the pack's file, or 0 for the key messages."""

    def __init__(self, agenda: Agenda, material: Material, standings: Sequence[Standing]) -> None:
        self.agenda, self._material, self._standings = agenda, material, standings
        self._items = agenda.numbered()
        self._headlines = [(material.parts[part], metric) for part, metric in leading(agenda, material.parts)]
        self._keys: dict[int, dict[object, list[tuple[str, str]]]] = {}

    def figure(self, written: str, section: int) -> Figure:
        """`written` is what stands between the braces. Raises `Undefined`, with what to write instead."""
        pieces = [piece.strip() for piece in written.split("|")]
        aspect = next((both[0] for both in _ASPECTS if pieces[1:] and _among(pieces[-1], both)), "")
        recipe = self._recipe(pieces[:-1] if aspect else pieces, aspect or "value", section)
        return self._material.figures.work_out(recipe)

    def offers(self, section: int, words: str = "") -> list[Offer]:
        """The section's own first. Each is read back, so what is shown is what it will be filled with."""
        found, wanted = dict[str, Offer](), [_folded(word) for word in words.split()]
        french = self.agenda.language == "fr"
        for names, aspects in self._candidates(section):
            for both in (both for both in _ASPECTS if both[0] in aspects):
                last = any(_among(names[-1], each) for each in _ASPECTS)
                written = " | ".join([*names, *[both[french]] * (both[0] != "value" or last)])
                if {"{", "}"} & set(written) or not all(word in _folded(written) for word in wanted):
                    continue
                with suppress(Undefined):
                    figure = self.figure(written, section)
                    shown = self._material.formats.short(figure.value, style(figure))
                    found.setdefault(figure.label, Offer(write=f"{{{{{written}}}}}", shown=shown, label=figure.label))
                if len(found) == MAX_OFFERED:
                    return list(found.values())
        return list(found.values())

    def _candidates(self, section: int) -> Iterator[tuple[list[str], Sequence[str]]]:
        def of_part(answer: Answer) -> Iterator[list[str]]:
            axes = [name for name in answer.summary.dimensions if name != PERIOD]
            groups = dict.fromkeys(tuple(g.keys[name] for name in axes) for g in answer.summary.current.groups if axes)
            for keys, metric in product([(), *groups], answer.query.metrics):
                yield [_label(answer, metric), *keys]

        if item := self._items.get(section):
            yield from ((names, _OF_METRIC) for names in of_part(self._material.parts[item.part]))
        yield from (([_label(answer, metric)], _OF_METRIC) for answer, metric in self._headlines)
        yield from (([limit.name], _OF_LIMIT) for limit in self.agenda.limits)
        for other in (each for each in self._items.values() if each is not item):
            yield from (([other.heading, *names], _OF_METRIC) for names in of_part(self._material.parts[other.part]))

    def _recipe(self, names: Sequence[str], aspect: str, section: int) -> Recipe:
        parts, limits = self._material.parts, [limit.name for limit in self.agenda.limits]
        item = self._items.get(section)
        near = [(parts[item.part], metric) for metric in parts[item.part].summary.metrics] if item else []
        if aspect in _OF_METRIC:
            for other in (each for each in self._items.values() if names[1:] and _among(names[0], [each.heading])):
                for metric in (m for m in parts[other.part].summary.metrics if _is(names[1], parts[other.part], m)):
                    return self._of_metric(parts[other.part], metric, names[2:], aspect)
            for answer, metric in (each for each in (*near, *self._headlines) if _is(names[0], *each)):
                return self._of_metric(answer, metric, names[1:], aspect)
        for at in (at for at, name in enumerate(limits) if not names[1:] and _among(names[0], [name])):
            if recipe := recipe_of(self.agenda, self._standings, about_limit(self.agenda, aspect, at)):
                return recipe
            raise Undefined("A limit has a value, a `limit` and a `headroom`.")
        known = (
            limits if aspect not in _OF_METRIC else [*(_label(*each) for each in (*near, *self._headlines)), *limits]
        )
        raise Undefined(unknown("measure or limit here", names[0][:80], dict.fromkeys(known)))

    def _of_metric(self, answer: Answer, metric: str, groups: Sequence[str], aspect: str) -> Recipe:
        """In a trend, the figure is that of the last step, and its prior that of the step before."""
        keys: dict[str, str] = {}
        for name in groups:
            # A matrix has the same names on both axes, which are taken in order.
            free = [pair for pair in self._groups(answer).get(_folded(name), ()) if pair[0] not in keys]
            exact = [pair for pair in free if pair[1] == name] or free
            if not exact or len({key for dimension, key in exact if dimension == exact[0][0]}) > 1:
                known = dict.fromkeys(key for pairs in self._groups(answer).values() for _, key in pairs)
                raise Undefined(unknown("group in that section", name[:80], known))
            keys[exact[0][0]] = exact[0][1]
        steps = [{PERIOD: step.label} for step in answer.summary.steps[-2:]]
        now = Cell(keys=keys | (steps[-1] if steps else {}))
        then = Cell(keys=keys | steps[0]) if steps[1:] else before(now)
        whole = Cell(keys=steps[-1] if steps else {})
        kind, of, against = {
            "value": ("value", now, None),
            "prior": ("value", then, None),
            "change": ("difference", now, then),
            "growth": ("growth", now, then),
            "share": ("share", now, whole),
        }[aspect]
        if aspect == "growth" and answer.names.unit(metric) in ("percent", "points"):
            raise Undefined("A rate changes in points. Write `change`.")
        return Recipe.model_validate(
            {"kind": kind, "metric": metric, "of": of, "against": against, "part": answer.part}
        )

    def _groups(self, answer: Answer) -> dict[object, list[tuple[str, str]]]:
        if answer.part not in self._keys:
            found = self._keys[answer.part] = {}
            for name in (name for name in answer.summary.dimensions if name != PERIOD):
                for key in dict.fromkeys(group.keys[name] for group in answer.summary.current.groups):
                    found.setdefault(_folded(key), []).append((name, key))
        return self._keys[answer.part]


def _label(answer: Answer, metric: str) -> str:
    return answer.catalog.metrics[metric].label.to(answer.names.language)


def _is(name: str, answer: Answer, metric: str) -> bool:
    label = answer.catalog.metrics[metric].label
    return _among(name, [metric, label.to("en"), label.to("fr")])


def _among(name: str, names: Sequence[str]) -> bool:
    return _folded(name) in map(_folded, names)


def _folded(text: str) -> str:
    """Whatever its case, accents and spacing."""
    return " ".join(phrase(text))
