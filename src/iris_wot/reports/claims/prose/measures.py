"""Which metrics some words can mean. A verb or a noun goes with a metric only where the catalog's own names say so."""

from collections.abc import Callable, Collection
from functools import cached_property

from iris_wot.language.directions import UPWARD, Way
from iris_wot.language.metrics import AVERAGE, COUNT, EVENTS, Signature, signature, spoken
from iris_wot.language.tokens import Phrase, phrase
from iris_wot.language.vocabulary import Vocabulary
from iris_wot.reports.claims.prose.proof import Misfit
from iris_wot.reports.claims.prose.said import LENDING, Ref
from iris_wot.warehouse.catalog import Metric

Names = frozenset[str]

#: A dimension is on one side of a loan if its name has one of these words.
_LENDERS = frozenset({"bank", "branch", "office", "agency", "lender", "channel", "officer"})
_BORROWERS = frozenset({"customer", "client", "borrower", "owner", "gender", "segment", "sector", "country"})


class Measures:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.catalog, self._index = vocabulary.catalog, vocabulary.metrics
        self._signatures: dict[str, list[Signature]] = {}
        for name, metric in self.catalog.metrics.items():
            # A query may give its measure any name, even that of the metric that it is made from.
            texts = (*spoken(metric.label), *[name] * (not metric.derived), *metric.synonyms, *spoken(metric.counts))
            self._signatures[name] = [found for text in texts if (found := signature(phrase(text)))]
        self.money = self.where(lambda metric: metric.unit == "money")
        self.counts = self.where(lambda metric: metric.unit == "count")
        self.rates = self.where(lambda metric: metric.unit == "percent")
        self.plain = self.counts | self.where(lambda metric: metric.unit == "number")
        self.additive = self.where(lambda metric: metric.additive)
        self.stocks = frozenset(filter(self.catalog.is_stock, self.catalog.metrics))
        self.averages = self._signed(lambda found: AVERAGE in found.marks) - self.additive
        self.of_one = self.counts | self.averages | self.rates
        """What can be said of `a loan`, which is no sum of them."""
        self.plurals = {name.lower() for each in self.additive for name in self.catalog.metrics[each].synonyms}
        """`deposits` names a sum, and `a deposit` does not."""

    def where(self, test: Callable[[Metric], bool]) -> Names:
        return frozenset(name for name, metric in self.catalog.metrics.items() if test(metric))

    @cached_property
    def is_market(self) -> bool:
        """The data is of many banks, so that `the market` means all of it and `the bank` does not."""
        return any(phrase(each.label.en)[-1:] == ("bank",) for each in self.catalog.dimensions.values())

    def possible(self, ref: Ref) -> Names | None:
        """In the whole catalog. None where the words name no metric and rule out none."""
        found = ref.metrics
        if ref.thing:
            facts, counting = self._index.things.get(ref.thing, ()), self._counting(ref.thing, bool(ref.deed or found))
            if found:
                found = frozenset(n for n in found - (self.counts - counting) if self._fact(n) in facts)
            else:
                found = counting | (self.averages_of(ref.thing) if ref.mean else self.amounts_of(ref.thing))
        if ref.deed:
            done = self._done(ref.deed)
            if found is None:
                found = done if ref.deed in ("grant", "open", "new") else done & self.money
            else:
                # "The default rate on loans granted" is about those loans. Another sum of money would not be.
                facts = frozenset(map(self._fact, done)) if ref.thing else ()
                found = found & done | {n for n in found - (self.money & self.additive) if self._fact(n) in facts}
        return ref.fits if found is None else found if ref.fits is None else found & ref.fits

    def amounts_of(self, thing: Phrase) -> Names:
        def fair(found: Signature) -> bool:
            return found.nouns == thing or (thing == ("loan",) and not found.nouns and "lend" in found.marks)

        return self._signed(fair) & self.money & self.additive

    def averages_of(self, thing: Phrase) -> Names:
        return self._signed(lambda found: found.nouns == thing) & self.averages & self.money

    def share_in_default(self, thing: Phrase) -> Names:
        """Default rates that divide by the number of things, and not by their amounts."""
        named = self._signed(lambda found: found.nouns == ("default",)) & self.rates
        facts = self._index.things.get(thing, ())
        return named & self.where(lambda metric: metric.per == "1" and metric.fact in facts)

    def called(self, *nouns: str, mark: str | None = None) -> Names:
        return frozenset().union(*(self._index.find((noun,), mark) for noun in nouns))

    def is_event(self, metric: str) -> bool:
        return any(EVENTS & found.marks for found in self._signatures[metric][:1])

    def suiting(self, way: Way, metrics: Collection[str], named: bool) -> list[str]:
        """Unless it is named, a risk is not what makes a group large, or first."""
        if way in ("many", "few"):
            return [name for name in metrics if name in self.counts]
        safe = [name for name in metrics if not self.catalog.metrics[name].worse]
        if way in ("big", "small") and not named:
            return [name for name in safe if name not in self.rates]
        return safe if way in ("first", "last") and safe and not named else list(metrics)

    def is_up(self, way: Way, metric: str) -> bool:
        own = self.catalog.metrics[metric]
        if way in ("good", "bad") and own.worse:
            return (way == "bad") == (own.worse == "high")
        if way in ("good", "bad") and metric in self.rates:
            raise Misfit(f"The catalog does not say whether a high {own.label.en} is good or bad.")
        return way in UPWARD

    def is_party(self, dimension: str) -> bool:
        return dimension in self.catalog.dimensions and bool(
            {*phrase(self.catalog.dimensions[dimension].label.en)} & (_LENDERS | _BORROWERS)
        )

    def can_play(self, role: str, dimension: str, metric: str) -> bool:
        """Where groups owe what a fact holds, they did not lend it."""
        words = set(phrase(self.catalog.dimensions[dimension].label.en))
        if role == "borrows":
            return not words & _LENDERS
        owed = self._fact(metric) in map(self._fact, self._done("owe"))
        return bool(words & _LENDERS) or not (words & _BORROWERS or owed)

    def _counting(self, thing: Phrase, narrowed: bool) -> Names:
        """Bare `loans` are not `new loans`, where a catalog has both."""
        found = self._signed(lambda each: each.nouns == thing and each.marks <= {COUNT, *EVENTS}) & self.counts
        bare = found & (self._index.find(thing) | self._index.find(thing, COUNT))
        return found if narrowed else bare or found

    def _done(self, deed: str) -> Names:
        def marked(*marks: str) -> Names:
            things = {(), *self._index.things}
            return self._signed(lambda s: bool(s.marks & {*marks}) and AVERAGE not in s.marks and s.nouns in things)

        if deed in ("owe", "outstanding"):
            return marked(deed) if deed == "owe" and marked(deed) else marked("outstanding") & self.stocks
        found = marked(*EVENTS) if deed == "new" else marked(deed)
        if deed in LENDING and not found & self.money:
            found |= marked("lend") or marked("disburse")
        if deed == "borrow":
            found |= marked("grant") & self.counts
        return found & (self.additive | self.counts)

    def _signed(self, test: Callable[[Signature], bool]) -> Names:
        return frozenset(name for name, signatures in self._signatures.items() if any(map(test, signatures)))

    def _fact(self, metric: str) -> str:
        return self.catalog.metrics[metric].fact
