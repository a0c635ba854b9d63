"""A sentence in the making. It takes a claim only by building its equal, so it can pass over no part of one."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from iris_wot.reports import shapes
from iris_wot.reports.answer import Answer
from iris_wot.reports.claims.claim import OPEN, Amount, Claim, Kind, Subject
from iris_wot.reports.claims.figures import cell_of, subject_of
from iris_wot.reports.claims.wording.headings import selection
from iris_wot.reports.claims.wording.phrases import PHRASES, phrase, spelled
from iris_wot.reports.formats import Formats
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.terms import AGE

#: After these, "among the branches shown" can follow instead of opening the sentence.
_SUPERLATIVES = ("high", "low", "shared_high", "shared_low")


class Unworded(Exception):
    """This form cannot say the claim."""


class Clause:
    """About the metric and the subject of its `head`."""

    def __init__(self, head: Claim, claims: Sequence[Claim], answer: Answer, alone: bool) -> None:
        """`alone`: the answer is the document's only part."""
        self.head, self.rest, self.answer = head, list(claims), answer
        self.taken: list[Claim] = []
        self.names, self.language = answer.names, answer.names.language
        self.keys: list[str] = []
        """The phrases that it is made of. The first may have several ways."""
        self.opener = ""
        self.slots: dict[str, object] = {"m": self.names.metric(head.metric)}
        # A report's title gives its filters, and several values in a sentence would read as groups of the answer.
        simple = all(len(item.values) == 1 and not item.exclude for item in answer.query.filters)
        self.filters = selection(answer) if simple or not alone else ""
        self.narrowing = "" if alone else self.filters

    def like(self, kind: Kind, of: Subject, against: Subject | None = None) -> Claim:
        return Claim(kind, self.head.metric, OPEN, of, against, part=self.head.part)

    def find(self, wanted: Claim) -> Claim | None:
        """A claim that differs from `wanted` in its amount at most, and that gives a figure."""
        alike = (claim for claim in self.rest if claim.kind == wanted.kind and claim.of == wanted.of)
        return next((claim for claim in alike if bare(claim) == wanted and is_figure(claim)), None)

    def take(self, claim: Claim) -> None:
        self.rest.remove(claim)
        self.taken.append(claim)

    def take_head(self, wanted: Claim) -> None:
        if bare(self.head) != wanted:
            raise Unworded
        self.take(self.head)

    def take_exact(self, wanted: Claim) -> bool:
        if found := wanted in self.rest:
            self.take(wanted)
        return found

    def number(self, slot: str, wanted: Claim) -> Claim | None:
        if claim := self.find(wanted):
            self.take(claim)
            self.slots[slot] = cited(claim, self.names.formats)
        return claim

    def say(self, key: str, **slots: object) -> str:
        return phrase(self.language, key, **self.slots | slots)

    def count(self, number: int) -> str:
        return spelled(number, self.language) or self.names.formats.count(number)

    def limit(self, amount: Amount) -> str:
        return self.names.formats.ticks([amount.value], self.names.unit(self.head.metric))[0]

    def where(self, subject: Subject) -> str:
        if subject.key(AGE) and shapes.movement(self.answer.catalog, self.head.metric) == "curve":
            others, age = subject.without(AGE), self.names.key(AGE, cell(subject).keys[AGE])
            return (self.where(others) if others.keys else "") + self.say("at_age", age=age)
        who = self.names.who(cell(subject))
        return self.say("for", who=who) if who else self.filters

    def when(self, subject: Subject, always: bool = False) -> str:
        """The window of the query goes without saying, unless `always`."""
        partial = any(claim.kind == "partial" for claim in self.rest) and self.take_exact(
            replace(self.like("partial", subject), amount=Amount(Decimal(1), Decimal(0)))
        )
        if not (always or partial or subject.prior or subject.key(PERIOD)):
            return ""
        return f" {self.names.when(self.head.metric, cell(subject))}{self.say('partial') * partial}"

    def about(self, subject: Subject, dated: bool = False) -> None:
        """Fills the slots that name a subject."""
        who = self.names.who(cell(subject))
        when = self.when(subject, always=dated or not who)
        self.slots |= {"where": self.where(subject), "when": when}
        self.slots |= ({"who": who} if who else {}) | ({"date": when.strip()} if when else {})
        if not who:
            self.narrowing = ""  # `where` has given it

    def among_shown(self, dimension: str) -> None:
        if self.head.of_shown:
            self.opener = self.say("among_shown", groups=self.names.plural(dimension))

    def ways(self) -> list[str]:
        first, *others = (PHRASES[self.language][key] for key in self.keys)
        opener = self.opener + (f"{self.narrowing.strip()}, " if self.narrowing else "")
        tail, said = "".join(ways[0] for ways in others).format_map(self.slots), []
        for way in first:
            try:
                said.append(way.format_map(self.slots))
            except KeyError:
                continue
        found = [opener + way + tail for way in said]
        if self.opener and not self.narrowing and self.keys[0] in _SUPERLATIVES:
            found += [f"{way} {self.opener.removesuffix(', ')}{tail}" for way in said[:1]]
        return found


def cell(subject: Subject) -> Cell:
    if (found := cell_of(subject)) is None:
        raise Unworded
    return found


def timed(subject: Subject) -> Subject:
    """The total, at the subject's time."""
    return Subject(tuple(key for key in subject.keys if key.dimension == PERIOD), subject.prior)


def groups(subject: Subject) -> dict[str, str]:
    return {name: key for name, key in cell(subject).keys.items() if name != PERIOD}


def at_time(subject: Subject, time: Subject) -> Subject:
    return subject_of(Cell(keys=groups(subject) | cell(timed(time)).keys, prior=time.prior))


def bare(claim: Claim) -> Claim:
    """Without what it amounts to. Only the words of a gap or a growth carry a sign."""
    signed = claim.kind in ("gap", "growth") and claim.sign == -1 and is_figure(claim)
    return replace(claim, amount=OPEN, figure=None, sign=1 if signed else claim.sign)


def is_figure(claim: Claim) -> bool:
    return claim.amount.relation == "=" and claim.amount.step > 0 and not claim.amount.loose


def cited(claim: Claim, formats: Formats) -> str:
    """`€412.5m [F1]`."""
    amount = claim.amount
    return formats.to_step(amount.value, amount.unit, amount.step) + (f" [{claim.figure}]" if claim.figure else "")
