"""All that a query reads of its catalog, wherever in the query it is named."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from iris_wot.warehouse import terms
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.terms import Filter, RecordFilter, Term


@dataclass
class Uses:
    """In the order in which they are met. A name may be there twice."""

    terms: list[Term] = field(default_factory=list)
    metrics: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    dimensions: list[str] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)


def uses_of(query: Query, catalog: Catalog) -> Uses:
    """The query must have been bound, so that its names are known."""
    found = Uses(dimensions=list(query.dimensions))

    def select(filters: Iterable[Filter], where: Iterable[RecordFilter]) -> None:
        found.dimensions += [each.dimension for each in filters]
        found.columns += [name for each in where for name in (each.column, each.other) if name]

    def visit(whole: Term, saved: bool) -> None:
        """Inside a `saved` measure, every name is the catalog's."""
        for term in terms.parts_of(whole):
            found.terms.append(term)
            match term:
                case str() if not saved and term in query.measures and query.measures[term].label:
                    visit(query.measures[term].term, True)
                case str() if derived := catalog.metrics[term].derived:
                    visit(derived.term, True)
                case str():
                    found.metrics.append(term)
                    found.facts.append(catalog.metrics[term].fact)
                case terms.Count():
                    found.facts.append(term.fact)
                    found.dimensions += filter(None, [term.distinct])
                    found.metrics += () if term.distinct else _counts(term.fact, catalog)
                case terms.Aggregate():
                    read = {*filter(None, (term.of, term.weight))}
                    found.columns += sorted(read)
                    having = (fact for fact in catalog.facts if read <= set(catalog.columns_of(fact)))
                    found.facts.append(term.fact or next(having))
                case terms.Filtered():
                    select(term.filters, term.where)
                case terms.Concentration() | terms.Moved():
                    found.dimensions.append(term.along)
                case terms.RollForward():
                    stocks = (catalog.metrics.get(each) for each in terms.parts_of(term.of) if isinstance(each, str))
                    found.metrics += [each.write_offs for each in stocks if each and each.write_offs]
                case terms.EverRate():
                    found.facts.append(term.fact)
                    found.columns += filter(None, [catalog.facts[term.fact].originated])
                    select(term.filters, term.where)

    ranked = [query.rank.metric] if query.rank else []
    for name in dict.fromkeys([*query.metrics, *ranked, *(each.metric for each in query.thresholds)]):
        own = query.measures.get(name)
        visit(own.term if own else name, bool(own and own.label))
    select(query.filters, query.where)
    found.columns += [each.of for each in query.groupings.values() if not isinstance(each, terms.Records)]
    return found


def _counts(fact: str, catalog: Catalog) -> list[str]:
    """The metrics that count the same records."""
    return [
        n for n, m in catalog.metrics.items() if (m.fact, m.kind, m.where, m.derived) == (fact, "count", None, None)
    ]
