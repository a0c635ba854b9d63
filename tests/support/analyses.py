"""Typed analyses of the demo bank by name, and seeded random ones of any book that `tape.py` loads."""

from decimal import Decimal
from random import Random

from iris_wot.accounts import OWNER_NAME
from iris_wot.warehouse.query import Definition, Rank, Threshold
from iris_wot.warehouse.terms import (
    Aggregate,
    Average,
    Bands,
    Change,
    Concentration,
    Count,
    DatePart,
    Difference,
    EverRate,
    Filter,
    Filtered,
    Moved,
    Ratio,
    RecordFilter,
    Records,
    RollForward,
    Running,
    Share,
)
from iris_wot.wot.agent.desk import Stop
from tests.support.shapes import answered
from tests.support.summaries import Case
from tests.support.tape import analysis
from tests.support.warehouse import answer, query

BALANCE, STAGE = "outstanding_balance", "ifrs9_stage"


def migration(of, along, **more):
    return {
        of: Moved(op="moved", of=of, along=along, **more),
        "rate": Moved(op="move_rate", of=of, along=along, **more),
    }


def demo():
    def ask(terms, dimensions="", *periods, **more):
        return analysis("demo", terms, dimensions, *periods, **more)

    def stage(name):
        return (Filter(dimension=STAGE, values=(name,)),)

    stage_2 = Ratio(of=Filtered(of=BALANCE, filters=stage("Stage 2")), per=BALANCE)
    vintage = {"vintage": DatePart(of="origination_date", grain="quarter")}
    rolled, late = {BALANCE: RollForward(of=BALANCE)}, (RecordFilter(column="days_past_due", op=">=", value=31),)
    saved = {"it": Definition(term=stage_2, label="stage 2 ratio", by="kim")}
    return {
        "migration": ask(migration("loan_count", STAGE), "from to", "2026-Q3"),
        "roll rates": ask(migration(BALANCE, "arrears_bucket"), "from to", "2025"),
        "one move": ask(migration(BALANCE, STAGE, start=("Stage 1",), end=("Stage 2",)), "from to", "2025"),
        "cures": ask(migration("loan_count", STAGE, start=("Stage 3",), end=("Stage 1", "Stage 2")), "", "2025"),
        "migration by": ask(migration("loan_count", STAGE), "from to customer_segment", "2025"),
        "roll-forward": ask(rolled, "line", "2026-Q3"),
        "roll-forward by": ask(rolled, f"{STAGE} line", "2025"),
        "roll-forward trend": ask({"provisions": RollForward(of="provisions")}, "line period", "2025", grain="quarter"),
        "curves": ask({"rate": EverRate(fact="loans", where=late)}, "vintage age", groupings=vintage),
        "vintages": query("demo", "npl_ratio", "vintage", groupings={"vintage": DatePart(of="origination_date")}),
        "stages": query("demo", BALANCE, STAGE),
        "cross-tab": query("demo", BALANCE, f"product_type {STAGE}"),
        "three": query("demo", BALANCE, f"customer_segment product_type {STAGE}"),
        "bands": query("demo", "loan_count", "size", groupings={"size": Bands(of=BALANCE)}),
        "share": ask(Share(of=BALANCE), "sector"),
        "mix": ask(Share(of=BALANCE, within=("region",)), "region product_type"),
        "stage mix": ask(Share(of=BALANCE), f"{STAGE} period", "2025", grain="quarter"),
        "ratio trend": query("demo", "it", "period", "2025-01-01..2026-09-30", grain="quarter", measures=saved),
        "growth": ask(Change(op="growth", of=BALANCE, against="year"), "branch"),
        "rise": ask(Change(op="change", of="npl_ratio"), "branch", "2026-Q3", rank=Rank(metric="it", count=3)),
        "budget": ask(Difference(of="total_disbursed", less="lending_budget"), "region", "2025"),
        "median": ask(Aggregate(op="percentile", of="total_disbursed", percent=50), "product_type", "2025"),
        "cumulative": ask(Running(of="total_disbursed"), "period", "2025", grain="month"),
        "average": ask(Average(of=BALANCE), "", "2026-Q3"),
        "hhi": ask(Concentration(of=BALANCE, along="sector")),
        "borrowers": query("demo", BALANCE, "borrower", rank=Rank(metric=BALANCE, count=20)),
        "list": query(
            "demo", BALANCE, "loan", groupings={"loan": Records(fact="loans")}, rank=Rank(metric=BALANCE, count=10)
        ),
        "within": query("demo", BALANCE, "region product_type", rank=Rank(metric=BALANCE, count=2, within=("region",))),
        "late": query("demo", "loan_count", "product_type", where=late),
        "two years": query("demo", "total_disbursed", "product_type period", "2024", "2025"),
    }


def answer_on_demo(asked, language="en"):
    """As the home's owner, who has the right to records."""
    asked = asked.model_copy(update={"language": language})
    return Case(asked, *answer(asked, reader=OWNER_NAME))


def at_random(catalog, seed):
    """The first of a seed's analyses that the algebra answers, in either language."""
    chance = Random(seed)
    operator = OPERATORS[seed % len(OPERATORS)]
    for _ in range(50):
        try:
            return answered(_analysis(catalog, operator, chance), chance.choice(["en", "fr"]))
        except Stop:
            continue
    raise AssertionError(f"No {operator} is ever answered.")


OPERATORS = (
    *("plain", "aggregate", "filtered", "ratio", "difference", "share", "change"),
    *("running", "average", "concentration", "migration", "roll_forward", "curve"),
)
_LATE = (RecordFilter(column="late", op=">=", value=31),)
_GROUPINGS = {
    "days": Bands(of="late"),
    "size": Bands(of="balance", width=300),
    "vintage": DatePart(of="granted", grain="quarter"),
    "loan": Records(fact="book"),
}


def _analysis(catalog, operator, chance):
    pick = chance.choice
    axes = ["branch", "region", "stage", "stage", "days", "vintage", *chance.sample(["size", "loan", "borrower"], 1)]
    dimensions = list(dict.fromkeys(chance.sample(axes, pick([0, 1, 1, 1, 2, 2, 3]))))
    terms = {"it": _term(operator, chance, dimensions)}
    if operator == "migration":
        ends = pick([{}, {}, {}, {"start": ("Stage 1",), "end": ("Stage 2",)}, {"end": ("Stage 3",)}])
        terms = migration(pick(["balance", "loans"]), "stage" if ends else pick(["stage", "stage", "branch"]), **ends)
        terms = pick([terms, terms, terms, dict([pick(list(terms.items()))])])
        dimensions = [*pick([["from", "to"]] * 5 + [["from"], ["to"], []]), *dimensions[: pick([0, 0, 1])]]
    elif operator == "roll_forward":
        dimensions = [*dimensions[: pick([0, 1])], "line"]
    elif operator == "curve":
        dimensions = list(dict.fromkeys(["vintage", "age", *dimensions[: pick([0, 0, 1])]]))
    if chance.random() < 0.15:
        name = pick(list(terms))
        terms[name] = pick([Change(op="change", of=terms[name]), Filtered(of=terms[name], where=_LATE)])
    periods, grain = pick([(), ("2024-Q4",), ("2024-Q3",), ("2024-H2",), ("2024-11",)]), None
    if chance.random() < 0.3:
        dimensions.append("period")
        periods, grain = pick([(("2024",), "quarter"), (("2024-H2",), "month"), (("2024-Q3", "2024-Q4"), None)])
    more, lead = {}, next(iter(terms))
    if dimensions and chance.random() < 0.25:
        within = tuple(dimensions[: pick([0, 1]) * (len(dimensions) > 1)])
        more["rank"] = Rank(metric=lead, count=pick([1, 2, 5]), order=pick(["top", "bottom"]), within=within)
    if dimensions and chance.random() < 0.1:
        more["thresholds"] = [Threshold(metric=lead, op=pick([">", "<"]), value=Decimal(pick(["0.1", "500"])))]
    more |= pick([{}, {}, {}, {"where": _LATE}, {"region": ["South"]}])
    groupings = {name: _GROUPINGS[name] for name in dimensions if name in _GROUPINGS}
    if operator == "plain" and isinstance(terms["it"], str):
        more = {name: own for name, own in more.items() if name != "thresholds"}
        more |= {"rank": more["rank"].model_copy(update={"metric": terms["it"]})} if "rank" in more else {}
        return query(catalog, terms["it"], " ".join(dimensions), *periods, grain=grain, groupings=groupings, **more)
    return analysis(catalog, terms, " ".join(dimensions), *periods, grain=grain, groupings=groupings, **more)


def _term(operator, chance, dimensions):
    pick = chance.choice
    stage = (Filter(dimension="stage", values=(pick(["Stage 2", "Stage 3"]),)),)
    stock, flow = pick(["balance", "overdue", "loans"]), pick(["paid", "lost"])
    summed = pick([stock, stock, flow, Filtered(of=stock, filters=stage)])
    rate = Ratio(of=pick(["overdue", Filtered(of="balance", filters=stage)]), per="balance")
    median = Aggregate(op="percentile", of=pick(["balance", "late", "rate"]), percent=pick([50, 90]))
    others = [Aggregate(op=pick(["mean", "max"]), of=pick(["balance", "rate"])), Count(fact="book", distinct="branch")]
    return {
        "plain": pick([stock, flow]),
        "aggregate": pick([median, median, *others]),
        "filtered": Filtered(of=pick([stock, median]), **pick([{"filters": stage}, {"where": _LATE}])),
        "ratio": pick(
            [rate, Ratio(of=flow, per=stock), Ratio(of="balance", per="loans"), Ratio(of=median, per=median)]
        ),
        "difference": pick([Difference(of="paid", less="lost"), Difference(of=rate, less=others[0])]),
        "share": Share(of=summed, within=tuple(dimensions[: pick([0, 1])])),
        "change": Change(op=pick(["change", "growth"]), of=pick([summed, rate, median, Share(of=stock)])),
        "running": Running(of=flow, months=pick([None, 3])),
        "average": pick([Average(of=pick([stock, rate])), Average(of=flow, per="month")]),
        "concentration": Concentration(of=summed, along=pick(["branch", "borrower"]), top=pick([None, 2])),
        "migration": None,
        "roll_forward": RollForward(of=pick([stock, Count(fact="book")])),
        "curve": EverRate(fact="book", **pick([{"filters": stage}, {"where": _LATE}])),
    }[operator]
