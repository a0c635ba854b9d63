"""The words of a verdict's reason."""

from decimal import Decimal
from fractions import Fraction

from iris_wot.reports.claims.cells import Cells
from iris_wot.reports.claims.claim import Amount, Claim, Subject
from iris_wot.warehouse.catalog import PERIOD

_SCALES = ((10**12, "tn"), (10**9, "bn"), (10**6, "m"))


def decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / Decimal(value.denominator)


def show(value: Fraction, unit: str, currency: str, written: Amount | None = None) -> str:
    """A value, with at least one more digit than the text gave, so that a wrong last digit is plain to see."""
    number, step = decimal(value), written.step if written and written.unit == unit else Decimal(0)
    if unit in ("percent", "points"):
        places = min(8, max(2, -step.adjusted() - 1 if step else 0))
        return f"{number * 100:,.{places}f}{'%' if unit == 'percent' else ' points'}"
    if unit == "times":
        return f"{number:,.2f} times"
    exact = f"{number:,.0f}" if value.denominator == 1 else f"{number:,.2f}"
    if unit != "money":
        return exact
    short = next((f" ({number / size:,.2f}{name})" for size, name in _SCALES if abs(number) >= size), "")
    return f"{currency} {exact}{short}"


def name_of(subject: Subject, cells: Cells) -> str:
    parts = []
    if subject.top:
        end = "top" if subject.end == "high" else "bottom"
        parts.append(f"{'all but ' if subject.rest else ''}the {end} {subject.top} by {subject.along}")
    for key in subject.keys:
        names = " and ".join(key.values) if len(key.values) < 4 else f"{key.values[0]} and {len(key.values) - 1} more"
        parts.append(f"all but {names}" if key.exclude else names)
    if not parts:
        parts.append("the whole")
    if subject.mean:
        parts.append(f"averaged by {subject.along}")
    if not subject.key(PERIOD) and (part := cells.summary.prior if subject.prior else cells.summary.current):
        parts.append(part.period.label)
    return ", ".join(parts)


def describe(claim: Claim, other: Subject | None, cells: Cells) -> str:
    label, who = cells.label(claim.metric), f"({name_of(claim.of, cells)})"
    versus = f"({name_of(other, cells)})" if other else ""
    basis = label if claim.by == "value" else f"change in {label}"
    return {
        "value": f"The {label} {who}",
        "share": f"The share of {label} {who}{' within ' if other else ''}{versus}",
        "gap": f"The {label} {who} less that of {versus}",
        "share_gap": f"The share of {label} {who} less that of {versus}",
        "growth": f"The {label} {who} relative to {versus}",
        "ratio": f"The {label} {who} over that of {versus}",
        "rank": f"The rank by {basis} {who}, counted from the {claim.end}est,",
        "follows": f"By {label}, the number of places that {who} comes after {versus}",
        "ties": f"The number of groups that tie with {who} on {label}",
        "margin": f"The lead of {who} over the next group on {label}",
        "missing": f"The number of missing values of {label} {who}",
        "partial": f"The number of incomplete periods {who}",
        "count": f"The number of groups by {claim.along} {who}",
    }[claim.kind]
