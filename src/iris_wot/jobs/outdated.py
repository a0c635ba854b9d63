"""An earlier reading against today's catalog, which may have been loaded again with other columns or values."""

from iris_wot.questions import Decline
from iris_wot.questions.context import Context
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.validation import asked_metrics
from iris_wot.warehouse.pinning import spelt_out
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.scope import identity
from iris_wot.warehouse.source import Source
from iris_wot.warehouse.terms import AGE, FROM, LINE, TO, parts_of


def lost_names(query: Query, source: Source) -> Decline | None:
    """Nothing can be built on a reading whose metrics or dimensions are gone."""
    catalog, own = source.catalog, {*query.groupings, PERIOD, *((FROM, TO, LINE, AGE) if query.measures else ())}
    terms = (query.measures[name].term if name in query.measures else name for name in asked_metrics(query))
    parts = [part for term in terms for part in parts_of(spelt_out(term, catalog, query.measures))]
    metrics = [part for part in parts if isinstance(part, str)]
    cuts = [name for name in (*query.dimensions, *(each.dimension for each in query.filters)) if name not in own]
    lost = [name for name in metrics if name not in catalog.metrics]
    lost = lost or [n for n in cuts if n not in catalog.dimensions or any(n not in catalog.cuts(m) for m in metrics)]
    inner = [each.dimension for part in parts for each in getattr(part, "filters", ()) if each.dimension not in own]
    lost = lost or [name for name in inner if name not in catalog.dimensions]
    return _changed(lost, query, source)


def lost_values(query: Query, source: Source) -> Decline | None:
    """Asked only once a follow-up or a note has had its chance to replace the filter whose value is gone."""
    lost = []
    for each in (each for each in query.filters if each.dimension in source.catalog.dimensions):
        present = set(map(identity, source.values[each.dimension]))
        lost += [name for name, key in zip(each.values, each.keys or each.values, strict=True) if key not in present]
    return _changed(lost, query, source)


def _changed(lost: list[str], query: Query, source: Source) -> Decline | None:
    if not lost:
        return None
    context = Context(source, query.language)
    names = ", ".join(map(context.quoted, list(dict.fromkeys(lost))[:5]))
    reason = context.say(
        f"Catalog {query.catalog} has changed since the earlier question, and no longer has {names}. "
        "Ask a new question.",
        f"Le catalogue {query.catalog} a changé depuis la question précédente, et n'a plus {names}. "
        "Posez une nouvelle question.",
    )
    return Decline("unsupported", reason)
