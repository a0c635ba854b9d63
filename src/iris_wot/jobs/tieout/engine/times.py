"""When each number of a sentence is of, and from when it has changed."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from iris_wot.jobs.tieout.engine.cues import Time
from iris_wot.jobs.tieout.engine.marks import NO_MARK, Mark
from iris_wot.jobs.tieout.engine.sentence import Sentence, Slot, first_of, is_break
from iris_wot.jobs.tieout.engine.subjects import Subjects
from iris_wot.language.periods import When


class Times:
    def __init__(self, sentence: Sentence, subjects: Subjects) -> None:
        self._sentence, self._subjects = sentence, subjects
        self._marks, self._slots, self._sided = sentence.marks, sentence.slots, sentence.sided

    def time(self, slot: Slot) -> Time | None:
        """Its own period, as its sentence gives it."""
        if slot.other and self._subjects.host(slot):
            own = [*slot.tail, *(mark for mark in reversed(slot.near) if mark in self._sided or slot.bracketed)]
            own += list(takewhile(lambda mark: not mark.has("("), reversed(slot.head))) if slot.bracketed else []
            own += [self._sentence.beside(slot.before, -1)] if slot.before.has("(") else []
            return next(self._times(own, slot), None)
        is_whole = self._subjects.of_the_whole(slot) if slot.role == "share" else []
        in_tail = [mark for mark in slot.tail if mark not in self._sided or slot.other]
        in_head = [m for m in reversed(slot.head) if m not in self._sided or slot.other or self._is_recalled(m)]
        order = [*(m for m in in_tail if m not in is_whole), *in_head, *(m for m in in_tail if m in is_whole)]
        found = list(self._times(order, slot))
        dated = [time for time in found if time.kind != "this"]
        if found and found[0].kind == "this" and slot.role == "level" and any(self._times(in_tail, slot)):
            return found[0] if not dated or not dated[0].whens or dated[0].whens[0].grain != "year" else dated[0]
        if dated:
            return dated[0]
        earlier = [each for each in self._slots if each.at < slot.at and not each.other]
        return (self.time(earlier[-1]) if earlier else None) or self._later(slot) or next(iter(found), None)

    def anchor(self, slot: Slot, time: Time) -> Time | None:
        """The dated period that `the second quarter` or `a year earlier` is said within."""
        if time.whens and time.whens[0].year and time.kind != "back":
            return None
        dated = [m for m in self._marks if m.has("time") and m["time"].kind == "at" and m["time"].whens[0].year]
        others = [mark for each in self._slots if each.other for mark in (*each.head, *each.tail)]
        dated = [
            m for m in dated if m not in self._sided and (m.start < slot.mark.start or (time.whens and m not in others))
        ]
        earlier = [mark for mark in dated if mark.start < slot.mark.start]
        return (earlier[-1] if earlier else dated[0])["time"] if dated else None

    def base(self, slot: Slot) -> Time | None:
        """The time that a change, or a level that has another beside it, is compared with."""
        family = [each for each in self._slots if each is slot or each.echoes is slot or slot.echoes is each]
        family = [each for each in family if each is slot or each.amount.unit != slot.amount.unit]
        marks = [mark for each in family for mark in self._subjects.other_side(each) if mark.has("time")]
        steps = [m for each in (slot, *family) for m in (*each.tail, *reversed(each.near)) if self._is_a_step(m)]
        if found := [*(m for m in steps if m in slot.tail), *marks, *steps]:
            return found[0]["time"]  # type: ignore[no-any-return]
        if slot.role == "change":
            for each in self._slots[self._slots.index(slot) + 1 :]:
                if each.role == "change" and each not in family:
                    break
                if each.other and each.role == "level" and (time := self.time(each)):
                    return time
        rest = takewhile(lambda m: not m.has("but", "and", "when", "within", "moves", "up"), self._marks[slot.at + 1 :])
        taken = [m for each in self._slots if each not in family and each.role == "change" for m in each.tail]
        taken += [
            m for each in self._slots if each.other for m in (*(each.head if each.bracketed else each.near), *each.tail)
        ]
        for mark in (*rest, *reversed(self._marks[: slot.at])):
            free = mark.has("time") and mark not in taken and not self._is_recalled(mark)
            if free and (mark in self._sided or self._is_a_step(mark)):
                return mark["time"]  # type: ignore[no-any-return]
        if slot.echoes and not slot.other:
            return self.base(slot.echoes)
        own = [mark["time"] for mark in (*slot.tail, *slot.near) if mark.has("time") and mark["time"].kind == "this"]
        return own[0] if own else None

    def spans(self, slot: Slot) -> Time | None:
        """`Between 1995 and 1997`, said of a change, gives both of its ends."""
        time = self.time(slot)
        moves = slot.role == "change" or any(self._subjects.host(each) is slot for each in self._slots if each.other)
        return time if time and time.kind == "between" and moves else None

    def _is_a_step(self, mark: Mark) -> bool:
        return mark.has("time") and mark["time"].kind in ("span", "past", "since", "to_date")

    def _is_recalled(self, mark: Mark) -> bool:
        """`From the prior year, when it fell 3%`."""
        after = self._marks[self._marks.index(mark) + 1 :]
        return first_of(after, ",", "generic").has("when") or (first_of(after).has("(") and mark in self._sided)

    def _times(self, marks: Sequence[Mark], slot: Slot) -> Iterator[Time]:
        for mark in marks:
            time: Time | None = mark["time"] if mark.has("time") else self._shortened(mark)
            if time is None or time.kind == "span" or (slot.role == "change" and self._is_a_step(mark)):
                continue
            if slot.role == "change" and time.kind == "all":
                continue
            if (
                self._is_a_step(mark)
                and slot.role == "level"
                and any(s.role == "change" for s in self._slots if s.at < slot.at)
            ):
                continue
            listed = slot.place and len(time.whens) == slot.place[1]
            yield Time("at", (time.whens[slot.place[0]],)) if listed and slot.place else time

    def _shortened(self, mark: Mark) -> Time | None:
        """`The first`, after `the final quarter`."""
        at = self._marks.index(mark) if mark.has("ordinal") else 0
        after = self._marks[at + 1] if at + 1 < len(self._marks) else NO_MARK
        if (
            not at
            or not self._marks[at - 1].has("article", "in")
            or not (is_break(after) or after.words in ((), (".",)) or after.has("to"))
        ):
            return None
        for time in (each["time"] for each in reversed(self._marks[:at]) if each.has("time")):
            months = (
                time.months
                if time.kind == "last"
                else {"quarter": 3, "half": 6}.get(time.whens[0].grain if time.whens else "")
            )
            if months in (3, 6) and mark["ordinal"] * months <= 12:
                return Time("at", (When("quarter" if months == 3 else "half", mark["ordinal"]),))
        return None

    def _later(self, slot: Slot) -> Time | None:
        """`Lent €2m and granted 18 loans in 1997`."""
        rest = self._marks[self._sentence.end_of(slot) :]
        others = {m for each in self._slots if each.other or each.bracketed for m in (*each.head, *each.tail)}
        for mark in takewhile(lambda m: not (m.has("but", "when", "comment", "cause") or m.words == ("which",)), rest):
            free = mark.has("time") and mark not in self._sided and mark not in others
            if free and mark["time"].kind in ("at", "ended", "last", "between"):
                return mark["time"]  # type: ignore[no-any-return]
        return None
