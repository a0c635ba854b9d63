"""Names for the measures and groupings that words make up, so that the grammar treats them as the catalog's own.

Such a name carries its definition, and an `opened` catalog finds it there. `definitions.py` gives each its real name.
"""

from collections.abc import Callable, Iterator
from typing import Any, Self, TypeVar

from iris_wot.language.names import Pick
from iris_wot.warehouse import terms
from iris_wot.warehouse.catalog import Catalog, Dimension, Language, Metric, Text
from iris_wot.warehouse.fetching.algebra.binding import as_metric, measure_of
from iris_wot.warehouse.fetching.algebra.setting import Setting
from iris_wot.warehouse.fetching.algebra.vintage import Dating
from iris_wot.warehouse.source import Source
from iris_wot.warehouse.terms import Filter, Grouping, Operation, Term

T = TypeVar("T")

#: In a band or a filter on records, the column that is a record's size. Which that is depends on the metric.
SIZE = ""
VINTAGE = "vintage"
_LENT = frozenset({"amount", "loan amount", "loan size"})


class Formula(str):
    __slots__ = ("entry", "term")
    term: Operation
    entry: Metric

    @classmethod
    def of(cls, term: Operation, source: Source, language: Language) -> Self:
        """Raises `Stop` where no query could have it. Rights, periods and breakdowns wait for the whole query."""
        setting = Setting(source.model_copy(update={"records": True}), language, (terms.LINE,))
        for curve in parts(term, terms.EverRate):
            setting.dimensions = (VINTAGE, terms.AGE)
            if originated := source.catalog.facts[curve.fact].originated:
                setting.axes[VINTAGE] = Dating(terms.DatePart(of=originated), setting)
        setting.dimensions += tuple(name for share in parts(term, terms.Share) for name in share.within)
        name = cls(term.model_dump_json())
        name.term, name.entry = term, as_metric(measure_of(term, setting))
        return name


class Cut(str):
    __slots__ = ("entry", "grouping")
    grouping: Grouping
    entry: Dimension

    @classmethod
    def of(cls, grouping: Grouping) -> Self:
        name = cls(grouping.model_dump_json())
        en, fr = {"bands": ("band", "tranche"), "date": (VINTAGE, "millésime")}.get(grouping.kind, ("record", "ligne"))
        name.grouping, name.entry = grouping, Dimension(label=Text(en=en, fr=fr), personal=grouping.kind == "records")
        return name


class _Entries(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        if not isinstance(name, Formula | Cut):
            raise KeyError(name)
        return name.entry


def opened(catalog: Catalog) -> Catalog:
    return catalog.model_copy(update={"metrics": _Entries(catalog.metrics), "dimensions": _Entries(catalog.dimensions)})


def term_of(name: str) -> Term:
    return name.term if isinstance(name, Formula) else name


def grouping_of(name: str) -> Grouping | None:
    return name.grouping if isinstance(name, Cut) else None


def parts(term: Term, kind: type[T]) -> Iterator[T]:
    return (part for part in terms.parts_of(term) if isinstance(part, kind))


def rewritten(term: Term, change: Callable[[Term], Term]) -> Term:
    """With `change` applied to every term in it, the innermost first."""
    if not isinstance(term, str | terms.Count | terms.Aggregate | terms.EverRate):
        inner = (field for field in ("of", "less", "per") if field != "per" or isinstance(term, terms.Ratio))
        term = term.model_copy(update={f: rewritten(getattr(term, f), change) for f in inner if hasattr(term, f)})
    return change(term)


def filter_of(pick: Pick, exclude: bool = False) -> Filter:
    keys = tuple(value.key for value in pick.values if value.key is not None)
    return Filter(dimension=pick.dimension, values=tuple(v.name for v in pick.values), keys=keys, exclude=exclude)


def part_of_whole(term: Term) -> terms.Filtered | None:
    """The part, if the term is a part's share of its whole: the stage 2 ratio."""
    part = term.of if isinstance(term, terms.Ratio) else None
    return part if isinstance(term, terms.Ratio) and isinstance(part, terms.Filtered) and part.of == term.per else None


def basis_of(term: Term) -> Term | None:
    """What a share or a movement is measured in, which could as well be a number or an amount."""
    return (
        term.of
        if isinstance(term, terms.Moved | terms.RollForward | terms.Share | terms.Concentration)
        else (part.of if (part := part_of_whole(term)) else None)
    )


def rebased(term: Term, basis: Term) -> Term:
    """The same share, movement or filtered measure, of another figure."""
    old = basis_of(term) or (term.of if isinstance(term, terms.Filtered) else term)
    return rewritten(term, lambda part: basis if part == old else part)


def count_of(fact: str, catalog: Catalog) -> Term:
    own = (n for n, each in catalog.metrics.items() if (each.fact, each.kind) == (fact, "count"))
    return next(
        (n for n in own if not (catalog.metrics[n].where or catalog.metrics[n].derived)), terms.Count(fact=fact)
    )


def sizes_of(fact: str, catalog: Catalog) -> list[str]:
    """The columns that may be what `large` says of a record: those that the catalog names for one record, else any."""
    money = [name for name in catalog.columns_of(fact) if catalog.is_money(name)]
    whole = [name for name in money if name in catalog.columns or not catalog.metrics[name].where]
    sums = {name: catalog.metrics[name] for name in whole if name not in catalog.columns}
    named = [name for name, own in sums.items() if own.each]
    # Where an import knows what was lent, its other sums but the balance are no size. Else any of them may be that.
    lent = [name for name, own in sums.items() if own.flow or _LENT & {own.label.en, *own.synonyms}]
    known = [name for name, own in sums.items() if name in lent or "loan balance" in own.synonyms]
    return named or (known if lent else [name for name in whole if not catalog.column(name).worse]) or whole


def total_of(column: str, catalog: Catalog) -> Term:
    return terms.Aggregate(op="sum", of=column) if column in catalog.columns else column


def default_move(along: str, source: Source, cure: bool) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Where a new default or a cure starts and ends."""
    default = source.catalog.dimensions[along].default
    sound = tuple(name for name in in_order(along, source) if name not in default)
    return (default, sound) if cure else ((*sound, terms.NEW), default)


def in_order(dimension: str, source: Source) -> list[str]:
    names = (value.name for value in source.values.get(dimension, ()))
    return sorted(names, key=source.catalog.dimensions[dimension].position)
