"""Budgets, whether in a file, in columns or in rows of their own, and what each is the budget of."""

from collections.abc import Sequence
from dataclasses import replace

from iris_wot.warehouse.catalog import Text
from iris_wot.warehouse.drafting.books import Seen
from iris_wot.warehouse.drafting.draft import Called, Draft, Entry, Kind
from iris_wot.warehouse.drafting.measures import Measures
from iris_wot.warehouse.drafting.studied import SUMMED
from iris_wot.warehouse.drafting.words import label, says, words

_SCENARIOS = {
    "actual": ("actual {}", "{} réalisé", ("actual", "actuals", "réalisé", "réel")),
    "budget": ("budgeted {}", "{} budgété", ("budget", "plan")),
    "forecast": ("forecast {}", "{} prévu", ("forecast", "prévision")),
}


def add_scenarios(measures: Measures) -> None:
    """A metric for each of the scenarios that a table's rows are of."""
    for each, whole in list(measures.sums.items()):
        own, found = whole.called.label, {}
        for scenario in measures.amounts.scenarios:
            en, fr, alone = _SCENARIOS[scenario]
            text = Text(en=en.format(own.en), fr=fr.format(own.to("fr")))
            name = Called(text, (), (f"{scenario} {own.en}",), alone * (len(measures.sums) == 1))
            found[scenario] = measures.sum(each, name, f"{scenario} {own.en}", scenario=scenario)
        if {"actual", "budget"} <= found.keys():
            found["actual"].declared["budget"] = found["budget"].name


def actuals_of(budget: Measures, others: Sequence[Measures]) -> dict[Seen, Entry]:
    """For each column that is a budget, the metric that it is held against."""
    draft, book = budget.draft, budget.book
    planned = [each for each in book.of(*SUMMED) if book.is_budget or each.says("budget")]
    taken = [budget.sums.get(each) for each in planned]
    actuals = [e for each in others for e in each.added if e.declared["kind"] in ("sum", "count") and e not in taken]
    found = {}
    for each in planned:
        fitting = {e.name: e for e in actuals if (e.declared["unit"] == "count") == (each.column.role == "count")}
        told = draft.interview.answer(f"budget.{each.name}", [*fitting, "none"])
        if actual := fitting.get(told) if told else _named(each, list(fitting.values()), draft):
            found[each] = actual
        elif fitting and not told:
            choices = {name: entry.called.label.en for name, entry in list(fitting.items())[:8]} | {
                "none": "None of these"
            }
            draft.interview.ask(
                draft.key(book.table.name, f"budget.{each.name}"), f"What is {each.heading!r} the budget of?", choices
            )
    return found


def kinds_of(actuals: dict[Seen, Entry], draft: Draft) -> dict[Seen, Kind]:
    """A budget is a stock or a flow as its actual is, once that is known."""
    settled = {
        each: entry for each, entry in actuals.items() if not any(key.startswith("kind.") for key in entry.doubts)
    }
    return {each: draft.facts[entry.declared["fact"]]["kind"] for each, entry in settled.items()}


def link_budgets(budget: Measures, actuals: dict[Seen, Entry]) -> None:
    for each, actual in actuals.items():
        entry, own = budget.sums[each], actual.called.label
        if entry.declared["unit"] != actual.declared["unit"] or "budget" in actual.declared:
            continue
        actual.declared["budget"] = entry.name
        usual = (*entry.called.usual, f"{own.en} budget", f"budgeted {own.en}", f"budget de {own.to('fr')}")
        alone = len(actuals) == 1
        entry.called = replace(entry.called, usual=usual, loose=(*entry.called.loose, *["budget"] * alone))
        actual.called = replace(actual.called, loose=(*actual.called.loose, *_SCENARIOS["actual"][2] * alone))
        budget.draft.interview.assume(f"{each.heading!r} is the budget of the {own.en}. They are never added.")


def _named(budget: Seen, actuals: Sequence[Entry], draft: Draft) -> Entry | None:
    """`Budget balance` is held against what `balance` names. A bare `Budget` is, if there is just one amount."""

    def rest(text: str) -> str:
        return " ".join(
            w for w in words(label(text)).split() if not (says(w, "budget") or says(w, "actual") or w == "de")
        )

    said = rest(budget.heading)
    claims = [
        (rank, e) for e in actuals for rank, text in e.called.claims if rest(text) == said and (said or words(text))
    ]
    best = {entry for rank, entry in claims if rank == min(rank for rank, _ in claims)}
    summed = [entry for entry in actuals if entry.declared["kind"] == "sum"]
    best = best or (set(summed) if said in ("", "amount", "montant") else set())
    if len(best) != 1:
        return None
    # What was lent in a month is a flow, though the tape has it for each loan.
    (found,) = best
    return draft.metrics.get(found.declared.get("flow", ""), found) if found.declared["kind"] == "sum" else found
