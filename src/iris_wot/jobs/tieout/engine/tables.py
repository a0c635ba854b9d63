"""What a table's cell or a chart's point names, by its headers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import takewhile

from iris_wot.jobs.tieout.engine.cues import Time
from iris_wot.jobs.tieout.engine.doubts import NET, NEW
from iris_wot.jobs.tieout.engine.figures import EVERYONE, Figure, Reading, Spot, Unnamed, merged
from iris_wot.jobs.tieout.engine.limits import Limits
from iris_wot.jobs.tieout.engine.marks import Mark
from iris_wot.jobs.tieout.engine.naming import Names, Naming, Setting
from iris_wot.jobs.tieout.engine.sentence import MEASURES, way_of
from iris_wot.jobs.tieout.numbers import Passage
from iris_wot.language.metrics import AVERAGE
from iris_wot.language.numbers import Amount
from iris_wot.language.periods import Days
from iris_wot.reports.claims.claim import Key, Subject

_RANKS = frozenset({"#", "no", "n°", "rank", "rang", "ref", "id", "page", "year", "annee"})
_CHANGES = ("change", "movement", "gap")
_TELLING = ("groups", "lone_code", "time", "top", "whole", "everyone", "share", "limit", "headroom", "proper", "budget")


@dataclass(frozen=True)
class Header:
    """What some labels say."""

    marks: tuple[Mark, ...]
    measures: tuple[Names, ...]
    who: Subject
    times: tuple[Time, ...]
    base: Time | None
    changes: bool
    doubt: str
    fault: str
    """Why they name no figure."""

    def has(self, *categories: str) -> bool:
        return any(mark.has(*categories) for mark in self.marks)


class Table:
    """The cells of one table, or the points of one chart."""

    def __init__(self, cells: Sequence[Passage], naming: Naming, limits: Limits) -> None:
        self._naming, self._limits, self._catalog = naming, limits, naming.catalog
        self._rows = list(dict.fromkeys(cell.row for cell in cells if cell.row))
        self._columns = list(dict.fromkeys(cell.column for cell in cells if cell.column))
        firsts = {cell.row: cell for cell in reversed(cells) if cell.column}
        self._deducted = {row for row, cell in firsts.items() if cell.text.startswith("(")}
        self._unheaded = Counter(cell.column for cell in cells if not cell.row)
        self._headers: dict[tuple[str, ...], Header] = {}

    def is_label(self, cell: Passage, marks: Sequence[Mark]) -> bool:
        """A place in a ranking, or a group whose name is a number."""
        words = {mark.words[0] for label in cell.column[-1:] for mark in self._naming.marker.marks(label)}
        named = not cell.row and bool(self._naming.marker.code(cell.text))
        return len(marks) <= 2 and (named or bool(words and words <= _RANKS | {"."}))

    def setting(self, cell: Passage) -> Setting:
        """For a cell that holds prose."""
        outer, row, column = self._naming.under(cell.headings), self._header(cell.row), self._header(cell.column)
        return Setting(
            (*column.measures, *row.measures, *outer.measures),
            merged(merged(outer.who, column.who), row.who),
            (*outer.times, *column.times, *row.times),
            outer.doubt or row.fault or row.doubt or column.doubt or "It is a remark in a table." * bool(column.fault),
            outer.loosely,
        )

    def reading(self, cell: Passage, amount: Amount) -> Reading:
        try:
            return self._reading(cell, amount)
        except Unnamed as why:
            return Reading(doubt=str(why))

    def _reading(self, cell: Passage, amount: Amount) -> Reading:
        naming, clock, outer = self._naming, self._naming.clock, self._naming.under(cell.headings)
        row, column = self._header(cell.row), self._header(cell.column)
        if fault := row.fault or column.fault:
            raise Unnamed(fault)
        if not cell.row and self._unheaded[cell.column] > 1:
            raise Unnamed("Its row has no header.")
        who, marks = merged(merged(outer.who, column.who), row.who), (*column.marks, *row.marks)
        if row.has("everyone") or column.has("everyone"):
            who = merged(column.who, row.who)
        measures = [*column.measures, *row.measures, *self._above(cell), *outer.measures, naming.asked]
        measures += map(naming.implied, marks)
        measures += (naming.metrics(mark) for mark in marks if mark.has("budget"))
        if not (column.measures or row.measures):
            measures = [*filter(None, (naming.hinted(mark) for mark in marks if mark.has("deed", "noun"))), *measures]
        own = next((mark["scaled"] for mark in marks if mark.has("scaled")), None)
        unit = amount.unit if amount.unit != "plain" else own.unit if own else "plain"
        if aspect := next((each for each in ("headroom", "limit") if column.has(each) or row.has(each)), None):
            figure = self._limits.figure(aspect, marks, measures, who)
            return Reading(figure, amount=self._scaled(cell, amount, own, figure)[0], doubt=row.doubt or column.doubt)
        heading = [mark for text in cell.headings[-1:] for mark in naming.marker.marks(text, heading=True)]
        titled = Header(tuple(heading), (), EVERYONE, (), None, False, "", "")
        states = titled.has("be", "verb", "moves", "figure")
        beside = (
            self._beside(cell)
            if unit == "percent" and not column.has(*MEASURES, "time", "groups", "share", "of")
            else None
        )
        changes = row.changes or column.changes or bool(beside and beside.changes)
        changes |= (
            not states
            and titled.has("change", "movement")
            and not titled.has("and")
            and unit != "plain"
            and not column.has(*MEASURES)
            and titled.marks[0].words != ("evolution",)
        )
        shares = (
            unit == "percent" and not changes and (row.has("share") or column.has("share", "of") or titled.has("share"))
        )
        if shares and not (column.measures or row.measures) and cell.column in self._columns[1:]:
            measures = [*self._header(self._columns[self._columns.index(cell.column) - 1]).measures, *measures]
        metric, *other_metrics = self._metrics(measures, unit, who, changes, shares, marks)
        if row.has("budget") or column.has("budget"):
            metric, other_metrics = self._budget(metric, changes), []
        days = clock.latest(metric) if changes or column.times or row.times else clock.window
        for time in (
            *outer.times,
            *sorted((*column.times, *row.times), key=lambda t: not (t.whens and t.whens[0].year)),
        ):
            days = clock.days(time, days, metric)
        spot, doubt = Spot(metric, who, days), row.doubt or column.doubt or outer.doubt
        if changes and cell.row in self._deducted:
            doubt = doubt or "Its row is in brackets, so its sign may be a convention."
        if self._catalog.is_stock(metric) and not naming.lexicon.accrues(metric):
            doubt = doubt or next((f"“{m.text}” may tell of a flow." for m in marks if m.words[0] in NEW), "")
        if unit == "percent" and not changes and self._catalog.metrics[metric].additive:
            doubt = doubt or "It does not say that it is a share." * (not shares)
            figure, others = self._share(spot, outer.who, row, column)
        elif changes:
            figure, others = self._change(spot, unit, row, column, beside)
        else:
            figure, others = (
                Figure.at(spot, self._catalog),
                [Figure.at(replace(spot, metric=m), self._catalog) for m in other_metrics],
            )
        if days and days.months == 1 and not self._catalog.is_stock(metric) and figure.spot:
            # Beside stocks, a column that is headed by a month may hold the flow of the period that ends with it.
            times = (Time("this", months=clock.window.months if clock.window else 3), Time("to_date"))
            others += (figure.during(clock.days(time, days, metric)) for time in times)
        if row.has("whole") and (listed := self._listed):
            others.append(figure.moved(lambda each: replace(each, who=merged(each.who, listed))))
        others += [figure.of_others(who, each) for each in naming.namesakes(marks, who)]
        if own is None or (own.unit == "money" and figure.unit != "money"):
            own = self._unit_of_all(cell, figure)
        amount, scales = self._scaled(cell, amount, own, figure)
        way = next((found for mark in marks if mark.has("movement") and (found := way_of(mark))), None)
        sign = -1 if changes and way == "low" and amount.value > 0 else 1
        return Reading(
            figure,
            sign,
            tuple(others),
            doubt,
            True,
            amount=amount,
            scales=scales,
            adrift=outer.loosely and not (row.measures or column.measures),
        )

    def _metrics(
        self, measures: Sequence[Names], unit: str, who: Subject, changes: bool, shares: bool, marks: Sequence[Mark]
    ) -> Names:
        kinds = self._naming.measures
        allowed = {"money": kinds.money, "points": kinds.rates}.get(unit, frozenset(self._catalog.metrics))
        allowed = kinds.additive if shares else allowed
        hints = [self._naming.hinted(mark) for mark in marks if mark.has("aspect") and not mark.has(*MEASURES)]
        for names in filter(None, measures):
            found = self._naming.fitting(names, allowed, who)
            if unit == "percent" and not changes:
                found = tuple(sorted(found, key=lambda name: name not in kinds.rates))
            if hints and (hinted := tuple(name for name in found if name in hints[0])):
                return hinted
            if any(mark["aspect"] == AVERAGE for mark in marks if mark.has("aspect") and not mark.has(*MEASURES)):
                raise Unnamed("It is an average, and does not say over what.")
            if found:
                return found
            if any(names == self._naming.metrics(mark, marks) for mark in marks) and not shares:
                break
        raise Unnamed("Its headers name no measure that the data has.")

    def _budget(self, metric: str, changes: bool) -> str:
        if changes:
            raise Unnamed("The data has no budget for it.")
        return self._naming.budget(metric)

    def _share(self, spot: Spot, frame: Subject, row: Header, column: Header) -> tuple[Figure, list[Figure]]:
        """Of its column's total, unless the groups run across."""
        part = Figure.at(spot, self._catalog)
        inner = row.who if row.who != EVERYONE else column.who
        wholes = [spot.who.without(inner.keys[-1].dimension) if inner.keys else frame, frame, merged(frame, row.who)]
        wholes += [merged(frame, self._listed)] if self._listed else []
        first, *others = (part.over(Figure.at(replace(spot, who=who), self._catalog)) for who in dict.fromkeys(wholes))
        return first, others

    def _change(
        self, spot: Spot, unit: str, row: Header, column: Header, beside: Header | None
    ) -> tuple[Figure, list[Figure]]:
        clock, metric = self._naming.clock, spot.metric
        now, time, bases = spot.days, column.base or row.base or (beside.base if beside else None), list[Days]()
        shown = self._periods(self._compared(column, beside) if column.changes or beside else self._rows, now, metric)
        if shown and not (row.times or column.times):
            now = shown[-1]
        if time is None:
            bases += reversed([days for days in shown if now and days.end < now.end and days.months == now.months])
        with suppress(Unnamed):
            bases.append(clock.base(time, now, metric))
        with suppress(Unnamed):
            bases += [clock.earlier(now, 12, metric)] * (time is None)
        if not bases:
            raise Unnamed("It does not say what it is compared with.")
        level = Figure.at(replace(spot, days=now), self._catalog)
        # In a column of changes, a rate's is in points whatever sign it is written with.
        written = "points" if level.unit == "percent" and not column.has("movement") else unit
        first, *others = (level.against(level.during(base), written) for base in dict.fromkeys(bases))
        if level.unit == "percent" and unit == "percent":
            first = replace(first, unit="percent")
            others.append(level.against(level.during(bases[0]), "percent" if written == "points" else "points"))
        return first, others

    def _compared(self, column: Header, beside: Header | None) -> Sequence[tuple[str, ...]]:
        """The columns that one of changes is of: those before it, if two of them have periods."""
        before = list(takewhile(lambda labels: self._header(labels) is not (beside or column), self._columns))
        return before if sum(bool(self._header(labels).times) for labels in before) > 1 else self._columns

    def _periods(self, labels: Sequence[tuple[str, ...]], now: Days | None, metric: str) -> list[Days]:
        found = set()
        for header in map(self._header, labels):
            with suppress(Unnamed):
                if header.times and not header.changes:
                    found.add(self._naming.clock.days(header.times[-1], now, metric))
        if len(found) == 1 and now:
            found.add(now)
        return sorted(filter(None, found), key=lambda days: days.end)

    def _scaled(
        self, cell: Passage, amount: Amount, own: Amount | None, figure: Figure
    ) -> tuple[Amount, tuple[int, ...]]:
        """With its header's unit. Then the powers of ten that it may be in, if nothing says."""
        if amount.unit in ("percent", "points", "times") or amount.step > 1:
            return amount, ()
        if figure.unit in ("percent", "points"):
            fraction = own is None and cell.kind == "point" and abs(amount.value) < 1
            size = own.value if own and own.unit in ("percent", "points") else Decimal(1 if fraction else "0.01")
            own, scales = Amount(size, unit=figure.unit), () if own else (-2, 2)  # type: ignore[arg-type]
        elif own is None or own.unit not in (figure.unit, "plain"):
            return amount, (-3, -6, -9)
        else:
            scales = ()
        unit = own.unit if own.unit != "plain" else amount.unit
        step = (amount.step or Decimal(1)) * own.value
        return replace(
            amount, value=amount.value * own.value, step=step, unit=unit, currency=amount.currency or own.currency
        ), scales

    def _unit_of_all(self, cell: Passage, figure: Figure) -> Amount | None:
        """From the table's corner or caption, or a heading."""
        for text in (*(label for column in self._columns[:1] for label in column), *reversed(cell.headings)):
            for mark in self._naming.marker.marks(text, heading=True):
                own = mark["scaled"] if mark.has("scaled") else None
                if own and (
                    own.unit == figure.unit or (own.unit, figure.unit) in (("plain", "money"), ("points", "percent"))
                ):
                    return own  # type: ignore[no-any-return]
        return None

    def _above(self, cell: Passage) -> Iterator[Names]:
        """A row such as `of which mortgages` is of the measure in a row above it."""
        if cell.row and not self._header(cell.row).measures:
            for header in map(self._header, reversed(self._rows[: self._rows.index(cell.row)])):
                if header.measures or (header.fault and any(self._header(row).measures for row in self._rows)):
                    if header.fault:
                        raise Unnamed(header.fault)
                    yield from header.measures
                    return

    def _beside(self, cell: Passage) -> Header | None:
        """For a column that is headed `%` alone, the one before it."""
        at = self._columns.index(cell.column) if cell.column else 0
        own = self._header(cell.column)
        return (
            self._header(self._columns[at - 1])
            if at and own.marks and all(m.has("scaled", "stop", "in") for m in own.marks)
            else None
        )

    @cached_property
    def _listed(self) -> Subject | None:
        """The groups that have rows, which may be all that a total is of."""
        keys = [key for row in self._rows for key in self._header(row).who.keys[-1:]]
        values = tuple(
            dict.fromkeys(value for key in keys if key.dimension == keys[0].dimension for value in key.values)
        )
        return Subject((Key(keys[0].dimension, values),)) if keys else None

    def _header(self, labels: tuple[str, ...]) -> Header:
        if labels not in self._headers:
            self._headers[labels] = self._read(labels)
        return self._headers[labels]

    def _read(self, labels: tuple[str, ...]) -> Header:
        naming, every = self._naming, list[Mark]()
        who, times, base, doubt, fault, changes = EVERYONE, list[Time](), None, "", "", False
        for label in labels:
            marks = naming.marker.code(label) or naming.marker.marks(label)
            every += marks
            versus = False
            for at, mark in enumerate(marks):
                versus |= mark.has("versus") or (
                    mark.has("on", "from", "per") and any(m.has("time", *_CHANGES) for m in marks[:at])
                )
                if mark.has("time") and (
                    versus
                    or mark["time"].kind in ("span", "past")
                    or (changes and mark["time"].kind in ("to_date", "since", "this"))
                ):
                    base, changes = mark["time"], True
                elif mark.has("time"):
                    times.append(mark["time"])
                elif mark.has("groups", "lone_code") and not mark.has(*MEASURES):
                    try:
                        key = naming.key(mark)
                        who = merged(who, Subject((replace(key, exclude=bool(at) and marks[at - 1].has("except")),)))
                    except Unnamed as why:
                        fault = str(why)
                    fault = fault or "It is a comparison between groups." * versus
                elif mark.has("top") and mark["top"].dimension:
                    who = merged(
                        who,
                        Subject(
                            along=mark["top"].dimension,
                            top=mark["top"].count_,
                            end="high" if mark["top"].high else "low",
                        ),
                    )
                elif (
                    mark.has("unreal", "rest", "figure", "denial", "top")
                    or (mark.has("per") and not mark.has("by") and mark.words != ("/",))
                    or (mark.has("market") and not naming.is_of_banks)
                ):
                    fault = f"The data has no “{label}”."
                elif mark.words[0] in NET and not mark.has(*MEASURES) and any(each.has(*MEASURES) for each in marks):
                    doubt = f"“{mark.text}” may change what it is of."
                elif not mark.senses and mark.text[0].isalpha():
                    tells = any(each.has(*MEASURES, *_TELLING, *_CHANGES) for each in marks)
                    narrows = any(each.has(*MEASURES) for each in marks[at + 1 : at + 2])
                    fault = fault or f"The data has no “{label}”." * (narrows or not tells)
                    doubt = f"“{mark.text}” may change what it is of."
                changes |= mark.has(*_CHANGES) or (versus and mark.has("budget"))
        measures = tuple(filter(None, (naming.metrics(mark, every) for mark in every if not mark.has("budget"))))
        if len(measures) > 1 and not any(set(measures[0]) & set(each) for each in measures[1:]):
            doubt = doubt or "Its header names several measures."
        return Header(
            tuple(every),
            measures[::-1] if len(labels) > 1 else measures,
            who,
            tuple(times),
            base,
            changes,
            doubt,
            fault,
        )
