"""Sentences on a migration and on a roll-forward, which say what moved and never pass it off as the stock."""

from dataclasses import replace

from iris_wot.reports import shapes
from iris_wot.reports.answer import Answer
from iris_wot.reports.claims.claim import Claim, Key, Subject, whole
from iris_wot.reports.claims.wording.clause import Clause, Unworded, bare, cell, cited, is_figure
from iris_wot.reports.claims.wording.forms import change_tail
from iris_wot.reports.claims.wording.phrases import phrase
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.catalog import Text
from iris_wot.warehouse.nouns import listed, noun
from iris_wot.warehouse.terms import CLOSED, FROM, LINE, LINES, NEW, TO, Moved

_RECORDS = Text(en="records", fr="enregistrements")


def movement(clause: Clause) -> None:
    head, catalog = clause.head, clause.answer.catalog
    kind = shapes.movement(catalog, head.metric)
    if kind == "migration" and head.kind == "value":
        _move(clause)
    elif kind == "roll_forward" and head.kind in ("value", "gap", "rank") and LINE in cell(head.of).keys:
        {"value": _lines, "gap": _net, "rank": _largest}[head.kind](clause)
    else:
        raise Unworded


def among_movements(answer: Answer) -> Key:
    """The lines that a rank is taken among: all that a roll-forward has, but its two ends."""
    lines = {group.keys[LINE] for group in answer.summary.current.groups}
    return Key(LINE, tuple(line for line in LINES if line in lines and line not in shapes.ENDS))


def _move(clause: Clause) -> None:
    """40 loans moved from Stage 2 to Stage 3, a migration rate of 6.86%."""
    head, names, catalog = clause.head, clause.names, clause.answer.catalog
    term, keys = shapes.term_of(catalog, head.metric), cell(head.of).keys
    assert isinstance(term, Moved)
    start, end, is_rate = keys.get(FROM), keys.get(TO), term.op == "move_rate"
    how = "entered" if start == NEW else "left" if end == CLOSED else "stayed" if start == end else "moved"
    key = f"{'rate' if is_rate else 'amount'}_{how}{'' if start and end else '_all'}"
    # Part of the matrix has subtotals of that part alone.
    whole_side = how in ("entered", "left") and not (is_rate or term.start or term.end)
    if not ((start and end) or whole_side) or key == "rate_entered":
        raise Unworded
    if not clause.number("a", clause.like("value", head.of)) or clause.taken != [head]:
        raise Unworded
    stock, ends = names.brief(head.metric), {"start": names.end(FROM, start or ""), "end": names.end(TO, end or "")}
    label = phrase(clause.language, key, m=replace(stock, bare=stock.text), **ends)
    clause.slots["m"] = noun(label, clause.language) if is_rate else replace(stock, bare=label, text=label)
    clause.keys = ["level" if is_rate else "flow"]
    changed = change_tail(clause)
    if not (changed or is_rate):
        if things := _things(clause, stock.bare):
            clause.keys = [key.replace("amount", "said")]
            clause.slots |= {"things": things, **ends}
        twin = term.model_copy(update={"op": "move_rate"})
        rates = (name for name in clause.answer.summary.metrics if shapes.term_of(catalog, name) == twin)
        if any(clause.number("share", replace(clause.like("value", head.of), metric=name)) for name in rates):
            clause.keys.append("migration_rate" if how == "moved" else "of_start")
    _about(clause, head.of.without(FROM).without(TO), dated=changed)


def _things(clause: Clause, stock: str) -> str:
    """What follows the number: `loans`, or `of balance`. Nothing where that would take a singular."""
    if clause.head.amount.value < 2:
        return ""
    if clause.names.unit(clause.head.metric) != "money":
        return shapes.counted(stock)
    return f"of {stock}" if clause.language == "en" else f"d’{stock}" if stock[:1] in "aeéiou" else f"de {stock}"


def _net(clause: Clause) -> None:
    """The balance rose by €5 in Q3 2026, from €30 at the opening to €35 at the close."""
    head = clause.head
    opening = head.of.at(LINE, "opening").tidy()
    if cell(head.of).keys[LINE] != "closing" or not is_figure(head) or head.amount.value < 0:
        raise Unworded
    clause.take_head(clause.like("gap", head.of, opening))
    if not (clause.number("a", clause.like("value", head.of)) and clause.number("b", clause.like("value", opening))):
        raise Unworded
    clause.slots["m"] = clause.names.brief(head.metric)
    clause.slots["by"] = clause.say("by", gap=cited(head, clause.names.formats))
    clause.keys = [("rose" if head.sign > 0 else "fell") if head.amount.value else "stayed", "when", "between_ends"]
    _about(clause, head.of.without(LINE), dated=True)


def _lines(clause: Clause) -> None:
    """New loans contributed €30m, closed loans −€20m and write-offs −€1m."""
    head, group = clause.head, clause.head.of.without(LINE)
    if bare(head) != clause.like("value", head.of) or not is_figure(head):
        raise Unworded
    if (line := cell(head.of).keys[LINE]) in shapes.ENDS:
        clause.take(head)
        clause.slots |= {"m": clause.names.brief(head.metric), "a": cited(head, clause.names.formats)}
        clause.keys = [f"at_{line}"]
        _about(clause, group, dated=True)
        return
    wanted = (clause.like("value", group.at(LINE, each).tidy()) for each in LINES if each not in shapes.ENDS)
    found = sorted(filter(None, map(clause.find, wanted)), key=clause.rest.index)
    items: list[str] = []
    for claim in found:
        clause.take(claim)
        said = {"what": _what(clause, claim), "a": cited(claim, clause.names.formats)}
        items.append(clause.say("next_line" if items else "first_line", **said))
    if head not in found:
        raise Unworded
    clause.slots["lines"], clause.keys = listed(items, clause.language), ["lines"]
    _about(clause, group, dated=False)


def _largest(clause: Clause) -> None:
    """The largest addition to the balance came from new loans, at €30m."""
    head = clause.head
    clause.take_head(
        replace(clause.like("rank", head.of), along=LINE, end=head.end, among=among_movements(clause.answer))
    )
    value = clause.number("a", clause.like("value", head.of))
    if head.amount != whole(1) or not value or value.amount.value * (1 if head.end == "high" else -1) <= 0:
        raise Unworded
    joint = clause.take_exact(replace(head, kind="ties", amount=whole(0, ">")))
    clause.slots |= {"m": clause.names.brief(head.metric), "what": _what(clause, head)}
    clause.slots["joint"], clause.keys = clause.say("joint") * joint, [f"line_{head.end}", "at"]
    _about(clause, head.of.without(LINE), dated=False)


def _what(clause: Clause, claim: Claim) -> str:
    catalog = clause.answer.catalog
    record = catalog.facts[catalog.metrics[claim.metric].fact].record
    records = (record.plural if record else _RECORDS).to(clause.language)
    return clause.say(f"line {cell(claim.of).keys[LINE]}", records=records)


def _about(clause: Clause, group: Subject, dated: bool) -> None:
    """As `Clause.about`, of what is left of the head's subject once its move or its line has been said."""
    who, when = clause.names.who(Cell(keys=cell(group).keys)), clause.when(clause.head.of, always=dated)
    clause.slots |= {"where": clause.where(group), "when": when}
    clause.slots |= ({"who": who} if who else {}) | ({"date": when.strip()} if when else {})
    clause.narrowing = clause.narrowing if who else ""
