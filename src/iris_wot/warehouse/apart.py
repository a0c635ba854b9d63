"""Figures that are never added up across a dimension: amounts in several currencies, or actual and budget.

A query must keep to one value of that dimension, or be broken down by it. It then has no total over those values.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from iris_wot.warehouse import terms
from iris_wot.warehouse.catalog import Catalog, Language, Text
from iris_wot.warehouse.query import Definition, Query
from iris_wot.warehouse.scope import matching
from iris_wot.warehouse.source import Source
from iris_wot.warehouse.terms import Filter, RecordFilter, Term
from iris_wot.wot.agent.desk import Stop

MAX_VALUES = 12


def mixed_in(term: Term, query: Query, source: Source) -> list[str]:
    """The dimensions across which one of the query's measures would be added up, but for its breakdowns."""
    if not any(metric.apart for metric in source.catalog.metrics.values()):
        return []
    return list(dict.fromkeys(_mixed(term, query.filters, source, query.measures)))


def unparted(query: Query, source: Source) -> str | None:
    """The first dimension that the query would have to keep to one value of, or be broken down by."""
    catalog, rank = source.catalog, query.rank
    if not any(metric.apart for metric in catalog.metrics.values()):
        return None
    # 100,000 is not the same amount in each currency, whatever is then counted.
    banded = [each.of for each in query.groupings.values() if isinstance(each, terms.Bands)]
    found = list(_open(_of_columns([*_compared(query.where), *banded], catalog), query.filters, source))
    for name in (*query.metrics, *(each.metric for each in query.thresholds), *([rank.metric] if rank else ())):
        found += mixed_in(_term(name, query), query, source)
    return next((name for name in found if name not in query.dimensions), None)


def require_apart(query: Query, source: Source) -> None:
    """The query's names must be known."""
    language, rank = query.language, query.rank
    if name := unparted(query, source):
        raise Stop("needs_input", why_apart(name, source).to(language), tuple(ways_apart(name, source, language)))
    for metric in (*query.metrics, *(each.metric for each in query.thresholds), *([rank.metric] if rank else ())):
        whole = _term(metric, query)
        ranked = bool(rank and rank.metric == metric)
        across = [name for name in mixed_in(whole, query, source) if ranked and rank and name not in rank.within]
        for part in _parts(whole, source.catalog, query.measures):
            if isinstance(part, terms.Share):
                across += [name for name in mixed_in(part.of, query, source) if name not in part.within]
            elif isinstance(part, terms.Concentration | terms.Moved):
                across += [name for name in mixed_in(part.of, query, source) if name == part.along]
        if across := [name for name in across if name in mixed_in(whole, query, source)]:
            label = source.catalog.dimensions[across[0]].label
            reason = Text(
                en=f"These figures are kept apart by {label.en}, so a share or a ranking can only be within each.",
                fr=f"Ces chiffres sont tenus séparés par {label.to('fr')} : une part ou un classement ne se fait "
                "qu'au sein de chaque valeur.",
            )
            raise Stop("unsupported", reason.to(language))


def why_apart(dimension: str, source: Source) -> Text:
    label = source.catalog.dimensions[dimension].label
    return Text(
        en=f"These figures are never added up from one {label.en} to another. Show each, or only one?",
        fr=f"Ces chiffres ne s'additionnent qu'à {label.to('fr')} identique. Les ventiler, ou choisir ?",
    )


def ways_apart(dimension: str, source: Source, language: Language) -> dict[str, str | None]:
    """By its words, each way out: a breakdown, which is None, or one value."""
    label = source.catalog.dimensions[dimension].label.to(language)
    by, only = ("par", "pour") if language == "fr" else ("by", "for")
    values = source.values.get(dimension, ())[:MAX_VALUES]
    return {f"{by} {label}": None} | {f"{only} {label} {value.name}": value.name for value in values}


def kept_values(dimension: str, filters: Iterable[Filter], source: Source) -> list[str]:
    """Those within the scope that pass."""
    values = list(source.values.get(dimension, ()))
    for one in (one for one in filters if one.dimension == dimension):
        named = [value for name in one.values for value in matching(name, source.values.get(dimension, ()))]
        values = [value for value in values if (value in named) != one.exclude]
    return [value.name for value in values]


def _term(name: str, query: Query) -> Term:
    return query.measures[name].term if name in query.measures else name


def _saved(name: str, catalog: Catalog, copies: Mapping[str, Definition]) -> Term | None:
    if name in copies and copies[name].label:
        return copies[name].term
    return derived.term if (derived := catalog.metrics[name].derived) else None


def _parts(whole: Term, catalog: Catalog, copies: Mapping[str, Definition]) -> Iterator[Term]:
    for part in terms.parts_of(whole):
        saved = _saved(part, catalog, copies) if isinstance(part, str) else None
        yield from _parts(saved, catalog, {}) if saved else [part]


def _mixed(term: Term, filters: Sequence[Filter], source: Source, copies: Mapping[str, Definition]) -> Iterator[str]:
    catalog = source.catalog
    if isinstance(term, terms.Filtered | terms.EverRate):
        filters = (*filters, *term.filters)
        yield from _open(_of_columns(_compared(term.where), catalog), filters, source)
    match term:
        case str() if saved := _saved(term, catalog, copies):
            yield from _mixed(saved, filters, source, {})
        case str():
            yield from _open([catalog.metrics[term].apart], filters, source)
        case terms.Aggregate():
            yield from _open(_of_columns(filter(None, (term.of, term.weight)), catalog), filters, source)
        case terms.Count() | terms.EverRate():
            counts = (each for each in catalog.metrics.values() if (each.fact, each.kind) == (term.fact, "count"))
            yield from _open([each.apart for each in counts], filters, source)
        case _:
            other = term.per if isinstance(term, terms.Ratio) else getattr(term, "less", None)
            for each in filter(None, (term.of, other)):
                yield from _mixed(each, filters, source, copies)


def _open(dimensions: Iterable[str | None], filters: Sequence[Filter], source: Source) -> Iterator[str]:
    return (name for name in dimensions if name and len(kept_values(name, filters, source)) > 1)


def _compared(where: Iterable[RecordFilter]) -> list[str]:
    """A sign, or a record's other column, means the same in any currency."""
    return [test.column for test in where if test.value]


def _of_columns(columns: Iterable[str], catalog: Catalog) -> Iterator[str | None]:
    """A column that is no sum is kept apart as its fact's sums in that unit are."""
    for name in columns:
        if name not in catalog.columns:
            yield catalog.metrics[name].apart
            continue
        facts = [fact for fact in catalog.facts if name in catalog.columns_of(fact)]
        sums = (each for each in catalog.metrics.values() if each.kind == "sum" and each.fact in facts)
        yield from (each.apart for each in sums if each.unit == catalog.columns[name].unit and not each.priced)
