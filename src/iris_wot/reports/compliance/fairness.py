"""Fair presentation: true figures can still mislead, by what they leave out."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from iris_wot.reports.claims.claim import Subject, Unverifiable
from iris_wot.reports.claims.evaluate import Evaluator
from iris_wot.reports.claims.reasons import show
from iris_wot.reports.compliance import rules
from iris_wot.reports.compliance.under_review import UnderReview
from iris_wot.reports.content import Finding
from iris_wot.reports.grades import is_worth_cutting
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.result import DataSummary

#: A group whose rate is this many times worse than the whole's is an outlier.
OUTLIER = Fraction(3, 2)
#: A measure of risk that worsens by this fraction of itself has moved materially.
WORSENING = Fraction(1, 10)
#: Only so many measures of risk are expected in the prose.
MAX_RISKS = 6


def risks(review: UnderReview) -> Iterator[Finding]:
    """For a document of one part."""
    answer, evaluator = review.material.parts[0], review.material.facts.evaluators[0]
    metrics, told = answer.catalog.metrics, _told(review)
    for metric in [name for name in answer.summary.metrics if metrics[name].worse][:MAX_RISKS]:
        label, outlier = metrics[metric].label.en, is_worth_cutting(answer, metric) and _outlier(evaluator, metric)
        if outlier and not told.get(metric, set()) & set(outlier[0]):
            yield rules.RISK.finding("executive_summary", f"The worst {label} is left out.", f"Say that {outlier[1]}.")
        elif metric not in told and (change := _worsening(evaluator, metric)):
            yield rules.RISK.finding("executive_summary", f"A worsening {label} is left out.", f"Say that {change}.")
        elif metric not in told and metric in answer.query.metrics:
            issue = f"The {label} was asked for, and the text says nothing of it."
            yield rules.RISK.finding("executive_summary", issue, f"State the {label}.")


def _told(review: UnderReview) -> dict[str, set[str]]:
    """The metrics that the text speaks of, each with the groups that it names."""
    told: dict[str, set[str]] = {}
    for _, sentence in review.sentences:
        for claim in sentence.claims:
            told.setdefault(claim.metric, set()).update(value for key in claim.of.keys for value in key.values)
        if sentence.by:
            mentions = review.free.read(sentence.text).mentions
            for metric in mentions.metrics | {figure.metric for figure in review.sources(sentence)}:
                told.setdefault(metric, set()).update(value for _, value in mentions.names)
    return told


def _outlier(evaluator: Evaluator, metric: str) -> tuple[list[str], str] | None:
    """The worst groups of the first breakdown, where they stand far from the whole."""
    cells = evaluator.of_shown.cells
    summary, definition = cells.summary, cells.catalog.metrics[metric]
    if definition.kind != "ratio" or not summary.dimensions or PERIOD in summary.dimensions:
        return None
    with suppress(Unverifiable):
        order, overall = cells.order(metric, Subject(), summary.dimensions[0]), cells.value(metric, Subject())
        if order and overall > 0:
            worst = order[0 if definition.worse == "high" else -1][0]
            if worst >= overall * OUTLIER if definition.worse == "high" else worst * OUTLIER <= overall:
                names = [name for value, name in order if value == worst]
                figures = _show(summary, metric, worst), _show(summary, metric, overall)
                return names, f"{names[0]} has a {definition.label.en} of {figures[0]}, against {figures[1]} overall"
    return None


def _worsening(evaluator: Evaluator, metric: str) -> str | None:
    cells = evaluator.cells
    summary, definition = cells.summary, cells.catalog.metrics[metric]
    with suppress(Unverifiable):
        latest = Subject().at(PERIOD, summary.steps[-1].label) if summary.steps else Subject()
        now, before = cells.value(metric, latest), cells.value(metric, cells.before(latest))
        if (now - before) * (1 if definition.worse == "high" else -1) > abs(before) * WORSENING:
            ends = _show(summary, metric, before), _show(summary, metric, now)
            return f"the {definition.label.en} went from {ends[0]} to {ends[1]}"
    return None


def _show(summary: DataSummary, metric: str, value: Fraction) -> str:
    return show(value, summary.catalog.metrics[metric].unit, summary.catalog.currency)
