"""Words that keep a number from being tied, and words that keep it from being said to differ."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

from iris_wot.jobs.tieout.engine.figures import Unnamed
from iris_wot.jobs.tieout.engine.marks import NO_MARK, Mark
from iris_wot.jobs.tieout.engine.sentence import MEASURES, VERBS, Sentence, Slot, first_of, is_break, is_filler
from iris_wot.language.metrics import EVENTS
from iris_wot.language.numbers import BOUNDS
from iris_wot.reports.claims.claim import Subject

#: With one of these senses, a word has been taken into account wherever it stands.
_UNDERSTOOD = (
    *(
        "figure",
        "time",
        "groups",
        "metric",
        "measure",
        "thing",
        "plain",
        "article",
        "stop",
        "of",
        "in",
        "at",
        "to",
        "by",
    ),
    *("from", "on", "or", "and", "versus", "but", "within", "when", "respectively", "together", "whole", "everyone"),
    *("pronoun", "that", "share", "makes_up", "be", "verb", "moves", "up", "movement", "higher", "more", "above"),
    *("generic", "deed", "action", "limit", "headroom", "inside", "proper", "gap", "exceeds", "change", "dimension"),
)
NEW = frozenset({"new", "fresh", "additional", "nouveaux", "nouvelles", "supplementaire", "supplementaires"})
NET = frozenset({"net", "nets", "nette", "nettes"})
_HAS = frozenset({"has", "have", "had", "a", "ont", "avait", "avaient"})
_MOODS = frozenset({"contained", "elevated", "subdued", "muted", "comfortably", "resilient", "sound", "benign"})


def require_a_fact(sentence: Sentence, slot: Slot) -> None:
    """Raises `Unnamed` for a forecast, a condition, a denial, or a measure that some unknown word narrows."""
    near = [*slot.near, *slot.tail]
    if unreal := next(_unreal(sentence, slot), None):
        raise Unnamed(f"With “{unreal.text}”, it is no figure of the data.")
    for mark in (each for each in near if each.has("denial")):
        if not ((after := sentence.beside(mark, 1)).has("of") or after.words in (("only",), ("just",))):
            raise Unnamed(f"It stands beside “{mark.text}”.")
    for mark in (each for each in (*slot.head, *slot.tail) if each.has("except")):
        if not (after := sentence.beside(mark, 1)).has("groups"):
            raise Unnamed(f"The data cannot leave out “{after.text}”.")
    for mark in near:
        after = sentence.around(mark)[1]
        if mark.has("otherwise") and len(mark.senses) == 1:
            raise Unnamed(f"The data has no measure of what was “{mark.text}”.")
        leads = mark.has("generic") and after.has("thing") and sentence.around(mark)[0].is_figure
        trails = mark.has("thing") and mark in slot.tail and _is_unknown(after) and after.words[0].endswith("s")
        if leads or trails:
            raise Unnamed(f"The data has no “{mark.text} {after.text}”.")
    for mark in filter(_is_unknown, near):
        before, after = sentence.around(mark)
        opens = before is NO_MARK or before.is_figure or before.has("article", "of", "in")
        is_verb = mark.words[0].endswith(("ing", "ly")) or (is_break(before) and mark.words[0].endswith("ed"))
        if after.has("metric", "thing") and (opens or is_break(before)) and not is_verb:
            raise Unnamed(f"The data has no “{mark.text} {after.text}”.")
        placed = before.has("in", "at", "to", "of") or (slot.role == "share" and mark in slot.tail)
        if mark.text[0].isupper() and placed and (slot.other or mark not in sentence.sided):
            raise Unnamed(f"The data has no “{mark.text}”.")


def _unreal(sentence: Sentence, slot: Slot) -> Iterator[Mark]:
    leaves_out = any(mark.has("except") for mark in sentence.marks)
    for at, mark in enumerate(sentence.marks):
        foretells = mark.has("cause") and mark.words[0] in ("will", "is", "are")
        if mark.words in (("if",), ("si",), ("unless",)):
            yield mark
        elif at < sentence.end_of(slot) and (mark.has("unreal") or foretells):
            # `Excluding Lyon, it would be 2%` is a fact.
            yield from [mark] * (not leaves_out or mark.words[0] not in ("would", "serait"))
        elif mark in (*slot.near, *slot.tail) and mark.has("budget") and not mark.has(*MEASURES):
            yield from [mark] * ((slot.other or mark not in sentence.sided) and slot.role != "share")


def require_no_stranger(sentence: Sentence, slot: Slot, named: bool) -> None:
    """A measure is not taken from other words where the number's own are of something else: `fees rose 5%`."""
    marks, after = slot.near, first_of(slot.tail, "more", "higher")
    verb = next((at for at, mark in enumerate(marks) if mark.has(*VERBS, "up")), len(marks))
    subject = [mark for mark in marks[:verb] if not is_filler(mark) and mark not in sentence.sided]
    found = [mark for mark in subject if _is_unknown(mark) and not mark.words[0].endswith(("ing", "ly"))]
    if any(mark.has("groups", "time", "top", "whole", "pronoun", "that") for mark in subject[:1]) and not any(
        m.words == ("'s",) for m in marks
    ):
        found = [mark for mark in found if verb < len(marks) and mark is subject[-1]]
    if verb == len(marks) and not slot.before.has("of", ":", "(") and not (marks and marks[-1] in found):
        found = []
    if named:
        found = [mark for mark in found if mark.text[0].isupper()]
    if slot.before.has("of") and _is_unknown(owner := sentence.beside(slot.before, -1)) and not named:
        found.append(owner)
    if slot.amount.unit == "plain" and slot.tail and _is_unknown(after) and after.words[0].endswith("s"):
        found.append(after)
    if after.has("of", "in") and _is_unknown(thing := sentence.beside(after, 1)) and thing in slot.tail and not named:
        found += [thing] * (after.has("of") or slot.tail[slot.tail.index(thing) - 1] is after)
    if found:
        raise Unnamed(f"The data has no “{found[0].text}”.")
    if not slot.tail and sentence.around(slot.mark)[1].has("("):  # `14 (mostly small) borrowers`
        closed = dropwhile(lambda mark: not mark.has(")"), sentence.marks[slot.at :])
        noun = first_of(closed, ")", "of")
        if noun.has(*MEASURES) or (_is_unknown(noun) and noun.words[0].endswith("s")):
            raise Unnamed(f"It may be of “{noun.text}”.")


def doubt_of(sentence: Sentence, slot: Slot, who: Subject) -> str:
    """Any word that was not understood may change what a number is of, unless its clause is another."""
    marks, end = sentence.marks, sentence.end_of(slot)
    stands = any(mark.has(*MEASURES) for mark in slot.near) and any(mark.has(*VERBS) for mark in slot.near)
    joints = [at for at, mark in enumerate(marks[: slot.at]) if mark.has("and", "but", "comment", ":") and stands]
    joints = [at for at in joints if any(mark.has(*VERBS) for mark in marks[:at])]
    rest = list(takewhile(lambda mark: not mark.has("but", "comment", "cause", "within", "and", "figure"), marks[end:]))
    # A remark of its own may follow: `, extending a long run`.
    remark = first_of(rest, ",").words[:1]
    rest = [] if remark and remark[0].endswith("ing") and not first_of(rest, ",").has("except") else rest
    bounds = [
        each.mark
        for each in sentence.slots
        if each.at < slot.at and each.amount.relation in BOUNDS and each.before.has("of", "within", "thing")
    ]
    moved = [
        m
        for m in slot.tail
        if m.has("movement")
        and (not m.has("moves") or sentence.around(m)[0].has("article"))
        and slot.role == "level"
        and not slot.other
    ]
    if slot.role == "level" and not slot.before.has("to", "from", "at"):  # `the rise in NPLs was less than in Q2 (€3m)`
        subject = takewhile(lambda m: not (m.has("be", "verb", "figure") or is_break(m)), marks)
        moved += [m for m in subject if m.has("movement") and sentence.around(m)[0].has("article")]
    if slot.role == "change" and first_of(slot.tail).has("to"):  # `Lyon added 12bp to the ratio`
        moved += [m for m in slot.tail if m.has(*MEASURES) and slot.amount.unit in ("percent", "points")]
    if found := [*bounds, *moved]:
        return f"“{found[0].text}” may change what it is of."
    aside = _aside(sentence, slot)
    for mark in (*marks[max(joints, default=0) : end], *rest):
        settled = mark.has("dimension") and not mark["dimension"].plural and who.key(mark["dimension"].name)
        if mark not in aside and not settled and not _is_understood(sentence, mark):
            return f"“{mark.text}” may change what it is of."
    return ""


def doubt_of_a_stock(sentence: Sentence, slot: Slot) -> str:
    """`Loans granted` and `new NPLs` are what came into it."""
    for mark in (*slot.near, *slot.tail):
        closes = mark in slot.near[-1:] and mark.has("verb") and mark.words[0].startswith("clos")
        is_new = mark.words[0] in NEW and any(each.has(*MEASURES) for each in (mark, *sentence.around(mark)))
        if closes or is_new or (mark.has("deed") and mark["deed"] in EVENTS):
            return f"“{mark.text}” may tell of a flow, and the measure is a stock."
    return ""


def doubt_of_a_market(sentence: Sentence, slot: Slot) -> str:
    """For one bank's data. Raises `Unnamed` where the number is surely the market's."""
    for mark in (each for each in (*slot.head, *slot.tail) if each.has("market")):
        if "industry" in mark.words and not any(each.has("groups") for each in sentence.marks):
            if slot.other or mark not in sentence.sided or slot.role == "change":
                raise Unnamed(f"The data has no “{mark.text}”.")
        else:
            return f"“{mark.text}” may mean other banks too."
    return ""


def _aside(sentence: Sentence, slot: Slot) -> Sequence[Mark]:
    """What is said of a group on the way to its figure: `Lyon [is the outlier], with` or `[did well], adding`."""
    marks = sentence.marks[: slot.at]
    subject = list(takewhile(lambda mark: mark.has("groups", "article", "and") or is_filler(mark), marks))
    said = list(takewhile(lambda mark: not (is_break(mark) or mark.has("at")), marks[len(subject) :]))
    joint, then = (*marks[len(subject) + len(said) :], NO_MARK, NO_MARK)[:2]
    telling = ("figure", "time", "groups", "except", "denial", "in", "on", "to", "by", "from", "versus", *MEASURES)
    if not (said and any(mark.has("groups") for mark in subject)) or any(mark.has(*telling) for mark in said):
        return ()
    if said[0].has("be") and said[0].words[0] not in _HAS and not any(m.words[0].endswith("ed") for m in said[1:]):
        return said if joint.has(":", "at") or (joint.has(",") and then.has("within", "at", *VERBS)) else ()
    names = any(mark.has(*MEASURES, "movement", "share", "makes_up") for mark in (*slot.near, *slot.tail))
    return said if joint.has(",") and then.has(*VERBS) and then.words[0].endswith("ing") and names else ()


def _is_unknown(mark: Mark) -> bool:
    return not mark.senses and mark.text[:1].isalpha()


def _is_understood(sentence: Sentence, mark: Mark) -> bool:
    if _is_unknown(mark):  # `remained contained at 2%`
        return (
            sentence.beside(mark, -1).has("be")
            and sentence.beside(mark, 1).has("at")
            and not mark.words[0].endswith("ed")
        ) or mark.words[0] in _MOODS
    if mark.words[0] in NET and not mark.has(*MEASURES):  # `net loans`, unlike `a net 40 branches`
        return not any(each.has(*MEASURES) for each in sentence.around(mark))
    if mark.has("except") or mark.words in (("would",), ("serait",)):
        return any(each.has("except") and sentence.beside(each, 1).has("groups") for each in sentence.marks)
    if mark.has("verb") and mark["verb"] == "peak":
        return any(each.has("time") and each["time"].kind == "at" for each in sentence.marks)
    if mark.has("dimension") and not mark.has("groups", *MEASURES):
        return any(each.has("groups", "top") for each in sentence.marks)
    if mark.has("highest", "ordinal") and not mark.has("time"):
        return any(each.has("groups") for each in sentence.marks) and not sentence.beside(mark, 1).has(
            "thing", "grain", "noun"
        )
    if mark.has("aspect", "noun"):
        return mark.has(*MEASURES) or "#average" not in mark.senses.get("aspect", ())
    return mark.has(*_UNDERSTOOD)
