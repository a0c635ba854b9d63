"""A term or a grouping in words that the grammar reads back as it. An operand that is not a plain name is bracketed."""

from decimal import Decimal

from babel.numbers import format_decimal

from iris_wot.language.tokens import phrase
from iris_wot.questions.context import Context
from iris_wot.questions.formulas import default_move, part_of_whole
from iris_wot.questions.parse import all_words
from iris_wot.warehouse import terms
from iris_wot.warehouse.catalog import Text
from iris_wot.warehouse.nouns import listed, noun
from iris_wot.warehouse.record_words import dated
from iris_wot.warehouse.terms import Filter, Grouping, RecordFilter, Term

GRAINS = {
    "year": ("year", "année"),
    "half": ("half-year", "semestre"),
    "quarter": ("quarter", "trimestre"),
    "month": ("month", "mois"),
}
RELATIONS = {
    ">": ("above", "au-dessus de"),
    ">=": ("of at least", "au moins"),
    "<": ("below", "en dessous de"),
    "<=": ("of at most", "au plus"),
    "=": ("of exactly", "exactement"),
}


def word_term(term: Term, context: Context) -> str:
    say, catalog = context.say, context.source.catalog
    if isinstance(term, str):
        return catalog.metrics[term].label.to(context.language)
    if isinstance(term, terms.Count):
        return _count(term, context)
    if isinstance(term, terms.Aggregate):
        return _aggregate(term, context)
    if isinstance(term, terms.EverRate):
        return (
            say("vintage curves of ", "courbes par millésime ")
            + f"({_selected(_any_of(term.fact, context), term, context)})"
        )
    one, of = word_operand(term.of, context), _of(word_operand(term.of, context), context)
    match term:
        case terms.Filtered():
            return f"({_selected(one, term, context)})"
        case terms.Ratio():
            other = word_operand(term.per, context)
            if term.percent or (term.percent is None and part_of_whole(term)):
                return say(f"{one} as a percentage of {other}", f"{one} en pourcentage {_of(other, context)}")
            link = (
                say("as a multiple of", "en multiple de") if term.percent is False else say("divided by", "divisé par")
            )
            return f"{one} {link} {other}"
        case terms.Difference():
            return f"{one} {say('less', 'moins')} {word_operand(term.less, context)}"
        case terms.Share():
            within = say(" and ", " et ").join(map(context.dimension, term.within))
            of = _of(f"({one})", context) if isinstance(term.of, str) and catalog.metrics[term.of].where else of
            return say("share ", "part ") + of + (within and say(" within each ", " au sein de chaque ") + within)
        case terms.Change():
            yearly = say(" on a year earlier", " sur douze mois") * (term.against == "year")
            if term.op == "growth":
                return say(f"percentage growth in {one}", f"croissance relative {of}") + yearly
            return say(f"absolute change in {one}", f"variation absolue {of}") + yearly
        case terms.Running(months=None):
            return say("running total ", "cumul progressif ") + of
        case terms.Running():
            return say(f"rolling {term.months}-month total ", f"cumul sur {term.months} mois glissants ") + of
        case terms.Average():
            per = say(" per ", " par ") + say(*GRAINS[term.per]) if term.per else say(" over time", " dans le temps")
            return say("average", "moyenne") + f"{per} {of}"
        case terms.Concentration():
            lead = say(f"top {term.top} share ", f"part du top {term.top} ") if term.top else say("HHI ", "indice HHI ")
            return lead + of + say(" by ", " par ") + context.dimension(term.along)
        case terms.RollForward():
            return say("roll-forward ", "tableau de passage ") + of
    return _moved(term, one, context)


def word_operand(term: Term, context: Context) -> str:
    words = word_term(term, context)
    return words if isinstance(term, str | terms.Filtered) else f"({words})"


def word_grouping(grouping: Grouping, context: Context) -> str:
    say, catalog = context.say, context.source.catalog
    if isinstance(grouping, terms.Records):
        return say("individual record of ", "enregistrement individuel de ") + _any_of(grouping.fact, context)
    column = catalog.column(grouping.of)
    name = column.label.to(context.language)
    if isinstance(grouping, terms.DatePart):
        return f"{say(*GRAINS[grouping.grain])} {_of(name, context)}"
    band = say(f"{name} band", f"tranche {_of(name, context)}")
    if grouping.width:
        return band + say(" of ", " de ") + number(grouping.width, column.unit, context)
    edges = say(" and ", " et ").join(number(edge, column.unit, context) for edge in grouping.edges)
    return band + (edges and say(" at ", " à ") + edges)


def word_test(test: RecordFilter, context: Context) -> str:
    catalog, language = context.source.catalog, context.language
    column, relation = catalog.column(test.column), context.say(*RELATIONS[test.op])
    lead = context.say("for records with", "pour les enregistrements avec")
    if column.unit == "date":
        return f"{lead} {dated(test, catalog, language)}"
    if test.or_empty:
        return f"{lead} {context.say('no', 'aucun')} {column.label.to(language)}"
    if test.value is None:
        limit = catalog.column(test.other or "").label.to(language)
    else:
        limit = number(test.value, column.unit, context)
    return f"{lead} {column.label.to(language)} {relation} {limit}"


def word_filter(one: Filter, context: Context, exact: bool = False) -> str:
    dimension = context.catalog.dimensions[one.dimension]
    plain = not exact or _are_plain(one.values, one.dimension, context)
    names = [name if plain else f"“{name}”" for name in one.values]
    if one.keys:
        names = [f"{name} ({dimension.key_label} {key})" for name, key in zip(names, one.keys, strict=True)]
    label = dimension.plural if len(names) > 1 and dimension.plural else dimension.label
    unit = f" {dimension.unit.to(context.language)}" if dimension.unit else ""
    lead = context.say("excluding", "hors") if one.exclude else context.say("for", "pour")
    # Values that are added up are alternatives: `and` would leave open whether each has a row.
    values = context.say(" or ", " ou ").join(names) if exact and not one.exclude else listed(names, context.language)
    return f"{lead} {label.to(context.language)} {values}{unit}"


def number(value: Decimal, unit: str, context: Context) -> str:
    rate = unit in ("percent", "points")
    text = format_decimal(value * 100 if rate else value, locale=context.language, decimal_quantization=False)
    signs = {"percent": context.say("%", " %"), "points": " points", "money": f" {context.catalog.currency}"}
    return text + signs.get(unit, "")


def _of(words: str, context: Context) -> str:
    if context.language == "en" or words.startswith("("):
        return context.say("of ", "de ") + words
    return noun(words, "fr").of_the


def _selected(head: str, term: terms.Filtered | terms.EverRate, context: Context) -> str:
    tests = [
        *(word_filter(one, context, exact=True) for one in term.filters),
        *(word_test(t, context) for t in term.where),
    ]
    return ", ".join([head, *tests])


def _any_of(fact: str, context: Context) -> str:
    """A fact has no name of its own, so it goes by one of its metrics, a count if it has one."""
    own = [each for each in context.source.catalog.metrics.values() if each.fact == fact and not each.derived]
    return min(own, key=lambda each: each.kind != "count").label.to(context.language) if own else fact


def _among(fact: str, context: Context) -> str:
    return context.say(" in the records of ", " dans les enregistrements de ") + _any_of(fact, context)


def _count(term: terms.Count, context: Context) -> str:
    if term.distinct is None:
        return context.say("number of records of ", "nombre d'enregistrements de ") + _any_of(term.fact, context)
    catalog = context.source.catalog
    dimension = catalog.dimensions[term.distinct]
    name = (dimension.plural or dimension.label).to(context.language)
    several = sum(term.distinct in fact.dimensions for fact in catalog.facts.values()) > 1
    several = several or any(metric.kind == "distinct" for metric in catalog.metrics.values())
    return (
        context.say(f"number of distinct {name}", f"nombre distinct de {name}") + _among(term.fact, context) * several
    )


def _aggregate(term: terms.Aggregate, context: Context) -> str:
    def label(column: str) -> str:
        return context.source.catalog.column(column).label.to(context.language)

    lead = {
        "sum": Text(en="sum", fr="somme"),
        "mean": Text(en="mean per record", fr="moyenne par enregistrement"),
        "min": Text(en="minimum per record", fr="minimum par enregistrement"),
        "max": Text(en="maximum per record", fr="maximum par enregistrement"),
        "percentile": Text(en="median", fr="médiane"),
    }[term.op].to(context.language)
    if term.percent and term.percent != 50:
        lead = context.say("percentile ", "centile ") + number(term.percent, "number", context)
    weight = context.say(" weighted by ", " pondérée par ") + label(term.weight) if term.weight else ""
    return f"{lead} {_of(label(term.of), context)}{weight}" + (_among(term.fact, context) if term.fact else "")


def _moved(term: terms.Moved, of: str, context: Context) -> str:
    say, along, rate = context.say, context.dimension(term.along), term.op == "move_rate"
    names = {
        (False, False): say("new defaults", "nouveaux défauts"),
        (False, True): say("new default rate", "taux d'entrée en défaut"),
        (True, False): say("cures", "guérisons"),
        (True, True): say("cure rate", "taux de guérison"),
    }
    measured = say(", measured in ", ", mesuré en ") + of
    for cure in (False, True):
        if term.start and [*map(set, default_move(term.along, context.source, cure))] == [{*term.start}, {*term.end}]:
            return names[cure, rate] + say(" under ", " au sens de ") + along + measured
    sides = [
        lead + say(" or ", " ou ").join(name if name in (terms.NEW, terms.CLOSED) else f"“{name}”" for name in values)
        for lead, values in ((say(" from ", " de "), term.start), (say(" to ", " vers "), term.end))
        if values
    ]
    only = (
        say(" to anywhere", " vers partout") * (not term.end),
        say(" from anywhere", " de partout") * (not term.start),
    )
    moves = only[1] + "".join(sides) + only[0] if sides else ""
    head = say(f"{along} migration" + " rate" * rate, "taux de " * rate + f"migration {_of(along, context)}")
    return head + moves + measured


def _are_plain(names: tuple[str, ...], dimension: str, context: Context) -> bool:
    """Whether the words of each name it alone, and can be taken for nothing else."""
    kinds = set()
    for name in names:
        words = phrase(name)
        senses = context.lexicon.vocabulary.phrases.senses.get(words, ())
        own = [(kind, pick) for kind, pick in senses if kind in ("name", "code") and pick.dimension == dimension]
        ordinary = len(name) == 1 or all(word.isalnum() and word not in all_words() for word in words)
        if not ordinary or "." in name or {value.name for _, pick in own for value in pick.values} != {name}:
            return False
        kinds.add(own[0][0])
    return len(kinds) == 1
