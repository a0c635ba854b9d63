"""Turns of phrase, rewritten into the plain forms that the rules read."""

from dataclasses import replace
from decimal import Decimal
from functools import partial

from iris_wot.reports.claims.amounts import is_whole
from iris_wot.reports.claims.claim import BOUNDS, Amount, Key, whole
from iris_wot.reports.claims.frame import World
from iris_wot.reports.claims.phrases import Quantifier
from iris_wot.reports.claims.ranges import ranges
from iris_wot.reports.claims.terms import Action, Found, Term, matches, rewrite
from iris_wot.reports.claims.times import Days
from iris_wot.warehouse.catalog import PERIOD

_IN_CLAUSE = "[^ comma and or link break colon with followed]"


def _then(kind: str) -> Action:
    """Marks a phrase, and keeps it."""
    return lambda found: [*found.terms, *found.becomes(kind)]


def _of_any(found: Found) -> list[Term] | None:
    *before, last = found.terms
    if any(term.value not in (None, last.value.dimension) for term in found.all("group")):
        return None  # `the largest product in every segment`
    field = replace(last, kind="group", value=last.value.dimension)
    return [*before, field] if last.value.tally in (None, whole(1, ">=")) else None


def _tie(found: Found) -> list[Term] | None:
    if found.get("compare") != "same":
        return None
    kind = "joint" if found.has("order") else "tie"
    return [replace(t, kind=kind) if t.kind == "compare" else t for t in found.terms if t.kind != "comma"]


def _most(found: Found) -> list[Term] | None:
    half = Amount(Decimal("0.5"), Decimal(0), "percent", relation=">")
    return (
        found.becomes("quantifier", Quantifier(found.get("group"), half))
        if found.get("order")[0].way == "high"
        else None
    )


def _floating(found: Found) -> list[Term]:
    return found.becomes("each")


def _counted_moves(found: Found) -> list[Term] | None:
    return found.becomes("uncounted") if is_whole(found.terms[0]) else None


def _second_as(found: Found) -> list[Term] | None:
    return [*found.terms[:-1], replace(found.terms[-1], kind="than")] if found.terms[-1].value == "as" else None


def _multiple(found: Found) -> list[Term] | None:
    return [*found.terms, *found.becomes("multiple")] if found.get("amount")[0].unit == "times" else None


def _in_all(found: Found) -> list[Term] | None:
    each, rest = found.get("total") == "each", found.terms[1:]
    if not (each or (found.get("total") == "all" and rest)):
        return None
    return [*found.becomes("in", "across" if each else None), *found.becomes("all"), *(rest or found.becomes("group"))]


def _throughout(found: Found) -> list[Term]:
    return [*found.terms[:-1], *found.becomes("quantifier", Quantifier(PERIOD, None))]


def _closes(found: Found) -> list[Term]:
    return [*found.becomes("boundary", "last"), *found.becomes("verb")]


def _places(found: Found) -> list[Term] | None:
    count, way = found.terms[0], found.get("compare")
    if found.get("noun") != "place" or way not in ("high", "low") or not (count.kind == "a" or is_whole(count)):
        return None
    if count.kind == "amount" and count.value[0].relation != "=":
        return None
    number = 1 if count.kind == "a" else int(count.value[0].value)
    return found.becomes("places", number if way == "low" else -number)


def _pooled(found: Found) -> list[Term] | None:
    return found.becomes("total") if found.get("quantifier").tally is None else None


def _on_average(found: Found) -> list[Term] | None:
    each = found.get("quantifier")
    return None if each.tally else [*found.all("average"), *found.becomes("group", each.dimension), *found.all("verb")]


def _factor(found: Found) -> list[Term] | None:
    *before, _, _, term = found.terms
    if term.value[0].unit != "plain":
        return None
    return [*before, *found.becomes("by"), replace(term, value=(replace(term.value[0], unit="times"),))]


def _stays(found: Found) -> list[Term] | None:
    return list(found.terms[:-1]) if found.get("quantifier").tally == whole(0) else None


def _degree(found: Found) -> list[Term]:
    return found.becomes("much" if found.get("quality") == "high" else "little")


def _restated(found: Found) -> list[Term] | None:
    """The exact figure is said again at the end, of the same subject."""
    loose, exact = found.all("amount")[:2]
    at = found.terms.index(exact)
    if not loose.value[0].loose or exact.value[0].unit != "percent":
        return None
    return [*found.terms[: at - 1], *found.terms[at + 2 :], *found.becomes("or"), exact]


#: In order: an example, its pattern, and what it becomes.
IDIOMS: tuple[tuple[str, str, Action], ...] = (
    (
        "outnumber B, 131 to 130",
        "(?<= entity | thing) (comma | by)? amount (to | versus) amount (?= comma | $)",
        lambda found: found.becomes("score", tuple(found.all("amount"))),
    ),
    (
        "is not one of the three",
        "(?<= verb) none of (?= the? best)",
        lambda f: [*f.becomes("not"), *f.becomes("among")],
    ),
    (
        "is outside the top ten",
        "(?<= verb | only) except (?= the? best)",
        lambda f: [*f.becomes("not"), *f.becomes("among")],
    ),
    ("in all regions, across the board", "total (?! stranger | the stranger) (the? census? group)?", _in_all),
    ("rose throughout", f"move {_IN_CLAUSE}{{0,3}} throughout", _throughout),
    ("two places below B", "(amount | a) noun compare (?= the? entity)", _places),
    ("directly after B", "follows (?= the? entity)", lambda found: found.becomes("places", int(found.get("follows")))),
    ("A follows B", "(?<= entity) next (?= the? entity)", lambda found: found.becomes("places", 1)),
    ("with every term pooled", "with? quantifier verb? together", _pooled),
    ("each term has, on average", "quantifier verb comma? average comma?", _on_average),
    ("A aside", "^ entity aside", lambda found: [*found.becomes("except"), *found.all("entity")]),
    ("exceeds B by a factor of 4", f"(compare | lead) {_IN_CLAUSE}{{0,5}} move by_factor amount", _factor),
    ("a small dip", "(?<= a) quality (?= move)", _degree),
    ("half of it, 48%, is in A", f"^ amount {_IN_CLAUSE}{{0,6}} comma amount comma {_IN_CLAUSE}+ $", _restated),
    ("just misses", "only (?= not among)", lambda found: found.becomes("little")),
    (
        "falls 5m short of",
        "move amount compare",
        lambda f: f.terms[1:] if f.get("move") == f.get("compare") == "low" else None,
    ),
    ("the lowest of any term", f"order {_IN_CLAUSE}{{0,8}} (of | among | in) quantifier", _of_any),
    ("shows, tied, the highest", "comma? compare comma? .{0,3} order", _tie),
    ("A and B are tied", f"compare (?! {_IN_CLAUSE}* (entity | period | before | than | other | total))", _tie),
    ("most regions", "(?<! the) (?<! verb) order many group", _most),
    ("as many A as B", "as [^ for comma]{1,6} for", _second_as),
    ("never dropped below", "(?<= never) move (?= at amount)", lambda found: []),
    ("does not drop below in any", "(?<= not) move (?= at amount in quantifier)", lambda found: []),
    ("in no year did it drop below", f"quantifier {_IN_CLAUSE}{{0,5}} move (?= at amount)", _stays),
    ("from 1996 onwards", "from period onward", lambda f: [*f.becomes("since"), *f.all("period")]),
    (
        "rounds out the top ten",
        "completes the? best",
        lambda f: f.becomes("order", (replace(f.get("best"), dimension=None),)),
    ),
    ("junior cards per gold card", "per (?= a? entity)", lambda found: found.becomes("ratio")),
    (
        "closed the year, but not: were closed",
        "closes (?= the | period | window | at | to | with | on (?! a move) | amount (?! thing) | compare | order)",
        _closes,
    ),
    ("rates all exceed 5%", "all (?= at amount | verb | compare | move | reach)", _floating),
    ("two declines", "amount (?= move verb)", _counted_moves),
    ("per region", "per (?= group)", lambda found: found.becomes("average")),
    ("twice", "amount", _multiple),
    (
        "A is among the three largest",
        f"(entity | period) {_IN_CLAUSE}* (verb | among | not | noun in) {_IN_CLAUSE}* best",
        _then("member"),
    ),
    (
        "the three largest are A, B and C",
        f"best {_IN_CLAUSE}* (verb | colon | comma) (the | of | a)* (entity | period) (?= comma | $)",
        _then("member"),
    ),
)


def plain(terms: list[Term], world: World) -> list[Term]:
    terms = _named_again(ranges(terms))
    for _, pattern, action in IDIOMS:
        terms = rewrite(terms, pattern, action)
    terms = _members_only(terms, world)
    terms = rewrite(
        terms, "(in | of | for | on | than | compare)? (all | both) (of? the)? census? group", partial(_all, terms)
    )
    if len(world.calendar.steps) == 3 and not matches(terms, "period | span | amount"):
        terms = rewrite(terms, "move much? comma? and? link move", lambda found: _in_turn(found, world))
    metrics = world.cells.catalog.metrics
    asked = any(world.binder.is_average(name) and metrics[name].unit == "money" for name in world.binder.asked)
    if matches(terms, "group | best") and not asked:
        # Beside a word for groups, `average` is over those groups.
        terms = rewrite(terms, "average (?! thing)", _then("spread"))
    return terms


def _named_again(terms: list[Term]) -> list[Term]:
    """`the former` and `the latter` of exactly two that the sentence has named."""
    for at, term in enumerate(terms):
        if term.kind == "latter":
            named = [(t.value.dimension, value) for t in terms[:at] if t.kind == "entity" for value in t.value.values]
            if len(named) == 2 and named[0][0] == named[1][0]:
                dimension, value = named[int(term.value)]
                return [*terms[:at], replace(term, kind="entity", value=Key(dimension, (value,))), *terms[at + 1 :]]
    return terms


def _all(sentence: list[Term], found: Found) -> list[Term] | None:
    """`all regions` is their total beside an exact amount, and each of them beside a bound or a direction."""
    exact = any(a.relation not in BOUNDS for t in sentence if t.kind == "amount" for a in t.value)
    # One rate `in all regions` is that of each. `Across` them, it is the whole's.
    rate = all(a.unit == "percent" for t in sentence if t.kind == "amount" for a in t.value)
    one_by_one = rate and not (found.has("of", "for", "on") or found.get("in") == "across")
    ranked = matches(sentence, "order") and not matches(sentence, "order size? group in all")
    pooled = (ranked or matches(sentence, "together | sums | total | average")) or (
        exact and not one_by_one and not matches(sentence, "between")
    )
    stepwise = found.get("group") == PERIOD and matches(sentence, "move")
    if found.has("than", "compare") or (pooled and not stepwise and not found.has("both")):
        return None
    each = found.becomes("quantifier", Quantifier(found.get("group"), None))
    either = found.has("in", "of", "for", "on") and found.has("all") and not stepwise
    return [*each, *found.all("census"), *(found.becomes("or_total") if either else ())]


def _members_only(terms: list[Term], world: World) -> list[Term]:
    """`in 1997 lending went to the top three` puts no period among the leaders."""
    grouped = any(term.kind == "entity" and term.value.dimension in world.axes for term in terms)
    timed = not world.axes and matches(terms, "period") and not matches(terms, "amount")
    amount_of_leaders = matches(terms, f"(entity | period) {_IN_CLAUSE}* amount {_IN_CLAUSE}* best")
    return [term for term in terms if term.kind != "member" or ((grouped or timed) and not amount_of_leaders)]


def _in_turn(found: Found, world: World) -> list[Term] | None:
    """With three periods, `rose and then fell` can only mean one step each."""
    if found.get("link") not in ("then", "before"):
        return None
    first, second = (found.becomes("period", (Days(step.start, step.end),)) for step in world.calendar.steps[1:])
    return [found.terms[0], *first, *found.terms[1:], *second]
