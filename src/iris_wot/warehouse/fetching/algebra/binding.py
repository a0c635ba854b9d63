"""Holding a query to the catalog, the scope and the user's rights. Whoever wrote it, nothing unknown reaches SQL."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice

from iris_wot.warehouse import terms
from iris_wot.warehouse.catalog import PERIOD, Catalog, Derivation, Metric, Text
from iris_wot.warehouse.fetching.algebra.aggregate import Aggregating, Counting
from iris_wot.warehouse.fetching.algebra.average import Averaging
from iris_wot.warehouse.fetching.algebra.bands import Banding
from iris_wot.warehouse.fetching.algebra.change import Changing
from iris_wot.warehouse.fetching.algebra.concentration import Concentrating
from iris_wot.warehouse.fetching.algebra.curve import Curving
from iris_wot.warehouse.fetching.algebra.filtered import Filtering, check_cuts
from iris_wot.warehouse.fetching.algebra.measure import Measure, Stored
from iris_wot.warehouse.fetching.algebra.migration import Migrating
from iris_wot.warehouse.fetching.algebra.ratio import Dividing, Subtracting
from iris_wot.warehouse.fetching.algebra.records import Listing
from iris_wot.warehouse.fetching.algebra.roll_forward import RollingForward
from iris_wot.warehouse.fetching.algebra.running import Accumulating
from iris_wot.warehouse.fetching.algebra.selection import select
from iris_wot.warehouse.fetching.algebra.setting import Axis, Setting
from iris_wot.warehouse.fetching.algebra.share import Sharing
from iris_wot.warehouse.fetching.algebra.vintage import Dating
from iris_wot.warehouse.fetching.frame import Condition
from iris_wot.warehouse.fetching.validation import asked_metrics, check_shape
from iris_wot.warehouse.naming import NAME, free_name, name_of
from iris_wot.warehouse.query import Definition, Query
from iris_wot.warehouse.scope import identity, unscoped
from iris_wot.warehouse.source import Source
from iris_wot.warehouse.terms import Grouping, Term
from iris_wot.wot.agent.desk import Stop

#: Of all a query's terms together. Each operator may read the warehouse several times.
MAX_TERMS = 60
#: Of operations, one inside another. Each change doubles the work of those inside it.
MAX_DEPTH = 8


@dataclass(frozen=True)
class Binding:
    query: Query
    setting: Setting
    conditions: tuple[Condition, ...]
    measures: Mapping[str, Measure]
    """Those asked for, then the operands that are shown beside them."""
    saved: Mapping[str, Measure]
    """Those that the query has a saved definition of, even if only other terms name them."""

    @property
    def asked(self) -> tuple[str, ...]:
        return asked_metrics(self.query)

    @property
    def cut_by(self) -> set[str]:
        return {*self.query.dimensions, *(each.dimension for each in self.conditions if not each.of_scope)} - {PERIOD}

    @cached_property
    def catalog(self) -> Catalog:
        """As a report has it: with the query's own measures and groupings."""
        catalog, query = self.setting.catalog, self.query
        timed = PERIOD in query.dimensions
        measures = {**self.measures, **self.saved}
        own = {n: as_metric(m, query.measures.get(n), timed) for n, m in measures.items() if m.term != n}
        axes = {name: axis.dimension for name, axis in self.setting.axes.items() if "__" not in name}
        if not (own or axes):
            return catalog
        facts = {
            name: fact.model_copy(
                update={"dimensions": fact.dimensions | {n: "" for n in axes if name in self.setting.axes[n].sql}}
            )
            for name, fact in catalog.facts.items()
        }
        # A measure may take the name of a metric that a filter or a band reads as a column.
        read = {name for each in query.where for name in (each.column, each.other)}
        read |= {each.of for each in query.groupings.values() if isinstance(each, terms.Bands)}
        columns = catalog.columns | {n: catalog.column(n) for n in own if n in read and n in catalog.metrics}
        changed = {"metrics": catalog.metrics | own, "dimensions": catalog.dimensions | axes}
        return catalog.model_copy(update=changed | {"facts": facts, "columns": columns})


def bind(query: Query, source: Source) -> Binding:
    """Raises `Stop`, with its reason in the query's language."""
    catalog = source.catalog
    if query.catalog != catalog.name:
        raise Stop("unsupported", f"The query is for catalog {query.catalog!r}, and this run is on {catalog.name!r}.")
    _check_names(query, catalog)
    setting = Setting(source, query.language, query.dimensions, dated=bool(query.periods or query.grain))
    for name, grouping in query.groupings.items():
        setting.axes[name] = axis = _axis(grouping, setting)
        setting.axes |= axis.within
    scope = [Condition(name, tuple(map(identity, source.values.get(name, ()))), of_scope=True) for name in source.scope]
    conditions = select(query.filters, query.where, setting).conditions
    asked = {name: query.measures[name].term if name in query.measures else name for name in asked_metrics(query)}
    copies = {name: each for name, each in query.measures.items() if each.label}

    def bound(name: str, term: Term) -> Measure:
        return measure_of(term, setting, {} if name in copies else copies)

    for name, term in asked.items():
        bound(name, term)  # a first pass finds every axis that a term brings, so that each can be cut by all
    measures = {name: bound(name, term) for name, term in asked.items()}
    saved = {name: bound(name, each.term) for name, each in copies.items() if name not in measures}
    for name, measure in measures.items():
        for fact in measure.nature.facts:
            if lacking := unscoped(catalog, fact, source.scope):
                raise Stop(
                    "denied", f"Your access is limited by {lacking[0]}, and {name} is not recorded by {lacking[0]}."
                )
        check_cuts(
            measure, [*(d for d in query.dimensions if d != PERIOD), *(c.dimension for c in conditions)], setting
        )
    check_shape(query)
    if not all(condition.values for condition in scope):
        raise Stop("denied", f"Your scope covers nothing in catalog {catalog.name}.")
    for operand in [operand for measure in measures.values() for operand in measure.beside]:
        if all(measure.term != operand.term for measure in measures.values()):
            taken = {*measures, *saved, *query.dimensions, *(() if isinstance(operand.term, str) else catalog.metrics)}
            own = next((name for name, each in saved.items() if each.term == operand.term), None)
            measures[own or free_name(name_of(operand.term), taken)] = operand
    return Binding(query, setting, (*scope, *conditions), measures, saved)


def measure_of(term: Term, setting: Setting, copies: Mapping[str, Definition] = {}, depth: int = 0) -> Measure:
    """`copies` are a query's own, of the saved measures that it names. None of them names another."""
    depth += not isinstance(term, str)
    if depth > MAX_DEPTH:
        setting.refuse(
            f"A measure has at most {MAX_DEPTH} operations one inside another.",
            f"Une mesure a au plus {MAX_DEPTH} opérations imbriquées.",
        )
    operand = partial(measure_of, setting=setting, copies=copies, depth=depth)
    match term:
        case str() if term in copies:
            measure = measure_of(copies[term].term, setting, depth=depth)
            return _saved(as_metric(measure, copies[term]), measure)
        case str():
            saved = setting.catalog.metrics.get(term)
            return _saved(saved, operand(saved.derived.term)) if saved and saved.derived else Stored(term, setting)
        case terms.Count():
            return Counting(term, setting)
        case terms.Aggregate():
            return Aggregating(term, setting)
        case terms.Filtered():
            return Filtering(term, setting, operand)
        case terms.Ratio():
            return Dividing(term, setting, operand)
        case terms.Difference():
            return Subtracting(term, setting, operand)
        case terms.Share():
            return Sharing(term, setting, operand)
        case terms.Change():
            return Changing(term, setting, operand)
        case terms.Running():
            return Accumulating(term, setting, operand)
        case terms.Average():
            return Averaging(term, setting, operand)
        case terms.Concentration():
            return Concentrating(term, setting, operand)
        case terms.Moved():
            return Migrating(term, setting, operand)
        case terms.RollForward():
            return RollingForward(term, setting, operand)
        case terms.EverRate():
            return Curving(term, setting)


def as_metric(measure: Measure, saved: Definition | None = None, timed: bool = False) -> Metric:
    """In a trend, nothing may be put together from the steps of a measure whose steps do not combine."""
    own, name = measure.nature, saved and saved.label
    return Metric(
        label=Text(en=name) if name else own.label,
        description=_defined(own.label, own.description) if name else own.description,
        fact=own.facts[0],
        kind="derived" if timed and not own.steps_combine else own.kind,
        unit=own.unit,
        counts=None if name else own.counts,
        worse=own.worse,
        derived=Derivation(
            term=measure.term,
            facts=own.facts,
            cuts=tuple(name for name in own.cuts if "__" not in name),
            stock=own.stock,
            arithmetic=own.arithmetic,
            by=saved.by if saved else "",
            brief=own.brief,
        ),
    )


def _defined(label: Text, description: Text) -> Text:
    return Text(
        en=f"Defined as: {label.en}. {description.en}", fr=f"Définition : {label.to('fr')}. {description.to('fr')}"
    )


def _saved(metric: Metric, measure: Measure) -> Measure:
    measure.nature = replace(measure.nature, label=metric.label, description=metric.description)
    return measure


def _axis(grouping: Grouping, setting: Setting) -> Axis:
    if isinstance(grouping, terms.Bands):
        return Banding(grouping, setting)
    return Dating(grouping, setting) if isinstance(grouping, terms.DatePart) else Listing(grouping, setting)


def _check_names(query: Query, catalog: Catalog) -> None:
    """A grouping's name becomes a column's, so it must be no other's."""
    if bad := [name for name in (*query.measures, *query.groupings) if not NAME.fullmatch(name)]:
        raise Stop(
            "unsupported", f"{bad[0][:80]!r} is no name. Use up to 60 lower-case letters, digits and underscores."
        )
    stored = {*catalog.dimensions, *catalog.metrics, PERIOD, terms.FROM, terms.TO, terms.LINE, terms.AGE}
    if twice := (query.groupings.keys() & stored) | (query.measures.keys() & set(query.dimensions)):
        raise Stop("unsupported", f"The name {min(twice)!r} is taken. Give the measure or the grouping another.")
    if _more_than(MAX_TERMS, (part for each in query.measures.values() for part in terms.parts_of(each.term))):
        raise Stop("unsupported", f"The query's measures have over {MAX_TERMS} terms. Ask for fewer at a time.")


def _more_than(limit: int, items: Iterable[object]) -> bool:
    return len(list(islice(items, limit + 1))) > limit
