"""From "call this the sound book" to what is to be saved, or to why it cannot be."""

import re
from dataclasses import dataclass

from iris_wot.language.metrics import signature
from iris_wot.language.tokens import fold, phrase, tokenize
from iris_wot.questions.context import Context, Decline, Declined
from iris_wot.questions.conversation import read_question
from iris_wot.questions.glossary import Glossary, entry_of, glossary_of, held_by, in_the_singular
from iris_wot.questions.grammar.saving import Order
from iris_wot.questions.parse import all_words, parse
from iris_wot.questions.proposal import canonical
from iris_wot.questions.reading import word_query
from iris_wot.questions.request import Request
from iris_wot.warehouse import terms
from iris_wot.warehouse.pinning import spelt_out
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.saved import Saved
from iris_wot.warehouse.source import Source
from iris_wot.warehouse.terms import Term

MAX_WORDS, MAX_CHARACTERS = 6, 50
_MAX_CHOICES = 6
_SPELLING = re.compile(r"(?=.*[a-z]{2})[a-z0-9][a-z0-9 '’/%&+-]*")


@dataclass(frozen=True)
class Naming:
    """What to change, and what to tell the user once it is done."""

    told: str
    save: Saved | None = None
    forget: Saved | None = None


def naming_of(orders: list[Order], glossary: Glossary, user: str, previous: Query | None) -> Naming:
    """`orders` are the readings of one turn, and `previous` the query that it follows. Raises `Declined`."""
    context = Context(glossary.source, orders[0].language)
    if orders[0].deed == "list":
        return _listing(glossary, context)
    if orders[0].deed == "forget":
        return _forgetting(orders, glossary, context)
    orders = [each for each in orders if not each.meaning] or [each for each in orders if each.set_off] or orders
    meant, failures = dict[Order, tuple[Saved, str]](), list[Declined]()
    for order in sorted(orders, key=lambda each: -len(each.meaning)):
        try:
            meant[order] = _meaning(order, user, previous, glossary, context)
        except Declined as why:
            failures.append(why)
    if not meant:
        raise failures[0]
    if len(meant) > 1:
        reason = context.say("Where does the new name start?", "Où commence le nouveau nom ?")
        raise Declined(Decline("needs_input", reason, tuple(_defining(each, each.meaning, context) for each in meant)))
    return _saving(*meant.popitem()[1], glossary, context)


def _meaning(
    order: Order, user: str, previous: Query | None, glossary: Glossary, context: Context
) -> tuple[Saved, str]:
    """With a remark on what is not saved."""
    saved, source = Saved(name=order.name, by=user), context.source
    if not order.meaning:
        query = previous or context.refuse(
            "There is no answer here to name. Ask first, or say “define … as …”.",
            "Il n'y a pas ici de réponse à nommer. Posez d'abord la question, ou dites « définis … comme … ».",
        )
    elif unusable := glossary.unusable_in(order.meaning, context.language):
        raise Declined(unusable)
    elif named := _dimension_or_values(order.meaning, context):
        return saved.model_copy(update=named), ""
    elif isinstance(outcome := read_question(order.meaning, source), Query):
        query = outcome
    else:
        replies = (read_question(each, source, earlier=order.meaning) for each in outcome.choices[:_MAX_CHOICES])
        whole = (word_query(each, source) for each in replies if isinstance(each, Query))
        choices = tuple(dict.fromkeys(_defining(order, each, context) for each in whole))
        lead = context.say("Nothing was saved. ", "Rien n'a été enregistré. ")
        raise Declined(Decline(outcome.outcome, lead + outcome.reason, choices))
    left = context.say(
        " Its breakdown and period are no part of it.", " Sa ventilation et sa période n'en font pas partie."
    )
    return saved.model_copy(update={"term": _term(query, context)}), left * bool(query.dimensions or query.periods)


def _dimension_or_values(text: str, context: Context) -> dict[str, object] | None:
    parsed = parse(text, context.source, context.language)
    lattice, end = parsed.chart.lattice, len(parsed.chart.tokens)
    start = max((edge.end for edge in lattice if edge.start == 0 and edge.category == "det"), default=0)
    if len(axes := {e.value.name for e in lattice if e[:3] == (start, end, "dimension")}) == 1:
        return {"dimension": axes.pop()}
    alone = {r.picks for r in parsed.requests if r == Request(picks=r.picks, signs=r.signs, about=r.about)}
    named = [e.value for e in lattice if e[:3] == (start, end, "name")]
    picks = named or [each[0].pick for each in alone if len(each) == 1 and not each[0].exclude]
    if len({(pick.dimension, pick.values) for pick in picks}) != 1:
        return None
    names = {value.name for value in picks[0].values}
    if picks[0].either or len([v for v in context.source.values[picks[0].dimension] if v.name in names]) > len(names):
        context.refuse(
            f"Several are named {context.quoted(text)}, so it cannot be given another name.",
            f"Plusieurs s'appellent {context.quoted(text)} : on ne peut pas lui donner un autre nom.",
        )
    return {"dimension": picks[0].dimension, "values": tuple(sorted(names))}


def _term(query: Query, context: Context) -> Term:
    """The query's measure, under its filters."""
    own = (query.measures[name].term if name in query.measures else name for name in query.metrics)
    term, *others = (spelt_out(each, context.catalog, query.measures) for each in own)
    if any(map(_is_a_table, terms.parts_of(term))):
        context.refuse(
            "A matrix, a roll-forward or a curve is a table, and only a measure can be named. One move can be.",
            "Une matrice, un tableau de variation ou une courbe n'est pas une mesure, et ne peut pas être nommé.",
        )
    # One move comes with its rate, or the reverse, and what was asked for stands first.
    if others and not all(isinstance(each, terms.Moved) for each in (term, *others)):
        labels = ", ".join(map(context.about(query).metric, query.metrics))
        context.refuse(
            f"This has several measures ({labels}), and a name is for one. Ask for that one alone, then name it.",
            f"Il y a ici plusieurs mesures ({labels}). Demandez-en une seule, puis nommez-la.",
        )
    if any(one.dimension in query.groupings for one in query.filters):
        context.refuse(
            "A filter on a band or a vintage cannot be saved. For a band, give its limits: “with … of at least …”.",
            "Un filtre sur une tranche ou un millésime ne s'enregistre pas. Pour une tranche, donnez ses bornes.",
        )
    return terms.Filtered(of=term, filters=query.filters, where=query.where) if query.filters or query.where else term


def _is_a_table(term: Term) -> bool:
    is_a_matrix = isinstance(term, terms.Moved) and not (term.start or term.end)
    return is_a_matrix or isinstance(term, terms.RollForward | terms.EverRate)


def _saving(saved: Saved, remark: str, glossary: Glossary, context: Context) -> Naming:
    earlier = next((e for e in glossary.entries if e.saved.key == saved.key and not e.saved.adopted), None)
    rest = [entry.saved for entry in glossary.entries if entry is not earlier]
    _check_name(saved, Context(glossary_of(glossary.base, rest, saved.by).source, context.language))
    name, entry = context.quoted(saved.name), entry_of(saved, glossary.base, True, context.language)
    if any(each.key == saved.key for each in rest):
        context.refuse(f"{name} is taken. Choose another name.", f"{name} est déjà pris. Choisissez un autre nom.")
    if not entry.meaning:
        raise Declined(Decline("denied" if entry.fault == "denied" else "unsupported", entry.problem))
    meaning = entry.meaning.to(context.language)
    told = context.say(f"Saved: {name} means {meaning}.", f"Enregistré : {name} désigne {meaning}.")
    if earlier and earlier.saved != saved:
        remark += context.say(" It replaces your earlier definition.", " Votre définition précédente est remplacée.")
    yours = context.say(
        " It is yours alone until the catalog's owner adopts it.",
        " Ce nom n'est qu'à vous, jusqu'à ce que le propriétaire du catalogue l'adopte.",
    )
    return Naming(told + remark + yours, save=saved)


def _check_name(saved: Saved, context: Context) -> None:
    source, name, words = context.source, context.quoted(saved.name), phrase(saved.name)
    short = len(saved.name.split()) <= MAX_WORDS and len(saved.name) <= MAX_CHARACTERS and len(words) <= MAX_WORDS + 3
    if not (short and _SPELLING.fullmatch(fold(saved.name).replace("œ", "oe")) and signature(words)):
        context.refuse(
            f"{name} cannot be a name. Use up to {MAX_WORDS} whole words and {MAX_CHARACTERS} letters or digits.",
            f"{name} ne peut pas être un nom. Au plus {MAX_WORDS} mots et {MAX_CHARACTERS} lettres ou chiffres.",
        )
    is_axis = saved.dimension and not saved.values
    for spelt in dict.fromkeys([saved.name, *([in_the_singular(saved.name)] if is_axis else ())]):
        if held := held_by(spelt, source):
            context.refuse(
                f"{context.quoted(spelt)} already names {held.en}. Choose another name.",
                f"{context.quoted(spelt)} désigne déjà {held.to('fr')}. Choisissez un autre nom.",
            )
        parsed = parse(spelt, source, context.language)
        whole = any(edge[:2] == (0, len(tokenize(spelt))) for edge in parsed.chart.lattice)
        fragment = whole or any(not each.measures for each in parsed.requests)
        if (fragment and not parsed.corrections) or (len(phrase(spelt)) == 1 and phrase(spelt)[0] in all_words()):
            context.refuse(
                f"{context.quoted(spelt)} already has a meaning in questions. Choose another name.",
                f"{context.quoted(spelt)} a déjà un sens dans les questions. Choisissez un autre nom.",
            )
        read = read_question(spelt, source) if parsed.requests and not parsed.corrections else None
        if isinstance(read, Query) and not _is_the_same(saved.term, read, context):
            context.refuse(
                f"{name} is already read as something else: {read.reading} Choose another name.",
                f"{name} se lit déjà autrement : {read.reading} Choisissez un autre nom.",
            )


def _is_the_same(term: Term | None, read: Query, context: Context) -> bool:
    """A name may be what its words say anyway: `stage 2 ratio`."""
    if term is None or read.dimensions or read.periods or read.metrics[1:]:
        return False
    return _value_of(term, context.source) == _value_of(_term(read, context), context.source)


def _value_of(term: Term, source: Source) -> object:
    def unformatted(part: Term) -> Term:
        return part.model_copy(update={"percent": None}) if isinstance(part, terms.Ratio) else part

    return canonical(terms.rewritten(term, unformatted), source.catalog)


def _defining(order: Order, meaning: str, context: Context) -> str:
    return context.say("Define {} as {}", "Définis {} comme {}").format(context.quoted(order.name), meaning)


def _forgetting(orders: list[Order], glossary: Glossary, context: Context) -> Naming:
    names = [phrase(order.name) for order in orders]
    found = [entry.saved for entry in glossary.entries if phrase(entry.saved.name) in names]
    name = context.quoted(found[0].name if found else min((order.name for order in orders), key=len))
    if not found:
        context.refuse(f"You have saved nothing as {name}.", f"Vous n'avez rien enregistré sous {name}.")
    if found[-1].adopted:
        context.refuse(
            f"{name} is adopted. The catalog's owner can forget it, in the glossary or with `iris catalog forget`.",
            f"{name} est adopté. Le propriétaire du catalogue peut l'oublier, avec `iris catalog forget`.",
        )
    told = context.say(
        f"Forgotten: {name}. Reports that used it stay as they are.",
        f"Oublié : {name}. Les rapports qui l'utilisent ne changent pas.",
    )
    return Naming(told, forget=found[-1])


def _listing(glossary: Glossary, context: Context) -> Naming:
    lines = [
        context.say(f"- {entry.saved.name}: ", f"- {entry.saved.name} : ")
        + (entry.meaning.to(context.language) if entry.meaning else entry.problem)
        + context.say(" (adopted)", " (adopté)") * entry.saved.adopted
        for entry in glossary.entries
        if entry.meaning or not entry.saved.adopted
    ]
    none = context.say("No name is saved on this catalog.", "Aucun nom n'est enregistré sur ce catalogue.")
    return Naming("\n".join([context.say("Saved names:", "Noms enregistrés :"), *lines]) if lines else none)
