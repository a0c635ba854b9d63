"""Noun phrases: entities, ranks, top-N sets, quantifiers, and lists of each."""

from dataclasses import dataclass, replace

from iris_wot.reports.claims.amounts import is_whole, read_amounts, read_numbers
from iris_wot.reports.claims.claim import Amount, Key, Unverifiable, whole
from iris_wot.reports.claims.scan import Sentence
from iris_wot.reports.claims.screening import screened
from iris_wot.reports.claims.terms import Found, Term, matches, rewrite
from iris_wot.reports.claims.times import Calendar
from iris_wot.reports.claims.vocabulary import Vocabulary
from iris_wot.warehouse.catalog import PERIOD

_MARKERS = "size | many | timed | fast | risk"
_NOUNS = "group | also | thing | metric | topic | yearly"


@dataclass(frozen=True)
class Place:
    """`second lowest`, or as a `top` term `the two lowest`."""

    way: str
    """`high`, `low`, `good` or `bad`."""
    number: int = 1
    dimension: str | None = None


@dataclass(frozen=True)
class Quantifier:
    dimension: str | None
    tally: Amount | None
    """None for all of them."""


class Phrasing:
    def __init__(self, vocabulary: Vocabulary, calendar: Calendar, stock: bool) -> None:
        self.vocabulary, self.calendar, self.stock = vocabulary, calendar, stock

    def read(self, sentence: Sentence, text: str) -> list[Term]:
        terms = [term for term in sentence.terms if term.kind != "filler"]
        terms = rewrite(
            terms, "ne [^ not none compare as over than]{1,4} than", lambda f: [*f.terms[:-1], *f.becomes("only")]
        )
        terms = read_numbers(_denials(terms), sentence.language)
        terms = screened(self._entities(terms), self.vocabulary, self.stock)
        terms = self.calendar.read(terms, text)
        terms = rewrite(terms, "step | yearly", self._step)
        terms = rewrite(terms, "the step", self._the_window)
        terms = rewrite(terms, "(compare | rank) (size | many)? quality", _graded)
        terms = read_amounts(terms)
        terms = rewrite(terms, "(?<= lead | amount) over (?= the? entity)", lambda found: found.becomes("than"))
        terms = rewrite(terms, "over", _bare_over)
        terms = rewrite(terms, "group also*", self._group)
        terms = self._ranks(terms)
        terms = self._lists(terms)
        return self._quantifiers(terms)

    def _entities(self, terms: list[Term]) -> list[Term]:
        terms = rewrite(terms, "name", self._name)
        for dimension in self.vocabulary.numbered:
            numbers = "number ((comma | and | or | comma and) number){0,11}"

            def numbered(found: Found, dimension: str = dimension) -> list[Term] | None:
                return self._numbered(found, dimension)

            terms = rewrite(terms, f"{numbers} (step | measure)", numbered)
            terms = rewrite(terms, f"(?<= group) {numbers} (?! percent | scale | currency | cite | thing)", numbered)
        terms = rewrite(terms, "entity after", self._or_beyond)
        terms = rewrite(
            terms, "(?<= entity) number (?= comma | verb | $)", lambda f: [] if f.get("number") == 1 else None
        )
        # `the region Prague`, `gold cards`: the noun only says what the name is.
        terms = rewrite(terms, "(the? group also* of?)? entity (group also*)?", self._titled)
        return rewrite(terms, "entity comma entity comma", _bracketed)

    def _name(self, found: Found) -> list[Term]:
        name = found.get("name")
        return found.becomes("entity", Key(name.dimension, (name.value,)))

    def _numbered(self, found: Found, dimension: str) -> list[Term] | None:
        known, unit = self.vocabulary.numbered[dimension], self.vocabulary.catalog.dimensions[dimension].unit
        step = found.get("step")
        in_months = bool(unit and unit.en.startswith("month"))
        if step and not (unit and (unit.en.startswith(step) or (in_months and step == "year"))):
            return None
        factor = 12 if in_months and step == "year" else 1
        values = [known.get(f"{(term.value * factor).normalize():f}") for term in found.all("number")]
        if None in values:
            return None
        names = iter(values)
        return [
            replace(term, kind="entity", value=Key(dimension, (str(next(names)),))) if term.kind == "number" else term
            for term in found.terms
            if term.kind not in ("step", "measure")
        ]

    def _or_beyond(self, found: Found) -> list[Term] | None:
        """`24 months or less`."""
        key = found.get("entity")
        if len(key.values) > 1 or not (known := self.vocabulary.numbered.get(key.dimension)):
            return None
        order = [known[number] for number in sorted(known, key=int, reverse=found.get("after") == ">=")]
        if key.values[0] not in order:
            return None
        pooled = Key(key.dimension, tuple(order[: order.index(key.values[0]) + 1]))
        return [*found.becomes("entity", pooled), *found.becomes("together")]

    def _titled(self, found: Found) -> list[Term] | None:
        key = found.get("entity")
        if any(term.value != key.dimension for term in found.all("group")):
            return None
        return found.becomes("entity", key)

    def _step(self, found: Found) -> list[Term] | None:
        grain = found.terms[0].value
        if not self.calendar.has_grain(grain):
            whole_run = found.has("yearly") and self.calendar.lasts(grain)
            return found.becomes("window") if whole_run and not found.opening else None
        if not self.calendar.steps:
            return found.becomes("window")
        return [*(found.becomes("periodic") if found.has("yearly") else ()), *found.becomes("group", PERIOD)]

    def _the_window(self, found: Found) -> list[Term] | None:
        """`the year's volume`, in a run of one year's quarters."""
        return found.becomes("window") if self.calendar.lasts(found.get("step")) else None

    def _group(self, found: Found) -> list[Term]:
        """A dimension's noun names groups only where the run has them. `branches` may also be what is counted."""
        group, *others = found.terms
        if group.value is None or group.value in self.vocabulary.dimensions:
            return [group]
        things = [replace(term, kind=term.value[0], value=term.value[1]) for term in others]
        return things or [replace(group, kind="noun" if group.value in self.vocabulary.fixed else "stranger")]

    def _ranks(self, terms: list[Term]) -> list[Term]:
        terms = rewrite(terms, "(?<! the) ordinal (?= move)", lambda f: [] if f.get("ordinal") == 1 else None)
        terms = rewrite(terms, "top", lambda f: f.becomes("best", Place("high", int(f.get("top")))))
        terms = rewrite(terms, "place", _place)
        terms = rewrite(terms, "amount (group | thing)? extent | extent amount? | ordinal? rank | ordinal", self._order)
        terms = rewrite(terms, f"order ({_MARKERS})* amount (?! cite)", _top)
        terms = rewrite(terms, f"amount ({_NOUNS}){{0,3}} order", _top)
        # `ranks first ... at the top` and `peaked at its highest` say one thing twice.
        terms = rewrite(terms, f"order ({_MARKERS})* (the | at | it | noun){{0,3}} order", _once)
        terms = rewrite(terms, f"amount group with the order (?= ({_MARKERS})* (metric | topic | facet | thing))", _top)
        return rewrite(terms, f"best ({_MARKERS} | of | topic | thing){{0,3}} group", _top_of)

    def _order(self, found: Found) -> list[Term] | None:
        if not found.has("extent"):
            way = {"last": "low", None: "high"}.get(found.get("rank"), found.get("rank"))
            return found.becomes("order", (Place(way, found.get("ordinal", 1)),))
        if len(self.vocabulary.numbered) != 1 or not all(map(is_whole, found.all("amount"))):
            return None
        ((dimension, known),) = self.vocabulary.numbered.items()
        count = int(found.get("amount")[0].value) if found.has("amount") else 1
        order = sorted(known, key=int, reverse=found.get("extent") == "high")
        if not 0 < count <= len(order):
            return None
        return found.becomes("entity", Key(dimension, tuple(known[number] for number in order[:count])))

    def _lists(self, terms: list[Term]) -> list[Term]:
        glue = "(the | a | in | of | for | at | to | on){0,2}"
        for kind, tail in (
            ("entity", "(thing | group | own)?"),
            ("period", ""),
            ("amount", ""),
            ("order", "(size | many | facet)*"),
        ):
            item = f"{glue} {kind}"
            pattern = f"{kind} {tail} ((comma {item} {tail}){{1,30}} comma?)? (and | or) {item}"
            terms = rewrite(terms, pattern, lambda found, kind=kind: _list(found, kind))  # type: ignore[misc]
        return rewrite(terms, "period ((comma) period){2,30}", lambda found: _list(found, "period"))

    def _quantifiers(self, terms: list[Term]) -> list[Term]:
        group = "(other | topic | thing)? group"
        terms = rewrite(terms, "(?<= of the) amount (?= comma | and | link | $)", _that_many)
        terms = rewrite(terms, "^ amount group (?= of)", _periods_covered)
        terms = rewrite(terms, f"among (?= the? amount {group} (?! order))", _one)
        terms = rewrite(terms, f"amount (of | among | in) the? amount {group}", _some_of)
        terms = rewrite(terms, f"amount {group} (on | of) amount", _some_of)
        terms = rewrite(terms, f"(?<= the | all | other | among | of | window) amount (?= {group})", _all_of)
        terms = rewrite(terms, "(?<= in | on) amount group", _periods_covered)
        terms = rewrite(terms, f"amount (of the? | the)? {group}", _some)
        terms = rewrite(terms, f"(each | none | any) (of the?)? census? {group}", _every)
        return rewrite(
            terms, "each", lambda f: f.becomes("quantifier", Quantifier(PERIOD, None)) if f.get("each") else None
        )


def _denials(terms: list[Term]) -> list[Term]:
    """With `ni`, the denial is `ne` alone. Any other lone `ne`, as in `ne doit plus`, denies what no rule reads."""
    if not matches(terms, "ne") or matches(terms, "not | none | zero | only | missing"):
        return terms
    if not any(term.value == "ni" for term in terms if term.kind == "or"):
        raise Unverifiable("It denies something, and what is true instead cannot be told.")
    return [replace(term, kind="not") if term.kind == "ne" else term for term in terms]


def _bracketed(found: Found) -> list[Term] | None:
    """`North (Mortgages)` is one cell."""
    first, second = found.all("entity")
    brackets = [term.value for term in found.all("comma")] == ["(", ")"]
    return [first, second] if brackets and first.value.dimension != second.value.dimension else None


def _graded(found: Found) -> list[Term] | None:
    """`moins élevé` is lower, and `le plus faible` the lowest."""
    head = found.terms[0]
    if head.value not in ("high", "low"):
        return None
    way = "high" if head.value == found.get("quality") else "low"
    return [*found.becomes(head.kind, way), *found.becomes("size")]


def _bare_over(found: Found) -> list[Term]:
    way = found.get("over")
    return [*found.becomes("compare", way), *found.becomes("many")] if way else found.becomes("in")


def _place(found: Found) -> list[Term]:
    number = int(found.get("place"))
    return found.becomes("order", (Place("high" if number > 0 else "low", abs(number)),))


def _top(found: Found) -> list[Term] | None:
    (place,), amount = found.get("order"), found.all("amount")[0]
    if not is_whole(amount) or place.number != 1 or amount.value[0].relation != "=" or amount.cites != (None,):
        return None
    if found.has("timed") or amount.value[0].value < 2:
        return None
    best = Place(place.way, int(amount.value[0].value), found.get("group"))
    return [
        *found.becomes("best", best),
        *(t for t in found.terms if t.kind not in ("order", "amount", "group", "with", "the")),
    ]


def _top_of(found: Found) -> list[Term]:
    best, *between, group = found.terms
    return [replace(best, value=replace(best.value, dimension=group.value)), *between]


def _once(found: Found) -> list[Term] | None:
    first, second = found.all("order")
    return list(found.terms[:-1]) if first.value == second.value else None


def _list(found: Found, kind: str) -> list[Term] | None:
    items = found.all(kind)
    extras = [*found.all("thing", "group", "own"), *(found.becomes("either") if found.has("or") else ())]
    if kind == "entity":
        dimensions = {item.value.dimension for item in items}
        values = tuple(value for item in items for value in item.value.values)
        if len(set(values)) < len(values):
            raise Unverifiable("A list names the same group twice.")
        return [*found.becomes(kind, Key(dimensions.pop(), values)), *extras] if len(dimensions) == 1 else None
    values = tuple(value for item in items for value in item.value)
    if kind == "amount" and (len({value.unit for value in values}) > 1 or found.has("or")):
        return None
    return found.becomes(kind, values, tuple(cite for item in items for cite in item.cites))


def _one(found: Found) -> list[Term]:
    return [*found.becomes("amount", (Amount(whole(1).value),), (None,)), *found.becomes("of")]


def _some_of(found: Found) -> list[Term] | None:
    some, everyone = found.all("amount")
    if not ((is_whole(some) or some.value[0].loose) and is_whole(everyone)):
        return None
    if found.has("in") and some.value[0].value > everyone.value[0].value:  # `5,000 in the three years`
        return None
    quantifier = found.becomes("quantifier", Quantifier(found.get("group"), some.value[0]), some.cites)
    return [*quantifier, replace(everyone, kind="census"), *found.all("other", "topic")]


def _all_of(found: Found) -> list[Term] | None:
    (term,) = found.terms
    return [replace(term, kind="census")] if is_whole(term) else None


def _that_many(found: Found) -> list[Term] | None:
    """`the highest of the three`."""
    return [*census, *found.becomes("group")] if (census := _all_of(found)) else None


def _periods_covered(found: Found) -> list[Term] | None:
    """`in six years, the bank lent ...` opens with the window; `fell in two years` counts."""
    term, group = found.terms
    covers = found.opening and is_whole(term) and (group.value == PERIOD or not found.first)
    return [replace(term, kind="census"), group] if covers else None


def _some(found: Found) -> list[Term] | None:
    term = found.terms[0]
    part = len(term.value) == 1 and term.value[0].unit == "percent" and found.has("of", "the")
    if not (part or is_whole(term)) or (found.has("the") and not found.has("of") and not (part and found.get("group"))):
        return None
    quantifier = found.becomes("quantifier", Quantifier(found.get("group"), term.value[0]), term.cites)
    return [*quantifier, *found.all("other", "topic")]


def _every(found: Found) -> list[Term]:
    tally = whole(0) if found.has("none") else whole(1, ">=") if found.has("any") else None
    return [*found.becomes("quantifier", Quantifier(found.get("group"), tally)), *found.all("census", "other", "topic")]
