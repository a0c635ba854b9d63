"""The ways to write a range of values, rewritten as `range from A to B`, its two extremes, or `between A and B`."""

from dataclasses import replace

from iris_wot.reports.claims.phrases import Quantifier
from iris_wot.reports.claims.terms import Found, Term, matches, rewrite


def ranges(terms: list[Term]) -> list[Term]:
    terms = rewrite(terms, "(?<= amount) until (?= amount | a order)", lambda found: found.becomes("to"))
    terms = rewrite(
        terms, "move (?= between (a order | order | amount) | in a (range | group) of amount to amount)", _wanders
    )
    terms = rewrite(terms, "move in (?= the amount to amount (group | range))", _falls_in)
    if matches(terms, "move") or not matches(terms, "range | between | amount to amount"):
        return terms
    terms = rewrite(terms, "(from | between) a? order timed amount (to | and) a? order timed amount", _named_ends)
    terms = rewrite(terms, "from amount end to amount end", _named_ends)
    terms = rewrite(terms, "(range | verb) in a range of (?= amount to amount)", _corridor)
    if matches(terms, "entity | quantifier") and not matches(terms, "range from"):
        band = "(from | (in | verb) (the | a) (group | range)? of?) amount to amount (group | range)?"
        terms = rewrite(terms, band, _band)
    return rewrite(terms, "per group | a group $", lambda found: _per(found, matches(terms, "range")))


def _wanders(found: Found) -> list[Term] | None:
    """`moved between 5 and 6` is no change."""
    return found.becomes("range") if found.get("move") == "any" else None


def _named_ends(found: Found) -> list[Term] | None:
    """`from a low of 5 to a high of 9`, if the low is the lower."""
    first, second = found.all("amount")
    ways = [term.value if term.kind == "end" else term.value[0].way for term in found.all("order", "end")]
    if ways != (["low", "high"] if first.value[0].value < second.value[0].value else ["high", "low"]):
        return None
    return [*found.becomes("from"), first, *found.becomes("to"), second]


def _falls_in(found: Found) -> list[Term] | None:
    return [*found.becomes("verb"), *found.all("in")] if found.get("move") == "low" else None


def _corridor(found: Found) -> list[Term]:
    return [*found.becomes("range"), *found.becomes("from")]


def _band(found: Found) -> list[Term]:
    first, second = found.all("amount")
    both = replace(first, value=(*first.value, *second.value), cites=(*first.cites, *second.cites), end=second.end)
    return [*found.all("verb"), *found.becomes("between"), both]


def _per(found: Found, extremes: bool) -> list[Term]:
    """Beside a range, `per region` is no average."""
    return found.all("group") if extremes else found.becomes("quantifier", Quantifier(found.get("group"), None))
