"""The shape of a sentence: which words go with which number, and which stand on the other side of a comparison.

Lending in Lyon rose | 5% | on the year ‖ to | €6m | , ‖ against | €4m | in Nice.
head                        tail          head         head             tail
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile
from typing import Literal

from iris_wot.jobs.tieout.engine.marks import NO_MARK, Mark
from iris_wot.language.directions import UPWARD, Way
from iris_wot.language.numbers import BOUNDS, Amount

BREAKS = ("stop", "but", "within", "when", "comment", "and", "or", "respectively", "cause")
VERBS = ("be", "verb", "moves", "makes_up", "deed", "exceeds")
MEASURES = ("metric", "thing", "measure")
_FILLERS = ("plain", "article")
_LEADS = ("from", "to", "at", "on", "by", "of", "versus", "above", "moves", "up", "verb", "makes_up", "in", "be")

Role = Literal["level", "change", "share", "limit", "headroom"]


@dataclass(eq=False)
class Slot:
    """A number in its sentence."""

    mark: Mark
    at: int
    amount: Amount
    head: list[Mark]
    """From the end of the last number's tail."""
    tail: list[Mark] = field(default_factory=list)
    role: Role = "level"
    way: Way | None = None
    other: bool = False
    """It is what another number is compared with."""
    echoes: "Slot | None" = None
    """The number whose words it shares: `$874bn (4.8 percent)`, `5% in Lyon and 3% in Nice`."""
    runs_to: "Slot | None" = None
    """In `from 5 to 7`, the second, which takes the first's head."""
    place: tuple[int, int] | None = None
    """In a list of numbers, from 0, and the list's length."""

    @property
    def near(self) -> list[Mark]:
        """Its head, from the last break."""
        return self.head[max((at + 1 for at, mark in enumerate(self.head) if is_break(mark)), default=0) :]

    @property
    def before(self) -> Mark:
        return next((mark for mark in reversed(self.head) if not is_filler(mark)), NO_MARK)

    @property
    def bracketed(self) -> bool:
        opens = [mark.has("(") for mark in self.head if mark.has("(", ")")]
        return bool(opens) and opens[-1]


def is_break(mark: Mark) -> bool:
    return mark.has(*BREAKS) and not mark.has("inside")


def is_filler(mark: Mark) -> bool:
    return mark.has(*_FILLERS) and not mark.has("time", "groups", "share", "whole", "moves", *MEASURES)


def first_of(marks: Iterable[Mark], *skipped: str) -> Mark:
    return next((mark for mark in marks if not (is_filler(mark) or mark.has(*skipped))), NO_MARK)


def way_of(mark: Mark) -> Way | None:
    for category in ("moves", "up", "movement", "higher", "more", "above", "exceeds"):
        if mark.has(category):
            return getattr(mark[category], "way", mark[category])  # type: ignore[no-any-return]
    return None


class Sentence:
    def __init__(self, marks: Sequence[Mark]) -> None:
        self.marks = marks
        self.sided = self._sides()
        """The marks on the other side of a comparison."""
        self.slots = self._slots()
        for at, slot in enumerate(self.slots):
            self._cast(slot, self.slots[at - 1] if at else None)

    def beside(self, mark: Mark, step: int) -> Mark:
        """The nearest that is no filler, after it or before it."""
        if mark is NO_MARK:
            return mark
        at = self.marks.index(mark)
        return first_of(self.marks[at + 1 :] if step > 0 else reversed(self.marks[:at]))

    def around(self, mark: Mark) -> tuple[Mark, Mark]:
        padded = [NO_MARK, *self.marks, NO_MARK]
        return padded[(at := padded.index(mark)) - 1], padded[at + 1]

    def end_of(self, slot: Slot) -> int:
        return self.marks.index(slot.tail[-1] if slot.tail else slot.mark) + 1

    def _sides(self) -> set[Mark]:
        sided, run, on = set[Mark](), list[Mark](), False
        for at, mark in enumerate(self.marks):
            after = first_of(self.marks[at + 1 :], "pronoun", "that")
            named = any(each.has("groups") for each in run[-2:])
            leads_on = after.is_figure and (mark.has("by") or (mark.has("to", "at") and not named))
            leads_on |= mark.has("to", "in") and after.has("verb") and not after.has(*MEASURES)  # `to reach`
            if self._opens_a_side(at, after):
                on, run = True, []
            elif (is_break(mark) and not self._adds_a_base(at, run)) or mark.has("moves") or leads_on:
                on = False
            # One leads other groups, and never another period.
            if on and not (mark.has("time") and run and run[0].has("exceeds") and way_of(run[0]) == "first"):
                sided.add(mark)
                run.append(mark)
        return sided

    def _adds_a_base(self, at: int, run: Sequence[Mark]) -> bool:
        """`Against 2.6% in June and 2.4% in March`."""
        if not self.marks[at].has("and"):
            return False
        rest = [mark for mark in self.marks[at + 1 :] if not (is_filler(mark) or mark.has("in", "at"))]
        figure, of, then = (*rest, NO_MARK, NO_MARK, NO_MARK)[:3]
        units = {mark.amount.unit for mark in run if mark.is_figure and mark.amount}
        alike = figure.is_figure and figure.amount is not None and figure.amount.unit in units
        return alike and of.has("time", "groups") and (then is NO_MARK or is_break(then))

    def _opens_a_side(self, at: int, after: Mark) -> bool:
        mark, earlier = self.marks[at], self.marks[:at]
        moved = any(each.has("moves", "up", "movement", "higher", "change") for each in earlier)
        if mark.has("exceeds"):
            return not after.is_figure and not mark.has("highest")
        if mark.has("versus", "inside") or (mark.has("above") and not mark.has("on")):
            return not mark.has("in") or after.has("limit")
        if mark.has("on", "from") and after.has("time"):
            is_day = after["time"].kind == "at" and after["time"].whens[0].day and mark.words == ("on",)
            return not is_day and (moved or mark.has("from") or after["time"].kind == "back")
        if mark.has("on") and after.has("groups", "whole", "everyone"):
            return any(each.has("gap") for each in earlier[-3:])
        if mark.has("on") and after.is_figure:
            last = first_of(reversed(earlier))
            return moved and (last.has("up", "moves", "movement") or last.is_figure)
        if mark.has("from", "of") and after.is_figure:
            onward = [each for each in self.marks[self.marks.index(after) + 1 :][:7] if not is_filler(each)]
            onward = [each for each in onward if not each.has("time", "in", *MEASURES)]
            runs = len(onward) > 1 and onward[0].has("to") and onward[1].is_figure
            if mark.has("from"):
                units = {each.amount.unit for each in earlier if each.is_figure and each.amount}
                return moved or runs or bool(after.amount and after.amount.unit in units)  # `was 7, from 5`
            # `Passe de 5 à 7` starts from 5, and `augmente de 5 à 7` may too, unless the units differ.
            same = runs and after.amount and onward[1].amount and after.amount.unit == onward[1].amount.unit
            verbs = [each for each in earlier if each.has("verb", "moves", "up", "movement")]
            return bool(same and mark.words != ("of",) and verbs and not verbs[-1].has("up", "movement"))
        return False

    def _slots(self) -> list[Slot]:
        marks, slots, done = self.marks, list[Slot](), 0
        places = [at for at, mark in enumerate(marks) if mark.is_figure and mark.amount]
        for at, following in zip(places, [*places[1:], len(marks)][: len(places)], strict=True):
            end = next((each for each in range(at + 1, following) if is_break(marks[each])), following)
            if end == following < len(marks):
                leads = [each for each in range(at + 1, following) if marks[each].has(*_LEADS)]
                end = leads[-1] if leads else at + 1
                if marks[end].has("of") and marks[following] in self.sided:  # `against a budget of`
                    while end > at + 1 and marks[end - 1] in self.sided:
                        end -= 1
                while end > at + 1 and marks[end - 1].has("moves", "up", "movement", "verb", "be", "article", "to"):
                    end -= 1
            elif (
                end + 2 < following + 1 <= len(marks) + 1
                and end + 2 < len(marks)
                and marks[end].has("(")
                and marks[end + 2].has(")")
                and marks[end + 1].has("time", "groups")
            ):
                end += 3  # `2.20% (Q3 2025)`
            amount = marks[at].amount
            assert amount is not None
            slots.append(Slot(marks[at], at, amount, list(marks[done:at]), list(marks[at + 1 : end])))
            done = end
        if slots and first_of(marks).has("at", "within") and not any(m.has(*VERBS, "stop") for m in slots[0].head):
            # `At 14.6%, Marseille's ratio is the highest`: what it is of comes after it.
            rest = marks[marks.index((slots[0].tail or [slots[0].mark])[-1]) + 1 :]
            subject = takewhile(lambda m: not (m.has(*VERBS, "figure") or is_break(m)), rest[1:])
            slots[0].head = [*subject, *slots[0].head]
        for slot, then in pairwise(slots):
            starts = slot.mark in self.sided and slot.before.has("from", "of")
            if starts and then.before.has("to") and not any(map(is_break, then.head)):
                slot.runs_to, then.head = then, [*(m for m in slot.head if m not in self.sided), *then.head]
        return self._listed(slots)

    def _listed(self, slots: list[Slot]) -> list[Slot]:
        """`5m and 3m of the book` share the first's head and the last's tail."""
        runs = [[slot] for slot in slots[:1]]
        for slot in slots[1:]:
            last, joined = runs[-1][-1], all(mark.has(",", "and") for mark in slot.head)
            if slot.head and joined and not last.tail and last.amount.unit == slot.amount.unit:
                runs[-1].append(slot)
            else:
                runs.append([slot])
        for run in (each for each in runs if len(each) > 1 and each[-1].head[-1].has("and")):
            for at, slot in enumerate(run):
                slot.head, slot.tail, slot.place = run[0].head, run[-1].tail, (at, len(run))
        return slots

    def _cast(self, slot: Slot, last: Slot | None) -> None:
        before, unit = slot.before, slot.amount.unit
        slot.other = slot.mark in self.sided
        if before.has("exceeds") and slot.amount.relation == "=":
            slot.amount = replace(slot.amount, relation="<" if way_of(before) in ("low", "last") else ">")
        if role := self._against_a_limit(slot):
            slot.role, slot.other = role, False
        elif (cue := self._cue_of_change(slot)) is not None:
            passive = cue.has("exceeds") and self.beside(cue, 1).has("by") and self.beside(cue, -1).has("be")
            slot.role, slot.way = "change", ("high" if way_of(cue) not in UPWARD else "low") if passive else way_of(cue)
            slot.other &= not any(mark.has("above", "exceeds", "inside") for mark in slot.near if mark in self.sided)
        elif unit == "percent" and self._is_a_share(slot):
            slot.role = "share"
        elif (last and not slot.place) or (last and slot.place and last.place is None):
            self._lean(slot, last)
        elif last and slot.place:
            slot.role, slot.way, slot.echoes = last.role, last.way, last.echoes
        if last and slot.bracketed and slot.role in ("level", "share") and _is_like(unit, last):
            opening = max(at for at, mark in enumerate(slot.head) if mark.has("("))
            words = (mark for mark in (*slot.head, *slot.tail) if not mark.has("budget"))
            named = any(mark.has("groups", "whole", "everyone", *MEASURES) for mark in words)
            slot.other |= not named and not any(map(is_break, slot.head[:opening])) and not slot.place

    def _lean(self, slot: Slot, last: Slot) -> None:
        """A number with no verb of its own is of the same kind as the one before."""
        before, same = slot.before, slot.amount.unit == last.amount.unit
        restated = before.has("or") and last.amount.unit in ("money", "plain") and slot.amount.unit == "percent"
        if last.role == "level" and restated:
            slot.role = "share"
        # `Up €5m, with Lyon contributing €2m`.
        adds = before.has("makes_up") and not any(mark.has(*MEASURES) for mark in (*slot.head, *slot.tail))
        if last.role not in ("change", "share") or (any(mark.has(*VERBS) for mark in slot.head) and not adds):
            return
        restates = before.has("or", "(") and not same and all(m.has("stop", "or") or is_filler(m) for m in slot.head)
        levels = before.has("to", "at", "from", "on") or any(mark.has("above") for mark in slot.near)
        if last.role == "share":
            goes_on = same
        else:
            bases = slot.other and (slot.amount.unit != "percent" or any(m.has("higher", "more") for m in last.tail))
            paced = same and slot.other and last.before.has("to", "at")  # `growth slowed to 5% from 6%`
            goes_on = restates or paced or (same and not levels and not bases and not before.has("of"))
        if goes_on:
            slot.role, slot.way, slot.echoes = last.role, last.way, last

    def _against_a_limit(self, slot: Slot) -> Role | None:
        after = first_of(slot.tail, *MEASURES, "of")
        named = first_of(reversed(self.marks[: slot.at]), "of", "be", "at", "verb", ":", "(", "by")
        if after.has("headroom") or named.has("headroom"):
            return "headroom"
        if after.has("limit") or (named.has("limit") and not slot.before.has("by")):
            return None if slot.tail[:1] and slot.tail[0].has("of") else "limit"
        if slot.before.has("be", "verb") and any(m.has("limit") and m not in self.sided for m in slot.near):
            return "limit"
        sided = [mark for mark in (*slot.tail, *slot.near * slot.before.has("by")) if mark.has("limit")]
        beyond = slot.before.has("by") or self.beside(slot.mark, 1).has("above", "inside", "higher", "from")
        following = [m for m in self.marks[slot.at + 1 :] if not (is_filler(m) or m.has("above", "inside", "pronoun"))][
            :2
        ]
        ahead = len(following) == 2 and following[0].is_figure and following[1].has("limit")
        return "headroom" if beyond and (sided or ahead) and not slot.before.has("at", "to") else None

    def _cue_of_change(self, slot: Slot) -> Mark | None:
        before, amount, near = slot.before, slot.amount, slot.near
        rest = self.marks[slot.at + 1 :] if not slot.place else slot.tail
        after = first_of(rest, *MEASURES, "time")
        if after.has("of") and (then := self.beside(after, 1)).has("more") and after.words != ("of",):
            return then
        if after.has("movement", "change") and not (after.has("moves") and amount.unit != "percent"):
            return after
        follows = after.has("higher", "more") or (after.has("above") and not after.has("on"))
        follows |= after.has("up") and not self.beside(after, 1).has("from", "by", "of", "figure")
        if follows and not before.has("at", "to", "from"):
            return after
        crosses = amount.relation in BOUNDS and slot.mark.words[0] in ("above", "below", "under", "au", "en")
        if before.has("time") and not before["time"].whens:
            before = self.beside(before, -1)
        phrasal = before.words in (("up",), ("down",)) and not self.around(before)[0].senses  # `signed up 40`
        lends = before.has("deed") and amount.unit not in ("percent", "points")  # `advanced €5m`
        if before.has("moves", "up") and not (crosses or phrasal or lends):
            return before
        agent = self.beside(before, -1).has("verb", "deed") and self.beside(self.beside(before, -1), -1).has("be")
        if before.has("by") and before.words != ("par",) and not agent:  # `is served by 40 banks`
            earlier = reversed(self.marks[: slot.at])
            return next((mark for mark in earlier if way_of(mark) and not mark.has("on")), NO_MARK)
        if before.has("of") and before.words != ("of",) and not slot.other:
            cue = first_of(reversed(near[: near.index(before)]), "time", "in", "on") if before in near else NO_MARK
            if cue.has("moves", "up", "above", "higher"):
                return cue
        moved = next((mark for mark in reversed(near) if mark.has("moves", "up")), NO_MARK)
        onward = (
            after.has("to")
            and (then := self.beside(after, 1)).is_figure
            and then.amount
            and then.amount.unit != amount.unit
        )
        if amount.unit in ("percent", "points") and onward and not before.has("from", "of", "at", "to"):
            return moved
        if near and near[-1].words == ("net",):
            return moved
        if any(mark.has("gap") for mark in near) and any(mark.words in (("between",), ("entre",)) for mark in near):
            return NO_MARK
        noun = next((mark for mark in reversed(near) if mark.has("movement", "gap", "change")), None)
        if noun and not (noun.has("moves") and noun is not self.beside(before, -1)):
            if before.has("of", "be", "verb", ":", "(") or (before.has("at") and self.beside(before, -1).has("verb")):
                return noun
            if amount.unit == "percent" and noun.words in (("growth",), ("croissance",)):
                return noun
        signed = slot.mark.words[0] == "+" or (amount.value < 0 and amount.unit in ("percent", "points"))
        return NO_MARK if signed or (amount.value < 0 and slot.bracketed) else None

    def _is_a_share(self, slot: Slot) -> bool:
        after = first_of(self.marks[slot.at + 1 :] if not slot.place else slot.tail, "whole")
        said = any(mark.has("share", "makes_up") for mark in slot.head)
        return after.has("of", "share") or said


def _is_like(unit: str, other: Slot) -> bool:
    return unit == other.amount.unit or (other.role == "level" and {unit, other.amount.unit} == {"percent", "points"})
