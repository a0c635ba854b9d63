"""Text to sentences of terms: each word is looked up, and one that nobody knows stays `unknown`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from babel.numbers import list_currencies

from iris_wot.reports.claims.lexicon import LANGUAGES, Meaning, Token, keys_of, lexicon, tokenize
from iris_wot.reports.claims.terms import Term
from iris_wot.reports.claims.vocabulary import Name, Vocabulary, is_general
from iris_wot.warehouse.catalog import Language

_MARKS = {**dict.fromkeys(",()[]—–-·|", "comma"), ";": "break", ":": "colon", "•": "comma"}
_ABBREVIATIONS = {"vs", "approx", "no", "i", "e", "u", "p", "env", "janv", "fevr", "avr", "juil", "oct", "nov", "dec"}
_PLAIN = ("verb", "noun", "filler", "meta", "quality", "group", "edge", "unknown")


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    language: Language
    terms: list[Term]


def scan(text: str, vocabulary: Vocabulary, language: Language) -> Iterator[Sentence]:
    tokens = tokenize(text)
    names = _find_names(tokens, vocabulary)
    first = at = 0
    while at < len(tokens):
        at += names[at][0] if at in names else 1
        if at == len(tokens) or _ends(tokens, at - 1):
            own = [place for place in range(first, at) if tokens[place].kind != "line"]
            if own:
                spoken = _language(tokens[first:at], language)
                terms = list(_terms(tokens[first:at], first, names, vocabulary, spoken))
                yield Sentence(tokens[own[0]].start, tokens[own[-1]].end, spoken, terms)
            first = at


def _ends(tokens: list[Token], at: int) -> bool:
    token, following = tokens[at], tokens[at + 1]
    if token.kind == "line":
        # A wrapped line goes on in lower case, or after a word that cannot end a sentence.
        before = tokens[at - 1].key if at else ""
        kinds = {kind for each in LANGUAGES for kind, _ in lexicon(each).entries.get((before,), ())}
        hanging = before == "," or kinds & {"the", "of", "in", "at", "to", "and", "than", "verb", "for", "by", "not"}
        return following.kind == "line" or not (following.text[0].islower() or hanging)
    if token.text not in ".!?…" or following.text in ".!?":
        return False
    short = at and tokens[at - 1].key in _ABBREVIATIONS and tokens[at - 1].end == token.start
    return not (token.text == "." and (short or following.text[0].islower()) and _goes_on(tokens, at))


def _goes_on(tokens: list[Token], at: int) -> bool:
    """After `vs.` a sentence goes on. After any other word, only with no space: values may be in lower case."""
    return tokens[at - 1].key in _ABBREVIATIONS or tokens[at + 1].start == tokens[at].end


def _find_names(tokens: list[Token], vocabulary: Vocabulary) -> dict[int, tuple[int, Name]]:
    keys, found, at = [token.key for token in tokens], {}, 0
    while at < len(tokens):
        length, names = vocabulary.names.longest(keys, at)
        rival = max(each.longest(keys, at)[0] for each in (vocabulary.phrases, *map(lexicon, LANGUAGES)))
        if names and length >= rival and (name := _choose(names, tokens, at, length, vocabulary)):
            found[at] = length, name
            at += length
        else:
            at += max(1, vocabulary.phrases.longest(keys, at)[0])
    for start, (length, _) in list(found.items()):
        if length > 1:
            _elided(keys, start, found, vocabulary)
    return found


def _elided(keys: list[str], start: int, found: dict[int, tuple[int, Name]], vocabulary: Vocabulary) -> None:
    """The names that a list gives by their first word: `East, south and west Bohemia`."""
    length, name = found[start]
    taken = {at + step for at in range(max(0, start - 30), start) if at in found for step in range(found[at][0])}
    at = start - 2
    while at >= 0 and keys[at + 1] in ("and", "or", ",") and at not in taken:
        whole = vocabulary.names.entries.get((keys[at], *keys[start + 1 : start + length]), ())
        if len(whole) != 1 or whole[0].dimension != name.dimension:
            return
        found[at] = 1, whole[0]
        at -= 2


def _choose(names: tuple[Name, ...], tokens: list[Token], at: int, length: int, vocabulary: Vocabulary) -> Name | None:
    written = [token.text for token in tokens[at : at + length]]
    exact = [name for name in names if [token.text for token in tokenize(name.spelling)] == written]
    keys = tuple(token.key for token in tokens[at : at + length])
    # A name that is also an ordinary word (the town of Most, a status A) counts only as the data spells it.
    if is_general(keys) or len("".join(keys)) < 3:
        opening = at == 0 or tokens[at - 1].text in ".!?\n"
        article = opening and keys in (("a",), ("the",)) and tokens[at + 1 : at + 2] and not _is_verb(tokens[at + 1])
        second_hand = names[0].spelling != names[0].value and names[0].spelling.islower() and length == 1
        names = () if article or (second_hand and is_general(keys)) else tuple(exact)
    elif len(names) > 1:
        names = tuple(exact) or names
    if len(names) > 1:
        # The same name in two dimensions: the dimension's own word must stand beside it.
        near = [token.key for token in tokens[max(0, at - 1) : at] + tokens[at + length : at + length + 1]]
        beside = {value for key in near for _, value in vocabulary.phrases.entries.get((key,), ())}
        names = tuple(name for name in names if name.dimension in beside)
    return names[0] if len(names) == 1 else None


def _is_verb(token: Token) -> bool:
    kinds = {kind for each in LANGUAGES for kind, _ in lexicon(each).entries.get((token.key,), ())}
    return bool(kinds & {"verb", "lead", "portion", "own", "and"}) or token.key in ("accounts", ",")


def _language(tokens: list[Token], default: Language) -> Language:
    votes = {each: sum((token.key,) in lexicon(each).entries for token in tokens) for each in LANGUAGES}
    return max(LANGUAGES, key=lambda each: (votes[each], each == default))


def _terms(
    tokens: list[Token], offset: int, names: dict[int, tuple[int, Name]], vocabulary: Vocabulary, language: Language
) -> Iterator[Term]:
    keys = [f"\0{at}" if at + offset in names else token.key for at, token in enumerate(tokens)]
    at, after_name = 0, -1
    while at < len(tokens):
        token = tokens[at]
        meaning: Meaning | None
        if at + offset in names:
            length, name = names[at + offset]
            meaning, after_name = (("name", name),), at + length
        else:
            length, meaning = _look_up(keys, at, vocabulary, language)
            if token.text in _currencies() and (meaning is None or token.text == vocabulary.catalog.currency):
                length, meaning = 1, (("currency", token.text),)
            elif token.text == "US" and length == 1:  # in capitals it is no pronoun
                meaning = (("total", "wide"),)
            elif meaning is None:
                length, meaning = 1, _other(token)
            elif at and token.text[0].isupper() and meaning[0][0] in _PLAIN:
                # Beside a name, a capital makes a longer name, which the data does not have.
                beside = at == after_name or at + length + offset in names
                meaning = (("unknown", token.text),) if beside and meaning[0][0] != "group" else meaning
        for kind, value in meaning:
            yield Term(kind, value, token.start, tokens[at + length - 1].end)
        at += length


def _look_up(keys: list[str], at: int, vocabulary: Vocabulary, language: Language) -> tuple[int, Meaning | None]:
    own, general = vocabulary.phrases.longest(keys, at), lexicon(language).longest(keys, at)
    if not own[0] and not general[0]:
        return vocabulary.foreign.longest(keys, at)
    if general[1] == (("total", "wide"),):
        # Where the groups are countries, `the country's` is one of them.
        nouns = (vocabulary.phrases.entries.get((key,), ()) for key in keys[at : at + general[0]])
        if any(("group", name) in meaning for meaning in nouns for name in vocabulary.dimensions):
            return own if own[0] else (1, lexicon(language).entries.get((keys[at],)))
    if own[0] == general[0] == 1 and general[1] and general[1][0][0] in ("verb", "step", "total", "share", "of"):
        # `pays` is a verb in one language and a dimension in the other. `channel` may be both in one.
        english = any(kind == "group" and keys[at].startswith(name) for kind, name in own[1] or ())
        return general if (language == "en" and not english) or general[1][0][0] != "verb" else own
    return own if own[0] >= general[0] else general


def _other(token: Token) -> Meaning:
    if token.kind == "cite":
        return tuple(("cite", name) for name in re.findall(r"F[0-9]+", token.text))
    if token.kind in ("digits", "date", "sign", "to"):
        return ((token.kind, token.text),)
    if token.kind == "line" or token.text in ".!…":
        return ()
    if glued := re.fullmatch(r"(k|K|M|Md|Mds)([A-Z]{3})", token.text):
        return (*(lexicon("fr").entries[keys_of(glued[1])]), ("currency", glued[2]))
    return ((_MARKS[token.text], token.text),) if token.text in _MARKS else (("unknown", token.text),)


@cache
def _currencies() -> frozenset[str]:
    return frozenset(list_currencies())
