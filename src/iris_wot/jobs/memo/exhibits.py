"""A memo's tables and its chart. Each value's source is what it is about, as a figure's is: `value:CP-1.02`."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from iris_wot.credit.assessment import Assessment
from iris_wot.credit.deal import TERMS
from iris_wot.credit.policy import Rule
from iris_wot.credit.ratios import Ratio
from iris_wot.jobs.memo.figures import GAPS, Figures
from iris_wot.reports.document.blocks import Chart, Column, Entry, Mark, Plot, Row, Table
from iris_wot.reports.document.values import Inline, Status, Style, Tone, Value
from iris_wot.reports.formats import EXACT, MINUS, Formats
from iris_wot.reports.nouns import capital
from iris_wot.reports.recipes import Cell, Recipe

STATUS = {"pass": "Pass", "breach": "Breach", "severe": "Severe breach", "cannot_assess": "Cannot assess"}

_TONES: dict[str, Tone] = {"pass": "good", "breach": "bad", "severe": "severe", "cannot_assess": "warn"}
_COMBINED = ("debt", "interest", "principal", "debt_service")
_BOUND = Column("Bound", only="sheet")
_SIDES = (Column("Numerator", "number", only="sheet"), Column("Denominator", "number", only="sheet"))


def source(about: str, state: str | None = None) -> Recipe:
    """With `state`, it is the fact that something is in that state."""
    aspect, _, subject = about.partition(":")
    return Recipe(kind="value", metric=subject, aspect=aspect, of=Cell(keys={"is": state} if state else {}))


class Exhibits:
    def __init__(self, case: Assessment) -> None:
        self.case, self._figures, self._formats = case, Figures(case), Formats("en", case.deal.currency)
        self._rules = list(zip(case.policy.rules, case.ratios, case.downside, strict=True))

    def value(self, about: str, missing: str = "–") -> Value:
        """As the memo's figures write it, but with money in full."""
        if about not in self._figures:
            return Value(None, missing, Style("fixed", "number"), source(about))
        figure = self._figures.by_about[about]
        money = figure.unit == "money"
        text = self._figures.money(figure.value) if money else self._figures.written(about)
        places = len(match[1]) if (match := re.search(r"\.(\d+)", text)) else 0
        return Value(figure.value, text, Style("full" if money else "fixed", figure.unit, places), source(about))

    def count(self, what: str, number: int) -> Value:
        return Style("short", "count").value(Decimal(number), source(f"count:{what}"), self._formats)

    def ratios(self) -> Table:
        columns = (
            *(Column("Rule", "heading"), Column("Ratio"), Column("Value", "number", mixed=True), _BOUND),
            *(
                Column("Threshold", "number", mixed=True),
                Column("Headroom", "number", mixed=True, only="wide"),
                Column("Status"),
                *_SIDES,
            ),
        )
        rows = []
        for rule, ratio, _ in self._rules:
            definition = " / ".join(TERMS[term][0] for term in rule.terms)
            definition += f". Missing: {', '.join(ratio.missing)}" if ratio.missing else ""
            entries = (
                *(Entry((rule.id,)), Entry((rule.name,), definition), self._ratio("value", ratio), *self._limit(rule)),
                *(self._fact(f"headroom:{rule.id}"), _status("status", ratio), *self._sides("amount", rule, ratio)),
            )
            rows.append(Row(entries))
        return Table(columns, tuple(rows), title="Ratios", caption="Ratios against the policy", id="ratios")

    def headroom(self) -> Chart:
        marks = []
        for row, (rule, ratio, _) in enumerate(self._rules):
            about = f"headroom:{rule.id}"
            value = self.value(about, _lacking(ratio))
            scale = None if value.number is None else ratio.threshold
            label, tone = f"{rule.name}: {value.text}", _TONES[ratio.status]
            marks.append(Mark(row, 0, value, label, scale=scale, tone=tone, spot={"fact": about}))
        note = "A bar's length is the headroom as a part of its own threshold, so that unlike ratios compare."
        if any(mark.scale and abs(mark.number) > mark.scale for mark in marks):
            note += " One that ends in a point is cut short."
        plot = Plot(tuple(rule.name for rule in self.case.policy.rules), tuple(marks), sides=("← breach", "pass →"))
        return Chart("margins", "Headroom to each threshold", plot, notes=(note,))

    def downside(self) -> Table:
        columns = (
            Column("Rule", only="sheet"),
            Column("Ratio", "heading"),
            Column("As proposed", "number", only="page"),
            Column("Downside", "number", mixed=True),
            _BOUND,
            Column("Threshold", "number", mixed=True),
            Column("Headroom", "number", mixed=True, only="sheet"),
            Column("Status in the downside"),
            *_SIDES,
        )
        rows = []
        for rule, ratio, stressed in self._rules:
            room = Style("exact", GAPS[rule.unit])
            entries = (
                Entry((rule.id,)),
                Entry((rule.name,)),
                self._ratio("value", ratio),
                self._ratio("downside", stressed),
                *self._limit(rule),
                Entry((room.value(stressed.headroom, source(f"downside_headroom:{rule.id}"), self._formats),)),
                _status("stressed", stressed),
                *self._sides("stressed_amount", rule, stressed),
            )
            rows.append(Row(entries))
        moves = (
            f"{TERMS[term][0]} {shock.replace('-', MINUS) if shock[0] == '-' else '+' + shock}"
            for term, shock in self.case.policy.downside.items()
        )
        note = "The policy sets these moves, and all apply together. They do not change the verdict."
        caption = f"Downside case: {', '.join(moves)}"
        return Table(columns, tuple(rows), title="Downside", caption=caption, notes=(note,), id="downside")

    def amounts(self) -> Table:
        names = {
            term: capital(name) + ", facility and existing" * (term in _COMBINED) for term, (name, _) in TERMS.items()
        }
        rows = tuple(Row((Entry((name,)), self._fact(f"amount:{term}", "missing"))) for term, name in names.items())
        return Table((Column("", "heading"), Column("", "number")), rows, id="amounts")

    def remedies(self) -> Table:
        rows = (
            (each.rule, each.name, TERMS[cure.term][0], self._money(cure.change, f"cure:{each.rule}"))
            for each in self.case.breaches
            if (cure := each.remedy)
        )
        return _sheet("Remedies", ("Rule", "Name", "Amount", "Change"), rows, 3)

    def registers(self) -> list[Table]:
        """For a spreadsheet: the owners, the findings on them, and the deal as it was given."""
        case, deal = self.case, self.case.deal
        owners = (
            (
                o.name,
                o.kind,
                self._part(o.percent, f"stake:{o.name}"),
                o.status,
                "yes" if o.beneficial else "no",
                o.controls,
            )
            for o in case.owners
        )
        findings = (
            (f.owner, f.kind, self._part(f.percent, f"finding:{f.kind}:{f.owner}"), f.status) for f in case.kyc_findings
        )
        holdings = (
            (h.holder, h.kind, h.of, self._part(h.percent, f"holding:{at}"), h.kyc) for at, h in enumerate(deal.owners)
        )
        fields = ((field, self._money(amount, f"field:{field}")) for field, amount in deal.amounts().items())
        return [
            _sheet("Owners", ("Name", "Kind", "Stake", "Status", "Beneficial", "Controls"), owners, 2),
            _sheet("KYC findings", ("Owner", "Kind", "Stake", "Status"), findings, 2),
            _sheet("Holdings", ("Holder", "Kind", "Of", "Holding", "KYC"), holdings, 3),
            _sheet("Deal", ("Field", "Amount"), fields, 1),
        ]

    def _fact(self, about: str, missing: str = "–", *lead: Inline) -> Entry:
        return Entry((*lead, self.value(about, missing)), spot={"fact": about})

    def _ratio(self, kind: str, ratio: Ratio) -> Entry:
        return self._fact(f"{kind}:{ratio.rule}", _lacking(ratio))

    def _limit(self, rule: Rule) -> tuple[Entry, Entry]:
        words, sign = ("at least", "≥ ") if rule.at_least else ("at most", "≤ ")
        return Entry((words,)), self._fact(f"limit:{rule.id}", "–", sign)

    def _sides(self, kind: str, rule: Rule, ratio: Ratio) -> list[Entry]:
        sides = zip(rule.terms, (ratio.numerator, ratio.denominator), strict=True)
        return [Entry((self._money(amount, f"{kind}:{term}"),)) for term, amount in sides]

    def _money(self, amount: Decimal | None, about: str) -> Value:
        return Style("exact", "money").value(amount, source(about), self._formats)

    def _part(self, percent: Decimal, about: str) -> Value:
        return Style("exact", "percent").value(percent.scaleb(-2, EXACT), source(about), self._formats)


def _lacking(ratio: Ratio) -> str:
    return {"pass": "not applicable", "cannot_assess": "not available"}.get(ratio.status, "not meaningful")


def _status(kind: str, ratio: Ratio) -> Entry:
    return Entry((Status(STATUS[ratio.status], _TONES[ratio.status], source(f"{kind}:{ratio.rule}", ratio.status)),))


def _sheet(title: str, head: Sequence[str], rows: Iterable[Sequence[Inline | None]], number: int) -> Table:
    columns = tuple(Column(name, "number" if at == number else "text") for at, name in enumerate(head))
    return Table(columns, tuple(Row(tuple(Entry((cell or "",)) for cell in row)) for row in rows), title=title)
