"""For a sentence that the grammar cannot vouch for: whether all that it does recognize fits the cited figures.

This never makes a sentence `supported`. It only tells a warning, which a reviewer may waive, from a blocker.
"""

from contextlib import suppress

from iris_wot.reports.claims.checker import Checked
from iris_wot.reports.claims.claim import Claim, Subject, Unverifiable
from iris_wot.reports.claims.figures import as_claim
from iris_wot.reports.claims.metrics import NARROWING
from iris_wot.reports.claims.terms import Term, matches
from iris_wot.reports.dossier.papers import Papers
from iris_wot.reports.recipes import Cell, Figure
from iris_wot.warehouse.catalog import PERIOD

_ABOUT_DATA = "entity | metric | topic | thing | period | span | book | group | risk"
_ASSERTS = "order | best | compare | lead | move | as | next | followed | quantifier | not | none | zero"


def disagreement(papers: Papers, sentence: Checked) -> str | None:
    terms = sentence.terms
    if not terms:
        return "Its numbers could not be read."
    cites = [cite for term in terms if term.kind in ("amount", "census") for cite in term.cites]
    loose = matches(terms, "score | number | digits | date | scale | year | percent")
    if None in cites or loose or any(term.kind == "unknown" and any(map(str.isnumeric, term.value)) for term in terms):
        return "It has a number with no citation."
    if sentence.without_unknown and all(claim.verdict == "supported" for claim in sentence.without_unknown):
        return None
    figures = [papers.checker.figures[cite] for cite in cites if cite in papers.checker.figures]
    if not figures:
        asserts = matches(terms, _ASSERTS) and matches(terms, _ABOUT_DATA)
        return "It ranks, compares or denies with no figure to show for it." if asserts else None
    for test in (_entities, _metrics, _periods, _directions):
        if why := test(papers, terms, figures):
            return why
    return None


def _cells(figures: list[Figure]) -> list[Cell]:
    return [cell for figure in figures for cell in (figure.of, figure.against) if cell]


def _entities(papers: Papers, terms: list[Term], figures: list[Figure]) -> str | None:
    """The same groups, in the same order: anything else could hide a swap, or a row given as the total."""
    axes = papers.checker.world.axes
    keys = [term.value for term in terms if term.kind == "entity" and term.value.dimension in axes]
    named = list(dict.fromkeys((key.dimension, value) for key in keys for value in key.values))
    cited = list(dict.fromkeys(pair for cell in _cells(figures) for pair in cell.keys.items() if pair[0] != PERIOD))
    for dimension in axes:
        if [pair for pair in named if pair[0] == dimension] != [pair for pair in cited if pair[0] == dimension]:
            return "The groups that it names are not those of its figures, in order."
    total = any(figure.kind == "value" and set(figure.of.keys) <= {PERIOD} for figure in figures)
    if named and total and not matches(terms, "total | house | all | average"):
        return "It cites a total, and speaks only of groups."
    return None


def _metrics(papers: Papers, terms: list[Term], figures: list[Figure]) -> str | None:
    profiles, cited = papers.checker.world.binder.profiles, {figure.metric for figure in figures}
    named = [term.value.metrics for term in terms if term.kind == "metric"]
    topics = {term.value or term.kind for term in terms if term.kind in ("topic", "average")}
    known = {"average"}.union(*(profiles[name].wide for name in cited if name in profiles))
    if any(not phrase & cited for phrase in named) or not topics <= known:
        return "It names a metric that none of its figures measures."
    for name in cited & set(profiles):
        said = any(name in phrase for phrase in named) or (profiles[name].core & NARROWING) <= topics
        if not said and (name,) != papers.query.metrics:
            return "It does not name the metric of one of its figures."
    return None


def _periods(papers: Papers, terms: list[Term], figures: list[Figure]) -> str | None:
    calendar, stock = papers.checker.world.calendar, papers.summary.catalog.is_stock(figures[0].metric)
    cited = list(dict.fromkeys((cell.keys.get(PERIOD), cell.prior) for cell in _cells(figures)))
    named = []
    for days in (days for term in terms if term.kind in ("period", "span") for days in term.value):
        try:
            subject = calendar.resolve(days, stock)
        except Unverifiable as why:
            return str(why)
        named.append((subject.keys[0].values[-1] if subject.keys else None, subject.prior))
    values = [(f.of.keys.get(PERIOD), f.of.prior) for f in figures if f.kind == "value"]
    dated = list(dict.fromkeys(when for when in values if when != (None, False) or when in named))
    if not set(named) <= set(cited) or dated != [when for when in dict.fromkeys(named) if when in dated]:
        return "The periods that it names are not those of its figures, in order."
    return None


def _directions(papers: Papers, terms: list[Term], figures: list[Figure]) -> str | None:
    if matches(terms, "not | none | zero | quantifier | next | followed | as"):
        return "It denies or counts something that its figures do not show."
    worse = papers.summary.catalog.metrics[figures[0].metric].worse == "high"
    ends = {"high": 1, "low": -1, "good": -1 if worse else 1, "bad": 1 if worse else -1}
    gaps = [(f.value > 0) - (f.value < 0) for f in figures if f.kind in ("difference", "growth")]
    ways = [ends.get(t.value, 0) for t in terms if t.kind in ("move", "compare", "lead") and t.value != "any"]
    if ways and (len({*ways, *gaps}) != 1 or not gaps):
        return "Its direction is not that of a cited change."
    if (
        not ways
        and -1 in gaps
        and not matches(terms, "gap")
        and not any(a.value < 0 for t in terms if t.kind == "amount" for a in t.value)
    ):
        return "It cites a fall, and does not say that it is one."
    for place in (place for term in terms if term.kind == "order" for place in term.value):
        if len({figure.metric for figure in figures}) > 1 or not _holds(
            papers, figures[0], place.number, ends[place.way]
        ):
            return "The place that it gives is not that of its first figure."
    tops = {term.value.number for term in terms if term.kind == "best" and ends[term.value.way] > 0}
    if sum(term.kind == "best" for term in terms) > len(tops) or tops != {f.count for f in figures if f.count}:
        return "The leaders that it speaks of are not those of its figures."
    return None


def _holds(papers: Papers, figure: Figure, number: int, way: int) -> bool:
    base = as_claim(figure)
    along = next((name for name in figure.of.keys if name != PERIOD), PERIOD)
    with suppress(Unverifiable):
        of = Subject(base.of.keys, base.of.prior)
        claim = Claim("rank", figure.metric, base.amount, of, along=along, end="high" if way > 0 else "low")
        return papers.checker.evaluator.of_shown.measure(claim) == number
    return False
