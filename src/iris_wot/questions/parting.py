"""A question about figures that are kept apart, such as amounts in several currencies: each of them, or only one?"""

from iris_wot.questions.context import Context
from iris_wot.warehouse.apart import mixed_in, unparted, ways_apart, why_apart
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.query import Filter, Query
from iris_wot.warehouse.terms import Share, Term, rewritten


def kept_apart(query: Query, context: Context) -> Query:
    """Shares and rankings are then within each."""
    source = context.source
    while name := unparted(query, source):
        reason = why_apart(name, source)
        value = context.choose(reason.en, reason.to("fr"), ways_apart(name, source, context.language))
        if value is None:
            at = query.dimensions.index(PERIOD) if PERIOD in query.dimensions else len(query.dimensions)
            query = query.model_copy(update={"dimensions": (*query.dimensions[:at], name, *query.dimensions[at:])})
        else:
            others = (one for one in query.filters if one.dimension != name)
            query = query.model_copy(update={"filters": (*others, Filter(dimension=name, values=(value,)))})

    def widened(term: Term, within: tuple[str, ...]) -> tuple[str, ...]:
        both = tuple(dict.fromkeys((*within, *mixed_in(term, query, source))))
        return both if set(both) < set(query.dimensions) else within

    def placed(term: Term) -> Term:
        return term.model_copy(update={"within": widened(term.of, term.within)}) if isinstance(term, Share) else term

    measures = {
        name: each.model_copy(update={"term": rewritten(each.term, placed)}) for name, each in query.measures.items()
    }
    if rank := query.rank:
        ranked = measures[rank.metric].term if rank.metric in measures else rank.metric
        rank = rank.model_copy(update={"within": widened(ranked, rank.within)})
    return query.model_copy(update={"measures": measures, "rank": rank})
