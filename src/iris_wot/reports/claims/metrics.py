"""Which metric a clause is about. Only its words and its unit decide; no value is looked at.

The lexicon's concepts (`lend`, `owe`, `loan`, `average`) reach a catalog through the words of its metrics.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from iris_wot.reports.claims.claim import Unverifiable
from iris_wot.reports.claims.lexicon import keys_of
from iris_wot.reports.claims.terms import Term, matches
from iris_wot.reports.claims.vocabulary import Named, concepts
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.query import Query

#: A metric with one of these in its name is never meant unless the text says so, or nothing else was asked.
NARROWING = frozenset({"default", "npl", "late", "provision", "writeoff", "undrawn", "interest", "repay", "average"})
#: Who lends or borrows. They say nothing of the metric unless they are what is counted.
PARTIES = frozenset({"branch", "bank", "customer", "account"})
CUES = ("metric", "topic", "thing", "facet", "average", "risk")


@dataclass(frozen=True)
class Profile:
    core: frozenset[str]
    """The concepts in a metric's name and label."""
    wide: frozenset[str]
    """With those of its synonyms, and those that go without saying."""


@dataclass(frozen=True)
class Need:
    """What the rest of the clause requires of its metric."""

    unit: str | None = None
    additive: bool = False
    hints: tuple[str, ...] = ()
    """The metrics of the clauses around it, for a clause that names none."""
    cited: str | None = None
    vague: bool = False
    """Its number is a bound or has a scale, so the lack of a currency does not make it a count."""


class Binder:
    def __init__(self, query: Query, catalog: Catalog, fetched: Sequence[str]) -> None:
        self.catalog, self.asked, self.fetched = catalog, query.metrics, fetched
        self.profiles = {name: _profile(name, catalog) for name in catalog.metrics}
        counts = (self.profiles[name].core for name, metric in catalog.metrics.items() if metric.unit == "count")
        self._countable = PARTIES & frozenset[str]().union(*counts)

    def bind(self, terms: Sequence[Term], need: Need) -> list[str]:
        """One metric, or several where the words fit them equally."""
        metrics, kinds = self.catalog.metrics, {term.kind for term in terms}
        said = _said(terms)
        pool = [name for name in metrics if self._fits(name, need)]
        named: list[Named] = [term.value for term in terms if term.kind == "metric"]
        for phrase in named:
            if narrowed := [name for name in pool if name in phrase.metrics]:
                pool = narrowed
            elif phrase.label and need.unit and not need.additive and len(named) == 1 and not _is_noun(phrase):
                return sorted(phrase.metrics)  # The evaluator will say that the unit is wrong.
            elif phrase.concepts and (not phrase.label or _is_noun(phrase)):
                said |= set(phrase.concepts)
                named = [other for other in named if other is not phrase]
            else:
                raise Unverifiable("It names a metric that does not fit the rest of the clause.")
        topics = {value for kind, value in said if kind == "topic"}
        things = {value for kind, value in said if kind == "thing"}
        facets = {value for kind, value in said if kind == "facet"}
        counted = _counted(terms, need)
        if need.unit is None and not (named or topics or facets):
            counted |= things & self._countable  # `branches peaked`
        pool = [name for name in pool if topics | counted <= self.profiles[name].wide]
        if "risk" in kinds:
            pool = [name for name in pool if metrics[name].worse]
            pool = _prefer(pool, lambda name: metrics[name].kind == "ratio")
        if "sums" in kinds:
            pool = [name for name in pool if metrics[name].kind != "ratio"]
        if not named:
            pool = [name for name in pool if things - PARTIES <= self.profiles[name].wide]
            pool = self._by_facet(pool, facets, need)
            pool = self._narrow(pool, terms, said, need)
        elif need.unit is None:
            pool = self._by_facet(pool, facets - {"level"}, need)
        if not pool:
            raise Unverifiable("No metric of this catalog fits its words.")
        return self._choose(
            pool, terms, bool(named or topics or counted or facets - {"level"} or "risk" in kinds), need
        )

    def is_average(self, metric: str) -> bool:
        return self.catalog.metrics[metric].kind == "ratio"

    def _fits(self, name: str, need: Need) -> bool:
        metric = self.catalog.metrics[name]
        units = {None: metric.unit, "plain": metric.unit != "percent" and metric.unit}.get(need.unit, need.unit)
        return metric.unit == units and (metric.additive or not need.additive)

    def _by_facet(self, pool: list[str], facets: set[str], need: Need) -> list[str]:
        metrics = self.catalog.metrics
        if need.unit not in (None, "plain"):
            return pool
        for facet in facets:
            units = {"level": ("money", "count", "number"), "money": ("money", "number")}.get(facet, (facet,))
            pool = [name for name in pool if metrics[name].unit in units]
        return _prefer(pool, lambda name: metrics[name].unit == "money" and name in self.asked) if facets else pool

    def _narrow(self, pool: list[str], terms: Sequence[Term], said: set[tuple[str, str]], need: Need) -> list[str]:
        """Leaves out the metrics that would need saying."""
        words = {value or kind for kind, value in said}
        silent = not any(kind in ("topic", "facet") and value != "percent" for kind, value in said)
        if (
            matches(terms, "size thing (?! topic | book | facet | metric)")
            and "loan" in words
            and not words & NARROWING
        ):
            words.add("average")
            pool = [name for name in pool if "average" in self.profiles[name].core]
        elif "average" in words and not matches(terms, "spread") and not (need.unit and _counted(terms, need)):
            pool = _prefer(pool, self.is_average)

        def meant(name: str) -> bool:
            unsaid = (self.profiles[name].core & NARROWING) - words
            by_synonym = unsaid and "average" not in unsaid and words & NARROWING & self.profiles[name].wide
            implied = name in need.hints or (name in self.asked and not matches(terms, "total"))
            lone = (name,) == tuple(self.asked) or (need.unit == "percent" and name in self.fetched)
            plain = silent or not any(kind == "topic" for kind, _ in said)
            if need.unit == "percent" and lone and words <= {"percent", "average", "loan", "lend", "book"}:
                return True
            return bool(not unsaid or by_synonym or "risk" in words or (plain and (implied or lone)))

        return [name for name in pool if meant(name)]

    def _choose(self, pool: list[str], terms: Sequence[Term], explicit: bool, need: Need) -> list[str]:
        metrics = self.catalog.metrics
        topics = {value for kind, value in _said(terms) if kind == "topic"}
        if need.unit == "plain" or (need.unit is None and _counted(terms, need) and matches(terms, "many")):
            counts = [name for name in pool if metrics[name].unit not in ("money", "percent")]
            likely = not need.vague and any(name in self.fetched for name in counts)
            forced = likely or _counted(terms, need) or any(t.kind == "facet" and t.value == "count" for t in terms)
            pool = counts if counts and forced else pool
        elif need.unit is None and _counted(terms, need) and not topics and not matches(terms, "facet"):
            pool = _prefer(pool, lambda name: metrics[name].unit == "count" and name in self.asked)
        if not explicit:
            for hint in need.hints:
                if hint in pool:
                    return [hint]
        if need.unit is not None:
            pool = _prefer(pool, lambda name: topics <= self.profiles[name].core)
        pool = _prefer(_prefer(pool, self.fetched.__contains__), self.asked.__contains__)
        if need.cited in pool:
            return [need.cited]
        if not explicit and not matches(terms, "risk") and need.unit is None:
            pool = _prefer(pool, lambda name: not metrics[name].worse)
        if topics:
            pool = _prefer(pool, lambda name: topics <= self.profiles[name].core)
        if topics & {"lend", "owe", "deposit"} and not topics & NARROWING:
            pool = _prefer(pool, lambda name: metrics[name].unit == "money" and metrics[name].additive)
        return _prefer(pool, need.hints.__contains__)


def _prefer(pool: list[str], test: Callable[[str], bool]) -> list[str]:
    return [name for name in pool if test(name)] or pool


def _is_noun(phrase: Named) -> bool:
    """`cards issued` is a label and a plain noun too; `number of loans` says how it measures."""
    return bool(phrase.concepts) and all(kind in ("thing", "topic") for kind, _ in phrase.concepts)


def _said(terms: Iterable[Term]) -> set[tuple[str, str]]:
    return {(term.kind, term.value) for term in terms if term.kind in CUES and term.kind != "metric"}


def _counted(terms: Sequence[Term], need: Need) -> set[str]:
    """The things that are being counted: `25 loans`, `the most branches`, `14% of customers`."""
    found = set()
    for at, term in enumerate(terms):
        if term.kind != "thing" or matches(terms[at + 1 : at + 2], "own | book | thing"):
            continue
        before, after = terms[max(0, at - 5) : at], terms[at + 1 : at + 2]
        if term.value == "customer" and matches(after, "topic | metric"):
            continue  # In `customer deposits` it is the deposits that are measured.
        leads = "many | share" if need.unit == "money" else "amount | many | share | facet"
        # In `third for branches` and `branches fell` nothing else can be measured.
        if term.value in PARTIES and need.unit != "money" and not matches(terms, "topic | metric"):
            measured = matches(terms, "move") or (need.unit == "plain" and not matches(terms, "thing .* thing"))
            subject = (
                measured and not matches(before, "entity | the | amount | verb") and matches(after, "verb | move | for")
            )
            if (
                subject
                or (after and (after[0].kind, after[0].value) == ("facet", "count"))
                or matches(before, "order (for | on | by | in) $")
            ):
                found.add(term.value)
        if matches(before, f"({leads}) (of | the | all | entity | total | own | compare | it | window)* $") or (
            need.unit is None and matches(terms[at + 1 : at + 4], "many") and not matches(terms, "topic | metric")
        ):
            found.add(term.value)
    return found


def _profile(name: str, catalog: Catalog) -> Profile:
    metric = catalog.metrics[name]

    def words(*phrases: str | None) -> set[str]:
        tags = (tag for phrase in phrases if phrase for tag in concepts(keys_of(phrase.replace("_", " "))))
        return {value or kind for kind, value in tags if kind in ("topic", "thing", "average")}

    counts = (metric.counts.en, metric.counts.fr) if metric.counts else ()
    core = words(name, metric.label.en, metric.label.fr, *counts)
    wide = core | words(metric.fact, *metric.synonyms)
    if wide & {"lend", "owe", "default", "npl", "undrawn"} and "deposit" not in core:
        wide.add("loan")
    if "loan" in wide and not core & {"lend", "owe"}:
        wide |= {"lend", "owe"} if catalog.is_stock(name) else {"lend"}
    wide -= PARTIES - core
    return Profile(frozenset(core), frozenset(wide))
