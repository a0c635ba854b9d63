"""Saved names, as one reader has them: a source whose catalog knows them, and why any is left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from iris_wot.language.metrics import signature, singular
from iris_wot.language.tokens import phrase, tokenize
from iris_wot.questions.context import Context, Decline
from iris_wot.questions.lexicon import lexicon_of
from iris_wot.warehouse import terms
from iris_wot.warehouse.catalog import PERIOD, Catalog, Language, Metric, Text
from iris_wot.warehouse.fetching.algebra.binding import as_metric, measure_of
from iris_wot.warehouse.fetching.algebra.setting import Setting
from iris_wot.warehouse.nouns import either
from iris_wot.warehouse.query import Definition
from iris_wot.warehouse.saved import Saved
from iris_wot.warehouse.scope import unscoped
from iris_wot.warehouse.source import Source
from iris_wot.wot.agent.desk import Stop

_CACHED = 32
#: They head columns of their own.
_RESERVED = frozenset({PERIOD, terms.FROM, terms.TO, terms.LINE, terms.AGE, "rate", "record", "vintage"})


@dataclass(frozen=True)
class Entry:
    saved: Saved
    meaning: Text | None = None
    """None where it cannot be used."""
    problem: str = ""
    fault: Literal["unsupported", "denied", "taken"] | None = None
    metric: Metric | None = None

    @property
    def kind(self) -> str:
        return "synonym" if isinstance(self.saved.term, str | None) else "measure"


@dataclass(frozen=True)
class Glossary:
    base: Source
    source: Source
    """`base`, with the names that can be used. Only questions are read against it, and never the data."""
    entries: tuple[Entry, ...] = ()

    def unusable_in(self, text: str, language: Language) -> Decline | None:
        """A name that has lost its meaning is not left to be read as something else."""
        said = f" {' '.join(phrase(text))} "
        for entry in sorted(self.entries, key=lambda each: -len(each.saved.name)):
            name = f" {' '.join(phrase(entry.saved.name))} "
            if name in said and entry.fault in ("unsupported", "denied"):
                context = Context(self.source, language)
                lead = context.say("The saved name {} cannot be used.", "Le nom enregistré {} est inutilisable.")
                outcome: Literal["denied", "unsupported"] = "denied" if entry.fault == "denied" else "unsupported"
                return Decline(outcome, f"{lead.format(context.quoted(entry.saved.name))} {entry.problem}")
            said = said.replace(name, " _ ")
        return None


# By the source's id, as lexicons are. Each glossary holds its source, so that no other takes the id.
_glossaries: dict[tuple[int, tuple[Saved, ...], str | None], Glossary] = {}


def glossary_of(source: Source, saved: Sequence[Saved], reader: str | None) -> Glossary:
    """The catalog's own names come first, then those adopted, then the reader's."""
    if not saved:
        return Glossary(source, source)
    key = id(source), tuple(saved), reader if any(each.by == reader for each in saved) else None
    if (known := _glossaries.get(key)) is None:
        if len(_glossaries) >= _CACHED:
            _glossaries.pop(next(iter(_glossaries)), None)
        known = _glossaries[key] = _made(source, saved, reader)
    return known


def entry_of(saved: Saved, source: Source, frank: bool, language: Language = "en") -> Entry:
    """Unless `frank`, a problem names nothing, since a definition may hold what this reader may not see."""
    if held := held_by(saved.name, source):
        return Entry(saved, problem=f"In the catalog this names {held.en}, which comes first.", fault="taken")
    try:
        return _bound(saved, Setting(source, language))
    except Stop as stop:
        vague = "It needs something that the catalog no longer has, or that is not open to you."
        denied = stop.outcome == "denied"
        return Entry(saved, problem=stop.reason if frank else vague, fault="denied" if denied else "unsupported")


def held_by(name: str, source: Source) -> Text | None:
    """What of the catalog's has this name."""
    catalog, tokens, key = source.catalog, tokenize(name), Saved(name=name, by="").key
    found = {e.category: e.value for e in lexicon_of(source).vocabulary.edges(tokens) if e[:2] == (0, len(tokens))}
    if metric := key if key in catalog.metrics else min(found.get("metric", ()), default=None):
        return _the("the metric", "l'indicateur", catalog.metrics[metric].label)
    if dimension := key if key in catalog.dimensions else "dimension" in found and found["dimension"].name:
        return _the("the dimension", "l'axe", catalog.dimensions[dimension].label)
    if pick := found.get("name"):
        return _the("a value of", "une valeur de", catalog.dimensions[pick.dimension].label)
    for each, column in catalog.columns.items():
        if phrase(name) in map(phrase, (each, column.label.en, column.label.to("fr"), *column.synonyms)):
            return _the("the column", "la colonne", column.label)
    return Text(en="something else", fr="autre chose") if found or key in _RESERVED else None


def _the(en: str, fr: str, label: Text) -> Text:
    return Text(en=f"{en} “{label.en}”", fr=f"{fr} « {label.to('fr')} »")


def _bound(saved: Saved, setting: Setting) -> Entry:
    source, catalog = setting.source, setting.catalog
    if saved.term is None:
        label = setting.dimension(saved.dimension).label
        _check_values(saved.dimension, saved.values, setting)
        if not saved.values:
            return Entry(saved, _the("the dimension", "l'axe", label))
        en, fr = either(saved.values, "en"), either(saved.values, "fr")
        return Entry(saved, Text(en=f"{label.en} {en}", fr=f"{label.to('fr')} {fr}"))
    parts = list(terms.parts_of(saved.term))
    # A share takes its breakdown from the question that it is used in.
    setting.dimensions = (*(name for part in parts if isinstance(part, terms.Share) for name in part.within), "")
    measure_of(saved.term, setting)  # as for a query, a first pass finds the axes that its terms bring
    measure = measure_of(saved.term, setting)
    for one in (one for part in parts for one in getattr(part, "filters", ())):
        _check_values(one.dimension, () if one.keys and not source.scope else one.values, setting)
    if any(unscoped(catalog, fact, source.scope) for fact in measure.nature.facts):
        raise Stop("denied", "It is not recorded by what your access is limited to.")
    named = Definition(term=saved.term, label=saved.name, by=saved.holder)
    return Entry(saved, measure.nature.label, metric=None if isinstance(saved.term, str) else as_metric(measure, named))


def _check_values(dimension: str, values: Sequence[str], setting: Setting) -> None:
    """Even a value that is only excluded would show in the definition."""
    seen = {value.name for value in setting.source.values.get(dimension, ())}
    if lost := [value for value in values if value not in seen]:
        outcome: Literal["denied", "unsupported"] = "denied" if setting.source.scope else "unsupported"
        raise Stop(outcome, f"The data that you may see has no {dimension} {lost[0]!r}.")


def _made(source: Source, saved: Sequence[Saved], reader: str | None) -> Glossary:
    catalog, entries, names = source.catalog, [], set[object]()
    for each in sorted(saved, key=lambda each: not each.adopted):
        entry, forms = entry_of(each, source, frank=each.by == reader), {each.key, signature(phrase(each.name))}
        if forms & names:
            entry = Entry(each, problem="An adopted definition has this name too, and comes first.", fault="taken")
        names |= forms
        entries.append(entry)
        catalog = catalog if entry.fault else _knowing(catalog, entry)
    return Glossary(source, source.model_copy(update={"catalog": catalog}), tuple(entries))


def _knowing(catalog: Catalog, entry: Entry) -> Catalog:
    saved, metrics = entry.saved, catalog.metrics
    if entry.metric:
        return catalog.model_copy(update={"metrics": metrics | {saved.key: entry.metric}})
    if isinstance(saved.term, str):
        metric = metrics[saved.term].model_copy(update={"synonyms": (saved.name, *metrics[saved.term].synonyms)})
        return catalog.model_copy(update={"metrics": metrics | {saved.term: metric}})
    own = catalog.dimensions[saved.dimension]
    if saved.values:
        more = {value: (*own.aliases.get(value, ()), saved.name) for value in saved.values}
        own = own.model_copy(update={"aliases": own.aliases | more})
    else:
        own = own.model_copy(update={"synonyms": (*own.synonyms, saved.name, in_the_singular(saved.name))})
    return catalog.model_copy(update={"dimensions": catalog.dimensions | {saved.dimension: own}})


def in_the_singular(name: str) -> str:
    return " ".join(map(singular, phrase(name)))
