"""Headings that follow from a query and claim nothing."""

from iris_wot.reports import shapes
from iris_wot.reports.answer import Answer
from iris_wot.reports.claims.wording.phrases import phrase
from iris_wot.reports.names import Names
from iris_wot.warehouse.catalog import RecordKey
from iris_wot.warehouse.nouns import capital, listed
from iris_wot.warehouse.record_words import record_filter
from iris_wot.warehouse.terms import FROM, LINE, TO, Moved, Share

#: A heading lists this many metrics, and this many values of a filter.
MAX_NAMED = 3


def of_chart(answer: Answer, metrics: tuple[str, ...], dimensions: tuple[str, ...], prior: bool) -> str:
    """`Loss rate by branch`, `Change in amount lent`."""
    names, language = answer.names, answer.names.language
    by = names.by(dimensions)
    if prior:
        return capital(phrase(language, "title_change", m=names.metric(metrics[0]), by=by))
    if dimensions and len(metrics) == 1:
        return capital(subject(names, metrics[0], dimensions))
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
    return "".join(parts) + on_records(answer)


def on_records(answer: Answer) -> str:
    """` for loans with days past due of at least 31`, or nothing."""
    catalog, language = answer.catalog, answer.names.language
    if not answer.query.where:
        return ""
    lead = catalog.metrics[answer.query.metrics[0]]
    record = catalog.facts[lead.fact].record or RecordKey(key=("",))
    tests = listed([record_filter(test, catalog, language) for test in answer.query.where], language)
    if lead.kind == "count" and len(answer.summary.metrics) == 1:
        return f" {tests}"  # its label has just named them
    return phrase(language, "records", records=record.plural.to(language), tests=tests)


def subject(names: Names, metric: str, dimensions: tuple[str, ...]) -> str:
    """`loss rate by branch`, `roll-forward of balance by stage`."""
    catalog, language = names.catalog, names.language
    kind, term = shapes.movement(catalog, metric), shapes.term_of(catalog, metric)
    others = tuple(name for name in dimensions if name not in names.moving)
    if isinstance(term, Moved) and {FROM, TO} <= set(dimensions):
        if term.start or term.end:
            return names.metric(metric).bare + names.by(others)
        by = " et" * bool(others and language == "fr") + names.by(others)
        return phrase(language, "title_migration", group=names.dimension(term.along), by=by, m=names.brief(metric))
    if kind == "roll_forward" and LINE in dimensions:
        return phrase(language, "title_roll_forward", m=names.brief(metric)) + names.by(others)
    # The label of a share says what it is within. A name that it was saved under has no French, and may not.
    within = term.within if isinstance(term, Share) and catalog.metrics[metric].label.fr else ()
    return names.metric(metric).bare + names.by(tuple(name for name in dimensions if name not in within))
