"""Filters on dimensions and on single records, as the conditions of a frame."""

from collections.abc import Sequence
from dataclasses import dataclass

from iris_wot.documents import digest
from iris_wot.warehouse.catalog import Dimension, Language, Text
from iris_wot.warehouse.fetching.algebra.bands import Banding
from iris_wot.warehouse.fetching.algebra.setting import Axis, Setting
from iris_wot.warehouse.fetching.frame import Condition
from iris_wot.warehouse.nouns import either
from iris_wot.warehouse.record_words import record_filter
from iris_wot.warehouse.scope import identity, matching
from iris_wot.warehouse.source import Value
from iris_wot.warehouse.terms import Bands, Filter, RecordFilter
from iris_wot.wot.agent.desk import Stop

MAX_FILTER_VALUES = 500


@dataclass(frozen=True)
class Selection:
    conditions: tuple[Condition, ...]
    words: Text
    """To follow a measure's name: `in Stage 2`, `with days past due of at least 30`."""
    risky: bool
    """It keeps only the worse values of a measure of risk."""


def select(filters: Sequence[Filter], where: Sequence[RecordFilter], setting: Setting) -> Selection:
    if sum(len(each.values) for each in filters) + len(where) > MAX_FILTER_VALUES:
        raise Stop("unsupported", f"Filters name over {MAX_FILTER_VALUES} values. Filter on a wider dimension.")
    conditions = (*(_of_values(each, setting) for each in filters), *(_of_records(each, setting) for each in where))

    def words(language: Language) -> str:
        named = (_values_in_words(each, setting, language) for each in filters)
        return " ".join([*named, *(in_words(each, setting, language) for each in where)])

    risky = any(_is_risky(each, setting.dimension(each.dimension)) for each in filters) or any(
        setting.catalog.column(each.column).worse == ("high" if ">" in each.op else "low")
        for each in where
        if each.op != "="
    )
    return Selection(conditions, Text(en=words("en"), fr=words("fr")), risky)


def in_words(test: RecordFilter, setting: Setting, language: Language) -> str:
    return record_filter(test, setting.catalog, language)


def _values_in_words(one: Filter, setting: Setting, language: Language) -> str:
    dimension, french = setting.dimension(one.dimension), language == "fr"
    lead = ("hors" if french else "excluding") if one.exclude else "pour" if french else "for"
    if not one.exclude and dimension.default and set(one.values) == set(dimension.default) and one.values[1:]:
        return "en défaut" if french else "in default"
    # A code or a common word says little without its dimension.
    named = all(len(value) > 3 and value[0].isupper() for value in one.values)
    unit = dimension.unit.to(language) if dimension.unit else ""
    return " ".join(
        filter(None, [lead, "" if named else dimension.label.to(language), either(one.values, language), unit])
    )


def _is_risky(one: Filter, dimension: Dimension) -> bool:
    best = dimension.order[:1] if dimension.default and dimension.order != "natural" else ()
    if best:
        return (best[0] in one.values) == one.exclude
    return not one.exclude and set(one.values) <= set(dimension.default)


def _of_values(asked: Filter, setting: Setting) -> Condition:
    dimension, source = setting.dimension(asked.dimension), setting.source
    if asked.keys and len(asked.keys) != len(asked.values):
        raise Stop("unsupported", "A filter needs one key for each of its values.")
    if axis := setting.axes.get(asked.dimension):
        if not axis.sql:
            setting.refuse(
                f"A movement cannot be filtered by its own {dimension.label.en}.",
                f"Un mouvement ne se filtre pas par son propre axe ({dimension.label.to('fr')}).",
            )
        codes = {axis.code(label) or setting.unknown(dimension.label.en, label, ["none"]) for label in asked.values}
        return Condition(asked.dimension, tuple(sorted(codes)), asked.exclude)
    values = source.values[asked.dimension]
    found: list[Value] = []
    for place, name in enumerate(asked.values):
        alike = [value for value in values if value.key == asked.keys[place]] if asked.keys else matching(name, values)
        if len(alike) > 1 and alike[0].key is not None:
            choices = tuple(f"{value.name} ({dimension.key_label} {value.key})" for value in alike[:20])
            raise Stop("needs_input", f"{len(alike)} values of {asked.dimension} are named {name!r}. Which?", choices)
        if not alike and not source.scope:
            setting.unknown(asked.dimension, name, {value.name: None for value in values})
        if not alike and not asked.exclude:
            # The same answer whether or not it exists, so that asking tells nothing of other scopes.
            raise Stop("denied", f"{asked.dimension} {name[:80]!r} is outside your scope.")
        found += alike
    return Condition(asked.dimension, tuple(sorted(set(map(identity, found)))), asked.exclude)


def _of_records(test: RecordFilter, setting: Setting) -> Condition:
    """At one of the catalog's own edges it is a filter on its bands, and is pooled as they are."""
    own = setting.catalog.columns.get(test.column)
    dated = bool(test.day or (test.other and own and own.unit == "date"))
    column, values = setting.column(test.column, date=dated)
    if test.op in (">=", "<") and test.value in column.bands:
        name, edge = f"{test.column}__bands", column.bands.index(test.value) + 1
        setting.axes[name] = Banding(Bands(of=test.column), setting)
        return Condition(name, tuple(map(str, range(edge) if test.op == "<" else range(edge, len(column.bands) + 1))))
    edges = [setting.written(edge, column.unit, setting.language) for edge in column.bands]
    setting.could_single_out(
        values,
        "A filter on single records" + f", other than “at least” or “below” {either(edges, 'en')}," * bool(edges),
        "Un filtre sur les enregistrements"
        + f", hors « au moins » ou « moins de » {either(edges, 'fr')}," * bool(edges),
    )
    if test.value is not None:
        limits = dict.fromkeys(values, setting.parameters.number(test.value))
    elif test.day:
        limits = dict.fromkeys(values, setting.parameters.bind("Date32", str(test.day)))
    else:
        other, limits = setting.column(test.other or "", date=dated)
        if other.unit != column.unit or not values.keys() & limits.keys():
            setting.refuse(
                f"A record's {column.label.en} cannot be held against the {other.label.en}.",
                f"« {column.label.to('fr')} » ne se compare pas à « {other.label.to('fr')} » pour un enregistrement.",
            )
    if test.or_empty:
        values = {fact: f"ifNull({value}, 0)" for fact, value in values.items()}
    name = f"where__{digest(test.model_dump(mode='json'))[:8]}"
    tests = {
        fact: f"if({value} {test.op} {limits[fact]}, '1', '0')" for fact, value in values.items() if fact in limits
    }
    setting.axes[name] = _Passing(Dimension(label=column.label), tests)
    return Condition(name, ("1",))


@dataclass
class _Passing(Axis):
    dimension: Dimension
    sql: dict[str, str]

    def position(self, code: str) -> None:
        return None
