"""Tokens to items: the longest known phrase at each place, with fillers set aside and numbers read."""

import re
from datetime import date
from decimal import Decimal
from functools import cache
from itertools import takewhile

from iris_wot.questions.context import Context
from iris_wot.questions.items import ARTICLES, GLUE, NOTHING, PLACING, Item, Sense, at
from iris_wot.questions.names import Fit, Named
from iris_wot.questions.spelling import MAX_CORRECTIONS, correction
from iris_wot.questions.tokens import Phrase, Token, fold, tokenize
from iris_wot.questions.wordlists import grammar, own
from iris_wot.warehouse.catalog import Language

_NAMING = frozenset({"named", "called"})
_QUOTES = "\"'“«‘"


def language_of(text: str, default: Language = "en") -> Language:
    english, french = _words("en"), _words("fr")
    lean = 0.0
    for place, token in enumerate(tokenize(text)):
        # Names say little: "Côte d'Ivoire" is at home in an English question.
        if token.text.isalpha() and not (place and token.raw[0].isupper()):
            lean += (token.text in french) - (token.text in english) + (0 if token.raw.isascii() else 1.5)
    return default if not lean else "fr" if lean > 0 else "en"


def lex(context: Context) -> list[Item]:
    tokens = tokenize(context.text)
    items = _Lexer(context, tokens).run()
    known = context.vocabulary.words
    strange = {item.start for item in items if item.kind == "unknown"}
    suspects = [n for n, token in enumerate(tokens) if token.start in strange and token.text not in known]
    if not suspects or len(suspects) > MAX_CORRECTIONS:
        return items
    mended, lexer = list(tokens), _Lexer(context, tokens)
    for place in suspects:
        token = tokens[place]
        if better := correction(token, lexer.opens(place), context, lexer.meaning):
            mended[place] = token._replace(text=better)
            wrote, read = context.quoted(token.raw), context.quoted(better.title() if token.raw.istitle() else better)
            context.assume(f"{wrote} was read as {read}.", f"{wrote} a été lu comme {read}.")
    return _Lexer(context, mended).run()


@cache
def _words(language: Language) -> frozenset[str]:
    return frozenset(word for words in own(language) for word in words)


class _Lexer:
    def __init__(self, context: Context, tokens: list[Token]) -> None:
        self.context, self.tokens = context, tokens
        self.words = tuple(token.text for token in tokens)
        self.vocabulary, self.grammar = context.vocabulary, grammar(context.language)
        self.items: list[Item] = []
        self.lead: list[str] = []
        long = [token.raw for token in tokens if len(token.raw) > 3 and token.raw.isalpha()]
        # In A Title Or In CAPITALS, a capital marks no name.
        self.shouts = context.text.isupper() and len(long) > 1
        self.titled = self.shouts or (len(long) > 3 and all(word[0].isupper() for word in long))

    def run(self) -> list[Item]:
        start = 0
        while start < len(self.tokens):
            end, (sense, *others) = self._match(start)
            first, text = self.tokens[start], " ".join(self.words[start:end])
            self.lead += "-" * first.dashed
            if sense.kind == "filler":
                self.lead.append(text)
            else:
                span = (first.start, self.tokens[end - 1].end)
                self.items.append(Item(sense.kind, sense.value, text, *span, tuple(self.lead), tuple(others)))
                self.lead = []
            start = end
        size = len(self.context.text)
        return [*self.items, Item("stop", None, ".", size, size, tuple(self.lead))]

    def opens(self, place: int) -> bool:
        return place == 0 or self.words[place - 1] == "."

    def meaning(self, word: str) -> object:
        senses = self._senses((word,))
        return (
            (senses[0].kind, senses[0].value[0] if senses[0].kind == "dimension" else senses[0].value)
            if senses
            else word
        )

    def _senses(self, words: Phrase) -> tuple[Sense, ...]:
        return self.vocabulary.table.get(words, ()) + self.grammar.get(words, ())

    def _match(self, start: int) -> tuple[int, tuple[Sense, ...]]:
        reach = min(len(self.words), start + self.vocabulary.longest.get(self.words[start], 0))
        for end in range(reach, start, -1):
            senses = self._senses(self.words[start:end])
            if senses and (kept := self._weigh(start, end, senses)) and not self._cuts_a_name(start, end, kept[0]):
                return end, kept
        return start + 1, self._elided(start) or (self._number(self.words[start]),)

    def _elided(self, place: int) -> tuple[Sense, ...]:
        """Half of a name, whose other half a list says once: "North and South Dakota", "Moravie du Nord et du Sud"."""
        words = self.words
        wholes: list[Phrase] = []
        if words[place + 1 : place + 2] in (("and",), ("or",), (",",), ("vs",), ("versus",)):
            pairs = (words[n : n + 2] for n in range(place + 2, min(place + 10, len(words) - 1)))
            wholes += [(words[place], pair[1]) for pair in pairs if self._names(pair)][:1]
        if len(self.items) > 1 and self.items[-2].kind == "value" and self.items[-1].kind in ("and", "or", "comma"):
            wholes.append((*self.items[-2].text.split()[:-1], words[place]))
        return next((names for whole in wholes if len(whole) > 1 and (names := self._names(whole))), ())

    def _names(self, words: Phrase) -> tuple[Sense, ...]:
        senses = self.vocabulary.table.get(words, ())
        return tuple(
            s for s in senses if s.kind == "value" and any(n.fit < Fit.GUESS and not n.value.key for n in s.value)
        )

    def _is_noun(self, place: int) -> bool:
        senses = self._senses(self.words[place : place + 1])[:1]
        return any(s.kind in ("party", "dimension") or (s.kind == "word" and min(s.value)[0] != "#") for s in senses)

    def _is_dimension(self, place: int) -> bool:
        return any(sense.kind == "dimension" for sense in self._senses(self.words[place : place + 1]))

    def _cuts_a_name(self, start: int, end: int, sense: Sense) -> bool:
        """A phrase gives way to a name that overlaps it: "the Bank of Tampa", "the bank Independent Bank"."""
        last = end - 1
        if sense.kind == "value" and last > start and self.tokens[start].raw.islower() and self._is_dimension(start):
            return any(
                self._senses(self.words[start + 1 : stop])
                for stop in range(end + 1, end + 8)
                if stop <= len(self.words)
            )
        if last == start or sense in self.vocabulary.table.get(self.words[start:end], ()):
            return False
        if self.words[last - 1] in ARTICLES and self._is_dimension(last):  # "the bank with the most"
            return True
        if sense.kind not in ("filler", "by"):
            return False
        reach = min(len(self.words), last + self.vocabulary.longest.get(self.words[last], 0))
        return any(self.words[last:stop] in self.vocabulary.table for stop in range(end + 1, reach + 1))

    def _weigh(self, start: int, end: int, senses: tuple[Sense, ...]) -> tuple[Sense, ...]:
        """The senses that fit here, likeliest first."""
        names = tuple(sense for sense in senses if sense.kind == "value")
        plain = tuple(sense for sense in senses if sense.kind != "value")
        token = self.tokens[start]
        # "In default" and "Default Rate" belong to a metric, though a status goes by that name too.
        measures = any(s.kind == "word" and s.value <= self.vocabulary.measuring for s in plain)
        before = at(self.items, len(self.items) - 1)
        if names and before.kind == "dimension" and not self.lead and at(self.items, len(self.items) - 2).kind != "by":
            measures = measures and all(named.dimension != before.value.name for named in names[0].value)
        if names and not measures and self._is_name(start, end, names[0].value, bool(plain)):
            return names + plain
        if plain[:1] == (Sense("filler", "request"),) and self._names_a_figure():
            return (Sense("unknown"),)
        if token.raw == "US" and not self.shouts:
            return (Sense("word", frozenset({"usa"})), *names) if end - start == 1 else plain
        if end - start == 1 and plain and plain[0].kind in ("filler", "or"):
            if len(token.raw) == 2 and token.raw.isupper() and not self.shouts and not self.opens(start):
                return ()  # a code, such as IN or ME
            if (
                token.raw.istitle()
                and not self.titled
                and self.lead
                and self.lead[-1] in PLACING
                and plain[0] in self.grammar.get((token.text,), ())
            ):
                return self._month(start, plain)  # "in Reading"
            if plain[0].value == "loose" and self._is_noun(end):
                return ()
            return self._month(start, plain) or plain
        return plain + tuple(name for name in names if plain and name.value[0].fit < Fit.GUESS)

    def _names_a_figure(self) -> bool:
        """Whether the clause has done so by now."""
        clause = takewhile(lambda item: item.kind not in ("stop", "comma"), reversed(self.items))
        return any(item.kind == "word" for item in clause)

    def _month(self, place: int, senses: tuple[Sense, ...]) -> tuple[Sense, ...]:
        """The word "may" is a month, save before a pronoun or after one."""
        around = {*self.words[max(0, place - 1) : place + 2]}
        return (
            ()
            if around & {"i", "we", "you", "it"} and "in" not in around
            else tuple(s for s in senses if s.kind == "month")
        )

    def _is_name(self, start: int, end: int, named: tuple[Named, ...], has_other_sense: bool) -> bool:
        """A name that reads as ordinary words ("Most", "A", "Texas Bank") needs some sign that it is meant as one."""
        words, tokens = self.words[start:end], self.tokens[start:end]
        if all(candidate.fit == Fit.GUESS for candidate in named):
            return (
                tokens[0].raw[0].isupper()
                and not has_other_sense
                and not (len(words) > 1 and self._reads_otherwise(words))
            )
        dimensions = {candidate.dimension for candidate in named}
        nouns = {fold(self.context.catalog.dimensions[name].label.en) for name in dimensions}
        if len(words) > 1 and (nouns.isdisjoint(words) or "of" in words or not self._reads_otherwise(words)):
            return True
        if len(words) == 1 and not has_other_sense and len(words[0]) > 2:
            return True
        if self.context.text[max(0, tokens[0].start - 2) : tokens[0].start].strip()[-1:] in tuple(_QUOTES):
            return self.context.text[tokens[-1].end :].lstrip()[:1] in tuple("\"'”»’")
        if not _NAMING.isdisjoint(self.lead):
            return True
        if all(word in nouns or word == "the" for word in words):
            return False
        before, after = at(self.items, len(self.items) - 1), self._next_senses(end)
        if before.kind == "number" and before.end == tokens[0].start:
            return False  # 10B
        capital = tokens[0].raw[0].isupper() and all(not t.raw[0].islower() or t.text in GLUE for t in tokens)
        if len(words[0]) == 2 and len(words) == 1:
            return not has_other_sense or (tokens[0].raw.isupper() and not self.shouts and not self.opens(start))
        acronym = len(words[0]) > 1 and tokens[0].raw.isupper() and not self.shouts
        if acronym and len(words) == 1:
            return True
        if capital and not (self.opens(end - 1) or (self.titled and len(words[0]) > 1)):
            return True
        if capital and not has_other_sense and len(words) == 1:
            return True
        if len(words) > 1:
            return False
        labels = [s.value for s in after if s.kind == "dimension" and not s.value.plural and capital]
        if before.kind == "dimension" and not self.lead and at(self.items, len(self.items) - 2).kind != "which":
            labels.append(before.value)
        earlier = at(self.items, len(self.items) - 2) if before.kind in ("and", "or", "comma", "versus") else NOTHING
        ends = not after or after[0].kind not in ("dimension", "word", "unknown")
        return (
            any(label.name in dimensions for label in labels)
            or (earlier.kind == "value" and ends and any(known.dimension in dimensions for known in earlier.value))
            or (len(words[0]) > 1 and bool(self.lead) and self.lead[-1] in PLACING and ends)
            or (capital and bool(after) and after[0].kind in ("and", "or", "comma", "versus"))
        )

    def _next_senses(self, place: int) -> tuple[Sense, ...]:
        if place >= len(self.words):
            return ()
        return self._senses(self.words[place : place + 1]) or (self._number(self.words[place]),)

    def _reads_otherwise(self, words: Phrase) -> bool:
        """Shorter phrases cover all of it."""
        covered = {0}
        for end in range(1, len(words) + 1):
            for start in tuple(covered):
                senses = self._senses(words[start:end]) if end - start < len(words) else ()
                sure = any(s.kind != "value" or any(n.fit < Fit.GUESS for n in s.value) for s in senses)
                if sure or (end - start == 1 and words[start].isdigit()):
                    covered.add(end)
        return len(words) in covered

    def _number(self, word: str) -> Sense:
        if not (word[0].isdigit() and word.isascii()) or len(word) > 24:
            return Sense("unknown")
        if found := re.fullmatch(r"(\d+)[-/.](\d+)[-/.](\d+)", word):
            return self._date(*map(int, found.groups()))
        french = self.context.language == "fr"
        if french and re.fullmatch(r"\d+[.,]\d{3}", word):
            return Sense("unknown")  # a thousand times apart, by who wrote it
        digits = word.replace(",", ".") if re.fullmatch(r"\d+,\d\d?", word) else re.sub(r"[,\s]", "", word)
        return Sense("number", Decimal(digits))

    def _date(self, first: int, second: int, third: int) -> Sense:
        if first > 31:
            orders = [(first, second, third)]
        else:
            orders = [(third, second, first)] + ([] if self.context.language == "fr" else [(third, first, second)])
        days = set()
        for year, month, day in orders:
            try:
                days.add(date(year, month, day))
            except ValueError:
                continue
        days = {day for day in days if 1000 < day.year < 9000}
        return Sense("date", tuple(sorted(days))) if days else Sense("unknown")
