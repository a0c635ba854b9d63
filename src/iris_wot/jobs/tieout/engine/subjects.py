"""Whom each number of a sentence is about, and what it is compared with."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile

from iris_wot.jobs.tieout.engine.cues import Time
from iris_wot.jobs.tieout.engine.figures import EVERYONE, Unnamed, merged
from iris_wot.jobs.tieout.engine.marks import NO_MARK, Mark
from iris_wot.jobs.tieout.engine.naming import Names, Naming, Setting
from iris_wot.jobs.tieout.engine.sentence import MEASURES, VERBS, Sentence, Slot, first_of, is_break
from iris_wot.language.directions import UPWARD
from iris_wot.language.metrics import AVERAGE
from iris_wot.reports.claims.claim import Key, Subject


@dataclass(frozen=True)
class Before:
    """What the sentences before, in the same passage, have named."""

    measures: tuple[Names, ...] = ()
    who: Subject = EVERYONE
    time: Time | None = None
    topic: bool = False
    """They were named with no figure, to say what follows is about."""
    recent: tuple[Key, ...] = ()
    """Every group, the latest last."""
    loosely: bool = False
    opened: Time | None = None
    """The first period to be named with its year, which the whole passage may be of."""


class Subjects:
    def __init__(self, sentence: Sentence, naming: Naming, setting: Setting, before: Before) -> None:
        self._sentence, self._naming, self._setting, self._before = sentence, naming, setting, before
        self._marks, self._slots, self._sided = sentence.marks, sentence.slots, sentence.sided
        self._who: dict[Slot, Subject] = {}
        self._opening = list(takewhile(lambda mark: not (is_break(mark) or mark.is_figure), self._marks))
        lead = self._slots[0].head if self._slots else self._marks
        self._refers = any(self._is_a_pronoun(mark) for mark in lead) or first_of(lead).has("that")
        self._goes_on = self._refers or before.topic
        self._is_now = any(mark.has("now") for mark in lead)

    def leaves(self, measures: tuple[Names, ...]) -> Before:
        before, own = self._before, [mark for mark in self._marks if mark not in self._sided]
        who, recent = EVERYONE, before.recent
        with suppress(Unnamed):
            recent = (*recent, *(self._naming.key(mark) for mark in self._marks if mark.has("groups")))[-12:]
            who = self.who(self._slots[0]) if self._slots else self._named(own, None)
        times = [mark["time"] for mark in own if mark.has("time") and mark["time"].kind in ("at", "ended", "last")]
        # A date that is given of something else, such as a meeting or a forecast, does not say what follows is of.
        told = first_of(own).has("time") or any(m.has(*MEASURES) for m in own) or all(m.senses for m in own)
        told &= not any(mark.has("unreal", "budget") for mark in self._marks)
        times *= told or bool(self._slots)
        is_topic = not self._slots and bool(who.keys or times)
        keeps = self._goes_on and not any(mark.has("groups", "whole", "everyone") for mark in own)
        strange = any(not mark.senses and mark.text[0].isupper() for mark in self._marks[1:])
        # `The leasing arm had a poor quarter` may be what the rest is about.
        subject = takewhile(lambda mark: not mark.has(*VERBS), self._opening if not self._slots else ())
        strange |= any(not mark.senses for mark in subject) and not who.keys
        dated = [time for time in times if time.kind == "at" and time.whens[0].year and not time.whens[0].day]
        dated *= not any(mark.has("unreal", "budget") for mark in self._marks)
        stays = (self._goes_on or not self._naming.clock.window) and not self._is_now
        return Before(
            (*measures, *before.measures)[:4],
            before.who if keeps else who,
            times[0] if times else before.time if stays else None,
            is_topic or (before.topic and keeps),
            recent,
            before.loosely or strange,
            before.opened or next(iter(dated), None),
        )

    def host(self, slot: Slot) -> Slot | None:
        """The number that this one is set against: the next for `from 5 to 7`, else the one before."""
        at = self._slots.index(slot)
        earlier = [each for each in reversed(self._slots[:at]) if not each.other and each.role != "limit"]
        later = [each for each in self._slots[at + 1 :] if not each.other]
        if slot.runs_to:
            return slot.runs_to
        alike = [each for each in earlier if each.amount.unit == slot.amount.unit and each.role == slot.role]
        return next(iter([*alike[:1], *earlier, *later]), None) if slot.other else None

    def who(self, slot: Slot) -> Subject:
        if slot not in self._who:
            self._who[slot] = self._find(slot)
        return self._who[slot]

    def others(self, slot: Slot) -> Iterator[Subject]:
        """What it would be of if it took more, or less, from the words before it."""
        who, own = self.who(slot), self._named(self._own(slot), slot)
        found = [merged(self._frame(), own), merged(self._naming.who, own), merged(self._before.who, who)]
        found += [merged(self.who(each), own) for each in self._slots if each.at < slot.at and each in self._who][-2:]
        with suppress(Unnamed):
            found += [self.who(each) for each in self._slots if each.at > slot.at and not own.keys][:1]
        found += [merged(Subject((key,)), who) for key in self._before.recent[-2:]]
        if any(mark.has("but", "cause", "within") for mark in self._marks[:1]):  # `Despite a fall in Lyon, it rose`
            found.append(merged(self._frame(), self._named([*slot.near, *slot.tail], slot)))
        found += self._naming.namesakes(self._marks, who)
        yield from (each for each in dict.fromkeys(found) if each != who)

    def doubt(self, slot: Slot) -> str:
        who, words = (
            self.who(slot),
            [mark for mark in (*slot.head, *slot.tail) if slot.other or mark not in self._sided],
        )
        keys = [self._naming.key(mark) for mark in self._own(slot) if mark.has("groups")]
        if who.along or len({key.dimension for key in keys}) < len(set(keys)):
            return "It does not say for certain which groups it means."
        listed = any(mark.has("groups") and mark["groups"].listed for mark in words) and not slot.place
        if listed and not any(mark.has("together") for mark in self._marks):
            return "It may mean each group, or all together."
        pronoun = next((m for m in self._marks[: self._sentence.end_of(slot)] if self._is_a_pronoun(m)), None)
        if (
            pronoun
            and not (self._is_a_measure(pronoun))
            and who == self._setting.who
            and not (pronoun.has("dimension") and who.key(pronoun["dimension"].name))
            and not any(m.has("whole", "everyone", *MEASURES) for m in self._marks[: self._marks.index(pronoun)])
        ):
            return f"It does not say what “{pronoun.text}” is."
        opens = first_of(self._marks)
        if opens.has("that") and self._before == Before() and not first_of(self._marks, "that").has(*MEASURES):
            return f"It does not say what “{opens.text}” is."
        loose = [
            m
            for m in self._marks[slot.at :]
            if m.has("groups") and not any(m in (*s.head, *s.tail) for s in self._slots)
        ]
        if loose and not who.keys and loose[0] not in self._sided:
            return f"It may be of {loose[0].text}."
        return ""

    def is_listed(self, slot: Slot) -> bool:
        """Whether a list of groups or of periods goes with its list of numbers."""
        count = slot.place[1] if slot.place else 0
        return any(
            (mark.has("groups") and len(mark["groups"].values) == count)
            or (mark.has("time") and len(mark["time"].whens) == count)
            for mark in (*slot.head, *slot.tail)
        )

    def whole(self, slot: Slot, part: Subject) -> tuple[Subject, Time | None, bool]:
        """Of a share: its groups, its period if it has one of its own, and whether it is the part's `own` whole."""
        words = self.of_the_whole(slot)
        own = any(mark.has("pronoun") for mark in words) and not any(m.has("time") for m in words[:3])
        for mark in (m for m in words if m.has("dimension") and not m.has("groups", *MEASURES)):
            if not (mark["dimension"].plural or part.key(mark["dimension"].name)) and own:
                raise Unnamed(f"It does not say which {mark.text} it is a share of.")
        named = self._named([mark for mark in words if mark.has("groups")], None)
        times = [mark["time"] for mark in words if mark.has("time")]
        if (
            any(mark.words == ("all",) for mark in words)
            and not times
            and self._naming.clock.is_trend
            and not part.keys
        ):
            times = [Time("all")]
        frame = self._naming.who if any(mark.has("everyone") for mark in words) else self._frame()
        inner = self._named([mark for mark in self._own(slot) if mark not in words and mark.has("groups")][-1:], slot)
        if own or any(mark.has("dimension") and part.key(mark["dimension"].name) for mark in words):
            rest = [key for key in part.keys if key not in inner.keys]
            frame = Subject(tuple(rest)) if rest else part if len(part.keys) < 2 else Subject(part.keys[:1])
        elif merged(frame, named) == part:
            frame = self._naming.who
        return merged(frame, named), times[0] if times else None, own

    def is_of_all(self, slot: Slot) -> bool:
        return any(mark.has("everyone", "groups") or mark.words == ("all",) for mark in self.of_the_whole(slot))

    def rival(self, slot: Slot) -> tuple[Subject | None, list[Mark]]:
        """The groups that a difference is from, if it is not one over time, and the words of the other side."""
        source = slot.echoes if slot.echoes and slot.echoes.amount.unit != slot.amount.unit else slot
        marks, who = self.other_side(source), self.who(slot)
        if slot.amount.unit == "times":
            marks = marks or slot.tail
        groups = [mark for mark in marks if mark.has("groups")]
        marks = list(takewhile(lambda mark: not mark.is_figure, marks))
        if groups:
            return merged(who, self._naming.groups(groups[:1])), marks
        wide = any(
            mark.has("whole", "everyone") or (mark.has("aspect") and mark["aspect"] == AVERAGE) for mark in marks
        )
        if wide and (who.keys or who.along) and not any(mark.has("time") for mark in marks):
            return (self._frame() if self._frame() != who else EVERYONE), marks
        return None, marks

    def usual_times(self) -> list[tuple[Time, ...]]:
        """The period of a number whose sentence names none, then what else it may be."""
        headed, last, opened = self._setting.times, self._before.time, self._before.opened
        frames = [headed, (*headed, opened)] if opened else [headed]
        # A period before the paper's may be a look back that has ended. One after it can only be what is meant.
        if opened and not headed and self._naming.clock.is_later(opened):
            frames.reverse()
        if last is None or (self._is_now and self._naming.clock.window):
            return frames
        within = [(*frame, last) for frame in frames]
        carried = (self._goes_on or not (headed or self._naming.clock.window)) and not self._is_now
        return [*within, *frames] if carried else [*frames, *within]

    def other_side(self, slot: Slot) -> list[Mark]:
        """The words that a change is set against: those after it, or else those before `by`."""
        after = self._marks[slot.at + 1 :]
        start = next((at for at, m in enumerate(after) if m in self._sided or is_break(m) or m.is_figure), len(after))
        run = list(takewhile(lambda mark: mark in self._sided, after[start:]))
        if slot.other:
            return []
        return (run if slot.mark not in self._sided else []) or [mark for mark in slot.near if mark in self._sided]

    def of_the_whole(self, slot: Slot) -> list[Mark]:
        """`12% of loans in Lyon`, up to any verb that says which part."""
        said = next((at for at, mark in enumerate(slot.head) if mark.has("share")), None)
        if said is not None and first_of(slot.head[said + 1 :]).has("of", "in"):
            named = any(mark.has("groups", "pronoun") for mark in slot.head[:said])
            words = list(takewhile(lambda m: not (m.has(*VERBS) or is_break(m)), slot.head[said + 1 :]))
            second = next((at for at, mark in enumerate(words) if at and mark.has("in")), len(words))
            return [mark for mark in words[0 if named else second :] if not mark.has("time")]
        if not first_of(slot.tail, "share").has("of"):
            return []
        words = list(takewhile(lambda mark: not mark.has("be", "verb", "moves"), slot.tail))
        return [mark for mark in words if mark not in self._sided or slot.other]

    def _is_a_measure(self, pronoun: Mark) -> bool:
        """Whether `it` can only be a measure of the sentences before, since they name nothing else."""
        before = self._before
        alone = bool(before.measures) and not (before.recent or before.loosely)
        return alone and pronoun.words[0] in ("it", "il", "elle")

    def _is_a_pronoun(self, mark: Mark) -> bool:
        """`The region` is one too."""
        if (mark.has("dimension") and not mark.has("groups", "thing")) or (
            mark.has("dimension") and not mark["dimension"].plural
        ):
            at = self._marks.index(mark)
            before = self._marks[at - 1] if at else NO_MARK
            return before.has("article", "that") and not mark["dimension"].adjective and before.words != ("all",)
        return mark.has("pronoun", "together") and not (
            mark.words == ("there",) and self._sentence.beside(mark, 1).has("be")
        )

    def _frame(self) -> Subject:
        """What holds for the whole sentence: its headings, and an opening `In Lyon,`."""
        fronted = first_of(self._opening).has("in", "at") and not any(mark.has(*VERBS) for mark in self._opening)
        own = self._naming.groups([mark for mark in self._opening if mark.has("groups")]) if fronted else EVERYONE
        return merged(self._setting.who, own)

    def _own(self, slot: Slot) -> list[Mark]:
        """The marks that may name its groups, the nearest last."""
        tail = slot.tail
        if slot.before.has("of") and slot.head[-1].has("article"):
            tail = list(takewhile(lambda mark: not mark.has("be", "verb"), tail))
        sided = [mark for mark in slot.near if mark in self._sided]
        if slot.other and (self.host(slot) or any(mark.has("groups", "whole", "everyone") for mark in sided)):
            return [*(slot.head if slot.bracketed else sided), *tail]
        head = [mark for mark in slot.head if mark not in self._sided]
        if slot.before.has("(") and (owner := self._sentence.beside(slot.before, -1)).has("groups"):
            head.append(owner)
        return [*head, *(mark for mark in tail if slot.other or mark not in self._sided)]

    def _named(self, marks: Sequence[Mark], slot: Slot | None) -> Subject:
        who = EVERYONE
        for mark in marks:
            before = self._sentence.beside(mark, -1)
            if (mark.has("groups") and not mark.has(*MEASURES)) or (mark.has("groups") and mark["groups"].listed):
                key = self._naming.key(mark)
                if slot and slot.place and len(key.values) == slot.place[1]:
                    key = replace(key, values=(key.values[slot.place[0]],))
                who = merged(who, Subject((replace(key, exclude=before.has("except")),)))
            elif mark.has("top") and (along := mark["top"].dimension or next(iter(self._naming.axes), None)):
                if not who.key(along):
                    end = "high" if mark["top"].high else "low"
                    who = merged(who, Subject(along=along, top=mark["top"].count_, end=end))  # type: ignore[arg-type]
            elif mark.has("dimension") and before.has("highest") and not mark["dimension"].plural:
                along = mark["dimension"].name
                if not any(each.has("groups") for each in self._marks) and not self._refers_back(along):
                    who = merged(who, Subject(along=along, top=1, end="high" if before["highest"] in UPWARD else "low"))
        return who

    def _refers_back(self, dimension: str) -> bool:
        return self._refers and self._before.who.key(dimension) is not None

    def _find(self, slot: Slot) -> Subject:
        marks, frame = self._own(slot), self._frame()
        own = self._named(marks, slot)
        if slot.place and not self.is_listed(slot) and sum(m.has(*MEASURES) for m in slot.head) != slot.place[1]:
            raise Unnamed("It does not say which number is of what.")
        earlier = [each for each in self._slots if each.at < slot.at and not each.other]
        earlier = [each for each in earlier if not (slot.place and each.place and each.head is slot.head)]
        host = self.host(slot)
        if slot.runs_to:
            return merged(self.who(slot.runs_to), own)
        carried = self.who(host) if host and host.at < slot.at else self.who(earlier[-1]) if earlier else frame
        if not earlier and self._goes_on:
            carried = merged(carried, self._meant(own))
        near = marks if not slot.other else [*slot.near, *slot.tail]
        wide = [m for m in near if m.has("everyone", "whole") and m not in self.of_the_whole(slot)]
        wide = [
            m
            for m in wide
            if not self._sentence.beside(m, -1).has("pronoun", "groups", "highest", "of", "in")
            or m.has("everyone")
            or slot.other
        ]
        if any(mark.has("rest") for mark in near) and not own.keys:
            return self._the_rest(slot, frame)
        if wide and not (slot.role == "share" and not own.keys):
            if any(mark.has("everyone") or self._is_the_banks(mark) for mark in wide):
                return (
                    own
                    if slot.other or not earlier
                    else merged(self._named(self._opening, None) if frame != self._setting.who else EVERYONE, own)
                )
            return merged(frame if not slot.other or frame != carried else EVERYONE, own)
        narrows = any(m.has("within", "pronoun") for m in slot.head) or slot.bracketed or not earlier
        if earlier and earlier[-1].role == "share" and slot.before.has("of") and not earlier[-1].tail:
            return merged(frame if frame != carried else self._naming.who, own)  # `12% of the €30m lent`
        if own.keys or own.along:
            same = {key.dimension for key in own.keys} <= {key.dimension for key in carried.keys}
            in_tail = not self._named([mark for mark in marks if mark not in slot.tail], slot).keys
            return merged(carried if narrows or same or in_tail else frame, own)
        is_a_clause = any(m.has(*MEASURES) for m in slot.near) and any(m.has(*VERBS) for m in slot.near)
        if earlier and is_a_clause and any(m.has("and", "but") for m in slot.head) and not narrows:
            lead = earlier[0]
            return merged(self.who(lead) if not self._named(lead.tail, lead).keys else frame, own)
        return carried

    def _is_the_banks(self, mark: Mark) -> bool:
        """Under `Lyon`, `the bank's ratio` is not Lyon's."""
        owns = mark.words[-1] in ("bank", "group") and self._sentence.around(mark)[1].words == ("'s",)
        return owns and not self._naming.is_of_banks and not self._naming.who.keys

    def _meant(self, own: Subject) -> Subject:
        """By `it`, or by `these three states`."""
        lead, recent = self._slots[0].head, self._before.recent
        axis = next((m for m in lead if m.has("dimension") and m["dimension"].plural), None)
        count = next((int(m["amount"].value) for m in lead if m.has("amount")), 0)
        if own.keys or own.along:
            return self._before.who if self._before.topic else EVERYONE
        if not (axis or count or any(mark.has("together") for mark in lead)) or not recent:
            return self._before.who
        dimension = axis["dimension"].name if axis else recent[-1].dimension
        values = list(
            dict.fromkeys(v for key in reversed(recent) if key.dimension == dimension for v in reversed(key.values))
        )
        if len(values) < max(count, 2) or (not count and len(recent[-1].values) < 2 and len(values) > 2):
            raise Unnamed("It does not say which groups it means.")
        return Subject((Key(dimension, tuple(reversed(values[: count or max(2, len(recent[-1].values))]))),))

    def _the_rest(self, slot: Slot, frame: Subject) -> Subject:
        named = [
            self._naming.key(m)
            for m in self._marks[: slot.at]
            if m.has("groups") and not frame.key(self._naming.key(m).dimension)
        ]
        tops = [self.who(each) for each in self._slots if each.at < slot.at and self.who(each).along]
        if tops:
            return replace(tops[-1], rest=True)
        if len({key.dimension for key in named}) != 1:
            raise Unnamed("It does not say which groups it leaves out.")
        values = tuple(dict.fromkeys(value for key in named for value in key.values))
        return merged(frame, Subject((Key(named[0].dimension, values, exclude=True),)))
