"""Fair presentation: true figures can still mislead, by what they leave out or by what they are said to explain."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from iris_wot.reports.claims.checker import Checked
from iris_wot.reports.claims.claim import Subject, Unverifiable
from iris_wot.reports.claims.reasons import show
from iris_wot.reports.claims.terms import matches
from iris_wot.reports.compliance import rules
from iris_wot.reports.compliance.rules import Papers, quote
from iris_wot.reports.content import Finding
from iris_wot.warehouse.catalog import PERIOD

#: A group whose rate is this many times worse than the whole's is an outlier.
OUTLIER = Fraction(3, 2)
#: A measure of risk that worsens by this fraction of itself has moved materially.
WORSENING = Fraction(1, 10)
#: Only so many measures of risk are expected in the prose.
MAX_RISKS = 6


def risks(papers: Papers) -> Iterator[Finding]:
    catalog = papers.summary.catalog
    for metric in [name for name in papers.summary.metrics if catalog.metrics[name].worse][:MAX_RISKS]:
        told = [sentence for _, sentence in papers.sentences if metric in sentence.metrics]
        label = catalog.metrics[metric].label.en
        outlier = _outlier(papers, metric)
        named = {value for each in told for term in each.terms if term.kind == "entity" for value in term.value.values}
        if outlier and not named & set(outlier[0]):
            yield rules.RISK.finding("executive_summary", f"The worst {label} is left out.", f"Say that {outlier[1]}.")
        elif not told and (change := _worsening(papers, metric)):
            yield rules.RISK.finding("executive_summary", f"A worsening {label} is left out.", f"Say that {change}.")
        elif not told and metric in papers.query.metrics:
            issue = f"The {label} was asked for, and the text says nothing of it."
            yield rules.RISK.finding("executive_summary", issue, f"State the {label}.")


def causes(papers: Papers) -> Iterator[Finding]:
    for place, sentence in papers.sentences:
        yield from cause(place, sentence)


def cause(place: str, sentence: Checked) -> Iterator[Finding]:
    if matches(sentence.terms, "cause"):
        issue = f"{quote(sentence.text)} gives a cause or a forecast, which the rows cannot show."
        yield rules.CAUSE.finding(place, issue, "Say what happened and not why, or have a reviewer vouch for it.")


def _outlier(papers: Papers, metric: str) -> tuple[list[str], str] | None:
    """The worst groups of the first breakdown, where they stand far from the whole."""
    cells, definition, axes = (
        papers.checker.evaluator.of_shown.cells,
        papers.summary.catalog.metrics[metric],
        papers.checker.world.axes,
    )
    if definition.kind != "ratio" or not axes or PERIOD in papers.summary.dimensions:
        return None
    with suppress(Unverifiable):
        order, overall = cells.order(metric, Subject(), axes[0]), cells.value(metric, Subject())
        if order and overall > 0:
            worst = order[0 if definition.worse == "high" else -1][0]
            if worst >= overall * OUTLIER if definition.worse == "high" else worst * OUTLIER <= overall:
                names = [name for value, name in order if value == worst]
                figures = _show(papers, metric, worst), _show(papers, metric, overall)
                return names, f"{names[0]} has a {definition.label.en} of {figures[0]}, against {figures[1]} overall"
    return None


def _worsening(papers: Papers, metric: str) -> str | None:
    cells, calendar = papers.checker.evaluator.cells, papers.checker.world.calendar
    definition = papers.summary.catalog.metrics[metric]
    with suppress(Unverifiable):
        latest = calendar.at(-1) if calendar.steps else Subject()
        now, before = cells.value(metric, latest), cells.value(metric, cells.before(latest))
        if (now - before) * (1 if definition.worse == "high" else -1) > abs(before) * WORSENING:
            return (
                f"the {definition.label.en} went from {_show(papers, metric, before)} to {_show(papers, metric, now)}"
            )
    return None


def _show(papers: Papers, metric: str, value: Fraction) -> str:
    return show(value, papers.summary.catalog.metrics[metric].unit, papers.summary.catalog.currency)
