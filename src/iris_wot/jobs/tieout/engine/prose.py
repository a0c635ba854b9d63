"""What each number of a sentence names. No value is looked at here."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from iris_wot.jobs.tieout.engine.cues import Time
from iris_wot.jobs.tieout.engine.doubts import doubt_of, doubt_of_a_market, doubt_of_a_stock, require_a_fact
from iris_wot.jobs.tieout.engine.figures import EVERYONE, Figure, Reading, Spot, Unnamed, merged
from iris_wot.jobs.tieout.engine.limits import Limits
from iris_wot.jobs.tieout.engine.marks import Mark
from iris_wot.jobs.tieout.engine.measures import Measures, Named
from iris_wot.jobs.tieout.engine.naming import Names, Naming, Setting
from iris_wot.jobs.tieout.engine.sentence import MEASURES, Sentence, Slot, first_of, is_filler
from iris_wot.jobs.tieout.engine.subjects import Before, Subjects
from iris_wot.jobs.tieout.engine.times import Times
from iris_wot.language.metrics import AVERAGE
from iris_wot.language.periods import Days
from iris_wot.reports.claims.claim import Subject
from iris_wot.warehouse.periods import MONTHS, add_months


class ProseReader:
    """One sentence."""

    def __init__(self, marks: Sequence[Mark], naming: Naming, setting: Setting, before: Before, limits: Limits) -> None:
        self._naming, self._setting, self._before, self._limits = naming, setting, before, limits
        self._catalog, self._clock = naming.catalog, naming.clock
        self.sentence = Sentence(marks)
        self._slots, self._sided = self.sentence.slots, self.sentence.sided
        self._subjects = Subjects(self.sentence, naming, setting, before)
        self._times = Times(self.sentence, self._subjects)
        self._measures = Measures(self.sentence, naming, setting, before, self._subjects, self._name)
        self._named: dict[Slot, Named] = {}
        self._open: set[Slot] = set()

    def readings(self) -> Iterator[tuple[Mark, Reading]]:
        slots = {slot.mark: slot for slot in self._slots}
        for mark in (each for each in self.sentence.marks if each.is_figure):
            try:
                if mark not in slots:
                    raise Unnamed("It cannot be read as a number.")
                yield mark, self._reading(slots[mark])
            except Unnamed as why:
                yield mark, Reading(doubt=str(why))

    def leaves(self) -> Before:
        """For the next sentence."""
        marks = self.sentence.marks
        own = [named.metrics for slot, named in self._named.items() if not (slot.other or named.doubt)]
        own += filter(None, (self._naming.metrics(mark, marks) for mark in marks))
        return self._subjects.leaves(tuple(own))

    def _reading(self, slot: Slot) -> Reading:
        require_a_fact(self.sentence, slot)
        if slot.role in ("limit", "headroom"):
            return self._limit(slot)
        if own := self._limits.level(self.sentence, slot):
            return own
        named = self._name(slot)
        assert named.level is not None
        figure, others, sign = named.level, named.others, 1
        if slot.role == "change":
            figure, others = self._compared(slot, named)
            sign = (
                1
                if slot.amount.value < 0 or slot.mark.words[0] == "+"
                else self._naming.sign(slot.way, named.metrics[0])
            )
            others += [named.level] * bool(slot.echoes)
        elif slot.amount.unit == "times":
            figure, others = self._compared(slot, named)
        doubt = named.doubt or self._subjects.doubt(slot) or doubt_of(self.sentence, slot, self._subjects.who(slot))
        doubt = doubt or self._setting.doubt
        for mark in slot.near:
            is_a_book = mark.has("thing") and self.sentence.around(mark)[1].senses.get("noun") == ["book"]
            if is_a_book and not self._catalog.is_stock(named.metrics[0]) and self._clock.window:
                raise Unnamed("A book is a stock, and the data has only a flow.")
        used = {spot.metric for spot in figure.spots()}
        own_words = (each for each in (*slot.near, *slot.tail) if slot.other or each not in self._sided)
        for mark in (each for each in own_words if not each.has("groups")):
            if (names := self._naming.metrics(mark)) and not (slot.place or self._is_kin(mark, names, used)):
                doubt = doubt or f"“{mark.text}” may change what it is of."
        is_a_part = slot.amount.loose and figure.spot is not None  # `half the bank's` is no rate of 50%
        if is_a_part or (slot.echoes and slot.other):
            doubt = doubt or "It does not say what it is of."
        leans = bool(self._before.measures or self._before.who.keys or self._setting != self._naming.under(()))
        loosely = self._before.loosely or not named.said
        loosely |= any(not mark.senses or mark.has("but", "within", "and") for mark in self.sentence.marks[: slot.at])
        if self._catalog.is_stock(named.metrics[0]) and not self._naming.lexicon.accrues(named.metrics[0]):
            doubt = doubt or doubt_of_a_stock(self.sentence, slot)
            # `€5m in the quarter` may be what was added to it.
            spell = any(mark.has("time") and mark["time"].kind in ("this", "past", "to_date") for mark in slot.tail)
            loosely |= spell and slot.role == "level" and figure.unit != "percent"
        if not self._naming.is_of_banks:
            doubt = doubt or doubt_of_a_market(self.sentence, slot)
        return Reading(figure, sign, tuple(others), doubt, leans, loosely, slot.amount, adrift=self._setting.loosely)

    def _is_kin(self, mark: Mark, names: Names, used: set[str]) -> bool:
        """Bare `loans` only say what a measure of loans is of."""
        facts = {self._catalog.metrics[name].fact for name in used}
        is_bare = (mark.has("thing") or bool(self._naming.book(mark))) and any(
            self._catalog.metrics[name].fact in facts for name in names
        )
        return is_bare or bool(used.intersection(names))

    def _limit(self, slot: Slot) -> Reading:
        """Of the measure that the sentence, or else the one before, is about."""
        marks = self.sentence.marks
        own = [self._naming.metrics(mark, marks) for mark in (*slot.tail, *reversed(marks[: slot.at]))]
        measures = [*filter(None, own), *self._before.measures, *self._setting.measures]
        return self._limits.reading(self.sentence, slot, measures, self._subjects.who(slot))

    def _name(self, slot: Slot) -> Named:
        if slot not in self._named:
            if slot in self._open:
                raise Unnamed("It does not say what it is of.")
            self._open.add(slot)
            try:
                self._named[slot] = self._level(slot)
            finally:
                self._open.discard(slot)
        return self._named[slot]

    def _level(self, slot: Slot) -> Named:
        who = self._subjects.who(slot)
        named = self._measures.of(slot, who)
        if (host := self._subjects.host(slot)) and any(mark.has("budget") for mark in self._about(slot)):
            named.metrics = (self._naming.budget(self._name(host).metrics[0]),)
        metric = named.metrics[0]
        named.days, *other_days = self._days(slot, metric)

        def level(metric: str = metric, who: Subject = who, days: Days | None = named.days) -> Figure:
            return self._shaped(slot, Spot(metric, who, days))

        named.level = level()
        changes = [{"metric": each} for each in named.metrics[1:4]] + [{"days": each} for each in other_days]
        for change in (*changes, *({"who": each} for each in self._subjects.others(slot))):
            with suppress(Unnamed):
                named.others.append(level(**change))
        return named

    def _about(self, slot: Slot) -> list[Mark]:
        """The words that say what a number on the other side is."""
        return [*(m for m in slot.head if m in self._sided or slot.bracketed), *slot.tail]

    def _days(self, slot: Slot, metric: str) -> list[Days | None]:
        """The period that is meant, then any that may be."""
        clock, host = self._clock, self._subjects.host(slot)
        time, said = self._times.time(slot), self._subjects.usual_times()
        moves = slot.role == "change" or any(s.other or s.role == "change" for s in self._slots)
        moves |= any(
            m.has("moves", "up", "movement") or (m.has("time") and m["time"].kind in ("back", "span", "this"))
            for m in self.sentence.marks
        )
        whole, latest = clock.window, clock.latest(metric)
        usual: list[Days | None] = []
        for times in said:
            now = latest if moves or times or time else whole
            for each in times:
                now = clock.days(each, now, metric)
            usual.append(now)
        usual += [whole, latest]
        if slot.other and host:
            now = self._name(host).days
            base = time or self._times.base(host)
            if time is None and (
                self._subjects.who(slot) != self._subjects.who(host) or self._name(host).metrics[0] != metric
            ):
                return [now]
            if time is None and self._times.spans(host):
                base = self._times.spans(host)
            own = (
                clock.base(base, now, metric)
                if not (time and time.kind in ("all", "since"))
                else clock.days(time, now, metric)
            )
            return [own, *(self._bases(now, metric) if base is None else ())]
        if time is None:
            return list(dict.fromkeys(usual))
        if time.kind == "between" and self._times.spans(slot):
            time = Time("at", time.whens[-1:])
        anchor, outer = self._times.anchor(slot, time), usual[len(said) // 2]
        # After a sentence on the second quarter, `Q3` is not that of the year before.
        carried = usual[0] if time.whens and self._before.time and self._before.time in said[0][-1:] else None
        if carried and outer and carried.months < 12 and 0 < Days(carried.end, outer.end).months < 12:
            usual.insert(0, outer)
        now = clock.days(anchor, usual[0], metric) if anchor else usual[0]
        if time.kind == "back" and not anchor:
            return list(
                dict.fromkeys(clock.days(time, each, metric) for each in usual[:-1] if each or each is usual[0])
            )
        found = [clock.days(time, each, metric) for each in ([now] if anchor else usual[:-2])]
        if anchor and time.whens and now and usual[0]:
            # After `Q4 2025`, `Q1` may be of that year or the next. Near the paper's period, it is the latest.
            near = 0 < Days(now.end, usual[0].end).months < 12 and now.months < 12
            found.insert(0 if near else 1, clock.days(time, usual[0], metric))
            found.append(clock.days(time, Days(now.start, add_months(now.end, 11)), metric))
        if not any(mark.has("time") and mark["time"].kind != "this" for mark in (*slot.near, *slot.tail)):
            found.append(usual[0])
        if time.kind in ("this", "to_date", "past") or (
            time.whens
            and time.whens[0].grain == "year"
            and now
            and found[0]
            and found[0].start < now.end < found[0].end
        ):
            found.append(now)  # `in 2026`, in a paper on its third quarter
            with suppress(Unnamed):
                found.append(clock.days(Time("to_date"), now, metric))
        return found

    def _bases(self, now: Days | None, metric: str) -> Iterator[Days]:
        for time in (
            Time("span", months=12),
            Time("span", months=3),
            Time("span", months=1),
            Time("to_date"),
            Time("all"),
        ):
            with suppress(Unnamed):
                yield self._clock.base(time, now, metric)

    def _shaped(self, slot: Slot, spot: Spot) -> Figure:
        """A level, a share, a quotient or a count of groups."""
        catalog, metric = self._catalog, self._catalog.metrics[spot.metric]
        level, after = Figure.at(spot, catalog), first_of(slot.tail)
        if slot.amount.unit == "plain" and after.has("dimension") and not after.has(*MEASURES):
            return Figure.at(replace(spot, counted=after["dimension"].name), catalog)
        if self._measures.is_share(slot) and metric.additive:
            return self._share(slot, spot)
        host = slot.echoes or (self._subjects.host(slot) if slot.other else None)
        words = [*slot.head, *slot.tail] if host is None else [*host.head, *host.tail, *slot.head, *slot.tail]
        if slot.role == "change" or not any(m.has(*MEASURES) for m in (*slot.near, *slot.tail)):
            words = [*self.sentence.marks[: slot.at], *slot.tail] if slot.amount.unit != "plain" else words
        per = next((self.sentence.beside(m, 1) for m in words if m.has("per") and not m.has("by")), None)
        each = (self.sentence.beside(m, 1) for m in slot.tail[:2] if m.text in ("a", "par"))
        per = per or next((m for m in each if m.has("grain", "thing", "dimension") and m in slot.tail), None)
        averaged = any(
            m.words[0].startswith("averag") or (m.has("aspect") and m["aspect"] == AVERAGE)
            for m in words
            if m not in self._sided and not m.has(*MEASURES)
        )
        if not metric.additive or not (per or averaged):
            return level
        if per and per.has("grain") and spot.days and not catalog.is_stock(spot.metric):
            steps, rest = divmod(spot.days.months, MONTHS[per["grain"]])
            if steps and not rest:
                return level.over(
                    Figure("given", "plain", given=Decimal(steps), label=f"{steps} {per['grain']}s"), level.unit
                )
        if per and per.has("thing"):
            counts = self._naming.measures.counts
            own = [
                name
                for name in counts
                if catalog.metrics[name].fact == metric.fact and name in self._naming.counting(per)
            ]
            if len(own) == 1:
                return level.over(Figure.at(replace(spot, metric=own[0]), catalog), level.unit)
        if per and per.has("dimension") and not spot.who.key(per["dimension"].name):
            return level.over(Figure.at(replace(spot, counted=per["dimension"].name), catalog), level.unit)
        means = [
            n
            for n in self._naming.measures.averages
            if (catalog.metrics[n].fact, catalog.metrics[n].value) == (metric.fact, metric.value)
        ]
        if not per and len(means) == 1:
            return Figure.at(replace(spot, metric=means[0]), catalog)
        raise Unnamed("It is an average, and does not say over what.")

    def _share(self, slot: Slot, spot: Spot) -> Figure:
        catalog, at = self._catalog, self._slots.index(slot)
        source = slot
        while source.role != "share" or (source.echoes and not source.tail):
            earlier = [each for each in self._slots if each.at < source.at and each.role == "share"]
            if not earlier:
                break
            source = earlier[-1]
        following = self._slots[at + 1] if at + 1 < len(self._slots) else None
        part = Figure.at(spot, catalog)
        if following and following.before.has("of") and not slot.tail and following.amount.unit != "percent":
            given = self._name(following).level
            if given and given.spot and given.spot != spot:
                alike = catalog.metrics[given.spot.metric].unit == catalog.metrics[spot.metric].unit
                metric = spot.metric if alike and any(m.has(*MEASURES) for m in slot.near) else given.spot.metric
                within = replace(spot, metric=metric, who=merged(given.spot.who, spot.who))
                return Figure.at(within, catalog).over(given)
        who, time, own = self._subjects.whole(source, spot.who)
        unit = catalog.metrics[spot.metric].unit
        said = [
            n
            for m in source.tail
            for n in self._naming.metrics(m, source.tail)
            or self._naming.book(m)
            or self._naming.hinted(m) * m.has("deed")
            if catalog.metrics[n].unit == unit
        ]
        kind = first_of(source.tail, "of")
        if not said and kind.has("groups") and who == spot.who:  # `mortgage NPLs are 1% of mortgages`
            said = [n for n in self._naming.implied(kind) if catalog.metrics[n].unit == unit]
            if not said or spot.metric in said:
                raise Unnamed("It does not say what it is a share of.")
        if said and spot.metric not in said and catalog.metrics[said[0]].additive:
            return part.over(
                Figure.at(
                    replace(
                        spot,
                        metric=said[0],
                        who=spot.who if own or who == spot.who or not self._subjects.is_of_all(source) else who,
                    ),
                    catalog,
                )
            )
        if any(m.has("budget") for m in source.tail) and (budget := catalog.metrics[spot.metric].budget):
            return part.over(Figure.at(replace(spot, metric=budget), catalog))
        whole = replace(spot, who=who, days=self._clock.days(time, spot.days, spot.metric) if time else spot.days)
        if whole == spot and spot.days and not catalog.is_stock(spot.metric) and not own:
            window = self._clock.window
            if window and not window.start <= spot.days.start < window.end:
                wider: Days | None = self._clock.year_of(spot.days)
            elif self._clock.is_trend or (window and window.months > spot.days.months):
                wider = window
            else:
                wider = self._clock.days(Time("this", months=12), spot.days, spot.metric)
            whole = replace(whole, days=wider)
        if whole == spot and spot.who.keys:
            whole = replace(whole, who=EVERYONE)
        if whole == spot:
            raise Unnamed("It does not say whose share it is.")
        total = Figure.at(whole, catalog)
        if any(mark.has("movement", "change") for mark in source.tail):  # `a third of the growth`
            base = self._clock.base(self._times.base(source), spot.days, spot.metric)
            part, total = (each.against(each.during(base), "") for each in (part, total))
        return part.over(total)

    def _compared(self, slot: Slot, named: Named) -> tuple[Figure, list[Figure]]:
        level, metric, unit = named.level, named.metrics[0], slot.amount.unit
        assert level is not None
        rival, marks = self._subjects.rival(slot)
        own = self._catalog.metrics[metric]
        measures = [
            name
            for mark in marks
            for name in self._naming.metrics(mark)
            if self._catalog.metrics[name].unit == own.unit
        ]
        if any(mark.has("budget") for mark in marks):
            measures = [self._naming.budget(metric)]
        if measures and metric not in measures:
            return level.against(level.moved(lambda spot: replace(spot, metric=measures[0])), unit), []
        pair = next((key for key in self._subjects.who(slot).keys if len(key.values) == 2), None)
        if pair and rival is None and any(mark.has("gap") for mark in slot.head):
            first, second = (_narrowed(level, pair.dimension, value) for value in pair.values)
            return first.against(second, unit), [second.against(first, unit)]
        if rival is not None:
            if own.additive and any(mark.has("aspect") and mark["aspect"] == AVERAGE for mark in marks):
                raise Unnamed("It does not say which average it is compared with.")
            mine = self._subjects.who(slot)

            def versus(each: Figure) -> Figure:
                return each.against(each.of_others(mine, rival), unit)

            return versus(level), list(map(versus, named.others))
        time = self._times.base(slot) or self._times.spans(slot)
        if time is None and any(not is_filler(mark) and not mark.senses for mark in marks):
            raise Unnamed("It does not say what it is compared with.")

        def since(each: Figure, time: Time | None = time) -> Figure:
            spot = next(each.spots())
            now = spot.days
            base = self._clock.base(time, now, spot.metric)
            if time and time.whens and self._times.time(slot) is None:
                now = self._clock.matching(base, now, spot.metric)
                base = self._clock.base(time, now, spot.metric)
            return each.during(now).against(each.during(base), unit)

        figure, others = since(level), []
        for each in named.others:
            with suppress(Unnamed):
                others.append(since(each))
        if time is None or time.kind == "this":
            others += [level.against(level.during(base), unit) for base in self._bases(named.days, metric)]
        if level.unit == "percent" and unit == "percent":
            others.append(replace(figure, op="difference", unit="points"))
        return figure, others


def _narrowed(figure: Figure, dimension: str, value: str) -> Figure:
    return figure.moved(lambda s: replace(s, who=s.who.at(dimension, value).tidy()) if s.who.key(dimension) else s)
