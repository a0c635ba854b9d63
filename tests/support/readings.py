"""A reading in one line, so that a table of questions is easy to write and to check by eye.

total_disbursed loan_count / region period:year / @1997 / owner_gender=female / loan_count>80 / top5:loan_count
"""

from functools import cache

from iris_wot.questions import Decline, read_question
from iris_wot.questions.definitions import as_asked
from tests.support import warehouse
from tests.support.shared import ROOT

CATALOGS = ("berka", "demo", "fdic", "ibrd")


@cache
def source(heading):
    """`demo`, or `demo local` for the demo as that user has it."""
    catalog, _, reader = heading.partition(" ")
    return warehouse.source(catalog, None, reader)


def brief(outcome):
    if isinstance(outcome, Decline):
        return outcome.outcome
    metrics = as_asked(outcome).metrics

    def metric(name):
        return term(outcome.measures[name].term) if name in outcome.measures else name

    def axis(name):
        if name in outcome.groupings:
            return grouping(outcome.groupings[name])
        return f"period:{outcome.grain}" if name == "period" and outcome.grain else name

    parts = [
        " ".join(sorted(map(metric, metrics))),
        " ".join(sorted(map(axis, outcome.dimensions))),
        " ".join(f"@{p.label}" for p in outcome.periods),
    ]
    parts += sorted(f"{axis(f.dimension)}{values(f)}" for f in outcome.filters)
    parts += sorted(f"each:{passes(test)}" for test in outcome.where)
    parts += [f"{metric(t.metric)}{t.op}{t.value}" for t in outcome.thresholds]
    if rank := outcome.rank:
        within = "".join(f"|{axis(name)}" for name in rank.within)
        parts.append(f"{rank.order}{rank.count}{within}" + f":{metric(rank.metric)}" * (len(metrics) > 1))
    return " / ".join(part for part in parts if part)


def values(one):
    return f"{'!' * one.exclude}={'+'.join(sorted(one.values))}"


def passes(test):
    return f"{test.column}{test.op}{test.other or test.day or test.value}{'?' * test.or_empty}"


def grouping(own):
    if own.kind == "bands":
        return f"bands({own.of}{''.join(f',{edge}' for edge in own.edges)}{f'/{own.width}' * bool(own.width)})"
    return f"{own.of}:{own.grain}" if own.kind == "date" else "records"


def term(own):
    """`p50(amount)`, `(balance[stage=2]/balance)`, `growth(balance,year)`, `moved(loan_count,stage,1>2)`."""
    if isinstance(own, str):
        return own
    if own.op == "count":
        return f"distinct({own.distinct})" if own.distinct else f"count({own.fact})"
    if own.op in ("filtered", "ever_rate"):
        tests = [*(f.dimension + values(f) for f in own.filters), *map(passes, own.where)]
        return f"{term(own.of) if own.op == 'filtered' else 'ever'}[{','.join(tests)}]"
    of = term(own.of)
    match own.op:
        case "percentile":
            return f"p{own.percent}({of})"
        case "mean" if own.weight:
            return f"mean({of}*{own.weight})"
        case "ratio":
            return f"({of}/{term(own.per)})"
        case "difference":
            return f"({of}-{term(own.less)})"
        case "share":
            return f"share({'|'.join([of, *own.within])})"
        case "change" | "growth":
            return f"{own.op}({of},{getattr(own.against, 'label', own.against)})"
        case "running" if own.months:
            return f"running({of},{own.months})"
        case "average" if own.per:
            return f"average({of},{own.per})"
        case "concentration":
            return f"{f'top{own.top}' if own.top else 'hhi'}({of},{own.along})"
        case "roll_forward":
            return f"roll({of})"
        case "moved" | "move_rate":
            move = "defaults" if "(new)" in own.start[1:] else f"{'+'.join(own.start)}>{'+'.join(own.end)}"
            return f"{own.op.removeprefix('move_')}({of},{own.along},{move})"
    return f"{own.op}({of})"


def converse(source, *turns):
    """The outcome of the last turn, each following the one before as the hive would have it."""
    previous, earlier = None, []
    for turn in turns:
        outcome = read_question(turn, source, previous=previous, earlier="\n".join(earlier))
        previous = None if isinstance(outcome, Decline) else outcome
        earlier.append(turn)
    return outcome


def labelled(*kinds):
    """The catalog, turns and reading of each line of `tests/questions/readings/KIND.txt`."""
    for kind in kinds:
        for line in (ROOT / f"tests/questions/readings/{kind}.txt").read_text().splitlines():
            if line.startswith("["):
                catalog = line.strip("[]")
            elif " => " in line and not line.startswith("#"):
                question, reading = line.split(" => ")
                yield catalog, question.split(" >> "), reading
