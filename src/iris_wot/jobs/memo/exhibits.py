"""A memo's tables and its chart. Each value's source is what it is about, as a figure's is: `value:CP-1.02`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

from iris_wot.credit.assessment import Assessment
from iris_wot.credit.deal import TERMS
from iris_wot.credit.policy import Rule
from iris_wot.credit.ratios import Ratio
from iris_wot.jobs.memo.claims import source
from iris_wot.jobs.memo.figures import GAPS, Figures
from iris_wot.jobs.memo.words import Words
from iris_wot.reports.document.blocks import Chart, Column, Entry, Mark, Plot, Row, Table
from iris_wot.reports.document.values import Inline, Status, Style, Tone, Value
from iris_wot.reports.formats import EXACT, MINUS
from iris_wot.warehouse.nouns import capital

_TONES: dict[str, Tone] = {"pass": "good", "breach": "bad", "severe": "severe", "cannot_assess": "warn"}
_COMBINED = ("debt", "interest", "principal", "debt_service")
# A column's name here is its key in words.yaml.
_BOUND = Column("Bound", only="sheet")
_SIDES = (Column("Numerator", "number", only="sheet"), Column("Denominator", "number", only="sheet"))


class Exhibits:
    def __init__(self, case: Assessment, figures: Figures) -> None:
        self.case, self.figures, self._formats = case, figures, figures.formats
        self.say = Words(figures.formats.language)
        self._rules = list(zip(case.policy.rules, case.ratios, case.downside, strict=True))

    def value(self, about: str, missing: str = "–") -> Value:
        if about not in self.figures.by_about:
            return Value(None, missing, Style("fixed", "number"), source(about))
        return self.figures.style(about).value(self.figures.by_about[about].value, source(about), self._formats)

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
            definition = " / ".join(map(self.say.term, rule.terms))
            definition += self.say("lacks", fields=", ".join(ratio.missing)) if ratio.missing else ""
            entries = (
                *(
                    Entry((rule.id,)),
                    Entry((self.say.name(rule),), definition),
                    self._ratio("value", ratio),
                    *self._limit(rule),
                ),
                *(
                    self._fact(f"headroom:{rule.id}"),
                    self._status("status", ratio),
                    *self._sides("amount", rule, ratio),
                ),
            )
            rows.append(Row(entries))
        return Table(
            self._named(columns),
            tuple(rows),
            title=self.say("exhibit.ratios"),
            caption=self.say("ratios_caption"),
            id="ratios",
        )

    def headroom(self) -> Chart:
        marks = []
        for row, (rule, ratio, _) in enumerate(self._rules):
            about = f"headroom:{rule.id}"
            value = self.value(about, self._lacking(ratio))
            scale = None if value.number is None else ratio.threshold
            label, tone = self.say("label", name=self.say.name(rule), what=value.text), _TONES[ratio.status]
            marks.append(Mark(row, 0, value, label, scale=scale, tone=tone, spot={"fact": about}))
        note = self.say("headroom_note")
        if any(mark.scale and abs(mark.number) > mark.scale for mark in marks):
            note += self.say("cut_short")
        plot = Plot(
            tuple(map(self.say.name, self.case.policy.rules)),
            tuple(marks),
            sides=(self.say("side_breach"), self.say("side_pass")),
        )
        return Chart("margins", self.say("headroom_caption"), plot, notes=(note,))

    def downside(self) -> Table:
        columns = (
            Column("Rule", only="sheet"),
            Column("Ratio", "heading"),
            Column("Proposed", "number", only="page"),
            Column("Downside", "number", mixed=True),
            _BOUND,
            Column("Threshold", "number", mixed=True),
            Column("Headroom", "number", mixed=True, only="sheet"),
            Column("Stressed"),
            *_SIDES,
        )
        rows = []
        for rule, ratio, stressed in self._rules:
            room = Style("exact", GAPS[rule.unit])
            entries = (
                Entry((rule.id,)),
                Entry((self.say.name(rule),)),
                self._ratio("value", ratio),
                self._ratio("downside", stressed),
                *self._limit(rule),
                Entry((room.value(stressed.headroom, source(f"downside_headroom:{rule.id}"), self._formats),)),
                self._status("downside_status", stressed),
                *self._sides("downside_amount", rule, stressed),
            )
            rows.append(Row(entries))
        moves = (
            f"{self.say.term(term)} {self.say.percent(shock.replace('-', MINUS) if shock[0] == '-' else '+' + shock)}"
            for term, shock in self.case.policy.downside.items()
        )
        note = self.say("downside_note")
        caption = self.say("downside_caption", moves=", ".join(moves))
        return Table(
            self._named(columns),
            tuple(rows),
            title=self.say("exhibit.downside"),
            caption=caption,
            notes=(note,),
            id="downside",
        )

    def amounts(self) -> Table:
        names = {term: capital(self.say.term(term)) + self.say("combined") * (term in _COMBINED) for term in TERMS}
        rows = tuple(
            Row((Entry((name,)), self._fact(f"amount:{term}", self.say("missing")))) for term, name in names.items()
        )
        return Table((Column("", "heading"), Column("", "number")), rows, id="amounts")

    def remedies(self) -> Table:
        names = {rule.id: self.say.name(rule) for rule in self.case.policy.rules}
        rows = (
            (each.rule, names[each.rule], self.say.term(cure.term), self._money(cure.change, f"cure:{each.rule}"))
            for each in self.case.breaches
            if (cure := each.remedy)
        )
        return self._sheet("Remedies", ("Rule", "Name", "Amount", "Change"), rows, 3)

    def registers(self) -> list[Table]:
        """For a spreadsheet: the owners, the findings on them, and the deal as it was given."""
        case, deal, known = self.case, self.case.deal, self.say.known
        owners = (
            (
                o.name,
                known("kind", o.kind),
                self._part(o.percent, f"stake:{o.name}"),
                known("kyc", o.status or ""),
                self.say("is_so" if o.beneficial else "is_not"),
                o.controls,
            )
            for o in case.owners
        )
        findings = (
            (
                f.owner,
                known("kind", f.kind),
                self._part(f.percent, f"finding:{f.kind}:{f.owner}"),
                known("kyc", f.status),
            )
            for f in case.kyc_findings
        )
        holdings = (
            (h.holder, known("kind", h.kind), h.of, self._part(h.percent, f"holding:{at}"), known("kyc", h.kyc or ""))
            for at, h in enumerate(deal.owners)
        )
        fields = (
            (Entry((self.say.field(field),), key=field), self._money(amount, f"field:{field}"))
            for field, amount in deal.amounts().items()
        )
        return [
            self._sheet("Owners", ("Name", "Kind", "Stake", "Status", "Beneficial", "Controls"), owners, 2),
            self._sheet("Findings", ("Owner", "Kind", "Stake", "Status"), findings, 2),
            self._sheet("Holdings", ("Holder", "Kind", "Of", "Holding", "KYC"), holdings, 3),
            self._sheet("Deal", ("Field", "Amount"), fields, 1),
        ]

    def _fact(self, about: str, missing: str = "–", *lead: Inline) -> Entry:
        return Entry((*lead, self.value(about, missing)), spot={"fact": about})

    def _ratio(self, kind: str, ratio: Ratio) -> Entry:
        return self._fact(f"{kind}:{ratio.rule}", self._lacking(ratio))

    def _limit(self, rule: Rule) -> tuple[Entry, Entry]:
        words, sign = ("at_least", "≥ ") if rule.at_least else ("at_most", "≤ ")
        return Entry((self.say(words),)), self._fact(f"limit:{rule.id}", "–", sign)

    def _sides(self, kind: str, rule: Rule, ratio: Ratio) -> list[Entry]:
        sides = zip(rule.terms, (ratio.numerator, ratio.denominator), strict=True)
        return [Entry((self._money(amount, f"{kind}:{term}"),)) for term, amount in sides]

    def _money(self, amount: Decimal | None, about: str) -> Value:
        return Style("exact", "money").value(amount, source(about), self._formats)

    def _part(self, percent: Decimal, about: str) -> Value:
        return Style("exact", "percent").value(percent.scaleb(-2, EXACT), source(about), self._formats)

    def _lacking(self, ratio: Ratio) -> str:
        return self.say(
            {"pass": "not_applicable", "cannot_assess": "not_available"}.get(ratio.status, "not_meaningful")
        )

    def _status(self, aspect: str, ratio: Ratio) -> Entry:
        fact = source(f"{aspect}:{ratio.rule}", ratio.status)
        return Entry((Status(self.say(f"status.{ratio.status}"), _TONES[ratio.status], fact),))

    def _named(self, columns: Iterable[Column]) -> tuple[Column, ...]:
        return tuple(replace(column, name=self.say(column.name)) for column in columns)

    def _sheet(
        self, title: str, head: Sequence[str], rows: Iterable[Sequence[Entry | Inline | None]], number: int
    ) -> Table:
        columns = self._named(Column(name, "number" if at == number else "text") for at, name in enumerate(head))
        entries = tuple(
            Row(tuple(cell if isinstance(cell, Entry) else Entry((cell or "",)) for cell in row)) for row in rows
        )
        return Table(columns, entries, title=self.say(title))
