"""Words that keep a number from being tied, and words that keep it from being said to differ."""

from itertools import takewhile

from iris_wot.jobs.tieout.engine.figures import Unnamed
from iris_wot.jobs.tieout.engine.marks import NO_MARK, Mark
from iris_wot.jobs.tieout.engine.sentence import MEASURES, VERBS, Sentence, Slot, first_of, is_break, is_filler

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


def require_a_fact(sentence: Sentence, slot: Slot) -> None:
    """Raises `Unnamed` for a forecast, a condition, a denial, or a measure that some unknown word narrows."""
    reach, near = sentence.marks[: sentence.end_of(slot)], [*slot.near, *slot.tail]
    conditions = [mark for mark in sentence.marks if mark.words in (("if",), ("si",), ("unless",))]
    unreal = [
        m
        for m in reach
        if m.has("unreal") or (m.has("cause") and m.words[-1] in ("will", "to") and m.words[0] in ("will", "is", "are"))
    ]
    unreal += [
        m
        for m in near
        if m.has("budget") and not m.has(*MEASURES) and (m not in sentence.sided or slot.other) and slot.role != "share"
    ]
    if found := [*unreal, *conditions]:
        raise Unnamed(f"With “{found[0].text}”, it is no figure of the data.")
    for mark in near:
        after = sentence.beside(mark, 1)
        if mark.has("denial") and not (after.has("of") or after.words in (("only",), ("just",))):
            raise Unnamed(f"It stands beside “{mark.text}”.")
    for mark in (*slot.head, *slot.tail):
        if mark.has("except") and not sentence.beside(mark, 1).has("groups"):
            raise Unnamed(f"The data cannot leave out “{sentence.beside(mark, 1).text}”.")
    for mark in (each for each in near if _is_unknown(each)):
        at = sentence.marks.index(mark)
        before, after = (sentence.marks[i] if 0 <= i < len(sentence.marks) else NO_MARK for i in (at - 1, at + 1))
        opens = before is NO_MARK or before.is_figure or is_break(before) or before.has("article", "of", "in")
        narrows = after.has("metric", "thing") and opens and not mark.words[0].endswith(("ing", "ly"))
        narrows &= (
            not (before.is_figure or not is_break(before))
            or not mark.words[0].endswith("ed")
            or before.is_figure
            or before is NO_MARK
        )
        placed = at and mark.text[0].isupper() and before.has("in", "at", "to", "of") and mark not in sentence.sided
        if narrows or placed:
            raise Unnamed(f"The data has no “{mark.text}{f' {after.text}' if narrows else ''}”.")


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


def doubt_of(sentence: Sentence, slot: Slot) -> str:
    """Any word that was not understood may change what a number is of. A reason that follows it does not."""
    end = sentence.end_of(slot)
    rest = takewhile(
        lambda mark: not mark.has("but", "comment", "cause", "within", "and", "figure"), sentence.marks[end:]
    )
    for mark in (*sentence.marks[:end], *rest):
        if not _is_understood(sentence, mark):
            return f"“{mark.text}” may change what it is of."
    return ""


def _is_unknown(mark: Mark) -> bool:
    return not mark.senses and mark.text[:1].isalpha()


def _is_understood(sentence: Sentence, mark: Mark) -> bool:
    if mark.has("dimension") and not mark.has("groups", *MEASURES):
        return any(each.has("groups", "top") for each in sentence.marks)
    if mark.has("highest", "ordinal") and not mark.has("time"):
        return any(each.has("groups") for each in sentence.marks) and not sentence.beside(mark, 1).has(
            "thing", "grain", "noun"
        )
    if mark.has("aspect", "noun"):
        return mark.has(*MEASURES) or "#average" not in mark.senses.get("aspect", ())
    return mark.has(*_UNDERSTOOD)
