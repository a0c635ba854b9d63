"""Saved measures in a query. A question is read against a catalog that has them as metrics, and the data never is:
the query that a run keeps carries its own copy of each, so that nothing which is saved later can change its figures.
"""

from collections.abc import Mapping

from iris_wot.warehouse.catalog import Catalog, Metric
from iris_wot.warehouse.fetching.validation import asked_metrics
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


def unpinned(query: Query) -> Query:
    """With each saved measure as a bare name again, for a question to build on."""
    own = {name: Definition(term=each.term) for name, each in query.measures.items() if not each.label}
    return query.model_copy(update={"measures": own})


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
