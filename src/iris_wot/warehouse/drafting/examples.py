"""Questions to try on a draft, and the figures that head its overview."""

from collections.abc import Iterator, Sequence
from typing import Any

from iris_wot.warehouse.catalog import MAX_HEADLINES
from iris_wot.warehouse.drafting.books import Seen
from iris_wot.warehouse.drafting.draft import Entry
from iris_wot.warehouse.drafting.measures import Measures
from iris_wot.warehouse.drafting.words import says

MAX_EXAMPLES = 6

_RISK = ("npl_ratio", "default_rate", "delinquency_rate", "provision_rate", "provision", "balance")


def examples(measures: Measures, dimensions: dict[Seen, Entry]) -> list[str]:
    return [text[0].upper() + text[1:] for text in dict.fromkeys(_examples(measures, dimensions))][:MAX_EXAMPLES]


def overview(measures: Measures) -> dict[str, Any]:
    """For a tape. Any other catalog's overview takes its first metrics."""
    sure = {name: entry.name for name, entry in measures.bound.items() if _is_plain(entry)}
    if not (measures.book.is_lending and measures.count and _is_plain(measures.count)):
        return {}
    size = [sure[name] for name in ("balance", "exposure", "lent") if name in sure][:1]
    rates = [sure[name] for name in ("rate", *_RISK[:4]) if name in sure]
    found: dict[str, Any] = {"headlines": [*size, measures.count.name, *rates][:MAX_HEADLINES]}
    if any(name in sure for name in _RISK[:4]):
        found["topics"] = {
            "credit_risk": {
                "label": {"en": "credit risk", "fr": "risque de crédit"},
                "synonyms": ["risk", "credit quality", "asset quality", "portfolio quality", "risque", "risques"],
                "metrics": [sure[name] for name in _RISK if name in sure],
            }
        }
    return found


def _is_plain(entry: Entry) -> bool:
    return not entry.doubts and "apart" not in entry.declared


def _examples(measures: Measures, dimensions: dict[Seen, Entry]) -> Iterator[str]:
    table, draft, bound = measures.book.table, measures.draft, measures.bound
    groups = [
        entry
        for each, entry in sorted(dimensions.items(), key=lambda pair: _merit(*pair))
        if 1 < each.column.distinct <= 60 and not entry.doubts and each.meaning not in ("borrower", "default", "stage")
    ]
    gated = {key for key, question in draft.questions.items() if question.when == "always"}
    led = [*measures.sums.values()][:1] + [bound[name] for name in _RISK[:2] if name in bound][:1]
    metrics = [each for each in dict.fromkeys((*led, *measures.added)) if not each.doubts & gated]
    if table.row == "total" and len(metrics) > 1:
        metrics = [each for each in metrics if each is not measures.count]
    days = table.days
    for place, metric in enumerate(metrics[: 2 if bound else 3]):
        apart = draft.entries["dimensions"].get(metric.declared.get("apart", ""))
        cuts = [each for each in groups if each.name in draft.facts[metric.declared["fact"]]["dimensions"]]
        what = metric.called.label.en + _by([apart] if apart else cuts[place % max(len(cuts), 1) :][:1])
        yield what + (f" in {days[-1]:%B %Y}" if metric.doubts and table.row != "event" else "")
        span = (days[-1] - days[0]).days
        if not place and span > 27 and not apart and not (metric.doubts and table.row == "event"):
            yearly = len({day.year for day in days}) == len(days) or (span > 1000 and not metric.doubts)
            yield f"{metric.called.label.en} by {'year' if yearly else 'month'}"
    for metric in metrics:
        if "budget" in metric.declared and "apart" not in metric.declared:
            yield f"{metric.called.label.en} against budget in {days[-1]:%B %Y}"
    if not (metrics and _is_plain(metrics[0])):
        return
    named = {each.meaning: entry for each, entry in dimensions.items()}
    if "stage" in named and table.keyed and len(days) > 1 and table.row != "event":
        yield f"{named['stage'].called.label.en} migration in {days[-1]:%B %Y}"
    if "lending" in bound and _is_plain(bound["lending"]):
        yield f"{bound['lending'].called.label.en} by year"
    if "borrower" in named and measures.sums:
        plural = named["borrower"].declared["plural"]
        yield f"Top 10 {plural if isinstance(plural, str) else plural['en']} by {metrics[0].called.label.en}"


def _by(dimensions: Sequence[Entry]) -> str:
    return "".join(f" by {each.called.label.en}" for each in dimensions)


def _merit(each: Seen, entry: Entry) -> tuple[bool, bool]:
    return says(entry.name, "identifier"), not (each.says("place") or each.says("category"))
