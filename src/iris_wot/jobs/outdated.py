"""An earlier reading against today's catalog, which may have been loaded again with other columns or values."""

from iris_wot.questions import Decline
from iris_wot.questions.context import Context
from iris_wot.warehouse.fetching.validation import asked_metrics, cuts
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.scope import identity
from iris_wot.warehouse.source import Source


def lost_names(query: Query, source: Source) -> Decline | None:
    """Nothing can be built on a reading whose metrics or dimensions are gone."""
    catalog, metrics = source.catalog, asked_metrics(query)
    lost = [name for name in metrics if name not in catalog.metrics]
    lost = lost or [name for name in cuts(query) if any(name not in catalog.cuts(metric) for metric in metrics)]
    return _changed(lost, query, source)


def lost_values(query: Query, source: Source) -> Decline | None:
    """For the reading that comes of a follow-up, since that may have replaced the filter whose value is gone."""
    lost = []
    for each in query.filters:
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
