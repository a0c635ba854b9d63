"""Which measure each number of a sentence is of."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from iris_wot.jobs.tieout.engine.doubts import require_no_stranger
from iris_wot.jobs.tieout.engine.figures import Figure, Unnamed
from iris_wot.jobs.tieout.engine.marks import NO_MARK, Mark
from iris_wot.jobs.tieout.engine.naming import Names, Naming, Setting
from iris_wot.jobs.tieout.engine.sentence import MEASURES, VERBS, Sentence, Slot, first_of, is_break, is_filler
from iris_wot.jobs.tieout.engine.subjects import Before, Subjects
from iris_wot.language.periods import Days
from iris_wot.reports.claims.claim import Subject

_PREPOSITIONS = ("at", "on", "of", "in", "per", "to", "from")


@dataclass
class Named:
    """A number's metric and level, before any comparison."""

    metrics: Names
    """The first is meant, and the others may be."""
    said: bool
    """By its own sentence."""
    level: Figure | None = None
    days: Days | None = None
    others: list[Figure] = field(default_factory=list)
    doubt: str = ""


class Measures:
    def __init__(
        self,
        sentence: Sentence,
        naming: Naming,
        setting: Setting,
        before: Before,
        subjects: Subjects,
        name: Callable[[Slot], Named],
    ) -> None:
        """`name` settles another number of the sentence, whose measure this one may share."""
        self.sentence, self._naming, self._setting, self._before = sentence, naming, setting, before
        self._subjects, self._name, self._catalog = subjects, name, naming.catalog
        self._slots, self._sided = sentence.slots, sentence.sided

    def of(self, slot: Slot, who: Subject) -> Named:
        """From the nearest words that name one which a number of this unit can be of."""
        naming, allowed = self._naming, self._allowed(slot)
        if slot.amount.unit == "plain" and (axis := first_of(slot.tail)).has("dimension") and not axis.has(*MEASURES):
            allowed = naming.measures.additive
        hints: list[Names] = []
        for names, strong, own in self._candidates(slot):
            if not (found := naming.fitting(names, allowed, who)):
                continue
            if not strong and len(found) > 1:
                hints.append(found)
                continue
            if hints and not set(found) & set(hints[0]):
                continue
            found = tuple(name for name in found if not hints or name in hints[0])
            clause = [*slot.near, *slot.tail]
            if not any(set(naming.metrics(mark, clause)) & set(found) for mark in clause):
                require_no_stranger(self.sentence, slot, named=bool(hints) or (not strong and own))
            found = tuple(sorted(found, key=lambda name: name not in self._preferred(slot, found)))
            if not own:  # The sentence before may be of something else than its heading, or its run.
                usual = (name for each in (*self._setting.measures, naming.asked) for name in each)
                kinds = (name for mark in (*slot.head, *slot.tail) for name in naming.implied(mark))
                found = naming.fitting((*found, *usual, *kinds), allowed, who)
            return Named(found, own or bool(hints))
        if hints:
            require_no_stranger(self.sentence, slot, named=True)
            return Named(hints[0], True, doubt="It does not say which measure it means.")
        if slot.role == "level" and slot.amount.unit == "percent" and (who.keys or who.along) and not slot.other:
            slot.role = "share"  # `Lyon lent €5m (12%)`
            return replace(self.of(slot, who), doubt="It does not say that it is a share.")
        raise Unnamed("It names no measure that the data has.")

    def _preferred(self, slot: Slot, found: Names) -> Names:
        """`Loans rose 5% to €2bn` is of their amount. Else the run's, or the heading's."""
        at = self._slots.index(slot)
        units = [each.amount.unit for each in self._slots[at + 1 : at + 2] if each.role == "level" or each.echoes]
        units += [slot.echoes.amount.unit] if slot.echoes else []
        kinds = {"money": self._naming.measures.money, "plain": self._naming.measures.counts}
        if slot.role == "change" and slot.amount.unit == "percent":
            for unit in units:
                if own := tuple(name for name in found if name in kinds.get(unit, ())):
                    return (*(name for name in own if name in self._naming.asked), *own)[:1]
        if len({self._catalog.metrics[name].unit for name in found}) > 1 and found[0] in self._naming.asked:
            return found[:1]
        for names in (*self._setting.measures, self._naming.asked):
            if own := tuple(name for name in names if name in found):
                return own[:1]
        held = self._naming.measures.money & self._naming.measures.stocks
        return tuple(name for name in found if name in held)[:1] if slot.role == "change" else ()

    def _allowed(self, slot: Slot) -> frozenset[str]:
        measures, unit = self._naming.measures, slot.amount.unit
        if unit in ("money", "plain"):
            return (
                measures.money
                if unit == "money"
                else measures.plain | (measures.money if slot.amount.step > 1 else set())
            )
        rates = measures.rates | measures.where(lambda metric: metric.unit == "points")
        if self.is_share(slot):
            return measures.additive | rates
        return (
            frozenset(self._catalog.metrics)
            if (slot.role == "change" and unit != "points") or unit == "times"
            else rates
        )

    def is_share(self, slot: Slot) -> bool:
        if slot.role == "change":
            earlier = self.sentence.marks[: slot.at]
            shares = any(mark.has("share") for mark in earlier) or any(
                s.role == "share" for s in self._slots if s.at < slot.at
            )
            return slot.amount.unit == "points" and shares
        return slot.role == "share"

    def _candidates(self, slot: Slot) -> Iterator[tuple[Names, bool, bool]]:
        """Each with whether it is a name and no mere hint, and whether it is this sentence's."""
        naming, marks, at = self._naming, self.sentence.marks, self._slots.index(slot)
        clause, is_share = [*slot.near, *slot.tail], self.is_share(slot)

        def names(mark: Mark) -> Names:
            found = naming.metrics(mark, clause)
            units = [self._catalog.metrics[name].unit for name in found]
            # `12% of NPLs` is a share of their amount.
            return (
                tuple(n for n in found if n in naming.measures.additive)
                if is_share and len(set(units)) > 1 and mark in slot.tail
                else found
            )

        def usable(mark: Mark) -> bool:
            per = self.sentence.beside(mark, -1).has("per") and not self.sentence.beside(mark, -1).has("by")
            return mark.has(*MEASURES) and not per and (slot.other or mark not in self._sided)

        if slot.place:
            listed = [found for mark in slot.head if usable(mark) and (found := names(mark))]
            if len(listed) == slot.place[1] and not self._subjects.is_listed(slot):
                yield listed[slot.place[0]], True, True
        skipped = (
            "of",
            "in",
            "groups",
            "more",
            "higher",
            "movement",
            "whole",
            "verb",
            "time",
            "pronoun",
            "aspect",
            "share",
        )
        adjacent = next((m for m in slot.tail if usable(m) or not (is_filler(m) or m.has(*skipped))), NO_MARK)
        in_head = self._in_head([mark for mark in slot.head if usable(mark) and names(mark)], slot)
        if is_share and at and slot.before.has("or") and self._slots[at - 1].role == "level":
            with suppress(Unnamed):  # `€5m, or 12% of the book`
                yield (named := self._name(self._slots[at - 1])).metrics, True, named.said
        if is_share:
            yield from (
                (names(mark), True, True)
                for mark in in_head
                if mark in slot.near or (mark.has("metric") and naming.measures.rates & set(names(mark)))
            )
        if is_share and not usable(adjacent):
            yield from ((naming.book(mark), True, True) for mark in slot.tail)
        if usable(adjacent):
            yield names(adjacent), True, True
        if slot.amount.unit == "plain":
            yield naming.implied(first_of(slot.tail)), False, True
        if slot.amount.unit == "money":
            yield from ((names(mark), True, True) for mark in slot.tail if mark.has("measure"))
        deeds = [m for m in (*slot.tail, *reversed(slot.near)) if m.has("deed") and not m.has(*MEASURES)]
        deeds = [mark for mark in deeds if not (mark.has("moves") and slot.amount.unit in ("percent", "points"))]
        yield from ((names(mark), True, True) for mark in in_head if mark in slot.near)
        following = self._slots[at + 1] if at + 1 < len(self._slots) else None
        if following and following.other and following.role == "level" and slot.role == "change":
            # `Up 5% on the 240 cards of last year` is a change in cards.
            yield from ((names(mark), True, True) for mark in following.tail[:1] if mark.has(*MEASURES))
        # `Advancing 5% to €2m` lends nothing.
        moved = any(each.role == "change" and each.before in deeds for each in self._slots)
        yield from ((naming.hinted(mark), False, True) for mark in deeds if not moved)
        if slot.other or slot.echoes:
            with suppress(Unnamed):
                host = self._name(slot.echoes or self._subjects.host(slot) or slot)
                yield host.metrics, True, host.said
        yield from (
            (naming.hinted(mark), False, True)
            for mark in (*reversed(slot.near), *slot.tail)
            if not mark.has(*MEASURES, "moves")
        )
        yield from ((names(mark), True, True) for mark in in_head)
        yield from ((names(mark), True, True) for mark in slot.tail if usable(mark))
        for earlier in reversed(self._slots[:at]):
            with suppress(Unnamed):
                named = self._name(earlier)
                yield named.metrics, True, named.said
        yield from ((names(mark), True, True) for mark in reversed(marks[: slot.at]) if usable(mark))
        yield from (
            (naming.hinted(mark), False, True) for mark in reversed(slot.head) if not mark.has(*MEASURES, "moves")
        )
        if following and slot.role == "change" and not any(map(is_break, following.head)) and not following.echoes:
            kinds = {"money": naming.measures.money, "plain": naming.measures.plain}
            yield from (
                (naming.metrics(mark, clause), True, True)
                for mark in following.tail[:2]
                if usable(mark) or following.other
            )
            yield (
                tuple(name for name in self._catalog.metrics if name in kinds.get(following.amount.unit, ())),
                False,
                False,
            )
        yield from ((naming.book(mark), True, True) for mark in slot.near[:1])
        yield from ((each, True, False) for each in (*self._before.measures, *self._setting.measures, naming.asked))
        yield from ((naming.implied(mark), False, True) for mark in reversed(marks[: self.sentence.end_of(slot)]))
        yield from ((names(mark), True, False) for mark in marks[slot.at :] if usable(mark))

    def _in_head(self, found: list[Mark], slot: Slot) -> list[Mark]:
        """The nearest first, but in `the default rate on loans` the loans only qualify it."""

        def governed(mark: Mark) -> bool:
            earlier = reversed(slot.head[: slot.head.index(mark)])
            stop = next((m for m in earlier if is_break(m) or m.has(*VERBS, *_PREPOSITIONS, *MEASURES)), NO_MARK)
            return stop.has(*_PREPOSITIONS)

        def is_qualified(mark: Mark) -> bool:
            """In `undrawn balance`, the first word says which."""
            return mark.has("noun") and mark["noun"] == "balance" and self.sentence.beside(mark, -1) in found

        own = [mark for mark in reversed(found) if not is_qualified(mark)]
        return sorted(own, key=lambda mark: (mark not in slot.near, governed(mark)))
