"""A request's formulas and cuts, as a query's own measures and groupings, in the shapes that reports expect."""

from collections.abc import Iterable, Mapping

from iris_wot.questions.formulas import VINTAGE, grouping_of, parts
from iris_wot.warehouse import terms
from iris_wot.warehouse.catalog import PERIOD, Catalog
from iris_wot.warehouse.naming import free_name, name_of
from iris_wot.warehouse.query import Definition, Query
from iris_wot.warehouse.terms import AGE, FROM, LINE, TO, Grouping, Term

RATE = "rate"


def defined(query: Query, measures: Mapping[str, Term], cuts: Iterable[str], catalog: Catalog) -> Query:
    """`query` has its formulas' and cuts' stand-in names. `measures` has the term of each of its metrics."""
    groupings = {str(name): grouping for name in cuts if (grouping := grouping_of(name))}
    if not groupings and all(isinstance(term, str) for term in measures.values()):
        return query
    metrics, dimensions, measures = list(query.metrics), list(query.dimensions), dict(measures)
    if len(metrics) == 1 and isinstance(move := measures[metrics[0]], terms.Moved):
        metrics.append(RATE)
        measures[RATE] = twin_of(move)
    for term in list(measures.values()):
        for curve in parts(term, terms.EverRate):
            if not any(_is_vintage(groupings.get(name), catalog) for name in dimensions):
                own = terms.DatePart(of=catalog.facts[curve.fact].originated or "")
                groupings[own.model_dump_json()] = own
                dimensions.append(own.model_dump_json())
        dimensions += [name for name in _brought(term, query) if name not in dimensions]
    dimensions.sort(key=lambda name: name == PERIOD and any(each in dimensions for each in (FROM, LINE)))

    names = {name: term for name, term in measures.items() if isinstance(term, str)}
    taken = {*catalog.metrics, *catalog.dimensions, PERIOD, FROM, TO, LINE, AGE}
    for name in sorted(groupings, key=lambda name: name not in dimensions):
        own_name = VINTAGE if _is_vintage(groupings[name], catalog) else name_of(groupings[name])
        names[name] = free_name(own_name, {*taken, *names.values()})
    for name, term in measures.items():
        if name not in names:
            wanted = _name(term)
            free = wanted in catalog.metrics and isinstance(term, terms.Moved | terms.RollForward) and wanted == term.of
            names[name] = free_name(wanted, {*(() if free else taken), *names.values()})

    def named(name: str) -> str:
        return names.get(name, name)

    rank = query.rank and query.rank.model_copy(
        update={"metric": named(query.rank.metric), "within": tuple(map(named, query.rank.within))}
    )
    return query.model_copy(
        update={
            "metrics": tuple(map(named, metrics)),
            "measures": {named(n): Definition(term=term) for n, term in measures.items() if not isinstance(term, str)},
            "dimensions": tuple(map(named, dimensions)),
            "groupings": {named(name): grouping for name, grouping in groupings.items()},
            "filters": tuple(one.model_copy(update={"dimension": named(one.dimension)}) for one in query.filters),
            "thresholds": tuple(one.model_copy(update={"metric": named(one.metric)}) for one in query.thresholds),
            "rank": rank,
        }
    )


def as_asked(query: Query) -> Query:
    """Without what `defined` adds to a movement: its other measure, and its own dimensions."""
    found = [query.measures[name].term for name in query.metrics if name in query.measures]
    paired = (
        len(found) == len(query.metrics) == 2 and isinstance(found[0], terms.Moved) and twin_of(found[0]) == found[1]
    )
    selecting = {*(one.metric for one in query.thresholds), query.rank and query.rank.metric}
    own = {name for term in found for name in _brought(term, None)}
    return query.model_copy(
        update={
            "metrics": query.metrics[:1] if paired and query.metrics[1] not in selecting else query.metrics,
            "dimensions": tuple(name for name in query.dimensions if name not in own),
        }
    )


def twin_of(move: terms.Moved) -> terms.Moved:
    return move.model_copy(update={"op": "move_rate" if move.op == "moved" else "moved"})


def _brought(term: Term, query: Query | None) -> tuple[str, ...]:
    """A matrix has its two ends as breakdowns. So has one move that stands alone, as one row of it."""
    if isinstance(term, terms.Moved):
        one = len(term.start) == len(term.end) == 1 and query and not (query.dimensions or query.metrics[1:])
        return (FROM, TO) if query is None or one or not (term.start and term.end) else ()
    return (LINE,) if any(parts(term, terms.RollForward)) else (AGE,) if any(parts(term, terms.EverRate)) else ()


def _is_vintage(grouping: Grouping | None, catalog: Catalog) -> bool:
    return isinstance(grouping, terms.DatePart) and any(f.originated == grouping.of for f in catalog.facts.values())


def _name(term: Term) -> str:
    if isinstance(term, terms.Moved) and term.op == "move_rate":
        return RATE
    return name_of(term.of if isinstance(term, terms.Moved | terms.RollForward) else term)
