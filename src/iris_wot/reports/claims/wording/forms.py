"""The forms of a sentence. Each says its clause's head, with the other claims that go with it, or raises `Unworded`."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from iris_wot.reports import shapes
from iris_wot.reports.claims.claim import BOUNDS, Amount, Claim, Subject, whole
from iris_wot.reports.claims.figures import subject_of
from iris_wot.reports.claims.wording.clause import (
    Clause,
    Unworded,
    at_time,
    bare,
    cell,
    cited,
    groups,
    is_figure,
    timed,
)
from iris_wot.reports.claims.wording.phrases import ordinal
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.nouns import listed, noun
from iris_wot.warehouse.terms import Share

_DIRECTIONS = {whole(0, ">"): 1, whole(0, "<"): -1}


def value(clause: Clause) -> None:
    """The amount lent came to €1,000 in 2025, up 1.0% from €990 in 2024."""
    head, catalog = clause.head, clause.answer.catalog
    clause.take_head(clause.like("value", head.of))
    if head.amount.relation in BOUNDS:
        clause.about(head.of)
        clause.slots["limit"] = clause.say(f"stood {head.amount.relation}", limit=clause.limit(head.amount))
        clause.keys = ["bounded"]
        return
    if not is_figure(head):
        raise Unworded
    clause.slots["a"] = cited(head, clause.names.formats)
    clause.keys = ["flow" if catalog.metrics[head.metric].additive and not catalog.is_stock(head.metric) else "level"]
    changed = change_tail(clause)
    clause.about(head.of, dated=changed)
    if not changed:
        _beside(clause)


def comparison(clause: Clause) -> None:
    """The balance rose by €5, from €30 in 2024 to €35 in 2025. North led South on balance, with €9 against €4."""
    head = clause.head
    if head.against is None:
        raise Unworded
    clause.take_head(clause.like(head.kind, head.of, head.against))
    way = _way(head)
    gap = cited(head, clause.names.formats) if is_figure(head) and way else ""
    if _is_earlier(clause, head.against):
        clause.about(head.of, dated=True)
        clause.slots |= {"by": gap and clause.say("by", gap=gap), "then": clause.when(head.against, always=True)}
        clause.slots |= {"gap": gap} if gap else {}
        clause.keys = [{1: "rose", -1: "fell", 0: "stayed"}[way], *_ends(clause, head.against, "from_to")]
        return
    rivals = groups(head.of) and groups(head.against) and timed(head.of) == timed(head.against)
    values = [clause.like("value", each) for each in (head.of, head.against)]
    if rivals and way and head.kind == "gap" and all(map(clause.find, values)):
        clause.about(head.of)
        clause.number("a", values[0])
        clause.number("b", values[1])
        clause.slots |= {"other": clause.names.who(cell(head.against)), "gap": gap}
        clause.keys = ["ahead" if way > 0 else "behind", "with_both", *["gap"] * bool(gap)]
        return
    _both_sides(clause, head.against)
    clause.slots["gap"] = gap and f" {gap}"
    clause.keys = [{1: "above", -1: "below", 0: "equal"}[way]]


def ratio(clause: Clause) -> None:
    """The amount lent for East came to 2.00 times the amount lent for West."""
    head = clause.head
    if head.against is None or not clause.number("a", clause.like("ratio", head.of, head.against)):
        raise Unworded
    _both_sides(clause, head.against)
    clause.keys = ["ratio"]


def share(clause: Clause) -> None:
    """North accounted for 50.0% of the amount lent. The three largest branches accounted for 92.0% of it."""
    head, of = clause.head, clause.head.of
    if of.along and of.top and of == Subject(prior=of.prior, along=of.along, top=of.top):
        if not clause.number("share", replace(clause.like("share", of), of_shown=head.of_shown)) or of.top < 2:
            raise Unworded
        clause.among_shown(of.along)
        clause.slots |= {"count": clause.count(of.top), "groups": clause.names.plural(of.along)}
        clause.slots["when"], clause.keys = clause.when(timed(of)), ["top"]
        return
    if not clause.number("share", clause.like("share", of, head.against)):
        raise Unworded
    within = head.against or (timed(of) if groups(of) else Subject(prior=of.prior))
    own = {name: key for name, key in cell(of).keys.items() if name not in cell(within).keys}
    step = own.get(PERIOD) and clause.names.key(PERIOD, own[PERIOD])
    who = clause.names.who(Cell(keys=own))
    clause.slots["who"] = f"{who} ({step})" if who and step else who or step
    clause.slots["within"] = clause.where(within) if groups(within) else ""
    clause.slots["when"], clause.keys = clause.when(within if step else of, always=bool(step)), ["share"]


def rank(clause: Clause) -> None:
    """South had the highest loss rate, at 10.0%, against 4.20% overall, a gap of 5.80 percentage points."""
    head, place = clause.head, int(clause.head.amount.value)
    ranged = {head.along, head.across} - {None}
    wanted = replace(clause.like("rank", head.of), along=head.along, across=head.across, end=head.end)
    wanted = replace(wanted, of_shown=head.of_shown, by=head.by, against=head.against if head.by != "value" else None)
    if not head.along or head.amount != whole(place) or not ranged <= cell(head.of).keys.keys():
        raise Unworded
    clause.take_head(wanted)
    joint = clause.take_exact(replace(head, kind="ties", amount=whole(0, ">")))
    nth = f"{ordinal(place, clause.language)} " if place > 1 else ""
    clause.slots |= {"joint": clause.say("joint") * joint, "nth": nth}
    clause.among_shown(head.along)
    if PERIOD in ranged:
        if head.by != "value" or head.across:
            raise Unworded
        _turning_point(clause, plain=place == 1 and not joint)
        return
    clause.about(head.of, dated=head.by != "value")
    outer = subject_of(Cell(keys={name: key for name, key in groups(head.of).items() if name not in ranged}))
    clause.slots |= {"who": _rival(clause, head.of), "within": clause.where(outer) if outer.keys else ""}
    term = shapes.term_of(clause.answer.catalog, head.metric)
    if isinstance(term, Share) and term.within and set(term.within) == {key.dimension for key in outer.keys}:
        clause.slots["m"] = clause.names.brief(head.metric)
        clause.slots["within"] = clause.say("inside", who=clause.names.who(cell(outer)))
    if head.by != "value":
        _mover(clause)
    elif place == 1 and not joint and (level := _level_with(clause, lambda of: timed(of) == timed(head.of))):
        clause.slots["who"] = listed([_rival(clause, of) for of in (head.of, *level)], clause.language)
        clause.keys = [f"shared_{head.end}"]
        if _same_value(clause, level):
            clause.keys += ["at_each", *["against_total"] * _total(clause)]
    else:
        clause.keys = [head.end if place == 1 else f"nth_{head.end}"]
        if clause.number("a", clause.like("value", head.of)):
            clause.keys.append("at")
            if not change_tail(clause):
                _beside(clause)


def tally(clause: Clause) -> None:
    """Three of the 5 branches had an amount lent above €100. Every branch had an increase in balance."""
    head, along, time = clause.head, clause.head.each or "", timed(clause.head.of)
    wanted = replace(clause.like(head.kind, time), each=along, tally=head.tally, of_shown=head.of_shown)
    number = None if head.tally is None else int(head.tally.value)
    exact = head.amount == Amount(head.amount.value, Decimal(0), relation=head.amount.relation)
    if not exact or (number is not None and head.tally != whole(number)):
        raise Unworded
    since = []
    if head.kind == "value" and head.amount.relation in ("=", *BOUNDS):
        clause.slots["limit"] = clause.say(f"had {head.amount.relation}", limit=clause.limit(head.amount))
        verb = "had"
    elif head.kind in ("gap", "growth") and head.against and head.amount in _DIRECTIONS and along != PERIOD:
        wanted = replace(wanted, against=timed(head.against), over_time=True)
        verb, since = "had_rise" if _DIRECTIONS[head.amount] > 0 else "had_fall", _since(clause, head.against)
    else:
        raise Unworded
    clause.take_head(wanted)
    clause.among_shown(along)
    counted = replace(clause.like("count", time), along=along, of_shown=head.of_shown)
    key = "every" if number is None else {0: "none", 1: "one"}.get(number, "some")
    key += "_of" * bool(number and clause.number("total", counted))
    clause.slots |= {
        "group": noun(clause.names.dimension(along), clause.language, "groupe"),
        "groups": clause.names.plural(along),
        "count": clause.count(number or 0),
        "have": "n’a" if number == 0 else "ont" if number and number > 1 else "a",
        "when": clause.when(time, always=verb != "had"),
    }
    clause.keys = [key, verb, *since]


def count(clause: Clause) -> None:
    """The number of branches with a value for the amount lent came to 5."""
    head, time = clause.head, timed(clause.head.of)
    wanted = replace(clause.like("count", time), along=head.along, of_shown=head.of_shown)
    if not head.along or not clause.number("total", wanted):
        raise Unworded
    clause.among_shown(head.along)
    clause.slots |= {"groups": clause.names.plural(head.along), "when": clause.when(time)}
    clause.keys = ["count"]


def absence(clause: Clause) -> None:
    """The loss rate cannot be shown in Q4 2025."""
    head, cells, at = clause.head, clause.answer.cells, cell(clause.head.of)
    if not clause.take_exact(replace(clause.like(head.kind, head.of), amount=whole(1))):
        raise Unworded
    clause.about(head.of, dated=head.kind == "partial")
    hidden = cells.withheld(head.metric, at) or (at.keys and cells.hides(head.metric, at.keys, at.prior))
    clause.keys = ["incomplete" if head.kind == "partial" else "withheld" if hidden else "missing"]


FORMS: dict[str, Callable[[Clause], None]] = {
    "value": value,
    "gap": comparison,
    "growth": comparison,
    "ratio": ratio,
    "share": share,
    "rank": rank,
    "count": count,
    "missing": absence,
    "partial": absence,
}


def _way(claim: Claim) -> int:
    if is_figure(claim) and claim.amount.value >= 0:
        return claim.sign if claim.amount.value else 0
    if claim.amount not in _DIRECTIONS:
        raise Unworded
    return _DIRECTIONS[claim.amount]


def _is_earlier(clause: Clause, other: Subject) -> bool:
    """The head's own groups, at an earlier time."""
    now, then, steps = cell(clause.head.of), cell(other), list(clause.answer.cells.steps)
    if groups(other) != groups(clause.head.of) or now.prior:
        return False
    if PERIOD in now.keys and PERIOD in then.keys:
        return steps.index(then.keys[PERIOD]) < steps.index(now.keys[PERIOD])
    return then.prior


def _since(clause: Clause, base: Subject) -> list[str]:
    """The period just before goes without saying."""
    now, then, steps = cell(clause.head.of).keys, cell(base).keys, list(clause.answer.cells.steps)
    clause.slots.setdefault("then", clause.when(base, always=True))
    if not _is_earlier(clause, at_time(clause.head.of, base)):
        raise Unworded
    return [] if base.prior or steps.index(now[PERIOD]) - steps.index(then[PERIOD]) == 1 else ["since"]


def _ends(clause: Clause, base: Subject, both: str) -> list[str]:
    now, then = clause.like("value", clause.head.of), clause.like("value", base)
    if not clause.number("a", now):
        return ["when", *_since(clause, base)]
    return [both] if clause.number("b", then) else ["to", *_since(clause, base)]


def change_tail(clause: Clause) -> bool:
    """After a value: its change, the earlier value, or both."""
    of = clause.head.of
    for claim in clause.rest:
        base = claim.of if claim.kind == "value" else claim.against
        if base is None or base.along or not is_figure(claim) or not _is_earlier(clause, base):
            continue
        change = clause.number("gap", clause.like("growth", of, base))
        change = change or clause.number("gap", clause.like("gap", of, base))
        earlier = clause.number("b", clause.like("value", base))
        if not (change or earlier):
            continue
        clause.slots["then"] = clause.when(base, always=True)
        way = {1: "up", -1: "down", 0: "flat"}[_way(change)] if change else ""
        clause.keys += [f"{way}_from" if way else "earlier"] if earlier else [way, *_since(clause, base)]
        return True
    return False


def _beside(clause: Clause) -> None:
    """After a group's value: its share, and the value of the whole or of a rival with the gap to it."""
    of = clause.head.of
    if not groups(of):
        return
    if clause.number("share", clause.like("share", of)):
        clause.keys.append("with_share")
    other = timed(of)
    if _total(clause):
        clause.keys.append("against_total")
    else:
        values = (c.of for c in clause.rest if bare(c) == clause.like("value", c.of) and is_figure(c))
        if (rival := next((each for each in values if timed(each) == timed(of)), None)) is None:
            return
        other = rival
        clause.number("b", clause.like("value", other))
        clause.slots["other"] = clause.names.who(cell(other))
        clause.keys.append("against_other")
    if clause.number("gap", clause.like("gap", of, other)):
        clause.keys.append("gap")


def _total(clause: Clause) -> bool:
    return clause.number("total", clause.like("value", timed(clause.head.of))) is not None


def _both_sides(clause: Clause, other: Subject) -> None:
    of, apart = clause.head.of, timed(clause.head.of) != timed(other)
    clause.about(of, dated=apart)
    places = [clause.where(each) if groups(each) or apart else clause.say("whole") for each in (of, other)]
    clause.slots |= {"where": places[0], "elsewhere": places[1], "then": clause.when(other, True) if apart else ""}


def _rival(clause: Clause, subject: Subject) -> str:
    ranged = (clause.head.along, clause.head.across)
    return clause.names.who(Cell(keys={name: key for name, key in groups(subject).items() if name in ranged}))


def _level_with(clause: Clause, fits: Callable[[Subject], bool]) -> list[Subject]:
    """Takes the claims that others share the head's place in the same field."""
    head = clause.head

    def field(subject: Subject) -> Subject:
        return subject.without(head.along or "").without(head.across or "")

    level = [c for c in clause.rest if replace(c, of=head.of) == head and field(c.of) == field(head.of) and fits(c.of)]
    for claim in level:
        clause.take(claim)
    return [claim.of for claim in level]


def _same_value(clause: Clause, others: list[Subject]) -> bool:
    """One number stands for all who are level."""
    if not clause.number("a", clause.like("value", clause.head.of)):
        return False
    for other in others:
        clause.number("", clause.like("value", other))
    return True


def _turning_point(clause: Clause, plain: bool) -> None:
    head = clause.head
    level = _level_with(clause, lambda _: True)
    clause.about(head.of)
    dates = [str(clause.slots["when"]), *map(clause.when, level)]
    clause.slots["when"] = " " + listed([date.strip() for date in dates], clause.language)
    clause.keys = [("peak" if head.end == "high" else "trough") if plain else f"step_{head.end}"]
    clause.keys += ["at_level"] * _same_value(clause, level)


def _mover(clause: Clause) -> None:
    head = clause.head
    if head.against is None or head.against != timed(head.against):
        raise Unworded
    base, key = at_time(head.of, head.against), f"{head.by}_{head.end}"
    change = clause.find(clause.like(head.by, head.of, base))
    way = {1: "up", -1: "down", 0: "flat"}[_way(change)] if change else ""
    moved = replace(clause.like(head.by, head.of, base), amount=whole(0, ">" if head.end == "high" else "<"))
    if change is None and clause.take_exact(moved):
        key += "_up" if head.end == "high" else "_down"
    if change is None or (head.end, way) not in (("high", "up"), ("low", "down")):
        clause.keys = [key, "when", *_since(clause, base)]
        return
    clause.number("gap", bare(change))
    clause.slots["then"] = clause.when(base, always=True)
    if all(clause.find(clause.like("value", each)) for each in (head.of, base)):
        clause.keys = [f"{key}_{way}", *_ends(clause, base, f"{way}_from_to")]
    else:
        clause.keys = [f"{key}_{way}", "when", way, *_since(clause, base)]
