"""Saved measures in a query. A question is read against a catalog that has them as metrics, and the data never is:
the query that a run keeps carries its own copy of each, so that nothing which is saved later can change its figures.
"""

from collections.abc import Mapping

from iris_wot.warehouse.catalog import Catalog, Metric
from iris_wot.warehouse.fetching.validation import asked_metrics
from iris_wot.warehouse.naming import free_name, name_of
from iris_wot.warehouse.query import Definition, Query
from iris_wot.warehouse.terms import Term, parts_of, rewritten


def pinned(query: Query, catalog: Catalog) -> Query:
    """A measure that is made from a definition which is not governed is not governed either."""
    measures = dict(query.measures)
    for name in asked_metrics(query):
        own = query.measures.get(name)
        parts = [part for part in parts_of(own.term if own else name) if isinstance(part, str)]
        used = {part: saved for part in parts if (saved := definition_of(catalog.metrics.get(part)))}
        measures = used | measures
        if own and (by := next((each.by for each in used.values() if each.by), "")):
            measures[name] = own.model_copy(update={"by": by})
    return query.model_copy(update={"measures": measures})


def unpinned(query: Query, catalog: Catalog) -> Query:
    """For a question to build on. A copy is a bare name again, or its formula if the name has lost that meaning."""
    copies = {name: each for name, each in query.measures.items() if each.label}
    stale = {
        name: each.term
        for name, each in copies.items()
        if not (now := definition_of(catalog.metrics.get(name))) or now.term != each.term
    }

    def kept(part: Term) -> Term:
        return stale.get(part, part) if isinstance(part, str) else part

    own = {n: Definition(term=rewritten(each.term, kept)) for n, each in query.measures.items() if n not in copies}
    names = {name: name for name in asked_metrics(query)}
    for name in (name for name in stale if name in names):
        names[name] = free_name(name_of(stale[name]), {*catalog.metrics, *own, *query.dimensions})
        own[names[name]] = Definition(term=stale[name])
    renamed = {
        "measures": own,
        "metrics": tuple(names[name] for name in query.metrics),
        "thresholds": tuple(each.model_copy(update={"metric": names[each.metric]}) for each in query.thresholds),
        "rank": query.rank and query.rank.model_copy(update={"metric": names[query.rank.metric]}),
    }
    return query.model_copy(update=renamed)


def definition_of(metric: Metric | None) -> Definition | None:
    if not (metric and metric.derived):
        return None
    return Definition(term=metric.derived.term, label=metric.label.en, by=metric.derived.by)


def spelt_out(term: Term, catalog: Catalog, copies: Mapping[str, Definition] = {}) -> Term:
    """With the term of each saved measure in place of its name."""

    def meaning(part: Term) -> Term:
        if not isinstance(part, str):
            return part
        saved = copies[part] if part in copies and copies[part].label else definition_of(catalog.metrics.get(part))
        return saved.term if saved else part

    return rewritten(term, meaning)
