"""Headings that follow from a query and claim nothing."""

from iris_wot.reports.answer import Answer
from iris_wot.reports.claims.wording.phrases import phrase
from iris_wot.warehouse.nouns import capital, listed

#: A heading lists this many metrics, and this many values of a filter.
MAX_NAMED = 3


def of_chart(answer: Answer, metrics: tuple[str, ...], dimensions: tuple[str, ...], prior: bool) -> str:
    """`Loss rate by branch`, `Change in amount lent`."""
    names, language = answer.names, answer.names.language
    by = names.by(dimensions)
    if prior:
        return capital(phrase(language, "title_change", m=names.metric(metrics[0]), by=by))
    labels = listed([names.metric(name).bare for name in metrics[:MAX_NAMED]], language)
    return capital(labels + by if by else phrase(language, "title_detail"))


def thresholds(answer: Answer, article: bool) -> str:
    """The query's thresholds: `an NPL ratio above 3%`."""
    names, parts = answer.names, []
    for limit in answer.query.thresholds:
        metric, written = names.metric(limit.metric), names.formats.ticks([limit.value], names.unit(limit.metric))[0]
        bound = phrase(names.language, f"had {limit.op}", m=metric, limit=written)
        parts.append(f"{metric.a if article else metric.bare} {bound}")
    return listed(parts, names.language)


def selection(answer: Answer) -> str:
    """The query's filters: ` for Lyon`, ` excluding Cards`."""
    names, language, parts = answer.names, answer.names.language, []
    for item in answer.query.filters:
        if len(item.values) > MAX_NAMED:
            parts.append(phrase(language, "selection", groups=names.plural(item.dimension)))
        else:
            name = names.key if item.exclude else names.entity
            who = listed([name(item.dimension, key) for key in item.values], language)
            parts.append(phrase(language, "without" if item.exclude else "for", who=who))
    return "".join(parts)
