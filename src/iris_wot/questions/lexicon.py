"""What a source's words can mean in a question: its senses in the lattice, and which verbs and roles a metric takes."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from babel import Locale

from iris_wot.language.grammar import LANGUAGES
from iris_wot.language.lattice import Edge
from iris_wot.language.metrics import AMOUNT, AVERAGE, COUNT, EVENTS, MAX_WORDS, Signature, signature, singular, spoken
from iris_wot.language.names import Fit, Pick
from iris_wot.language.tokens import Phrase, Token, phrase, tokenize
from iris_wot.language.vocabulary import Axis, Vocabulary, plurals
from iris_wot.questions.formulas import Cut, Formula, opened, parts, sizes_of
from iris_wot.questions.headings import Headings
from iris_wot.warehouse.source import Source, Value
from iris_wot.warehouse.terms import Records
from iris_wot.warehouse.topics import topics_of

LOAN, CARD, ACCOUNT, CUSTOMER = ("loan",), ("card",), ("account",), ("customer",)
#: In a role, the bank itself and its customers at large. Any other party is a dimension.
BANK, CUSTOMERS = "", "#customers"
LENDING = ("grant", "lend", "disburse", "new")
#: For each verb, what it is said of, and the marks of the names that it then stands for.
_DEEDS: dict[str, tuple[Collection[Phrase], tuple[str, ...]]] = {
    "lend": ({LOAN}, ("lend", *LENDING)),
    "grant": ({LOAN, CARD}, LENDING),
    "disburse": ({LOAN}, ("disburse", *LENDING)),
    "borrow": ({LOAN, CARD}, LENDING),
    "win": ({CUSTOMER}, ("new",)),
    "open": ({ACCOUNT}, ("open", "new")),
    "make": ({LOAN, ("transaction",)}, LENDING),
    "new": ({LOAN, CARD, ACCOUNT}, ("new", "grant", "open")),
    "owe": ((), ("owe", "outstanding")),
}
#: Those whom a bank lends to, as the words of a dimension tell.
_COUNTERPARTIES = frozenset(
    {"borrower", "client", "counterparty", "country", "customer", "gender", "owner", "sector", "segment"}
)
_BORROWERS = frozenset({"borrower", "obligor", "counterparty"})
_PLACES = frozenset({"branch", "city", "country", "district", "office", "region", "state"})
#: A value of this name is no use of the banking term: in one lender's data, `NPL` is a "non-pool loan".
_TERMS = frozenset({"npl", "npls"})
_DEBTS = frozenset({"debt", "debts", "dette", "dettes"})
#: The aspect of a median or a mean that was said of a sum's name, and not of one record's: `median deposits`.
OF_A_SUM = "#of a sum"
_CACHED = 16


class Measure(NamedTuple):
    names: frozenset[str]
    """The metrics that the words fit. None yet, for `the value of mortgages` before its verb."""
    nouns: Phrase = ()
    """The thing that it is of, where it was made from one."""
    aspects: frozenset[str] = frozenset()
    """With nouns and no aspect (`loans`), it may mean their number or their amount."""
    deed: str | None = None
    happens: bool = False
    """It was said with a verb of an event, which only a flow can date."""


class Lexicon:
    def __init__(self, source: Source) -> None:
        self.source, self.catalog = source, opened(source.catalog)
        self.absent = {name: self._absent(name) for name in self.catalog.dimensions}
        """Values that the catalog names and no row has."""
        self.vocabulary = Vocabulary(
            self.catalog, {name: (*source.values.get(name, ()), *more) for name, more in self.absent.items()}
        )
        self.nouns: dict[str, set[Phrase]] = defaultdict(set)
        """By fact, the things that its rows are."""
        for nouns, facts in self.vocabulary.metrics.things.items():
            for fact in facts:
                self.nouns[fact].add(nouns)
        twins = ((each, self.catalog.metrics[each.flow]) for each in self.catalog.metrics.values() if each.flow)
        self.tapes = {stock.fact: flow.fact for stock, flow in twins}
        """For the stock of a loan tape, the fact that has the same loans by origination."""
        self._add_words()
        self.headings = Headings(self.catalog, self.vocabulary, source.coverage)
        self._add_unnamed_borrowers()
        self._names = {
            phrase(text)
            for metric in self.catalog.metrics.values()
            for text in (*spoken(metric.label), *metric.synonyms)
        }
        self.counterparties = {
            name
            for name, dimension in self.catalog.dimensions.items()
            if _COUNTERPARTIES.intersection(phrase(dimension.label.en))
        } | {CUSTOMERS}
        self.places = {name for name, each in self.catalog.dimensions.items() if each.label.en.lower() in _PLACES}
        if self.places & self.counterparties and len(self.places) == 2 and "region" in self.places:
            self.counterparties.add("region")  # it is made of the countries that borrow

    def senses(
        self, text: str, tokens: Sequence[Token], common: Collection[str], known: Collection[str] = ()
    ) -> list[Edge]:
        """`known` are the grammar's own words. One of the `common` ones is a name only if it is written as one."""
        edges = [*self.vocabulary.edges(tokens), *self._reworded(tokens), *self._demonyms(tokens)]
        edges = self.headings.as_typed(text, tokens, edges)
        things = {edge[:2] for edge in edges if edge.category == "thing"}
        figures = [edge for edge in edges if edge.category == "metric" and edge[:2] not in things]
        found = []
        for edge in edges:
            words = tuple(token.text for token in tokens[edge.start : edge.end])
            if edge.category == "metric":
                if self._is_mean_over_time(words) or (edge[:2] in things and self.unit(edge.value) == "count"):
                    continue
                marks = said.marks if (said := signature(words)) else frozenset()
                deed = next((deed for deed in _DEEDS if deed in marks), "owe" if _DEBTS.intersection(words) else None)
                if said == Signature(LOAN).marked(AMOUNT) and not self.headings.is_listed(
                    tokens[edge.start : edge.end]
                ):
                    edge = edge._replace(value=self._or_owed(edge.value))
                edge = edge._replace(value=Measure(edge.value, aspects=marks & {AVERAGE}, deed=deed))
            elif edge.category == "code":
                raw = tokens[edge.start].raw
                if words[0] in common and raw.islower() and raw not in ("a", "no", edge.value.values[0].name):
                    continue  # `by state in 2023` is not about Indiana
                if (
                    len(words) == 1
                    and len(raw) == 2
                    and raw.isalpha()
                    and not raw.isupper()
                    and raw.lower() not in known
                ):
                    found.append(edge._replace(category="name"))
            elif edge.category == "name":
                grouping = edge.start and tokens[edge.start - 1].text in ("by", "par", "per")
                if grouping and any(e[:3] == (*edge[:2], "dimension") for e in edges):
                    continue  # `by branch` is a breakdown, though a channel may be `Branch`
                written = text[tokens[edge.start].start : tokens[edge.end - 1].end]
                opens = not edge.start and written == written.capitalize() and len(tokens) > edge.end
                plain = (written.islower() and written != edge.value.values[0].name) or opens
                small = all(word in common for word in words)
                if edge.value.fit == Fit.GUESS and (written.islower() or small):
                    continue
                # `current loans` may be those whose status is Current, where `current NPL ratio` is today's.
                told = words == ("current",) and not any(e.start == edge.end for e in figures)
                labelled = any(e.category == "dimension" and 0 <= edge.start - e.end < 2 for e in edges)
                if plain and small and not (told or (labelled and "than" not in text.lower())):
                    continue
                if (plain and small and not told) or (len(words) == 1 and words[0] in _TERMS):
                    edge = edge._replace(category="code")
            found.append(edge)
        return self._with_quoted(text, tokens, found)

    def measure(self, nouns: Phrase, aspects: frozenset[str] = frozenset()) -> Measure:
        find = self.vocabulary.metrics.find
        names = find(nouns, *aspects or (COUNT,)) or (find(nouns, AVERAGE) if aspects == {AVERAGE, AMOUNT} else None)
        return Measure(self._or_owed(names) if names and aspects == {AMOUNT} else names or frozenset(), nouns, aspects)

    def _or_owed(self, names: frozenset[str]) -> frozenset[str]:
        """On a tape, the `value of loans` is what was lent to some, and what is still owed to others."""
        return names | self.vocabulary.metrics.find((), "outstanding") if self.has_flow(Measure(names)) else names

    def is_some(self, measure: Measure) -> bool:
        """Whether it counts only some of its records, or other things: `defaults`. It then stands for no records."""
        return any(self.catalog.metrics[n].where or self.catalog.metrics[n].kind == "sum" for n in measure.names)

    def doing(self, measure: Measure, deed: str) -> Measure | None:
        """The measure that these words name with that verb: `loans` and `granted` may be a metric of their own."""
        (takes, marks), find = _DEEDS[deed], self.vocabulary.metrics.find
        aspects = measure.aspects or frozenset({COUNT})
        made = measure._replace(deed=deed, happens=deed != "owe")
        if measure.nouns and not measure.aspects and (names := find(measure.nouns, deed)):
            return made._replace(names=names, nouns=measure.nouns if self.unit(names) == "count" else ())
        if measure.nouns and aspects == {COUNT} and self.has_flow(measure) and deed not in ("owe", "win"):
            return made._replace(names=frozenset(self.catalog.metrics[name].flow or name for name in measure.names))
        if not measure.nouns and measure.names and measure.names == find((), deed, AMOUNT):
            return made  # `balance owed` says the one thing twice
        if measure.nouns or not measure.names:
            for mark in marks if not measure.nouns or measure.nouns[-1:] in takes else (deed,):
                alone = find((), mark, *aspects) if measure.nouns in ((), LOAN) and COUNT not in aspects else None
                if found := find(measure.nouns, mark, *aspects) or alone:
                    return made._replace(names=found, happens=made.happens and mark in EVENTS)
        for name in measure.names:
            things = self.nouns[self.catalog.metrics[name].fact]
            licensed = any(nouns[-1:] in takes for nouns in things) and (
                not measure.nouns or measure.nouns[-1:] in takes
            )
            # Every loan that is held was once granted, and nothing else about a stock follows from a verb.
            ever_granted = measure.nouns == LOAN and deed in ("grant", "lend", "borrow", "make")
            lent = self.catalog.metrics[name].flow and deed in LENDING
            if not licensed or (self.catalog.is_stock(name) and not (ever_granted or lent)):
                return None
        return made if measure.names else None

    def casts(self, measure: Measure, roles: Collection[tuple[str, str]]) -> bool:
        """Whether the measure takes those roles. The bank lends, and its counterparties borrow and owe."""
        placed = {role for role, who in roles if who in self.places}
        if "to" in placed and placed & {"by", "from"}:
            return False  # a row has one place, and nothing moves between two
        return all(self._takes(measure, role, who, ("passed", BANK) in roles) for role, who in roles)

    def _takes(self, measure: Measure, role: str, who: str, passed: bool) -> bool:
        outside, deed = who in self.counterparties, measure.deed
        if role == "dated":
            return all(self.catalog.metrics[name].fact == who for name in measure.names)
        if role == "originated":
            facts = {self.catalog.metrics[name].fact for name in measure.names}
            return all(self.catalog.facts[fact].originated for fact in facts) and not self.is_lending(measure)
        if role == "standing":  # the verb of `balance originated in 2024` is its loans', as it has none of its own
            return self.is_stock(measure) and not (measure.nouns or deed or self.has_flow(measure))
        if role == "per":  # `average amount lent per year` may be a mean of the years
            return OF_A_SUM not in measure.aspects and not (
                AVERAGE in measure.aspects and deed and not measure.nouns and self.unit(measure.names) == "money"
            )
        if role == "lacks":  # a bank that is `not in Texas` has no row there, which no filter says
            return all(self.catalog.metrics[name].kind != "distinct" for name in measure.names)
        if deed in ("owe", "borrow"):
            return (role, who) != ("by", BANK) and (role != "to" or who == BANK)
        if role == "to" and not (outside or who == BANK or deed):  # `give the default rate to Prague`
            return not passed and any(LOAN in self.nouns[self.catalog.metrics[name].fact] for name in measure.names)
        if role in ("by", "among"):  # `which countries disbursed most` is how lenders say that they drew it
            return not (outside and (deed in ("lend", "grant") or (deed, role) == ("disburse", "by")))
        if role == "from":
            return not (outside and (deed in LENDING or measure.nouns == LOAN))
        return (role, who) != ("to", BANK)

    def is_about(self, measure: Measure, things: Collection[Phrase]) -> bool:
        for name in measure.names if things else ():
            own = self.nouns[self.catalog.metrics[name].fact] - {CUSTOMER}
            if own and not own.issuperset(things):
                return False
        return True

    def is_stock(self, measure: Measure) -> bool:
        return bool(measure.names) and all(map(self.catalog.is_stock, measure.names))

    def has_flow(self, measure: Measure) -> bool:
        return bool(measure.names) and all(self.catalog.metrics[name].flow for name in measure.names)

    def is_lending(self, measure: Measure) -> bool:
        """Whether it is of a tape's loans by origination."""
        return any(self.catalog.metrics[name].fact in self.tapes.values() for name in measure.names)

    def accrues(self, name: str) -> bool:
        """Whether it is a stock of all that has happened so far, as a statement's `amount disbursed` is."""
        if isinstance(name, Formula):
            return any(map(self.accrues, parts(name.term, str)))
        said = signature(phrase(self.catalog.metrics[name].label.en))
        return (
            self.catalog.is_stock(name)
            and not self.catalog.metrics[name].flow
            and bool(said and said.marks & {"lend", "disburse", "grant"} and not said.nouns)
        )

    def unit(self, names: Collection[str]) -> str | None:
        """As words take it: money is money in any currency."""
        units = {"money" if own.is_money else own.unit for own in (self.catalog.metrics[name] for name in names)}
        return units.pop() if len(units) == 1 else None

    def records(self, measure: Measure) -> str | None:
        """The fact whose single records it counts."""
        own = [self.catalog.metrics[name] for name in measure.names]
        plain = len(own) == 1 and own[0].kind == "count" and not (own[0].where or own[0].derived)
        return own[0].fact if plain else None

    def is_a_mean(self, measure: Measure) -> bool:
        """Whether it is a column's average, under the column's bare name. `Total days past due` is not that."""
        own = (self.catalog.metrics[name] for name in measure.names)
        means = any(each.per == "1" and each.unit == "number" for each in own)
        return means and AVERAGE not in measure.aspects

    def is_by_number(self, measure: Measure) -> bool:
        """Whether it is a rate in which each record counts alike."""
        own = [self.catalog.metrics[name] for name in measure.names]
        return bool(own) and all(each.per == "1" and each.unit == "percent" for each in own)

    def groups_counted(self, measure: Measure) -> set[str]:
        """The dimension whose groups it counts, as `banks` does."""
        senses = self.vocabulary.phrases.senses.get(measure.nouns, ()) if measure.names else ()
        names = {axis.name for kind, axis in senses if kind == "dimension"}
        return {name for name in names if not self.catalog.dimensions[name].personal}

    def has_name(self, tokens: Sequence[Token]) -> bool:
        """Whether those words are one of the catalog's metrics, and so are not to be put together anew."""
        words = tuple(token.text for token in tokens)
        said = signature(words) if len(words) <= MAX_WORDS else None
        return bool(said and self.vocabulary.metrics.find(said.nouns, *said.marks)) and not self._is_mean_over_time(
            words
        )

    def sizes(self, fact: str) -> list[str]:
        return sizes_of(fact, self.catalog)

    def owed_on(self, fact: str) -> list[str]:
        """Its sizes, of which a tape's balance is the one to list or to weight its loans by."""
        owed = self.vocabulary.metrics.find((), "outstanding") & {*self.sizes(fact)}
        return [*owed] if len(owed) == 1 and fact in self.tapes else self.sizes(fact)

    def owed_by(self, dimension: str) -> frozenset[str]:
        """A borrower is as large as what it owes. Empty for any other groups."""
        own = self.catalog.dimensions[dimension]
        borrowers = bool(_BORROWERS.intersection((*phrase(own.label.en), *own.synonyms))) and own.personal
        return self.vocabulary.metrics.find((), "outstanding") if borrowers else frozenset()

    def is_state(self, dimension: str) -> bool:
        """Whether its values are states that a record is in, as stages are, and no groups that it belongs to."""
        return bool(self.catalog.dimensions[dimension].default)

    def sorts(self, dimension: str) -> Phrase | None:
        """The thing that a dimension sorts, by its label: `card type` sorts cards."""
        label = phrase(self.catalog.dimensions[dimension].label.en)
        books = [fact for fact in self.catalog.facts.values() if fact.table and fact.record]
        if (
            self.headings.is_product(dimension)
            and len({(fact.table, fact.record) for fact in books}) == 1
            and books[0].record
        ):
            label = (*phrase(books[0].record.label.en)[-1:], "type")
        said = signature(label[:1]) if label[1:] else None
        return said.nouns if said and said.nouns in self.vocabulary.metrics.things else None

    def kind_of(self, pick: Pick) -> Phrase | None:
        """The thing that a value is a kind of: a mortgage is a loan, since the catalog also calls it `home loan`."""
        dimension, things = self.catalog.dimensions[pick.dimension], self.vocabulary.metrics.things
        kinds = []
        for value in pick.values:
            heads = [phrase(text)[-1:] for text in (value.name, *dimension.aliases.get(value.name, ()))]
            said = (signature(head) for head in heads)
            kinds.append(
                next(
                    (s.nouns for s in said if s and s.nouns in things and not dimension.key_label),
                    self.sorts(pick.dimension),
                )
            )
        return kinds[0] if len(set(kinds)) == 1 else None

    @cached_property
    def names(self) -> dict[str, Pick]:
        """Every spelling of every value, for finding those near to some letters."""
        senses = self.vocabulary.phrases.senses.items()
        return {
            " ".join(words): v for words, found in senses for kind, v in found if kind == "name" and v.fit < Fit.GUESS
        }

    @cached_property
    def sorted_names(self) -> list[str]:
        return sorted(self.names)

    @cached_property
    def words(self) -> set[str]:
        """Those of the catalog's metrics and dimensions."""
        entries = (*self.catalog.metrics.values(), *self.catalog.dimensions.values(), *self.catalog.columns.values())
        texts = (text for each in entries for text in (*spoken(each.label), *each.synonyms))  # type: ignore[attr-defined]
        return {word for text in texts for word in phrase(text)} | self.vocabulary.metrics.words

    @cached_property
    def leanings(self) -> dict[str, int]:
        """1 for a word that only French labels have, and -1 for one that only English labels have."""
        labels = [each.label for each in self.catalog.metrics.values()]
        english, french = ({w for label in labels for w in phrase(label.to(each))} for each in LANGUAGES)
        return {word: (word in french) - (word in english) for word in english | french}

    @cached_property
    def name_words(self) -> list[str]:
        return sorted({word for name in self.names for word in name.split() if word.isalpha()})

    def _add_words(self) -> None:
        """What the title says is true of all the data, so its words filter nothing."""
        for words in (phrase(title) for title in spoken(self.catalog.title)):
            for word in (word for word in words if word.endswith("ed") and len(word) > 5):
                self.vocabulary.phrases.add((word,), "true_of_all")  # `insured`
            # Two words that end in `bank` are the lender's own name: `World Bank`.
            if "bank" in words[1:]:
                self.vocabulary.phrases.add(words[words.index("bank", 1) - 1 :][:2], "own_name")
        for code, language in product(self.catalog.title.en.split(), LANGUAGES):
            if country := Locale(language).territories.get(
                code
            ):  # `US` in the title, `the United States` in a question
                self.vocabulary.phrases.add(phrase(country), "title_country")
        for name, topic in topics_of(self.source.catalog).items():
            for text in (*spoken(topic.label), *topic.synonyms):
                edges = self.vocabulary.edges(tokens := tokenize(text))
                is_figure = any(edge[:3] == (0, len(tokens), "metric") for edge in edges)
                self.vocabulary.phrases.add(phrase(text), "named_topic", (name, is_figure))
        for name in self.catalog.metrics:  # as a file's heading has it: `DisbursementGross`
            if "_" in name:
                self.vocabulary.phrases.add(phrase(name.replace("_", "")), "metric", frozenset({name}))
        for name in dict.fromkeys(name for fact in self.catalog.facts for name in self.catalog.columns_of(fact)):
            if name in self.catalog.columns or self.catalog.metrics[name].each:
                column = self.catalog.column(name)
                own = (name, name.replace("_", "")) if name in self.catalog.columns else ()
                for words in map(phrase, (*spoken(column.label), *column.synonyms, *own)):
                    for each in (words, *plurals(words)):
                        self.vocabulary.phrases.add(each, "date_column" if column.unit == "date" else "column", name)
        for name in self.catalog.dimensions:
            if "_" in name:
                self.vocabulary.phrases.add(phrase(name.replace("_", "")), "dimension", Axis(name))

    def _add_unnamed_borrowers(self) -> None:
        """Without the right to records, their dimension is gone. Asking by borrower is then asking for records."""
        for metric in () if self.source.records else self.catalog.metrics.values():
            many = [phrase(text) for text in spoken(metric.counts)] if metric.kind == "distinct" else []
            taken = any(kind == "dimension" for w in many for kind, _ in self.vocabulary.phrases.senses.get(w, ()))
            if many and singular(many[0][-1]) in _BORROWERS and not taken:
                for words in many:
                    self.vocabulary.phrases.add(words, "dimension", Axis(Cut.of(Records(fact=metric.fact)), True))
                    one = tuple(map(singular, words))
                    self.vocabulary.phrases.add(one, "dimension", Axis(Cut.of(Records(fact=metric.fact))))

    def _absent(self, name: str) -> tuple[Value, ...]:
        dimension = self.catalog.dimensions[name]
        if self.source.scope or dimension.personal or dimension.key_label:
            return ()  # there, a value that is not listed may only be hidden
        present = {value.name for value in self.source.values.get(name, ())}
        return tuple(Value(name=each) for each in dimension.aliases if each not in present)

    def _is_mean_over_time(self, words: Phrase) -> bool:
        """`Average deposits` and `average loans per month` are not the average deposit or loan."""
        said = signature(words)
        plural = any(word != singular(word) or word == "balance" for word in words)
        return bool(said and said.marks == {AVERAGE} and len(words) == 2 and plural and words not in self._names)

    def _reworded(self, tokens: Sequence[Token]) -> Iterator[Edge]:
        """A name with `total` in it, or its thing spelt out: `value of loans in default` for `amount in default`."""
        index, texts = self.vocabulary.metrics, tuple(token.text for token in tokens)
        heads = [at for at, text in enumerate(texts) if (s := signature((text,))) and s.nouns == LOAN]
        spans = {(a, b) for at in heads for a in range(max(0, at - 3), at + 1) for b in range(at + 1, at + 4)}
        for at in (at for at, text in enumerate(texts) if text in ("total", "totale") and at):
            for edge in index.edges([*tokens[at - 1 : at], *tokens[at + 1 : at + 5]]):
                if edge.category == "metric" and edge.start == 0 < edge.end - 1:
                    yield Edge(at - 1, at + edge.end, "metric", edge.value)
        for start, end in sorted(spans):
            said = signature(texts[start:end]) if end <= len(texts) and end - start <= MAX_WORDS else None
            if said and AMOUNT in said.marks and LOAN[0] in said.nouns and not index.find(said.nouns, *said.marks):
                rest = tuple(noun for noun in said.nouns if noun != LOAN[0])
                names = index.find(rest, *said.marks) if rest or len(said.marks) > 1 else ()
                if names and all(LOAN in self.nouns[self.catalog.metrics[name].fact] for name in names):
                    yield Edge(start, end, "metric", names)

    def _demonyms(self, tokens: Sequence[Token]) -> Iterator[Edge]:
        """`South Asian` for South Asia."""
        phrases = self.vocabulary.phrases
        for at, token in enumerate(tokens):
            if token.text.endswith("an") and (token.text,) not in phrases.senses:
                for edge in phrases.edges([*tokens[:at], token._replace(text=token.text[:-1])]):
                    if edge.end > at and edge.category == "name" and edge.value.dimension in self.places:
                        yield edge

    def _with_quoted(self, text: str, tokens: Sequence[Token], edges: list[Edge]) -> list[Edge]:
        """Between quotation marks, a value's exact name is that value and nothing else."""
        for start, first in enumerate(tokens):
            opens = text.rfind("“", tokens[start - 1].end if start else 0, first.start)
            if opens >= 0 and (closes := text.find("”", opens)) > 0:
                name, end = text[opens + 1 : closes], sum(token.start < closes for token in tokens)
                senses = self.vocabulary.phrases.senses.get(phrase(name), ())
                picks = [pick for kind, pick in senses if kind in ("name", "code")]
                exact = [(pick, tuple(v for v in pick.values if v.name == name)) for pick in picks]
                if named := [Pick(pick.dimension, same, either=len(same) > 1) for pick, same in exact if same]:
                    edges = [edge for edge in edges if edge.end <= start or edge.start >= end]
                    edges += [Edge(start, end, "quoted"), *(Edge(start, end, "name", pick) for pick in named)]
        return edges


class _Shared:
    """A source's lexicon, which is built once however many runs ask at the same time."""

    def __init__(self, source: Source) -> None:
        self._source, self._building = source, threading.Lock()
        self._built: Lexicon | None = None

    def get(self) -> Lexicon:
        with self._building:
            if self._built is None:
                self._built = Lexicon(self._source)
            return self._built


# By the source itself, since users get different ones of a version. Each is held, so that no other takes its id.
_lexicons: dict[int, _Shared] = {}


def lexicon_of(source: Source) -> Lexicon:
    if (known := _lexicons.get(id(source))) is None:
        if len(_lexicons) >= _CACHED:
            _lexicons.pop(next(iter(_lexicons)), None)
        known = _lexicons.setdefault(id(source), _Shared(source))
    return known.get()
